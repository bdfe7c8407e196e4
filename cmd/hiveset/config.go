package main

import (
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/checker"
	"github.com/hiveset/hiveset/rules/report"
)

// readConfig puts what the flags say into c.config, but for the session and the source of facts.
func (c *call) readConfig() error {
	project, err := checker.LoadProject(c.flags.String("config"))
	if err != nil {
		return err
	}
	c.config = checker.Config{
		User: c.flags.String("user"), Password: c.flags.String("password"),
		Probe: c.flags.Bool("probe"), Rewrite: c.flags.Bool("rewrite"),
		NoDiscovery: c.flags.Bool("no-discovery"), ResourceManager: c.flags.String("resource-manager"), NameNode: c.flags.String("name-node"),
		Goals: report.Goals{
			Keep: c.list("keep"), Override: c.flags.Bool("override"),
			Full: c.given("full"), ChangedOnly: c.flags.Bool("changed-only"),
		},
		Flags: map[string]string{}, LookupEnv: c.lookupEnv, Project: project, Secrets: c.secrets,
		Progress: c.progress.show, Note: func(text string) { c.progress.note("%s", text) },
	}
	for _, name := range checker.FlagNames() {
		// An empty -p leaves HIVESET_PASSWORD in force.
		if name != "password" && c.flags.IsSet(name) {
			c.config.Flags[name] = c.flags.String(name)
		}
	}
	if c.flags.Bool("verbose") {
		c.config.Trace = func(statement string, took time.Duration) {
			c.progress.note("%6d ms  %s", took.Milliseconds(), statement)
		}
	}
	return c.readHistoryFlags()
}

// readSession adds what the flags, and then Beeline's own arguments, say of the session.
func (c *call) readSession(passed sessionArguments) error {
	o := c.options()
	c.config.HiveConf = slices.Concat(o.pairs("hiveconf"), passed.settings)
	c.config.HiveVars = slices.Concat(o.pairs("hivevar"), passed.variables)
	c.config.InitFiles = slices.Concat(c.list("init"), passed.initFiles)
	c.config.Partitions = o.count("partitions")
	return o.err
}

// threshold returns --fail-on. It also finds a bad goal, before any work is done.
func (c *call) threshold() (report.Severity, error) {
	if _, _, err := c.config.ResolveGoals(); err != nil {
		return "", err
	}
	return c.config.ResolveFailOn()
}

// readPasswordFile reads -w at most once, since it may be a pipe.
func (c *call) readPasswordFile() error {
	if _, read := c.config.Flags["password"]; read || !c.flags.IsSet("password-file") {
		return nil
	}
	if c.flags.IsSet("password") {
		return usagef("give -p or -w, not both")
	}
	text, err := readText(c.flags.String("password-file"))
	c.config.Flags["password"] = strings.TrimSpace(text) // Beeline trims it too.
	return err
}

// arguments is a command line that the flag library has read.
type arguments struct {
	flags *cli.Context
	// args are those that are not flags. passedOn are those after "--", for a command that passes them on.
	args, passedOn []string
}

// options reads typed values from flags, and keeps the first fault in err.
type options struct {
	*arguments
	err error
}

func (a *arguments) options() *options { return &options{arguments: a} }

// option returns a flag's value, or zero if it is not given.
func option[T any](o *options, name string, parse func(string) (T, error)) (value T) {
	if !o.flags.IsSet(name) {
		return value
	}
	value, err := parse(strings.TrimSpace(o.flags.String(name)))
	if err != nil && o.err == nil {
		o.err = usagef("--%s: %w", name, err)
	}
	return value
}

func (o *options) size(name string, least int64) int64 {
	return option(o, name, func(text string) (int64, error) { return checker.ParseSize(text, least) })
}

func (o *options) count(name string) int64 { return option(o, name, checker.ParseCount) }

// pairs reads a list flag of K=V.
func (o *options) pairs(name string) []conf.Pair {
	var pairs []conf.Pair
	for _, text := range o.list(name) {
		key, value, ok := strings.Cut(text, "=")
		if key = strings.TrimSpace(key); (!ok || key == "") && o.err == nil {
			o.err = usagef("--%s wants KEY=VALUE", name) // Not quoted: it may be a password.
		}
		pairs = append(pairs, conf.Pair{Key: key, Value: value})
	}
	return pairs
}

// given reports whether a flag is on the command line, and not switched off.
func (a *arguments) given(name string) bool {
	flag := findFlag(a.flags.Command.Flags, name)
	return flag != nil && a.flags.IsSet(name) && (flag.TakesValue() || a.flags.Bool(name))
}
