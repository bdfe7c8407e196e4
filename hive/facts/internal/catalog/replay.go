package catalog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/conf"
)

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
	case name == TransactionManager:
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
