package hql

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
	// Database is the subject of Use and CreateDatabase, in lower case.
	Database string
	// Location is the one that CreateDatabase or CreateTable names, if any.
	Location string
	// Name is, in lower case, the function created, the Beeline command
	// without its "!", or the resource type: jar, file or archive.
	Name string
	// Temporary marks a temporary function or macro.
	Temporary bool

	// Table is the subject of a statement that creates, changes or drops a table or view.
	Table TableName
	// RenameTo is the new name in ALTER TABLE ... RENAME TO.
	RenameTo *TableName
	// Change is set for an ALTER TABLE of the whole table's columns or properties.
	Change *Change
	// Definition is set for CreateTable.
	Definition *Definition

	// Inserts has one entry for each INSERT clause, or one for CREATE TABLE AS SELECT.
	Inserts []Insert
	// Reads lists each table or view read at any depth once, without CTE names.
	Reads []TableName
	// Functions lists each function called once, in lower case.
	Functions []string
	// Transform reports a streaming script: TRANSFORM, MAP or REDUCE ... USING.
	Transform bool
	// RandomDistribute reports rand() or uuid() in any DISTRIBUTE BY or
	// CLUSTER BY, directly or through select aliases.
	RandomDistribute bool
	// Concatenates marks ALTER TABLE ... CONCATENATE.
	Concatenates bool
	// HasWhere and HasUnionAll look at every depth.
	HasWhere, HasUnionAll bool
	// Traits leave out what the views that are read hold.
	Traits Traits
	// ChangesStorage marks an ALTER TABLE after which files may be read or written in another way.
	ChangesStorage bool

	layout *layout
}

// TableName names a table or view.
type TableName struct {
	// Database and Name are unquoted and in lower case, but for placeholders. Database may be empty.
	Database, Name string
	// Written is the name as it stands in the statement.
	Written string
}

// String returns database.name, or the name alone, without quotes.
func (n TableName) String() string {
	if n.Database == "" {
		return n.Name
	}
	return n.Database + "." + n.Name
}

// Definition is what CREATE TABLE says about its table.
type Definition struct {
	Temporary, External, IfNotExists bool
	// Columns and PartitionColumns are names in lower case.
	Columns, PartitionColumns []string
	// Types holds the type of each, where the statement gives one.
	Types   map[string]string
	Buckets int
	Sorted  bool
	// StoredAs is a format in lower case, or the input format's class.
	StoredAs string
	// StoredBy is a storage handler's class, or its short name in lower case.
	StoredBy string
	// Properties holds TBLPROPERTIES, and "transactional" for CREATE TRANSACTIONAL TABLE.
	Properties map[string]string
	Like       *TableName
	AsSelect   bool
	// SerDe and OutputFormat are classes, where the statement names them.
	SerDe, OutputFormat string
	// SerDeProperties also holds what ROW FORMAT DELIMITED sets, under Hive's names.
	SerDeProperties map[string]string
	// NestedOrBinary reports a column that is binary, an array, a map, a struct or a union.
	NestedOrBinary bool
	// ListBucketed reports STORED AS DIRECTORIES.
	ListBucketed bool
}

// Insert is one INSERT clause with the top level of its query.
type Insert struct {
	// Target has only Written, the quoted path, when Directory is set.
	Target                         TableName
	Directory                      bool
	Overwrite, IfNotExists, Values bool
	// ValueRows counts the rows of INSERT ... VALUES.
	ValueRows int

	// HasPartitionSpec reports the PARTITION keyword, or PARTITIONED BY in CREATE TABLE AS SELECT.
	HasPartitionSpec bool
	// UnknownSpec reports a placeholder that may stand for all or part of the PARTITION clause.
	UnknownSpec bool
	Partition   []PartitionColumn
	// Columns is the column list after the target, in lower case.
	Columns []string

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

// PartitionColumn is one entry of a PARTITION clause.
type PartitionColumn struct {
	// Name is in lower case, and Value is unquoted.
	Name, Value string
	Static      bool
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
