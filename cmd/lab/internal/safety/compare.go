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
	// run adds to found what the scripts print.
	run func(database string, scripts []string, found contents) error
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
	if err := c.run(database, scripts, found); err != nil {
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

// fill is Fill with the {quarter} of a job whose sources are made.
func (l lab) fill(ctx context.Context, j job, text, database string) (string, error) {
	files, err := listing.Local(ctx, filepath.Join(l.Warehouse, strings.Replace(j.last().store().name, ".", ".db/", 1)))
	if err != nil {
		return "", err
	}
	return strings.ReplaceAll(l.Fill(text, database), "{quarter}", fmt.Sprint(files.Bytes/4)), nil
}

func (j job) resultSet() target { return target{table: "result", sorted: j.last().shape.totalOrder} }

// comparePrepended runs a job in a session, as written and as prepend prints it.
func (l lab) comparePrepended(ctx context.Context, j job) (result, error) {
	drawn, targets := j.render(l.Version)
	c := comparison{Job: drawn, targets: targets, scripts: []string{drawn.Script}}
	c.tune = func(database string) ([]string, error) {
		script, err := l.fill(ctx, j, drawn.Script, database)
		goals, goalsErr := l.fill(ctx, j, strings.Join(j.goals, " "), database)
		if err := cmp.Or(err, goalsErr, l.Save(bench.ScriptName, script)); err != nil {
			return nil, err
		}
		tuned, err := l.hiveset(ctx, database, strings.Fields("prepend "+bench.ScriptName+" "+goals)...)
		if tuned == script {
			return c.scripts, err
		}
		return []string{strings.ReplaceAll(tuned, database, "{database}")}, err
	}
	c.run = func(database string, scripts []string, found contents) error {
		script, err := l.fill(ctx, j, scripts[0], database)
		if err != nil {
			return err
		}
		return l.Execute(ctx, database, script, func(row []string) error {
			found.add(j.resultSet(), "", row)
			return nil
		})
	}
	return l.compare(ctx, c)
}

var tunedLine = regexp.MustCompile(`(?m)^hiveset: .* tuned$`)

// compareRelayed runs a job in Beeline, plain and through hiveset.
func (l lab) compareRelayed(ctx context.Context, j job) (result, error) {
	drawn, targets := j.render(l.Version)
	c, tuned := comparison{Job: drawn, targets: targets, scripts: []string{drawn.Script}}, false
	c.tune = func(database string) ([]string, error) {
		// A job without a count of its partitions is to be tuned too, as prepend tunes it.
		err := l.Save(".hiveset.yaml", "severities: {unassessed: warning}\n")
		// In local mode on Hive 4, a Tez job straight after the one that built its source can read no rows.
		return nil, cmp.Or(err, l.read(ctx, database, newContents(), target{table: j.steps[0].store().name}))
	}
	c.run = func(database string, scripts []string, found contents) error {
		var relay string
		if scripts == nil {
			relay = "beeline --no-history " + strings.Join(j.goals, " ")
		}
		script, err := l.fill(ctx, j, drawn.Script, database)
		relay, relayErr := l.fill(ctx, j, relay, database)
		if err := cmp.Or(err, relayErr); err != nil {
			return err
		}
		add := func(row []string) { found.add(j.resultSet(), "", row) }
		messages, err := l.inBeeline(ctx, database, script, add, strings.Fields(relay)...)
		tuned = tuned || tunedLine.MatchString(messages)
		return err
	}
	r, err := l.compare(ctx, c)
	if r.verdict == improved && !tuned {
		r.verdict = untouched
	}
	return r, err
}

// compareSession gives a session's scripts to one Beeline. The settings that it prints count as rows.
func (l lab) compareSession(ctx context.Context, s session) (result, error) {
	var c comparison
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
	c.run = func(database string, scripts []string, found contents) error {
		for i, script := range scripts {
			if err := l.Save(fileOf(i), script); err != nil {
				return err
			}
		}
		_, err := l.inBeeline(ctx, database, c.Script, func(row []string) {
			if key, _, _ := strings.Cut(row[0], "="); conf.Lookup(key) != nil {
				found.add(target{table: "session"}, "", row)
			}
		})
		return err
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
