package facts

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/internal/lex"
	"github.com/hiveset/hiveset/hive/script"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// substituted is a statement with its variables filled in.
type substituted struct {
	text       string
	unresolved []string
	// fromClient lists the names that only our own environment defines.
	fromClient []string
}

// substitute fills in a statement's variables. Jinja has no part in a file that the script runs.
func (w *walk) substitute(ctx context.Context, text string, included bool) (out substituted, lost error) {
	o := w.source.options
	if o.session != nil && !w.source.catalog.Settings.Fresh().Bool(conf.Substitution) {
		return substituted{text: text}, nil
	}
	plain := included || o.PlainLiterals && w.script != nil && !w.script.IsTemplate()
	lookup := func(namespace, name string) (value string, ok bool) {
		switch {
		case plain && namespace == "jinja", namespace == "" && slices.Contains(o.Unknown, name):
			return "", false
		case namespace == "jinja":
			return w.jinja(name)
		}
		if value, ok = w.Session.Defined(namespace, name); !ok && lost == nil {
			value, ok, lost = w.fromServer(ctx, namespace, name)
		}
		if !ok && namespace == "env" && o.LookupEnv != nil && !conf.IsSecret(name) {
			if value, ok = o.LookupEnv(name); ok && !w.Catalog.IsOffline() && !slices.Contains(out.fromClient, name) {
				out.fromClient = append(out.fromClient, name)
			}
		}
		return value, ok
	}
	var err error
	if out.text, out.unresolved, err = hql.Substitute(text, lookup); err != nil {
		return out, catalog.Refuse("%v", err)
	}
	out.unresolved = slices.DeleteFunc(out.unresolved, func(written string) bool { return plain && written[0] == '{' || w.isPlainText(written) })
	return out, lost
}

func (w *walk) fromServer(ctx context.Context, namespace, name string) (string, bool, error) {
	switch inClients := w.source.options.session != nil && !w.Catalog.IsOffline(); {
	case namespace == "system", namespace == "env":
		return w.Catalog.Settings.Variable(ctx, namespace+":"+name)
	case inClients && slices.Contains([]string{"", "hivevar", "hiveconf"}, namespace):
		return w.Catalog.Settings.HostsValue(ctx, cmp.Or(namespace, "hivevar"), name)
	case namespace == "hiveconf":
		return w.Catalog.Settings.Variable(ctx, name)
	}
	return "", false, nil
}

// unresolvedIn lists the variables without a value that a statement depends on.
func (w *walk) unresolvedIn(filled substituted) string {
	unresolved := slices.Clone(filled.unresolved)
	if strings.ContainsAny(w.Session.Database(), "${") {
		unresolved = append(unresolved, w.Session.Database())
	}
	return strings.Join(unresolved, ", ")
}

// jinja returns the value of what stands inside {{ }}. Jinja runs before Hive, so it sees no SET.
func (w *walk) jinja(expression string) (string, bool) {
	if w.script != nil && w.script.HidesVariables() {
		return "", false
	}
	given := map[string]string{}
	for _, variable := range w.source.options.HiveVars {
		given[variable.Key] = variable.Value
	}
	return script.Evaluate(expression, given)
}

// isPlainText reports a {{ }} without a value that nothing suggests anybody will fill in.
func (w *walk) isPlainText(written string) bool {
	if !lex.TagAt(written, 0).IsExpression() || w.script == nil || w.script.IsTemplate() {
		return false
	}
	return !script.IsSchedulers(strings.Trim(written, "{}-+ \t\r\n"))
}
