// Package joblog reads what a statement's operation log says of its jobs.
package joblog

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
)

// TezSummary makes Tez log its counters.
const TezSummary = "hive.tez.exec.print.summary"

// Summary picks out the lines that TezSummary adds to a log.
type Summary struct{ inside bool }

var (
	// A DAG that has failed logs its counters alone.
	startOfSummary = regexp.MustCompile(`Status: DAG finished successfully in|org\.apache\.tez\.common\.counters\.DAGCounter:`)
	afterSummary   = regexp.MustCompile(`Starting task \[|Launching Job |Completed executing command|\b(ERROR|WARN)\b|FAILED: `)
)

// Holds takes each line of the log in turn.
func (s *Summary) Holds(line string) bool {
	s.inside = startOfSummary.MatchString(line) || s.inside && !afterSummary.MatchString(line)
	return s.inside
}

// Job is a MapReduce job or a Tez DAG. A figure that the log lacks is nil.
type Job struct {
	Stage                           string
	Mappers, Reducers, FilesCreated *int64
	// Merges is true for a DAG that only merges files.
	Merges bool

	tasks   *int64
	reduces bool
}

// The lines stand after a prefix that the server's log layout decides.
var (
	started      = regexp.MustCompile(`Starting task \[(Stage-\d+):MAPRED\]`)
	splits       = regexp.MustCompile(`number of splits:(\d+)`)
	onCluster    = regexp.MustCompile(`Hadoop job information for Stage-\d+: number of mappers: \d+; number of reducers: (\d+)`)
	groupedTasks = regexp.MustCompile(`\sGROUPED_INPUT_SPLITS_Map_\d+: (\d+)$`)
	allTasks     = regexp.MustCompile(`\sNUM_SUCCEEDED_TASKS: (\d+)$`)
	createdFiles = regexp.MustCompile(`\sCREATED_FILES: (\d+)$`)
	vertex       = regexp.MustCompile(`\b(Reducer \d+|File Merge)\s+\d[\d,.]*\s`)
)

// number returns what a pattern's group matches in a text, or nil.
func number(pattern *regexp.Regexp, text string) *int64 {
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	n, err := strconv.ParseInt(match[1], 10, 32)
	if err != nil {
		return nil
	}
	return &n
}

func add(sum **int64, n *int64) {
	if n != nil && *sum != nil {
		n = new(**sum + *n)
	}
	if n != nil {
		*sum = n
	}
}

// Jobs returns the jobs in a log, in the order in which they started.
func Jobs(log []string) (jobs []Job) {
	for _, line := range log {
		line = strings.TrimRight(line, " \r\n")
		if match := started.FindStringSubmatch(line); match != nil {
			// A query that Hive runs again starts its stages again.
			jobs = append(slices.DeleteFunc(jobs, func(job Job) bool { return job.Stage == match[1] }), Job{Stage: match[1]})
		}
		if len(jobs) == 0 {
			continue
		}
		job := &jobs[len(jobs)-1]
		add(&job.Mappers, number(splits, line))
		add(&job.Mappers, number(groupedTasks, line))
		add(&job.Reducers, number(onCluster, line))
		add(&job.FilesCreated, number(createdFiles, line))
		if job.tasks == nil {
			job.tasks = number(allTasks, line)
		}
		if match := vertex.FindStringSubmatch(line); match != nil {
			job.Merges, job.reduces = job.Merges || match[1] == "File Merge", job.reduces || match[1] != "File Merge"
		}
	}
	for i := range jobs {
		if job := &jobs[i]; job.Mappers == nil && !job.reduces { // Hive 2 has no counter of splits.
			job.Mappers = job.tasks
		}
	}
	return jobs
}

// Observed returns the figures of the jobs that read tables, as a plan names them.
func Observed(jobs []Job, plan *hive.Plan) (found hive.Observed) {
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(job Job) bool { return job.Merges })
	reading := slices.DeleteFunc(slices.Clone(jobs), func(job Job) bool {
		return plan == nil || !slices.ContainsFunc(plan.Stages, func(stage hive.Stage) bool {
			name, _, _ := strings.Cut(stage.Name, " ")
			return name == job.Stage && len(stage.Scans) > 0
		})
	})
	if len(reading) == 0 { // On Tez, and where Hive has chosen another stage for a join.
		reading = jobs[:min(len(jobs), 1)]
	}
	for _, job := range reading {
		add(&found.Mappers, job.Mappers)
		add(&found.FilesCreated, job.FilesCreated)
		if found.Reducers == nil || *found.Reducers == 0 {
			found.Reducers = job.Reducers
		}
	}
	return found
}

// Kill is the breaking of a limit.
type Kill struct {
	Limit *conf.Key
	// Reached is the count at which it broke, or nil if Hive does not say.
	Reached *int64
}

var (
	tooManyFiles      = regexp.MustCompile(`total number of created files now is (\d+), which exceeds`)
	tooManyPartitions = regexp.MustCompile(`Number of dynamic partitions (?:being )?created is (\d+), which is more than`)
	tooManyInTask     = regexp.MustCompile(`node tried to create too many dynamic partitions|return code 20004 `)
	inTask            = regexp.MustCompile(`number of dynamic partitions on this node: (\d+)`)
)

// KillIn returns the limit that ended a statement, if one did.
func KillIn(ending hive.Ending) (Kill, bool) {
	text := ending.Message + "\n" + strings.Join(ending.Log, "\n")
	switch {
	case ending.Outcome != hive.Failed:
	case tooManyPartitions.MatchString(text):
		return Kill{conf.MaxPartitions, number(tooManyPartitions, text)}, true
	case tooManyInTask.MatchString(text):
		return Kill{conf.MaxPartitionsPerTask, number(inTask, text)}, true
	case tooManyFiles.MatchString(text):
		return Kill{conf.MaxCreatedFiles, number(tooManyFiles, text)}, true
	}
	return Kill{}, false
}
