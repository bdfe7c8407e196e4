package checker

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/script"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Source is a file of HQL, a template of it, or a shell script that calls Hive.
type Source = script.Source

// Script is a source that is HQL, or a template of it.
type Script = Source

// ParseScript reads a script's text, under the name that findings give it. Its error is an [InputError] that names the place.
func ParseScript(name string, text []byte) (*Script, error) {
	source := &Script{Name: name, Text: text}
	if _, err := source.HQL(); err != nil {
		return nil, &InputError{Err: err}
	}
	return source, nil
}

// read returns the sessions of each source. It learns their secrets before any is reported, so that the order of
// the work does not decide what is masked.
func (c *Checker) read(sources ...Source) []*script.File {
	files := script.Read(sources, c.variablesOf, c.config.Secrets, c.config.PlainLiterals)
	for _, f := range files {
		for _, session := range f.Sessions {
			c.sourceFor(session)
			for _, s := range session.Script.Statements {
				if command, ok := hql.ParseCommand(s.Text); ok && command.HasValue && !strings.Contains(command.Value, "{") {
					c.config.Secrets.Note(conf.Pair{Key: strings.TrimPrefix(command.Key, "hiveconf:"), Value: command.Value})
				}
			}
		}
	}
	return files
}

// readOne returns the file of a source that must be HQL, and so has one session.
func (c *Checker) readOne(source *Script) (*script.File, error) {
	if _, err := source.HQL(); err != nil || source.Err != nil {
		return nil, &InputError{Err: cmp.Or(source.Err, err)}
	}
	return c.read(*source)[0], nil
}

func (c *Checker) sourceFor(s *script.Session) *facts.Source { return c.source.Starting(c.startOf(s)) }

// startOf turns the start that all scripts share into a session's own. What the project file gives its files comes
// before the URL's and the caller's own, and the arguments of a shell's call come last.
func (c *Checker) startOf(s *script.Session) func(*facts.Options) {
	own := c.config.Project.startOf(s.Files...)
	return func(o *facts.Options) {
		given := len(c.start.HiveVars) - len(c.config.Project.variables)
		o.HiveVars = slices.Insert(o.HiveVars, len(o.HiveVars)-given, own.variables...)
		o.InitFiles = slices.Insert(o.InitFiles, len(o.InitFiles)-len(c.config.InitFiles), own.initFiles...)
		if call := s.Call; call != nil {
			o.Unknown, o.HiveCLI, o.Database = call.Unknown, call.HiveCLI, cmp.Or(call.Database, o.Database)
			o.HiveVars, o.HiveConf = append(o.HiveVars, call.HiveVars...), append(o.HiveConf, call.HiveConf...)
			o.InitFiles = append(o.InitFiles, call.InitFiles...)
		}
	}
}

// variablesOf returns those that a session of some files starts with, a snapshot's included.
func (c *Checker) variablesOf(files ...string) map[string]string {
	variables := map[string]string{}
	c.source.Starting(func(o *facts.Options) {
		c.startOf(&script.Session{Files: files})(o)
		for _, p := range o.HiveVars {
			variables[p.Key] = p.Value
		}
	})
	return variables
}
