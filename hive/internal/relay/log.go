package relay

import (
	"context"
	"slices"

	"github.com/beltran/gohive/hiveserver"
)

const (
	// logFetch is the fetchType that reads an operation's log.
	logFetch = 1
	logBatch = 1000
	// mostLogLines is two days of MapReduce's progress, at a line a second.
	mostLogLines = 200_000
)

// logColumn returns the lines in a reply, or nil.
func logColumn(result *hiveserver.TCLIServiceFetchResultsResult) *hiveserver.TStringColumn {
	if result.Success == nil || result.Success.Results == nil || len(result.Success.Results.Columns) != 1 {
		return nil
	}
	return result.Success.Results.Columns[0].StringVal
}

func logResult(lines []string) *hiveserver.TCLIServiceFetchResultsResult {
	column := &hiveserver.TStringColumn{Values: lines, Nulls: make([]byte, len(lines)/8+1)}
	return &hiveserver.TCLIServiceFetchResultsResult{Success: &hiveserver.TFetchResultsResp{
		Status: &hiveserver.TStatus{}, HasMoreRows: new(false),
		Results: &hiveserver.TRowSet{Columns: []*hiveserver.TColumn{{StringVal: column}}},
	}}
}

// logOf reads a log to its end, from its start or from where the last reading stopped.
func (c *conversation) logOf(ctx context.Context, handle *hiveserver.TOperationHandle, from hiveserver.TFetchOrientation) (log []string, _ error) {
	request := &hiveserver.TFetchResultsReq{OperationHandle: handle, Orientation: from, MaxRows: logBatch, FetchType: logFetch}
	for ; len(log) < mostLogLines; request.Orientation = hiveserver.TFetchOrientation_FETCH_NEXT {
		var batch hiveserver.TCLIServiceFetchResultsResult
		reply, err := c.server.Exchange(ctx, ownCall("FetchResults", &hiveserver.TCLIServiceFetchResultsArgs{Req: request}).raw)
		message{raw: reply}.decode(&batch)
		lines := logColumn(&batch)
		if err != nil || lines == nil || len(lines.Values) == 0 {
			return log, err
		}
		log = append(log, lines.Values...)
	}
	return log, nil
}

// nextOfLog answers a client's fetch of a log, with the lines that we have fetched before it or else the server's.
func (c *conversation) nextOfLog(ctx context.Context, op *operation, call message, request *hiveserver.TFetchResultsReq) ([]byte, error) {
	if len(op.unread) == 0 || request.Orientation != hiveserver.TFetchOrientation_FETCH_NEXT {
		op.unread = nil
		return c.forward(ctx, op, call)
	}
	n := int64(len(op.unread))
	if request.MaxRows > 0 {
		n = min(n, request.MaxRows)
	}
	lines := op.unread[:n]
	op.unread = op.unread[n:]
	return call.answer(logResult(lines)), nil
}

// shownLog is nextOfLog without the hidden lines, and with the others masked.
func (c *conversation) shownLog(ctx context.Context, op *operation, call message, request *hiveserver.TFetchResultsReq) ([]byte, error) {
	for {
		var result hiveserver.TCLIServiceFetchResultsResult
		reply, err := c.nextOfLog(ctx, op, call, request)
		message{raw: reply}.decode(&result)
		lines := logColumn(&result)
		if lines == nil {
			return reply, err
		}
		all := slices.Clone(lines.Values)
		if op.Hidden != nil {
			lines.Values = slices.DeleteFunc(lines.Values, op.Hidden)
		}
		for i := 0; op.Masked != nil && i < len(lines.Values); i++ {
			lines.Values[i] = op.Masked(lines.Values[i])
		}
		if slices.Equal(lines.Values, all) {
			return reply, nil
		}
		// The client would take an empty batch for the end.
		if len(lines.Values) > 0 || request.Orientation != hiveserver.TFetchOrientation_FETCH_NEXT {
			return call.answer(&result), nil
		}
	}
}
