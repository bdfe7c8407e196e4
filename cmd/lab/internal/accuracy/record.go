package accuracy

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// settingSet names the settings of one run.
type settingSet string

const (
	defaults settingSet = "defaults"
	recipe   settingSet = "recipe"
	ours     settingSet = "ours"
	// lifted is defaults without the limits, run only after a kill.
	lifted settingSet = "lifted"
)

var comparedSets = []settingSet{defaults, recipe, ours}

// goals are all that hiveset is told beside the server's URL. In local mode there is no cluster to ask.
type goals struct {
	TargetFileBytes, MaxSplitBytes int64
	Nodes, Racks, Slots            int
}

// record is one job on one version and engine: what hiveset learnt from the
// server, and what Hive did. It holds no prediction, so it outlives the model.
type record struct {
	Job     string           `json:"job"`
	Version hivetest.Version `json:"version"`
	Engine  conf.Engine      `json:"engine"`
	HeldOut bool             `json:"held_out,omitempty"`
	OnYARN  bool             `json:"on_yarn,omitempty"`
	OnS3    bool             `json:"on_s3,omitempty"`
	Script  string           `json:"script"`
	Goals   goals            `json:"goals"`
	// Probe is true where hiveset was given --probe.
	Probe    bool                `json:"probe,omitempty"`
	Runs     map[settingSet]*run `json:"runs"`
	Snapshot json.RawMessage     `json:"snapshot"`
}

func (r *record) String() string {
	if r.OnS3 {
		return fmt.Sprintf("%s-%s-s3-%s", r.Version, r.Engine, r.Job)
	}
	return fmt.Sprintf("%s-%s-%s", r.Version, r.Engine, r.Job)
}

// asWritten returns the run that shows what the untuned script does when no limit stops it.
func (r *record) asWritten() *run {
	if run := r.Runs[lifted]; run != nil {
		return run
	}
	return r.Runs[defaults]
}

func (r *record) path(dir string) string { return filepath.Join(dir, r.String()+".json") }

func (r *record) save(dir string) error {
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return bench.WriteFile(r.path(dir), string(text)+"\n")
}

func loadRecord(path string) (*record, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var r record
	if err := json.Unmarshal(text, &r); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &r, nil
}

func loadRecords(dir string) (records []*record, err error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.json"))
	for _, path := range paths {
		r, err := loadRecord(path)
		if err != nil {
			return nil, err
		}
		records = append(records, r)
	}
	return records, err
}
