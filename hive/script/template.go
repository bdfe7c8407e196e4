package script

import (
	"slices"

	"github.com/hiveset/hiveset/hive/internal/lex"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/hive/script/internal/excerpt"
	"github.com/hiveset/hiveset/hive/script/internal/jinja"
)

// gapRule is the name by which a comment silences a gap.
const gapRule = "unassessed"

// Evaluate returns the value of what stands inside one {{ }}, if it has one with these variables.
func Evaluate(expression string, variables map[string]string) (string, bool) {
	text, _, ok := jinja.Evaluate(expression, variables)
	return text, ok
}

// IsSchedulers reports an expression that a scheduler fills in for every template.
func IsSchedulers(expression string) bool { return jinja.IsAirflows(expression) }

func (s *Source) mayHaveJinja() bool {
	return !s.rendered && (s.parsed != nil && s.parsed.IsTemplate() || lex.HasTag(string(s.Text), lex.Tag.IsExpression) || hql.HasTags(string(s.Text)))
}

// Rendered returns what Jinja2 makes of the source, with the variables as strings. Its statements stand at the
// template's places. Where a value is missing, or the result could be another, the error says what to give.
func (s *Source) Rendered(variables map[string]string) (*Source, error) {
	if !s.mayHaveJinja() {
		return s, nil
	}
	text, doubts, err := jinja.Render(string(s.Text), variables)
	switch {
	case err != nil:
		return nil, &fileError{s.Name, placed(err, beginning)}
	case len(doubts) > 0:
		return nil, &fileError{s.Name, &hql.Error{Position: doubts[0].Position, Message: doubts[0].Message}}
	}
	parsed, fault := readExcerpt(text, false)
	if fault != nil {
		return nil, &fileError{s.Name, fault}
	}
	return &Source{Name: s.Name, Text: []byte(text.String()), parsed: parsed, rendered: true}, nil
}

// render gives the session what its template renders to, where that can be told. Gaps say what was assumed, or could not be rendered.
func (s *Session) render(template string, variables map[string]string) []Gap {
	tagged, ignored := map[int]bool{}, true
	for i, statement := range s.Stored.Statements {
		if hql.HasTags(statement.Text) {
			tagged[i], ignored = true, ignored && slices.Contains(statement.Ignores, gapRule)
		}
	}
	if len(tagged) == 0 && !s.Stored.IsTemplate() {
		return s.gapsOf(assumedIn(s.Stored, variables))
	}
	rendered, doubts, fault := render(template, variables)
	if fault == nil {
		s.Script = rendered
		return s.gapsOf(doubts)
	}
	s.unrendered = tagged
	gaps, written := s.gapsOf(assumedIn(s.Stored, variables)), s.Written(fault.Position)
	if ignored && len(tagged) > 0 || slices.Contains(written.Ignores, gapRule) {
		return gaps
	}
	message := "the template cannot be rendered, so its statements with tags are not checked: " + fault.Message
	return append(gaps, Gap{Error: hql.Error{Position: fault.Position, Message: message}, Written: written.Text})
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
func (s *Session) gapsOf(doubts []jinja.Doubt) (gaps []Gap) {
	unread := map[hql.Position]bool{}
	for _, doubt := range doubts {
		written := s.Written(doubt.Position)
		g := Gap{Error: hql.Error{Position: doubt.Position, Message: doubt.Message}, Written: written.Text}
		if g.Assumed = doubt.Kind == jinja.Assumed; g.Assumed {
			g.Message = "the check rests on a guess: " + g.Message
		}
		if doubt.Kind != jinja.NoValue && !slices.Contains(written.Ignores, gapRule) {
			gaps, unread[written.Position] = append(gaps, g), unread[written.Position] || !g.Assumed
		}
	}
	if s.unrendered == nil {
		s.unrendered = map[int]bool{}
	}
	for i, statement := range s.Script.Statements {
		if unread[s.Written(statement.Position).Position] && lex.HasTag(statement.Text, lex.Tag.IsExpression) {
			s.unrendered[i] = true
		}
	}
	return gaps
}

func render(template string, variables map[string]string) (*hql.Script, []jinja.Doubt, *hql.Error) {
	text, doubts, err := jinja.Render(template, variables)
	if err != nil {
		return nil, nil, placed(err, beginning)
	}
	script, fault := readExcerpt(text, true)
	return script, doubts, fault
}

// readExcerpt reads HQL that was derived from a file. Its statements, or its fault, stand at their places in that file.
func readExcerpt(text excerpt.Text, rendered bool) (*hql.Script, *hql.Error) {
	locate := text.Locator()
	script, err := hql.Read([]byte(text.String()))
	if err != nil {
		fault := placed(err, beginning)
		return nil, &hql.Error{Position: locate(fault.Position), Message: fault.Message}
	}
	return script.Moved(locate, rendered), nil
}
