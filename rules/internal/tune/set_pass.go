package tune

import (
	"slices"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/report"
)

// setPass is one rule's turn at proposing settings for a candidate.
type setPass struct {
	rule      *Rule
	candidate *candidate
	search    *search
	goals     *report.Goals
}

// propose is insist, unless the candidate leaves the key as the session has it.
func (p *setPass) propose(key *conf.Key, value string, reason func() string) {
	if c := p.candidate; slices.Contains(conf.Tunable, key) && c.choice.stay.has(key) && !c.raised {
		value, reason = p.search.inSession(key), because("stays, since another value would not improve the prediction")
	}
	p.insist(key, value, reason)
}

// insist puts a key into the block, if it acts on any of the statements. It
// panics at a key that no block prints, which would count in the forecast and never reach Hive.
func (p *setPass) insist(key *conf.Key, value string, reason func() string) {
	if !slices.Contains(conf.Tunable, key) {
		panic(sprintf("the rule %s proposes %s, which is not in conf.Tunable", p.rule.Name, key.Name))
	}
	if h := p.search.holds[key]; h.least > 0 && h.forbids(value) {
		value, reason = intText(h.least), because("no lower, since %s", h.why)
	}
	exists := p.search.basis.server.Has(key)
	if exists && p.search.any(func(s *statement) bool { return s.uses(key) }) {
		p.candidate.proposals[key] = proposal{p.rule, value, reason}
	}
}
