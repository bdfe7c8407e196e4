// Package transcript records what a HiveServer2 answers, and gives those answers again over Thrift.
package transcript

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// question is a statement, with all of its session's state that bears on the answer.
type question struct {
	SQL   string `json:"sql"`
	State string `json:"state,omitempty"`
}

type answer struct {
	// Refused is set if the statement did not compile, and Failed if it did not finish.
	Refused *failure   `json:"refused,omitempty"`
	Failed  *failure   `json:"failed,omitempty"`
	Columns [][]string `json:"columns,omitempty"`
	Log     []string   `json:"log,omitempty"`
}

type failure struct {
	Code    int32  `json:"code"`
	Message string `json:"message"`
}

func (a answer) ok() bool { return a.Refused == nil && a.Failed == nil }

// edited returns a copy with each text changed.
func (a answer) edited(change func(string) string) (b answer) {
	all := func(texts []string) (changed []string) {
		for _, text := range texts {
			changed = append(changed, change(text))
		}
		return changed
	}
	of := func(f *failure) *failure {
		if f == nil {
			return nil
		}
		return &failure{f.Code, change(f.Message)}
	}
	for _, column := range a.Columns {
		b.Columns = append(b.Columns, all(column))
	}
	b.Refused, b.Failed, b.Log = of(a.Refused), of(a.Failed), all(a.Log)
	return b
}

// exchange holds the answers to a question in the order in which they came. The last stands for all later ones.
type exchange struct {
	question
	Answers []answer `json:"answers"`

	asked int
}

func read(path string) (exchanges []*exchange, _ error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		err = json.NewDecoder(text).Decode(&exchanges)
	}
	return exchanges, err
}

func write(path string, exchanges []*exchange) error {
	var data bytes.Buffer
	text, _ := gzip.NewWriterLevel(&data, gzip.BestCompression)
	encoder := json.NewEncoder(text)
	encoder.SetIndent("", " ")
	encoder.SetEscapeHTML(false)
	return errors.Join(encoder.Encode(exchanges), text.Close(), os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, data.Bytes(), 0o600))
}

// settings holds the lines that SET or SET -v prints, by key. They are thousands, so a
// transcript keeps only those that differ from a fresh session's, and "-KEY" for each that is gone.
type settings map[string]string

func settingsIn(lines []string) settings {
	s := settings{}
	for _, line := range lines {
		// Those of the JVM and its environment describe the machine.
		if key, _, _ := strings.Cut(line, "="); !strings.HasPrefix(key, "env:") && !strings.HasPrefix(key, "system:") {
			s[key] = line
		}
	}
	return s
}

func (s settings) lines() []string { return slices.Sorted(maps.Values(s)) }

func (s settings) changesTo(lines []string) []string {
	changes := settingsIn(lines)
	for key, line := range s {
		if now, listed := changes[key]; !listed {
			changes[key] = "-" + key
		} else if now == line {
			delete(changes, key)
		}
	}
	return changes.lines()
}

func (s settings) after(changes []string) []string {
	all := maps.Clone(s)
	for key, line := range settingsIn(changes) {
		if gone, is := strings.CutPrefix(key, "-"); is {
			delete(all, gone)
		} else {
			all[key] = line
		}
	}
	return all.lines()
}
