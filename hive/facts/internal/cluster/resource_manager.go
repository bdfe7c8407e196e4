package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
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
