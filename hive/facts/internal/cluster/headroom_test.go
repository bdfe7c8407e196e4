package cluster

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
)

// scene is a ResourceManager's settings, and the jobs that come to it one after another.
type scene struct {
	name, settings, allocations string
	jobs                        []job
}

type job struct {
	what string
	// after holds commands of testdata/Manager.java, whose effects last.
	after       []string
	user, queue string
	// open is set where the pages leave the queue open, so that the headroom need only be in the range.
	open bool
}

func (j job) named() string { return cmp.Or(j.queue, "default") }

const (
	fairScheduler = "rm:scheduler.class=org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler "
	// Of 500 GiB, default has 10, etl 400 and team 90.
	threeQueues = "cs:root.queues=default,etl,team cs:root.default.capacity=2 cs:root.etl.capacity=80 cs:root.team.capacity=18 " +
		"cs:root.team.auto-create-child-queue.enabled=true cs:root.team.leaf-queue-template.capacity=50 "
	mappings     = "cs:queue-mappings=u:ann:etl,g:loaders:etl "
	storedInside = "yarn.scheduler.configuration.store.class=memory "
)

var scenes = []scene{
	{
		name: "user-limits",
		settings: "cs:root.queues=default,elastic,shared,etl cs:root.default.capacity=20 " +
			"cs:root.elastic.capacity=10 cs:root.elastic.user-limit-factor=4 " +
			"cs:root.shared.capacity=40 cs:root.shared.minimum-user-limit-percent=25 " +
			"cs:root.etl.capacity=30 cs:root.etl.maximum-capacity=30 cs:root.etl.queues=nightly,hourly " +
			"cs:root.etl.nightly.capacity=50 cs:root.etl.hourly.capacity=50 cs:root.etl.hourly.user-limit-factor=2",
		jobs: []job{
			{what: "an idle queue", after: []string{"node 512000"}, user: "ann"},
			{what: "the user holds 95 of 100 GiB", after: []string{"run ann default 97280"}, user: "ann"},
			{what: "another user holds them", user: "bob"},
			{what: "an idle queue that may grow", user: "ann", queue: "elastic"},
			{what: "another user has grown it", after: []string{"run bob elastic 81920"}, user: "ann", queue: "elastic"},
			{what: "the user has grown it", user: "bob", queue: "elastic"},
			{what: "a quarter for each user", user: "ann", queue: "shared"},
			{what: "a sibling fills the parent", after: []string{"run bob hourly 122880"}, user: "ann", queue: "nightly"},
		},
	},
	{
		name: "labels",
		settings: "yarn.node-labels.enabled=true yarn.node-labels.fs-store.root-dir=labels " +
			"cs:root.queues=default,etl,small cs:root.default.capacity=40 cs:root.etl.capacity=30 cs:root.small.capacity=30 " +
			"cs:maximum-am-resource-percent=1 cs:root.accessible-node-labels.big.capacity=100 " +
			"cs:root.etl.accessible-node-labels=big cs:root.etl.default-node-label-expression=big " +
			"cs:root.etl.accessible-node-labels.big.capacity=90 " +
			"cs:root.small.accessible-node-labels=big cs:root.small.default-node-label-expression=big " +
			"cs:root.small.accessible-node-labels.big.capacity=10 cs:root.small.user-limit-factor=10",
		jobs: []job{
			{what: "every node has a label", after: []string{"node 512000 big"}, user: "ann", queue: "etl"},
			{what: "the default partition has 10 GiB", after: []string{"node 10240"}, user: "ann", queue: "etl"},
			{what: "a queue without a label", user: "ann"},
			{what: "the user holds some of the label", after: []string{"run ann etl 102400"}, user: "ann", queue: "etl"},
			{what: "another queue holds most", after: []string{"run bob small 307200"}, user: "cy", queue: "etl"},
		},
	},
	{
		name: "mappings",
		settings: "cs:root.queues=default,etl,adhoc cs:root.default.capacity=2 cs:root.etl.capacity=80 cs:root.adhoc.capacity=18 " +
			mappings + storedInside,
		jobs: []job{
			{what: "a rule for the user", after: []string{"node 512000"}, user: "ann"},
			{what: "the rule leaves a queue that is named", user: "ann", queue: "adhoc"},
			{what: "a rule for the user's group", user: "bob", open: true},
			{what: "a rule for another group", user: "di", open: true},
		},
	},
	{
		name: "mappings-by-user", settings: threeQueues + "cs:queue-mappings=u:%user:team.%user " + storedInside,
		jobs: []job{
			{what: "the user's queue is yet to be made", after: []string{"node 512000"}, user: "ann"},
			{what: "it is in use", after: []string{"run ann default 10240"}, user: "ann"},
		},
	},
	{
		name: "mappings-override", settings: threeQueues + "cs:queue-mappings=u:ann:default cs:queue-mappings-override.enable=true " + storedInside,
		jobs: []job{
			{what: "the rule beats the queue that is named", after: []string{"node 512000"}, user: "ann", queue: "etl"},
			{what: "no rule for the user", user: "bob", queue: "etl"},
		},
	},
	{
		name: "mappings-in-a-file", settings: threeQueues + mappings,
		jobs: []job{
			{what: "the user has a job elsewhere", after: []string{"node 512000", "run ann default 10240"}, user: "ann", open: true},
			{what: "the user has none", user: "di"},
		},
	},
	{
		name: "fair", settings: fairScheduler,
		allocations: `<allocations>
			<queue name="etl"/> <queue name="adhoc"><weight>3</weight></queue> <queue name="default"/>
			<queue name="capped"><weight>5</weight><maxResources>20480 mb, 100 vcores</maxResources></queue>
			<queue name="team"><weight>2</weight><queue name="a"/><queue name="b"><weight>3</weight></queue></queue>
		</allocations>`,
		jobs: []job{
			{what: "an idle cluster", after: []string{"node 512000"}, user: "ann", queue: "etl"},
			{what: "an idle queue beside a busy one", after: []string{"run bob adhoc 15360"}, user: "ann", queue: "etl"},
			{what: "110 of a share of 125 GiB are used", after: []string{"run cy etl 112640"}, user: "ann", queue: "etl"},
			{what: "an idle queue in an idle parent", user: "ann", queue: "team.a"},
			{what: "a busy queue has a maximum", after: []string{"run bob capped 1024", "run bob team.b 1024"}, user: "ann", queue: "team.a"},
			{what: "a queue is made for the user", user: "di"},
			{what: "the user's own queue is in use", after: []string{"run di default 30720"}, user: "di"},
		},
	},
}

