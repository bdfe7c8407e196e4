// Package state follows what a script sets and makes, without running it: settings, variables,
// databases, tables and functions. It asks the catalog only for what those lie on top of.
package state

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// State is what a script has set and made, up to some statement.
type State struct {
	// Catalog tells what that lies on top of.
	Catalog   *catalog.Catalog
	Session   *Session
	Databases *Databases
	Tables    *Tables
	Functions *Functions
	Doubts    *Doubts
}

// New returns the state before a script's first statement.
func New(c *catalog.Catalog, start Start) *State {
	s := &State{Catalog: c, Session: newSession(c, start), Functions: start.Functions.inherited(!c.Lacks().Verdicts), Doubts: &Doubts{}}
	s.Databases = &Databases{catalog: c, session: s.Session, states: map[string]databaseState{}, homes: map[string]string{}}
	s.Tables = &Tables{
		catalog: c, session: s.Session, databases: s.Databases, doubts: s.Doubts,
		changed: map[string]*Table{}, moved: map[string]*Table{}, inserts: map[place]*hive.Insert{},
	}
	return s
}

// Doubts are what statements have left open for those after them.
type Doubts struct {
	// Blind is true after a statement whose effect on tables is not known, and MovesFiles after one that may have made files.
	Blind, MovesFiles bool
	// Unsettled is true after a statement that may have changed the files or statistics of any table.
	Unsettled bool
	AddsJars  bool
	Unread    hive.Unread
}

// Unfollowed reports whether something has run whose effect on tables is not known.
func (d *Doubts) Unfollowed() bool { return d.Blind || d.Unread.File != "" }

// NoteUnread keeps the first file whose statements are not known.
func (d *Doubts) NoteUnread(name, reason string) {
	if d.Unread.File == "" {
		d.Unread = hive.Unread{File: name, Reason: reason, First: true}
	}
}

// Apply follows a statement that is no SET, and runs neither a job nor a file.
func (s *State) Apply(ctx context.Context, command hql.Command, line int) (err error) {
	switch command.Kind {
	case hql.Other:
		s.drop(command.Subject())
	case hql.Reset:
		s.Session.reset(command)
	case hql.Use:
		s.Session.database = command.Subject().Database
	case hql.Beeline, hql.Dfs:
		s.Doubts.MovesFiles, s.Doubts.Unsettled = true, s.Doubts.Unsettled || changesFiles(command)
		s.beeline(command)
	case hql.AddResource:
		if command.Name == "jar" {
			s.Doubts.AddsJars = true
			s.Functions.addJars(command.Value)
		}
	case hql.CreateFunction:
		s.Functions.Create(command)
	case hql.CreateDatabase:
		s.Databases.homes[command.Subject().Database] = command.Subject().Location
		err = s.Databases.create(ctx, command.Subject().Database)
	case hql.CreateTable:
		_, err = s.Tables.Create(ctx, command)
	default:
		if query, columns := command.Layout.ViewQuery(); query != "" {
			view := Text{hql.Parse(query), s.Session.database, columns}
			s.Tables.createView(s.Session.Qualify(command.Table), view)
			return nil
		}
		err = s.Tables.alter(ctx, command, line)
	}
	return err
}

// drop follows the DROP of a database or a function.
func (s *State) drop(subject clause.Subject) {
	switch {
	case subject.Verb != "drop":
	case subject.Object == "function":
		s.Functions.drop(subject.Name.String())
	case subject.Object == "database":
		s.Databases.states[subject.Name.Name] = removed
		maps.DeleteFunc(s.Tables.changed, func(name string, _ *Table) bool { return strings.HasPrefix(name, subject.Name.Name+".") })
	}
}

// beeline follows the Beeline commands that change the session.
func (s *State) beeline(command hql.Command) {
	switch {
	case slices.Contains([]string{"connect", "reconnect", "open"}, command.Name):
		s.Session.connect()
	case slices.Contains([]string{"sql", "all", "call", "go", "properties"}, command.Name):
		s.Doubts.NoteUnread("the command !"+command.Name, "hiveset does not follow it")
	}
}

var readingDFS = clause.WordSet("-ls -lsr -count -du -dus -df -cat -text -head -tail -stat -test -find -checksum -getfacl")

// changesFiles reports whether a dfs or Beeline command may change what a table holds.
func changesFiles(command hql.Command) bool {
	if command.Kind == hql.Dfs {
		return !readingDFS[command.Name]
	}
	return command.Name == "sh"
}

// Provisional reports whether the statements before one may, by running, change what is known of it.
func (s *State) Provisional(job *hive.Statement) bool {
	changed := func(name string) bool { return s.Tables.FilesOf(name) != nil }
	return s.Doubts.Unfollowed() || s.Doubts.Unsettled ||
		slices.Contains([]hive.GapKind{hive.NeedsFunction, hive.ReadsScriptTable, hive.Undecided}, job.Gap.Kind) ||
		slices.ContainsFunc(s.Session.Text(job.Command).Reads(), changed) ||
		job.Job != nil && slices.ContainsFunc(job.Job.Inputs, func(input *hive.Input) bool { return input.Table.Name != "" && changed(input.Table.Name) })
}

// Invalid returns the gap of a statement that Hive would refuse.
func Invalid(format string, args ...any) hive.Gap {
	return hive.Gap{Kind: hive.Rejected, Detail: fmt.Sprintf(format, args...)}
}
