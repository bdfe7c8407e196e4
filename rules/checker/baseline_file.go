package checker

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/hiveset/hiveset/rules/report"
)

const (
	baselineFormat   = 1
	maxBaselineBytes = 64 << 20
)

// baselineFile is the stored form. Later releases must open it: add fields, and never change or remove one.
type baselineFile struct {
	Format   int             `json:"format"`
	Findings []baselineEntry `json:"findings"`
}

type baselineEntry struct {
	baselineKey
	Count int64 `json:"count"`
}

// baselineKey is what a baseline knows of a finding.
type baselineKey struct {
	File     string          `json:"file"`
	Rule     string          `json:"rule"`
	Digest   string          `json:"digest"`
	Severity report.Severity `json:"severity"`
}

// LoadBaseline reads a baseline. Its error is an [InputError], which wraps
// [io/fs.ErrNotExist] if there is no such file.
func LoadBaseline(path string) (*Baseline, error) {
	data, err := readAtMost(path, maxBaselineBytes+1)
	if err != nil {
		return nil, &InputError{Err: err}
	}
	var file baselineFile
	if err := file.decode(data); err != nil {
		return nil, badInput("%s: %w", path, err)
	}
	b := NewBaseline(path)
	for _, entry := range file.Findings {
		b.counts[entry.baselineKey] += entry.Count
	}
	return b, nil
}

// NewBaseline returns an empty baseline that is to be stored at that path.
func NewBaseline(path string) *Baseline {
	return &Baseline{dir: filepath.Dir(path), counts: map[baselineKey]int64{}}
}

var digestForm = regexp.MustCompile(`^[0-9a-f]{16}$`)

func (f *baselineFile) decode(data []byte) error {
	switch {
	case len(data) > maxBaselineBytes:
		return fmt.Errorf("the baseline is over the size limit of %d MiB", maxBaselineBytes>>20)
	case bytes.IndexByte(data, 0) >= 0 || !utf8.Valid(data):
		return errors.New("the baseline is not UTF-8: save it as UTF-8")
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	err := json.Unmarshal(data, f)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: %w", bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))+1, err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("line %d: a %s does not belong there", bytes.Count(data[:mismatch.Offset], []byte("\n"))+1, mismatch.Value)
	}
	switch {
	case f.Format > baselineFormat:
		return fmt.Errorf("the baseline has format %d, and this hiveset reads up to %d: upgrade hiveset", f.Format, baselineFormat)
	case err != nil:
		return fmt.Errorf("the baseline is damaged: %w", err)
	case f.Format < 1 || f.Findings == nil:
		return errors.New("not a hiveset baseline: make one with --write-baseline")
	}
	for i, e := range f.Findings {
		severity, err := parseSeverity(string(e.Severity))
		if err != nil || severity != e.Severity || e.File == "" || e.Rule == "" || !digestForm.MatchString(e.Digest) || e.Count < 1 || e.Count > math.MaxInt32 {
			return fmt.Errorf("the baseline is damaged: entry %d lacks a valid file, rule, digest, severity or count", i+1)
		}
	}
	return nil
}

// Bytes returns the baseline's file: sorted, and with one entry on each line.
func (b *Baseline) Bytes() []byte {
	keys := slices.SortedFunc(maps.Keys(b.counts), func(x, y baselineKey) int {
		return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Rule, y.Rule), cmp.Compare(x.Digest, y.Digest), x.Severity.Compare(y.Severity))
	})
	text := fmt.Appendf(nil, "{\n  \"format\": %d,\n  \"findings\": [", baselineFormat)
	for i, key := range keys {
		if i > 0 {
			text = append(text, ',')
		}
		entry, _ := json.Marshal(baselineEntry{key, b.counts[key]}) // Strings and a number cannot fail.
		text = fmt.Appendf(text, "\n    %s", entry)
	}
	return append(text, "\n  ]\n}\n"...)
}
