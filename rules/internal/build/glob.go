package build

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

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
