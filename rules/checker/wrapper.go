package checker

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/hive/script/shell"
)

// wrapper is a shell script whose calls of Hive are being turned into runs.
type wrapper struct {
	Source
	checker *Checker
	file    *file
	// scripts holds the batch's files of HQL by their real paths, and added those that only this script has named.
	scripts map[string]*hqlFile
	added   []*file
	// written holds the statements as they read without the user's variables.
	written []hql.Statement
	lines   []string
	// tally counts the statements of all the calls, which are held together.
	tally hql.Tally
}

// readWrapper returns a shell script's file, and those that it adds to the batch.
func (c *Checker) readWrapper(source Source, scripts map[string]*hqlFile) []*file {
	w := &wrapper{Source: source, checker: c, file: &file{name: source.Name, isShell: true}, scripts: scripts}
	calls, err := w.calls(c.variablesOf(c.startOf(w.Name)))
	if err != nil && (!w.Found || w.mentionsHive()) {
		fault := placed(err, hql.Position{Line: 1, Column: 1})
		w.file.unreadable = badInput("%s:%d:%d: %s", w.Name, fault.Line, fault.Column, fault.Message)
		return []*file{w.file}
	}
	if len(calls) == 0 {
		return nil
	}
	w.readAsWritten()
	for _, call := range calls {
		if w.add(call); w.file.unreadable != nil {
			w.file.runs = nil
			break
		}
	}
	return append([]*file{w.file}, w.added...)
}

func (w *wrapper) calls(variables map[string]string) ([]shell.Call, error) {
	return shell.Read(w.Text, shell.Options{
		Name: w.Name, Variables: variables,
		ReadFile: func(name string) ([]byte, error) { return readIncluded(w.find(name)) },
	})
}

// find returns a path as it is if that exists, and else as from the script's directory if that does.
func (w *wrapper) find(path string) string {
	for _, candidate := range []string{path, pathList{path}.from(filepath.Dir(w.Name))[0]} {
		if _, err := os.Stat(candidate); err == nil {
			return filepath.Clean(candidate)
		}
	}
	return path
}

var (
	lineEnd         = regexp.MustCompile(`\r\n?|\n`)
	shellAssignment = regexp.MustCompile(`(\w+)=('[^'\n]*'|"[^"$\x60\n]*"|[^\s'"$\x60;()]+)`)
	// The reader makes up names for unknown values, and an edit elsewhere may change them.
	unknownValue = regexp.MustCompile(`\$\{[^{}]*\}`)
)

// shortestPassword keeps a counter such as pass=1 from masking that figure in every message.
const shortestPassword = 6

// readAsWritten finds the text for digests, which must depend neither on the user's variables nor on a password.
func (w *wrapper) readAsWritten() {
	var secrets conf.Secrets
	for _, match := range shellAssignment.FindAllStringSubmatch(string(w.Text), -1) {
		secrets.Note(conf.Pair{Key: match[1], Value: match[2]})
		if len(match[2]) >= shortestPassword {
			w.checker.config.Secrets.Note(conf.Pair{Key: match[1], Value: match[2]})
		}
	}
	calls, _ := w.calls(nil) // Without calls, each statement has the digest of no text.
	for _, call := range calls {
		if script, fault := readExcerpt(call.SQL, false); fault == nil && len(w.written) < hql.MaxStatements {
			w.written = append(w.written, script.Statements...)
		}
	}
	w.written = writtenIn(&hql.Script{Statements: w.written})
	for i, s := range w.written {
		w.written[i].Text = unknownValue.ReplaceAllLiteralString(secrets.Mask(s.Text), "${}")
	}
	w.lines = lineEnd.Split(secrets.Mask(strings.TrimPrefix(string(w.Text), "\uFEFF")), -1)
}

func (w *wrapper) add(call shell.Call) {
	switch lost := lostVariable(call); {
	case lost != "":
		w.addGap(call.At, "bash fills in ${"+lost+"} before Hive can, and the script gives it no value",
			`write \$ for its $, or put the SQL in single quotes`)
		w.file.gaps[len(w.file.gaps)-1].broken = true
	case call.Unread != "":
		w.addGap(call.At, call.Unread, "")
	case strings.Contains(call.File, "${"):
		w.addGap(call.At, "the name of its script, "+call.File+", is not known", giveVariables)
	case strings.Contains(call.Database, "${"):
		w.addGap(call.At, "its database, "+call.Database+", is not known", giveVariables)
	case call.File != "":
		w.addFile(call)
	default:
		if script, fault := readExcerpt(call.SQL, false); fault != nil {
			w.addGap(fault.Position, fault.Message, "")
			w.file.gaps[len(w.file.gaps)-1].broken = true
		} else if w.admits(call, script) {
			w.file.addRun(&run{script: script, start: w.startOf(call, w.Name), written: w.written}, nil)
		}
	}
}

