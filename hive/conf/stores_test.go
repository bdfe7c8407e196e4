package conf

import "testing"

func TestBlockSizesByScheme(t *testing.T) {
	for location, mebibytes := range map[string]int64{"s3a://b/t": 32, "s3://b/t": 64, "gs://b/t": 64, "abfss://c@a/t": 256, "wasb://c@a/t": 512} {
		if got := Defaults(4).BlockBytes(StoreBlockSize(location)); got != mebibytes<<20 {
			t.Errorf("%s has blocks of %d bytes, want %d MiB", location, got, mebibytes)
		}
	}
}
