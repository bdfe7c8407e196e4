package hql

import (
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/internal/lex"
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
	return commandOf(clause.Read(text))
}

// ParseCommand is Parse for the commands that are not SQL, such as SET and
// SOURCE. For any other text it reports false at once, however long that is.
func ParseCommand(text string) (Command, bool) {
	c, ok := parseVerbatim(text)
	if ok {
		c.Layout = &clause.Layout{Tokens: &clause.Tokens{Text: text}}
	}
	return c, ok
}

// parseVerbatim reads the commands that never reach Hive's SQL lexer.
func parseVerbatim(text string) (Command, bool) {
	text = strings.Trim(text[leadSize(text):], lex.WhiteSpace)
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
		words := strings.Fields(rest)
		keys := slices.DeleteFunc(words, func(word string) bool { return word == "-d" })
		return Command{Kind: Reset, Keys: keys, ToDefault: len(keys) < len(words)}, true
	case "add":
		name, paths := cutWord(rest)
		return Command{Kind: AddResource, Name: strings.TrimSuffix(name, "s"), Value: paths}, true
	case "source":
		return Command{Kind: Source, Value: rest}, true
	case "dfs":
		return Command{Kind: Dfs, Name: rest[:lex.RunOf(rest, func(c byte) bool { return lex.IsNameByte(c) || c == '-' })], Value: rest}, true
	}
	key := lex.RunOf(text, func(c byte) bool { return lex.IsNameByte(c) || c == '.' || c == ':' || c == '-' })
	if key > 0 && strings.HasPrefix(strings.TrimLeft(text[key:], " \t"), "=") {
		return setting(BareSetting, text), true
	}
	return Command{}, false
}

// leadSize measures the white space, comments and Jinja tags before the first word.
func leadSize(text string) int {
	for l := (lex.Lexer{Text: text}); !l.Done(); {
		switch t := l.Next(); t.Kind {
		case lex.Space, lex.Newline, lex.BOM, lex.LineComment, lex.BlockComment, lex.JinjaComment, lex.JinjaTag:
		default:
			return int(t.Start)
		}
	}
	return len(text)
}

// cutWord returns the first word in lower case, and the rest.
func cutWord(text string) (word, rest string) {
	size := lex.RunOf(text, func(c byte) bool { return c > ' ' })
	return lex.LowerASCII(text[:size]), strings.TrimLeft(text[size:], lex.WhiteSpace)
}

func setting(kind Kind, text string) Command {
	key, value, hasValue := strings.Cut(text, "=")
	return Command{Kind: kind, Key: strings.Trim(key, lex.WhiteSpace), Value: strings.Trim(value, lex.WhiteSpace), HasValue: hasValue}
}

var kindsByForm = map[string]Kind{
	"query": Query, "modify": Modify, "use": Use, "drop": Drop, "truncate": Truncate, "load": Load, "alter": AlterTable,
	"concatenate": OtherJob, "job": OtherJob,
	"create database": CreateDatabase, "create function": CreateFunction, "create table": CreateTable, "create view": CreateView,
}

// commandOf sums up a statement's layout.
func commandOf(l *clause.Layout) Command {
	c := Command{
		Kind: kindsByForm[l.Form], Concatenates: l.Form == "concatenate",
		HasWhere: l.Has("where"), HasUnionAll: l.Has("union", "all"), RandomDistribute: l.DistributesRandomly(),
		Traits: traitsOf(l), Layout: l,
	}
	if l.Table.End > l.Table.Start {
		c.Table = l.Subject.Name
	}
	read, called := map[string]bool{}, map[string]bool{}
	switch {
	case c.Kind == Other && (l.Kind(0) == lex.Placeholder || l.Count() == 0 && len(l.Tags) > 0):
		c.Kind = Placeholder
	case c.Kind == CreateFunction:
		c.Name = l.Subject.Name.String()
	case c.Kind == Modify:
		c.Reads, read[c.Table.String()] = []TableName{c.Table}, true
	}
	for _, r := range l.References {
		if key := r.Name.String(); !r.CTE && !read[key] {
			c.Reads, read[key] = append(c.Reads, r.Name), true
		}
	}
	for _, call := range l.Calls {
		if !called[call.Name] {
			c.Functions, called[call.Name] = append(c.Functions, call.Name), true
		}
	}
	for i := range l.Branches {
		c.Inserts = append(c.Inserts, insertOf(l, &l.Branches[i]))
	}
	return c
}

func insertOf(l *clause.Layout, b *clause.Branch) Insert {
	in := Insert{
		Heading: b.Heading,
		GroupBy: b.Has("group", "having"), OrderBy: b.Has("order"), SortBy: b.Has("sort"), Limit: b.Has("limit"),
		DistributeBy: b.Has("distribute", "cluster"), Union: b.Has("union", "intersect", "except", "minus"),
	}
	for _, it := range b.Items {
		in.Selected, in.SelectedText = append(in.Selected, it.Name), append(in.SelectedText, l.Written(it.Expression))
	}
	for _, c := range b.Clauses {
		if in.GroupBy, in.Join = in.GroupBy || c.Groups, in.Join || c.Joins; c.Word != "distribute" && c.Word != "cluster" {
			continue
		}
		keys := l.Keys(c)
		if len(keys) == 1 {
			keys = l.Split(l.Unwrap(keys[0]))
		}
		for _, key := range keys {
			in.DistributeKeys = append(in.DistributeKeys, l.Written(key))
		}
	}
	return in
}
