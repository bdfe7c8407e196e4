package hivetest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Job is a MapReduce job or Tez DAG that really ran, as Hadoop or Tez recorded it.
type Job struct {
	ID           string
	Engine       string // "mr" or "tez"
	Name         string // the start of the statement and its stage
	QueryID      string // shared by the jobs of one statement
	Mappers      int    // on Tez, the tasks of all Map and File Merge vertices
	Reducers     int    // on Tez, the tasks of all Reducer vertices
	CreatedFiles int64  // Hive's CREATED_FILES counter, to which finished tasks add
	CPUMillis    int64  // of its tasks; 0 in local mode, where they share one process
	Merge        bool   // it merges the small files that its statement wrote
	Failed       bool
	KillReason   string   // Hive's words for the file or partition limit that ended its statement
	Vertices     []Vertex // Tez only, sorted by name
}

// Vertex is a vertex of a Tez DAG.
type Vertex struct {
	Name         string
	Tasks        int // after grouping and automatic parallelism; -1 if the DAG failed first
	CreatedFiles int64
	CPUMillis    int64
}

const (
	recordMarker = "hiveset-job "
	mergeVertex  = "File Merge"
)

// limitBroken matches the messages of the file cap, the per-task partition limit and the overall partition limit.
var limitBroken = regexp.MustCompile(`total number of created files now is \d+, which exceeds \d+` +
	`|Fatal error occurred when node tried to create too many dynamic partitions.*` +
	`|Number of dynamic partitions created is \d+, which is more than \d+`)

// jobsIn returns the jobs that a part of a server's log records, in order.
func jobsIn(log string) (jobs []Job) {
	for line := range strings.Lines(log) {
		if _, record, ok := strings.Cut(line, recordMarker); ok {
			jobs = applyRecord(jobs, []byte(record))
		} else if last := len(jobs) - 1; last >= 0 && jobs[last].KillReason == "" {
			jobs[last].KillReason = limitBroken.FindString(line)
		}
	}
	return jobs
}

// applyRecord adds the job that a start record names, or completes it from its end record.
func applyRecord(jobs []Job, text []byte) []Job {
	var record Job
	if json.Unmarshal(text, &record) != nil {
		return jobs // The line is still being written.
	}
	if record.Engine != "" {
		return append(jobs, record)
	}
	if i := slices.IndexFunc(jobs, func(job Job) bool { return job.ID == record.ID }); i >= 0 {
		job := &jobs[i]
		job.Failed, job.CreatedFiles, job.Vertices = record.Failed, record.CreatedFiles, record.Vertices
		job.CPUMillis = record.CPUMillis
		job.totalVertices()
	}
	return jobs
}

func (j *Job) totalVertices() {
	slices.SortFunc(j.Vertices, func(a, b Vertex) int { return strings.Compare(a.Name, b.Name) })
	for _, vertex := range j.Vertices {
		if strings.HasPrefix(vertex.Name, "Reducer") {
			j.Reducers += max(vertex.Tasks, 0)
		} else {
			j.Mappers += max(vertex.Tasks, 0)
		}
		j.Merge = j.Merge || vertex.Name == mergeVertex
	}
}

// Jobs returns the jobs that ran after a log offset, in order. It sees every session's jobs,
// and a kill reason is only sure to be on the right job if statements ran one at a time.
func (s *Server) Jobs(offset int64) []Job {
	return Observed(s, "jobs", func() []Job { return jobsIn(s.LogSince(offset)) })
}

// TaskLogs returns what the containers of a job on YARN have logged.
func (s *Server) TaskLogs(job Job) string {
	// The ids are job_CLUSTER_APPLICATION and dag_CLUSTER_APPLICATION_DAG.
	id := strings.Split(job.ID, "_")
	name := "syslog"
	if job.Engine == "tez" {
		name = "syslog_attempt_" + strings.Join(id[1:], "_") + "_*"
	}
	paths, _ := filepath.Glob(filepath.Join(s.YARNDir, "containers*", "application_"+id[1]+"_"+id[2], "*", name))
	var logs strings.Builder
	for _, path := range paths {
		text, _ := os.ReadFile(path) // YARN deletes old logs.
		logs.Write(text)
	}
	return logs.String()
}

// Containers counts the containers that run on the server's YARN.
func (s *Server) Containers() int {
	running, _ := filepath.Glob(filepath.Join(s.YARNDir, "node*", "nmPrivate", "application_*", "container_*", "*.pid"))
	return len(running)
}
