package facts

import "strings"

// jinja returns the value of what stands inside {{ }}. Jinja runs before Hive, so it sees no SET.
func (r *dryRun) jinja(expression string) (string, bool) {
	if r.script != nil && r.script.HidesVariables() {
		return "", false
	}
	given := map[string]string{}
	for _, variable := range r.options.HiveVars {
		given[variable.Key] = variable.Value
	}
	if r.options.Jinja != nil {
		return r.options.Jinja(expression, given)
	}
	value, ok := given[expression]
	return value, ok
}

// isPlainText reports a {{ }} without a value that nothing suggests anybody will fill in.
func (r *dryRun) isPlainText(written string) bool {
	if !strings.HasPrefix(written, "{{") || r.options.IsSchedulers == nil || r.script == nil || r.script.IsTemplate() {
		return false
	}
	return !r.options.IsSchedulers(strings.Trim(written, "{}-+ \t\r\n"))
}
