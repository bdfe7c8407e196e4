package facts

import (
	"cmp"
	"context"
	"slices"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// substituted is a statement with its variables filled in.
type substituted struct {
	text       string
	unresolved []string
	// fromClient lists the names that only our own environment defines.
	fromClient []string
}

func (r *dryRun) substitute(ctx context.Context, text string) (substituted, error) {
	if r.options.session != nil && !r.fresh.Bool(conf.Substitution) {
		return substituted{text: text}, nil
	}
	var out substituted
	var lost error
	fromServer := func(name string) (string, bool) {
		if r.catalog == nil || r.measuring || lost != nil {
			return "", false
		}
		var value string
		var ok bool
		value, ok, lost = r.catalog.Variable(ctx, name)
		return value, ok
	}
	plain := r.options.PlainLiterals && r.script != nil && !r.script.IsTemplate() || r.within != nil
	lookup := func(namespace, name string) (string, bool) {
		if plain && namespace == "jinja" || namespace == "" && slices.Contains(r.options.Unknown, name) {
			return "", false
		}
		if value, ok := r.defined(namespace, name); ok {
			return value, true
		}
		if r.options.session != nil && !r.measuring && lost == nil && slices.Contains([]string{"", "hivevar", "hiveconf"}, namespace) {
			var value string
			var ok bool
			value, ok, lost = r.catalog.HostsValue(ctx, cmp.Or(namespace, "hivevar"), name)
			return value, ok
		}
		switch namespace {
		case "hiveconf":
			return fromServer(name)
		case "system":
			return fromServer("system:" + name)
		case "env":
			if value, ok := fromServer("env:" + name); ok || r.options.LookupEnv == nil || conf.IsSecret(name) {
				return value, ok
			}
			value, ok := r.options.LookupEnv(name)
			if ok && r.catalog != nil && !slices.Contains(out.fromClient, name) {
				out.fromClient = append(out.fromClient, name)
			}
			return value, ok
		}
		return "", false
	}
	var err error
	if out.text, out.unresolved, err = hql.Substitute(text, lookup); err != nil {
		return out, badRequest("%v", err)
	}
	if plain {
		out.unresolved = slices.DeleteFunc(out.unresolved, func(written string) bool { return written[0] == '{' })
	}
	out.unresolved = slices.DeleteFunc(out.unresolved, r.isPlainText)
	return out, lost
}

// defined returns a value that the flags or the script have given. A bare ${x}
// is a hivevar alone: Hive does not look for it among the settings.
func (r *dryRun) defined(namespace, name string) (string, bool) {
	var value string
	var ok bool
	switch namespace {
	case "jinja":
		value, ok = r.jinja(name)
	case "", "hivevar":
		value, ok = r.variables[name]
	case "hiveconf":
		value, ok = r.untuned[canonical(name)]
	case "system":
		value, ok = r.untuned["system:"+name]
	}
	return value, ok
}
