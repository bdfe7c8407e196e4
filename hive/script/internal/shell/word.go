package shell

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/hiveset/hiveset/hive/script/internal/excerpt"
)

// quoting says which characters a backslash escapes.
type quoting string

const (
	unquoted     quoting = ""
	doubleQuoted quoting = "$`\\\""
	hereDocument quoting = "$`\\"
)

// written finds the parser's text in the source from offset on. The parser drops some backslashes and line breaks.
func (m *maker) written(text string, offset int) value {
	source := m.source.String()
	offset = min(offset, len(source))
	var parts []value
	for text != "" {
		skip := strings.IndexByte(source[offset:], text[0])
		if m.spend(skip + pieceBytes); skip < 0 {
			m.spend(len(source) - offset)
			parts = append(parts, value{Text: m.source.Put(offset, text)})
			break
		}
		offset += skip
		size := 1
		for size < len(text) && offset+size < len(source) && text[size] == source[offset+size] {
			size++
		}
		parts = append(parts, value{Text: m.source.Slice(offset, offset+size)})
		text, offset = text[size:], offset+size
	}
	return m.join(parts...)
}

func (m *maker) literal(lit *syntax.Lit) value { return m.written(lit.Value, int(lit.Pos().Offset())) }

func (m *maker) unescape(v value, q quoting) value {
	var parts []value
	text, start, glob := v.String(), 0, false
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (q == unquoted || strings.IndexByte(string(q), text[i+1]) >= 0) {
			m.spend(pieceBytes)
			parts = append(parts, v.slice(start, i))
			i++
			start = i
		} else if q == unquoted && (text[i] == '*' || text[i] == '?') {
			glob = true
		}
	}
	v = m.join(append(parts, v.from(start))...)
	v.glob = glob
	return v
}

var escape = regexp.MustCompile(`(?s)\\(\d{1,4}|[xuU][[:xdigit:]]*|.)`)

// decode turns escapes such as \n into their characters, and those of the quotes too. The
// others that have a meaning differ between echo, printf and $”, and are left unknown.
func (m *maker) decode(v value, quotes string) value {
	var parts []value
	start := 0
	for _, at := range escape.FindAllStringIndex(v.String(), -1) {
		m.step(1)
		char := v.slice(at[0], at[1])
		if written := char.String(); len(written) == 4 && written < `\008` || strings.ContainsAny(written[1:2], `abfnrtv\`+quotes) {
			text, _, _ := expand.Format(&expand.Config{}, written, nil)
			char.Text = char.Put(0, text)
		} else if strings.ContainsAny(written, "01234567xuUceE") {
			char = m.outputOf("escape", written, char.Text)
		}
		parts, start = append(parts, v.slice(start, at[0]), char), at[1]
	}
	return m.join(append(parts, v.from(start))...)
}

// word expands a word that is not split, such as the right side of an assignment.
func (r *reader) word(w *syntax.Word) value { return r.quotedWord(w, unquoted) }

func (r *reader) quotedWord(w *syntax.Word, q quoting) value {
	if w == nil {
		return value{}
	}
	var parts []value
	for _, part := range w.Parts {
		parts = append(parts, r.spaced(r.part(part, q)))
	}
	return r.join(parts...)
}

// spaced joins items with spaces.
func (m *maker) spaced(items []value) value { return m.separated(items, " ") }

func (m *maker) separated(items []value, separator string) value {
	var parts []value
	for i, item := range items {
		if item.restFrom != 0 {
			item = m.unnamed("arguments", m.at)
		}
		if i > 0 {
			parts = append(parts, m.put(separator))
		}
		parts = append(parts, item)
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return m.join(parts...)
}

// part expands one part of a word. Only "$@" and arrays give other than one item.
func (r *reader) part(part syntax.WordPart, q quoting) []value {
	r.step(1)
	defer r.nest()()
	switch p := part.(type) {
	case *syntax.Lit:
		v := r.unescape(r.literal(p), q)
		if q == unquoted && (p.Value == "~" || strings.HasPrefix(p.Value, "~/")) {
			v = r.join(r.outside("HOME", r.where(p)), v.from(1))
		}
		return []value{v}
	case *syntax.SglQuoted:
		v := r.written(p.Value, int(p.Left.Offset())+1)
		if p.Dollar {
			v = r.decode(v, `'"?`)
		} else if q != unquoted {
			v = r.join(r.put("'"), v, r.put("'"))
		}
		return []value{v}
	case *syntax.DblQuoted:
		if len(p.Parts) == 0 {
			return []value{{}}
		}
		return r.split(p.Parts, doubleQuoted)
	case *syntax.ParamExp:
		return r.parameter(p, q)
	case *syntax.CmdSubst:
		return []value{r.substitute(p)}
	case *syntax.ArithmExp:
		return []value{r.arithmetic(p.X)}
	case *syntax.ProcSubst:
		name := r.outputOf("pipe", r.textOf(p), r.where(p))
		r.files[r.resolve(name.String())] = r.capture(func() { r.subshell(func() { r.statements(p.Stmts) }) })
		return []value{name}
	}
	return []value{r.outputOf("pattern", r.textOf(part), r.where(part))}
}

func (m *maker) textOf(node syntax.Node) string {
	source := m.source.String()
	end := min(int(node.End().Offset()), len(source))
	return source[min(int(node.Pos().Offset()), end):end]
}

