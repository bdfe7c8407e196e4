package checker

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/report"
)

// placement ties the statements that run to those of the stored text, which takes the blocks. In a template one
// of those may give none or many, and its block has to suit every rendering.
type placement struct {
	session *script.Session
	// origins holds the stored statement of each that runs, and rounds how many each stored one gives.
	origins []int
	rounds  map[int]int
	// nowhere is true where there is no stored statement to take a block.
	nowhere bool
	// footings is nil but for a template.
	footings []hql.Footing
}

func placementOf(session *script.Session) *placement {
	p := &placement{session: session, origins: make([]int, len(session.Script.Statements)), rounds: map[int]int{}}
	if p.nowhere = session.Stored == nil || len(session.Stored.Statements) == 0; p.nowhere {
		return p
	}
	indexes := map[hql.Position]int{}
	if session.Script.IsTemplate() {
		p.footings = session.Stored.Footings()
		for i, s := range session.Stored.Statements {
			indexes[s.Position] = i
		}
	}
	for i, s := range session.Script.Statements {
		if p.origins[i] = i; session.Stored != session.Script && !s.Generated {
			p.origins[i] = indexes[session.Written(s.Position).Position]
			p.rounds[p.origins[i]]++
		}
	}
	return p
}

// leftOut returns the stored statements that this rendering does not run, though another may.
func (p *placement) leftOut() (stored []int) {
	for i, footing := range p.footings {
		if footing.Conditional && p.session.Stored != p.session.Script && p.rounds[i] == 0 {
			stored = append(stored, i)
		}
	}
	return stored
}

func (p *placement) leavesOut(wanted func(hql.Command) bool) bool {
	return slices.ContainsFunc(p.leftOut(), func(i int) bool { return wanted(hql.Parse(p.session.Stored.Statements[i].Text)) })
}

// noteTags says of each statement what the template's tags may change in another run.
func (p *placement) noteTags(statements []hive.Statement) {
	branches := slices.ContainsFunc(p.footings, func(f hql.Footing) bool { return f.Tagged || f.Conditional })
	for _, rounds := range p.rounds {
		branches = branches || rounds > 1
	}
	followsFiles := p.leavesOut(func(command hql.Command) bool { return command.Traits.FollowsFiles() != "" })
	for i := range statements {
		s := &statements[i]
		if s.Index == hive.NoIndex || p.footings == nil {
			continue
		}
		switch s.Rerun.Branches = s.Rerun.Branches || branches; {
		case p.footings[p.origins[s.Index]].Tagged:
			s.Rerun.KeepsLayout = "the template's tags may give the statement other clauses"
		case followsFiles:
			s.Rerun.KeepsLayout = "the rows of another branch of the template may follow the files written here"
		}
	}
}

// holdUnplaced holds every key of a statement that can take no block, and the keys that no block could set back.
func (p *placement) holdUnplaced(statements []hive.Statement) {
	unsettled := p.unsettledKeys()
	for i := range statements {
		s := &statements[i]
		s.Rerun.Held = unsettled
		if s.Index != hive.NoIndex && (p.nowhere || p.footings != nil && !p.footings[p.origins[s.Index]].Enclosable) {
			s.Rerun.Held = holding(conf.Tunable, "the template has no place for a block that suits every rendering")
		}
	}
}

// unsettledKeys returns those that one rendering may set and another not.
func (p *placement) unsettledKeys() map[*conf.Key]string {
	var keys []*conf.Key
	for i, footing := range p.footings {
		if !footing.Conditional && !footing.Tagged {
			continue
		}
		command := hql.Parse(p.session.Stored.Statements[i].Text)
		if _, runs := script.FileRunBy(command); runs || command.Kind == hql.Reset || command.HasValue && hasVariable(command.Key) {
			keys = conf.Tunable
			break
		}
		if key := conf.Lookup(strings.TrimPrefix(command.Key, "hiveconf:")); key != nil && command.HasValue {
			keys = append(keys, key)
		}
	}
	return holding(keys, "the template's tags decide whether the script sets them")
}

func holding(keys []*conf.Key, reason string) map[*conf.Key]string {
	held := map[*conf.Key]string{}
	for _, key := range keys {
		held[key] = reason
	}
	return held
}

