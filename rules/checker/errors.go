package checker

import (
	"errors"
	"fmt"

	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// ErrNoServer means that a server is needed, and nothing names one.
var ErrNoServer = errors.New("no server: give a URL, or set HIVESET_URL")

// InputError is a fault in what the caller gave: the config, a script, a file
// or a table's name. Any other error means that the work could not be finished.
type InputError struct {
	Err error
	// Setting is the key, where the server would open no session with it.
	Setting string
}

func (e *InputError) Error() string { return e.Err.Error() }

func (e *InputError) Unwrap() error { return e.Err }

func badInput(format string, args ...any) error { return &InputError{Err: fmt.Errorf(format, args...)} }

// maskedError is an error whose text holds no secret.
type maskedError struct {
	text  string
	cause error
}

func (e *maskedError) Error() string { return e.text }

func (e *maskedError) Unwrap() error { return e.cause }

// public turns an error into one for the caller.
func (c *Checker) public(err *error) {
	if *err == nil {
		return
	}
	if text := (*err).Error(); c.config.Secrets.In(text) {
		*err = &maskedError{c.config.Secrets.Mask(text), *err}
	}
	if setting, ok := facts.BadRequest(*err); ok {
		*err = &InputError{Err: *err, Setting: setting}
	}
}

// placeOf parts an error into its place in a script, or else the script's start, and the rest.
func placeOf(err error) (hql.Position, string) {
	if fault, ok := errors.AsType[*facts.StatementError](err); ok {
		return hql.Position{Line: max(fault.Line, 1), Column: 1}, fault.Err.Error()
	}
	if fault, ok := errors.AsType[*hql.Error](err); ok {
		return hql.Position{Line: max(fault.Line, 1), Column: max(fault.Column, 1)}, fault.Message
	}
	return hql.Position{Line: 1, Column: 1}, err.Error()
}