// lostVariable returns a variable of Hive's that bash takes for its own, or "".
func lostVariable(call shell.Call) string {
	for _, name := range call.Unset {
		// To bash, ${hivevar:x} is a part of the variable hivevar.
		if namespace, _, isPart := strings.Cut(name, "_output"); isPart && (namespace == "hivevar" || namespace == "hiveconf") {
			return namespace + ":..."
		}
		if slices.ContainsFunc(call.HiveVars, func(p conf.Pair) bool { return p.Key == name }) {
			return name
		}
	}
	return ""
}

func (w *wrapper) addFile(call shell.Call) {
	name := w.find(call.File)
	script := w.scripts[realPath(name)]
	if script == nil {
		text, err := readIncluded(name)
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err
		}
		if err != nil {
			w.addGap(call.At, fmt.Sprintf("%s: %v", call.File, err), "check it where that file can be read")
			return
		}
		script = &hqlFile{Source: Source{Name: name, Text: text}, file: &file{name: name}}
		w.scripts[realPath(name)], w.added = script, append(w.added, script.file)
	}
	before := len(script.file.runs)
	if script.runWith(w.checker, w.startOf(call, w.Name, name)); len(script.file.runs) > before && !w.admits(call, script.file.runs[before].script) {
		script.file.runs = script.file.runs[:before]
	}
}

// admits counts a call's statements, and reports whether the calls so far are within the limits of one script.
func (w *wrapper) admits(call shell.Call, script *hql.Script) bool {
	for _, s := range script.Statements {
		if err := w.tally.Add(s.Text); err != nil {
			w.file.unreadable = badInput("%s:%d:%d: with all its calls, %v", w.Name, call.At.Line, call.At.Column, err)
			return false
		}
	}
	return true
}

func (w *wrapper) addGap(at hql.Position, why, remedy string) {
	w.note(at, "the call is not checked: "+why, remedy)
}

// notForDigests matches a password among a call's arguments, and a comment after them.
var notForDigests = regexp.MustCompile(`\s-p\s*(?:'[^']*'|"[^"]*"|\S+)|(?i:password)=\S*|\s#.*`)

func (w *wrapper) note(at hql.Position, message, remedy string) {
	line := w.lines[min(max(at.Line, 1), len(w.lines))-1]
	// As HQL, the first --flag would begin a comment.
	written := strings.ReplaceAll(notForDigests.ReplaceAllString(line, ""), "-", "")
	w.file.gaps = append(w.file.gaps, gap{at: at, message: message, remedy: remedy, digest: digestOf(written, "")})
}

// startOf returns a call's start: that of the named scripts, with the call's own
// arguments on top. An argument whose value is not known leaves the user's in force.
func (w *wrapper) startOf(call shell.Call, scripts ...string) starter {
	project := w.checker.startOf(scripts...)
	given := w.checker.variablesOf(project)
	variables := slices.DeleteFunc(slices.Clone(call.HiveVars), func(p conf.Pair) bool {
		_, isGiven := given[p.Key]
		return isGiven && strings.Contains(p.Value, "${") || strings.Contains(p.Value, "${"+p.Key+"}")
	})
	unknown := slices.DeleteFunc(slices.Clone(call.Unknown), func(name string) bool {
		_, isGiven := given[name]
		return isGiven
	})
	var settings []conf.Pair
	for _, p := range call.HiveConf {
		if !strings.Contains(p.Value, "${") {
			settings = append(settings, p)
		} else if conf.Lookup(p.Key) != nil {
			w.note(call.At, "the call sets "+p.Key+" to "+p.Value+", which is not known, so it is checked without that", giveVariables)
		}
	}
	initFiles := make([]string, len(call.InitFiles))
	for i, name := range call.InitFiles {
		initFiles[i] = w.find(name)
	}
	return func(o *facts.Options) {
		project(o)
		o.Unknown = unknown
		o.HiveCLI, o.Database = call.HiveCLI, cmp.Or(call.Database, o.Database)
		o.HiveVars, o.HiveConf, o.InitFiles = append(o.HiveVars, variables...), append(o.HiveConf, settings...), append(o.InitFiles, initFiles...)
	}
}
