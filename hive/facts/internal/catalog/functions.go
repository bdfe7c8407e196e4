package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/build"
)

// syntaxWords may stand before a parenthesis as a function's name does, and are in no server's list.
var syntaxWords = strings.Fields(`bigint binary boolean char date dec decimal double float int integer numeric smallint string
	timestamp tinyint varchar extract filter interval lateral limit uniontype`)

// HasBuiltIn reports whether each name, in lower case, can only be a function of Hive's own.
// The server is asked, since a name that one release lacks may be a user's function there.
// A snapshot without the list says yes: what it answers calls nothing.
func (p *Plans) HasBuiltIn(ctx context.Context, names []string) (bool, error) {
	const question = "all"
	if len(names) == 0 || p.session == nil && !hasKey(p.known.Functions, question) {
		return true, nil
	}
	known, err := remember(p.asker, p.known.Functions, question, "the server's functions", func() ([]string, error) {
		listed, err := p.session.lines(ctx, build.ShowFunctions)
		return builtInAmong(listed), err
	})
	if Refused(err) != nil {
		return false, nil //nolint:nilerr // No name is known to be Hive's.
	}
	return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(known, name) }), err
}

// builtInAmong leaves out the permanent functions, which are listed as "database.name".
func builtInAmong(listed []string) (names []string) {
	syntax := slices.Clone(syntaxWords)
	for _, name := range listed {
		if _, bare, permanent := strings.Cut(strings.ToLower(name), "."); permanent {
			syntax = slices.DeleteFunc(syntax, func(word string) bool { return word == bare })
		} else {
			names = append(names, strings.ToLower(name))
		}
	}
	return append(names, syntax...)
}
