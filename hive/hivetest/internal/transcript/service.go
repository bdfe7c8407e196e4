package transcript

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"io"
	"maps"
	"net"
	"regexp"
	"slices"
	"strings"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive/hiveserver"

	"github.com/hiveset/hiveset/hive/conf"
)

const (
	saslStart, saslComplete = 1, 5
	// logFetch is the fetchType that reads an operation's log.
	logFetch = 1
)

// A failure in SASL shows in the first call after it.
func writeSASL(w io.Writer, status byte, text string) {
	_, _ = w.Write(append(binary.BigEndian.AppendUint32([]byte{status}, uint32(len(text))), text...))
}

func readSASL(r io.Reader) string {
	var head [5]byte
	_, _ = io.ReadFull(r, head[:])
	text, _ := io.ReadAll(io.LimitReader(r, int64(binary.BigEndian.Uint32(head[1:]))))
	return string(text)
}

func protocolOver(conn net.Conn) thrift.TProtocol {
	return thrift.NewTBinaryProtocolConf(thrift.NewTFramedTransportConf(thrift.NewStreamTransportRW(conn), nil), nil)
}

// service answers, on one connection, the calls that our client and our relay make. Beeline makes others.
type service struct {
	hiveserver.TCLIService
	*Server
	user string
	// life ends with the connection, and so do the sessions that were opened on it.
	life context.Context
}

type operation struct {
	answer
	// next holds where the client is in the rows, and in the log.
	next [logFetch + 1]int
}

func (s *Server) serve(ctx context.Context, conn net.Conn) {
	ctx, end := context.WithCancel(ctx)
	defer end()
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	readSASL(conn)
	login := append(strings.Split(readSASL(conn), "\x00"), "")
	writeSASL(conn, saslComplete, "")
	processor, p := hiveserver.NewTCLIServiceProcessor(&service{Server: s, life: ctx, user: login[1]}), protocolOver(conn)
	for more := true; more; {
		more, _ = processor.Process(ctx, p, p)
	}
}

func newID() *hiveserver.THandleIdentifier {
	return &hiveserver.THandleIdentifier{GUID: []byte(rand.Text())}
}

// held returns what a handle stands for, on whichever connection it was made.
func held[T any](s *service, id *hiveserver.THandleIdentifier) *T {
	value, _ := s.handles.Load(string(id.GUID))
	return value.(*T)
}

var success = &hiveserver.TStatus{}

func (s *service) OpenSession(ctx context.Context, r *hiveserver.TOpenSessionReq) (_ *hiveserver.TOpenSessionResp, err error) {
	id, opened := newID(), &session{set: map[string]string{}, fresh: s.fresh}
	opened.database = cmp.Or(r.Configuration["use:database"], "default")
	for key, value := range r.Configuration {
		if key, sets := strings.CutPrefix(key, "set:"); sets {
			opened.set[nameOf(key)] = value
		}
	}
	if s.Real != "" {
		if opened.upstream, err = dial(ctx, s.Real, s.user, r); err != nil {
			return nil, err
		}
		context.AfterFunc(s.life, opened.upstream.close)
	}
	s.handles.Store(string(id.GUID), opened)
	return &hiveserver.TOpenSessionResp{Status: success, ServerProtocolVersion: r.ClientProtocol, SessionHandle: &hiveserver.TSessionHandle{SessionId: id}}, nil
}

func (*service) CloseSession(context.Context, *hiveserver.TCloseSessionReq) (*hiveserver.TCloseSessionResp, error) {
	return &hiveserver.TCloseSessionResp{Status: success}, nil
}

func (s *service) GetInfo(_ context.Context, r *hiveserver.TGetInfoReq) (*hiveserver.TGetInfoResp, error) {
	text := "Apache Hive"
	if r.InfoType == hiveserver.TGetInfoType_CLI_DBMS_VER {
		text = s.Version
	}
	return &hiveserver.TGetInfoResp{Status: success, InfoValue: &hiveserver.TGetInfoValue{StringValue: &text}}, nil
}

