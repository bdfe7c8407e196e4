package gate

import (
	"testing"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/report"
)

func TestWhichStatementsDoWorseAsWritten(t *testing.T) {
	goals := report.Goals{Severities: map[string]report.Severity{"small-files": report.Error}}
	for _, c := range []struct {
		rule             string
		figure           report.Figure
		asWritten, tuned report.Severity
		worse            bool
	}{
		{"created-files", report.FilesCreated, report.Error, report.None, true},
		{"created-files", report.FilesCreated, report.Error, report.Error, true},
		{"created-files", report.FilesCreated, report.Warning, report.None, false},
		{"dynamic-mode", "", report.Error, report.None, true},
		{"store-merge", "", report.Warning, report.None, true},
		{"store-merge", "", report.None, report.Warning, false},
		{"column-order", "", report.Error, report.Error, false},
		{"unassessed", "", report.Error, report.Warning, false},
		{"small-files", "", report.Error, report.None, false},
	} {
		s := Statement{Verdict: report.Statement{Findings: []report.Finding{
			{Rule: c.rule, Figure: c.figure, Severity: c.asWritten, AfterTuning: c.tuned, Message: "it is bad"},
		}}}
		want := map[bool]string{true: "untuned, it is bad [" + c.rule + "]"}[c.worse]
		if got := s.WorseAsWritten(goals); got != want {
			t.Errorf("%+v: %q", c, got)
		}
	}
}

func TestHigherLimitsAloneFailNoJob(t *testing.T) {
	var s Statement
	for _, key := range []*conf.Key{conf.MaxPartitions, conf.MaxCreatedFiles, conf.MaxSplit} {
		if s.Verdict.Settings = append(s.Verdict.Settings, report.Setting{Key: key.Name}); s.CanFailByTuning() != (key == conf.MaxSplit) {
			t.Errorf("with %v: %t", s.Verdict.Settings, s.CanFailByTuning())
		}
	}
}
