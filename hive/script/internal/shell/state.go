package shell

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// answer is an exit status, or the outcome of a test.
type answer int

const (
	maybe answer = 0
	yes   answer = 1
	no    answer = -1
)

func answerOf(holds bool) answer {
	if holds {
		return yes
	}
	return no
}

// state is all that may differ between branches.
type state struct {
	// variables has each variable's items; a scalar has one. They are replaced, never changed.
	variables map[string][]value
	// files has what the script wrote, by path.
	files     map[string][]value
	directory string
	arguments []value
	output    []value
	status    answer
	// left is set once control has gone elsewhere, by exit, return, break or continue.
	left bool
}

// environment is what commands act on: variables, files and streams, in the branch that is being followed.
type environment struct {
	*maker
	*state
	// stdin is nil for the script's own, and capturing is set while standard output is of use.
	stdin     []value
	capturing bool
	// special has the variables that an assignment leaves unknown: arrays, references, and those that change what they get.
	special map[string]bool
	// forks counts the open branches that may not be taken.
	forks int
}

func (env *environment) snapshot() *state {
	env.spend(8 * (len(env.variables) + len(env.files)))
	s := *env.state
	s.variables, s.files, s.output = maps.Clone(s.variables), maps.Clone(s.files), slices.Clip(s.output)
	return &s
}

func (m *maker) same(a, b []value) bool {
	if len(a) > 0 && len(a) == len(b) && &a[0] == &b[0] {
		return true
	}
	return slices.EqualFunc(a, b, func(x, y value) bool {
		m.spend(1 + x.Len()/pieceBytes)
		return x.String() == y.String() && x.file == y.file && x.restFrom == y.restFrom
	})
}

// merge makes the state in hand hold for other branches too. It reports whether a variable changed by that.
func (env *environment) merge(others ...*state) (changed bool) {
	for _, other := range others {
		if env.left {
			env.state = other
		} else if !other.left {
			changed = env.mergeVariables(other) || changed
			env.mergeRest(other)
		}
	}
	return changed
}

func (env *environment) mergeVariables(other *state) (changed bool) {
	env.spend(8 * (len(env.variables) + len(other.variables)))
	differs := func(name string) {
		own, theirs := env.variables[name], other.variables[name]
		if env.same(own, theirs) {
			return
		}
		// A client is the same in whichever directory a branch finds it.
		if len(own) == 1 && len(theirs) == 1 && clientOf(own[0].String()) != "" && clientOf(own[0].String()) == clientOf(theirs[0].String()) {
			env.variables[name] = []value{env.join(env.outside("directory", env.at), env.put("/"+clientOf(own[0].String())))}
			return
		}
		env.forget(name)
		changed = changed || !env.same(own, env.variables[name])
	}
	for name := range env.variables {
		differs(name)
	}
	for name := range other.variables {
		if _, ok := env.variables[name]; !ok {
			differs(name)
		}
	}
	return changed
}

func (env *environment) mergeRest(other *state) {
	env.spend(8 * (len(env.files) + len(other.files)))
	byBranch := env.unnamed("branch_output", env.at)
	// A file that only one branch wrote can only be run after that branch.
	for name, theirs := range other.files {
		if own, ok := env.files[name]; ok && !env.same(own, theirs) {
			theirs = []value{byBranch}
		}
		env.files[name] = theirs
	}
	if !env.same(env.output, other.output) {
		env.output = []value{byBranch}
	}
	if !env.same(env.arguments, other.arguments) {
		env.arguments = []value{{restFrom: shifted}}
	}
	if env.directory != other.directory {
		env.directory = env.outside("directory", env.at).String()
	}
	if env.status != other.status {
		env.status = maybe
	}
}

// shifted is the restFrom of arguments whose numbers are no longer known.
const shifted = -1

// fork follows the branch that a condition chooses, or both.
func (env *environment) fork(condition answer, then, otherwise func()) {
	switch condition {
	case yes:
		then()
	case no:
		otherwise()
	default:
		other := env.snapshot()
		env.forks++
		then()
		env.state, other = other, env.state
		otherwise()
		env.forks--
		env.state, other = other, env.state
		env.merge(other)
	}
}

func (env *environment) forget(name string) { env.variables[name] = []value{env.outside(name, env.at)} }

// set assigns a scalar. One that cannot be computed goes by its own name, unless it is made of others or is a piece of SQL.
func (env *environment) set(name string, v value) {
	_, isGiven := env.options.Variables[name]
	isWord := !strings.ContainsAny(v.String(), " \t\n")
	if env.special[name] || v.unknown != nil && isGiven || v.unnamed && isWord && clientOf(v.String()) == "" {
		v = env.outside(name, env.at)
	}
	v.glob, v.isSplit = false, false
	env.variables[name] = []value{v}
}

// argument returns a positional parameter, and whether it is known to be set.
func (env *environment) argument(number int) (value, answer) {
	count := len(env.arguments)
	if count == 0 || env.arguments[count-1].restFrom == 0 || number < count {
		if number > count && slices.ContainsFunc(env.arguments, isSeveral) {
			return env.outputOf("argument", strconv.Itoa(number), env.at), maybe
		} else if number > count {
			return value{}, no
		}
		return env.arguments[number-1], yes
	}
	name := "argument"
	if from := env.arguments[count-1].restFrom; from != shifted {
		name = strconv.Itoa(from + number - count)
	}
	v := env.unnamed(name, env.at)
	if v.unknown != nil {
		return v, maybe
	}
	return v, yes
}

// shift takes a count of 0 for one that is not known. bash shifts none if there are too few.
func (env *environment) shift(count int) {
	switch size := len(env.arguments); {
	case count <= 0 || slices.ContainsFunc(env.arguments, func(v value) bool { return v.restFrom == shifted }):
		env.arguments = []value{{restFrom: shifted}}
	case count >= size && size > 0 && env.arguments[size-1].restFrom != 0:
		env.arguments = []value{{restFrom: env.arguments[size-1].restFrom + count - size + 1}}
	case count <= size:
		env.arguments = env.arguments[count:]
	}
}
