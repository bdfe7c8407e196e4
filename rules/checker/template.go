package checker

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/script/excerpt"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/hive/script/jinja"
)

// jinjaTag wants one of Jinja's keywords, since LIKE '{%id%}' is a pattern.
var jinjaTag = regexp.MustCompile(`\{%[-+]?\s*(?:end)?(?:if|elif|else|for|set|include|import|from|macro|call|block|extends|filter|with|raw|do)\b`)

// FillJinja returns what Jinja2 makes of a script, with the variables as strings. Hive fills in only ${name}.
// Where a value is missing, or the result could be another, it returns an [InputError] that says what to give.
func FillJinja(script []byte, variables map[string]string) ([]byte, error) {
	text, fault := renderExactly(string(script), variables)
	if fault != nil {
		return nil, &InputError{Err: fault}
	}
	return []byte(text.String()), nil
}

// Rendered is [FillJinja] for a script that has been read. Findings on the result stand at the template's lines.
func (s *Script) Rendered(variables map[string]string) (*Script, error) {
	if s.template == "" {
		return s, nil
	}
	rendered := &Script{name: s.name}
	text, fault := renderExactly(s.template, variables)
	if fault == nil {
		rendered.parsed, fault = readExcerpt(text, false)
	}
	if fault != nil {
		return nil, badInput("%s:%d:%d: %s", s.name, fault.Line, fault.Column, fault.Message)
	}
	return rendered, nil
}

func renderExactly(template string, variables map[string]string) (excerpt.Text, *hql.Error) {
	text, doubts, err := jinja.Render(template, variables)
	if err != nil {
		return text, placed(err, hql.Position{Line: 1, Column: 1})
	} else if len(doubts) > 0 {
		return text, &hql.Error{Position: doubts[0].Position, Message: doubts[0].Message}
	}
	return text, nil
}

func evaluateJinja(expression string, variables map[string]string) (string, bool) {
	text, _, ok := jinja.Evaluate(expression, variables)
	return text, ok
}

// runOf returns a script's run, rendered if it is a template. Gaps say what was assumed, or could not be rendered.
func (c *Checker) runOf(script *Script, start starter) (*run, []gap) {
	r := &run{script: script.parsed, start: start, written: writtenIn(script.parsed), unrendered: map[int]bool{}}
	if script.template == "" {
		return r, nil
	}
	variables, tagged, ignored := c.variablesOf(start), map[int]bool{}, true
	for i, s := range script.parsed.Statements {
		if jinjaTag.MatchString(s.Text) {
			tagged[i], ignored = true, ignored && slices.Contains(s.Ignores, unassessedRule)
		}
	}
	if len(tagged) == 0 && !script.IsTemplate() {
		return r, r.gapsOf(assumedIn(script.parsed, variables))
	}
	rendered, doubts, fault := render(script.template, variables)
	if fault == nil {
		r.script = rendered
		return r, r.gapsOf(doubts)
	}
	r.unrendered = tagged
	gaps := r.gapsOf(assumedIn(script.parsed, variables))
	if ignored && len(tagged) > 0 || slices.Contains(r.statementAt(fault.Position).Ignores, unassessedRule) {
		return r, gaps
	}
	return r, append(gaps, gap{
		at: fault.Position, digest: r.digestAt(fault.Position),
		message: "the template cannot be rendered, so its statements with tags are not checked: " + fault.Message,
	})
}

// assumedIn returns what is assumed for a script whose expressions are evaluated one by one.
func assumedIn(script *hql.Script, variables map[string]string) (doubts []jinja.Doubt) {
	seen := map[string]bool{}
	for _, s := range script.Statements {
		for _, expression := range hql.JinjaExpressions(s.Text) {
			_, assumed, _ := jinja.Evaluate(expression, variables)
			for _, doubt := range assumed {
				if doubt.Position = s.Position; !seen[doubt.Message] && !script.HidesVariables() {
					doubts, seen[doubt.Message] = append(doubts, doubt), true
				}
			}
		}
	}
	return doubts
}

// gapsOf reports doubts, but for a missing value: the statement that holds it has a finding of its own.
func (r *run) gapsOf(doubts []jinja.Doubt) (gaps []gap) {
	unread := map[hql.Position]bool{}
	for _, doubt := range doubts {
		s := r.statementAt(doubt.Position)
		g := gap{at: doubt.Position, digest: r.digestAt(doubt.Position), message: doubt.Message, assumed: doubt.Kind == jinja.Assumed}
		if g.assumed {
			g.message = "the check rests on a guess: " + g.message
		}
		if doubt.Kind != jinja.NoValue && !slices.Contains(s.Ignores, unassessedRule) {
			gaps, unread[s.Position] = append(gaps, g), unread[s.Position] || !g.assumed
		}
	}
	for i, s := range r.script.Statements {
		if unread[r.statementAt(s.Position).Position] && strings.Contains(s.Text, "{{") {
			r.unrendered[i] = true
		}
	}
	return gaps
}

const giveVariables = "give what it lacks with --hivevar NAME=VALUE, or under variables in " + ProjectFileName

func render(template string, variables map[string]string) (*hql.Script, []jinja.Doubt, *hql.Error) {
	text, doubts, err := jinja.Render(template, variables)
	if err != nil {
		return nil, nil, placed(err, hql.Position{Line: 1, Column: 1})
	}
	script, fault := readExcerpt(text, true)
	return script, doubts, fault
}

// placed returns an error with its own place, or else with the given one.
func placed(err error, at hql.Position) *hql.Error {
	if fault, ok := errors.AsType[*hql.Error](err); ok {
		return fault
	}
	return &hql.Error{Position: at, Message: err.Error()}
}

// readExcerpt reads HQL that was derived from a file. Its statements, or its fault, stand at their places in that file.
func readExcerpt(text excerpt.Text, rendered bool) (*hql.Script, *hql.Error) {
	locate := text.Locator()
	script, err := hql.Read([]byte(text.String()))
	if err != nil {
		fault := placed(err, hql.Position{Line: 1, Column: 1})
		return nil, &hql.Error{Position: locate(fault.Position), Message: fault.Message}
	}
	return script.Moved(locate, rendered), nil
}
