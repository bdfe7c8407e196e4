// Package script turns a file's text into the sessions that Hive would get of it. The file is HQL, a Jinja template
// of HQL, or a shell script that calls Hive. Nothing is run.
package script

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hiveset/hiveset/hive/script/hql"
)

// Source is a file of HQL, a template of it, or a shell script that calls Hive.
type Source struct {
	Name string
	Text []byte
	// Err says why the file cannot be read.
	Err error
	// Found is true for a file that was met in a directory, and so may have nothing to do with Hive.
	Found bool

	// parsed and fault are what came of reading it as HQL.
	parsed *hql.Script
	fault  error
	// rendered is true where Jinja has had its turn.
	rendered bool
}

var shebang = regexp.MustCompile(`^\x{FEFF}?#![ \t]*(?:\S*/)?(?:env[ \t]+(?:-\S+[ \t]+)*)?(?:ba|da)?sh(?:\s|$)`)

// IsShell reports a shell script: by its extension, or without one by its first line.
func (s Source) IsShell() bool {
	extension := strings.ToLower(filepath.Ext(s.Name))
	return s.parsed == nil && (extension == ".sh" || extension == ".bash" || extension == "" && shebang.Match(s.Text))
}

// HQL reads the text as it stands, once, after which it is HQL whatever its name. The error wraps an [*hql.Error].
func (s *Source) HQL() (*hql.Script, error) {
	if s.parsed == nil && s.fault == nil {
		if s.parsed, s.fault = hql.Read(s.Text); s.fault != nil {
			s.fault = &fileError{s.Name, placed(s.fault, hql.Position{})}
		}
	}
	return s.parsed, s.fault
}

// fileError is a fault in a file's text. Its line is 0 where it concerns the whole.
type fileError struct {
	name  string
	fault *hql.Error
}

func (e *fileError) Error() string {
	if e.fault.Line == 0 {
		return e.name + ": " + e.fault.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", e.name, e.fault.Line, e.fault.Column, e.fault.Message)
}

func (e *fileError) Unwrap() error { return e.fault }

var beginning = hql.Position{Line: 1, Column: 1}

// placed returns an error with its own place, or else with the given one.
func placed(err error, at hql.Position) *hql.Error {
	if fault, ok := errors.AsType[*hql.Error](err); ok {
		return fault
	}
	return &hql.Error{Position: at, Message: err.Error()}
}

// FileRunBy returns the file that a SOURCE or a !run names.
func FileRunBy(command hql.Command) (name string, runs bool) {
	if command.Kind == hql.Beeline && command.Name == "run" {
		return strings.Trim(command.Value, `'"`), true
	}
	return command.Value, command.Kind == hql.Source
}

// ReadIncluded reads an init file, or one that a script runs, from where Beeline would.
func ReadIncluded(path string) ([]byte, error) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, _ := os.UserHomeDir()
		path = filepath.Join(home, rest)
	}
	// A script may name a device or a pipe, whose reading would never end or would take what is meant for Beeline.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, hql.MaxScriptBytes+1))
}

// realDirectory returns the one absolute name of a directory, as far as it exists.
func realDirectory(dir string) string {
	if !filepath.IsAbs(dir) {
		// The working directory may be known by a link, above which ".." does not lead.
		working, _ := os.Getwd()
		dir = filepath.Join(resolved(working), dir)
	}
	return resolved(dir)
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// realPath is the same for each way to name a file. A link to a file counts as a file of its own.
func realPath(file string) string {
	return filepath.Join(realDirectory(filepath.Dir(file)), filepath.Base(file))
}

// RelativePath returns the way from a directory to a file, with slashes.
func RelativePath(dir, file string) string {
	file = realPath(file)
	if relative, err := filepath.Rel(realDirectory(dir), file); err == nil {
		file = relative
	}
	return filepath.ToSlash(file)
}
