package relay

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive/hiveserver"

	"github.com/hiveset/hiveset/hive"
)

const (
	finished = hiveserver.TOperationState_FINISHED_STATE
	failed   = hiveserver.TOperationState_ERROR_STATE
	running  = hiveserver.TOperationState_RUNNING_STATE
)

// try is what becomes of a statement that a server is sent.
type try struct {
	state hiveserver.TOperationState
	// refusal, unless "", is the server's answer in place of a handle.
	refusal string
	read    int
}

// twoTries is a server whose operations are named "tuned" and "written", by whether they came with an overlay.
type twoTries struct {
	fakeServer
	tuned, written try
	// lostAt is the call that gets no answer.
	lostAt string
	// during runs while the server has a call.
	during func(call string)

	mu sync.Mutex
	// seen holds the calls but those for logs and states, and told what the decision has heard.
	seen, told []string
}

func (s *twoTries) Resumes() bool { return true }

func (s *twoTries) Leave(_ *hiveserver.TSessionHandle, open []*hiveserver.TOperationHandle) {
	for _, handle := range open {
		s.note(&s.seen, "left %s", keyOf(handle))
	}
}

func (s *twoTries) note(list *[]string, format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	*list = append(*list, fmt.Sprintf(format, args...))
}

func (s *twoTries) Exchange(_ context.Context, raw []byte) ([]byte, error) {
	call, _ := parse(raw)
	name, fine := operationIn(call), &hiveserver.TStatus{}
	var execute hiveserver.TCLIServiceExecuteStatementArgs
	var fetch hiveserver.TCLIServiceFetchResultsArgs
	if call.name == "ExecuteStatement" && call.decode(&execute) {
		name = map[bool]string{true: "tuned", false: "written"}[len(execute.Req.ConfOverlay) > 0]
	}
	described := strings.TrimSpace(call.name + " " + name)
	if execute.Req != nil && !execute.Req.RunAsync {
		described += " and wait"
	}
	isLog := call.name == "FetchResults" && call.decode(&fetch) && fetch.Req.FetchType == logFetch
	if !isLog && call.name != "GetOperationStatus" {
		s.note(&s.seen, "%s", described)
	}
	if s.during != nil {
		s.during(described)
	}
	if described == s.lostAt {
		return nil, errors.New("the server is gone")
	}
	t := map[string]*try{"tuned": &s.tuned, "written": &s.written}[name]
	switch {
	case call.name == "OpenSession":
		return call.answer(&hiveserver.TCLIServiceOpenSessionResult{Success: &hiveserver.TOpenSessionResp{Status: fine, SessionHandle: someSession}}), nil
	case execute.Req != nil && t.refusal != "":
		return refusal(call, refusedState, t.refusal), nil
	case execute.Req != nil:
		return executed(call, fine, handleOf(name)), nil
	case call.name == "GetOperationStatus":
		return call.answer(&hiveserver.TCLIServiceGetOperationStatusResult{Success: &hiveserver.TGetOperationStatusResp{
			Status: fine, OperationState: &t.state, ErrorMessage: new("of " + name), TaskStatus: new("[]"),
		}}), nil
	case isLog:
		if fetch.Req.Orientation == hiveserver.TFetchOrientation_FETCH_FIRST {
			t.read = 0
		}
		lines := []string{name + " 1", name + " 2", name + " 3"}[t.read:min(t.read+int(fetch.Req.MaxRows), 3)]
		t.read += len(lines)
		return call.answer(logResult(lines)), nil
	}
	return call.answer(&hiveserver.TCLIServiceCloseOperationResult{Success: &hiveserver.TCloseOperationResp{Status: fine}}), nil
}

func handleOf(name string) *hiveserver.TOperationHandle {
	return &hiveserver.TOperationHandle{OperationId: &hiveserver.THandleIdentifier{GUID: []byte(name)}}
}

// user is a client of a relay that tunes every statement.
type user struct {
	*testing.T
	*hiveserver.TCLIServiceClient
	conn   net.Conn
	relay  *Relay
	server *twoTries
	handle *hiveserver.TOperationHandle
}

