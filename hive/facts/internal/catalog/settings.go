package catalog

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Settings asks which keys a server has, takes and resets, and their values.
type Settings struct {
	asker
	// discovered, unless nil, waits for what Discover has asked.
	discovered func()
}

// Start is how a session begins: what the URL and the flags ask for.
type Start struct {
	Database  string      `json:"database,omitempty"`
	Settings  []conf.Pair `json:"settings,omitempty"`
	Variables []conf.Pair `json:"variables,omitempty"`
}

// Begin records how sessions start, secrets apart. For a snapshot it returns
// the recorded start, with the given one on top.
func (s *Settings) Begin(start Start) Start {
	recorded := &s.known.Start
	for _, pair := range slices.Concat(start.Settings, start.Variables) {
		s.secrets.Note(pair)
	}
	if s.session != nil {
		public := func(pairs []conf.Pair) []conf.Pair {
			return slices.DeleteFunc(slices.Clone(pairs), func(p conf.Pair) bool { return conf.IsSecret(p.Key) || s.secrets.In(p.Value) })
		}
		*recorded = Start{start.Database, public(start.Settings), public(start.Variables)}
		return start
	}
	start.Database = cmp.Or(start.Database, recorded.Database)
	return Start{start.Database, slices.Concat(recorded.Settings, start.Settings), slices.Concat(recorded.Variables, start.Variables)}
}

// Fresh returns those of a fresh session.
func (s *Settings) Fresh() conf.Values { return s.known.Server.Settings.Clone() }

// Server tries each key that hiveset may write, and reads it back.
func (s *Settings) Server(ctx context.Context) (hive.Server, error) {
	if s.discovered != nil {
		s.discovered()
	}
	server := &s.known.Server
	if s.session == nil || server.Refusals != nil {
		return server.forRules(), nil
	}
	s.progress("trying settings")
	refusals, tried := map[string]hive.Refusal{}, map[string]string{}
	for _, key := range conf.Tunable {
		if !server.Has(key) {
			continue
		}
		value := otherValue(key, server.Settings)
		for _, name := range key.Spellings(false) {
			err := s.session.set(ctx, name, value)
			if refusal := Refused(err); refusal != nil {
				refusals[name] = refusal.ofKey()
			} else if err != nil {
				return hive.Server{}, err
			} else {
				tried[name] = value
			}
		}
	}
	now, err := s.session.settings(ctx, build.ShowSettings)
	if err != nil {
		return hive.Server{}, err
	}
	for name, want := range tried {
		got, listed := valueIn(now, name)
		if !listed { // SET leaves out what equals Hadoop's own default.
			one, err := s.session.settings(ctx, build.ShowSetting(name))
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
	return server.forRules(), nil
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

// Try returns the server's refusal of a script's SET, or nil. A
// snapshot that does not hold the answer has none. A value that could
// load code is not sent: only its key is tried.
func (s *Settings) Try(ctx context.Context, setting conf.Pair) (*Refusal, error) {
	s.secrets.Note(setting)
	key := setting.Key
	if !conf.IsSecret(key) {
		key += " " + hive.Digest(setting.Value)
	}
	_, err := remember(s.asker, &s.known.Settings, key, "the setting "+setting.Key, func() (bool, error) {
		if s.session.replays(setting.Key, setting.Value) {
			return true, s.session.set(ctx, setting.Key, setting.Value)
		}
		if value, ok := s.session.trial(setting.Key); ok {
			return true, s.session.Query(ctx, hql.SetStatement(setting.Key, value), nil)
		}
		return true, nil
	})
	return Refused(err), UnlessUnanswered(err)
}

// Variable returns what the server would substitute for a name such as
// "env:HOME" or "fs.defaultFS" in a fresh session. Secrets are not asked for.
func (s *Settings) Variable(ctx context.Context, name string) (string, bool, error) {
	if conf.IsSecret(name) {
		return "", false, nil
	}
	if s.session != nil {
		if value, ok := valueIn(s.session.fresh, name); ok {
			s.known.Variables[name] = value
		} else if strings.HasPrefix(name, "env:") && !strings.ContainsAny(name, "= \t\n") {
			values, err := s.session.settings(ctx, build.ShowSetting(name))
			if failed(err) {
				return "", false, err
			}
			if value, ok := values[name]; ok {
				s.known.Variables[name] = value
			}
		}
	}
	value, ok := s.known.Variables[name]
	return value, ok, nil
}

// Resets reports whether RESET clears a setting, and whether that is known. On
// Hive 2, 3 and 4 it does so only where the server's own configuration has a value to go back to.
func (s *Settings) Resets(name string) (clears, known bool) {
	if s.session != nil {
		_, defined := valueIn(s.session.fresh, name)
		s.known.Resets[name] = defined && !s.session.notDefined[name]
	}
	if clears, known = s.known.Resets[name]; !known && conf.Lookup(name) == nil {
		clears, known = s.known.Resets[anyOtherKey]
	}
	return clears, known
}

var (
	// planKey matches the families of keys that Hive's compiler reads.
	planKey = regexp.MustCompile(`^(hive|mapred|mapreduce|tez|orc|parquet)\.`)
	// accessKey matches what reaching the files, or running a probe in the job's queue, may take.
	accessKey = regexp.MustCompile(`^(fs|dfs)\.|queue\.?name$|^hive\.local\.time\.zone$|^hive\.exec\.default\.partition\.name$`)
	// codeKey matches a key whose value is loaded or run, or says where to load from.
	codeKey = regexp.MustCompile(`(?i)hook|class|\.impl|provider|listener|handler|factory|manager|plugin|redactor|launcher|codec|serde$|jars?\b|opts$|\.env$|command|script`)
	// sessionKey matches a key that governs the session, its locks, or how the server answers.
	sessionKey = regexp.MustCompile(`^hive\.(lock|unlock|zookeeper|server2|security|session|ddl|display|describe|explain|resultset|cli|log|querylog|hook|query\.timeout|query\.exclusive|variable)\b`)
	// referenceValue matches a class's name, a path or an address.
	referenceValue = regexp.MustCompile(`[A-Za-z_$]\w*\.[A-Za-z_$]|[/:]`)
)

// replayable reports whether a script's SET may be sent as it stands: it can
// shape a plan, and cannot make the server load code. Variables are filled in
// here, so they need not be sent.
func replayable(name, value string) bool {
	switch key := conf.Lookup(name); {
	case name == conf.TransactionManager:
		return value == acidManager || value == plainManager
	case key == conf.InputFormat || key == conf.TezInputFormat:
		return value == conf.CombineInputFormat || value == conf.PlainInputFormat
	case key != nil:
		return true
	case sessionKey.MatchString(name):
		return false
	case codeKey.MatchString(name) && !slices.Contains([]string{"true", "false"}, strings.ToLower(value)):
		return false
	}
	return accessKey.MatchString(name) || planKey.MatchString(name) && !referenceValue.MatchString(value)
}

// trial returns a value with which the server can be asked whether it takes a
// key that is not replayable, and that changes nothing. It reports false if there is none.
func (s *session) trial(name string) (string, bool) {
	value, defined := valueIn(s.fresh, name)
	if defined {
		// SET -v hides passwords, and pinned keys would be unpinned.
		return value, !s.pinned[name] && !conf.IsSecret(name)
	}
	// Hive takes an empty value for none, but it would hide a value of Hadoop's or Tez's own files.
	variable := !planKey.MatchString(name) && !accessKey.MatchString(name) && !codeKey.MatchString(name)
	return "", strings.HasPrefix(name, "hive.") || variable
}
