package catalog

import (
	"slices"

	"github.com/hiveset/hiveset/hive"
)

// Watched returns a job's watched runs, the oldest first. A snapshot holds what evidence needs of those that were seen then.
func (h *History) Watched(job string) []hive.Run {
	runs, known := h.known.Runs[job]
	if known || h.journal == nil {
		return runs
	}
	for _, run := range h.journal(job) {
		if run.Slots > 0 || slices.ContainsFunc(run.Writes, func(w hive.RunWrite) bool { return w.Reached > 0 || len(w.Sizes) > 0 }) {
			runs = append(runs, hive.Run{Job: job, Plan: run.Plan, Started: run.Started, Outcome: run.Outcome, Slots: run.Slots, Writes: run.Writes})
		}
	}
	if len(runs) > 0 {
		h.known.Runs[job] = runs
	}
	return runs
}

// ForgetWatched drops the runs that a snapshot holds.
func (h *History) ForgetWatched() { clear(h.known.Runs) }
