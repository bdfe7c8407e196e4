// Package shell finds the calls of hive and beeline in a shell script, and their SQL, without running anything.
//
// It follows the script as bash would. Where a condition cannot be known it follows every branch,
// and what then differs between them is unknown.
package shell

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/hive/script/internal/excerpt"
)

// The limits are far above what a hand-written script needs.
const (
	// MaxBytes bounds a script, a file that it brings in, and any one value.
	MaxBytes = 4 << 20
	// MaxSteps bounds the commands and parts of words that are followed.
	MaxSteps = 1_000_000
	// MaxWorkBytes bounds the total size of the values that are made.
	MaxWorkBytes = 256 << 20
	// MaxDepth bounds the nesting of commands, functions and sourced files.
	MaxDepth = 200
	// MaxCalls bounds the distinct calls.
	MaxCalls = 1000
	// MaxLoopItems is the longest list that a loop is followed through. Over it, the loop's variable is unknown.
	MaxLoopItems = 400
)

// Options is what a script takes from outside itself.
type Options struct {
	// Name is the script's path, which is $0. Relative paths here and in a Call start from the same directory as it does.
	Name string
	// Variables has values for names that the script does not define or cannot compute:
	// its environment, an argument such as "1", or a variable that is assigned from a command.
	Variables map[string]string
	// ReadFile reads a file for source and cat. It may be nil.
	ReadFile func(name string) ([]byte, error)
}

// Call is one run of hive or beeline. An unknown value stands in any of its texts as ${name}.
type Call struct {
	At hql.Position
	// HiveCLI tells hive from beeline.
	HiveCLI bool
	// SQL is from -e, from standard input, or from a file that the script wrote.
	SQL excerpt.Text
	// File is a script to run, from -f or as standard input.
	File      string
	InitFiles []string
	// HiveVars and HiveConf leave out a value that is only its own placeholder.
	HiveVars, HiveConf []conf.Pair
	Database           string
	// Unknown has the names of the placeholders, and Unset those in SQL that the script has given no value.
	Unknown, Unset []string
	// Unread says why the SQL cannot be read. SQL and File are then empty.
	Unread string
}

// Read returns a script's distinct calls in the order of running. Every error is an [*hql.Error].
func Read(text []byte, options Options) (calls []Call, err error) {
	if len(text) > MaxBytes {
		message := fmt.Sprintf("shell script is over the size limit of %d MiB: split it", MaxBytes>>20)
		return nil, &hql.Error{Position: hql.Position{Line: 1, Column: 1}, Message: message}
	}
	env := &environment{
		maker: &maker{
			options: options, source: excerpt.Whole(string(text)), outputNames: map[string]string{}, outputCounts: map[string]int{},
		},
		state:   &state{variables: map[string][]value{}, files: map[string][]value{}, directory: ".", arguments: []value{{restFrom: 1}}},
		special: map[string]bool{},
	}
	r := &reader{
		environment: env, found: &collector{environment: env, seen: map[string]bool{}},
		frame: &frame{}, functions: map[string]*function{}, aliases: map[string]string{},
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *hql.Error:
			calls, err = nil, cause
		default:
			calls, err = nil, &hql.Error{Position: r.at.Position(0), Message: unexpected}
		}
	}()
	r.at = r.source.Put(0, "")
	if strings.Contains(r.source.String(), "\x00") {
		r.fail("shell script has NUL bytes, so it is binary, UTF-16 or UTF-32: save it as UTF-8 text")
	}
	source, file, fault := r.parse(r.source)
	if r.source = source; fault != nil {
		return nil, fault
	}
	r.statements(file.Stmts)
	return r.found.calls, nil
}

// unexpected is the message for a panic of the library.
const unexpected = "this shell command cannot be read: simplify it"

// reader follows the syntax: commands, and the words that may hold commands again.
type reader struct {
	*environment
	found     *collector
	frame     *frame
	loop      *loop
	functions map[string]*function
	aliases   map[string]string
}

// maker makes values that stand at their places in the script, within the limits on work.
type maker struct {
	options Options
	// source is the text that the syntax in hand was parsed from, and at is where its command stands.
	source, at excerpt.Text
	// outputNames has the placeholder for each command's output, and outputCounts the number for each program.
	outputNames             map[string]string
	outputCounts            map[string]int
	steps, workBytes, depth int
}

// fail unwinds to Read.
func (m *maker) fail(format string, args ...any) {
	panic(&hql.Error{Position: m.at.Position(0), Message: fmt.Sprintf(format, args...)})
}

func (m *maker) step(count int) {
	if m.steps += count; m.steps > MaxSteps {
		m.fail("shell script takes over the limit of %d steps: shorten its loops or split it", MaxSteps)
	}
}

// searchCost is roughly how much slower a regular expression is than a copy.
const searchCost = 16

func (m *maker) spend(bytes int) {
	if m.workBytes += bytes; m.workBytes > MaxWorkBytes {
		m.fail("shell script's values grow past the limit of %d MiB in all: make them smaller", MaxWorkBytes>>20)
	}
}

// nest goes one level down, and returns the way back.
func (m *maker) nest() func() {
	if m.depth++; m.depth > MaxDepth {
		m.fail("shell script nests past the limit of %d levels: flatten it, or end its recursion", MaxDepth)
	}
	return func() { m.depth-- }
}

var inArithmetic = regexp.MustCompile(`arithmetic|\(\(|must (follow|be followed by) an expression`)

// parse also returns the text that the syntax has its offsets in.
func (m *maker) parse(source excerpt.Text) (excerpt.Text, *syntax.File, *hql.Error) {
	m.spend(source.Len() * 8)
	file, err := syntax.NewParser().Parse(shallowReader{strings.NewReader(source.String())}, "")
	if err == nil {
		return source, file, nil
	}
	at, message := syntax.Pos{}, err.Error()
	if fault, ok := errors.AsType[syntax.ParseError](err); ok {
		at, message = fault.Pos, fault.Text
	} else if fault, ok := errors.AsType[syntax.LangError](err); ok {
		at, message = fault.Pos, "bash does not have "+fault.Feature
	}
	// Where (( turns out to start no arithmetic, bash reads it again as two brackets.
	if i := strings.LastIndex(source.String()[:min(int(at.Offset())+3, source.Len())], "((") + 1; i > 0 && inArithmetic.MatchString(message) {
		if again, file, fault := m.parse(m.join(value{Text: source.Slice(0, i)}, m.put(" "), value{Text: source.Slice(i, source.Len())}).Text); fault == nil {
			return again, file, nil
		}
	}
	return source, nil, &hql.Error{Position: source.Position(int(at.Offset())), Message: "shell syntax: " + strings.Join(strings.Fields(message), " ")}
}

// shallowReader stops the parser, which has no limit on nesting, before it overflows the stack: that cannot be recovered from.
type shallowReader struct{ text *strings.Reader }

const maxStackFrames = 50 * MaxDepth

func (s shallowReader) Read(p []byte) (int, error) {
	if runtime.Callers(maxStackFrames, make([]uintptr, 1)) > 0 {
		return 0, fmt.Errorf("it nests past the limit of %d levels: flatten it", MaxDepth)
	}
	return s.text.Read(p)
}
