package checker

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/script"
	"github.com/hiveset/hiveset/hive/script/hql"
)

func TestWhatAnotherRunMayChange(t *testing.T) {
	const block, insert = "-- hiveset:begin v1\nSET a=1;\n-- hiveset:end\n", "INSERT INTO t SELECT * FROM s;\n"
	options := facts.Options{HiveVars: []conf.Pair{
		{Key: "db", Value: "dw"}, {Key: "x", Value: "sales"}, {Key: "full", Value: "dw.sales"}, {Key: "join", Value: "JOIN rates"},
		{Key: "all", Value: "INSERT INTO t SELECT * FROM s"},
	}}
	for text, want := range map[string]hive.Rerun{
		"INSERT INTO t PARTITION (d='${x}') SELECT ${x} FROM ${db}.s": {},
		"INSERT INTO ${db}.t SELECT * FROM s":                         {Database: true},
		"USE {{ db }};" + insert:                                      {Database: true},
		"INSERT INTO dw.${hivevar:x} SELECT * FROM s":                 {Target: "dw.sales"},
		"INSERT INTO `${x}` SELECT * FROM s":                          {Target: "sales"},
		"INSERT INTO ${full} SELECT * FROM s_{{ x }}":                 {Target: "dw.sales", Source: "s_sales"},
		"INSERT INTO t SELECT * FROM sales JOIN ${x}":                 {Source: "${x}"},
		"INSERT INTO t SELECT * FROM s ${join}":                       {Source: "rates"},
		"${all}":                                                      {Target: "t", Source: "s"},
		"SET hivevar:x=t; INSERT INTO ${x} SELECT * FROM s":           {},
		"SET x=t; INSERT INTO ${x} SELECT * FROM ${hiveconf:x}":       {Target: "sales"},
		"SET hivevar:y=${x}; INSERT INTO ${y} SELECT * FROM s":        {Target: "sales"},
		"CREATE VIEW s AS SELECT * FROM ${x};" + insert:               {Source: "s"},
		"CREATE TABLE t LIKE ${x};" + insert:                          {Target: "t"},
		"CREATE TABLE t STORED AS ${x} AS SELECT * FROM s":            {Target: "t"},
		"ALTER TABLE ${x} RENAME TO t;" + insert:                      {Target: "t"},
		"{% if x %}SET a=1;{% endif %}" + insert:                      {Branches: true},
		block + insert:                                                {Unclosed: true},
		block + insert + block:                                        {},
	} {
		parsed, err := hql.Read([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		found, err := facts.Offline(options).Script(t.Context(), facts.Request{File: "load.hql", Script: parsed})
		statements := found.Statements
		if err != nil {
			t.Fatal(err)
		}
		if noteReruns(&script.Session{Script: parsed}, statements); !cmp.Equal(statements[0].Rerun, want) {
			t.Errorf("%s: %+v, want %+v", text, statements[0].Rerun, want)
		}
	}
}
