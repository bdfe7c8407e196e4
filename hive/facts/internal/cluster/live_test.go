package cluster

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/hivetest"
)

func noEnvironment(string) string { return "" }

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// Each test cluster has two nodes of 3,072 MB.
var idleCluster = Queue{FreeMB: 6144, IdleMB: 6144}

func idleQueue(path string, megabytes int64) Queue {
	return Queue{Path: path, FreeMB: megabytes, IdleMB: megabytes}
}

// answer asks until the daemons have loaded their pages, which can take longer than Deadline.
func answer(t *testing.T, request Request) (result Result) {
	t.Helper()
	for range 10 {
		start := time.Now()
		if result = Ask(t.Context(), request); result.Failures == nil || time.Since(start) < Deadline {
			break
		}
	}
	return result
}

func TestCapacitySchedulerAndNameNode(t *testing.T) {
	const root = "yarn.scheduler.capacity.root."
	yarn := hivetest.NewYARN(t, hivetest.YARNOptions{Version: hivetest.Hive4, Conf: map[string]string{
		root + "queues": "default,etl", root + "default.capacity": "25",
		root + "etl.capacity": "75", root + "etl.maximum-capacity": "75", root + "etl.queues": "nightly,hourly",
		root + "etl.nightly.capacity": "50", root + "etl.nightly.user-limit-factor": "10", root + "etl.hourly.capacity": "50",
	}})
	var followed atomic.Bool
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { followed.Store(true) })
	standby := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, elsewhere, http.StatusTemporaryRedirect)
	})
	got := answer(t, Request{
		ResourceManagers: []string{standby, "http://" + yarn.Web}, NameNodes: []string{"http://" + yarn.HDFS.Web}, Getenv: noEnvironment,
	})
	want := Result{Cluster: hive.Cluster{Nodes: 4, Racks: 2}, Scheduler: &Scheduler{Whole: idleCluster, StepMB: 1024, Queues: []Queue{
		// One user starts with a queue's capacity in whole containers, and grows by its factor up to the parent's maximum.
		idleQueue("root.default", 2048), {Path: "root.etl.nightly", FreeMB: 3072, IdleMB: 4608}, idleQueue("root.etl.hourly", 3072),
	}}}
	if diff := cmp.Diff(want, got); diff != "" || followed.Load() {
		t.Errorf("followed a redirect: %t; (-want +got):\n%s", followed.Load(), diff)
	}
}

func TestFairSchedulerBehindKerberos(t *testing.T) {
	kdc := hivetest.NewKDC(t)
	allocations := filepath.Join(t.TempDir(), "fair.xml")
	const queues = `<allocations><queue name="etl"><maxResources>4096 mb, 8 vcores</maxResources><queue name="nightly"/></queue></allocations>`
	if err := os.WriteFile(allocations, []byte(queues), 0o600); err != nil {
		t.Fatal(err)
	}
	yarn := hivetest.NewYARN(t, hivetest.YARNOptions{Version: hivetest.Hive4, KDC: kdc, Conf: map[string]string{
		"yarn.resourcemanager.scheduler.class": "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler",
		"yarn.scheduler.fair.allocation.file":  allocations,
	}})
	env := map[string]string{"KRB5_CONFIG": kdc.Config, "KRB5CCNAME": "FILE:" + filepath.Join(t.TempDir(), "none")}
	request := Request{
		ResourceManagers: []string{"http://" + strings.Replace(yarn.Web, "127.0.0.1", "localhost", 1)},
		Getenv:           func(name string) string { return env[name] },
	}
	if got := answer(t, request); got.Scheduler != nil || !strings.Contains(strings.Join(got.Failures, ""), "it wants Kerberos") {
		t.Errorf("without a ticket: %+v", got)
	}
	env["KRB5CCNAME"] = kdc.Kinit(t, "etl@"+hivetest.Realm)
	got := answer(t, request)
	if got.Scheduler == nil {
		t.Fatalf("with a ticket: %q", got.Failures)
	}
	// 4,096 MB and 6,144 MB, less the application master.
	for queue, want := range map[string]int{"etl.nightly": 3, "default": 5} {
		if slots := got.Scheduler.Slots(hive.Submission{Queue: queue, MasterMB: 1024, TaskMB: 1024}).Slots; slots != want {
			t.Errorf("%s has %d slots, want %d, in %+v", queue, slots, want, got.Scheduler)
		}
	}
}

func TestEachFaultIsOneLine(t *testing.T) {
	saying := func(text string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }
	}
	for want, handler := range map[string]http.HandlerFunc{
		"the answer is not Hadoop's": saying("<html>"),
		"it reports no memory":       saying(`{"clusterMetrics": {"totalMB": -1}}`),
		"did not answer within 2s":   func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"HTTP 401 Unauthorized": func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodGet || r.Header.Get("Authorization") != "" {
				t.Errorf("got %s with the header %v", r.Method, r.Header)
			}
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		},
	} {
		got := Ask(t.Context(), Request{ResourceManagers: []string{serve(t, handler)}, Getenv: noEnvironment})
		if got.Scheduler != nil || len(got.Failures) != 1 || !strings.HasSuffix(got.Failures[0], want) {
			t.Errorf("got %+v, want one failure: %s", got, want)
		}
	}
}
