package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/rules/report"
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
	Goals   report.Goals     `json:"goals"`
	// Probe is true where hiveset was given --probe.
	Probe    bool                `json:"probe,omitempty"`
	Runs     map[settingSet]*run `json:"runs"`
	Snapshot json.RawMessage     `json:"snapshot"`
}

func (r *record) name() string {
	if r.OnS3 {
		return fmt.Sprintf("%s-%s-s3-%s", r.Version, r.Engine, r.Job)
	}
	return fmt.Sprintf("%s-%s-%s", r.Version, r.Engine, r.Job)
}

// job returns the job that was recorded, or the zero job if there is no longer one of that name.
func (r *record) job() (found job) {
	for _, j := range slices.Concat(jobs, yarnJobs) {
		if j.name == r.Job {
			found = j
		}
	}
	return found
}

// asWritten returns the run that shows what the untuned script does when no limit stops it.
func (r *record) asWritten() *run {
	if run := r.Runs[lifted]; run != nil {
		return run
	}
	return r.Runs[defaults]
}

func (r *record) path(dir string) string { return filepath.Join(dir, r.name()+".json") }

func (r *record) save(dir string) error {
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	return os.WriteFile(r.path(dir), append(text, '\n'), 0o600)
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

func loadRecords(dir string) ([]*record, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var records []*record
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		r, err := loadRecord(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		records = append(records, r)
	}
	return records, nil
}
