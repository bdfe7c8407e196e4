// Package verdicts checks on a real Hive that `hiveset check` fails what Hive fails, and passes what it runs, and that
// `hiveset beeline` stops no script for want of a count. It draws valid and broken scripts from a seed.
package verdicts

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/rules/report"
)

// Survey is one run of the comparison.
type Survey struct {
	Scripts uint
	// Limits leaves out the scripts with a fault in their text. The others need no Beeline to judge them.
	Limits bool
	// Save and Replay are directories of records.
	Save, Replay string
}

type result struct {
	script script
	outcome
	// status and report are those of check.
	status int
	report report.Report
}

// outcome is what became of a script on the server.
type outcome struct {
	Class  class  `json:"class"`
	Reason string `json:"reason,omitempty"`
	// Relayed is how it ended under `hiveset beeline`, or "" if it was not given to that.
	Relayed     class  `json:"relayed,omitempty"`
	RelayReason string `json:"relay_reason,omitempty"`
}

func (r result) String() string { return string(r.Class) }

// Run prints how the verdicts meet on each version, and fails if hiveset breaks a bound.
func (s *Survey) Run(ctx context.Context, o bench.Options) (faults error) {
	if s.Scripts == 0 {
		return errors.New("-scripts takes a positive number")
	}
	run := s.runOn
	if s.Replay != "" {
		run = s.replay
	}
	for _, version := range o.Versions {
		results, err := run(ctx, o, version)
		if len(o.Only) > 0 {
			for _, r := range results {
				fmt.Fprint(o.Stdout, r.explain())
			}
		} else if len(results) > 0 {
			writeReport(o.Stdout, fmt.Sprintf("Hive %s, seed %d", version, o.Seed), results)
		}
		faults = errors.Join(faults, err, brokenBounds(results))
	}
	return faults
}

func (s *Survey) draw(o bench.Options, version hivetest.Version) (scripts []script) {
	for _, index := range o.Only {
		scripts = append(scripts, drawScript(version, o.Seed, index))
	}
	for index := 0; len(o.Only) == 0 && len(scripts) < int(s.Scripts); index++ {
		if drawn := drawScript(version, o.Seed, index); !s.Limits || drawn.fault == "" || drawn.fault == brokenLimit {
			scripts = append(scripts, drawn)
		}
	}
	return scripts
}

// runOn returns the results that it has, even with an error.
func (s *Survey) runOn(ctx context.Context, o bench.Options, version hivetest.Version) ([]result, error) {
	setup := bench.Setup{Options: hivetest.Options{Version: version, Conf: map[string]string{
		"hive.execution.engine":        "mr",
		"hive.stats.column.autogather": "false",
	}}}
	if s.Save != "" {
		if err := os.MkdirAll(s.Save, 0o750); err != nil {
			return nil, err
		}
	}
	return bench.Each(ctx, o.Stderr, setup, slices.Values(s.draw(o, version)), s.compare)
}

func (s *Survey) compare(ctx context.Context, b *bench.Bench, drawn script) (r result, err error) {
	r.script = drawn
	if _, err = b.Prepare(ctx, drawn.Job); err != nil {
		return r, err
	}
	if r.status, r.report, err = s.check(ctx, b, drawn); err != nil {
		return r, err
	}
	if r.Class, r.Reason, err = s.runAsWritten(ctx, b, drawn); err != nil {
		return r, err
	}
	if ran.of(r) && r.onlyUncounted() {
		if r.Relayed, r.RelayReason, err = relay(ctx, b, drawn.again()); err != nil {
			return r, err
		}
	}
	return r, s.save(r)
}

func (s *Survey) check(ctx context.Context, b *bench.Bench, drawn script) (status int, found report.Report, err error) {
	args := []string{bench.ScriptName, "--format", "json"}
	if s.Save != "" {
		args = append(args, "--record", snapshotOf(s.Save, drawn))
	}
	if err := b.Save(bench.ScriptName, drawn.Script); err != nil {
		return 0, found, err
	}
	out, err := b.Hiveset(ctx, b.URL("")+drawn.urlTail, "check", args...)
	if err == nil && out.Stdout != "" {
		err = json.Unmarshal([]byte(out.Stdout), &found)
	}
	return out.Status, found, err
}

func (s *Survey) runAsWritten(ctx context.Context, b *bench.Bench, drawn script) (end class, reason string, err error) {
	url, offset := b.URL("")+drawn.urlTail, b.LogOffset()
	var out bench.Output
	if !s.Limits {
		out, err = b.Beeline(ctx, url, drawn.Script)
	} else if err = runInSession(ctx, b, drawn); err != nil {
		out.Stderr = "Error: " + err.Error()
	}
	if err != nil && !bench.Refused(err) {
		return "", "", err
	}
	end, reason = classify(drawn, err == nil, out.Stdout+out.Stderr, b.LogSince(offset))
	return end, reason, nil
}

func runInSession(ctx context.Context, b *bench.Bench, drawn script) error {
	database, settings, _ := strings.Cut(drawn.urlTail, "?")
	_, err := b.Execute(ctx, database, bench.Sets(strings.Split(settings, ";")...)+drawn.Script)
	return err
}

var stopLine = regexp.MustCompile(`(?m)\bError: hiveset: .*|^hiveset: Beeline was not started`)

// relay runs a script through `hiveset beeline`.
func relay(ctx context.Context, b *bench.Bench, drawn script) (end class, reason string, err error) {
	if _, err := b.Prepare(ctx, drawn.Job); err != nil {
		return "", "", err
	}
	offset := b.LogOffset()
	out, err := b.Beeline(ctx, b.URL("")+drawn.urlTail, drawn.Script, "--no-history")
	if err != nil && !bench.Refused(err) {
		return "", "", err
	}
	if stopLine.MatchString(out.Stdout + out.Stderr) {
		return stopped, out.Stderr, nil
	}
	end, reason = classify(drawn, err == nil, out.Stdout+out.Stderr, b.LogSince(offset))
	return end, reason, nil
}
