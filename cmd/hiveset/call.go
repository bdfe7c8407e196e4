package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/checker"
	"github.com/hiveset/hiveset/rules/report"
	"github.com/hiveset/hiveset/templates"
)

// call is one run of one command.
type call struct {
	ctx context.Context
	system
	arguments
	config   checker.Config
	progress *progress
	// out holds the result, which reaches stdout only if the command finishes.
	// closing is written to stderr after it.
	out, closing bytes.Buffer

	// secrets holds the values of secret variables, for whatever reaches stderr.
	secrets *conf.Secrets

	// opened is the checker in use. decided is set once an interruption either has left the command behind, or no longer may.
	opened  atomic.Pointer[checker.Checker]
	decided atomic.Bool
}

// dispatch reads the command line and runs its command.
func (c *call) dispatch(args []string) (err error) {
	defer func() {
		// Go's own exit status for a panic is 2, which would blame the input.
		if cause := recover(); cause != nil {
			err = c.internalError(cause)
		}
	}()
	list := commands()
	line, err := readCommandLine(list, args)
	if err != nil {
		return usageError{err}
	}
	c.args, c.passedOn = line.args, line.passedOn
	app := newApp(list)
	app.Writer, app.ErrWriter = &c.out, c.stderr
	if line.command != nil {
		app.Command(line.command.name).Action = func(flags *cli.Context) error {
			c.flags = flags
			return nil
		}
	}
	if err := app.Run(append([]string{app.Name}, line.forLibrary...)); err != nil {
		return usageError{err}
	}
	if c.flags == nil {
		return nil // The library has printed the help or the version.
	}
	if findFlag(line.command.flags, "config") != nil {
		if err := c.readConfig(); err != nil {
			return err
		}
	}
	return line.command.run(c)
}

// windDown is how long an interrupted command has to end by itself, as one that waits for a server does.
const windDown = 500 * time.Millisecond

// await returns the error of a command that runs meanwhile. Once interrupted, it does not wait
// for one that is still computing: it closes the session, which cancels what the server is doing.
func (c *call) await(done <-chan error) error {
	select {
	case err := <-done:
		return err
	case <-c.ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(windDown):
	}
	if !c.decided.CompareAndSwap(false, true) {
		return <-done
	}
	if opened := c.opened.Load(); opened != nil {
		_ = opened.Close() // The interruption says more.
	}
	return c.ctx.Err()
}

// commit makes await wait from now on, for a command that has more to clean up. It fails if that is too late.
func (c *call) commit() error {
	if !c.decided.CompareAndSwap(false, true) {
		return c.ctx.Err()
	}
	return nil
}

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
