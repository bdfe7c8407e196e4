package loads

import (
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
)

// way is how a load is sent to Hive. The zero value sends it as written.
type way struct {
	// Settings are sorted, each as key=value.
	Settings []string `json:"settings,omitempty"`
	// Scattered adds DISTRIBUTE BY rand().
	Scattered bool `json:"scattered,omitempty"`
	// Relay leaves it to `hiveset beeline` to send the settings.
	Relay bool `json:"relay,omitempty"`
}

// with returns the way with more settings, which replace those of the same keys.
func (w way) with(settings ...string) way {
	w.Settings = slices.Clone(w.Settings)
	for _, setting := range settings {
		key, _, _ := strings.Cut(setting, "=")
		w.Settings = append(slices.DeleteFunc(w.Settings, func(s string) bool { return strings.HasPrefix(s, key+"=") }), setting)
	}
	slices.Sort(w.Settings)
	return w
}

func (w way) script(l load) string {
	if w.Scattered {
		return bench.Sets(w.Settings...) + l.Clause() + " DISTRIBUTE BY rand();\n"
	}
	return bench.Sets(w.Settings...) + l.Script
}

func (l load) recipe() way {
	return way{Scattered: l.Dynamic}.with(bench.Recipe...)
}

// asPrepended returns the way of the script that `hiveset prepend` has made of the load.
func (l load) asPrepended(script string) (way, error) {
	statements, err := bench.Statements(script)
	w := way{Relay: l.Relay}
	for _, statement := range statements {
		setting, isSet := strings.CutPrefix(statement, "SET ")
		if !isSet {
			break
		}
		if !strings.Contains(l.Script, statement+";") {
			w = w.with(setting)
		}
	}
	return w, err
}
