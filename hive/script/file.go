package script

import (
	"cmp"
	"slices"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/hive/script/internal/shell"
)

// File is a source with each way in which Hive runs it. A shell script's sessions may follow each other.
type File struct {
	Source
	Sessions []*Session
	Gaps     []Gap
}

// Gap is a part of a file whose statements are not known.
type Gap struct {
	hql.Error
	Remedy string
	// Written is the statement or the call there, without a password.
	Written string
	// Broken is true where Hive could not read it either, whatever is given.
	Broken bool
	// Assumed is true where the statements are read, with a value that may be wrong.
	Assumed bool
}

// Session is the statements that one connection sends.
type Session struct {
	// Script holds them at their places in the file.
	Script *hql.Script
	// Stored is the text that blocks go into: Script itself, or the template that gave it.
	// It is nil for a template that is HQL only once it is rendered.
	Stored *hql.Script
	// Files names those whose variables and init files the session starts with.
	Files []string
	// Call, if not nil, is the shell's command that opens the session, with the arguments whose values are known.
	Call *shell.Call

	// written holds the statements before anything was filled in, in the order of their places.
	written []hql.Statement
	// unrendered holds indexes into Script.Statements.
	unrendered map[int]bool
}

// Written returns the statement that a place lies in, or else the first, as the file has it.
func (s *Session) Written(at hql.Position) hql.Statement {
	if s.written == nil {
		s.written = inFileOrder(cmp.Or(s.Stored, s.Script).Statements)
	}
	i, exact := slices.BinarySearchFunc(s.written, hql.Statement{Position: at}, comparePlaces)
	if !exact {
		i = max(i-1, 0)
	}
	if i == len(s.written) {
		return hql.Statement{}
	}
	return s.written[i]
}

// Unrendered reports a statement whose Jinja could not be rendered, which a gap says.
func (s *Session) Unrendered(index int) bool { return s.unrendered[index] }

func comparePlaces(a, b hql.Statement) int {
	return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}

// inFileOrder leaves out the statements of hiveset's blocks. Its result is never nil.
func inFileOrder(statements []hql.Statement) []hql.Statement {
	own := slices.DeleteFunc(append([]hql.Statement{}, statements...), func(s hql.Statement) bool { return s.Generated })
	slices.SortStableFunc(own, comparePlaces)
	return own
}

// Read works out which sessions run each source. A file that only a shell script names follows that script, and
// one that is no business of Hive's is left out.
//
// VariablesOf gives the values that a session of those files starts with. Secrets is told of a shell script's.
// PlainLiterals takes Jinja for text in a script that has it only inside quotes, as Beeline does.
func Read(sources []Source, variablesOf func(files ...string) map[string]string, secrets *conf.Secrets, plainLiterals bool) []*File {
	b := &batch{variablesOf, secrets, plainLiterals, map[string]*File{}, map[*File]bool{}}
	groups := make([][]*File, len(sources))
	var named []*File
	for i, source := range sources {
		if source.Err != nil || !source.IsShell() {
			f := &File{Source: source}
			groups[i], named, b.scripts[realPath(source.Name)] = []*File{f}, append(named, f), f
		}
	}
	for i, source := range sources {
		if groups[i] == nil {
			groups[i] = b.readWrapper(source)
		}
	}
	for _, f := range named {
		if !b.called[f] {
			b.addSession(f, &Session{Files: []string{f.Name}})
		}
	}
	return slices.Concat(groups...)
}

// batch is the files that are read together.
type batch struct {
	variablesOf   func(files ...string) map[string]string
	secrets       *conf.Secrets
	plainLiterals bool
	// scripts holds the files of HQL by their real paths, and called those that a shell script runs.
	scripts map[string]*File
	called  map[*File]bool
}

// addSession gives a session the statements of a file of HQL, and reports whether there are any to give.
func (b *batch) addSession(f *File, s *Session) bool {
	if f.Err != nil && f.fault == nil { // Other variables may mend a fault in the text.
		return false
	}
	var gaps []Gap
	var err error
	s.Stored, err = f.HQL()
	switch s.Script = s.Stored; {
	case err == nil && f.mayHaveJinja() && (s.Stored.IsTemplate() || !b.plainLiterals):
		gaps = s.render(string(f.Text), b.variablesIn(s))
	// Quotes that pair up only within each branch of a template make sense once it is rendered.
	case err != nil && hql.HasTags(string(f.Text)):
		if rendered, doubts, fault := render(string(f.Text), b.variablesIn(s)); fault == nil {
			s.Script = rendered
			gaps = s.gapsOf(doubts)
		}
	}
	if s.Script == nil {
		f.Err = err
		return false
	}
	f.Sessions, f.Gaps = append(f.Sessions, s), append(f.Gaps, gaps...)
	return true
}

func (b *batch) variablesIn(s *Session) map[string]string {
	variables := b.variablesOf(s.Files...)
	if s.Call != nil {
		for _, p := range s.Call.HiveVars {
			variables[p.Key] = p.Value
		}
	}
	return variables
}
