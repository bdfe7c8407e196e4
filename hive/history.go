package hive

import "slices"

// History is what earlier runs tell of a write: those that were watched, or those that its target's partitions show.
type History struct {
	// Runs holds the latest few, the oldest first.
	Runs []PastRun
	// Watched is true where they are the statement's own.
	Watched bool
	// Bytes is how much today's run writes, and GroupedBytes that for an aggregate, whose output need not grow with
	// its input. Each is nil unless the runs were watched, or several agree.
	Bytes, GroupedBytes *Range
}

// PastRun is the partitions that one run wrote.
type PastRun struct {
	// InputBytes is the size of the source partitions that it read; 0 is unknown.
	InputBytes int64 `json:"input_bytes,omitempty"`
	// Units is how many runs it stood for, as a backfill of three days stands for three; 0 is one.
	Units int64 `json:"units,omitempty"`
	// Partitions has totals alone, the largest first.
	Partitions []Contents `json:"partitions"`
}

// Bytes sums the run's output.
func (r PastRun) Bytes() (bytes int64) {
	for _, partition := range r.Partitions {
		bytes += partition.Bytes
	}
	return bytes
}

// Measure returns what a write's runs are compared by: its [PastRun.Units], and the bytes that it reads or 0.
func (s *Statement) Measure(write int) (units, inputBytes int64) {
	units = int64(s.Job.Groups(write, len(s.Inserts[write].DynamicColumns)).Count())
	var scans []int
	for _, feed := range s.Job.Plan.Feeds(write) {
		scans = append(scans, feed.Scans...)
	}
	for _, scan := range slices.Compact(slices.Sorted(slices.Values(scans))) {
		input := s.Job.Inputs[scan]
		_, bytes, origin := input.Totals()
		if origin == FromNowhere || len(input.Fills) > 0 || s.Job.Sketched {
			return max(units, 1), 0
		}
		inputBytes += bytes
	}
	return max(units, 1), inputBytes
}
