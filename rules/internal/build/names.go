// Package build writes the SQL that hiveset prints for the user to run: repairs, and the keys of DISTRIBUTE BY.
// A table is "database.table", and names and values are quoted here unless a comment says otherwise.
package build

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/hiveset/hiveset/hive/script/hql"
)

func quotedNames(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = hql.QuoteName(name)
	}
	return strings.Join(quoted, ", ")
}

// asciiLiteral survives Beeline, which reads a script in its locale's encoding.
func asciiLiteral(value string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(hql.QuoteString(value))) {
		if unit > unicode.MaxASCII {
			fmt.Fprintf(&b, `\u%04X`, unit)
		} else {
			b.WriteByte(byte(unit))
		}
	}
	return b.String()
}

var (
	plainName = regexp.MustCompile(`^[a-z]\w*$`)
	// reserved holds the keywords that are likely as column names.
	reserved = strings.Fields("date time timestamp user order group from to end start table column partition values range interval percent application")
)

// BareName quotes a column's name only if it needs that, for text that goes into a user's script.
func BareName(name string) string {
	if plainName.MatchString(name) && !slices.Contains(reserved, name) {
		return name
	}
	return hql.QuoteName(name)
}

// DistributionKeys returns what follows DISTRIBUTE BY to send each partition to
// so many reducers. Keys and saltColumns are SQL already.
func DistributionKeys(keys, saltColumns []string, salts int64) string {
	if salts == 1 {
		return strings.Join(keys, ", ")
	}
	// The salt goes first: after the partition columns, Hive 3 and 4 drop it when
	// they join this shuffle to the one for column statistics.
	return fmt.Sprintf("pmod(hash(%s), %d), %s", strings.Join(saltColumns, ", "), salts, strings.Join(keys, ", "))
}

// Hive cuts a dfs command at spaces and ends it at "--", and Hadoop reads it as a glob.
var needsEscape = regexp.MustCompile(`[^\w/=.%@+~-]|--`)

// Glob returns ASCII by which dfs finds a path. Hadoop hands what follows a backslash to a regular expression,
// so an odd ASCII character is matched exactly. Any other character matches all that are not ASCII.
func Glob(path string) string {
	return glob(path, func(string) string { return `[^\x00-\x7f]` })
}

// ExactGlob is Glob with characters other than ASCII as they are, which Beeline passes on only in a UTF-8 locale.
func ExactGlob(path string) string {
	return glob(path, func(character string) string { return character })
}

func glob(path string, beyondASCII func(string) string) string {
	return needsEscape.ReplaceAllStringFunc(path, func(odd string) string {
		if odd[0] > unicode.MaxASCII {
			return beyondASCII(odd)
		}
		return strings.Repeat(fmt.Sprintf(`[\x%02x]`, odd[0]), len(odd))
	})
}

// filesPerMove keeps a line within what Beeline echoes quickly.
const filesPerMove = 500

// fileArguments names files of one directory, for as few commands as will do. With a slash inside the
// braces Hadoop looks each name up, and does not list the directory. It drops backslashes there, so odd names stand alone.
func fileArguments(directory string, names []string) (commands []string) {
	var plain, odd []string
	for _, name := range names {
		if pattern := Glob(name); pattern == name {
			plain = append(plain, "/"+name)
		} else {
			odd = append(odd, directory+"/"+pattern)
		}
	}
	for chunk := range slices.Chunk(plain, filesPerMove) {
		commands = append(commands, directory+"{"+strings.Join(chunk, ",")+"}")
	}
	slices.Sort(odd)
	for chunk := range slices.Chunk(slices.Compact(odd), filesPerMove) {
		commands = append(commands, strings.Join(chunk, " "))
	}
	return commands
}
