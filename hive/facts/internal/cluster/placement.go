package cluster

import (
	"path"
	"strings"
)

const capacityKeys = "yarn.scheduler.capacity."

// queueNameOf returns the name of a queue that is called after a user.
func queueNameOf(user string) string { return strings.ReplaceAll(user, ".", "_dot_") }

// place notes where the capacity scheduler's queue mappings may send the user's job.
// InUse holds the queues in which the user has a job now.
func (s *Scheduler) place(user string, inUse []string, settings Settings) {
	if settings == nil || settings.get(capacityKeys+"mapping-rule-format") == "json" {
		// The rules cannot be read, and one may be why all of the user's jobs are in one queue.
		if usual, _ := s.find("default"); len(inUse) == 1 && inUse[0] != usual.Path {
			s.Placed = []string{inUse[0], asNamed}
		}
		return
	}
	possible := s.mapped(user, settings.list(capacityKeys+"queue-mappings"))
	if len(possible) == 1 && possible[0] == asNamed {
		return
	}
	s.Placed, s.Overrides = possible, strings.EqualFold(settings.get(capacityKeys+"queue-mappings-override.enable"), "true")
}

// mapped returns the queues that rules such as u:%user:etl and g:analysts:adhoc may give. The first rule that matches
// counts, and YARN tells nobody's groups.
func (s *Scheduler) mapped(user string, rules []string) (possible []string) {
	names := strings.NewReplacer("%user", queueNameOf(user), "%primary_group", "*", "%secondary_group", "*", ".", "/")
	for _, rule := range rules {
		parts := strings.Split(rule, ":")
		if len(parts) != 3 || parts[0] == "u" && parts[1] != user && parts[1] != "%user" {
			continue
		}
		pattern, before := names.Replace(parts[2]), len(possible)
		for _, q := range s.Queues {
			if endsLike(q.Path, pattern) {
				possible = append(possible, q.Path)
			}
		}
		if parts[0] == "u" && len(possible) > before && !strings.Contains(pattern, "*") {
			return possible
		}
	}
	return append(possible, asNamed)
}

// endsLike reports whether the last parts of a queue's path match a pattern, whose parts stand between slashes.
func endsLike(queue, pattern string) bool {
	parts := strings.Split(queue, ".")
	matches, _ := path.Match(pattern, path.Join(parts[max(len(parts)-1-strings.Count(pattern, "/"), 0):]...))
	return matches
}
