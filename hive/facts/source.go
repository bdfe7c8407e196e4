// Package facts gathers the facts about each statement of a script: the
// settings in force, Hive's plan, the files read and the partitions written.
package facts

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
)

// Options say how a session starts, and what the user knows.
type Options struct {
	Database string
	// HiveConf and HiveVars are applied in order.
	HiveConf, HiveVars []conf.Pair
	// LookupEnv, if not nil, fills in ${env:NAME} where the server cannot.
	LookupEnv func(string) (string, bool)
	// Engine replaces the server's, unless it is "".
	Engine conf.Engine
	// Version is assumed when there is no catalog; "" is hive.DefaultVersion.
	Version hive.Version
	// Partitions is how many partitions a dynamic insert writes; 0 is unknown.
	Partitions int64
	// PartitionsOf gives that count by target: "database.table", or "table" in any database, in lower case.
	PartitionsOf map[string]int64
	// HiveCLI is true for a script that the hive command runs, and false for Beeline.
	HiveCLI bool
	// Probe allows one aggregate query for each dynamic insert, and one for the key of each large shuffle.
	Probe bool
	// ProbeLater leaves out the probes of provisional statements, which a relay will plan again.
	ProbeLater bool
	// session is not nil where the catalog is a guest in the session that is about to run the script.
	session *Session
	// LargeBytes is the input from which a shuffle's key is looked into; 0 is never.
	LargeBytes int64
	// InitFiles run first, as those of Beeline's -i do.
	InitFiles []string
	// ReadFile reads those, and the files of SOURCE and !run. Where it is nil or
	// fails, the settings after such a file are not known.
	ReadFile func(name string) ([]byte, error)
	// Unknown names the ${name}s that stand for what a shell has put there, so that no variable of Hive's fills them.
	Unknown []string
	// PlainLiterals takes {{ name }} for text in a script that has no other Jinja.
	PlainLiterals bool
	// Jinja, if not nil, evaluates what stands inside {{ }}. Without it, that is a variable's name.
	Jinja func(expression string, variables map[string]string) (string, bool)
	// IsSchedulers, if not nil, tells an expression that a scheduler fills in. In a script that
	// has Jinja only inside quotes, any other that has no value is text, as Hive takes it.
	IsSchedulers func(expression string) bool
	// Secrets, if not nil, is told of each secret that a script or these options hold.
	Secrets *conf.Secrets
}

// Source gathers facts from one catalog.
type Source struct {
	catalog *catalog.Catalog
	options Options
	version hive.Version
	// release tells which keys the server has.
	release hive.Server
	// fresh holds the settings before the options and the script.
	fresh conf.Values
	files map[string]loaded
	// unanalyzed holds the tables that were found to lack column statistics.
	unanalyzed map[string]bool
}

// New returns an inspector. Without a catalog it knows only what the text says.
func over(c *catalog.Catalog, options Options) *Source {
	options.Secrets = cmp.Or(options.Secrets, &conf.Secrets{})
	for _, pair := range slices.Concat(options.HiveConf, options.HiveVars) {
		options.Secrets.Note(pair)
	}
	in := &Source{catalog: c, options: options, files: map[string]loaded{}, unanalyzed: map[string]bool{}}
	if c == nil {
		in.version = cmp.Or(options.Version, hive.DefaultVersion)
		in.release = in.version.Shipped()
		in.fresh = in.release.Settings
		return in
	}
	start := c.Begin(catalog.Start{Database: options.Database, Settings: options.HiveConf, Variables: options.HiveVars})
	in.options.Database, in.options.HiveConf, in.options.HiveVars = start.Database, start.Settings, start.Variables
	in.release = c.Release()
	in.version, in.fresh = in.release.Version, in.release.Settings
	return in
}

// Server returns the server's version and the keys that it refuses.
func (in *Source) Server(ctx context.Context) (hive.Server, error) {
	if in.catalog == nil {
		return in.release, nil
	}
	return in.catalog.Server(ctx)
}

func badRequest(format string, args ...any) error {
	return &catalog.RequestError{Message: fmt.Sprintf(format, args...)}
}
