package catalog

import (
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// A Hive 4 that calls itself Hive 3 is what a vendor's build looks like.
func TestLiveKeysComeFromTheServer(t *testing.T) {
	server := hivetest.Transcribed(t, nil)
	for _, version := range []hive.Version{"3.1.3", "4.0.1"} {
		c, err := openOver(t.Context(), connect(t, server.URL(""), ""), version, Options{})
		must(t, err)
		key, _, _ := c.Settings.Release().SortKey()
		want, _, _ := hive.Server{Version: hive.Version(server.Version)}.SortKey()
		check(t, "sorting, called "+string(version), key.Name, want.Name)
	}
}

func TestSnapshotValuesWithStraySpaces(t *testing.T) {
	c, err := Load(strings.NewReader(`{"hiveset_snapshot": 1, "server": {"version": "3.1.3", "settings": {"hive.execution.engine": " tez ", "mapred.max.split.size": "5\t"}}}`), nil)
	must(t, err)
	check(t, "engine", c.Settings.Fresh().Engine(), conf.Tez)
	check(t, "split", c.Settings.Fresh().Int(conf.MaxSplit), 5)
}
