package relay

import (
	"context"
	"encoding/json"

	"github.com/beltran/gohive/hiveserver"

	"github.com/hiveset/hiveset/hive"
)

type operationStatus = hiveserver.TGetOperationStatusResp

// statusOf asks how an operation stands.
func (c *conversation) statusOf(ctx context.Context, op *operation) (*operationStatus, error) {
	args := &hiveserver.TCLIServiceGetOperationStatusArgs{Req: &hiveserver.TGetOperationStatusReq{OperationHandle: op.known}}
	reply, err := c.forward(ctx, op, ownCall("GetOperationStatus", args))
	if err != nil {
		return nil, err
	}
	var result hiveserver.TCLIServiceGetOperationStatusResult
	if !(message{raw: reply}).decode(&result) || result.Success == nil {
		return &operationStatus{Status: errorStatus(lostState, "hiveset: the server does not say how the statement stands")}, nil
	}
	return result.Success, nil
}

// hasFailed is false for an operation that was cancelled or has timed out.
func hasFailed(status *operationStatus) bool {
	return status != nil && succeeded(status.Status) && status.GetOperationState() == hiveserver.TOperationState_ERROR_STATE
}

func isRunning(status *operationStatus) bool {
	if status == nil || !succeeded(status.Status) {
		return false
	}
	switch status.GetOperationState() {
	case hiveserver.TOperationState_INITIALIZED_STATE, hiveserver.TOperationState_PENDING_STATE, hiveserver.TOperationState_RUNNING_STATE:
		return true
	}
	return false
}

// endingOf asks for all that the server tells of an operation. That moves the client's place in the log.
func (c *conversation) endingOf(ctx context.Context, op *operation) (hive.Ending, error) {
	status, err := c.statusOf(ctx, op)
	if err != nil {
		return hive.Ending{Outcome: hive.Cancelled}, err
	}
	ending := endingIn(status)
	if op.refusal == nil {
		ending.Log, err = c.logOf(ctx, op.handle, hiveserver.TFetchOrientation_FETCH_FIRST)
	}
	return ending, err
}

// endingIn returns an ending without its log. An operation that is still running is about to be cancelled.
func endingIn(status *operationStatus) hive.Ending {
	ending := hive.Ending{Outcome: hive.Cancelled}
	switch status.GetOperationState() {
	case hiveserver.TOperationState_FINISHED_STATE:
		ending.Outcome = hive.Finished
	case hiveserver.TOperationState_ERROR_STATE, hiveserver.TOperationState_TIMEDOUT_STATE:
		ending.Outcome, ending.Message = hive.Failed, status.GetErrorMessage()
	}
	ending.Tasks, ending.TasksKnown = tasksIn(status.GetTaskStatus())
	return ending
}

// failureIn returns the ending of a statement that got no handle.
func failureIn(status *hiveserver.TStatus) hive.Ending {
	return hive.Ending{Outcome: hive.Failed, Message: status.GetErrorMessage()}
}

// tasksIn reads a status's list of Hive's QueryDisplay.TaskDisplay, which a task joins when it is queued.
func tasksIn(text string) (tasks []hive.Task, known bool) {
	var displays []struct {
		ID          string `json:"taskId"`
		Type        string `json:"taskType"`
		State       string `json:"taskState"`
		BeginTime   *int64 `json:"beginTime"`
		ReturnValue int    `json:"returnValue"`
	}
	if json.Unmarshal([]byte(text), &displays) != nil || displays == nil {
		return nil, false
	}
	for _, d := range displays {
		// Where Hive itself runs a query again, a task that has run is queued anew and keeps its time.
		begun := d.State != "QUEUED" || d.BeginTime != nil
		tasks = append(tasks, hive.Task{Stage: d.ID, Type: d.Type, Begun: begun, Failed: d.ReturnValue != 0})
	}
	return tasks, true
}
