package shell

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	echoFlags  = regexp.MustCompile(`^-[neE]+$`)
	inPlace    = regexp.MustCompile(`^(-[a-zA-Z]*i|--in-place)`)
	conversion = regexp.MustCompile(`%[-0]?\d{0,2}.?`)
)

// utility follows the programs whose output follows from their arguments. It reports whether it could.
func (env *environment) utility(program string, arguments []value) bool {
	isFlag := func(v value) bool { return v.Len() > 1 && v.String()[0] == '-' }
	operands := slices.DeleteFunc(slices.Clone(arguments), isFlag)
	switch program {
	case "echo":
		env.echo(arguments)
	case "printf":
		return env.printf(arguments)
	case "cat":
		if len(operands) < len(arguments) {
			return false
		} else if len(operands) == 0 {
			env.print(env.input()...)
		}
		for _, name := range operands {
			env.print(env.open(name)...)
		}
	case "tee", "cp", "mv", "sed", "perl":
		if program == "cp" || program == "mv" {
			operands = operands[max(len(operands)-1, 0):]
		} else if program != "tee" && !slices.ContainsFunc(texts(arguments), inPlace.MatchString) {
			return false
		}
		for _, name := range operands {
			env.write(name, []value{env.outputOf(program, program, env.at)}, false)
		}
		return false
	case "rm":
		for _, name := range operands {
			env.write(name, []value{}, false)
		}
	case "mktemp":
		name := env.outputOf(program, fmt.Sprint(env.at.Position(0)), env.at)
		name.unnamed = false // it keeps its name, so that the file is found again
		env.write(name, []value{}, false)
		env.print(name)
	case "which":
		if len(operands) != 1 || clientOf(operands[0].String()) == "" {
			return false
		}
		env.print(operands[0])
	case "pwd":
		env.print(env.put(env.absolute(".") + "\n"))
	case "dirname", "basename", "readlink", "realpath":
		if len(operands) == 0 || operands[0].unknown != nil || operands[0].Len() == 0 || program == "basename" && isFlag(arguments[0]) {
			return false
		}
		env.print(env.put(env.pathOf(program, texts(operands)) + "\n"))
	default:
		return false
	}
	return true
}

func (env *environment) pathOf(program string, operands []string) string {
	name := operands[0]
	env.spend(len(name))
	switch {
	case program == "basename" && len(operands) > 1 && path.Base(name) != operands[1]:
		return strings.TrimSuffix(path.Base(name), operands[1])
	case program == "basename":
		return path.Base(name)
	case program != "dirname":
		return env.absolute(name)
	case name == startDirectory || strings.HasPrefix(name, startDirectory+"/.."):
		return startDirectory + "/" + path.Join(env.resolve(name), "..")
	}
	dir, _ := path.Split(strings.TrimRight(name, "/"))
	return cmp.Or(strings.TrimRight(dir, "/"), path.Dir(path.Clean(name)))
}

func (env *environment) echo(arguments []value) {
	flags := ""
	for len(arguments) > 0 && echoFlags.MatchString(arguments[0].String()) {
		flags, arguments = flags+arguments[0].String(), arguments[1:]
	}
	if !env.capturing {
		return
	}
	line := env.spaced(arguments)
	if strings.LastIndex(flags, "e") > strings.LastIndex(flags, "E") {
		line = env.decode(line, "")
	}
	if env.print(line); !strings.Contains(flags, "n") {
		env.print(env.put("\n"))
	}
}

func (env *environment) printf(arguments []value) bool {
	if len(arguments) > 1 && arguments[0].String() == "-v" {
		env.forget(arguments[1].String())
		return true
	}
	if len(arguments) > 0 && arguments[0].String() == "--" {
		arguments = arguments[1:]
	}
	if len(arguments) == 0 || arguments[0].isWhollyUnknown() {
		return false
	}
	format, operands := env.decode(arguments[0], `'"?`), arguments[1:]
	var parts []value
	for {
		start, before := 0, len(operands)
		env.spend(format.Len())
		for _, at := range conversion.FindAllStringIndex(format.String(), -1) {
			env.step(1)
			verb, v := format.String()[at[0]:at[1]], value{}
			if verb != "%%" && len(operands) > 0 {
				v, operands = env.spaced(operands[:1]), operands[1:]
			}
			n, err := strconv.Atoi(v.String())
			switch kind := verb[len(verb)-1]; {
			case verb == "%%":
				v = format.slice(at[0], at[0]+1)
			case verb == "%s" || verb == "%d" && v.unknown != nil:
			case kind == 'd' && err == nil && strconv.Itoa(n) == v.String():
				v = env.put(fmt.Sprintf(verb, n))
			default:
				return false
			}
			parts, start = append(parts, format.slice(start, at[0]), v), at[1]
		}
		if parts = append(parts, format.from(start)); len(operands) == 0 || len(operands) == before {
			break
		}
	}
	env.print(parts...)
	return true
}
