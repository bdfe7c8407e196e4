// Package rules lists the rules and their pages. Package rules/checker runs them,
// and rules/report holds their goals and results.
package rules

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/rules/internal/tune"
)

// Rule describes one of hiveset's rules.
type Rule struct {
	// Name is what users type in hiveset:ignore comments and the project file.
	Name    string
	Summary string
}

var all = func() (described []*Rule) {
	for _, rule := range tune.Rules() {
		described = append(described, &Rule{rule.Name, rule.Summary})
	}
	return described
}()

// All returns every rule.
func All() []*Rule { return slices.Clone(all) }

// Find returns the rule of a name, as a user typed it.
func Find(name string) (*Rule, error) {
	if at := slices.IndexFunc(all, func(r *Rule) bool { return r.Name == strings.ToLower(name) }); at >= 0 {
		return all[at], nil
	}
	return nil, fmt.Errorf("unknown rule %q: hiveset rules lists them", name)
}

//go:embed pages/*.md
var pages embed.FS

// Page returns the rule's documentation, in Markdown.
func (r *Rule) Page() string {
	page, _ := pages.ReadFile("pages/" + r.Name + ".md") // A test sees that each has one.
	return string(page)
}
