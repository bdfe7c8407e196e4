package script

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/internal/lex"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/hive/script/internal/shell"
)

const giveVariables = "give what it lacks with --hivevar NAME=VALUE, or under variables in .hiveset.yaml"

// wrapper is a shell script whose calls of Hive are being turned into sessions.
type wrapper struct {
	*File
	batch *batch
	// added holds the files of HQL that only this script has named.
	added []*File
	// written holds the statements as they read without the user's variables.
	written []hql.Statement
	lines   []string
	// tally counts the statements of all the calls, which are held together.
	tally lex.Tally
}

var clientName = regexp.MustCompile(`(?i)hive|beeline`)

// readWrapper returns a shell script's file, and those that it adds to the batch.
func (b *batch) readWrapper(source Source) []*File {
	w := &wrapper{File: &File{Source: source}, batch: b}
	calls, err := w.calls(b.variablesOf(w.Name))
	if err != nil && (!w.Found || clientName.Match(bytes.ReplaceAll(w.Text, []byte{0}, nil))) { // Also in UTF-16.
		w.Err = &fileError{w.Name, placed(err, beginning)}
		return []*File{w.File}
	}
	if len(calls) == 0 {
		return nil
	}
	w.readAsWritten()
	for _, call := range calls {
		if w.add(call); w.Err != nil {
			w.Sessions = nil
			break
		}
	}
	return append([]*File{w.File}, w.added...)
}

func (w *wrapper) calls(variables map[string]string) ([]shell.Call, error) {
	return shell.Read(w.Text, shell.Options{
		Name: w.Name, Variables: variables,
		ReadFile: func(name string) ([]byte, error) { return ReadIncluded(w.find(name)) },
	})
}

// find returns a path as it is if that exists, and else as from the script's directory if that does.
func (w *wrapper) find(path string) string {
	candidates := []string{path}
	if !filepath.IsAbs(path) {
		candidates = append(candidates, filepath.Join(filepath.Dir(w.Name), path))
	}
	for _, candidate := range candidates {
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
			w.batch.secrets.Note(conf.Pair{Key: match[1], Value: match[2]})
		}
	}
	calls, _ := w.calls(nil) // Without calls, each statement has the digest of no text.
	for _, call := range calls {
		if script, fault := readExcerpt(call.SQL, false); fault == nil && len(w.written) < lex.MaxStatements {
			w.written = append(w.written, script.Statements...)
		}
	}
	w.written = inFileOrder(w.written)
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
		w.Gaps[len(w.Gaps)-1].Broken = true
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
			w.Gaps[len(w.Gaps)-1].Broken = true
		} else if w.admits(call, script) {
			s := w.sessionOf(call, w.Name)
			s.Script, s.Stored, s.written = script, script, w.written
			w.Sessions = append(w.Sessions, s)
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
	f := w.batch.scripts[realPath(name)]
	if f == nil {
		text, err := ReadIncluded(name)
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err
		}
		if err != nil {
			w.addGap(call.At, fmt.Sprintf("%s: %v", call.File, err), "check it where that file can be read")
			return
		}
		f = &File{Source: Source{Name: name, Text: text}}
		w.batch.scripts[realPath(name)], w.added = f, append(w.added, f)
	}
	w.batch.called[f] = true
	if s := w.sessionOf(call, w.Name, name); w.batch.addSession(f, s) && !w.admits(call, s.Script) {
		f.Sessions = f.Sessions[:len(f.Sessions)-1]
	}
}

// admits counts a call's statements, and reports whether the calls so far are within the limits of one script.
func (w *wrapper) admits(call shell.Call, script *hql.Script) bool {
	for _, s := range script.Statements {
		if err := w.tally.Add(s.Text); err != nil {
			w.Err = &fileError{w.Name, &hql.Error{Position: call.At, Message: "with all its calls, " + err.Error()}}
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
	w.Gaps = append(w.Gaps, Gap{Error: hql.Error{Position: at, Message: message}, Remedy: remedy, Written: written})
}

// sessionOf returns the session that a call opens. An argument whose value is not known leaves the user's in force.
func (w *wrapper) sessionOf(call shell.Call, files ...string) *Session {
	given, known := w.batch.variablesOf(files...), call
	known.HiveVars = slices.DeleteFunc(slices.Clone(call.HiveVars), func(p conf.Pair) bool {
		_, isGiven := given[p.Key]
		return isGiven && strings.Contains(p.Value, "${") || strings.Contains(p.Value, "${"+p.Key+"}")
	})
	known.Unknown = slices.DeleteFunc(slices.Clone(call.Unknown), func(name string) bool {
		_, isGiven := given[name]
		return isGiven
	})
	known.HiveConf, known.InitFiles = nil, nil
	for _, p := range call.HiveConf {
		if !strings.Contains(p.Value, "${") {
			known.HiveConf = append(known.HiveConf, p)
		} else if conf.Lookup(p.Key) != nil {
			w.note(call.At, "the call sets "+p.Key+" to "+p.Value+", which is not known, so it is checked without that", giveVariables)
		}
	}
	for _, name := range call.InitFiles {
		known.InitFiles = append(known.InitFiles, w.find(name))
	}
	return &Session{Files: files, Call: &known}
}
