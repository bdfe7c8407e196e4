package checker

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/report"
	"github.com/hiveset/hiveset/templates"
)

// layered lists the options that the environment and the project file can give.
var layered = []string{
	"target-file-size", "target-mappers", "max-split-size", "max-files-per-split",
	"nodes", "racks", "slots", "engine", "hive-version", "key-names", "fail-on", "timeout", "jobs",
}

// FlagNames lists the keys that [Config.Flags] may have. Under "url" and
// "password" an empty text counts too, and keeps the environment's value out.
func FlagNames() []string { return append([]string{"url", "password"}, layered...) }

// options reads the layered options, and keeps the first fault in err. Each is
// read only when it is needed, so a bad value fails only the work that uses it.
type options struct {
	config Config
	err    error
}

// text returns a flag's value, or else the environment's or the project
// file's, and names where it came from. The origin is "" if none gives one.
func (o *options) text(name string) (value, origin string) {
	if value, given := o.config.Flags[name]; given {
		return value, "--" + name
	}
	variable := "HIVESET_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
	if value := o.config.getenv(variable); value != "" {
		return value, variable
	}
	return o.config.Project.value(name)
}

// option returns own unless that is zero, and else the option of that name.
func option[T comparable](o *options, name string, own T, parse func(string) (T, error)) T {
	var zero T
	text, origin := o.text(name)
	if own != zero || origin == "" {
		return own
	}
	value, err := parse(strings.TrimSpace(text))
	if err != nil && o.err == nil {
		o.err = badInput("%s: %w", origin, err)
	}
	return value
}

func (o *options) size(name string, own int64) int64 {
	return option(o, name, own, func(text string) (int64, error) { return ParseSize(text, 1) })
}

// choice reads one of some words, of which the first is the default.
func (o *options) choice(name string, choices ...string) string {
	return cmp.Or(option(o, name, "", func(text string) (string, error) {
		if word := strings.ToLower(text); slices.Contains(choices, word) {
			return word, nil
		}
		return "", fmt.Errorf("unknown value %q: want %s", text, templates.Choices(choices))
	}), choices[0])
}

// sizeForm leaves out commas: the library would read 1,5GB as 15 GB.
var sizeForm = regexp.MustCompile(`^(\d+|\d+(\.\d+)? ?[A-Za-z]+)$`)

// ParseSize reads a size such as 256MB or 256MiB, of at least so many bytes.
func ParseSize(text string, least int64) (int64, error) {
	bytes, err := humanize.ParseBytes(text)
	if err != nil || !sizeForm.MatchString(text) {
		return 0, fmt.Errorf("bad size %q: want bytes, or a size such as 256MB or 256MiB", text)
	}
	if bytes < uint64(least) || bytes > hive.MostBytes {
		return 0, fmt.Errorf("size %q is out of range: want %d B to %s", text, least, humanize.IBytes(hive.MostBytes))
	}
	return int64(bytes), nil
}

// ParseCount reads a number from 1 up to the greatest that Hive's settings hold.
func ParseCount(text string) (int64, error) {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("bad number %q: want digits alone, from 1 to %d", text, math.MaxInt32)
	}
	return n, nil
}

func parseTimeout(text string) (time.Duration, error) {
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout <= 0 {
		return 0, fmt.Errorf("bad duration %q: want one such as 30s or 5m", text)
	}
	return timeout, nil
}

// parseSeverity reads a severity's name; "off" is another word for none.
func parseSeverity(name string) (report.Severity, error) {
	switch severity := report.Severity(name); severity {
	case "off":
		return report.None, nil
	case report.None, report.Info, report.Warning, report.Error:
		return severity, nil
	}
	return "", fmt.Errorf("unknown severity %q: want error, warning, info or off", name)
}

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
