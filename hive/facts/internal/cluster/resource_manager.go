package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
)

type memory struct{ Memory int64 }

// queueInfo has the fields of both schedulers' queues.
type queueInfo struct {
	QueueName string

	// The capacity scheduler gives percentages of the cluster.
	AbsoluteCapacity, AbsoluteMaxCapacity, UserLimitFactor float64
	ResourcesUsed                                          memory
	Queues                                                 children

	// The fair scheduler gives sizes.
	RootQueue                   *queueInfo
	MaxResources, UsedResources memory
	ChildQueues                 children
}

// children is {"queue": [...]}. Hadoop 2.7 and before may leave out the object, or the list around one queue.
type children []queueInfo

func (c *children) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, (*[]queueInfo)(c))
	}
	var wrapper struct{ Queue children }
	if err := json.Unmarshal(data, &wrapper); err != nil || wrapper.Queue != nil {
		*c = wrapper.Queue
		return err
	}
	*c = make(children, 1)
	return json.Unmarshal(data, &(*c)[0])
}

func (c *client) scheduler(ctx context.Context, base string) (*Scheduler, error) {
	metrics, err := getJSON[struct {
		ClusterMetrics struct{ TotalMB, AvailableMB int64 }
	}](ctx, c, base+"/ws/v1/cluster/metrics")
	if err != nil {
		return nil, err
	}
	whole := Queue{FreeMB: max(metrics.ClusterMetrics.AvailableMB, 0), IdleMB: metrics.ClusterMetrics.TotalMB}
	if whole.IdleMB <= 0 {
		return nil, errors.New("it reports no memory")
	}
	answer, err := getJSON[struct {
		Scheduler struct{ SchedulerInfo queueInfo }
	}](ctx, c, base+"/ws/v1/cluster/scheduler")
	if err != nil {
		return nil, err
	}
	root, above := answer.Scheduler.SchedulerInfo, whole
	if root.RootQueue != nil {
		root = *root.RootQueue
	}
	above.Path = "root"
	return &Scheduler{Whole: whole, Queues: root.leaves(above, whole.IdleMB)}, nil
}

// leaves returns the queues under one that has these limits.
func (q queueInfo) leaves(limits Queue, clusterMB int64) (found []Queue) {
	share := func(percent float64) int64 { return int64(math.Round(percent / 100 * float64(clusterMB))) }
	for _, child := range slices.Concat(q.Queues, q.ChildQueues) {
		own := limits
		own.Path += "." + child.QueueName[strings.LastIndexByte(child.QueueName, '.')+1:]
		if most := cmp.Or(child.MaxResources.Memory, share(child.AbsoluteMaxCapacity)); most > 0 {
			used := child.ResourcesUsed.Memory + child.UsedResources.Memory
			own.FreeMB, own.IdleMB = min(own.FreeMB, max(most-used, 0)), min(own.IdleMB, most)
		}
		if ofOneUser := share(child.AbsoluteCapacity * child.UserLimitFactor); ofOneUser > 0 {
			own.FreeMB, own.IdleMB = min(own.FreeMB, ofOneUser), min(own.IdleMB, ofOneUser)
		}
		if below := child.leaves(own, clusterMB); below != nil {
			found = append(found, below...)
		} else if child.QueueName != "" {
			found = append(found, own)
		}
	}
	return found
}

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
