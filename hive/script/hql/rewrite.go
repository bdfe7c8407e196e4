package hql

import (
	"strconv"
	"strings"
)

// BranchMarker is the constant that WithoutTargets selects first in branch i of a multi-insert.
func BranchMarker(i int) string { return "hiveset:" + strconv.Itoa(i) }

// BranchDirectory is the local directory that stands in for the target of
// branch i. Hive rejects a plain SELECT in a multi-insert (error 10322), and
// stages a local directory in its scratch space, so EXPLAIN never creates this.
func BranchDirectory(i int) string { return "/tmp/hiveset-explain-only/" + strconv.Itoa(i) }

// WithoutTargets returns the statement without the heads of the inserts that
// drop chooses, so that Hive can explain it before those targets exist. The
// result is for EXPLAIN only. In a multi-insert each such branch is aimed at
// its BranchDirectory, and selects its BranchMarker first unless it runs a
// streaming script.
func (c Command) WithoutTargets(drop func(i int) bool) string {
	l := c.layout
	if l == nil {
		return ""
	}
	var patches []patch
	for i, b := range l.branches {
		if !drop(i) {
			continue
		}
		head := ""
		if len(l.branches) > 1 {
			head = "INSERT OVERWRITE LOCAL DIRECTORY '" + BranchDirectory(i) + "'"
			patches = append(patches, l.firstItem(b, "'"+BranchMarker(i)+"'")...)
		}
		patches = append(patches, patch{l.bytes(b.head), head})
		if c.Inserts[i].Values {
			patches = append(patches, patch{l.bytes(b.query), l.valuesAsSelect(b.query)})
			continue
		}
		if l.at(b.with.end) == "(" && b.query.start > b.with.end { // its parentheses go too
			end := l.skip(b.with.end)
			patches = append(patches, patch{l.bytes(span{b.with.end, b.query.start}), " "}, patch{l.bytes(span{b.query.end, end}), " "})
		}
	}
	return strings.Trim(patched(l.text, span{0, len(l.text)}, patches), whiteSpace)
}

// QueryOf returns the statement's WITH clause, or "", and insert i's query
// alone, to be used as: with SELECT ... FROM (body) x. A subquery cannot repeat
// an output name, so all but the last use of one become hiveset_N, where N is
// the item's index. Both results are empty if there is no such insert.
func (c Command) QueryOf(i int) (with, body string) {
	if !c.hasInsert(i) {
		return "", ""
	}
	return c.queryOf(i, nil)
}

// QueryWithItem is QueryOf with an extra first select item. It reports false
// where an item would be invalid or change the rows: with grouping, a union,
// VALUES or a streaming script.
func (c Command) QueryWithItem(i int, item string) (with, body string, ok bool) {
	if !c.hasInsert(i) || c.Inserts[i].GroupBy || c.Inserts[i].Union {
		return "", "", false
	}
	patches := c.layout.firstItem(c.layout.branches[i], item)
	if patches == nil {
		return "", "", false
	}
	with, body = c.queryOf(i, patches)
	return with, body, true
}

func (c Command) hasInsert(i int) bool {
	return c.layout != nil && 0 <= i && i < len(c.layout.branches) && i < len(c.Inserts)
}

func (c Command) queryOf(i int, patches []patch) (with, body string) {
	l, b := c.layout, c.layout.branches[i]
	if with = l.written(l.with); with == "" {
		with = l.written(b.with)
	}
	if c.Inserts[i].Values {
		return with, l.valuesAsSelect(b.query)
	}
	body = patched(l.text, l.bytes(b.query), append(patches, l.distinctNames(b)...))
	if from := l.written(l.from); from != "" {
		body = from + "\n" + body
	}
	return with, body
}

// firstItem returns the patches that add a first select item, or nil if the branch takes none.
func (l *layout) firstItem(b branch, item string) []patch {
	if b.streams || len(b.items) == 0 {
		return nil
	}
	patches := []patch{insertion(l.bytes(b.items[0].span).start, " "+item+", ")}
	for _, i := range b.ordinals {
		if n, err := strconv.Atoi(l.at(i)); err == nil {
			patches = append(patches, patch{l.bytes(span{i, i + 1}), strconv.Itoa(n + 1)})
		}
	}
	return patches
}

func (l *layout) distinctNames(b branch) []patch {
	last := map[string]int{}
	for n, it := range b.items {
		last[it.name] = n
	}
	var patches []patch
	for n, it := range b.items {
		if it.name != "" && it.name != "*" && last[it.name] != n && !b.streams {
			alias := span{l.bytes(it.expression).end, l.bytes(it.span).end}
			patches = append(patches, patch{alias, " AS hiveset_" + strconv.Itoa(n)})
		}
	}
	return patches
}

// valuesAsSelect rewrites VALUES, which Hive 2 and 3 accept only after INSERT.
func (l *layout) valuesAsSelect(query span) string {
	var rows []string
	for _, row := range l.split(span{query.start + 1, query.end}) {
		rows = append(rows, "SELECT "+l.written(l.unwrap(row)))
	}
	return strings.Join(rows, " UNION ALL ")
}

// AddDistributeBy adds DISTRIBUTE BY keys to an insert of the statement. It
// returns the text unchanged and false if the insert already has DISTRIBUTE,
// CLUSTER or ORDER BY or a LIMIT, is a union or VALUES, or holds Jinja tags.
func AddDistributeBy(text string, insert int, keys string) (string, bool) {
	offset, ok := Parse(text).distributeOffset(insert)
	if !ok {
		return text, false
	}
	return text[:offset] + distributeClause(keys) + text[offset:], true
}

func distributeClause(keys string) string { return " DISTRIBUTE BY " + keys }

// distributeOffset returns the end of the token that DISTRIBUTE BY must follow.
func (c Command) distributeOffset(insert int) (int, bool) {
	if !c.hasInsert(insert) {
		return 0, false
	}
	in, b := c.Inserts[insert], c.layout.branches[insert]
	if in.DistributeBy || in.OrderBy || in.Limit || in.Union || in.Values || len(c.layout.tags) > 0 ||
		len(b.items) == 0 && !b.streams || c.layout.unbalanced || c.layout.at(b.query.start) == "(" {
		return 0, false
	}
	offset := c.layout.bytes(span{b.query.start, b.sortBy}).end
	rest := c.layout.text[offset:]
	return offset, b.sortBy > b.query.start && (rest == "" || !isWordByte(rest[0]))
}
