package ls

import "testing"

func TestParse(t *testing.T) {
	for line, want := range map[string]Entry{
		"-rw-r--r--   3 etl hive   1024 2024-01-31 09:15 /t/000000_0":            {Path: "/t/000000_0", Bytes: 1024, Modified: "2024-01-31 09:15"},
		"drwxrwx---+  - etl domain users  0 2024-01-31 09:15 hdfs://nn/t/p=a b ": {Path: "hdfs://nn/t/p=a b ", Directory: true, Modified: "2024-01-31 09:15"},
		"-rw-rw-rw-   1       7 1970-01-01 00:00 s3a://b/x 9 2024-01-31 09:15 y": {Path: "s3a://b/x 9 2024-01-31 09:15 y", Bytes: 7, Modified: "1970-01-01 00:00"},
	} {
		if got, ok := Parse(line); !ok || got != want {
			t.Errorf("%q = %+v, %v; want %+v", line, got, ok, want)
		}
	}
	for _, line := range []string{
		"", "Found 2 items", "ls: `/t': No such file or directory",
		"-rw-r--r--   3 etl hive   1024 2024-01-31 09:15 ",
		"-rw-r--r--   3 etl hive  1.0 K 2024-01-31 09:15 /t/a",
		"-rw-r--r--   3 etl hive     -1 2024-01-31 09:15 /t/a",
		"-rw-r--r--   3 etl hive 9223372036854775807 2024-01-31 09:15 /t/a",
	} {
		if got, ok := Parse(line); ok {
			t.Errorf("%q was read as %+v", line, got)
		}
	}
}