func (r *reader) substitute(c *syntax.CmdSubst) value {
	v := r.join(r.capture(func() {
		r.subshell(func() {
			if len(c.Stmts) == 1 && c.Stmts[0].Cmd == nil { // $(< file)
				r.redirected(c.Stmts[0].Redirs, func() { r.print(r.stdin...) })
			} else {
				r.statements(c.Stmts)
			}
		})
	})...)
	return v.slice(0, len(strings.TrimRight(v.String(), "\n")))
}

// filePattern matches a word with wildcards that files could well match, unlike count(*) or a URL.
var filePattern = regexp.MustCompile(`^[\w./*?${}-]+$`)

// fields expands words into a command's arguments.
func (r *reader) fields(words []*syntax.Word) (all []value) {
	for _, w := range words {
		for _, alternative := range r.braces(w) {
			for _, field := range r.split(alternative.Parts, unquoted) {
				if field.glob && filePattern.MatchString(field.String()) {
					field = r.outputOf("pattern", field.String(), field.Text)
					field.isSplit = true
				}
				all = append(all, field)
			}
		}
	}
	return all
}

// braces expands {a,b} and {1..3}. Too long a result is one unknown word.
func (m *maker) braces(w *syntax.Word) (words []*syntax.Word) {
	count := 0
	for _, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			count += strings.Count(lit.Value, "{")
		}
	}
	split := *w
	if count == 0 || count > MaxDepth || !syntax.SplitBraces(&split) {
		return []*syntax.Word{w}
	}
	size := len(m.textOf(w))
	for word, err := range expand.BracesSeq(&expand.Config{}, &split) {
		if m.spend(size * count); err != nil || len(words) == MaxLoopItems {
			return []*syntax.Word{{Parts: []syntax.WordPart{&syntax.ExtGlob{OpPos: w.Pos(), Pattern: &syntax.Lit{ValueEnd: w.End()}}}}}
		}
		// The new literals have no place of their own.
		placed := &syntax.Word{}
		for _, part := range word.Parts {
			if lit, ok := part.(*syntax.Lit); ok {
				part = &syntax.Lit{ValuePos: w.Pos(), ValueEnd: w.End(), Value: lit.Value}
			}
			placed.Parts = append(placed.Parts, part)
		}
		words = append(words, placed)
	}
	return words
}

// split expands the parts of one word into fields.
func (r *reader) split(parts []syntax.WordPart, q quoting) (fields []value) {
	var open []value
	end := func() {
		if len(open) == 1 {
			fields = append(fields, open[0])
		} else if len(open) > 1 {
			for i := range open {
				open[i] = r.spaced(open[i : i+1])
			}
			fields = append(fields, r.join(open...))
		}
		open = nil
	}
	for _, part := range parts {
		isSplit := q == unquoted
		switch part.(type) {
		case *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
			isSplit = false
		}
		for i, item := range r.part(part, q) {
			if r.step(1); i > 0 {
				end()
			}
			if !isSplit || item.restFrom != 0 {
				open = append(open, item)
				continue
			}
			separators := r.separators()
			for start, text := 0, item.String(); start < len(text); {
				size := strings.IndexAny(text[start:], separators)
				if size < 0 {
					size = len(text) - start
				}
				// Two commas in a row have an empty field between them.
				if r.spend(size + 1); size > 0 || len(open) == 0 && text[start] > ' ' && (start == 0 || text[start-1] > ' ') {
					r.step(1)
					field := item.slice(start, start+size)
					field.glob, field.isSplit = strings.ContainsAny(field.String(), "*?"), field.unknown != nil
					open = append(open, field)
				}
				if start += size + 1; start <= len(text) {
					end()
				}
			}
		}
	}
	end()
	return fields
}

func (env *environment) separators() string {
	// A long IFS would make splitting slow, and is not a real one.
	if ifs := env.variables["IFS"]; len(ifs) == 1 && ifs[0].unknown == nil && ifs[0].Len() < 16 {
		return ifs[0].String()
	}
	return " \t\n"
}

func (r *reader) document(redirect *syntax.Redirect) value {
	if redirect.Hdoc == nil {
		return value{}
	}
	isQuoted := strings.ContainsAny(r.textOf(redirect.Word), `'"\`)
	var parts []value
	for i, part := range redirect.Hdoc.Parts {
		lit, ok := part.(*syntax.Lit)
		if !ok {
			parts = append(parts, r.spaced(r.part(part, hereDocument)))
			continue
		}
		v := r.literal(lit)
		if redirect.Op == syntax.DashHdoc {
			v = value{Text: r.withoutTabs(v.Text, i == 0)}
		}
		if !isQuoted {
			v = r.unescape(v, hereDocument)
		}
		parts = append(parts, v)
	}
	return r.join(parts...)
}

func (m *maker) withoutTabs(t excerpt.Text, startsLine bool) excerpt.Text {
	var b excerpt.Builder
	end := 0
	for line := range strings.Lines(t.String()) {
		if end += len(line); startsLine {
			line = strings.TrimLeft(line, "\t")
		}
		m.spend(pieceBytes)
		b.Append(t.Slice(end-len(line), end))
		startsLine = true
	}
	return b.Text()
}
