// Package demo records from a real Hive the snapshot that answers `hiveset --demo`.
package demo

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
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

// Record writes the snapshot, from the top of the repository.
func Record(ctx context.Context, _ bench.Options) error {
	load, err := os.ReadFile(script)
	if err != nil {
		return err
	}
	// Unlike Hive 4, Hive 3 does not sort dynamic partitions by itself.
	b, err := bench.Start(bench.Setup{Options: hivetest.Options{Version: hivetest.Hive3}, Store: bench.Mounted})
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

const (
	hours      = 24
	collectors = 100 // each writes one file an hour
	countries  = 60
	rowBytes   = 200
	sizeSigma  = 0.8
)

// The day that load.hql loads.
var (
	midnight = time.Date(2024, time.November, 29, 0, 0, 0, 0, time.Local)
	day      = midnight.Format(time.DateOnly)
)

//go:embed warehouse.hql
var cards embed.FS

// sparseFile has a size but no rows, and takes no room on the disk.
type sparseFile struct {
	path    string
	bytes   int
	written time.Time
}

// fillWarehouse makes the demo's tables. Hive takes its column statistics from a few real rows.
// Sparse files then give the tables their sizes.
func fillWarehouse(ctx context.Context, b *bench.Bench) error {
	steps, dice := draw.Cards[draw.Card](cards, "warehouse.hql"), draw.New(1, 1)
	if _, err := b.Prepare(ctx, draw.Job{Tables: draw.Named(steps, "few rows").Fixture(fewRows())}); err != nil {
		return err
	}
	var files []sparseFile
	var script string
	for hour := range hours {
		logs, bytes := clicks(dice, hour)
		files = append(files, logs...)
		script += fmt.Sprintf(draw.Named(steps, "hour grown").Script, day, hour, bytes/rowBytes, bytes)
	}
	for _, f := range slices.Concat(files, orders(dice), earlierRuns(dice)) {
		path := filepath.Join(b.Warehouse, f.path)
		err := errors.Join(bench.WriteFile(path, ""), os.Truncate(path, int64(f.bytes)), os.Chtimes(path, f.written, f.written))
		if err != nil {
			return err
		}
	}
	_, err := b.Execute(ctx, "", script+draw.Named(steps, "all grown").Script)
	return err
}

func logFile(hour, collector int) string {
	return fmt.Sprintf("ods.db/clicks/dt=%s/hr=%02d/collector-%03d.log", day, hour, collector)
}

func country(rank int) string { return fmt.Sprintf("%c%c", 'A'+rank/26, 'A'+rank%26) }

func fewRows() draw.Files {
	files := draw.Files{}
	for hour := range hours {
		for i := range countries {
			files[logFile(hour, 0)] += fmt.Sprintf("%d\t/\t-\t%s 00:00:00\t%s\n", i, day, country(i))
		}
	}
	return files
}

// clicks returns an hour's files, whose sizes peak in the evening, and their sum.
func clicks(dice draw.Dice, hour int) (files []sparseFile, total int) {
	const medianBytes, peakHour = 185e6, 20
	traffic := 1 + 0.7*math.Cos(2*math.Pi*float64(hour-peakHour)/hours)
	for collector := range collectors {
		bytes := dice.LogNormal(medianBytes*traffic, sizeSigma)
		files = append(files, sparseFile{logFile(hour, collector), bytes, midnight.Add(time.Duration(hour+1) * time.Hour)})
		total += bytes
	}
	return files, total
}

// earlierRuns is what three nights' loads would leave, in which each of a few writers saw every country.
func earlierRuns(dice draw.Dice) (files []sparseFile) {
	const nights, writers, largestCountry = 3, 12, 12e9
	for night := range nights {
		loaded, traffic := midnight.AddDate(0, 0, night-nights), 0.9+0.2*dice.Float64()
		for rank := range countries {
			for writer := range writers {
				path := fmt.Sprintf("dw.db/clicks/dt=%s/country=%s/%06d_0", loaded.Format(time.DateOnly), country(rank), writer)
				bytes := int(largestCountry * traffic * (0.9 + 0.2*dice.Float64()) / float64(rank+1) / writers)
				files = append(files, sparseFile{path, bytes, loaded.AddDate(0, 0, 1)})
			}
		}
	}
	return files
}

// orders is what a week of inserts, one every five minutes, would leave: small files for the audit.
func orders(dice draw.Dice) (files []sparseFile) {
	const medianBytes, interval, week = 400e3, 5 * time.Minute, 7 * hours * time.Hour
	for i := range int(week / interval) {
		written := midnight.Add(time.Duration(i)*interval - week)
		path := fmt.Sprintf("dw.db/orders/dt=%s/000000_0_copy_%d", written.Format(time.DateOnly), i)
		files = append(files, sparseFile{path, dice.LogNormal(medianBytes, sizeSigma), written})
	}
	return files
}
