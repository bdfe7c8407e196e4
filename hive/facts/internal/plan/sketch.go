package plan

import (
	"context"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/state"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// sketch guesses a statement's job from its text, for want of Hive's plan. It reads the inputs and these tables.
func (p *Planner) sketch(ctx context.Context, s *hive.Statement, inputs []*hive.Input, reads []hql.TableName) error {
	for _, read := range reads {
		found, err := p.sketchInputs(ctx, p.Session.Qualify(read), s.Command.HasWhere, state.MaxViewDepth)
		if refusal := catalog.Refused(err); refusal != nil {
			if s.Gap.Kind != hive.NeedsFunction {
				s.Gap = p.judge.GapOf(refusal)
			}
			return nil
		}
		if err != nil {
			return err
		}
		inputs = append(inputs, found...)
	}
	return p.sketchOver(ctx, s, inputs)
}

// sketchBeside sketches a job that reads what a plan over stand-ins does, and some tables of which that shows nothing.
func (p *Planner) sketchBeside(ctx context.Context, s *hive.Statement, a answer, unseen []string) error {
	job, err := p.Inputs.jobOf(ctx, s, a.plan)
	if err != nil {
		return err
	}
	inputs := ofTables(job.Inputs)
	for _, name := range unseen {
		table, err := p.Tables.Get(ctx, name)
		if !slices.Contains(a.cover.Made, name) {
			table, err = p.Catalog.Tables.Find(ctx, name)
		}
		if table == nil {
			return err
		}
		inputs = append(inputs, &hive.Input{Table: table})
		p.Tables.ApplyWrites(inputs[len(inputs)-1])
	}
	return p.sketchOver(ctx, s, inputs)
}

func (p *Planner) sketchInputs(ctx context.Context, name string, filtered bool, depth int) ([]*hive.Input, error) {
	made := p.Tables.Own(name)
	if made != nil && made.View != nil && depth > 0 {
		var inputs []*hive.Input
		for _, under := range made.View.Reads {
			found, err := p.sketchInputs(ctx, under, filtered, depth-1)
			if err != nil {
				return nil, err
			}
			inputs = append(inputs, found...)
		}
		return inputs, nil
	}
	if made != nil && made.Files != "" {
		inputs, err := p.Inputs.Read(ctx, made.Files, "")
		for _, input := range inputs {
			p.Tables.ApplyWrites(input)
		}
		return inputs, err
	}
	table, err := p.Tables.Get(ctx, name)
	if err != nil {
		return nil, err
	}
	inputs := []*hive.Input{{Table: table}}
	// A script that fills partitions and then filters the table is after those.
	wantsOwn := table != nil && made.Gains() && filtered && len(table.PartitionColumns) > 0
	if table == nil || made == nil || made.Definition == nil && !wantsOwn {
		if inputs, err = p.Inputs.Read(ctx, name, ""); err != nil {
			return nil, err
		}
	}
	for _, input := range inputs {
		p.Tables.ApplyWrites(input)
	}
	return inputs, nil
}

// sketchOver gives the statement a job that scans the inputs, and shuffles for
// each insert whose clauses call for it.
func (p *Planner) sketchOver(ctx context.Context, s *hive.Statement, inputs []*hive.Input) error {
	mapReduce := s.Untuned.Engine() == conf.MR
	plan := &hive.Plan{Stages: []hive.Stage{{Name: "map", Job: 1}}}
	for scan, input := range inputs {
		plan.Scans = append(plan.Scans, hive.Scan{Table: input.Table, Partitions: input.Partitions, ColumnShare: 1})
		if scan > 0 && !mapReduce {
			plan.Stages = append(plan.Stages, hive.Stage{Name: "map", Job: 1})
		}
		stage := &plan.Stages[len(plan.Stages)-1]
		stage.Scans = append(stage.Scans, scan)
	}
	for at := range plan.Stages {
		for i, clause := range s.Command.Inserts {
			sink := hive.Sink{Insert: i}
			for _, scan := range plan.Stages[at].Scans {
				sink.Feeds = append(sink.Feeds, sketchFeed(s, i, scan, inputs[scan].Table))
			}
			if clause.Join && !clause.Union && !slices.Contains(clause.Selected, "*") {
				borrowColumns(s, i, sink.Feeds, inputs)
			}
			if len(inputs) == 0 {
				sink.Feeds = []hive.Feed{sketchFeed(s, i, 0, &hive.Table{})}
				sink.Feeds[0].Flow = hive.Flow{Rows: 1, Width: 1, MaxRows: max(int64(len(build.Rows(s.Command, i))), 1)}
			}
			plan.Stages[at].Sinks = append(plan.Stages[at].Sinks, sink)
		}
	}
	for i, clause := range s.Command.Inserts {
		if clause.GroupBy || clause.Join || clause.OrderBy || clause.SortBy || clause.DistributeBy || clause.Limit {
			plan = plan.Redistributed(i, sketchFanout(clause, s.Inserts[i]), false, mapReduce)
			plan.Stages[len(plan.Stages)-1].Shuffle.Single = clause.OrderBy || clause.Limit
			plan.Stages[len(plan.Stages)-1].Shuffle.Optional = clause.Join && !clause.GroupBy && !clause.DistributeBy
		}
	}
	s.Job = &hive.Job{Plan: withBuckets(s, plan, question{}), Inputs: inputs, Sketched: true}
	if err := p.Inputs.fillValues(ctx, s.Job); err != nil {
		return err
	}
	return p.planSorting(ctx, s, question{})
}

// lastSelected returns the expressions that give an insert's n dynamic columns.
func lastSelected(clause hql.Insert, source *hive.Table, n int) []string {
	var items []string
	for i, text := range clause.SelectedText {
		if clause.Selected[i] == "*" {
			items = slices.Concat(items, source.Columns, source.PartitionColumns)
		} else {
			items = append(items, text)
		}
	}
	if len(items) < n {
		return make([]string, n)
	}
	return items[len(items)-n:]
}

func sketchFeed(s *hive.Statement, insert, scan int, source *hive.Table) hive.Feed {
	written := s.Command.Inserts[insert]
	feed := hive.Feed{Flow: hive.Flow{
		Scans: []int{scan}, Rows: 1, Width: 1, Reshaped: true,
		Shrinks: s.Command.HasWhere || written.GroupBy || written.Join || written.Limit, Grows: written.Join,
	}}
	for _, text := range lastSelected(written, source, len(s.Inserts[insert].DynamicColumns)) {
		value := hive.Expr{Text: "«?»", Opaque: true}
		if column := hql.PlainColumn(text); clause.IsConstant(text) && !written.Union {
			value = hive.Expr{Text: text}
		} else if column != "" && (source.IsPartitionColumn(column) || slices.Contains(source.Columns, column)) {
			value = hive.Column{Scan: scan, Name: column}.Expr()
		}
		feed.Columns = append(feed.Columns, value)
	}
	return feed
}

// borrowColumns gives the feeds of a join the partition values that come from
// its other tables.
func borrowColumns(s *hive.Statement, insert int, feeds []hive.Feed, inputs []*hive.Input) {
	for scan, input := range inputs {
		for column, value := range sketchFeed(s, insert, scan, input.Table).Columns {
			for i := range feeds {
				if feed := &feeds[i]; feed.Columns[column].Opaque && !value.Opaque {
					feed.Columns[column], feed.Scans = value, append(feed.Scans, scan)
				}
			}
		}
	}
}

// sketchFanout returns 1 where an insert distributes by its partition columns alone.
func sketchFanout(clause hql.Insert, insert hive.Insert) int64 {
	from := max(len(clause.Selected)-len(insert.DynamicColumns), 0)
	for _, key := range clause.DistributeKeys {
		same := func(text string) bool { return strings.EqualFold(text, key) }
		if !slices.ContainsFunc(slices.Concat(clause.Selected[from:], clause.SelectedText[from:], insert.DynamicColumns), same) {
			return 0
		}
	}
	return min(int64(len(clause.DistributeKeys)), 1)
}

// ofTables leaves out the inputs of stand-ins.
func ofTables(inputs []*hive.Input) []*hive.Input {
	return slices.DeleteFunc(inputs, func(input *hive.Input) bool { return input.Table.Name == "" })
}

// Copying gives a statement the map-only job that copies the inputs to its target, if it has one.
func (p *Planner) Copying(ctx context.Context, s *hive.Statement, inputs []*hive.Input) error {
	err := p.sketchOver(ctx, s, inputs)
	for _, job := range []*hive.Job{s.Job, s.Sorted} {
		if job != nil {
			job.Sketched = false // The job is ours to define, so nothing is guessed.
		}
	}
	return err
}