func TestSlotsAreTheHeadroomThatYARNGives(t *testing.T) {
	for _, s := range scenes {
		t.Run(s.name, func(t *testing.T) {
			all := recordings(t, s)
			if len(all) != len(s.jobs) {
				t.Fatalf("%d recordings for %d jobs: record them again", len(all), len(s.jobs))
			}
			for i, r := range all {
				job, want := s.jobs[i], max(int(r.HeadroomMB/1024), 1)
				got := slotsFrom(t, r, site(s.settings), job)
				if job.open && (got.Slots > want || got.IdleSlots < want) || !job.open && got.Slots != want {
					t.Errorf("%s: %+v, and YARN gave %d in %s", job.what, got, want, r.Queue)
				}
			}
		})
	}
}

// slotsFrom returns a job's slots, for a master and tasks of 1 GiB, as a snapshot keeps them.
func slotsFrom(t *testing.T, manager http.Handler, settings Settings, j job) hive.Cluster {
	t.Helper()
	result := answer(t, Request{ResourceManagers: []string{serve(t, manager.ServeHTTP)}, Settings: settings, User: j.user, Getenv: noEnvironment})
	if result.Scheduler == nil {
		t.Fatalf("%s: %q", j.what, result.Failures)
	}
	stored, err := json.Marshal(result.Scheduler)
	require(t, err)
	var read Scheduler
	require(t, json.Unmarshal(stored, &read))
	return read.Slots(hive.Submission{Queue: j.queue, MasterMB: 1024, TaskMB: 1024})
}

// These answers are worked by hand, in forms that the recorded release does not give.
func TestSlotsFromOtherReleases(t *testing.T) {
	const gib100, gib95 = `{"memory": 102400}`, `{"memory": 97280}`
	for _, test := range []struct {
		what, queue string
		want        hive.Cluster
	}{
		{"percentages alone", `"absoluteCapacity": 20, "absoluteMaxCapacity": 50, "userLimitFactor": 2`, hive.Cluster{Slots: 99, IdleSlots: 199}},
		{"no limit for a user", `"absoluteCapacity": 20, "absoluteMaxCapacity": 50, "userLimitFactor": -1`, hive.Cluster{Slots: 249, IdleSlots: 249}},
		{
			"one user, without a list around",
			`"absoluteCapacity": 100, "userLimitFactor": 1, "resourcesUsed": ` + gib95 +
				`, "users": {"user": {"username": "ann", "resourcesUsed": ` + gib95 + `, "userResourceLimit": ` + gib100 + `}}`,
			hive.Cluster{Slots: 4, IdleSlots: 499},
		},
		{
			"a label whose size is not told",
			`"absoluteCapacity": 100, "defaultNodeLabelExpression": "big", "users": null,
			"capacities": {"queueCapacitiesByPartition": [{"partitionName": "big", "absoluteMaxCapacity": 100}]}`,
			hive.Cluster{},
		},
	} {
		manager := recording{Pages: map[string]page{
			"/ws/v1/cluster/metrics":        {http.StatusOK, `{"clusterMetrics": {"totalMB": 512000, "availableMB": 409600}}`},
			"/ws/v1/cluster/scheduler":      {http.StatusOK, `{"scheduler": {"schedulerInfo": {"queues": {"queue": {"queueName": "default", ` + test.queue + `}}}}}`},
			"/ws/v1/cluster/scheduler-conf": {Status: http.StatusNotFound},
		}}
		if got := slotsFrom(t, manager, nil, job{what: test.what, user: "ann"}); got != test.want {
			t.Errorf("%s: %+v, want %+v", test.what, got, test.want)
		}
	}
}

func TestQueuesThatMappingsMayGive(t *testing.T) {
	s := Scheduler{Queues: []Queue{{Path: "root.default"}, {Path: "root.etl"}, {Path: "root.bi.ann_dot_lee"}, {Path: "root.ops.ann_dot_lee"}}}
	for rules, want := range map[string][]string{
		"u:bob:etl":                             {asNamed},
		"u:%user:%user,u:%user:etl":             {"root.bi.ann_dot_lee", "root.ops.ann_dot_lee"},
		"u:%user:gone.%user,u:ann.lee:root.etl": {"root.etl"},
		"g:loaders:etl,u:%user:default":         {"root.etl", "root.default"},
		"u:%user:%primary_group.%user":          {"root.bi.ann_dot_lee", "root.ops.ann_dot_lee", asNamed},
		"etl,u:ann.lee:[":                       {asNamed},
	} {
		if got := s.mapped("ann.lee", strings.Split(rules, ",")); !slices.Equal(got, want) {
			t.Errorf("%s gives %q, want %q", rules, got, want)
		}
	}
}
