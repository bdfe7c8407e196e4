package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"
)

type memory struct{ Memory int64 }

// queueInfo has the fields of both schedulers' queues.
type queueInfo struct {
	QueueName string

	// The capacity scheduler gives percentages of the default partition, and since Hadoop 3.1 sizes in each.
	AbsoluteCapacity, AbsoluteMaxCapacity float64
	Capacities                            struct{ QueueCapacitiesByPartition list[partitionInfo] }
	DefaultNodeLabelExpression            string
	usageInfo
	UserLimit, UserLimitFactor float64
	Users                      struct{ User list[userInfo] }
	Queues                     children
	// A parent may make a queue for each user.
	AutoCreateChildQueueEnabled bool

	// The fair scheduler gives sizes.
	RootQueue                                 *queueInfo
	MinResources, MaxResources, UsedResources memory
	FairResources, SteadyFairResources        memory
	ChildQueues                               children
}

type partitionInfo struct {
	PartitionName                              string
	AbsoluteMaxCapacity                        float64
	EffectiveMinResource, EffectiveMaxResource memory
}

type usageInfo struct {
	ResourcesUsed memory
	Resources     struct {
		ResourceUsagesByPartition list[struct {
			PartitionName string
			Used          memory
		}]
	}
}

type userInfo struct {
	Username string
	usageInfo
	UserResourceLimit memory
	UserWeight        float64
}

// list is a JSON array, which Hadoop 2.7 and before leave out around one element.
type list[T any] []T

func (l *list[T]) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]T)(l))
}

// children is {"queue": [...]}, or in those releases just the list.
type children []queueInfo

func (c *children) UnmarshalJSON(data []byte) error {
	var wrapper struct{ Queue list[queueInfo] }
	if data[0] != '[' {
		if err := json.Unmarshal(data, &wrapper); err != nil || wrapper.Queue != nil {
			*c = children(wrapper.Queue)
			return err
		}
	}
	return json.Unmarshal(data, (*list[queueInfo])(c))
}

// lineage is a queue with those above it, from the root down.
type lineage []*queueInfo

func (l lineage) queue() *queueInfo { return l[len(l)-1] }

func (l lineage) path() string {
	path := "root"
	for _, q := range l[1:] {
		path += "." + q.QueueName[strings.LastIndexByte(q.QueueName, '.')+1:]
	}
	return path
}

// leaves returns the queues at or under this one that take jobs.
func (l lineage) leaves() (found []lineage) {
	for _, child := range slices.Concat(l.queue().Queues, l.queue().ChildQueues) {
		if child.QueueName != "" {
			found = append(found, append(slices.Clip(l), &child).leaves()...)
		}
	}
	if found == nil && len(l) > 1 {
		return []lineage{l}
	}
	return found
}

// scheduler asks a ResourceManager what the request's user can get in each queue.
func (c *client) scheduler(ctx context.Context, base string, request Request) (*Scheduler, error) {
	base += "/ws/v1/cluster/"
	metrics, err := getJSON[struct {
		ClusterMetrics struct{ TotalMB, AvailableMB int64 }
	}](ctx, c, base+"metrics")
	if err != nil {
		return nil, err
	}
	answer, err := getJSON[struct {
		Scheduler struct{ SchedulerInfo queueInfo }
	}](ctx, c, base+"scheduler")
	if err != nil {
		return nil, err
	}
	s := &Scheduler{
		Whole:  Queue{FreeMB: max(metrics.ClusterMetrics.AvailableMB, 0), IdleMB: max(metrics.ClusterMetrics.TotalMB, 0)},
		StepMB: request.Settings.containerStep(),
	}
	if root := &answer.Scheduler.SchedulerInfo; root.RootQueue != nil {
		s.addFair(root.RootQueue, request)
	} else {
		s.addCapacity(root, request.User, c.schedulerSettings(ctx, base+"scheduler-conf"))
	}
	if s.Whole.IdleMB == 0 && !slices.ContainsFunc(s.Queues, func(q Queue) bool { return q.IdleMB > 0 }) {
		return nil, errors.New("it reports no memory")
	}
	return s, nil
}

// schedulerSettings returns nil where they are not shown: to anyone but an administrator, and on Hadoop 3.3 if they are in a file.
func (c *client) schedulerSettings(ctx context.Context, address string) Settings {
	end, _ := ctx.Deadline()
	ctx, cancel := context.WithTimeout(ctx, time.Until(end)/2) // The other answers are of use without this one.
	defer cancel()
	answer, err := getJSON[struct {
		Property list[struct{ Name, Value string }]
	}](ctx, c, address)
	if err != nil {
		return nil
	}
	settings := Settings{}
	for _, property := range answer.Property {
		settings[property.Name] = property.Value
	}
	return settings
}
