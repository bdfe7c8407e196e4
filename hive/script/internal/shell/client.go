package shell

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/conf"
)

const (
	hiveCLI = "hive"
	beeline = "beeline"
)

var (
	// clientVariable matches an unknown program whose variable says what it is.
	clientVariable = regexp.MustCompile(`(?i)^\$\{(hive|beeline)_?(cmd|command|bin|cli|exe|exec|path)?\}$`)
	connectLine    = regexp.MustCompile(`(?im)^[ \t]*!(?:connect|conn|open|c)[ \t]+(\S*).*$`)
)

// clientOf returns the client that a command's name stands for, or "".
func clientOf(name string) string {
	if base := path.Base(name); base == hiveCLI || base == beeline {
		return base
	}
	if match := clientVariable.FindStringSubmatch(name); match != nil {
		return strings.ToLower(match[1])
	}
	return ""
}

// valueOptions take a value. Those that are not of use here are listed so that a password is not taken for an option.
var valueOptions = strings.Fields("-e -f -i -d --define --hivevar -hivevar --hiveconf -hiveconf --database -database --service " +
	"-u -n -p -w -a -c -h --password-file --property-file --auxpath --config")

// collector keeps the calls of a client, each once.
type collector struct {
	*environment
	calls []Call
	seen  map[string]bool
	// rehearsing is set while calls are not to be kept.
	rehearsing bool
}

// client reads the arguments of hive or beeline.
func (c *collector) client(client string, arguments []value) {
	call := Call{HiveCLI: client == hiveCLI}
	var commands, script []value
	for i := 0; i < len(arguments); i++ {
		var operand value
		option := arguments[i].String()
		c.spend(len(option))
		name, _, hasEquals := strings.Cut(option, "=")
		switch {
		case slices.Contains([]string{"--version", "--help", "-H", "--orcfiledump", "--rcfilecat"}, option):
			return
		case option == "-p" && i+1 < len(arguments) && slices.Contains(valueOptions, arguments[i+1].String()):
			continue // Beeline asks for the password
		case slices.Contains(valueOptions, option) && i+1 < len(arguments):
			i++
			operand = c.spaced(arguments[i : i+1])
		case hasEquals && len(name) > 2 && slices.Contains(valueOptions, name):
			option, operand = name, arguments[i].from(len(name)+1)
		case len(option) > 2 && (option[:2] == "-e" || option[:2] == "-f"):
			option, operand = option[:2], arguments[i].from(2)
		default:
			continue
		}
		switch text := operand.String(); strings.TrimLeft(option, "-") {
		case "e":
			commands = append(commands, operand)
		case "f":
			script = c.open(operand)
		case "i":
			call.InitFiles = append(call.InitFiles, c.resolve(text))
			// Beeline's -i takes several.
			for ; !call.HiveCLI && i+1 < len(arguments) && isFileName(arguments[i+1]); i++ {
				call.InitFiles = append(call.InitFiles, c.resolve(arguments[i+1].String()))
			}
		case "d", "define", "hivevar":
			if option != "-d" || call.HiveCLI { // Beeline's -d is its driver
				call.HiveVars, call.Unknown = addPair(call.HiveVars, text), append(call.Unknown, operand.unknown...)
			}
		case "hiveconf":
			call.HiveConf = addPair(call.HiveConf, text)
		case "database":
			call.Database = text
		case "u":
			c.readURL(&call, text)
		case "service":
			if call.HiveCLI = text == "cli"; text != "cli" && text != beeline {
				return
			}
		}
	}
	c.readSQL(&call, commands, script)
	c.keep(call)
}

func isFileName(v value) bool { return v.Len() > 0 && v.String()[0] != '-' && !v.isWhollyUnknown() }

func addPair(pairs []conf.Pair, text string) []conf.Pair {
	key, content, ok := strings.Cut(text, "=")
	// As in --hivevar dt=$dt with dt unknown: left out, it is reported by name and not as a cycle.
	if !ok || key == "" || strings.Contains(content, "${"+key+"}") || strings.Contains(content, "jdbc:") {
		return pairs
	}
	return append(pairs, conf.Pair{Key: key, Value: content})
}

