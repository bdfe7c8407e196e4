package checker

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/hiveset/hiveset/hive/script/hql"
)

// Script is a script that has been read, under the name that findings give it.
type Script struct {
	name   string
	parsed *hql.Script
	// template is the text, if it may have Jinja.
	template string
}

// ParseScript reads a script's text. Its error is an [InputError] that names the place.
func ParseScript(name string, text []byte) (*Script, error) {
	parsed, err := hql.Read(text)
	if fault, ok := errors.AsType[*hql.Error](err); ok {
		return nil, badInput("%s:%d:%d: %s", name, fault.Line, fault.Column, fault.Message)
	}
	if err != nil {
		return nil, badInput("%s: %w", name, err)
	}
	script := &Script{name: name, parsed: parsed}
	if parsed.IsTemplate() || bytes.Contains(text, []byte("{{")) || jinjaTag.Match(text) {
		script.template = string(text)
	}
	return script, nil
}

// IsTemplate reports whether the script has Jinja outside its quotes.
func (s *Script) IsTemplate() bool { return s.parsed.IsTemplate() }

// readIncluded reads an init file, or one that a script runs, from where Beeline would.
func readIncluded(path string) ([]byte, error) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, _ := os.UserHomeDir()
		path = filepath.Join(home, rest)
	}
	// A script may name a device or a pipe, whose reading would never end or would take what is meant for Beeline.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	return readAtMost(path, hql.MaxScriptBytes+1)
}

func readAtMost(path string, bytes int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, bytes))
}
