package tune

import (
	"slices"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim"
)

// choice holds the free variables, from which the rules derive every setting.
type choice struct {
	splitBytes, reducerBytes int64
	// reducers is 0 to let Hive work the count out.
	reducers int64
	// mostReducers is 0 to keep the ceiling that is in force.
	mostReducers int64
	sorted       bool
	// stay holds the keys that keep the session's values, whatever a rule proposes.
	stay keySet
}

// candidate is one possible block, with what it does to the statements that it serves.
type candidate struct {
	search    *search
	choice    choice
	proposals map[*conf.Key]proposal
	// forecasts has one entry for each statement.
	forecasts []*forecast
	score     score
	// unrestricted is the candidate for a server that refuses nothing; nil if this is one.
	unrestricted *candidate
	// raised is true once the limits are in, and isLeast once needless keys are out.
	raised, isLeast bool
}

type proposal struct {
	rule  *Rule
	value string
	// reason is called once the forecasts are in, and only for the chosen candidate.
	reason func() string
}

// apply runs one step of every rule that has it.
func (c *candidate) apply(step func(*Rule) func(*setPass)) {
	for _, rule := range c.search.basis.rules {
		if run := step(rule); run != nil {
			run(&setPass{rule: rule, candidate: c, search: c.search, goals: &c.search.basis.goals})
		}
	}
}

// withLimits adds the keys that follow from the forecasts, and change none of their figures.
func (c *candidate) withLimits() *candidate {
	if !c.raised {
		c.raised = true
		c.apply(func(rule *Rule) func(*setPass) { return rule.raise })
		for _, f := range c.forecasts {
			f.settings = c.settingsFor(f.statement)
		}
	}
	return c
}

func (c *candidate) settingsFor(s *statement) conf.Values {
	settings := s.Untuned.Clone()
	for key, p := range c.proposals {
		if !c.search.pinned(s, key) {
			settings[key.Name] = p.value
		}
	}
	for key, left := range c.search.carried {
		_, proposed := c.proposals[key]
		if slices.Contains(onlyRaised, key) {
			if looser(key, left, settings.Text(key)) {
				settings[key.Name] = left
			}
		} else if c.choice.stay.has(key) && !proposed && !c.search.pinned(s, key) {
			settings[key.Name] = left
		}
	}
	return settings
}

// lead returns the forecast for the statement that reads the most.
func (c *candidate) lead() *forecast { return c.forecasts[c.search.largest] }

func (c *candidate) anyWrite(test func(sim.Write) bool) bool {
	return slices.ContainsFunc(c.forecasts, func(f *forecast) bool { return f.anyWrite(test) })
}