func clientOver(conn net.Conn) *hiveserver.TCLIServiceClient {
	p := protocolOver(thrift.NewTFramedTransportConf(thrift.NewStreamTransportRW(conn), nil))
	return hiveserver.NewTCLIServiceClient(thrift.NewTStandardClient(p, p))
}

func newUser(t *testing.T, s *twoTries, agrees bool) *user {
	t.Helper()
	s.decision = hive.Decision{
		Overlay: map[string]string{"a": "ours"},
		Retry: func(e hive.Ending) bool {
			s.note(&s.told, "asked %s %s %t", e.Message, e.Log, e.TasksKnown)
			return agrees
		},
		Ended: func(_ context.Context, e hive.Ending) { s.note(&s.told, "%s %s %s", e.Outcome, e.Message, e.Log) },
	}
	r, conn, err := connect(t, s, knowing)
	if err != nil {
		t.Fatal(err)
	}
	return &user{T: t, TCLIServiceClient: clientOver(conn), conn: conn, relay: r, server: s}
}

// elsewhere returns the same user on another connection.
func (u *user) elsewhere() *user {
	conn, err := signedIn(u.T, u.relay, u.relay.Secret())
	if err != nil {
		u.Fatal(err)
	}
	other := *u
	other.TCLIServiceClient = clientOver(conn)
	return &other
}

func (u *user) execute(async bool) (refusal string) {
	reply, err := u.ExecuteStatement(u.Context(), &hiveserver.TExecuteStatementReq{SessionHandle: someSession, Statement: "INSERT", RunAsync: async})
	if err != nil {
		return err.Error()
	}
	u.handle = reply.OperationHandle
	return reply.Status.GetErrorMessage()
}

func (u *user) poll() string {
	reply, err := u.GetOperationStatus(u.Context(), &hiveserver.TGetOperationStatusReq{OperationHandle: u.handle})
	if err != nil {
		return err.Error()
	}
	return reply.GetOperationState().String() + " " + reply.GetErrorMessage()
}

func (u *user) log(lines int64) string {
	reply, err := u.FetchResults(u.Context(), &hiveserver.TFetchResultsReq{OperationHandle: u.handle, MaxRows: lines, FetchType: logFetch})
	if err != nil {
		return err.Error()
	}
	return strings.Join(reply.Results.Columns[0].StringVal.Values, ", ")
}

func (u *user) rows() {
	_, _ = u.FetchResults(u.Context(), &hiveserver.TFetchResultsReq{OperationHandle: u.handle})
}

func (u *user) cancel() {
	_, _ = u.CancelOperation(u.Context(), &hiveserver.TCancelOperationReq{OperationHandle: u.handle})
}

func (u *user) close() {
	if reply, err := u.CloseOperation(u.Context(), &hiveserver.TCloseOperationReq{OperationHandle: u.handle}); err != nil || !succeeded(reply.Status) {
		u.Errorf("closing: %v, %v", reply, err)
	}
}

func (u *user) want(got string, want ...string) {
	u.Helper()
	if got != strings.Join(want, "; ") {
		u.Errorf("got  %s\nwant %s", got, strings.Join(want, "; "))
	}
}

func (u *user) joined(list *[]string) string {
	u.server.mu.Lock()
	defer u.server.mu.Unlock()
	return strings.Join(*list, "; ")
}

func (u *user) seen() string { return u.joined(&u.server.seen) }
func (u *user) told() string { return u.joined(&u.server.told) }

const (
	sentTuned, closedTuned = "ExecuteStatement tuned", "CloseOperation tuned"
	sentAgain              = "ExecuteStatement written"
	askedOfTuned           = "asked of tuned [tuned 1 tuned 2 tuned 3] true"
)

