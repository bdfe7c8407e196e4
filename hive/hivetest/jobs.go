package hivetest

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/hiveset/hiveset/hive/hivetest/internal/jobs"
)

// Jobs returns the jobs that ran after a log offset, in order. It sees every session's jobs,
// and a kill reason is only sure to be on the right job if statements ran one at a time.
func (s *Server) Jobs(offset int64) []Job {
	return Observed(s, "jobs", func() []Job { return jobs.In(s.LogSince(offset)) })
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
