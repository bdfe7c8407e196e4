// Package build writes every statement that hiveset sends. A table is
// "database.table", and names and values are quoted here unless a comment says otherwise.
package build

import "github.com/hiveset/hiveset/hive/script/hql"

// The statements that print the session's settings: those of Hive, and those of Hadoop too.
const (
	ShowSettings    = "SET"
	ShowAllSettings = "SET -v"
)

// CurrentDatabase asks for the session's database.
const CurrentDatabase = "SELECT current_database()"

// ShowFunctions lists Hive's functions and the permanent ones.
const ShowFunctions = "SHOW FUNCTIONS"

// ShowSetting prints one setting or variable.
func ShowSetting(key string) string { return "SET " + key }

// Reset gives a key its default, if it has one.
func Reset(key string) string { return "RESET " + key }

// Use changes the current database.
func Use(database string) string { return "USE " + hql.QuoteName(database) }

// DFS is an operation of Hadoop's shell that only reads.
type DFS string

// The operations.
const (
	Count DFS = "-count"
	List  DFS = "-ls -R"
	Stat  DFS = "-ls -d"
	// Times prints the millisecond of each path's last change, a comma, and the last part of the path.
	Times DFS = "-stat %Y,%n"
	Cat   DFS = "-cat"
	Tail  DFS = "-tail"
)

// Of returns the command. It has no quoting, so the arguments are sent as they are.
func (d DFS) Of(arguments string) string { return "dfs " + string(d) + " " + arguments }