func (s *service) ExecuteStatement(ctx context.Context, r *hiveserver.TExecuteStatementReq) (*hiveserver.TExecuteStatementResp, error) {
	in := held[session](s, r.SessionHandle.SessionId)
	s.mu.Lock()
	q := in.question(r.Statement, r.ConfOverlay)
	s.mu.Unlock()
	a, err := s.answer(q, func() (answer, error) { return in.upstream.ask(ctx, *r) })
	if err != nil {
		return nil, err
	}
	if f := a.Refused; f != nil {
		status := &hiveserver.TStatus{StatusCode: hiveserver.TStatusCode_ERROR_STATUS, ErrorCode: &f.Code, ErrorMessage: &f.Message}
		return &hiveserver.TExecuteStatementResp{Status: status}, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if a.ok() {
		in.follow(r.Statement)
	}
	id := newID()
	s.handles.Store(string(id.GUID), &operation{answer: a})
	return &hiveserver.TExecuteStatementResp{Status: success, OperationHandle: &hiveserver.TOperationHandle{OperationId: id, HasResultSet: a.Columns != nil}}, nil
}

func (s *service) GetOperationStatus(_ context.Context, r *hiveserver.TGetOperationStatusReq) (*hiveserver.TGetOperationStatusResp, error) {
	reply := &hiveserver.TGetOperationStatusResp{Status: success, OperationState: new(hiveserver.TOperationState_FINISHED_STATE)}
	if f := held[operation](s, r.OperationHandle.OperationId).Failed; f != nil {
		reply.OperationState, reply.ErrorCode, reply.ErrorMessage = new(hiveserver.TOperationState_ERROR_STATE), &f.Code, &f.Message
	}
	return reply, nil
}

func (s *service) FetchResults(_ context.Context, r *hiveserver.TFetchResultsReq) (*hiveserver.TFetchResultsResp, error) {
	op := held[operation](s, r.OperationHandle.OperationId)
	from, rows := op.next[r.FetchType], &hiveserver.TRowSet{}
	if r.Orientation == hiveserver.TFetchOrientation_FETCH_FIRST {
		from = 0
	}
	for _, values := range [][][]string{op.Columns, {op.Log}}[r.FetchType] {
		op.next[r.FetchType] = min(from+int(r.MaxRows), len(values))
		rows.Columns = append(rows.Columns, &hiveserver.TColumn{StringVal: &hiveserver.TStringColumn{Values: values[from:op.next[r.FetchType]]}})
	}
	return &hiveserver.TFetchResultsResp{Status: success, Results: rows}, nil
}

func (*service) CancelOperation(context.Context, *hiveserver.TCancelOperationReq) (*hiveserver.TCancelOperationResp, error) {
	return &hiveserver.TCancelOperationResp{Status: success}, nil
}

func (*service) CloseOperation(context.Context, *hiveserver.TCloseOperationReq) (*hiveserver.TCloseOperationResp, error) {
	return &hiveserver.TCloseOperationResp{Status: success}, nil
}

// session follows what a client has set. A value that is put back counts as never set.
type session struct {
	database   string
	set, fresh map[string]string
	// upstream is nil in a replay.
	upstream *upstream
}

var (
	setCommand   = regexp.MustCompile(`(?is)^\s*set\s+([^=\s-][^=]*?)\s*(=\s*(.*?)\s*)?$`)
	resetCommand = regexp.MustCompile(`(?is)^\s*reset\b(.*)`)
	useCommand   = regexp.MustCompile("(?i)^\\s*use\\s+`?(\\w+)`?\\s*$")
	// A lookup is sent in whatever state the last plan has left, of which only lookupKeys bear on it.
	lookup     = regexp.MustCompile(`(?i)^\s*(dfs|show|describe)\s`)
	lookupKeys = regexp.MustCompile(`^hive\.(ddl\.|describe\.|lock\.mapred\.)`)
)

// nameOf gives all spellings of a key one name.
func nameOf(key string) string {
	key = strings.TrimPrefix(key, "hiveconf:")
	if known := conf.Lookup(key); known != nil {
		return known.Name
	}
	return key
}

func (s *session) isFresh(name, value string) bool {
	fresh, listed := s.fresh[name]
	if known := conf.Lookup(name); !listed && known != nil {
		fresh = known.Default
	}
	return value == fresh
}

// question returns a statement under the settings in force and its own.
func (s *session) question(sql string, overlay map[string]string) question {
	var state []string
	bears := func(string) bool { return true }
	switch set := setCommand.FindStringSubmatch(sql); {
	case set != nil:
		bears = func(name string) bool { return set[2] == "" && name == nameOf(set[1]) }
	case resetCommand.MatchString(sql), useCommand.MatchString(sql):
		bears = func(string) bool { return false }
	case lookup.MatchString(sql):
		bears = lookupKeys.MatchString
	case !strings.HasPrefix(sql, "SET"):
		state = append(state, "database "+s.database)
	}
	inForce := maps.Clone(s.set)
	for key, value := range overlay {
		inForce[nameOf(key)] = value
	}
	for _, name := range slices.Sorted(maps.Keys(inForce)) {
		if bears(name) && !s.isFresh(name, inForce[name]) {
			state = append(state, name+"="+inForce[name])
		}
	}
	return question{sql, strings.Join(state, "; ")}
}

// follow notes a statement that has succeeded.
func (s *session) follow(sql string) {
	if set := setCommand.FindStringSubmatch(sql); set != nil && set[2] != "" {
		s.set[nameOf(set[1])] = set[3]
	} else if use := useCommand.FindStringSubmatch(sql); use != nil {
		s.database = strings.ToLower(use[1])
	} else if reset := resetCommand.FindStringSubmatch(sql); reset != nil {
		keys := strings.Fields(reset[1])
		maps.DeleteFunc(s.set, func(name, _ string) bool {
			return len(keys) == 0 && !strings.HasPrefix(name, "hivevar:") || slices.ContainsFunc(keys, func(key string) bool { return nameOf(key) == name })
		})
	}
}
