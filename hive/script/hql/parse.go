package hql

import (
	"slices"
	"strings"
)

// Parse tells what a statement does. It never fails: text that it does not
// know is Other, and placeholders left in the text are taken as names or values.
func Parse(text string) Command {
	if len(text) > 2*MaxScriptBytes { // more than Read and Substitute can return
		return Command{}
	}
	if c, ok := ParseCommand(text); ok {
		return c
	}
	p := parser{tokens: tokenize(text)}
	p.layout = &layout{tokens: p.tokens}
	p.statement()
	return p.Command
}

// ParseCommand is Parse for the commands that are not SQL, such as SET and
// SOURCE. For any other text it reports false at once, however long that is.
func ParseCommand(text string) (Command, bool) {
	c, ok := parseVerbatim(text)
	if ok {
		c.layout = &layout{tokens: &tokens{text: text}}
	}
	return c, ok
}

// parseVerbatim reads the commands that never reach Hive's SQL lexer.
func parseVerbatim(text string) (Command, bool) {
	text = strings.Trim(text[leadSize(text):], whiteSpace)
	if rest, ok := strings.CutPrefix(text, "!"); ok {
		name, arguments := cutWord(rest)
		return Command{Kind: Beeline, Name: name, Value: arguments}, true
	}
	switch word, rest := cutWord(text); word {
	case "set":
		if next, _ := cutWord(rest); next == "role" && !strings.Contains(rest, "=") {
			return Command{}, true
		}
		return setting(Set, rest), true
	case "reset":
		return Command{Kind: Reset, Keys: resetKeys(rest), ToDefault: slices.Contains(strings.Fields(rest), "-d")}, true
	case "add":
		name, paths := cutWord(rest)
		return Command{Kind: AddResource, Name: strings.TrimSuffix(name, "s"), Value: paths}, true
	case "source":
		return Command{Kind: Source, Value: rest}, true
	case "dfs":
		return Command{Kind: Dfs, Value: rest}, true
	}
	key := runOf(text, func(c byte) bool { return isNameByte(c) || c == '.' || c == ':' || c == '-' })
	if key > 0 && strings.HasPrefix(strings.TrimLeft(text[key:], " \t"), "=") {
		return setting(BareSetting, text), true
	}
	return Command{}, false
}

// leadSize measures the white space, comments and Jinja tags before the first word.
func leadSize(text string) int {
	for l := (lexer{text: text}); !l.done(); {
		switch t := l.next(); t.kind {
		case tokenSpace, tokenNewline, tokenBOM, tokenLineComment, tokenBlockComment, tokenJinjaComment, tokenJinjaTag:
		default:
			return int(t.start)
		}
	}
	return len(text)
}

// cutWord returns the first word in lower case, and the rest.
func cutWord(text string) (word, rest string) {
	size := runOf(text, func(c byte) bool { return c > ' ' })
	return lowerASCII(text[:size]), strings.TrimLeft(text[size:], whiteSpace)
}

func setting(kind Kind, text string) Command {
	key, value, hasValue := strings.Cut(text, "=")
	return Command{Kind: kind, Key: strings.Trim(key, whiteSpace), Value: strings.Trim(value, whiteSpace), HasValue: hasValue}
}

func resetKeys(text string) (keys []string) {
	for key := range strings.FieldsSeq(text) {
		if key != "-d" {
			keys = append(keys, key)
		}
	}
	return keys
}

// parser fills in a Command from the tokens of a SQL statement.
type parser struct {
	*tokens
	Command
}

func (p *parser) statement() {
	i := 0
	for p.kind(i) == tokenPlaceholder {
		i++
	}
	switch p.at(i) {
	case "select", "insert", "from", "with", "(", "values", "map", "reduce":
		p.Kind = Query
		p.query(i)
	case "use":
		p.Kind, p.Database = Use, p.name(i+1)
	case "create":
		p.create(i + 1)
	case "drop":
		p.drop(i + 1)
	case "alter":
		p.alter(i + 1)
	case "merge", "update", "delete":
		p.modify(i)
	default:
		p.utility(i)
	}
	if p.Kind == Other && (i > 0 || p.count() == 0 && len(p.tags) > 0) {
		p.Kind = Placeholder
	}
}

func (p *parser) utility(i int) {
	switch {
	case p.accept(&i, "truncate"):
		p.accept(&i, "table")
		p.subject(Truncate, i)
	case p.accept(&i, "load", "data"):
		p.subject(Load, p.find(span{i, p.count()}, "into", "table")+2)
	case p.accept(&i, "msck"):
		p.subject(AlterTable, p.find(span{i, p.count()}, "table")+1)
	case p.accept(&i, "analyze", "table"), p.accept(&i, "export", "table"):
		p.subject(OtherJob, i)
	case p.accept(&i, "import"):
		p.subject(OtherJob, p.find(span{i, p.count()}, "table")+1)
	case p.match(i, "explain", "analyze"), p.isOneOf(i, "repl", "execute", "optimize"):
		p.Kind = OtherJob
	}
}

// subject records the statement's kind and the table named at i, and returns the index after that.
func (p *parser) subject(kind Kind, i int) int {
	p.Kind, p.layout.subject.start = kind, i
	p.Table, i = p.tableName(i)
	p.layout.subject.end = i
	return i
}

func (p *parser) drop(i int) {
	p.accept(&i, "materialized")
	if p.accept(&i, "table") || p.accept(&i, "view") {
		p.accept(&i, "if", "exists")
		p.subject(Drop, i)
	}
}

func (p *parser) alter(i int) {
	p.accept(&i, "materialized")
	if !p.accept(&i, "table") && !p.accept(&i, "view") {
		return
	}
	i = p.subject(AlterTable, i)
	if p.accept(&i, "partition") {
		i = p.skip(i)
	} else {
		p.Change = p.change(i)
	}
	switch {
	case p.accept(&i, "rename", "to"):
		if name, _ := p.tableName(i); !p.match(i, "partition", "(") {
			p.RenameTo = &name
		}
	case p.isOneOf(i, "concatenate", "compact", "archive", "rebuild"):
		p.Kind, p.Concatenates = OtherJob, p.isOneOf(i, "concatenate")
	default:
		p.ChangesStorage = p.changesStorage(i)
	}
}

func (p *parser) modify(i int) {
	if !p.accept(&i, "update") && !p.accept(&i, "delete", "from") && !p.accept(&i, "merge", "into") {
		return // DELETE JAR
	}
	rest := span{p.subject(Modify, i), p.count()}
	p.Reads = []TableName{p.Table}
	p.survey(rest)
}
