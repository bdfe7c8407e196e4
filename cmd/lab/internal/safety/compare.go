package safety

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/listing"
)

// repeats is how often a job must give the same rows as written before tuning is blamed for others.
// Once is too few: where two mappers race to a reducer, a second run agrees half the time.
const repeats = 6

// comparison is a job, and the ways to tune and run it.
type comparison struct {
	draw.Job
	targets []target
	// scripts are those that hiveset may change, as written.
	scripts []string
	// tune returns them as hiveset leaves them, or nil where it acts only while they run.
	tune func(database string) ([]string, error)
	// run gives row what the scripts print, which counts as the rows of printed.
	run     func(database string, scripts []string, row func([]string) error) error
	printed target
}

// compare runs a job as written and tuned, each time on fresh targets.
func (l lab) compare(ctx context.Context, c comparison) (result, error) {
	database, err := l.Prepare(ctx, c.Job)
	if err != nil {
		return setAside(err)
	}
	// hiveset must see the targets as the job will find them, but may fail on a job that Hive refuses too.
	tuned, tuneErr := c.tune(database)
	want, err := l.contentsAfter(ctx, c, database, c.scripts)
	if err := cmp.Or(err, tuneErr); err != nil {
		return setAside(err)
	}
	if slices.Equal(tuned, c.scripts) {
		return result{verdict: untouched}, nil
	}
	differences, err := l.rerun(ctx, c, tuned, want)
	if err != nil || len(differences) == 0 {
		return result{verdict: improved}, err
	}
	for range repeats {
		if drift, err := l.rerun(ctx, c, c.scripts, want); err != nil || len(drift) > 0 {
			return result{verdict: unrepeatable, note: strings.Join(drift, "; ")}, err
		}
	}
	script := l.Fill(cmp.Or(strings.Join(tuned, "\n-- The next script\n"), c.Script), database) + "\n"
	return result{verdict: improved, differences: differences, setup: l.setupOf(c.Job, database), script: script}, nil
}

func (l lab) contentsAfter(ctx context.Context, c comparison, database string, scripts []string) (contents, error) {
	found := newContents()
	err := c.run(database, scripts, func(row []string) error {
		found.add(c.printed, "", row)
		return nil
	})
	if err != nil {
		return found, err
	}
	if err := l.read(ctx, database, found, c.targets...); err != nil {
		return found, fmt.Errorf("read the targets: %w", err)
	}
	return found, nil
}

// rerun lists how the outcome of scripts on fresh targets differs from want.
func (l lab) rerun(ctx context.Context, c comparison, scripts []string, want contents) ([]string, error) {
	database, err := l.Prepare(ctx, c.Job)
	if err != nil {
		return nil, err
	}
	got, err := l.contentsAfter(ctx, c, database, scripts)
	if bench.Refused(err) {
		return []string{"now fails: " + err.Error()}, nil
	}
	return want.differences(got), err
}

// compareJob runs a job as written and as prepend prints it, or else in Beeline, plain and through the relay.
func (l lab) compareJob(ctx context.Context, j job, relay bool) (result, error) {
	var c comparison
	c.Job, c.targets = j.render(l.Version)
	if err := l.Provide(ctx, c.Sources); err != nil {
		return setAside(err)
	}
	source, err := listing.Local(ctx, filepath.Join(l.Warehouse, strings.Replace(j.last().store().name, ".", ".db/", 1)))
	if err != nil {
		return result{}, err
	}
	sized := strings.NewReplacer("{quarter}", fmt.Sprint(source.Bytes/4)).Replace
	c.Script = sized(c.Script)
	c.scripts, c.printed = []string{c.Script}, target{table: "result", sorted: j.last().shape.totalOrder}
	goals := strings.Fields(sized(strings.Join(j.goals, " ")))
	if relay {
		return l.compareRelayed(ctx, c, goals)
	}
	c.tune = func(database string) ([]string, error) {
		if err := l.Save(bench.ScriptName, l.Fill(c.Script, database)); err != nil {
			return nil, err
		}
		tuned, err := l.hiveset(ctx, database, append([]string{"prepend", bench.ScriptName}, goals...)...)
		if tuned == l.Fill(c.Script, database) {
			return c.scripts, err
		}
		return []string{strings.ReplaceAll(tuned, database, "{database}")}, err
	}
	c.run = func(database string, scripts []string, row func([]string) error) error {
		return l.Execute(ctx, database, l.Fill(scripts[0], database), row)
	}
	return l.compare(ctx, c)
}

var tunedLine = regexp.MustCompile(`(?m)^hiveset: .* tuned$`)

func (l lab) compareRelayed(ctx context.Context, c comparison, goals []string) (result, error) {
	c.tune = func(database string) ([]string, error) {
		// A job without a count of its partitions is to be tuned too, as prepend tunes it.
		err := l.Save(".hiveset.yaml", "severities: {unassessed: warning}\n")
		// In local mode on Hive 4, a Tez job straight after the one that built its source can read no rows.
		return nil, cmp.Or(err, l.read(ctx, database, newContents(), target{table: c.Sources[0].Name}))
	}
	tuned := false
	c.run = func(database string, scripts []string, row func([]string) error) error {
		var relay []string
		if scripts == nil {
			relay = append([]string{"beeline", "--no-history"}, goals...)
		}
		out, err := l.Beeline(ctx, l.URL(database), l.Fill(c.Script, database), relay...)
		tuned = tuned || tunedLine.MatchString(out.Stderr)
		return cmp.Or(err, out.Rows(row))
	}
	r, err := l.compare(ctx, c)
	if r.verdict == improved && !tuned {
		r.verdict = untouched
	}
	return r, err
}

// compareSession gives a session's scripts to one Beeline. The settings that it prints count as rows.
func (l lab) compareSession(ctx context.Context, s session) (result, error) {
	c := comparison{printed: target{table: "session"}}
	c.Job, c.scripts, c.targets = s.render(l.Version)
	c.tune = func(database string) (tuned []string, err error) {
		for i, written := range c.scripts {
			script, err := l.tunePart(ctx, database, s, i, written)
			if err != nil {
				return nil, err
			}
			tuned = append(tuned, script)
		}
		return tuned, nil
	}
	c.run = func(database string, scripts []string, row func([]string) error) error {
		for i, script := range scripts {
			if err := l.Save(fileOf(i), script); err != nil {
				return err
			}
		}
		out, err := l.Beeline(ctx, l.URL(database), c.Script)
		return cmp.Or(err, out.Rows(func(values []string) error {
			if key, _, _ := strings.Cut(values[0], "="); conf.Lookup(key) == nil {
				return nil
			}
			return row(values)
		}))
	}
	return l.compare(ctx, c)
}

// tunePart returns a script as hiveset leaves it. That is told how the session starts, and nothing of its other scripts.
func (l lab) tunePart(ctx context.Context, database string, s session, at int, script string) (string, error) {
	p := s.parts[at]
	if err := l.Save(fileOf(at), script); err != nil || p.use == asWritten {
		return script, err
	}
	names := strings.NewReplacer("{script}", fileOf(at), "{source}", p.step.store().name, "{target}", tableOf(at))
	args := slices.Concat(strings.Fields(names.Replace(p.use.command)), p.goals)
	args = append(args, "--hivevar", tableOf(at)+"="+decoyOf(at))
	for _, setting := range s.start {
		args = append(args, "--hiveconf", setting)
	}
	if slices.Contains(args, "--files") {
		database = ""
	}
	output, err := l.hiveset(ctx, database, args...)
	if p.use.suggests() {
		output += script
	}
	return output, err
}
