package catalog

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Start is how a session begins: what the URL and the flags ask for.
type Start struct {
	Database  string      `json:"database,omitempty"`
	Settings  []conf.Pair `json:"settings,omitempty"`
	Variables []conf.Pair `json:"variables,omitempty"`
}

// Begin records how sessions start, secrets apart. For a snapshot it returns
// the recorded start, with the given one on top.
func (c *Catalog) Begin(start Start) Start {
	recorded := &c.known.Start
	for _, pair := range slices.Concat(start.Settings, start.Variables) {
		c.Withhold(pair)
	}
	if c.session != nil {
		public := func(pairs []conf.Pair) []conf.Pair {
			return slices.DeleteFunc(slices.Clone(pairs), func(p conf.Pair) bool { return conf.IsSecret(p.Key) || c.secrets.In(p.Value) })
		}
		*recorded = Start{start.Database, public(start.Settings), public(start.Variables)}
		return start
	}
	if start.Database == "" {
		start.Database = recorded.Database
	}
	return Start{start.Database, slices.Concat(recorded.Settings, start.Settings), slices.Concat(recorded.Variables, start.Variables)}
}

// Version returns the server's version.
func (c *Catalog) Version() hive.Version { return c.known.Server.Version }

// Settings returns those of a fresh session.
func (c *Catalog) Settings() conf.Values { return c.known.Server.Settings.Clone() }

// Server tries each key that hiveset may write, and reads it back.
func (c *Catalog) Server(ctx context.Context) (hive.Server, error) {
	if c.discovered != nil {
		c.discovered()
	}
	server := &c.known.Server
	if c.session == nil || server.Refusals != nil {
		return *server, nil
	}
	c.progress("trying settings")
	refusals, tried := map[string]hive.Refusal{}, map[string]string{}
	for _, key := range conf.Tunable {
		if !server.Has(key) {
			continue
		}
		value := otherValue(key, server.Settings)
		for _, name := range key.Spellings(false) {
			err := c.session.set(ctx, name, value)
			if rejection := Rejection(err); rejection != nil {
				refusals[name] = refusalIn(rejection.Message)
			} else if err != nil {
				return hive.Server{}, err
			} else {
				tried[name] = value
			}
		}
	}
	now, err := c.session.settings(ctx, build.ShowSettings)
	if err != nil {
		return hive.Server{}, err
	}
	for name, want := range tried {
		got, listed := valueIn(now, name)
		if !listed { // SET leaves out what equals Hadoop's own default.
			one, err := c.session.settings(ctx, build.ShowSetting(name))
			if err != nil {
				return hive.Server{}, err
			}
			got = one[name]
		}
		if got != want {
			refusals[name] = hive.Locked
		}
	}
	server.Refusals = refusals
	return *server, nil
}

// otherValue returns a valid value that is not the one in force, so that a
// locked key shows.
func otherValue(key *conf.Key, settings conf.Values) string {
	switch key.Type {
	case conf.Bool:
		return strconv.FormatBool(!settings.Bool(key))
	case conf.Text:
		pair := []string{conf.CombineInputFormat, conf.PlainInputFormat}
		if key == conf.DynamicMode {
			pair = []string{"strict", "nonstrict"}
		}
		if settings.Text(key) == pair[0] {
			return pair[1]
		}
		return pair[0]
	}
	if settings.Int(key) == 1000003 {
		return "1000004"
	}
	return "1000003"
}

func refusalIn(message string) hive.Refusal {
	switch {
	case strings.Contains(message, "not in list of params"):
		return hive.NotAllowed
	case strings.Contains(message, "does not exist"):
		return hive.Missing
	}
	return hive.Restricted
}

// TrySetting returns the server's objection to a script's SET, or "". A
// snapshot that does not hold the answer has no objection. A value that could
// load code is not sent: only its key is tried.
func (c *Catalog) TrySetting(ctx context.Context, setting conf.Pair) (string, error) {
	c.Withhold(setting)
	key := setting.Key
	if !conf.IsSecret(key) {
		key += " " + digest(setting.Value)
	}
	if _, ok := c.known.Settings[key]; !ok && c.session == nil {
		return "", nil
	}
	_, err := remember(c, c.known.Settings, key, "the setting "+setting.Key, func() (bool, error) {
		if c.session.replays(setting.Key, setting.Value) {
			return true, c.session.set(ctx, setting.Key, setting.Value)
		}
		if value, ok := c.session.trial(setting.Key); ok {
			return true, c.session.Query(ctx, hql.SetStatement(setting.Key, value), nil)
		}
		return true, nil
	})
	if rejection := Rejection(err); rejection != nil {
		return rejection.Message, nil //nolint:nilerr // The refusal is the answer.
	}
	return "", err
}

// Variable returns what the server would substitute for a name such as
// "env:HOME" or "fs.defaultFS" in a fresh session. Secrets are not asked for.
func (c *Catalog) Variable(ctx context.Context, name string) (string, bool, error) {
	if conf.IsSecret(name) {
		return "", false, nil
	}
	if c.session != nil {
		if value, ok := valueIn(c.session.fresh, name); ok {
			c.known.Variables[name] = value
		} else if strings.HasPrefix(name, "env:") && !strings.ContainsAny(name, "= \t\n") {
			values, err := c.session.settings(ctx, build.ShowSetting(name))
			if err != nil && Rejection(err) == nil {
				return "", false, err
			}
			if value, ok := values[name]; ok {
				c.known.Variables[name] = value
			}
		}
	}
	value, ok := c.known.Variables[name]
	return value, ok, nil
}

// Resets reports whether RESET clears a setting, and whether that is known. On
// Hive 2, 3 and 4 it does so only where the server's own configuration has a value to go back to.
func (c *Catalog) Resets(name string) (clears, known bool) {
	if c.session != nil {
		_, defined := valueIn(c.session.fresh, name)
		c.known.Resets[name] = defined && !c.session.notDefined[name]
	}
	clears, known = c.known.Resets[name]
	return clears, known
}

// FromFirstRelease reports a snapshot of the release that read no init files, no
// files that a script runs and no views. Its answers are to other questions.
func (c *Catalog) FromFirstRelease() bool { return c.known.Revision == 0 }
