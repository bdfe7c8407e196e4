package shell

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (r *reader) simple(c *syntax.CallExpr) {
	words := r.fields(c.Args)
	hidden := map[string][]value{}
	for _, a := range c.Assigns {
		if len(words) > 0 {
			hidden[a.Name.Value] = r.variables[a.Name.Value]
		}
		r.assign(a)
	}
	if len(c.Args) == 0 {
		return
	}
	r.status = maybe
	r.run(words)
	r.restore(hidden)
}

// wrappers run the command that follows their options. Each has its options that take a value.
var wrappers = map[string]string{
	"sudo": "-u -g -p -C -D --user --group", "nohup": "", "time": "-f -o --format --output", "exec": "-a", "command": "",
	"env": "-u -C --unset --chdir", "nice": "-n --adjustment", "ionice": "-c -n", "stdbuf": "-i -o -e", "setsid": "",
	"timeout": "-s -k --signal --kill-after", "flock": "-w -E --timeout", "builtin": "",
}

// unwrap returns the command behind a wrapper.
func unwrap(program string, words []value) []value {
	for len(words) > 0 {
		word := words[0].String()
		name, _, assigns := strings.Cut(word, "=")
		if !strings.HasPrefix(word, "-") && (!assigns || !syntax.ValidName(name)) {
			break
		}
		if program == "command" && strings.EqualFold(word, "-v") {
			return nil
		}
		if words = words[1:]; slices.Contains(strings.Fields(wrappers[program]), word) && len(words) > 0 {
			words = words[1:]
		}
	}
	if (program == "timeout" || program == "flock") && len(words) > 0 {
		return words[1:]
	}
	return words
}

var (
	// silent commands print nothing that could become SQL.
	silent = strings.Fields("mkdir rmdir touch chmod chown sleep kinit kdestroy umask ulimit wait shopt")
	shells = strings.Fields("bash sh ksh su runuser")
	// remote commands run another in a place, or with arguments, that the script does not show.
	remote        = strings.Fields("ssh sshpass xargs parallel find docker podman kubectl")
	mentionsAHive = regexp.MustCompile(`(^|[\s/;&|("'])(hive|beeline)\s+(-.*\s)?(-[ef]\b|<)`)
	// passesSQL matches any other command that may call a client: with one among its arguments, but not as
	// the value of a flag; or a script, an unknown program or one with a client's name, that is given SQL.
	passesSQL = regexp.MustCompile(`(^|\s)[^-\s]\S* (\S*/)?(hive|beeline) (-.* )?-[ef]\b|` +
		`^((ba)?sh )?(\S*\.(sh|bash|py)|\$\{\w+\}|\S*(?i:hive|beeline)[^/\s]*) (.* )?(-e \S+\s|\S*\.(hql|sql|q)( |$))`)
	otherProgram = regexp.MustCompile(`^\$\{\w*(?i:sql|sed|grep|rm|cp|mv|cat|perl|spark|impala)`)
	namesAHive   = regexp.MustCompile(`(?i)hive|beeline`)
)

func (r *reader) run(words []value) {
	if len(words) == 0 {
		return
	}
	defer r.nest()()
	r.step(len(words))
	r.spend(words[0].Len())
	name, arguments := words[0].String(), words[1:]
	program := path.Base(name)
	_, isWrapper := wrappers[program]
	switch f := r.functions[name]; {
	case r.aliases[name] != "":
		r.found.unread(namesAHive, r.aliases[name], "it is made through an alias, which bash may or may not expand: make that a function")
		r.print(r.outputOf(name, r.spaced(words).String(), r.at))
	case f != nil:
		r.callFunction(f, arguments)
	case isWrapper:
		r.runProgram(unwrap(program, arguments))
	default:
		r.runProgram(words)
	}
}

