package checker

import (
	"maps"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/script"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// noteReruns says of each statement of a stored script what another run may change.
func noteReruns(session *script.Session, statements []hive.Statement) {
	stored := func(s hql.Statement) string {
		if session.Script.IsTemplate() && !s.Generated {
			return session.Written(s.Position).Text
		}
		return s.Text
	}
	jobs, lastJob, lastBlock := map[int]*hive.Statement{}, hive.NoIndex, hive.NoIndex
	for i := range statements {
		jobs[statements[i].Index], lastJob = &statements[i], max(lastJob, statements[i].Index)
	}
	v := variability{constants: map[string]string{}, tables: map[string]bool{}}
	v.branches = slices.ContainsFunc(session.Script.Statements, func(s hql.Statement) bool { return hql.HasTags(stored(s)) })
	for index, statement := range session.Script.Statements {
		if statement.Generated {
			lastBlock = index
			continue
		}
		text := v.withConstants(stored(statement))
		job := jobs[index]
		var written hql.Command
		if job != nil && !hasVariable(text) {
			written = job.Command
		} else {
			written = hql.Parse(text)
		}
		if v.follow(written); job != nil {
			job.Rerun = v.rerunOf(job.Command, written)
			job.Rerun.InShell = session.Call != nil && session.Call.File == ""
		}
	}
	if lastBlock != hive.NoIndex && lastBlock < lastJob {
		jobs[lastJob].Rerun.Unclosed = true
	}
}

// variability follows what a script leaves to its caller's variables.
type variability struct {
	// constants holds the variables that the script itself has set, to the same value in every run.
	constants map[string]string
	// tables holds the names of those that it has made in a form that a variable decides.
	tables             map[string]bool
	database, branches bool
}

func hasVariable(text string) bool {
	return strings.Contains(text, "${") || strings.Contains(text, "{{") || strings.Contains(text, "{%")
}

func (v *variability) withConstants(text string) string {
	filled, _, err := hql.Substitute(text, func(namespace, name string) (string, bool) {
		if namespace == "" {
			namespace = "hivevar"
		}
		value, ok := v.constants[namespace+":"+name]
		return value, ok
	})
	if err != nil {
		return text
	}
	return filled
}

func (v *variability) follow(command hql.Command) {
	switch command.Kind {
	case hql.Set:
		if name := strings.TrimPrefix(command.Key, "hiveconf:"); command.HasValue && !v.branches {
			if !strings.HasPrefix(name, "hivevar:") {
				name = "hiveconf:" + name
			}
			if v.constants[name] = command.Value; hasVariable(command.Value) {
				delete(v.constants, name)
			}
		}
	case hql.Reset, hql.Source, hql.Beeline:
		clear(v.constants)
	case hql.Use:
		v.database = hasVariable(command.Subject().Database)
	case hql.CreateView:
		v.note(command.Table, slices.ContainsFunc(command.Reads, v.varies))
	case hql.CreateTable:
		v.note(command.Table, v.formVaries(command))
		v.database = v.database || hasVariable(command.Subject().Location)
	case hql.AlterTable:
		if command.Subject().RenameTo != nil {
			v.note(*command.Subject().RenameTo, v.varies(command.Table))
		}
	}
}

func (v *variability) note(table hql.TableName, varies bool) {
	if varies {
		v.tables[table.Name] = true
	}
}

func (v *variability) varies(table hql.TableName) bool {
	return hasVariable(table.Name) || v.tables[table.Name]
}

func (v *variability) formVaries(create hql.Command) bool {
	d := create.Subject().Definition
	form := slices.AppendSeq([]string{d.StoredAs, d.StoredBy, d.SerDe, d.Properties[hive.HeaderLines], d.Properties[hive.FooterLines]}, maps.Values(d.SerDeProperties))
	return d.Like != nil && v.varies(*d.Like) || slices.ContainsFunc(form, hasVariable)
}

// rerunOf compares a job as it runs today with its text.
func (v *variability) rerunOf(today, written hql.Command) hive.Rerun {
	targets := written.Targets()
	rerun := hive.Rerun{Branches: v.branches, Source: v.firstVarying(today.Reads, written.Reads), Target: v.firstVarying(today.Targets(), targets)}
	rerun.Database = slices.ContainsFunc(targets, func(t hql.TableName) bool {
		return hasVariable(t.Database) || t.Database == "" && v.database
	})
	return rerun
}

// firstVarying names a table that the text does not spell out. A variable may also hold a whole clause that names one.
func (v *variability) firstVarying(today, written []hql.TableName) string {
	spelt := map[string]bool{}
	for _, table := range written {
		spelt[table.Name] = !v.varies(table)
	}
	if at := slices.IndexFunc(today, func(t hql.TableName) bool { return !spelt[t.Name] }); at >= 0 {
		return today[at].String()
	}
	if at := slices.IndexFunc(written, v.varies); at >= 0 {
		return written[at].String()
	}
	return ""
}
