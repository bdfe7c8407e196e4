package safety

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/hive/listing"
)

// repeats is how often a job must give the same rows as written before tuning is blamed for others.
// Once is too few: where two mappers race to a reducer, a second run agrees half the time.
const repeats = 6

// lab is a server on which rows are compared.
type lab struct{ *bench.Bench }

// comparison is a job, and the ways to tune and run it.
type comparison struct {
	draw.Job
	targets []target
	// scripts are those that hiveset may change, as written.
	scripts []string
	// tune returns them as hiveset leaves them, or nil where it acts only while they run.
	tune func(database string) ([]string, error)
	// run returns what the scripts print, which counts as the rows of printed.
	run     func(database string, scripts []string) ([][]string, error)
	printed target
	// allowed, unless "", is a script that gives every row that Hive may choose for the job.
	allowed string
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
	if c.allowed != "" {
		all, err := l.afresh(ctx, c, []string{c.allowed})
		if want.allowed = all.rows; err != nil {
			return setAside(err)
		}
	}
	differences, err := l.rerun(ctx, c, tuned, want)
	if err != nil || len(differences) == 0 {
		return result{verdict: improved}, err
	}
	// Hive's own merge damages some values. It gives them whole on a day when one task writes them, and so may tuning.
	if unmerged, err := l.afresh(ctx, c, append([]string{bench.Sets(noMerge) + c.scripts[0]}, c.scripts[1:]...)); err == nil && len(want.differences(unmerged)) > 0 {
		if again, err := l.rerun(ctx, c, tuned, unmerged); err != nil || len(again) == 0 {
			return result{verdict: spared, note: strings.Join(differences, "; ")}, err
		}
	}
	for range repeats {
		if drift, err := l.rerun(ctx, c, c.scripts, want); err != nil || len(drift) > 0 {
			return result{verdict: unrepeatable, note: strings.Join(drift, "; ")}, err
		}
	}
	script := l.Fill(cmp.Or(strings.Join(tuned, "\n-- The next script\n"), c.Script), database) + "\n"
	return result{verdict: improved, differences: differences, setup: l.setupOf(c.Job, database), script: script}, nil
}

// setupOf returns the statements that make a job's tables.
func (l lab) setupOf(job draw.Job, database string) string {
	var scripts []string
	for _, source := range job.Sources {
		scripts = append(scripts, source.Draw().After...)
	}
	return l.Fill(strings.Join(append(scripts, job.Tables.After...), ""), database)
}

func (l lab) contentsAfter(ctx context.Context, c comparison, database string, scripts []string) (contents, error) {
	printed, err := c.run(database, scripts)
	if err != nil {
		return contents{}, err
	}
	found, err := l.read(ctx, database, c.targets...)
	for _, row := range printed {
		found.add(c.printed, "", row)
	}
	return found, err
}

// afresh returns the outcome of scripts on fresh targets.
func (l lab) afresh(ctx context.Context, c comparison, scripts []string) (contents, error) {
	database, err := l.Prepare(ctx, c.Job)
	if err != nil {
		return contents{}, err
	}
	return l.contentsAfter(ctx, c, database, scripts)
}

// rerun lists how that differs from want.
func (l lab) rerun(ctx context.Context, c comparison, scripts []string, want contents) ([]string, error) {
	got, err := l.afresh(ctx, c, scripts)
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
	c.scripts, c.printed = []string{c.Script}, target{table: "result", sorted: j.last().shape.TotalOrder, open: j.open()}
	if allowed := j.last().shape.Allowed; allowed != nil {
		c.allowed = strings.Replace(c.Script, allowed[0], allowed[1], 1)
	}
	goals := strings.Fields(sized(strings.Join(j.goals, " ")))
	if relay {
		return l.compareRelayed(ctx, c, goals)
	}
	c.tune = func(database string) ([]string, error) {
		if err := l.Save(bench.ScriptName, l.Fill(c.Script, database)); err != nil {
			return nil, err
		}
		tuned, err := l.Ask(ctx, l.URL(database), "prepend", append(goals, bench.ScriptName)...)
		if tuned == l.Fill(c.Script, database) {
			return c.scripts, err
		}
		return []string{strings.ReplaceAll(tuned, database, "{database}")}, err
	}
	c.run = func(database string, scripts []string) ([][]string, error) {
		return l.Execute(ctx, database, l.Fill(scripts[0], database))
	}
	return l.compare(ctx, c)
}

var tunedLine = regexp.MustCompile(`(?m)^hiveset: .* tuned$`)

func (l lab) compareRelayed(ctx context.Context, c comparison, goals []string) (result, error) {
	c.tune = func(database string) ([]string, error) {
		// In local mode on Hive 4, a Tez job straight after the one that built its source can read no rows.
		_, err := l.read(ctx, database, target{table: c.Sources[0].Name})
		return nil, err
	}
	tuned := false
	c.run = func(database string, scripts []string) ([][]string, error) {
		var relay []string
		if scripts == nil {
			scripts, relay = []string{c.Script}, append([]string{"--no-history"}, goals...)
		}
		out, err := l.Beeline(ctx, l.URL(database), l.Fill(scripts[0], database), relay...)
		tuned = tuned || tunedLine.MatchString(out.Stderr)
		if _, cause, retried := strings.Cut(out.Stderr, "failed as tuned"); retried && err == nil {
			err = &hs2.StatementError{Message: "only the second try finished:" + cause}
		}
		return out.Rows(), err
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
	c.tune = func(database string) (tuned []string, faults error) {
		for i, written := range c.scripts {
			script, err := l.tunePart(ctx, database, s, i, written)
			tuned, faults = append(tuned, script), errors.Join(faults, err)
		}
		return tuned, faults
	}
	c.run = func(database string, scripts []string) ([][]string, error) {
		for i, script := range scripts {
			if err := l.Save(fileOf(i), script); err != nil {
				return nil, err
			}
		}
		out, err := l.Beeline(ctx, l.URL(database), c.Script)
		return slices.DeleteFunc(out.Rows(), func(values []string) bool {
			key, _, _ := strings.Cut(values[0], "=")
			return conf.Lookup(key) == nil
		}), err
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
	url := l.URL(database)
	if slices.Contains(args, "--files") {
		url = ""
	}
	output, err := l.Ask(ctx, url, args[0], args[1:]...)
	if p.use.suggests() {
		output += script
	}
	return output, err
}
