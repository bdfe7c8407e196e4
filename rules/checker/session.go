package checker

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/hive/script"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/internal/tune"
)

// ResolveSession returns the server that [Open] would assess scripts on, and how a session starts on top of what
// its URL holds. It is for a caller that opens one of its own, such as Beeline's, and does not connect.
func (c Config) ResolveSession() (hs2.Config, facts.Options, error) {
	c, err := c.completed()
	if err != nil {
		return hs2.Config{}, facts.Options{}, err
	}
	server, err := c.server()
	if err != nil {
		return hs2.Config{}, facts.Options{}, err
	}
	start, err := c.start(&hs2.URL{})
	// The URL's variables beat the project file's, though not the caller's.
	variables := slices.DeleteFunc(slices.Clone(c.Project.variables), func(variable conf.Pair) bool {
		return slices.ContainsFunc(server.URL.HiveVars, func(p conf.Pair) bool { return p.Key == variable.Key })
	})
	start.HiveConf, start.HiveVars = withEngine(start), slices.Concat(variables, c.HiveVars)
	return server, start, err
}

// server returns where to connect and as whom.
func (c Config) server() (hs2.Config, error) {
	o := &options{config: c}
	password, given := c.Flags["password"]
	if !given {
		password = c.getenv("HIVESET_PASSWORD")
	}
	server := hs2.Config{
		User: c.User, Password: cmp.Or(c.Password, password),
		Timeout: option(o, "timeout", c.Timeout, parseTimeout), Getenv: c.getenv,
	}
	if o.err != nil {
		return server, o.err
	}
	var err error
	if server.URL, err = c.url(); err != nil {
		return server, &InputError{Err: err}
	}
	if c.Trace != nil {
		server.Trace = func(statement string, took time.Duration) { c.Trace(redact(c.Secrets.Mask(statement)), took) }
	}
	return server, nil
}

func (c Config) url() (*hs2.URL, error) {
	// An empty flag, as from an unset shell variable, must not mean another server.
	if text, given := c.Flags["url"]; given || c.URL != "" {
		return hs2.ParseURL(cmp.Or(c.URL, text))
	}
	text, origin := c.getenv("HIVESET_URL"), "HIVESET_URL"
	if text == "" {
		var err error
		if text, origin, err = hs2.DefaultURL(c.getenv); err != nil {
			return nil, err
		}
	}
	if text == "" {
		return nil, ErrNoServer
	}
	url, err := hs2.ParseURL(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", origin, err)
	}
	return url, nil
}

func (c Config) discovery() facts.Discovery {
	return facts.Discovery{ResourceManager: c.ResourceManager, NameNode: c.NameNode, Getenv: c.getenv, Note: c.Note}
}

// start returns how a session with that URL starts, and what the user knows of its jobs.
func (c Config) start(url *hs2.URL) (facts.Options, error) {
	o := &options{config: c}
	start := facts.Options{
		Database:      url.Database,
		HiveConf:      slices.Concat(url.HiveConf, c.HiveConf),
		HiveVars:      slices.Concat(c.Project.variables, url.HiveVars, c.HiveVars),
		InitFiles:     slices.Concat(c.Project.initFiles, c.InitFiles),
		ReadFile:      script.ReadIncluded,
		Secrets:       c.Secrets,
		PlainLiterals: c.PlainLiterals,
		LookupEnv:     c.LookupEnv,
		Engine:        option(o, "engine", c.Engine, conf.ParseEngine),
		Version:       option(o, "hive-version", c.HiveVersion, hive.ParseVersion),
		Partitions:    max(c.Partitions, 0),
		PartitionsOf:  c.Project.partitions,
		Probe:         c.Probe,
	}
	// A bad goal is reported by the call that needs it.
	if goals, _, err := c.ResolveGoals(); err == nil {
		start.LargeBytes = tune.LargeTaskBytes(goals)
	}
	if file := url.InitFile(); file != "" {
		start.InitFiles = slices.Insert(start.InitFiles, 0, file)
	}
	return start, o.err
}

// withEngine returns a start's settings, with its engine in the place of any other.
func withEngine(start facts.Options) []conf.Pair {
	if start.Engine == "" {
		return start.HiveConf
	}
	others := slices.DeleteFunc(slices.Clone(start.HiveConf), func(p conf.Pair) bool { return conf.Lookup(p.Key) == conf.ExecutionEngine })
	return append(others, conf.Pair{Key: conf.ExecutionEngine.Name, Value: string(start.Engine)})
}

// redact returns a statement that is safe to show, once conf.Secrets has masked
// it too. A script's own SETs are replayed, and any may hold a password.
func redact(statement string) string {
	if set, _ := hql.ParseCommand(statement); set.HasValue && conf.Lookup(set.Key) == nil {
		return hql.SetStatement(set.Key, "***")
	}
	if conf.IsSecret(statement) {
		statement = hql.MaskStrings(statement, "'***'")
	}
	return conf.MaskLocations(statement)
}
