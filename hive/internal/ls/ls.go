// Package ls reads the lines of `hdfs dfs -ls`.
package ls

import (
	"strconv"
	"strings"

	"github.com/hiveset/hiveset/hive"
)

// Entry is one line of `hdfs dfs -ls`.
type Entry struct {
	Path      string
	Directory bool
	Bytes     int64
	// Modified is "2006-01-02 15:04".
	Modified string
}

// Parse reads a line such as
//
//	-rw-r--r--   3 etl hive   1024 2024-01-31 09:15 /warehouse/t/000000_0
//
// It finds the fields from the date, since owners may be blank or hold spaces.
func Parse(line string) (Entry, bool) {
	const stamp = " 2006-01-02 15:04 "
	if line == "" || line[0] != '-' && line[0] != 'd' {
		return Entry{}, false
	}
	for at := len("-rw-r--r--"); at+len(stamp) < len(line); at++ {
		s := line[at : at+len(stamp)]
		if s[0] != ' ' || s[5] != '-' || s[8] != '-' || s[11] != ' ' || s[14] != ':' || s[17] != ' ' {
			continue
		}
		bytes, err := strconv.ParseInt(line[strings.LastIndexByte(line[:at], ' ')+1:at], 10, 64)
		entry := Entry{Path: line[at+len(stamp):], Directory: line[0] == 'd', Bytes: bytes, Modified: s[1:17]}
		return entry, err == nil && bytes >= 0 && bytes <= hive.MostBytes
	}
	return Entry{}, false
}

// Splittable reports whether a text file of this name can be split. Of
// Hadoop's codecs, only bzip2 can be entered in the middle.
func Splittable(name string) bool {
	codec := hive.CodecOfName(name)
	return codec == hive.Uncompressed || codec == hive.Bzip2
}