func TestEveryCallFollowsTheSecondTry(t *testing.T) {
	u := newUser(t, &twoTries{tuned: try{state: failed}, written: try{state: finished}}, true)
	u.execute(true)
	u.want(u.log(1), "tuned 1")
	u.want(u.poll(), "FINISHED_STATE of written")
	u.want(u.log(9), "written 1, written 2, written 3")
	_, _ = u.GetResultSetMetadata(t.Context(), &hiveserver.TGetResultSetMetadataReq{OperationHandle: u.handle})
	u.rows()
	u.want(u.elsewhere().poll(), "FINISHED_STATE of written")
	u.cancel()
	u.close()
	u.want(u.seen(), sentTuned, closedTuned, sentAgain,
		"GetResultSetMetadata written", "FetchResults written", "CancelOperation written", "CloseOperation written")
	u.want(u.told(), askedOfTuned, "finished  [written 1 written 2 written 3]")
}

func TestThereIsNoThirdTry(t *testing.T) {
	for want, second := range map[string]try{"of written": {state: failed}, "no such table": {refusal: "no such table"}} {
		u := newUser(t, &twoTries{tuned: try{state: failed}, written: second}, true)
		u.execute(true)
		u.want(u.poll()+"; "+u.poll(), "ERROR_STATE "+want, "ERROR_STATE "+want)
		log := u.log(1)
		u.close()
		if second.refusal != "" {
			u.want(log+u.seen(), sentTuned, closedTuned, sentAgain)
		}
		if strings.Count(u.seen(), "Execute") != 2 || !strings.HasPrefix(u.told(), askedOfTuned+"; failed "+want) {
			t.Errorf("the server has seen %s, and the decision %s", u.seen(), u.told())
		}
	}
}

func TestAFailureThatStandsKeepsItsWholeLog(t *testing.T) {
	u := newUser(t, &twoTries{tuned: try{state: failed}}, false)
	u.execute(true)
	u.want(u.log(1), "tuned 1")
	u.want(u.poll()+"; "+u.poll(), "ERROR_STATE of tuned", "ERROR_STATE of tuned")
	u.want(u.log(1)+"; "+u.log(9)+"; "+u.log(9), "tuned 2", "tuned 3", "")
	u.close()
	u.want(u.seen(), sentTuned, closedTuned)
	u.want(u.told(), askedOfTuned, "failed of tuned [tuned 1 tuned 2 tuned 3]")
}

func TestWhatIsNeverSentAgain(t *testing.T) {
	losing := func(call string) func(*user) {
		return func(u *user) {
			u.server.lostAt = call
			u.want(u.poll(), "hiveset: the server is gone")
			u.server.lostAt = ""
		}
	}
	ending := func(state hiveserver.TOperationState) func(*user) {
		return func(u *user) { u.server.tuned.state = state }
	}
	for name, before := range map[string]func(*user){
		"cancelled":                       (*user).cancel,
		"cancelled by another connection": func(u *user) { u.elsewhere().cancel() },
		"cancelled on the server":         ending(hiveserver.TOperationState_CANCELED_STATE),
		"interrupted":                     func(u *user) { u.relay.Interrupt() },
		"timed out":                       ending(hiveserver.TOperationState_TIMEDOUT_STATE),
		"asked for rows":                  (*user).rows,
		"seen to fail from elsewhere":     func(u *user) { u.want(u.elsewhere().poll(), "ERROR_STATE of tuned") },
		"closed":                          (*user).close,
		"lost in a poll":                  losing("GetOperationStatus tuned"),
		"lost in reading the log":         losing("FetchResults tuned"),
		"lost in closing the first try":   losing(closedTuned),
		"followed by another statement": func(u *user) {
			u.server.decision, u.server.written.refusal = hive.Decision{}, "it ran"
			u.elsewhere().execute(true)
			u.server.seen = nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t, &twoTries{tuned: try{state: failed}, written: try{state: finished}}, true)
			u.execute(true)
			before(u)
			if got := u.poll(); !strings.HasSuffix(got, "of tuned") || strings.Contains(u.seen(), sentAgain) {
				t.Errorf("the client gets %s, and the server %s", got, u.seen())
			}
		})
	}
}

func TestAStatementWhoseReplyIsLostIsNotSentOnceMore(t *testing.T) {
	u := newUser(t, &twoTries{lostAt: sentTuned}, true)
	u.want(u.execute(true)+"; "+u.seen(), "hiveset: the server is gone", sentTuned)

	u = newUser(t, &twoTries{tuned: try{state: failed}, lostAt: sentAgain}, true)
	u.execute(true)
	u.want(u.poll(), "hiveset: the server is gone")
	u.want(u.poll(), "ERROR_STATE hiveset: the statement was sent again, and whether it runs is not known")
	u.want(u.seen(), sentTuned, closedTuned, sentAgain)
}

