package main

import (
	"bytes"
	"context"
	"sync/atomic"

	"github.com/urfave/cli/v2"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/checker"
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
