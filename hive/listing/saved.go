package listing

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/internal/ls"
)

// logLine matches what Hadoop writes to stderr, which is often saved along.
var logLine = regexp.MustCompile(`^(SLF4J|WARNING):|^[\d/-]+ [\d:,]+ (WARN|INFO|DEBUG) `)

var errBareCR = errors.New("the lines end in CR alone: save the listing with LF or CRLF")

// saved holds a listing's entries until its root, and so what is hidden, is known.
type saved struct {
	entries []savedEntry
	// parents holds each directory that has entries, with a closing slash.
	parents []string
	// shallow is true after a "Found 3 items", which only a listing without -R has.
	shallow bool
	bytes   int64
}

type savedEntry struct {
	file              hive.File
	parent            int32
	directory, hidden bool
}

// Read takes the output of `hdfs dfs -ls -R`. Paths without a scheme count as on HDFS.
func Read(r io.Reader) (*Listing, error) {
	var s saved
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	for number := 1; lines.Scan(); number++ {
		if strings.Contains(strings.TrimRight(lines.Text(), "\r"), "\r") {
			return nil, fmt.Errorf("line %d: %w", number, errBareCR)
		}
		if err := s.line(strings.TrimRight(strings.TrimLeft(lines.Text(), " \t"), "\r")); err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("not the output of hdfs dfs -ls -R, or its lines end in CR alone: %w", err)
	}
	return s.listing()
}

func (s *saved) line(line string) error {
	entry, ok := ls.Parse(line)
	switch {
	case ok:
	case line == "" || logLine.MatchString(line):
		return nil
	case strings.HasPrefix(line, "Found "):
		s.shallow = true
		return nil
	case strings.HasPrefix(line, "ls: "):
		return fmt.Errorf("the listing is incomplete: %s", line)
	default:
		return fmt.Errorf("%.80q is not a line of hdfs dfs -ls -R (made without -h or -C)", line)
	}
	if s.bytes += entry.Bytes; s.bytes > hive.MostBytes {
		return fmt.Errorf("the files add up to more than %d bytes", int64(hive.MostBytes))
	}
	slash := strings.LastIndexByte(entry.Path, '/')
	parent, name := entry.Path[:slash+1], entry.Path[slash+1:]
	if len(s.parents) == 0 || s.parents[len(s.parents)-1] != parent {
		s.parents = append(s.parents, parent)
	}
	s.entries = append(s.entries, savedEntry{
		file: hive.NewFile(entry.Bytes, ls.Splittable(name)), parent: int32(len(s.parents) - 1),
		directory: entry.Directory, hidden: hive.Hidden(name),
	})
	return nil
}

// root returns the deepest directory that holds every entry. Hadoop reads a
// hidden directory at or above it, and skips one below.
func (s *saved) root() (root string) {
	for i, parent := range s.parents {
		if i == 0 {
			root = parent
		}
		for !strings.HasPrefix(parent, root) {
			root = root[:strings.LastIndexByte(root[:len(root)-1], '/')+1]
		}
	}
	return root
}

func (s *saved) listing() (*Listing, error) {
	root := s.root()
	l := &Listing{OnHDFS: !strings.Contains(root, ":/") || hive.OnHDFS(root)}
	for _, entry := range s.entries {
		within := s.parents[entry.parent][len(root):]
		if entry.hidden || hive.Hidden(within) {
			continue
		}
		if entry.directory && s.shallow {
			return nil, errors.New("the listing names subdirectories but not their files: make it with -ls -R")
		}
		l.Subdirectories = l.Subdirectories || entry.directory || within != ""
		if !entry.directory {
			l.Add(entry.file)
		}
	}
	return l, nil
}
