package transcript

import (
	"context"
	"fmt"
	"net"
	"regexp"
	"sync"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive/hiveserver"
)

// upstream is a session on the real server.
type upstream struct {
	mu     sync.Mutex
	conn   net.Conn
	client *hiveserver.TCLIServiceClient
	handle *hiveserver.TSessionHandle
}

func dial(ctx context.Context, address, user string, request *hiveserver.TOpenSessionReq) (*upstream, error) {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	writeSASL(conn, saslStart, "PLAIN")
	writeSASL(conn, saslComplete, "\x00"+user+"\x00any")
	readSASL(conn)
	p := protocolOver(conn)
	u := &upstream{conn: conn, client: hiveserver.NewTCLIServiceClient(thrift.NewTStandardClient(p, p))}
	reply, err := u.client.OpenSession(ctx, request)
	if err != nil || reply.SessionHandle == nil {
		return nil, fmt.Errorf("no session: %v %w", reply, err)
	}
	u.handle = reply.SessionHandle
	return u, nil
}

// close ends the session, as Hive does when its connection goes.
func (u *upstream) close() { _ = u.conn.Close() }

var runsNoJob = regexp.MustCompile(`(?i)^\s*(set|reset|use|dfs|show|describe|explain|drop|analyze)\b`)

// ask runs a statement to its end.
func (u *upstream) ask(ctx context.Context, request hiveserver.TExecuteStatementReq) (a answer, err error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	request.SessionHandle = u.handle
	reply, err := u.client.ExecuteStatement(ctx, &request)
	if err != nil {
		return a, err
	}
	if reply.Status.StatusCode == hiveserver.TStatusCode_ERROR_STATUS {
		return answer{Refused: &failure{reply.Status.GetErrorCode(), reply.Status.GetErrorMessage()}}, nil
	}
	operation := reply.OperationHandle
	defer u.client.CloseOperation(ctx, &hiveserver.TCloseOperationReq{OperationHandle: operation}) //nolint:errcheck // The next call would fail too.
	for running := request.RunAsync; running; {
		status, err := u.client.GetOperationStatus(ctx, &hiveserver.TGetOperationStatusReq{OperationHandle: operation})
		if err != nil {
			return a, err
		}
		switch status.GetOperationState() {
		case hiveserver.TOperationState_INITIALIZED_STATE, hiveserver.TOperationState_PENDING_STATE, hiveserver.TOperationState_RUNNING_STATE:
			time.Sleep(5 * time.Millisecond)
		case hiveserver.TOperationState_FINISHED_STATE:
			running = false
		default:
			running, a.Failed = false, &failure{status.GetErrorCode(), status.GetErrorMessage()}
		}
	}
	if !runsNoJob.MatchString(request.Statement) {
		if log, _, _ := u.fetch(ctx, operation, logFetch); log != nil {
			a.Log = log[0]
		}
	}
	if a.ok() && operation.HasResultSet {
		a.Columns, a.Failed, err = u.fetch(ctx, operation, 0)
	}
	return a, err
}

func (u *upstream) fetch(ctx context.Context, operation *hiveserver.TOperationHandle, kind int16) (columns [][]string, _ *failure, _ error) {
	for {
		reply, err := u.client.FetchResults(ctx, &hiveserver.TFetchResultsReq{OperationHandle: operation, MaxRows: 1000, FetchType: kind})
		if err != nil {
			return nil, nil, err
		}
		if reply.Results == nil {
			return nil, &failure{reply.Status.GetErrorCode(), reply.Status.GetErrorMessage()}, nil
		}
		batch := reply.Results.Columns
		if len(batch) == 0 || len(textsOf(batch[0])) == 0 {
			return columns, nil, nil
		}
		columns = append(columns, make([][]string, len(batch)-len(columns))...)
		for i, column := range batch {
			columns[i] = append(columns[i], textsOf(column)...)
		}
	}
}

func textsOf(c *hiveserver.TColumn) []string {
	switch {
	case c.BoolVal != nil:
		return texts(c.BoolVal.Values, c.BoolVal.Nulls)
	case c.I32Val != nil:
		return texts(c.I32Val.Values, c.I32Val.Nulls)
	case c.I64Val != nil:
		return texts(c.I64Val.Values, c.I64Val.Nulls)
	case c.DoubleVal != nil:
		return texts(c.DoubleVal.Values, c.DoubleVal.Nulls)
	case c.ByteVal != nil:
		return texts(c.ByteVal.Values, c.ByteVal.Nulls)
	case c.I16Val != nil:
		return texts(c.I16Val.Values, c.I16Val.Nulls)
	}
	return texts(c.StringVal.Values, c.StringVal.Nulls)
}

// texts gives NULL as "", as our client does.
func texts[T any](values []T, nulls []byte) []string {
	column := make([]string, len(values))
	for i, value := range values {
		if i/8 >= len(nulls) || nulls[i/8]&(1<<(i%8)) == 0 {
			column[i] = fmt.Sprint(value)
		}
	}
	return column
}
