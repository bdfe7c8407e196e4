package relay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive/hiveserver"

	"github.com/hiveset/hiveset/hive"
)

// failingServer takes one statement, which fails and leaves a log that comes a line at a time.
type failingServer struct {
	fakeServer
	log, names []string
	read       int
	// lostAt names the call that gets no answer.
	lostAt string
	left   int
}

func (s *failingServer) Exchange(_ context.Context, raw []byte) ([]byte, error) {
	call, _ := parse(raw)
	if s.calls, s.names = append(s.calls, raw), append(s.names, call.name); call.name == s.lostAt {
		return nil, errors.New("the server is gone")
	}
	fine := &hiveserver.TStatus{}
	switch call.name {
	case "OpenSession":
		return call.answer(&hiveserver.TCLIServiceOpenSessionResult{Success: &hiveserver.TOpenSessionResp{Status: fine, SessionHandle: someSession}}), nil
	case "ExecuteStatement":
		if strings.Contains(string(raw), "restricted") {
			return refusal(call, refusedState, "Error applying statement specific settings"), nil
		}
		return call.answer(&hiveserver.TCLIServiceExecuteStatementResult{Success: &hiveserver.TExecuteStatementResp{Status: fine, OperationHandle: someOperation}}), nil
	case "GetOperationStatus":
		return call.answer(&hiveserver.TCLIServiceGetOperationStatusResult{Success: &hiveserver.TGetOperationStatusResp{
			Status: fine, OperationState: new(hiveserver.TOperationState_ERROR_STATE), ErrorMessage: new("it failed"),
		}}), nil
	case "FetchResults":
		var args hiveserver.TCLIServiceFetchResultsArgs
		if call.decode(&args); args.Req.Orientation == hiveserver.TFetchOrientation_FETCH_FIRST {
			s.read = 0
		}
		lines := &hiveserver.TStringColumn{Values: s.log[s.read:min(s.read+1, len(s.log))]}
		s.read += len(lines.Values)
		return call.answer(&hiveserver.TCLIServiceFetchResultsResult{Success: &hiveserver.TFetchResultsResp{
			Status: fine, Results: &hiveserver.TRowSet{Columns: []*hiveserver.TColumn{{StringVal: lines}}},
		}}), nil
	}
	return call.answer(&hiveserver.TCLIServiceCloseOperationResult{}), nil
}

func (s *failingServer) Leave(_ *hiveserver.TSessionHandle, open []*hiveserver.TOperationHandle) {
	s.left += 1 + len(open)
}

var (
	openCall = encode("OpenSession", thrift.CALL, 1, &hiveserver.TCLIServiceOpenSessionArgs{
		Req: &hiveserver.TOpenSessionReq{Configuration: map[string]string{"b": "theirs"}},
	})
	logCall = encode("FetchResults", thrift.CALL, 1, &hiveserver.TCLIServiceFetchResultsArgs{
		Req: &hiveserver.TFetchResultsReq{OperationHandle: someOperation, FetchType: logFetch},
	})
	closeCall = encode("CloseOperation", thrift.CALL, 1, &hiveserver.TCLIServiceCloseOperationArgs{
		Req: &hiveserver.TCloseOperationReq{OperationHandle: someOperation},
	})
	quitCall = encode("CloseSession", thrift.CALL, 1, &hiveserver.TCLIServiceCloseSessionArgs{
		Req: &hiveserver.TCloseSessionReq{SessionHandle: someSession},
	})
)

// converse opens a session, makes the calls and hangs up. It returns the last reply.
func converse(t *testing.T, server *failingServer, calls ...[]byte) (reply []byte) {
	t.Helper()
	r, client, err := connect(t, server, knowing)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	r.OpenWith(map[string]string{"a": "ours", "b": "ours"})
	for _, call := range slices.Concat([][]byte{openCall}, calls) {
		if err = writeFrame(client, nil, call); err == nil {
			reply, err = readFrame(client, mostMessageBytes)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return reply
}

func TestASessionOpensWithOurValuesUnderTheClientsOwn(t *testing.T) {
	server := &failingServer{}
	converse(t, server)
	signedIn, err := WithLogin(server.calls[0], "ann", "secret")
	var args hiveserver.TCLIServiceOpenSessionArgs
	if call, _ := parse(signedIn); err != nil || !call.decode(&args) {
		t.Fatal(err)
	}
	if got := fmt.Sprintln(args.Req.Configuration, args.Req.GetUsername(), args.Req.GetPassword()); got != "map[a:ours b:theirs] ann secret\n" {
		t.Error(got)
	}
}

func TestAStatementThatIsStoppedIsNotSent(t *testing.T) {
	server := &failingServer{fakeServer: fakeServer{decision: hive.Decision{Refusal: "it would be killed"}}}
	if reply := converse(t, server, executeCall(nil)); !strings.Contains(string(reply), "it would be killed") || len(server.names) != 1 {
		t.Errorf("the client gets %q, and the server %v", reply, server.names)
	}
}

func TestAStatementWhoseOverlayIsRefusedIsSentWithout(t *testing.T) {
	var told []string
	server := &failingServer{fakeServer: fakeServer{decision: hive.Decision{
		Overlay:        map[string]string{"restricted": "1"},
		OverlayRefused: func(string) { told = append(told, "refused") }, Accepted: func() { told = append(told, "accepted") },
	}}}
	converse(t, server, executeCall(nil))
	if fmt.Sprint(told) != "[refused accepted]" || len(server.calls) != 3 || len(requestIn(t, server.calls[2]).ConfOverlay) > 0 {
		t.Errorf("told %v, after %v", told, server.names)
	}
}

func TestHowAStatementEnds(t *testing.T) {
	for name, c := range map[string]struct {
		lostAt string
		calls  [][]byte
		want   string
	}{
		"closed":              {"", [][]byte{logCall, closeCall, closeCall, quitCall}, "[{failed it failed [one two]}] 0"},
		"open at the quit":    {"", [][]byte{quitCall}, "[{failed it failed [one two]}] 0"},
		"open at the hang-up": {"", nil, "[] 2"},
		"its server lost":     {"GetOperationStatus", [][]byte{closeCall}, "[] 2"},
	} {
		var endings []string
		server := &failingServer{log: []string{"one", "two"}, lostAt: c.lostAt}
		server.decision.Ended = func(_ context.Context, ending hive.Ending) {
			endings = append(endings, fmt.Sprintf("{%s %s %s}", ending.Outcome, ending.Message, ending.Log))
		}
		reply := converse(t, server, slices.Concat([][]byte{executeCall(nil)}, c.calls)...)
		if got := fmt.Sprint(endings, server.left); got != c.want || strings.Contains(string(reply), "hiveset: the server is gone") != (c.lostAt != "") {
			t.Errorf("%s: %s, want %s; the last reply is %q", name, got, c.want, reply)
		}
	}
}

func TestHiddenLinesDoNotEndTheClientsLog(t *testing.T) {
	server := &failingServer{log: []string{"ours", "ours", "a secret"}}
	server.decision.Hidden = func(line string) bool { return line == "ours" }
	server.decision.Masked = strings.NewReplacer("secret", "***").Replace
	var result hiveserver.TCLIServiceFetchResultsResult
	message{raw: converse(t, server, executeCall(nil), logCall)}.decode(&result)
	if lines := logColumn(&result); lines == nil || !slices.Equal(lines.Values, []string{"a ***"}) {
		t.Errorf("the client gets %v", lines)
	}
}