// runProgram runs a command that is not a function.
func (r *reader) runProgram(words []value) {
	if len(words) == 0 {
		r.print(r.outputOf("command", "command", r.at))
		return
	}
	name, arguments := words[0].String(), words[1:]
	program := path.Base(name)
	if _, isWrapper := wrappers[program]; isWrapper {
		r.run(words)
		return
	}
	client, flagAt := clientOf(name), slices.IndexFunc(texts(arguments), commandFlag.MatchString)
	switch {
	case r.builtin(name, arguments) || r.utility(program, arguments) || slices.Contains(silent, program):
		return
	case client != "":
		r.found.client(client, arguments)
	case slices.Contains(remote, program):
		r.found.unread(mentionsAHive, r.spaced(slices.Concat(arguments, r.stdin)).String(), "it is run through "+program+checkApart)
	case slices.Contains(shells, program) && flagAt >= 0 && flagAt+1 < len(arguments):
		r.child(arguments[flagAt+1], arguments[min(flagAt+3, len(arguments)):])
		return
	case slices.Contains(shells, program) && len(r.stdin) > 0 && (program == "su" || len(arguments) == 0):
		r.child(r.join(r.input()...), nil)
		return
	case !otherProgram.MatchString(name):
		if words[0].restFrom != 0 || words[0].isWhollyUnknown() {
			r.callAny([]value{{restFrom: shifted}})
		}
		r.found.unread(passesSQL, strings.Join(texts(words), " "), "it may be run through "+program+checkApart)
	}
	if r.status = maybe; r.capturing {
		r.print(r.outputOf(program, strings.Join(texts(slices.Concat(words, r.stdin)), " "), r.at))
	}
}

const checkApart = ": put the SQL in a file, and check that"

var commandFlag = regexp.MustCompile(`^-[a-z]*c$`)

// child follows text that runs in another shell, or later. Which variables it sees then is not followed.
func (r *reader) child(text value, arguments []value) {
	r.subshell(func() {
		for name := range r.variables {
			r.forget(name)
		}
		delete(r.variables, "IFS")
		r.arguments = arguments
		r.evaluate(text)
	})
}

// evaluate follows text that the script has built as shell.
func (r *reader) evaluate(text value) {
	source, file, fault := r.parse(text.Text)
	if fault != nil {
		r.found.unread(mentionsAHive, text.String(), "the command that is built here is not valid shell: check its quotes")
		return
	}
	outer := r.source
	r.source = source
	r.statements(file.Stmts)
	r.source = outer
}

// builtin follows the commands that change the shell itself.
func (r *reader) builtin(program string, arguments []value) bool {
	first, count := "", 1
	if len(arguments) > 0 {
		first = arguments[0].String()
		count, _ = strconv.Atoi(first)
	}
	switch program {
	case "true", ":", "false":
		r.status = answerOf(program != "false")
	case "test":
		r.status = test(arguments)
	case "[":
		r.status = test(arguments[:max(len(arguments)-1, 0)])
	case "exit", "return":
		if wholeNumber.MatchString(first) {
			r.status = answerOf(count == 0)
		}
		f := r.frame
		for program == "exit" && f.outer != nil {
			f = f.outer
		}
		r.leave(&f.returned)
	case "break", "continue":
		l := r.loop
		for ; count > 1 && l != nil && l.outer != nil; count-- {
			l = l.outer
		}
		if l != nil && program == "break" {
			r.leave(&l.broken)
		} else if l != nil {
			r.leave(&l.continued)
		}
	case "shift":
		r.shift(count)
	case "set":
		if i := slices.Index(texts(arguments), "--"); i >= 0 {
			r.arguments = arguments[i+1:]
		} else if first != "" && first[0] != '-' && first[0] != '+' {
			r.arguments = arguments
		}
	case "unset":
		for _, name := range texts(arguments) {
			if array, _, isItem := strings.Cut(name, "["); isItem && syntax.ValidName(array) {
				r.forget(array)
			} else if first != "-f" && syntax.ValidName(name) {
				r.variables[name] = []value{}
			}
		}
	case "read":
		r.read(arguments)
	case "getopts", "mapfile", "readarray":
		for _, name := range texts(arguments) {
			if syntax.ValidName(name) {
				r.forget(name)
			}
		}
		r.variables["OPTARG"] = []value{r.outputOf("getopts", "getopts", r.at)}
	case "cd", "pushd", "popd":
		if first == "" || arguments[len(arguments)-1].String() == "-" {
			r.directory = r.outside("directory", r.at).String()
		} else {
			r.directory, r.status = r.resolve(arguments[len(arguments)-1].String()), yes
		}
	case "source", ".":
		if first != "" {
			r.include(arguments[0], arguments[1:])
		}
	case "alias":
		for _, definition := range texts(arguments) {
			name, text, _ := strings.Cut(definition, "=")
			r.aliases[name] = text + r.aliases[strings.Split(text, " ")[0]]
		}
	case "trap":
		r.child(r.spaced(arguments[:min(len(arguments), 1)]), nil)
		r.status = maybe
	case "eval":
		r.evaluate(r.spaced(arguments))
	default:
		return false
	}
	return true
}
