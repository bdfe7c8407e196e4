package script

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/hiveset/hiveset/hive/script/hql"
)

// FileRunBy returns the file that a SOURCE or a !run names.
func FileRunBy(command hql.Command) (name string, runs bool) {
	if command.Kind == hql.Beeline && command.Name == "run" {
		return strings.Trim(command.Value, `'"`), true
	}
	return command.Value, command.Kind == hql.Source
}

// ReadIncluded reads an init file, or one that a script runs, from where Beeline would.
func ReadIncluded(path string) ([]byte, error) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, _ := os.UserHomeDir()
		path = filepath.Join(home, rest)
	}
	// A script may name a device or a pipe, whose reading would never end or would take what is meant for Beeline.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, hql.MaxScriptBytes+1))
}

// realDirectory returns the one absolute name of a directory, as far as it exists.
func realDirectory(dir string) string {
	if !filepath.IsAbs(dir) {
		// The working directory may be known by a link, above which ".." does not lead.
		working, _ := os.Getwd()
		dir = filepath.Join(resolved(working), dir)
	}
	return resolved(dir)
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// realPath is the same for each way to name a file. A link to a file counts as a file of its own.
func realPath(file string) string {
	return filepath.Join(realDirectory(filepath.Dir(file)), filepath.Base(file))
}

// RelativePath returns the way from a directory to a file, with slashes.
func RelativePath(dir, file string) string {
	file = realPath(file)
	if relative, err := filepath.Rel(realDirectory(dir), file); err == nil {
		file = relative
	}
	return filepath.ToSlash(file)
}
