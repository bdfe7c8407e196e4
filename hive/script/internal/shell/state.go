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

func (r *reader) snapshot() *state {
	r.spend(8 * (len(r.variables) + len(r.files)))
	s := *r.state
	s.variables, s.files, s.output = maps.Clone(s.variables), maps.Clone(s.files), slices.Clip(s.output)
	return &s
}

func (r *reader) same(a, b []value) bool {
	if len(a) > 0 && len(a) == len(b) && &a[0] == &b[0] {
		return true
	}
	return slices.EqualFunc(a, b, func(x, y value) bool {
		r.spend(1 + x.Len()/pieceBytes)
		return x.String() == y.String() && x.file == y.file && x.restFrom == y.restFrom
	})
}

// merge makes the state in hand hold for other branches too. It reports whether a variable changed by that.
func (r *reader) merge(others ...*state) (changed bool) {
	for _, other := range others {
		if r.left {
			r.state = other
		} else if !other.left {
			changed = r.mergeVariables(other) || changed
			r.mergeRest(other)
		}
	}
	return changed
}

func (r *reader) mergeVariables(other *state) (changed bool) {
	r.spend(8 * (len(r.variables) + len(other.variables)))
	differs := func(name string) {
		own, theirs := r.variables[name], other.variables[name]
		if r.same(own, theirs) {
			return
		}
		// A client is the same in whichever directory a branch finds it.
		if len(own) == 1 && len(theirs) == 1 && clientOf(own[0].String()) != "" && clientOf(own[0].String()) == clientOf(theirs[0].String()) {
			r.variables[name] = []value{r.join(r.outside("directory", r.at), r.put("/"+clientOf(own[0].String())))}
			return
		}
		r.forget(name)
		changed = changed || !r.same(own, r.variables[name])
	}
	for name := range r.variables {
		differs(name)
	}
	for name := range other.variables {
		if _, ok := r.variables[name]; !ok {
			differs(name)
		}
	}
	return changed
}

func (r *reader) mergeRest(other *state) {
	r.spend(8 * (len(r.files) + len(other.files)))
	byBranch := r.unnamed("branch_output", r.at)
	// A file that only one branch wrote can only be run after that branch.
	for name, theirs := range other.files {
		if own, ok := r.files[name]; ok && !r.same(own, theirs) {
			theirs = []value{byBranch}
		}
		r.files[name] = theirs
	}
	if !r.same(r.output, other.output) {
		r.output = []value{byBranch}
	}
	if !r.same(r.arguments, other.arguments) {
		r.arguments = []value{{restFrom: shifted}}
	}
	if r.directory != other.directory {
		r.directory = r.outside("directory", r.at).String()
	}
	if r.status != other.status {
		r.status = maybe
	}
}

// shifted is the restFrom of arguments whose numbers are no longer known.
const shifted = -1

// fork follows the branch that a condition chooses, or both.
func (r *reader) fork(condition answer, then, otherwise func()) {
	switch condition {
	case yes:
		then()
	case no:
		otherwise()
	default:
		other := r.snapshot()
		r.forks++
		then()
		r.state, other = other, r.state
		otherwise()
		r.forks--
		r.state, other = other, r.state
		r.merge(other)
	}
}

func (r *reader) forget(name string) { r.variables[name] = []value{r.outside(name, r.at)} }

// set assigns a scalar. One that cannot be computed goes by its own name, unless it is made of others or is a piece of SQL.
func (r *reader) set(name string, v value) {
	_, isGiven := r.options.Variables[name]
	isWord := !strings.ContainsAny(v.String(), " \t\n")
	if r.special[name] || v.unknown != nil && isGiven || v.unnamed && isWord && clientOf(v.String()) == "" {
		v = r.outside(name, r.at)
	}
	v.glob, v.isSplit = false, false
	r.variables[name] = []value{v}
}

// argument returns a positional parameter, and whether it is known to be set.
func (r *reader) argument(number int) (value, answer) {
	count := len(r.arguments)
	if count == 0 || r.arguments[count-1].restFrom == 0 || number < count {
		if number > count && slices.ContainsFunc(r.arguments, isSeveral) {
			return r.outputOf("argument", strconv.Itoa(number), r.at), maybe
		} else if number > count {
			return value{}, no
		}
		return r.arguments[number-1], yes
	}
	name := "argument"
	if from := r.arguments[count-1].restFrom; from != shifted {
		name = strconv.Itoa(from + number - count)
	}
	v := r.unnamed(name, r.at)
	if v.unknown != nil {
		return v, maybe
	}
	return v, yes
}

// shift takes a count of 0 for one that is not known. bash shifts none if there are too few.
func (r *reader) shift(count int) {
	switch size := len(r.arguments); {
	case count <= 0 || slices.ContainsFunc(r.arguments, func(v value) bool { return v.restFrom == shifted }):
		r.arguments = []value{{restFrom: shifted}}
	case count >= size && size > 0 && r.arguments[size-1].restFrom != 0:
		r.arguments = []value{{restFrom: r.arguments[size-1].restFrom + count - size + 1}}
	case count <= size:
		r.arguments = r.arguments[count:]
	}
}
