package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hiveset/hiveset/hive/script/internal/excerpt"
)

type function struct {
	body   *syntax.Stmt
	source excerpt.Text
	// running counts the calls of it that are open.
	running int
	called  bool
	// other is the earlier definition, which may still hold unless this one isSure to have been reached.
	other  *function
	isSure bool
}

// frame is a function's call, a sourced file or a subshell.
type frame struct {
	// hidden has the variables that locals hide. It is nil outside functions.
	hidden   map[string][]value
	returned []*state
	// file is the path of a sourced file.
	file string
	// outer is nil for the script and for a subshell, which an exit ends.
	outer *frame
}

type loop struct {
	broken, continued []*state
	outer             *loop
}

func (r *reader) statements(all []*syntax.Stmt) {
	for _, s := range all {
		r.statement(s)
	}
}

func (r *reader) statement(s *syntax.Stmt) {
	if r.left || s == nil {
		return
	}
	at := r.at
	r.at = r.where(s)
	defer r.nest()()
	r.step(1)
	run := func() { r.redirected(s.Redirs, func() { r.compound(s.Cmd) }) }
	if s.Background {
		r.subshell(run)
		r.status = yes
	} else {
		run()
	}
	if r.at = at; s.Negated {
		r.status = -r.status
	}
}

func (r *reader) compound(command syntax.Command) {
	r.status = maybe
	switch c := command.(type) {
	case *syntax.CallExpr:
		r.simple(c)
	case *syntax.DeclClause:
		r.declare(c)
	case *syntax.Block:
		r.statements(c.Stmts)
	case *syntax.Subshell:
		r.subshell(func() { r.statements(c.Stmts) })
	case *syntax.TimeClause:
		r.statement(c.Stmt)
	case *syntax.CoprocClause:
		r.subshell(func() { r.statement(c.Stmt) })
	case *syntax.BinaryCmd:
		r.binary(c)
	case *syntax.IfClause:
		r.branch(c)
	case *syntax.CaseClause:
		r.cases(r.word(c.Word), c.Items)
	case *syntax.ForClause:
		r.forLoop(c)
	case *syntax.WhileClause:
		r.repeat(func() {
			if r.statements(c.Cond); c.Until {
				r.status = -r.status
			}
			r.fork(r.status, func() { r.statements(c.Do) }, func() { r.leave(&r.loop.broken) })
		})
	case *syntax.FuncDecl:
		if c.Name != nil {
			r.functions[c.Name.Value] = &function{body: c.Body, source: r.source, other: r.functions[c.Name.Value], isSure: r.forks == 0}
		}
	case *syntax.TestClause:
		r.status = r.condition(c.X)
	case *syntax.ArithmCmd:
		if v := r.arithmetic(c.X); v.unknown == nil {
			r.status = answerOf(v.String() != "0")
		}
	case *syntax.LetClause:
		for _, expression := range c.Exprs {
			r.arithmetic(expression)
		}
	}
}

func (r *reader) binary(c *syntax.BinaryCmd) {
	right := func() { r.statement(c.Y) }
	switch c.Op {
	case syntax.AndStmt:
		r.statement(c.X)
		r.fork(r.status, right, func() { r.status = no })
	case syntax.OrStmt:
		r.statement(c.X)
		r.fork(r.status, func() { r.status = yes }, right)
	default:
		outer := r.stdin
		r.stdin = r.capture(func() { r.subshell(func() { r.statement(c.X) }) })
		r.subshell(right)
		r.stdin, r.status = outer, maybe // pipefail decides
	}
}

// branchSteps prices the stack that a long chain of branches holds.
const branchSteps = 10

func (r *reader) branch(c *syntax.IfClause) {
	if r.status = yes; c == nil {
		return
	}
	r.step(branchSteps)
	r.statements(c.Cond)
	r.fork(r.status, func() { r.statements(c.Then) }, func() { r.branch(c.Else) })
}

func (r *reader) cases(subject value, items []*syntax.CaseItem) {
	if len(items) == 0 {
		return
	}
	r.step(branchSteps)
	matches := no
	for _, pattern := range items[0].Patterns {
		matches = max(matches, r.match(subject, pattern))
	}
	r.fork(matches, func() {
		// After ;& or ;;&, any of the rest may follow.
		if r.statements(items[0].Stmts); items[0].Op != syntax.Break {
			r.cases(r.outside("case", r.at), items[1:])
		}
	}, func() { r.cases(subject, items[1:]) })
}

