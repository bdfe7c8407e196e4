package tune

import (
	"cmp"
	"slices"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// search looks for one block that serves some statements.
type search struct {
	basis      *basis
	statements []*statement
	// holds are those of all the statements, since the block reaches them all.
	holds   holds
	carried leftovers
	// largest is the index of the statement that reads the most.
	largest        int
	ignoreRefusals bool
	// first is where the search starts.
	first choice
	tried map[choice]*candidate
}

func newSearch(b *basis, statements ...*statement) *search {
	search := &search{basis: b, statements: statements, holds: holds{}, tried: map[choice]*candidate{}}
	most := int64(-1)
	for i, s := range statements {
		// ANALYZE and its like write no rows, so they do not hold the other statements back.
		if len(statements) == 1 {
			search.holds = s.holds
		} else if s.Unread.File != "" || s.runsJob() && (s.Command.Kind != hql.OtherJob || s.Command.Concatenates) {
			for key, h := range s.holds {
				search.holds.add(key, h)
			}
		}
		if input := s.input; input != nil && input.Bytes > most {
			search.largest, most = i, input.Bytes
		}
	}
	return search
}

// try returns the candidate that the rules make of a choice.
func (search *search) try(chosen choice) *candidate {
	if search.any((*statement).targetUnknown) {
		chosen.reducers, chosen.mostReducers = 0, 0 // It may have buckets, which then decide the reducers.
	}
	if known := search.tried[chosen]; known != nil {
		return known
	}
	c := &candidate{search: search, choice: chosen, proposals: map[*conf.Key]proposal{}}
	c.apply(func(rule *Rule) func(*setPass) { return rule.set })
	for _, s := range search.statements {
		settings := c.settingsFor(s)
		f := s.under(search.guarded(s, settings))
		f.settings = settings
		c.forecasts, c.score = append(c.forecasts, f), c.score.plus(scoreOf(search, f))
	}
	search.tried[chosen] = c
	return c
}

// guarded returns the settings with the guards that a block will add to them, since those make a merge dearer.
func (search *search) guarded(s *statement, settings conf.Values) conf.Values {
	if !slices.ContainsFunc(layoutKeys, func(key *conf.Key) bool { return settings.Text(key) != s.Untuned.Text(key) }) {
		return settings
	}
	settings = settings.Clone()
	for _, g := range guardsOf(s) {
		if slices.Contains(copyKeys, g.key) && !search.pinned(s, g.key) {
			settings[g.key.Name] = "false"
		}
	}
	return settings
}

// lead returns the statement that reads the most.
func (search *search) lead() *statement { return search.statements[search.largest] }

func (search *search) any(test func(*statement) bool) bool {
	return slices.ContainsFunc(search.statements, test)
}

func (search *search) predicts() bool {
	return search.any(func(s *statement) bool { return s.simulator != nil })
}

// keptBy returns what keeps a key at its value for a statement, or "".
func (search *search) keptBy(s *statement, key *conf.Key) string {
	return cmp.Or(s.keptByUser(key), search.holds.fixed(key))
}

// pinned reports whether a block cannot change a key for a statement.
func (search *search) pinned(s *statement, key *conf.Key) bool {
	return search.basis.refuses(key) && !search.ignoreRefusals || search.keptBy(s, key) != ""
}

// free reports whether the block can change any of the keys for some statement.
func (search *search) free(keys ...*conf.Key) bool {
	return search.any(func(s *statement) bool {
		return slices.ContainsFunc(keys, func(key *conf.Key) bool { return s.uses(key) && !search.pinned(s, key) })
	})
}

// pinnedSizes returns the values above zero at which the keys are pinned for any statement.
func (search *search) pinnedSizes(keys ...*conf.Key) (sizes []int64) {
	for _, s := range search.statements {
		for _, key := range keys {
			if size := sizeInForce(s.Untuned, key); size > 0 && s.uses(key) && search.pinned(s, key) {
				sizes = append(sizes, size)
			}
		}
	}
	return sizes
}

// current returns a key's value for a statement if no block is written for it.
func (search *search) current(s *statement, key *conf.Key) string {
	if left, ok := search.carried[key]; ok {
		return left
	}
	return s.Untuned.Text(key)
}

// inSession is current for the statement that reads the most.
func (search *search) inSession(key *conf.Key) string { return search.current(search.lead(), key) }

// inForce returns a key's value without any block, for the statement that reads the most.
func (search *search) inForce(key *conf.Key) int64 { return search.lead().Untuned.Int(key) }
