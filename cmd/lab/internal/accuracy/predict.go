package accuracy

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/checker"
	"github.com/hiveset/hiveset/rules/report"
)

// config is that of `hiveset check` and `hiveset prepend --rewrite`, clear of the user's variables and project file.
func (r *record) config() checker.Config {
	return checker.Config{
		Goals:   report.Goals{TargetFileBytes: r.Goals.TargetFileBytes, MaxSplitBytes: r.Goals.MaxSplitBytes},
		Cluster: hive.Cluster{Nodes: r.Goals.Nodes, Racks: r.Goals.Racks, Slots: r.Goals.Slots},
		Probe:   r.Probe, Rewrite: true,
		Project: &checker.Project{}, LookupEnv: func(string) (string, bool) { return "", false },
	}
}

// check returns the verdict on a script's last statement.
func check(ctx context.Context, c *checker.Checker, text string) (report.Statement, error) {
	return lastVerdict(c.Check(ctx, bench.ScriptName, []byte(text)))
}

// tune returns the script with hiveset's settings and clauses, and the figures promised for it.
func tune(ctx context.Context, c *checker.Checker, text string) (string, report.Figures, error) {
	tuned, all, err := c.Prepend(ctx, bench.ScriptName, []byte(text))
	verdict, err := lastVerdict(all, err)
	return string(tuned), verdict.Tuned, err
}

func lastVerdict(all report.Report, err error) (report.Statement, error) {
	if err != nil || len(all.Statements) == 0 {
		return report.Statement{}, cmp.Or(err, errors.New("hiveset found no job in the script"))
	}
	return all.Statements[len(all.Statements)-1], nil
}

// needsProbe reports whether hiveset has no count of some insert's partitions, or only a hint.
func needsProbe(verdict report.Statement) bool {
	return slices.ContainsFunc(verdict.Inserts, func(in report.Insert) bool {
		return len(in.DynamicColumns) > 0 && (in.PartitionsOrigin == hive.NoEvidence || in.PartitionsOrigin.Hint())
	})
}

// withRecipe returns the script under the fixed recipe, which stands in front
// of the script's own SETs and distributes each dynamic insert at random.
func withRecipe(text string, verdict report.Statement, recipe string) (string, error) {
	script, err := hql.Read([]byte(text))
	if err != nil {
		return "", err
	}
	clauses := map[int]string{}
	for i, insert := range verdict.Inserts {
		if len(insert.DynamicColumns) > 0 {
			clauses[i] = "rand()"
		}
	}
	return recipe + string(script.Apply([]hql.Edit{{Statement: verdict.Index, DistributeBy: clauses}})), nil
}

// inForce returns the settings under which a script's last job runs, and that statement under "".
func (r *record) inForce(script string) (values map[string]string) {
	inForce := map[string]string{}
	for _, key := range conf.Tunable {
		inForce[key.Name] = key.Default
	}
	statements, _ := bench.Statements(scaleOf(r.OnYARN).site + jobNamed(r.Job).site() + script) // It has been read before.
	for _, text := range statements {
		command := hql.Parse(text)
		if key := conf.Lookup(command.Key); key != nil {
			command.Key = key.Name
		}
		if command.HasValue {
			inForce[command.Key] = command.Value
		} else {
			values = maps.Clone(inForce)
			values[""] = text
		}
	}
	return values
}

// classicMappers is the estimate of hand tuning: the input over the split size that the script runs under.
func (r *record) classicMappers(verdict report.Statement, script string) int64 {
	if verdict.Input == nil {
		return 0
	}
	splitBytes, _ := strconv.ParseInt(r.inForce(script)[conf.MaxSplit.Name], 10, 64)
	return ceilDiv(verdict.Input.Bytes, max(splitBytes, 1))
}
