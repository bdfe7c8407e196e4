package hql

// layout keeps, as ranges of tokens, what is needed to cut a statement up.
type layout struct {
	*tokens
	with     span // the leading WITH clause
	from     span // the leading FROM clause that all branches share
	joins    bool // whether that clause has a join
	branches []branch
	// subject is the name of the table that a statement other than a query is about.
	subject    span
	references []reference
	calls      []call
}

// branch is the layout of one Insert.
type branch struct {
	head  span // INSERT ... up to the query
	with  span // a WITH clause between the head and the query
	query span
	shape
}

// query reads a statement that starts with SELECT, INSERT, FROM or WITH at i.
func (p *parser) query(i int) {
	start, end := i, p.count()
	i = p.skipWith(i, nil)
	p.layout.with = span{start, i}
	next := p.find(span{i, end}, "insert")
	if p.at(i) == "from" && next < end {
		p.layout.from = span{i, min(next, p.find(span{i, end}, "select"))}
		p.layout.joins = p.hasJoin(p.layout.from)
	}
	for next < end {
		insert, query := p.insertHead(next + 1)
		head := span{next, min(query, end)}
		insert.UnknownSpec = insert.UnknownSpec || !insert.Directory && p.hasTagWithin(head)
		next = p.find(span{head.end, end}, "insert")
		p.addInsert(insert, head, span{head.end, next})
	}
	p.survey(span{start, end})
}

// skipWith returns the index after the WITH clause at i, if there is one, and reports each name that it defines.
func (t *tokens) skipWith(i int, define func(name string)) int {
	end := i
	for separator := "with"; t.at(end) == separator && t.isName(end+1); separator = "," {
		as := end + 2
		if t.at(as) == "(" {
			as = t.skip(as)
		}
		if !t.match(as, "as", "(") {
			break
		}
		if define != nil {
			define(t.name(end + 1))
		}
		end = t.skip(as + 1)
	}
	return end
}

// insertHead reads what follows the word INSERT and returns where the query starts.
func (p *parser) insertHead(i int) (Insert, int) {
	var in Insert
	in.Overwrite = p.accept(&i, "overwrite")
	if !in.Overwrite && !p.accept(&i, "into") && p.kind(i) == tokenPlaceholder && p.at(i+1) != "." {
		i++ // INSERT ${mode} TABLE
	}
	if p.accept(&i, "local", "directory") || in.Overwrite && p.accept(&i, "directory") {
		in.Directory, in.Target.Written = true, p.written(span{i, i + 1})
		for i < p.count() && !p.startsQuery(i) && p.at(i) != "insert" {
			i = p.skip(i) // ROW FORMAT and STORED AS
		}
		return in, i
	}
	p.accept(&i, "table")
	in.Target, i = p.tableName(i)
	for {
		switch {
		case p.accept(&i, "partition"):
			in.HasPartitionSpec = true
			if p.at(i) == "(" {
				p.partitionSpec(&in, i)
				i = p.skip(i)
			}
		case p.accept(&i, "if", "not", "exists"):
			in.IfNotExists = true
		case p.kind(i) == tokenPlaceholder:
			in.UnknownSpec = in.UnknownSpec || len(in.Partition) == 0
			i++
		case p.at(i) == "(" && !p.startsQuery(i):
			in.Columns = p.firstNames(i)
			i = p.skip(i)
		default:
			return in, i
		}
	}
}

func (t *tokens) startsQuery(i int) bool {
	if t.at(i) == "(" {
		return t.isOneOf(i+1, "select", "from", "with", "values", "(")
	}
	return t.isOneOf(i, "select", "from", "values", "reduce") ||
		t.at(i) == "map" && t.at(i+1) != "keys" || t.at(i) == "with" && t.at(i+1) != "serdeproperties"
}

func (p *parser) partitionSpec(in *Insert, open int) {
	for _, entry := range p.split(p.inside(open)) {
		column := PartitionColumn{Name: p.name(entry.start), Static: p.at(entry.start+1) == "="}
		if column.Static {
			column.Value = p.literal(span{entry.start + 2, entry.end})
		}
		// In (dt='x' ${more}) or (${spec}) the placeholder may hold further columns.
		last := entry.end - 1
		if p.kind(last) == tokenPlaceholder && (!column.Static || p.kind(last-1) != tokenSymbol && !p.isOneOf(last-1, "date", "timestamp")) {
			in.UnknownSpec = true
		}
		if column.Static || p.kind(entry.start) != tokenPlaceholder {
			in.Partition = append(in.Partition, column)
		}
	}
}

func (p *parser) addInsert(in Insert, head, query span) {
	b := branch{head: head, with: span{query.start, min(p.skipWith(query.start, nil), query.end)}}
	b.query = p.unwrap(span{b.with.end, query.end})
	if in.Values = p.at(b.query.start) == "values"; in.Values {
		in.ValueRows = len(p.split(span{b.query.start + 1, b.query.end}))
	}
	in.Join = p.layout.joins
	b.shape = p.readShape(&in, b.query)
	p.Inserts = append(p.Inserts, in)
	p.layout.branches = append(p.layout.branches, b)
}

// unwrap removes parentheses that enclose all of s.
func (t *tokens) unwrap(s span) span {
	for s.start < s.end && t.at(s.start) == "(" && t.inside(s.start).end == s.end-1 {
		s = t.inside(s.start)
	}
	return s
}
