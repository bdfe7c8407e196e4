package catalog

import (
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
)

func TestWhatAReleaseShipsWith(t *testing.T) {
	for version, want := range map[hive.Version]struct {
		engine conf.Engine
		sort   *conf.Key
	}{
		"1.1.0-cdh5.16.2": {conf.MR, conf.SortPartitions}, "1.2.1000.2.6.5.0-292": {conf.MR, conf.SortPartitions},
		"3.1.3": {conf.MR, conf.SortPartitions}, "3.1.3000.7.1.7.0-551": {conf.Tez, conf.SortThreshold}, "3.1.3-amzn-4": {conf.Tez, conf.SortThreshold},
		"4": {conf.MR, conf.SortThreshold}, "4.0.1": {conf.MR, conf.SortThreshold}, "4.1": {conf.Tez, conf.SortThreshold}, "4.2.0": {conf.Tez, conf.SortThreshold},
	} {
		server := Shipped(version)
		if key, _, _ := server.SortKey(); !version.Supported() || key != want.sort || server.Settings.Engine() != want.engine {
			t.Errorf("%s: supported %t, on %s, sorting by %s", version, version.Supported(), server.Settings.Engine(), key.Name)
		}
	}
	for _, version := range []hive.Version{"1", "1.0.1", "0.13.1", ""} {
		if version.Supported() {
			t.Errorf("%q is accepted", version)
		}
	}
}
