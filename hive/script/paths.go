package script

import (
	"os"
	"path/filepath"
)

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
