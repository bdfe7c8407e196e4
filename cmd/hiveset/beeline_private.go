package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// sessionValues are settings and variables with which a session starts.
type sessionValues struct{ settings, variables []conf.Pair }

func isSecret(pair conf.Pair) bool {
	return conf.IsSecret(pair.Key) || conf.MaskLocations(pair.Value) != pair.Value
}

// values parts what may stand on Beeline's command line, where any local user reads it, from what may not.
// A name need not show a secret, so a variable may stand there only if it stands on our own.
func (b *beeline) values() (public, private sessionValues) {
	passed := readSessionArguments(b.extraArgs)
	public.settings, private.settings = parted(slices.Concat(b.urlSettings, b.settings, passed.settings), isSecret)
	public.variables, private.variables = parted(slices.Concat(b.urlVariables, b.variables, passed.variables), func(pair conf.Pair) bool {
		return isSecret(pair) || !slices.Contains(b.typedVariables, pair) && !slices.Contains(passed.variables, pair)
	})
	return public, private
}

// parted keeps the last value of each key.
func parted(pairs []conf.Pair, isPrivate func(conf.Pair) bool) (public, private []conf.Pair) {
	for i, pair := range pairs {
		switch {
		case slices.ContainsFunc(pairs[i+1:], func(later conf.Pair) bool { return later.Key == pair.Key }):
		case isPrivate(pair):
			private = append(private, pair)
		default:
			public = append(public, pair)
		}
	}
	return public, private
}

// named returns the values by the names that SET takes.
func (v sessionValues) named() (pairs []conf.Pair) {
	for _, variable := range v.variables {
		pairs = append(pairs, conf.Pair{Key: "hivevar:" + variable.Key, Value: variable.Value})
	}
	for _, setting := range v.settings {
		pairs = append(pairs, conf.Pair{Key: "hiveconf:" + setting.Key, Value: setting.Value})
	}
	// Hive opens no session with a line break in a value, but fills one in.
	for i := range pairs {
		pairs[i].Value = strings.ReplaceAll(pairs[i].Value, "\n", "${system:line.separator}")
	}
	return pairs
}

// spelledOut are the characters that Beeline or SET would cut or trim. SET has no quoting, so variables stand for them.
var spelledOut = []conf.Pair{
	{Key: "hiveset_semicolon", Value: ";"}, {Key: "hiveset_dash", Value: "-"}, {Key: "hiveset_backslash", Value: `\`},
	{Key: "hiveset_space", Value: " "}, {Key: "hiveset_tab", Value: "\t"},
	{Key: "hiveset_return", Value: "\r"},
}

// setStatement returns the statement that gives a value exactly, to a session that has the variables of spelledOut.
func setStatement(pair conf.Pair) string {
	var replacements []string
	for _, character := range spelledOut {
		replacements = append(replacements, character.Value, "${hivevar:"+character.Key+"}")
	}
	return hql.SetStatement(pair.Key, strings.NewReplacer(replacements...).Replace(pair.Value))
}

// writeSetter returns an init file that sets the values and then runs another file, unless that is "".
// Beeline echoes an init file, but not what it reads with SOURCE. Each value has a file, so that a quote in it opens nothing.
func writeSetter(dir string, values []conf.Pair, then string) (string, error) {
	var sources strings.Builder
	for i, value := range values {
		file := filepath.Join(dir, fmt.Sprintf("value-%d.hql", i))
		if err := os.WriteFile(file, []byte(setStatement(value)), 0o600); err != nil {
			return "", err
		}
		fmt.Fprintf(&sources, "source %s;\n", file)
	}
	if then != "" {
		fmt.Fprintf(&sources, "source %s;\n", then)
	}
	setter := filepath.Join(dir, "values.hql")
	return setter, os.WriteFile(setter, []byte(sources.String()), 0o600)
}

// spellsOut reports whether a script has a secret variable's value in the place of its name, as a filled template does.
func spellsOut(script []byte, variables []conf.Pair) bool {
	return slices.ContainsFunc(variables, func(variable conf.Pair) bool {
		var secrets conf.Secrets
		secrets.Note(variable)
		return secrets.Any() && secrets.In(string(script)) && !bytes.Contains(script, []byte(variable.Key+"}"))
	})
}

// maskingWriter passes on whole lines, without their secrets.
type maskingWriter struct {
	to      io.Writer
	secrets *conf.Secrets
	// typing passes on each write at once, since a prompt ends no line.
	typing bool
	held   []byte
}

func (w *maskingWriter) Write(text []byte) (int, error) {
	end := bytes.LastIndexAny(text, "\r\n") + 1
	if w.typing {
		end = len(text)
	}
	if end == 0 {
		w.held = append(w.held, text...)
		return len(text), nil
	}
	_, err := io.WriteString(w.to, w.secrets.Mask(string(w.held)+string(text[:end])))
	w.held = append(w.held[:0], text[end:]...)
	return len(text), err
}

func (w *maskingWriter) flush() {
	_, _ = io.WriteString(w.to, w.secrets.Mask(string(w.held))) // Beeline has ended, and its status stands.
}
