package joblog

import (
	"regexp"
	"slices"

	"github.com/hiveset/hiveset/hive"
)

// A job writes only under the statement's own staging and scratch directories, and the other two write nothing.
var (
	jobTypes  = []string{"MAPRED", "MAPREDLOCAL"}
	idleTypes = []string{"CONDITIONAL", "DEPENDENCY_COLLECTION"}
)

var (
	anyStarted = regexp.MustCompile(`Starting task \[(Stage-\d+):(\w+)\] in (serial)?`)
	anyMove    = regexp.MustCompile(`Moving data to |Loading data to `)
	// Where no merge is needed, a move takes its place inside the staging directory.
	stagingMove = regexp.MustCompile(`Moving data to directory \S*hive_\d{4}-\d\d-\d\d_[\d_-]+/-ext-\d+ from `)
	// The compiler's failures are named after their classes. "Execution Error" and "Error in acquiring locks" are not.
	compileError = regexp.MustCompile(`^Error while compiling statement: FAILED: \w+(Exception|Error)\b`)
	// A DAG or an application that someone has killed leaves an error, and no cancelled operation.
	calledOff = regexp.MustCompile(`Status: Killed|DAG_KILL|killed by user|Operation cancelled|Query was cancelled`)
)

// Effect says why a statement that has ended must not be sent again. It returns "" only where
// the server shows that the compiler or a job failed, and that no task had begun which reaches a target.
func Effect(ending hive.Ending) string {
	switch {
	case ending.Outcome != hive.Failed, calledOff.MatchString(ending.Message), slices.ContainsFunc(ending.Log, calledOff.MatchString):
		return "its job was cancelled"
	case !ending.TasksKnown:
		return "the server does not tell which of its tasks had begun"
	}
	logged, inStaging := tasksIn(ending.Log)
	tasks := slices.Concat(ending.Tasks, logged)
	for _, task := range tasks {
		switch {
		case !task.Begun, slices.Contains(jobTypes, task.Type), slices.Contains(idleTypes, task.Type), inStaging[task.Stage]:
		case task.Type == "MOVE":
			return "Hive had begun to move files into a target (" + task.Stage + ")"
		default:
			return "Hive had begun " + task.Stage + ", a task of type " + task.Type
		}
	}
	jobFailed := slices.ContainsFunc(tasks, func(task hive.Task) bool { return task.Failed && slices.Contains(jobTypes, task.Type) })
	if jobFailed || len(tasks) == 0 && compileError.MatchString(ending.Message) {
		return ""
	}
	return "what failed was neither a job nor the compiler"
}

// tasksIn returns the tasks that a log shows to have begun, and the stages whose every move it shows to have stayed in staging.
func tasksIn(log []string) (tasks []hive.Task, inStaging map[string]bool) {
	inStaging = map[string]bool{}
	// moving is the move that the lines belong to. One that runs beside other tasks has none that can be told for its own.
	var moving string
	left := map[string]bool{}
	for _, line := range log {
		if match := anyStarted.FindStringSubmatch(line); match != nil {
			tasks, moving = append(tasks, hive.Task{Stage: match[1], Type: match[2], Begun: true}), ""
			if match[2] == "MOVE" && match[3] != "" {
				moving = match[1]
			}
		} else if moving != "" && anyMove.MatchString(line) {
			left[moving] = left[moving] || !stagingMove.MatchString(line)
			inStaging[moving] = !left[moving]
		}
	}
	return tasks, inStaging
}