func TestACancelWhileTheSecondTryCompilesReachesIt(t *testing.T) {
	u := newUser(t, &twoTries{tuned: try{state: failed}, written: try{state: running}}, true)
	u.execute(true)
	var cancelling sync.WaitGroup
	other := u.elsewhere()
	u.server.during = func(call string) {
		if call == sentAgain {
			cancelling.Go(other.cancel)
		}
	}
	u.want(u.poll(), "RUNNING_STATE of written")
	cancelling.Wait()
	u.want(u.seen(), sentTuned, closedTuned, sentAgain, "CancelOperation written")
}

func TestAClientThatWaitsGetsOneAnswer(t *testing.T) {
	const waited, busy = sentAgain + " and wait", "The background threadpool cannot accept new task for execution"
	for name, c := range map[string]struct {
		tuned, written try
		agrees         bool
		want           string
		seen, told     []string
	}{
		"it finishes":       {try{state: finished}, try{}, true, "tuned", []string{sentTuned}, nil},
		"it is retried":     {try{state: failed}, try{}, true, "written", []string{sentTuned, closedTuned, waited}, []string{askedOfTuned}},
		"its failure stays": {try{state: failed}, try{}, false, "of tuned", []string{sentTuned, closedTuned}, []string{askedOfTuned, "failed of tuned [tuned 1 tuned 2 tuned 3]"}},
		"it fails twice":    {try{state: failed}, try{refusal: "bad row"}, true, "bad row", []string{sentTuned, closedTuned, waited}, []string{askedOfTuned, "failed bad row []"}},
		"it cannot compile": {try{refusal: "no plan"}, try{}, true, "written", []string{sentTuned, waited}, []string{"asked no plan [] true"}},
		"no thread is free": {try{refusal: busy}, try{}, true, "written", []string{sentTuned, waited}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t, &twoTries{tuned: c.tuned, written: c.written}, c.agrees)
			u.want(u.execute(false)+keyOf(u.handle), c.want)
			u.want(u.seen(), c.seen...)
			u.want(u.told(), c.told...)
		})
	}
}

func TestAClientThatHangsUpWhileItWaitsLeavesNothingRunning(t *testing.T) {
	u := newUser(t, &twoTries{tuned: try{state: running}}, true)
	polled := make(chan struct{})
	notePoll := sync.OnceFunc(func() { close(polled) })
	u.server.during = func(call string) {
		if call == "GetOperationStatus tuned" {
			notePoll()
		}
	}
	if _, err := u.OpenSession(t.Context(), &hiveserver.TOpenSessionReq{}); err != nil {
		t.Fatal(err)
	}
	var waiting sync.WaitGroup
	waiting.Go(func() { u.execute(false) })
	<-polled
	_ = u.conn.Close()
	waiting.Wait()
	u.relay.Close()
	u.want(u.seen(), "OpenSession", sentTuned, "left tuned")
}

func TestATaskHasBegunUnlessItHasOnlyBeenQueued(t *testing.T) {
	tasks, known := tasksIn(`[{"taskId":"a","taskState":"QUEUED"},{"taskId":"b","taskState":"QUEUED","beginTime":1},
		{"taskId":"c","taskState":"INITIALIZED"},{"taskId":"d","taskState":"FINISHED","taskType":"MAPRED","returnValue":-101}]`)
	want := []hive.Task{{Stage: "a"}, {Stage: "b", Begun: true}, {Stage: "c", Begun: true}, {Stage: "d", Type: "MAPRED", Begun: true, Failed: true}}
	if !known || !slices.Equal(tasks, want) {
		t.Errorf("%v, known: %t", tasks, known)
	}
	for text, want := range map[string]bool{"[]": true, "": false, "null": false, "{}": false, `[{"taskId"`: false} {
		if _, known := tasksIn(text); known != want {
			t.Errorf("%q is known: %t", text, known)
		}
	}
}
