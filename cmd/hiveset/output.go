package main

import (
	"io"
	"os"
	"path/filepath"

	"golang.org/x/term"

	"github.com/hiveset/hiveset/rules/report"
	"github.com/hiveset/hiveset/templates"
)

// chooseFormat returns the renderer that formatFlags name.
func chooseFormat[T any](c *call, formats templates.Formats[T]) (templates.Renderer[T], error) {
	if !c.given("template") {
		render, err := formats.Lookup(c.flags.String("format"))
		if err != nil {
			return nil, usageError{err}
		}
		return render, nil
	}
	if c.given("format") {
		return nil, usagef("--format and --template do not go together")
	}
	path := c.flags.String("template")
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	render, err := templates.Custom[T](filepath.Base(path), text)
	if err != nil {
		return nil, usageError{err}
	}
	return func(w io.Writer, data T, style templates.Style) error {
		if err := render(w, data, style); err != nil {
			return usageError{err}
		}
		return nil
	}, nil
}

func (s system) isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && s.getenv("TERM") != "dumb"
}

// style returns what a stream can show.
func (s system) style(w io.Writer) templates.Style {
	return templates.Style{Colour: s.isTerminal(w) && s.getenv("NO_COLOR") == ""}
}

// reportRemaining ends a command that tunes: it shows the findings that tuning
// leaves, after the result, and returns errFindings if one reaches the threshold.
func (c *call) reportRemaining(result report.Report, threshold report.Severity) error {
	if err := templates.Remaining(&c.closing, result, c.style(c.stderr)); err != nil {
		return err
	}
	return findingsIf(result.FailsAfterTuning(threshold))
}
