package listing

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/hiveset/hiveset/hive"
)

const sample = `-rw-r--r--   3 etl hive          0 2024-01-31 09:15 /_raw/in/_SUCCESS
drwxr-xr-x   - etl hive          0 2024-01-31 09:15 /_raw/in/_logs
-rw-r--r--   3 etl hive        999 2024-01-31 09:15 /_raw/in/_logs/history
drwxr-xr-x   - etl hive          0 2024-01-31 09:15 /_raw/in/a b
-rw-r--r--+  3 etl domain users 20 2024-01-31 09:15 /_raw/in/a b/one.gz
-rw-r--r--   3 etl hive        100 2024-01-31 09:15 /_raw/in/two
`

func TestSavedListingsAsPeopleSaveThem(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	if err != nil {
		t.Fatal(err)
	}
	filesOnly := slices.DeleteFunc(strings.Split(sample, "\n"), func(line string) bool { return strings.HasPrefix(line, "d") })
	for name, text := range map[string]string{
		"clean":          sample,
		"BOM and CRLF":   "\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n\r\n"),
		"UTF-16":         wide,
		"indented":       strings.ReplaceAll(sample, "\n", "\n  "),
		"with stderr":    "2024-01-31 09:16:00,123 WARN util.NativeCodeLoader: Unable to load\n24/01/31 09:16:00 INFO x: y\n" + sample,
		"only the files": strings.Join(filesOnly, "\n"),
		"with a scheme":  strings.ReplaceAll(sample, " /_raw", " hdfs://nn:8020/_raw"),
	} {
		got, err := Read(strings.NewReader(text))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		want := hive.Contents{Files: 2, Bytes: 120, List: []hive.File{hive.NewFile(20, false), hive.NewFile(100, true)}}
		if !cmp.Equal(got.Contents, want) || !got.Subdirectories || !got.OnHDFS {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAnObjectStoreHasNoBlocks(t *testing.T) {
	got, err := Read(strings.NewReader("Found 1 items\n-rw-rw-rw-   1        7 2024-01-31 09:15 s3a://bucket/in/one\n"))
	if err != nil || got.OnHDFS || got.Subdirectories || got.Bytes != 7 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestMisleadingListingsAreRefused(t *testing.T) {
	for want, text := range map[string]string{
		"without -h":          "-rw-r--r--   3 etl hive      1.2 K 2024-01-31 09:15 /in/one\n",
		"line 7: the listing": sample + "ls: Permission denied: user=etl\n",
		"with -ls -R":         "Found 1 items\ndrwxr-xr-x   - etl hive 0 2024-01-31 09:15 /in/a\n",
		"not the output":      strings.Repeat("x", 1<<20),
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLocalFollowsLinksAndSkipsHiddenFiles(t *testing.T) {
	root := t.TempDir()
	err := os.CopyFS(root, fstest.MapFS{"one": {Data: []byte("123")}, ".one.crc": {Data: []byte("x")}, "_tmp/two": {Data: []byte("12345")}})
	if err != nil || os.Symlink("_tmp/two", filepath.Join(root, "link")) != nil {
		t.Fatal("cannot make the files", err)
	}
	if got, err := Local(t.Context(), root); err != nil || got.Files != 2 || got.Bytes != 8 || got.Subdirectories {
		t.Errorf("got %+v, %v", got, err)
	}
	if err := os.Symlink(".", filepath.Join(root, "loop")); err != nil {
		t.Fatal(err)
	}
	if _, err := Local(t.Context(), root); err == nil {
		t.Error("a loop of links gave no error")
	}
}

func TestNameNodesComeFromTheConfiguration(t *testing.T) {
	dir := t.TempDir()
	site := "<configuration>"
	for key, value := range map[string]string{
		"fs.defaultFS": "hdfs://prod", "dfs.nameservices": "prod", "dfs.ha.namenodes.prod": "a,b",
		"dfs.namenode.rpc-address.prod.a": "a.example:9000", "dfs.namenode.rpc-address.prod.b": "b.example:9000",
	} {
		site += "<property><name>" + key + "</name><value>" + value + "</value></property>"
	}
	if err := os.WriteFile(filepath.Join(dir, "hdfs-site.xml"), []byte(site+"</configuration>"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HADOOP_CONF_DIR", dir)
	t.Setenv("HADOOP_USER_NAME", "etl")
	pair := []string{"a.example:9000", "b.example:9000"}
	for authority, want := range map[string][]string{"": pair, "prod": pair, "c.example": {"c.example:8020"}, "c.example:1": {"c.example:1"}} {
		if got, err := clientOptions(authority, os.Getenv); err != nil || !slices.Equal(got.Addresses, want) || got.User != "etl" {
			t.Errorf("%q: got %v as %q, %v; want %v", authority, got.Addresses, got.User, err, want)
		}
	}
}

func TestKerberosWithoutATicketSaysSo(t *testing.T) {
	dir := t.TempDir()
	site := "<configuration><property><name>hadoop.security.authentication</name><value>kerberos</value></property></configuration>"
	if err := os.WriteFile(filepath.Join(dir, "core-site.xml"), []byte(site), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HADOOP_CONF_DIR", dir)
	env := map[string]string{"KRB5CCNAME": filepath.Join(dir, "none"), "KRB5_CONFIG": filepath.Join(dir, "none")}
	if _, err := clientOptions("nn.example", func(name string) string { return env[name] }); err == nil || !strings.Contains(err.Error(), "kinit") {
		t.Errorf("got %v", err)
	}
}

func TestLinesThatEndInCRAreRefusedByName(t *testing.T) {
	const line = "-rw-r--r--   3 etl etl       10 2024-01-01 10:00 /t/a\r"
	for _, lines := range []int{2, 5000} {
		if _, err := Read(strings.NewReader(strings.Repeat(line, lines))); err == nil || !strings.Contains(err.Error(), "end in CR alone") {
			t.Errorf("%d lines: %v", lines, err)
		}
	}
}
