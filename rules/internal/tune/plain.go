package tune

import (
	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim/split"
	"github.com/hiveset/hiveset/rules/report"
)

// PlainJob is a MapReduce job that reads a directory without Hive.
type PlainJob struct {
	Path  string
	Input hive.Contents
	// Subdirectories is true where some of the input lies below Path.
	Subdirectories bool
	OnHDFS         bool
	// BlockBytes is 0 where it is not known.
	BlockBytes      int64
	ClientHeapBytes int64
	// Hadoop1 is true for a cluster with a JobTracker, and false for YARN.
	Hadoop1 bool
}

// plainPass is one rule's turn at a plain job.
type plainPass struct {
	rule  *Rule
	basis *basis
	job   PlainJob
	// splitBytes is the chosen size, and splits what it gives.
	splitBytes int64
	splits     split.Result
	verdict    *report.Statement
}

func (p *plainPass) set(key, value, reason string) {
	p.verdict.Settings = append(p.verdict.Settings, report.Setting{Key: key, Value: value, Rule: p.rule.Name, Reason: reason})
}

func (p *plainPass) report(severity report.Severity, message, remedy string) {
	if severity = p.basis.graded(p.rule, severity); severity != report.None {
		finding := report.Finding{Rule: p.rule.Name, Severity: severity, AfterTuning: severity, Message: message, Remedy: remedy}
		p.verdict.Findings = append(p.verdict.Findings, finding)
	}
}

// Plain returns a plain job's settings, as the report of one statement.
func Plain(job PlainJob, known hive.Cluster, goals report.Goals) report.Report {
	b := newBasis(hive.Server{Cluster: known}, goals)
	dirs := []split.Dir{{Contents: job.Input}}
	cluster := split.Cluster{Nodes: b.server.Cluster.Nodes, Racks: b.server.Cluster.Racks, SingleHost: !job.OnHDFS, BlockBytes: job.BlockBytes}
	combined := func(size int64) split.Result {
		return split.Combine(dirs, split.CombineSizes{Max: size, Node: size, Rack: size, PlainHadoop: true}, cluster)
	}
	wanted := b.wantedMappers(job.Input.Bytes)
	size := ClassicSplit(job.Input.Files, job.Input.Bytes, wanted, b.goals)
	if b.goals.TargetMappers == 0 && wanted == 1 && job.Input.Files <= b.goals.MaxFilesPerSplit {
		// The settings outlive today's data, so a small input does not get a small split.
		size = min(b.goals.TargetFileBytes, b.goals.MaxSplitBytes)
	}
	size = reachMappers(b, size, wanted, func(size int64) int64 { return combined(size).Tasks.Low })
	tuned, untuned := combined(size), split.PerFile(dirs, split.FileSizes{MapsHint: 1}, cluster)

	verdict := report.Statement{
		File: job.Path, Engine: conf.MR, Index: hive.NoIndex, Inserts: []report.Insert{}, Findings: []report.Finding{},
		Input:     &report.Input{Files: job.Input.Files, Bytes: job.Input.Bytes, Origin: hive.FromListing},
		AsWritten: report.Figures{Mappers: &untuned.Tasks}, Tuned: report.Figures{Mappers: &tuned.Tasks},
		Block: report.Block{Kept: []report.Setting{}, Refused: []report.Setting{}},
	}
	for _, rule := range b.rules {
		if rule.plain != nil {
			rule.plain(&plainPass{rule: rule, basis: b, job: job, splitBytes: size, splits: tuned, verdict: &verdict})
		}
	}
	return report.Report{Format: report.Format, Statements: []report.Statement{verdict}}
}
