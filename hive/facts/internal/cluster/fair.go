package cluster

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"
)

// addFair adds the fair scheduler's queues, and where it would place the user's job.
func (s *Scheduler) addFair(root *queueInfo, request Request) {
	for _, l := range (lineage{root}).leaves() {
		s.Queues = append(s.Queues, s.fairQueue(l))
	}
	if request.User == "" || strings.EqualFold(request.Settings.get("yarn.scheduler.fair.user-as-default-queue"), "false") {
		return
	}
	// The placement policy is not shown. One that gives each user a queue leaves that queue behind.
	if own, found := s.find(queueNameOf(request.User)); found {
		s.Placed = []string{own.Path}
	}
}

// fairQueue follows FSAppAttempt.getHeadroom: the least of what the cluster, the maximum and the fair share leave.
func (s *Scheduler) fairQueue(l lineage) Queue {
	own, share := s.Whole, s.Whole.IdleMB
	own.Path = l.path()
	for i, q := range l[1:] {
		own.limit(q.MaxResources.Memory, q.UsedResources.Memory)
		share = cmp.Or(q.FairResources.Memory, shareOnceActive(q, l[i].ChildQueues, share))
	}
	own.FreeMB = min(own.FreeMB, max(share-l.queue().UsedResources.Memory, 0))
	return own
}

// shareOnceActive returns what a queue without jobs, which has no share yet, will get of its parent's. That is divided
// among the queues with jobs by their weights, which are not shown. Their steady shares stand in for them.
func shareOnceActive(q *queueInfo, siblings []queueInfo, parentMB int64) int64 {
	if q.SteadyFairResources.Memory <= 0 {
		return parentMB
	}
	active := slices.DeleteFunc(slices.Clone(siblings), func(other queueInfo) bool { return other.FairResources.Memory == 0 })
	beside := func(other queueInfo, share int) int64 {
		weighted := float64(share) * float64(other.SteadyFairResources.Memory) / float64(q.SteadyFairResources.Memory)
		if most := other.MaxResources.Memory; most > 0 && other.SteadyFairResources.Memory >= most {
			return most // Its weight is at least what its steady share shows.
		}
		return min(max(int64(weighted), other.MinResources.Memory), cmp.Or(other.MaxResources.Memory, math.MaxInt32))
	}
	share := sort.Search(int(min(parentMB, math.MaxInt32)), func(share int) bool {
		all := int64(share)
		for _, other := range active {
			all += beside(other, share)
		}
		return all >= parentMB
	})
	return min(max(int64(share), q.MinResources.Memory), cmp.Or(q.MaxResources.Memory, parentMB))
}
