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
	// Placed holds the queues to which YARN may send the user's job if it names none, or with Overrides whichever it names.
	Placed    []string `json:"placed,omitempty"`
	Overrides bool     `json:"overrides,omitempty"`
}

// asNamed stands in Scheduler.Placed for the queue that the job asks for.
const asNamed = ""

// Queue is the memory that the user's job can get in a queue. All is 0 where that is not known.
type Queue struct {
	// Path is such as root.etl.nightly.
	Path string `json:"path,omitempty"`
	// FreeMB is the headroom that a job would start with, and IdleMB what it could grow to if nothing else ran.
	FreeMB int64 `json:"free_mb"`
	IdleMB int64 `json:"idle_mb"`
}

// limit caps the queue at so much, of which some is used. A limit of 0 is none.
func (q *Queue) limit(most, used int64) {
	if most > 0 {
		q.FreeMB, q.IdleMB = min(q.FreeMB, max(most-used, 0)), min(q.IdleMB, most)
	}
}

// Slots returns how many of a job's tasks fit beside its application master.
// Like Hive, it divides by the task's size as asked for, not as rounded.
func (s *Scheduler) Slots(job hive.Submission) hive.Cluster {
	free, idle := int64(math.MaxInt64), int64(0)
	for _, name := range s.destinations(cmp.Or(job.Queue, "default")) {
		queue, found := s.find(name)
		if !found {
			queue = s.Whole
		}
		free, idle = min(free, queue.FreeMB), max(idle, queue.IdleMB)
	}
	if job.TaskMB <= 0 || idle == 0 {
		return hive.Cluster{}
	}
	master := s.roundedUp(job.MasterMB)
	fitting := func(megabytes int64) int { return int(min(max((megabytes-master)/job.TaskMB, 1), math.MaxInt32)) }
	return hive.Cluster{Slots: fitting(free), IdleSlots: fitting(idle)}
}

func (s *Scheduler) roundedUp(megabytes int64) int64 {
	step := max(s.StepMB, 1)
	return (megabytes + step - 1) / step * step
}

// destinations returns the queues in which a job that asks for this one may run.
func (s *Scheduler) destinations(named string) (queues []string) {
	if len(s.Placed) == 0 || named != "default" && !s.Overrides {
		return []string{named}
	}
	for _, queue := range s.Placed {
		queues = append(queues, cmp.Or(queue, named))
	}
	return queues
}

// find takes a path, or its last parts.
func (s *Scheduler) find(name string) (Queue, bool) {
	for _, matches := range []func(path string) bool{
		func(path string) bool { return path == name || path == "root."+name },
		func(path string) bool { return strings.HasSuffix(path, "."+name) },
	} {
		if at := slices.IndexFunc(s.Queues, func(q Queue) bool { return matches(q.Path) }); at >= 0 {
			return s.Queues[at], true
		}
	}
	return Queue{}, false
}
