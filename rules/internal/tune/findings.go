package tune

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/report"
)

// findings pairs the notes on a statement as written with those on it as tuned.
func findings(before, after *forecast, block report.Block, distributions map[int]string) []report.Finding {
	notesOn := func(f *forecast, tuned bool) []note {
		p := newCheckPass(f)
		p.distributions, p.tuned, p.costs = distributions, tuned, after.costs
		return p.revised()
	}
	written, tuned := notesOn(before, false), notesOn(after, true)
	found := []report.Finding{}
	add := func(n note, f report.Finding) {
		if f, wanted := completed(f, n, before.statement); wanted {
			found = append(found, f)
		}
	}
	unpaired, paired := map[subject][]int{}, make([]bool, len(tuned))
	for at, n := range tuned {
		unpaired[n.subject()] = append(unpaired[n.subject()], at)
	}
	for _, n := range written {
		alike := unpaired[n.subject()]
		if len(alike) == 0 {
			add(n, report.Finding{Severity: n.severity, AfterTuning: report.None, Remedy: cure(n, before, block)})
			continue
		}
		at := alike[0]
		unpaired[n.subject()], paired[at] = alike[1:], true
		f := report.Finding{Severity: n.severity, AfterTuning: tuned[at].severity, Remedy: tuned[at].remedy, Notice: tuned[at].notice}
		if tuned[at].message != n.message {
			f.TunedMessage = tuned[at].message
		}
		add(n, f)
	}
	for at, n := range tuned {
		if !paired[at] {
			add(n, report.Finding{Severity: report.None, AfterTuning: n.severity, Remedy: n.remedy})
		}
	}
	slices.SortStableFunc(found, func(x, y report.Finding) int {
		return cmp.Or(cmp.Compare(x.Line, y.Line), y.Severity.Compare(x.Severity))
	})
	return found
}

// completed gives a finding its place, its message and the user's severities, and reports whether the user wants it.
func completed(f report.Finding, n note, s *statement) (report.Finding, bool) {
	position, ignored := s.Position, slices.Contains(s.Ignores, n.rule.Name)
	if n.at != nil && n.at.Position.Line > 0 { // An init file has no place in the script.
		position, ignored = n.at.Position, ignored || slices.Contains(n.at.Ignores, n.rule.Name)
	}
	f.Rule, f.Figure, f.Line, f.Column = n.rule.Name, n.rule.figure, position.Line, position.Column
	f.Message, f.Remedy, f.TunedMessage = s.Secrets.Mask(n.message), s.Secrets.Mask(f.Remedy), s.Secrets.Mask(f.TunedMessage)
	f.Provisional, f.Held = provisional(n, s), n.held
	f.Severity, f.AfterTuning = s.basis.graded(n.rule, f.Severity), s.basis.graded(n.rule, f.AfterTuning)
	return f, !ignored && (f.Severity != report.None || f.AfterTuning != report.None)
}

// cure words the remedy for a fault that the block mends.
func cure(n note, before *forecast, block report.Block) string {
	var changes []string
	for _, key := range n.cures {
		for _, setting := range block.Settings {
			if conf.Lookup(setting.Key) == key && setting.Value != before.settings.Text(key) {
				changes = append(changes, setting.Key+"="+setting.Value)
			}
		}
	}
	mends := "`hiveset prepend` mends this"
	if before.statement.Rerun.InShell {
		mends = "move the SQL to a file of its own, where " + mends
	}
	switch {
	case n.rule == unassessed:
		return mends + "; or " + n.remedy // What is unknown stays so.
	case len(changes) == 0:
		return mends
	}
	return mends + " with " + strings.Join(changes, ", ")
}
