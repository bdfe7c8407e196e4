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
func (r *reader) utility(program string, arguments []value) bool {
	isFlag := func(v value) bool { return v.Len() > 1 && v.String()[0] == '-' }
	operands := slices.DeleteFunc(slices.Clone(arguments), isFlag)
	switch program {
	case "echo":
		r.echo(arguments)
	case "printf":
		return r.printf(arguments)
	case "cat":
		if len(operands) < len(arguments) {
			return false
		} else if len(operands) == 0 {
			r.print(r.input()...)
		}
		for _, name := range operands {
			r.print(r.open(name)...)
		}
	case "tee", "cp", "mv", "sed", "perl":
		if program == "cp" || program == "mv" {
			operands = operands[max(len(operands)-1, 0):]
		} else if program != "tee" && !slices.ContainsFunc(texts(arguments), inPlace.MatchString) {
			return false
		}
		for _, name := range operands {
			r.write(name, []value{r.outputOf(program, program, r.at)}, false)
		}
		return false
	case "rm":
		for _, name := range operands {
			r.write(name, []value{}, false)
		}
	case "mktemp":
		name := r.outputOf(program, fmt.Sprint(r.at.Position(0)), r.at)
		name.unnamed = false // it keeps its name, so that the file is found again
		r.write(name, []value{}, false)
		r.print(name)
	case "which":
		if len(operands) != 1 || clientOf(operands[0].String()) == "" {
			return false
		}
		r.print(operands[0])
	case "pwd":
		r.print(r.put(r.absolute(".") + "\n"))
	case "dirname", "basename", "readlink", "realpath":
		if len(operands) == 0 || operands[0].unknown != nil || operands[0].Len() == 0 || program == "basename" && isFlag(arguments[0]) {
			return false
		}
		r.print(r.put(r.pathOf(program, texts(operands)) + "\n"))
	default:
		return false
	}
	return true
}

func (r *reader) pathOf(program string, operands []string) string {
	name := operands[0]
	r.spend(len(name))
	switch {
	case program == "basename" && len(operands) > 1 && path.Base(name) != operands[1]:
		return strings.TrimSuffix(path.Base(name), operands[1])
	case program == "basename":
		return path.Base(name)
	case program != "dirname":
		return r.absolute(name)
	case name == startDirectory || strings.HasPrefix(name, startDirectory+"/.."):
		return startDirectory + "/" + path.Join(r.resolve(name), "..")
	}
	dir, _ := path.Split(strings.TrimRight(name, "/"))
	return cmp.Or(strings.TrimRight(dir, "/"), path.Dir(path.Clean(name)))
}

func (r *reader) echo(arguments []value) {
	flags := ""
	for len(arguments) > 0 && echoFlags.MatchString(arguments[0].String()) {
		flags, arguments = flags+arguments[0].String(), arguments[1:]
	}
	if !r.capturing {
		return
	}
	line := r.spaced(arguments)
	if strings.LastIndex(flags, "e") > strings.LastIndex(flags, "E") {
		line = r.decode(line, "")
	}
	if r.print(line); !strings.Contains(flags, "n") {
		r.print(r.put("\n"))
	}
}

func (r *reader) printf(arguments []value) bool {
	if len(arguments) > 1 && arguments[0].String() == "-v" {
		r.forget(arguments[1].String())
		return true
	}
	if len(arguments) > 0 && arguments[0].String() == "--" {
		arguments = arguments[1:]
	}
	if len(arguments) == 0 || arguments[0].isWhollyUnknown() {
		return false
	}
	format, operands := r.decode(arguments[0], `'"?`), arguments[1:]
	var parts []value
	for {
		start, before := 0, len(operands)
		r.spend(format.Len())
		for _, at := range conversion.FindAllStringIndex(format.String(), -1) {
			r.step(1)
			verb, v := format.String()[at[0]:at[1]], value{}
			if verb != "%%" && len(operands) > 0 {
				v, operands = r.spaced(operands[:1]), operands[1:]
			}
			n, err := strconv.Atoi(v.String())
			switch kind := verb[len(verb)-1]; {
			case verb == "%%":
				v = format.slice(at[0], at[0]+1)
			case verb == "%s" || verb == "%d" && v.unknown != nil:
			case kind == 'd' && err == nil && strconv.Itoa(n) == v.String():
				v = r.put(fmt.Sprintf(verb, n))
			default:
				return false
			}
			parts, start = append(parts, format.slice(start, at[0]), v), at[1]
		}
		if parts = append(parts, format.from(start)); len(operands) == 0 || len(operands) == before {
			break
		}
	}
	r.print(parts...)
	return true
}
