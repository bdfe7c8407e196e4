// Package verdicts checks on a real Hive that `hiveset check` fails what Hive fails, and passes what it runs.
// It draws valid and broken scripts from a seed, and gives each to the hiveset binary and then to Beeline.
package verdicts

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// Survey is one run of the comparison.
type Survey struct{ Scripts uint }

type result struct {
	script script
	class  class
	reason string
	check  bench.Output
}

func (r result) String() string { return string(r.class) }

// Run prints how the two verdicts meet on each version, and fails if check breaks a bound.
func (s *Survey) Run(ctx context.Context, o bench.Options) (faults error) {
	if s.Scripts == 0 {
		return errors.New("-scripts takes a positive number")
	}
	for _, version := range o.Versions {
		results, err := s.runOn(ctx, o, version)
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

// runOn returns the results that it has, even with an error.
func (s *Survey) runOn(ctx context.Context, o bench.Options, version hivetest.Version) ([]result, error) {
	setup := bench.Setup{Options: hivetest.Options{Version: version, Conf: map[string]string{
		"hive.execution.engine":        "mr",
		"hive.stats.column.autogather": "false",
	}}}
	var scripts []script
	for _, index := range o.Only {
		scripts = append(scripts, drawScript(version, o.Seed, index))
	}
	for len(o.Only) == 0 && len(scripts) < int(s.Scripts) {
		scripts = append(scripts, drawScript(version, o.Seed, len(scripts)))
	}
	return bench.Each(ctx, o.Stderr, setup, slices.Values(scripts), compare)
}

func compare(ctx context.Context, b *bench.Bench, drawn script) (result, error) {
	r := result{script: drawn}
	_, err := b.Prepare(ctx, drawn.Job)
	if err := errors.Join(err, b.Save(bench.ScriptName, drawn.Script)); err != nil {
		return r, err
	}
	url := b.URL("") + drawn.urlTail
	if r.check, err = b.Hiveset(ctx, url, "check", bench.ScriptName); err != nil {
		return r, err
	}
	offset := b.LogOffset()
	out, err := b.Beeline(ctx, url, drawn.Script)
	if err != nil && !bench.Refused(err) {
		return r, err
	}
	r.class, r.reason = classify(drawn, err == nil, out.Stdout+out.Stderr, b.LogSince(offset))
	return r, nil
}
