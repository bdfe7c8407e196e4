package relay

import (
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
)

func TestWhichStatementsMayHaveAnEffectBeforeAnyMove(t *testing.T) {
	const (
		insert, create = "INSERT INTO t SELECT * FROM s", "CREATE TABLE t AS SELECT * FROM s"
		newTable       = "a new table that may be transactional"
	)
	type change = func(s *hive.Statement, target *hive.Table)
	plain := func(*hive.Statement, *hive.Table) {}
	acid := func(_ *hive.Statement, t *hive.Table) { t.Transactions = hive.FullACID }
	insertOnly := func(_ *hive.Statement, t *hive.Table) { t.Transactions = hive.InsertOnly }
	noTable := func(s *hive.Statement, _ *hive.Table) { s.Inserts[0].Table = nil }
	hive3, hive4 := transactions{major: 3, managed: true}, transactions{major: 4, managed: true, direct: true}
	for name, c := range map[string]struct {
		sql     string
		change  change
		session transactions
		want    string
	}{
		"an insert":          {insert, plain, hive4, ""},
		"a query":            {"SELECT count(*) FROM s", plain, hive4, ""},
		"a user's function":  {"INSERT INTO t SELECT own(id) FROM s", plain, hive4, ""},
		"a directory":        {"INSERT OVERWRITE DIRECTORY '/out' SELECT * FROM s", noTable, hive4, ""},
		"TRANSFORM":          {"INSERT INTO t SELECT TRANSFORM (id) USING 'post' FROM s", plain, hive4, "TRANSFORM"},
		"reflect":            {"SELECT reflect('a', 'b', id) FROM s", plain, hive4, "reflect()"},
		"no plan":            {insert, func(s *hive.Statement, _ *hive.Table) { s.Job = nil }, hive4, "without a plan"},
		"a guessed plan":     {insert, func(s *hive.Statement, _ *hive.Table) { s.Job.Sketched = true }, hive4, "without a plan"},
		"an unknown target":  {insert, noTable, hive4, "how t is stored is not known"},
		"a handler's table":  {insert, func(_ *hive.Statement, t *hive.Table) { t.Format = hive.Unfamiliar }, hive4, "storage handler"},
		"an Iceberg table":   {insert, func(_ *hive.Statement, t *hive.Table) { t.Format = hive.Iceberg }, hive4, "storage handler"},
		"an output format":   {insert, func(_ *hive.Statement, t *hive.Table) { t.Storage.OutputFormat = "own.Mailer" }, hive4, "output format of db.t"},
		"a handler's source": {insert, func(s *hive.Statement, _ *hive.Table) { s.Job.Inputs[0].Table.Format = hive.Unfamiliar }, hive4, "input format of db.s"},

		"ACID through staging":        {insert, acid, hive3, ""},
		"ACID in place on Hive 3":     {insert, acid, transactions{major: 3, managed: true, direct: true}, "db.t is written in place"},
		"insert-only on Hive 3":       {insert, insertOnly, hive3, "db.t is written in place"},
		"ACID on Hive 4":              {insert, acid, hive4, ""},
		"insert-only on Hive 4":       {insert, insertOnly, hive4, ""},
		"a new ACID table":            {create, acid, hive4, newTable},
		"a new table of either kind":  {create, plain, hive4, newTable},
		"a new external table":        {create, func(_ *hive.Statement, t *hive.Table) { t.External = true }, hive4, ""},
		"a new table without ACID on": {create, plain, transactions{major: 4, direct: true}, ""},
	} {
		target := &hive.Table{Name: "db.t", Format: hive.ORC, Storage: hive.DefaultStorage(hive.ORC)}
		s := &hive.Statement{Command: hql.Parse(c.sql), Job: &hive.Job{Inputs: []*hive.Input{{Table: &hive.Table{Name: "db.s", Format: hive.Text}}}}}
		if s.Traits = s.Command.Traits; len(s.Command.Inserts) > 0 {
			s.Inserts = []hive.Insert{{Target: "t", Table: target}}
		}
		c.change(s, target)
		w := &Watch{earlyEffect: earlyEffect(s, func() transactions { return c.session })}
		if got := w.Effect(recordedEnding(t, "branch_queued")); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func TestACauseIsOneShortLineWithoutSecrets(t *testing.T) {
	secrets := &conf.Secrets{}
	secrets.Note(conf.Pair{Key: "db_password", Value: "correcthorse"})
	for message, want := range map[string]string{
		"Error while processing statement: FAILED: row correcthorse\n\tat a.b": "row ***",
		strings.Repeat("é", 295) + " correcthorse and more":                    strings.Repeat("é", 295) + " *** ...",
	} {
		if got := Cause(hive.Ending{Message: message}, secrets); got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
}
