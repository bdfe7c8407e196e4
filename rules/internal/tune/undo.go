package tune

import (
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/report"
)

// endsReach reports whether no block may outlast a statement, since what runs next is not known.
func endsReach(script []hive.Statement, at int) bool {
	if at+1 == len(script) || script[at].Rerun.Branches {
		return true
	}
	next := &script[at+1]
	return next.Index == hive.NoIndex || next.Unread.File != "" || next.Command.Kind == hql.Source || next.Command.Kind == hql.Beeline
}

// undo returns the settings that give the session what it has after a statement as written, and forgets the leftovers.
func (l leftovers) undo(s *statement) (settings []report.Setting) {
	defer clear(l)
	for _, key := range conf.Tunable {
		if left, isLeft := l[key]; isLeft && canSetBack(s, key) {
			settings = append(settings, settingBack(s, key, s.Untuned.Text(key), left))
		}
	}
	return append(settings, restated(s, settings, s.Untuned)...)
}

// canSetBack is false where the value that the session had is in doubt, and a wrong one would harm what follows.
func canSetBack(s *statement, key *conf.Key) bool {
	_, isOwn := s.Fixed[key.Name]
	server, value := &s.basis.server, s.Untuned.Text(key)
	switch {
	case key.Check(value) != nil:
		return false
	// An earlier script may have turned the shortcut off to keep its rows. Off, it only costs a copy.
	case key == conf.StoreShortcut:
		return isOwn
	// Without a server, the release's strict mode is a guess.
	case server.Assumed && slices.Contains(onlyRaised, key):
		return isOwn || value != server.Settings.Text(key)
	}
	return true
}
