// Package verdicts checks on a real Hive that `hiveset check` fails what Hive fails, and passes what it runs.
// It draws valid and broken scripts from a seed, and gives each to the hiveset binary and then to Beeline.
package verdicts

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/rules/report"
)

// Survey is one run of the comparison.
type Survey struct {
	Scripts uint
	// Outcomes names a file that keeps what Beeline did.
	Outcomes    string
	BeelineOnly bool
}

type result struct {
	script  script
	outcome outcome
	// verdict is nil where check was not run.
	verdict *verdict
}

// verdict is what `hiveset check` said of a script.
type verdict struct {
	status int
	// findings holds its errors and warnings, and its complaint if it could not finish.
	findings []string
}

func (r result) String() string { return string(r.outcome.Class) }
func (v verdict) passed() bool  { return v.status == 0 }

// Run prints how the two verdicts meet on each version, and fails if check breaks a bound.
func (s Survey) Run(ctx context.Context, o bench.Options) (faults error) {
	if s.Scripts == 0 {
		return errors.New("-scripts takes a positive number")
	}
	if len(o.Versions) == 0 {
		o.Versions = []hivetest.Version{hivetest.Hive4}
	}
	for _, version := range o.Versions {
		results, err := s.runOn(ctx, o, version)
		if len(o.Only) > 0 {
			for _, r := range results {
				fmt.Fprint(o.Stdout, r.script.explain(), r.explain())
			}
		} else if len(results) > 0 {
			err = errors.Join(err, writeReport(o.Stdout, fmt.Sprintf("Hive %s, seed %d", version, o.Seed), results))
		}
		faults = errors.Join(faults, err, brokenBounds(results))
	}
	return faults
}

// runOn returns the results that it has, even with an error.
func (s Survey) runOn(ctx context.Context, o bench.Options, version hivetest.Version) ([]result, error) {
	recorded, err := readOutcomes(s.Outcomes, version)
	if err != nil {
		return nil, err
	}
	b, err := bench.Start(bench.Setup{Version: version, Hiveset: o.Hiveset, Conf: map[string]string{
		"hive.execution.engine":        "mr",
		"hive.stats.column.autogather": "false",
	}})
	if err != nil {
		return nil, err
	}
	defer b.Stop()
	var scripts []script
	for _, index := range o.Only {
		scripts = append(scripts, drawScript(version, o.Seed, index))
	}
	for len(o.Only) == 0 && len(scripts) < int(s.Scripts) {
		scripts = append(scripts, drawScript(version, o.Seed, len(scripts)))
	}
	return bench.Each(ctx, o.Stderr, slices.Values(scripts), func(ctx context.Context, drawn script) (result, error) {
		return s.compare(ctx, b, recorded, drawn)
	})
}

func (s Survey) compare(ctx context.Context, b *bench.Bench, recorded outcomes, drawn script) (r result, err error) {
	before, known := recorded.known[drawn.digest()]
	if r = (result{script: drawn, outcome: before}); known && s.BeelineOnly {
		return r, nil
	}
	url := b.URL("") + drawn.urlTail
	if _, err = b.Prepare(ctx, drawn.Job); err == nil && !s.BeelineOnly {
		r.verdict, err = check(ctx, b, url, drawn.Script)
	}
	if err != nil || known {
		return r, err
	}
	offset := b.LogOffset()
	out, err := b.Beeline(ctx, url, drawn.Script)
	if err != nil && !bench.Refused(err) {
		return r, err
	}
	r.outcome = classify(drawn, err == nil, out.Stdout+out.Stderr, b.LogSince(offset))
	return r, recorded.add(drawn.digest(), r.outcome)
}

func check(ctx context.Context, b *bench.Bench, url, script string) (*verdict, error) {
	if err := b.Save(bench.ScriptName, script); err != nil {
		return nil, err
	}
	out, err := b.Hiveset(ctx, "check", "-u", url, "-n", bench.User, "--format", "json", bench.ScriptName)
	if err != nil {
		return nil, err
	}
	v := &verdict{status: out.Status}
	var checked report.Report
	if err := json.Unmarshal([]byte(out.Stdout), &checked); err != nil && v.passed() {
		return nil, fmt.Errorf("read hiveset's report: %w", err)
	}
	for _, statement := range checked.Statements {
		for _, f := range statement.Findings {
			if f.Severity.AtLeast(report.Warning) {
				v.findings = append(v.findings, fmt.Sprintf("line %d: %s: %s [%s]", f.Line, f.Severity, f.Message, f.Rule))
			}
		}
	}
	if !v.passed() && out.Stderr != "" {
		v.findings = append(v.findings, strings.TrimSpace(out.Stderr))
	}
	return v, nil
}
