package cluster

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// addCapacity adds the capacity scheduler's queues, and where it would place the user's job. Its settings may be nil.
func (s *Scheduler) addCapacity(root *queueInfo, user string, settings Settings) {
	var inUse []string
	for _, l := range (lineage{root}).leaves() {
		s.Queues = append(s.Queues, s.capacityQueue(l, user))
		if slices.ContainsFunc(l.queue().Users.User, func(u userInfo) bool { return u.Username == user }) {
			inUse = append(inUse, l.path())
		}
	}
	s.addUsersQueues(lineage{root}, user, settings)
	s.place(user, inUse, settings)
}

// addUsersQueues adds the queues that parents would make for the user's first job, from their templates.
func (s *Scheduler) addUsersQueues(l lineage, user string, settings Settings) {
	parent := l.queue()
	for i := range parent.Queues {
		s.addUsersQueues(append(slices.Clip(l), &parent.Queues[i]), user, settings)
	}
	if _, made := s.find(l.path() + "." + queueNameOf(user)); made || !parent.AutoCreateChildQueueEnabled || settings == nil {
		return
	}
	template := func(name string, usual float64) float64 {
		return cmp.Or(settings.number(capacityKeys+l.path()+".leaf-queue-template."+name), usual)
	}
	s.Queues = append(s.Queues, s.capacityQueue(append(slices.Clip(l), &queueInfo{
		QueueName:           queueNameOf(user),
		AbsoluteCapacity:    parent.AbsoluteCapacity * template("capacity", 0) / 100,
		AbsoluteMaxCapacity: parent.AbsoluteMaxCapacity * template("maximum-capacity", 100) / 100,
		UserLimit:           template("minimum-user-limit-percent", 100),
		UserLimitFactor:     template("user-limit-factor", 1),
	}), user))
}

// capacityQueue follows LeafQueue.getHeadroom: the least of what the partition, each queue above and the user's limit leave.
func (s *Scheduler) capacityQueue(l lineage, user string) Queue {
	own, p := s.Whole, partition{name: l.queue().DefaultNodeLabelExpression, megabytes: s.Whole.IdleMB}
	// A job that names no label runs on the nodes that have its queue's.
	if p.name = strings.TrimSpace(strings.TrimPrefix(p.name, "<DEFAULT_PARTITION>")); p.name != "" {
		own = p.whole(l)
	}
	own.Path = l.path()
	for _, q := range l[1:] {
		_, most := p.sizes(q)
		own.limit(most, p.used(q.usageInfo))
	}
	q := l.queue()
	guaranteed, _ := p.sizes(q)
	// A negative factor stands for no limit.
	ceiling := s.roundedUp(int64(float64(guaranteed) * max(q.UserLimitFactor, 0)))
	own.limit(ceiling, 0)
	if limit, used := s.userLimit(q, p, user); limit > 0 {
		own.FreeMB = min(own.FreeMB, max(limit-used, 0))
	}
	return own
}

// userLimit returns the user's limit in a queue, or 0, and what the user holds there. Only a user who has a job there is listed.
func (s *Scheduler) userLimit(q *queueInfo, p partition, user string) (limit, used int64) {
	for _, u := range q.Users.User {
		if u.Username == user {
			used = p.used(u.usageInfo)
			if u.UserResourceLimit.Memory > 0 {
				return u.UserResourceLimit.Memory, used
			}
		}
		limit = max(limit, int64(float64(u.UserResourceLimit.Memory)/cmp.Or(u.UserWeight, 1)))
	}
	guaranteed, _ := p.sizes(q)
	if guaranteed == 0 || q.UserLimitFactor <= 0 {
		return 0, used
	}
	// Whatever the factor, the limit starts from the queue's capacity. Past that it keeps one container ahead of what is
	// used, the job's master included: see UsersManager.computeUserLimit.
	current := max(guaranteed, p.used(q.usageInfo)+2*s.StepMB)
	return max(limit, s.roundedUp(int64(float64(current)*cmp.Or(q.UserLimit, 100)/100))), used
}

// partition is the nodes that have one label. The default one has no name, and only its size is known.
type partition struct {
	name      string
	megabytes int64
}

func (p partition) of(q *queueInfo) partitionInfo {
	for _, info := range q.Capacities.QueueCapacitiesByPartition {
		if info.PartitionName == p.name {
			return info
		}
	}
	return partitionInfo{}
}

// sizes returns a queue's guaranteed and its greatest memory.
func (p partition) sizes(q *queueInfo) (guaranteed, most int64) {
	if info := p.of(q); p.name != "" || info.EffectiveMaxResource.Memory > 0 {
		return info.EffectiveMinResource.Memory, info.EffectiveMaxResource.Memory
	}
	share := func(percent float64) int64 { return int64(math.Round(percent / 100 * float64(p.megabytes))) }
	return share(q.AbsoluteCapacity), share(q.AbsoluteMaxCapacity)
}

func (p partition) used(u usageInfo) int64 {
	for _, usage := range u.Resources.ResourceUsagesByPartition {
		if usage.PartitionName == p.name {
			return usage.Used.Memory
		}
	}
	if p.name != "" {
		return 0
	}
	return u.ResourcesUsed.Memory
}

// whole returns a labelled partition's memory, which shows only in its queues' sizes.
func (p partition) whole(l lineage) Queue {
	var size, used int64
	for _, q := range l {
		info := p.of(q)
		size = max(size, int64(math.Round(float64(info.EffectiveMaxResource.Memory)*100/cmp.Or(info.AbsoluteMaxCapacity, 100))))
	}
	for _, q := range l[0].Queues {
		used += p.used(q.usageInfo)
	}
	return Queue{FreeMB: max(size-used, 0), IdleMB: size}
}
