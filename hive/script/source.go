// Package script turns a file's text into the sessions that Hive would get of it. The file is HQL, a Jinja template
// of HQL, or a shell script that calls Hive. Nothing is run.
package script

import (
	"errors"
	"fmt"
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
