package demo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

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
	const medianBytes, peakHour = 1.2e6, 20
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
	const nights, writers, largestCountry = 3, 12, 180e6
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

// orders is what a week of inserts, one every four minutes, would leave: small files for the audit.
func orders(dice draw.Dice) (files []sparseFile) {
	const medianBytes, interval, week = 400e3, 4 * time.Minute, 7 * hours * time.Hour
	for i := range int(week / interval) {
		written := midnight.Add(time.Duration(i)*interval - week)
		path := fmt.Sprintf("dw.db/orders/dt=%s/000000_0_copy_%d", written.Format(time.DateOnly), i)
		files = append(files, sparseFile{path, dice.LogNormal(medianBytes, sizeSigma), written})
	}
	return files
}
