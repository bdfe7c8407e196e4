// Package demo records from a real Hive the snapshot that answers `hiveset --demo`.
package demo

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hivetest"
)

const (
	script   = "cmd/hiveset/demo/load.hql"
	snapshot = "cmd/hiveset/demo/snapshot.json"
)

// commands are those that --demo must be able to answer.
var commands = [][]string{
	{"prepend", script, "--rewrite"},
	{"stats", "ods.clicks", "dw.clicks", "dw.orders"},
	{"suggest", "ods.clicks"},
	{"suggest", "-f", script, "--engine", "tez"},
	{"audit"},
}

// site is that of a server that was set up for large files: a mapper for each, no merge, and no column statistics.
var site = map[string]string{
	conf.InputFormat.Name: conf.PlainInputFormat, conf.MergeMapFiles.Name: "false", "hive.stats.column.autogather": "false",
}

// Record writes the snapshot, from the top of the repository.
func Record(ctx context.Context, _ bench.Options) error {
	load, err := os.ReadFile(script)
	if err != nil {
		return err
	}
	// Unlike Hive 4, Hive 3 does not sort dynamic partitions by itself.
	b, err := bench.Start(bench.Setup{Options: hivetest.Options{Version: hivetest.Hive3, Conf: site}, Store: bench.Mounted})
	if err != nil {
		return err
	}
	defer b.Stop()
	if err := errors.Join(b.Save(script, string(load)), fillWarehouse(ctx, b)); err != nil {
		return err
	}
	// This YARN and its HDFS only answer for their size.
	cluster, err := hivetest.StartYARN(hivetest.YARNOptions{
		Version: hivetest.Hive4, Nodes: 4, Conf: map[string]string{"yarn.nodemanager.resource.memory-mb": "65536"},
	})
	if err != nil {
		return err
	}
	defer cluster.Stop()

	whole, part := recording{}, filepath.Join(b.Dir, "part.json")
	flags := []string{"--record", part, "--resource-manager", cluster.Web, "--name-node", cluster.HDFS.Web}
	for _, command := range commands {
		_, err := b.Ask(ctx, b.URL("default"), command[0], slices.Concat(command[1:], flags)...)
		if err := cmp.Or(err, whole.add(part)); err != nil {
			return err
		}
	}
	text, err := json.Marshal(whole)
	if bytes.Contains(text, []byte(b.Warehouse)) || bytes.Contains(text, []byte(b.Dir)) {
		err = fmt.Errorf("the recording names a local directory:\n%s", text)
	}
	if err != nil {
		return err
	}
	return bench.WriteFile(snapshot, string(text)+"\n")
}

// recording holds a snapshot's sections, most of which map a question to the server's answer.
type recording map[string]json.RawMessage

// add takes in the answers of another snapshot of the same server.
func (r recording) add(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var other recording
	if err := json.Unmarshal(text, &other); err != nil {
		return err
	}
	for name, section := range other {
		var known, added recording
		if json.Unmarshal(r[name], &known) == nil && json.Unmarshal(section, &added) == nil {
			maps.Copy(known, added)
			if section, err = json.Marshal(known); err != nil {
				return err
			}
		}
		r[name] = section
	}
	return nil
}
