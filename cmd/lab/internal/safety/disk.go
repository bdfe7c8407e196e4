package safety

import (
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
)

// disk is all that a table's directory holds, by relative path. That of a directory ends in a slash.
type disk map[string]string

func readDisk(dir string) (disk, error) {
	d := disk{}
	return d, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		// Hive may still be deleting this, after a job.
		case strings.HasPrefix(entry.Name(), ".hive-staging"):
			return fs.SkipDir
		case entry.IsDir():
			d[name+"/"] = ""
			return nil
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		d[name] = string(content)
		return err
	})
}

// restore makes a directory hold this and nothing else.
func (d disk) restore(dir string) error {
	err := os.RemoveAll(dir)
	for _, name := range slices.Sorted(maps.Keys(d)) {
		if strings.HasSuffix(name, "/") {
			err = errors.Join(err, os.MkdirAll(filepath.Join(dir, name), 0o750))
		} else {
			err = errors.Join(err, bench.WriteFile(filepath.Join(dir, name), d[name]))
		}
	}
	return err
}

// visible returns the files that Hadoop does not take for hidden.
func (d disk) visible() disk {
	files := maps.Clone(d)
	maps.DeleteFunc(files, func(name, _ string) bool {
		return strings.HasSuffix(name, "/") || strings.Contains("/"+name, "/.") || strings.Contains("/"+name, "/_")
	})
	return files
}

// less returns the entries that the other does not have as they are.
func (d disk) less(other disk) disk {
	rest := maps.Clone(d)
	maps.DeleteFunc(rest, func(name, content string) bool { theirs, has := other[name]; return has && theirs == content })
	return rest
}

// halfway returns the state in the middle of a move or removal of several files that led to next, or nil.
func (d disk) halfway(next disk) disk {
	gone := slices.DeleteFunc(slices.Sorted(maps.Keys(d.less(next))), func(name string) bool { return strings.HasSuffix(name, "/") })
	if len(gone) < 2 {
		return nil
	}
	half, arrived := maps.Clone(d), next.less(d)
	for _, name := range gone[:len(gone)/2] {
		delete(half, name)
		for to, content := range arrived {
			if path.Base(to) == path.Base(name) && content == d[name] {
				half[to] = content
			}
		}
	}
	return half
}

// lacks names the files that can no longer be had: each must be somewhere byte for byte or,
// if it is text, have all its lines in the visible files of its own directory.
func (d disk) lacks(owed []ownedFile, text bool) (lost []string) {
	whole, lines := map[string]int{}, map[[2]string]int{}
	for _, content := range d {
		whole[content]++
	}
	var rewritten []ownedFile
	for _, file := range owed {
		if whole[file.content]--; whole[file.content] < 0 {
			rewritten = append(rewritten, file)
		}
	}
	for name, content := range d.visible() {
		// A file that stands for itself lends no line to another.
		if whole[content]--; whole[content] >= 0 {
			for _, line := range linesOf(name, content) {
				lines[[2]string{path.Dir(name), line}]++
			}
		}
	}
	for _, file := range rewritten {
		missing := !text
		for _, line := range linesOf(file.name, file.content) {
			key := [2]string{path.Dir(file.name), line}
			lines[key]--
			missing = missing || lines[key] < 0
		}
		if missing {
			lost = append(lost, file.name)
		}
	}
	return lost
}

// ownedFile is a file that someone has written. A later one may have its name.
type ownedFile struct{ name, content string }

func (d disk) files() (files []ownedFile) {
	for _, name := range slices.Sorted(maps.Keys(d)) {
		files = append(files, ownedFile{name, d[name]})
	}
	return files
}

// linesOf takes a file that cannot be unpacked for one line.
func linesOf(name, content string) []string {
	var reader io.Reader = strings.NewReader(content)
	switch path.Ext(name) {
	case ".bz2":
		reader = bzip2.NewReader(reader)
	case ".gz":
		unpacked, err := gzip.NewReader(reader)
		if err != nil {
			return []string{content}
		}
		reader = unpacked
	}
	text, err := io.ReadAll(reader)
	if err != nil {
		return []string{content}
	}
	return slices.Collect(strings.Lines(string(text)))
}
