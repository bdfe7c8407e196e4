package clause

import "github.com/hiveset/hiveset/hive/internal/lex"

// Change is what ALTER TABLE does to a table's columns or properties.
type Change struct {
	// Added follow the columns or, with Replaces, take their place.
	Added    []Column
	Replaces bool
	// Old becomes New, which moves to the front or behind After if either is set.
	Old, After string
	New        Column
	First      bool
	Properties map[string]string
}

// alter reads what follows the name in ALTER TABLE or VIEW.
func (l *Layout) alter(i int) {
	if l.accept(&i, "partition") {
		i = l.Skip(i)
	} else {
		l.Subject.Change = l.change(i)
	}
	switch {
	case l.accept(&i, "rename", "to"):
		if name, _ := l.TableName(i); !l.Match(i, "partition", "(") {
			l.Subject.RenameTo = &name
		}
	case l.IsOneOf(i, "concatenate"):
		l.Form = "concatenate"
	case l.IsOneOf(i, "compact", "archive", "rebuild"):
		l.Form = "job"
	default:
		l.Subject.ChangesStorage = l.changesStorage(i)
	}
}

// change reads the clause of ALTER TABLE at i, or returns nil.
func (l *Layout) change(i int) *Change {
	switch {
	case l.Match(i, "add", "columns", "("), l.Match(i, "replace", "columns", "("):
		return &Change{Added: l.columns(i + 2), Replaces: l.At(i) == "replace"}
	case l.Match(i, "set", "tblproperties", "("):
		return &Change{Properties: l.properties(nil, i+2)}
	case l.accept(&i, "change"):
		l.accept(&i, "column")
		rest := lex.Span{Start: i + 2, End: l.Count()}
		change := &Change{Old: l.Name(i), New: Column{l.Name(i + 1), columnType(l.Tokens, i+2)}, First: l.find(rest, "first") < rest.End}
		if after := l.find(rest, "after"); after < rest.End {
			change.After = l.Name(after + 1)
		}
		return change
	}
	return nil
}

// changesStorage reports whether the ALTER TABLE clause at i can change how files are read or written.
func (l *Layout) changesStorage(i int) bool {
	return !l.IsOneOf(i, "drop", "touch", "rename", "update", "enable", "disable", "unarchive") &&
		!l.Match(i, "add", "partition") && !l.Match(i, "add", "if") && !l.Match(i, "add", "constraint") &&
		!l.Match(i, "set", "location") && !l.Match(i, "set", "owner") && !l.Match(i, "recover", "partitions")
}
