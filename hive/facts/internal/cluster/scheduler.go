package cluster

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
)

// Scheduler is what YARN's ResourceManager said of its memory, in MB.
type Scheduler struct {
	// Whole is the cluster, which stands in for a queue that is not known.
	Whole  Queue   `json:"whole"`
	Queues []Queue `json:"queues,omitempty"`
	// StepMB is what each container's size is rounded up to.
	StepMB int64 `json:"step_mb"`
}

// Queue is the memory that one user's job can get in a queue: now, and if nothing else ran.
type Queue struct {
	// Path is such as root.etl.nightly.
	Path   string `json:"path,omitempty"`
	FreeMB int64  `json:"free_mb"`
	IdleMB int64  `json:"idle_mb"`
}

// Slots returns how many of a job's tasks fit beside its application master.
// Like Hive, it divides by the task's size as asked for, not as rounded.
func (s *Scheduler) Slots(job hive.Submission) hive.Cluster {
	if job.TaskMB <= 0 {
		return hive.Cluster{}
	}
	queue, step := s.find(cmp.Or(job.Queue, "default")), max(s.StepMB, 1)
	master := (job.MasterMB + step - 1) / step * step
	fitting := func(megabytes int64) int { return int(min(max((megabytes-master)/job.TaskMB, 1), math.MaxInt32)) }
	return hive.Cluster{Slots: fitting(queue.FreeMB), IdleSlots: fitting(queue.IdleMB)}
}

func (s *Scheduler) find(name string) Queue {
	for _, matches := range []func(path string) bool{
		func(path string) bool { return path == name || path == "root."+name },
		func(path string) bool { return strings.HasSuffix(path, "."+name) },
	} {
		if at := slices.IndexFunc(s.Queues, func(q Queue) bool { return matches(q.Path) }); at >= 0 {
			return s.Queues[at]
		}
	}
	return s.Whole
}
