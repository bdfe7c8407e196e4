package facts

import (
	"context"
	"unicode/utf8"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Inputs returns what a query on a table reads: one input, or those under a view.
func (in *Source) Inputs(ctx context.Context, name hql.TableName, where string) ([]*hive.Input, error) {
	r, err := in.newDryRun(ctx, Request{})
	if err != nil {
		return nil, err
	}
	inputs, _, err := r.named(ctx, []hql.TableName{name}, where)
	return inputs, err
}

// predicate fills in and checks the value of --where.
func (r *dryRun) predicate(ctx context.Context, where string) (string, error) {
	if where == "" {
		return "", nil
	}
	filled, err := r.substitute(ctx, where, false)
	switch {
	case err != nil:
		return "", err
	case len(filled.unresolved) > 0:
		return "", catalog.Refuse("--where: %s has no value: give one with --hivevar", filled.unresolved[0])
	case !utf8.ValidString(filled.text):
		return "", catalog.Refuse("--where: the text is not UTF-8")
	}
	if err := clause.CheckPredicate(filled.text); err != nil {
		return "", catalog.Refuse("--where: %v", err)
	}
	return filled.text, nil
}

// named returns the inputs of some tables, and the filter as it was sent.
func (r *dryRun) named(ctx context.Context, names []hql.TableName, where string) (inputs []*hive.Input, _ string, err error) {
	if where, err = r.predicate(ctx, where); err == nil && r.Catalog.IsOffline() {
		err = catalog.Refuse("reading a table needs a server or a snapshot")
	}
	for at := 0; at < len(names) && err == nil; at++ {
		var found []*hive.Input
		found, err = r.plans.Inputs.Read(ctx, r.Session.Qualify(names[at]), where)
		inputs = append(inputs, found...)
	}
	return inputs, where, err
}

// Tables returns the facts of a job that reads the tables and, if into is not
// nil, copies them there, each partition column from the column of its name.
func (in *Source) Tables(ctx context.Context, names []hql.TableName, where string, into *hql.TableName) ([]hive.Statement, error) {
	r, err := in.newDryRun(ctx, Request{})
	if err != nil {
		return nil, err
	}
	inputs, where, err := r.named(ctx, names, where)
	if err != nil {
		return nil, err
	}
	var target *hive.Insert
	if into != nil {
		table, err := r.Tables.Get(ctx, r.Session.Qualify(*into))
		if err != nil {
			return nil, err
		}
		if table == nil {
			return nil, catalog.Refuse("table %s does not exist", r.Session.Qualify(*into))
		}
		target = &hive.Insert{Target: into.Written, Table: table, DynamicColumns: append([]string{}, table.PartitionColumns...)}
		if len(names) == 1 {
			r.counter.ProbeAs(hql.Parse(build.InsertColumns(table.Name, table.PartitionColumns, r.Session.Qualify(names[0]), build.UserFilter(where))))
		}
	}
	traits, err := r.plans.Views.Traits(ctx, hql.Command{Reads: names})
	if err != nil {
		return nil, err
	}
	return r.copying(ctx, inputs, target, traits)
}

// Numbers returns the facts of a job over one or more files of equal size.
func (in *Source) Numbers(files, bytes int64) ([]hive.Statement, error) {
	ctx := context.Background()
	r, err := in.newDryRun(ctx, Request{})
	if err != nil {
		return nil, err
	}
	return r.copying(ctx, []*hive.Input{{
		Table:       &hive.Table{Format: hive.Text, Storage: hive.DefaultStorage(hive.Text)},
		Partitions:  []hive.Partition{{}},
		Directories: []hive.Directory{{Contents: hive.Contents{Files: files, Bytes: bytes}, Origin: hive.FromFlags}},
	}}, nil, hql.Traits{})
}

// copying returns the facts of a map-only job that copies the inputs to the
// target. Without one it only reads, unless the user gave a partition count.
func (r *dryRun) copying(ctx context.Context, inputs []*hive.Input, target *hive.Insert, traits hql.Traits) ([]hive.Statement, error) {
	s := r.account.begin(hive.NoIndex, hql.Position{})
	s.Traits, s.Submission = traits, r.Session.Submission(ctx, s.Untuned)
	if target == nil && r.source.options.Partitions > 0 {
		target = &hive.Insert{DynamicColumns: []string{"partition"}}
	}
	if target != nil {
		s.Inserts = []hive.Insert{*target}
		s.Command.Inserts = []hql.Insert{{Selected: target.DynamicColumns, SelectedText: target.DynamicColumns}}
	}
	if err := r.plans.Copying(ctx, &s, inputs); err != nil {
		return nil, err
	}
	err := r.counter.Partitions(ctx, &s, 0)
	return []hive.Statement{s}, err
}
