package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/checker"
)

// arguments is a command line that the flag library has read.
type arguments struct {
	flags *cli.Context
	// args are those that are not flags. passedOn are those after "--", for a command that passes them on.
	args, passedOn []string
}

// options reads typed values from flags, and keeps the first fault in err.
type options struct {
	*arguments
	err error
}

func (a *arguments) options() *options { return &options{arguments: a} }

// option returns a flag's value, or zero if it is not given.
func option[T any](o *options, name string, parse func(string) (T, error)) (value T) {
	if !o.flags.IsSet(name) {
		return value
	}
	value, err := parse(strings.TrimSpace(o.flags.String(name)))
	if err != nil && o.err == nil {
		o.err = usagef("--%s: %w", name, err)
	}
	return value
}

func (o *options) size(name string, least int64) int64 {
	return option(o, name, func(text string) (int64, error) { return checker.ParseSize(text, least) })
}

func (o *options) count(name string) int64 { return option(o, name, checker.ParseCount) }

// pairs reads a list flag of K=V.
func (o *options) pairs(name string) []conf.Pair {
	var pairs []conf.Pair
	for _, text := range o.list(name) {
		key, value, ok := strings.Cut(text, "=")
		if key = strings.TrimSpace(key); (!ok || key == "") && o.err == nil {
			o.err = usagef("--%s wants KEY=VALUE", name) // Not quoted: it may be a password.
		}
		pairs = append(pairs, conf.Pair{Key: key, Value: value})
	}
	return pairs
}

// given reports whether a flag is on the command line, and not switched off.
func (a *arguments) given(name string) bool {
	flag := findFlag(a.flags.Command.Flags, name)
	return flag != nil && a.flags.IsSet(name) && (flag.TakesValue() || a.flags.Bool(name))
}
