package checker

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/report"
)

// ResolveGoals returns the goals and the cluster that hold once the flags, the
// environment, the project file and the defaults have had their turn.
func (c Config) ResolveGoals() (report.Goals, hive.Cluster, error) {
	c, err := c.completed()
	if err != nil {
		return c.Goals, c.Cluster, err
	}
	o, goals := &options{config: c}, c.Goals
	goals.TargetFileBytes = o.size("target-file-size", goals.TargetFileBytes)
	goals.TargetMappers = option(o, "target-mappers", goals.TargetMappers, ParseCount)
	goals.MaxSplitBytes = o.size("max-split-size", goals.MaxSplitBytes)
	goals.MaxFilesPerSplit = option(o, "max-files-per-split", goals.MaxFilesPerSplit, ParseCount)
	cluster := o.cluster(c.Cluster)
	goals.ModernKeys = goals.ModernKeys || o.choice("key-names", "classic", "modern") == "modern"
	goals.Keep = slices.Concat(c.Project.keep, c.Goals.Keep)
	goals.Severities = map[string]report.Severity{}
	maps.Copy(goals.Severities, c.Project.severities)
	maps.Copy(goals.Severities, c.Goals.Severities)

	switch badKey := checkKeys(c.Goals.Keep); {
	case o.err != nil:
		err = o.err
	case cluster.Nodes > 0 && cluster.Racks > cluster.Nodes:
		err = badInput("%d nodes cannot fill %d racks", cluster.Nodes, cluster.Racks)
	case badKey != nil:
		err = badInput("--keep: %w", badKey)
	}
	return goals.WithDefaults(), cluster, err
}

func (o *options) cluster(own hive.Cluster) hive.Cluster {
	count := func(name string, own int) int { return int(option(o, name, int64(own), ParseCount)) }
	return hive.Cluster{Nodes: count("nodes", own.Nodes), Racks: count("racks", own.Racks), Slots: count("slots", own.Slots)}
}

// ResolveFailOn is ResolveGoals for FailOn, which is for the caller to act on: see [report.Report.FailsAsWritten].
func (c Config) ResolveFailOn() (report.Severity, error) {
	c, err := c.completed()
	if err != nil || c.FailOn != "" {
		return c.FailOn, err
	}
	o := &options{config: c}
	level := o.choice("fail-on", string(report.Error), string(report.Warning))
	return report.Severity(level), o.err
}

// checkKeys finds a misspelt key, which would keep nothing.
func checkKeys(keys []string) error {
	for _, key := range keys {
		if conf.Lookup(key) == nil {
			return fmt.Errorf("%q is not a key that hiveset sets", key)
		}
	}
	return nil
}
