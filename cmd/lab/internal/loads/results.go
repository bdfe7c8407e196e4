package loads

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// run is one measurement of a load.
type run struct {
	Load usage `json:"load"`
	Read usage `json:"read"`
	// Rows is the count and hash of the target's rows.
	Rows  string `json:"rows"`
	Files int    `json:"files"`
	Bytes int64  `json:"bytes"`
	// Failure is Hive's error.
	Failure string `json:"failure,omitempty"`
	// Relayed is what `hiveset beeline` said.
	Relayed []string `json:"relayed,omitempty"`
}

// usage is what one session took of the cluster.
type usage struct {
	CPU         hivetest.CPU `json:"cpu"`
	WallSeconds float64      `json:"wall_seconds"`
	Jobs        []job        `json:"jobs"`
}

// job is one MapReduce job or Tez DAG.
type job struct {
	Mappers  int  `json:"mappers"`
	Reducers int  `json:"reducers"`
	Merge    bool `json:"merge,omitempty"`
	// CPUMillis is what its tasks have counted themselves.
	CPUMillis int64             `json:"cpu_millis"`
	Vertices  []hivetest.Vertex `json:"vertices,omitempty"`
}

// cost is infinite for a run that failed.
func (r run) cost() float64 {
	if r.Failure != "" {
		return math.Inf(1)
	}
	return r.Load.CPU.Total() + r.Read.CPU.Total()
}

func (r run) String() string {
	if r.Failure != "" {
		return "failed: " + r.Failure
	}
	return fmt.Sprintf("%.1f s of CPU, %.1f of them for reading %d files", r.cost(), r.Read.CPU.Total(), r.Files)
}

// series is the runs of one load in one way.
type series struct {
	Load string `json:"load"`
	Way  way    `json:"way"`
	Runs []run  `json:"runs"`
}

// median returns the median of a figure of the runs, or NaN if there are none.
func (s series) median(figure func(run) float64) float64 {
	if len(s.Runs) == 0 {
		return math.NaN()
	}
	var figures []float64
	for _, r := range s.Runs {
		figures = append(figures, figure(r))
	}
	slices.Sort(figures)
	return (figures[(len(figures)-1)/2] + figures[len(figures)/2]) / 2
}

func (s series) cost() float64 { return s.median(run.cost) }

// results is a directory with a file for each series.
type results string

// path names a series by all that is sent to Hive, so that a way whose settings have not changed keeps its runs.
func (dir results) path(l load, w way) string {
	sum := sha256.Sum256(fmt.Append(nil, l.Hive, l.Engine, l.Setup, w.script(l), w.Relay))
	return filepath.Join(string(dir), fmt.Sprintf("%s-%x.json", l.Name, sum[:4]))
}

// read returns a series, which has no runs if none is saved.
func (dir results) read(l load, w way) (series, error) {
	s := series{Load: l.Name, Way: w}
	err := readJSON(dir.path(l, w), &s)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return s, err
}

func (dir results) write(l load, s series) error { return writeJSON(dir.path(l, s.Way), s) }

// choose notes the way that hiveset has last chosen for a load.
func (dir results) choose(l load, w way) error { return writeJSON(dir.choicePath(l), w) }

// chosen returns the series of that way.
func (dir results) chosen(l load) (series, error) {
	var w way
	if err := readJSON(dir.choicePath(l), &w); errors.Is(err, fs.ErrNotExist) {
		return series{}, nil
	} else if err != nil {
		return series{}, err
	}
	return dir.read(l, w)
}

func (dir results) choicePath(l load) string {
	return filepath.Join(string(dir), "chosen", l.Name+".json")
}

func readJSON[T any](path string, value *T) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, value); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func writeJSON[T any](path string, value T) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return bench.WriteFile(path, string(text)+"\n")
}
