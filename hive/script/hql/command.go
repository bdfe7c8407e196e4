package hql

import (
	"github.com/hiveset/hiveset/hive/internal/clause"
)

// Kind says what sort of statement a Command is.
type Kind int

// The kinds of statement that a script's state or its jobs depend on.
const (
	Other          Kind = iota // anything else: SHOW, DESCRIBE, EXPLAIN, GRANT
	Set                        // SET key[=value]
	Reset                      // RESET [key...]
	Use                        // USE database
	AddResource                // ADD JAR, FILE or ARCHIVE
	CreateFunction             // a function or macro, temporary or not
	CreateDatabase             // CREATE DATABASE or SCHEMA
	CreateTable                // with columns, LIKE or AS SELECT
	CreateView                 // CREATE [OR REPLACE] VIEW
	Drop                       // DROP TABLE or VIEW
	Truncate                   // TRUNCATE TABLE
	Load                       // LOAD DATA
	AlterTable                 // ALTER TABLE or VIEW, MSCK
	Query                      // SELECT or INSERT, also after FROM or WITH
	Modify                     // MERGE, UPDATE or DELETE
	OtherJob                   // ANALYZE, CONCATENATE and others that may start a job
	Beeline                    // a ! command
	Source                     // SOURCE file
	Dfs                        // dfs arguments
	BareSetting                // key=value without SET, which Hive rejects
	Placeholder                // a statement that an unresolved placeholder stands for
)

// Command is what can be told about one statement from its text.
type Command struct {
	Kind Kind

	// Key is the key of a Set or BareSetting as written, with any hivevar: or hiveconf: prefix.
	Key string
	// Value is a setting's value, or the arguments of AddResource, Beeline, Source and Dfs.
	Value string
	// HasValue is false for a SET that only prints.
	HasValue bool
	// Keys are what a Reset names; none means every key.
	Keys []string
	// ToDefault marks RESET -d, which goes back to Hive's built-in values, past the server's.
	ToDefault bool
	// Name is, in lower case, the function created, the Beeline command
	// without its "!", or the resource type: jar, file or archive. For Dfs it is the operation as written: -ls.
	Name string

	// Table is the subject of a statement that creates, changes or drops a table or view.
	Table TableName

	// Inserts has one entry for each INSERT clause, or one for CREATE TABLE AS SELECT.
	Inserts []Insert
	// Reads lists each table or view read at any depth once, without CTE names.
	Reads []TableName
	// Functions lists each function called once, in lower case.
	Functions []string
	// RandomDistribute reports rand() or uuid() in any DISTRIBUTE BY or
	// CLUSTER BY, directly or through select aliases.
	RandomDistribute bool
	// Concatenates marks ALTER TABLE ... CONCATENATE.
	Concatenates bool
	// HasWhere and HasUnionAll look at every depth.
	HasWhere, HasUnionAll bool
	// Traits leave out what the views that are read hold.
	Traits Traits

	// Layout is for the packages under hive, which rewrite the statement. It is nil in the zero Command.
	Layout *clause.Layout
}

// TableName names a table or view.
type TableName = clause.TableName

// Insert is one INSERT clause with the top level of its query.
type Insert struct {
	clause.Heading

	// Selected has each select item's output name in lower case: its alias or
	// bare column, "*" for an item that stands for several, and otherwise "".
	// A union is described by its first branch.
	Selected []string
	// SelectedText has each select item's expression, without its alias.
	SelectedText []string

	// GroupBy also covers DISTINCT and Hive's own aggregate functions.
	GroupBy bool
	// DistributeBy also covers CLUSTER BY, and Union also INTERSECT and EXCEPT.
	Join, OrderBy, SortBy, DistributeBy, Limit, Union bool
	// DistributeKeys has the text of each DISTRIBUTE BY or CLUSTER BY expression.
	DistributeKeys []string
}

// Subject tells what a statement that is no query is about.
func (c Command) Subject() clause.Subject {
	if c.Layout == nil {
		return clause.Subject{}
	}
	return c.Layout.Subject
}

// Fault returns what the text alone shows to be wrong, or nil. With cli, the Hive CLI runs it, and not Beeline.
func (c Command) Fault(cli bool) *clause.Fault {
	switch {
	case c.Layout == nil:
		return nil
	case c.Kind == Beeline && !cli:
		return unknownCommand(c.Name)
	case c.Kind == Set, c.Kind == Reset, c.Kind == AddResource, c.Kind == Dfs, c.Kind == Source:
		return clause.Swallowed(c.Layout.Text[leadSize(c.Layout.Text):], c.Key, c.HasValue)
	}
	return c.Layout.Fault(cli)
}

// Targets returns the tables that the command's inserts write, without its directories.
func (c Command) Targets() (targets []TableName) {
	for _, insert := range c.Inserts {
		if !insert.Directory {
			targets = append(targets, insert.Target)
		}
	}
	return targets
}

// Action is what a statement, or one branch of a MERGE, does to rows.
type Action string

// The actions.
const (
	Inserts Action = "insert"
	Updates Action = "update"
	Deletes Action = "delete"
)