// readURL takes what it can from jdbc:hive2://hosts/database;session?settings#variables.
func (c *collector) readURL(call *Call, url string) {
	c.spend(len(url))
	_, url, ok := strings.Cut(url, "://")
	if !ok {
		return
	}
	url, variables, _ := strings.Cut(url, "#")
	url, settings, _ := strings.Cut(url, "?")
	session := strings.Split(url, ";")
	if _, database, _ := strings.Cut(session[0], "/"); !strings.ContainsAny(database, "@=") {
		call.Database = cmp.Or(call.Database, database)
	}
	for _, parameter := range session[1:] {
		if name, ok := strings.CutPrefix(parameter, "initFile="); ok {
			call.InitFiles = append(call.InitFiles, c.resolve(name))
		}
	}
	for setting := range strings.SplitSeq(settings, ";") {
		call.HiveConf = addPair(call.HiveConf, setting)
	}
	for variable := range strings.SplitSeq(variables, ";") {
		call.HiveVars = addPair(call.HiveVars, variable)
	}
}

func (c *collector) readSQL(call *Call, commands, script []value) {
	if len(commands) == 0 && script == nil {
		if c.stdin == nil {
			call.Unread = "no SQL is given to it here: pass it with -e or -f"
			return
		}
		script = c.input()
	}
	var parts []value
	for i, command := range commands {
		if parts = append(parts, command); i+1 < len(commands) || script != nil {
			end := "\n;\n"
			if strings.HasSuffix(strings.TrimSpace(command.String()), ";") {
				end = "\n"
			}
			parts = append(parts, c.put(end))
		}
	}
	if len(commands) == 0 && len(script) == 1 && script[0].file != "" {
		if match := placeholder.FindStringSubmatch(script[0].file); match != nil {
			call.Unread = fmt.Sprintf("the path of its script depends on %s, which is not known: give that variable", match[1])
		} else {
			call.File = script[0].file
		}
		return
	}
	sql := c.join(append(parts, script...)...)
	if sql.isWhollyUnknown() {
		call.Unread = fmt.Sprintf("its SQL is in %s, which is not known until the script runs: give that variable", placeholder.FindStringSubmatch(sql.String())[1])
		return
	}
	if len(commands) == 0 && sql.Len() == 0 {
		call.Unread = "nothing here writes its script: check the script that it is given"
		return
	}
	call.Unknown = append(call.Unknown, sql.unknown...)
	call.Unset = slices.DeleteFunc(slices.Clone(sql.unknown), func(name string) bool { return c.variables[name] != nil })
	// !connect holds a URL and a password.
	c.spend(searchCost / 4 * sql.Len())
	parts = nil
	start := 0
	for _, at := range connectLine.FindAllStringSubmatchIndex(sql.String(), -1) {
		c.readURL(call, strings.Trim(sql.String()[at[2]:at[3]], `"'`))
		parts, start = append(parts, sql.slice(start, at[0])), at[1]
	}
	call.SQL = c.join(append(parts, sql.from(start))...).Text
}

// unread keeps a call that cannot be followed, if a command's text shows one.
func (c *collector) unread(shows *regexp.Regexp, command, reason string) {
	if c.spend(searchCost * len(command)); shows.MatchString(command) {
		c.keep(Call{HiveCLI: !strings.Contains(command, beeline), Unread: reason})
	}
}

func (c *collector) keep(call Call) {
	if c.rehearsing {
		return
	}
	call.At = c.at.Position(0)
	key := fmt.Sprintf("%+v", call)
	if c.spend(len(key)); c.seen[key] {
		return
	}
	if len(c.calls) == MaxCalls {
		c.fail("shell script makes over the limit of %d distinct calls: split it", MaxCalls)
	}
	c.seen[key] = true
	c.calls = append(c.calls, call)
}