func (r *reader) forLoop(c *syntax.ForClause) {
	list, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		counter := c.Loop.(*syntax.CStyleLoop)
		r.arithmetic(counter.Init)
		r.repeat(func() {
			r.arithmetic(counter.Cond)
			r.statements(c.Do)
			r.arithmetic(counter.Post)
		})
		return
	}
	items := r.arguments
	if list.InPos.IsValid() {
		items = r.fields(list.Items)
	}
	isOpen := func(v value) bool { return v.restFrom != 0 || v.unnamed || v.isWhollyUnknown() }
	if c.Select || len(items) > MaxLoopItems || slices.ContainsFunc(items, isOpen) {
		r.repeat(func() {
			r.forget(list.Name.Value)
			r.statements(c.Do)
		})
		return
	}
	r.loop = &loop{outer: r.loop}
	for _, item := range items {
		if !r.left {
			r.set(list.Name.Value, item)
			r.statements(c.Do)
			r.merge(r.loop.continued...)
			r.loop.continued = nil
		}
	}
	r.merge(r.loop.broken...)
	r.loop = r.loop.outer
}

// repeat follows a body that runs any number of times. It rehearses it until
// all that a round changes is unknown, and then keeps the calls of one round.
func (r *reader) repeat(body func()) {
	round := func() bool {
		before := r.snapshot()
		r.loop = &loop{outer: r.loop}
		body()
		ends := slices.Concat([]*state{r.state}, r.loop.continued, r.loop.broken)
		r.state, r.loop = before, r.loop.outer
		return r.merge(ends...)
	}
	rehearsing := r.found.rehearsing
	r.found.rehearsing = true
	for round() {
		r.step(1)
	}
	if r.found.rehearsing = rehearsing; !rehearsing {
		round()
	}
	r.status = maybe
}

// leave sends the state in hand to where a return, break or continue goes on.
func (env *environment) leave(to *[]*state) {
	env.spend(pieceBytes * len(env.variables))
	*to = append(*to, env.snapshot())
	env.left = true
}

// subshell runs do, and keeps only its output, its status and the files that it wrote.
func (r *reader) subshell(do func()) {
	outer, outerFrame, outerLoop := r.snapshot(), r.frame, r.loop
	r.frame, r.loop = &frame{}, nil
	do()
	r.merge(r.frame.returned...)
	outer.output, outer.status, outer.files = r.output, r.status, r.files
	r.state, r.frame, r.loop = outer, outerFrame, outerLoop
}

// capture returns what do prints, which is never nil.
func (env *environment) capture(do func()) []value {
	outer, capturing := env.output, env.capturing
	env.output, env.capturing = nil, true
	do()
	printed := append([]value{}, env.output...)
	env.output, env.capturing = outer, capturing
	return printed
}

func (env *environment) print(parts ...value) {
	if env.capturing {
		env.spend(pieceBytes * (len(parts) + len(env.output)/pieceBytes))
		env.output = append(env.output, parts...)
	}
}

// enter runs statements from another text, up to their return.
func (r *reader) enter(f *frame, source excerpt.Text, body []*syntax.Stmt) {
	outerSource, outerLoop := r.source, r.loop
	f.outer = r.frame
	r.source, r.frame, r.loop = source, f, nil
	r.statements(body)
	r.merge(f.returned...)
	r.source, r.frame, r.loop = outerSource, f.outer, outerLoop
}

func (r *reader) callFunction(f *function, arguments []value) {
	// One more round, with arguments that are not known, stands for all that follow.
	if r.status = maybe; f.running > maxRecursion {
		return
	} else if f.running == maxRecursion {
		arguments = []value{{restFrom: shifted}}
	}
	if !f.isSure && f.other != nil {
		f.isSure = true
		r.fork(maybe, func() { r.callFunction(f.other, arguments) }, func() { r.callFunction(f, arguments) })
		f.isSure = false
		return
	}
	f.called = f.called || !r.found.rehearsing
	f.running++
	outer, own := r.arguments, &frame{hidden: map[string][]value{}}
	r.arguments = arguments
	r.enter(own, f.source, []*syntax.Stmt{f.body})
	r.arguments = outer
	r.restore(own.hidden)
	f.running--
}

const maxRecursion = 3

func (env *environment) restore(hidden map[string][]value) {
	for name, items := range hidden {
		if env.variables[name] = items; items == nil {
			delete(env.variables, name)
		}
	}
}

// callAny follows a command of unknown name into each function that nothing has called yet.
func (r *reader) callAny(arguments []value) {
	r.step(len(r.functions))
	for _, name := range slices.Sorted(maps.Keys(r.functions)) {
		if f := r.functions[name]; f.running == 0 && !f.called {
			r.capture(func() { r.subshell(func() { r.callFunction(f, arguments) }) })
		}
	}
}
