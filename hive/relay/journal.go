// Package relay keeps the runs that hiveset watches.
package relay

import (
	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/internal/history"
)

// Journal is where the runs that hiveset watches are kept.
type Journal struct {
	Dir string
	// Server names the server whose runs are evidence.
	Server string
	// Skipped, if not nil, is told of each file that cannot be used.
	Skipped func(error)
}

func (j Journal) store() history.Store { return history.Store{Dir: j.Dir, Skipped: j.Skipped} }

// Add keeps a run.
func (j Journal) Add(run hive.Run) error { return j.store().Add(run) }

// All returns the runs on every server, the oldest first.
func (j Journal) All() ([]hive.Run, error) { return j.store().All() }

// Of returns a job's runs on the journal's server, the oldest first.
func (j Journal) Of(job string) []hive.Run { return j.store().Of(j.Server, job) }