// groups returns places in the facts, by the stored statement that they come from.
func (p *placement) groups(statements []hive.Statement) map[int][]int {
	groups := map[int][]int{}
	for i, s := range statements {
		if s.Index != hive.NoIndex {
			groups[p.origins[s.Index]] = append(groups[p.origins[s.Index]], i)
		}
	}
	return groups
}

// holdDisputed leaves only the limits to the rounds of a loop that want different things, since they share a block.
// It reports whether it has held any more.
func (p *placement) holdDisputed(a assessment) (more bool) {
	for stored, group := range p.groups(a.Statements) {
		first := a.verdicts[group[0]]
		differ := slices.ContainsFunc(group, func(i int) bool { return wishes(a.verdicts[i]) != wishes(first) })
		for _, i := range group {
			switch rerun := &a.Statements[i].Rerun; {
			case len(group) < p.rounds[stored] && len(rerun.Held) < len(conf.Tunable):
				rerun.Held, more = holding(conf.Tunable, "one place in the template gives this statement and others"), true
			case differ && rerun.KeepsLayout == "":
				rerun.KeepsLayout, more = "the rounds of the template's loop share one block, and want different values", true
			}
		}
	}
	return more
}

func wishes(verdict report.Statement) string {
	var all []string
	for _, setting := range verdict.Settings {
		if setting.Changed() {
			all = append(all, setting.Key, setting.Value)
		}
	}
	for _, insert := range verdict.Inserts {
		all = append(all, insert.DistributeBy)
	}
	return strings.Join(all, "\x00")
}

// joined adds the limits and modes that another round needs to a block. The higher of two limits serves both.
func joined(block, other []report.Setting) []report.Setting {
	block = slices.Clone(block)
	for _, setting := range other {
		at := slices.IndexFunc(block, func(s report.Setting) bool { return s.Key == setting.Key })
		if at < 0 {
			block = append(block, setting)
			continue
		}
		have, _ := strconv.ParseInt(block[at].Value, 10, 64)
		want, _ := strconv.ParseInt(setting.Value, 10, 64)
		if setting.Changed() && (want > have || !block[at].Changed()) {
			block[at] = setting
		}
	}
	return block
}

// wantedClauses returns DISTRIBUTE BY keys by statement and INSERT clause, where the stored text can take them.
func (p *placement) wantedClauses(a assessment) map[int]map[int]string {
	clauses := map[int]map[int]string{}
	for i, verdict := range a.verdicts {
		keys, s := map[int]string{}, &a.Statements[i]
		for write, insert := range verdict.Inserts {
			keys[write] = insert.DistributeBy
		}
		found := byClause(s, keys)
		maps.DeleteFunc(found, func(clause int, _ string) bool {
			return p.session.Stored != p.session.Script && !p.session.Stored.CanDistribute(p.origins[s.Index], clause, s.Command)
		})
		if len(found) > 0 {
			clauses[verdict.Index] = found
		}
	}
	return clauses
}

// clauses returns those that Hive has accepted for every statement of a group.
func (a assessment) clauses(group []int) map[int]string {
	accepted := func(i int) map[int]string { return byClause(&a.Statements[i], a.Statements[i].Rewritten) }
	if slices.ContainsFunc(group, func(i int) bool { return !maps.Equal(accepted(i), accepted(group[0])) }) {
		return nil
	}
	return accepted(group[0])
}

// byClause returns the keys of the writes that have both keys and an INSERT clause to take them.
func byClause(s *hive.Statement, byWrite map[int]string) map[int]string {
	found := map[int]string{}
	for write, keys := range byWrite {
		if at, spelled := s.Clause(write); spelled && keys != "" {
			found[at] = keys
		}
	}
	return found
}

// apply returns the stored text with an edit for each of some statements.
func (p *placement) apply(edits map[int]hql.Edit) []byte {
	var ordered []hql.Edit
	for _, stored := range slices.Sorted(maps.Keys(edits)) {
		edit := edits[stored]
		edit.Statement = stored
		ordered = append(ordered, edit)
	}
	return p.session.Stored.Apply(ordered)
}
