package build

import (
	"strings"

	"github.com/hiveset/hiveset/hive/script/hql"
)

// OwnFunction names a class in a session of ours, for as long as it is asked about.
const OwnFunction = "hiveset_asked"

// DropOwnFunction undoes CreateOwnFunction.
const DropOwnFunction = "DROP TEMPORARY FUNCTION " + OwnFunction

// CreateOwnFunction gives a class that name.
func CreateOwnFunction(class string) string {
	return "CREATE TEMPORARY FUNCTION " + OwnFunction + " AS " + hql.QuoteString(class)
}

// FilterBy returns a query that is only to be explained. Its argument keeps the compiler from calling the function.
func FilterBy(function string) string {
	name := hql.QuoteName(function)
	if strings.Contains(function, ".") {
		name = Table(function)
	}
	return "SELECT 1 WHERE " + name + "(rand()) IS NULL"
}
