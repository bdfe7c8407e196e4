package hive

import "strings"

// File is one data file: its length and whether a reader can start in the
// middle of it. It takes eight bytes, because listings run to millions.
type File int64

// NewFile returns a file of the given length in bytes.
func NewFile(bytes int64, splittable bool) File {
	if splittable {
		return File(bytes)
	}
	return File(^bytes)
}

// Bytes returns the file's length.
func (f File) Bytes() int64 {
	if f < 0 {
		return int64(^f)
	}
	return int64(f)
}

// Splittable reports whether several tasks can share the file.
func (f File) Splittable() bool { return f >= 0 }

// Contents is what Hive reads in one directory: a partition, or an
// unpartitioned table.
type Contents struct {
	Files int64 `json:"files"`
	Bytes int64 `json:"bytes"`
	// List holds every file, empty ones too, in listing order. It is nil when
	// only the totals are known.
	List []File `json:"list,omitempty"`
}

// Add appends one file.
func (c *Contents) Add(f File) {
	c.Files++
	c.Bytes += f.Bytes()
	c.List = append(c.List, f)
}

// Hidden reports whether Hadoop skips a file, given its name or relative path.
func Hidden(name string) bool {
	return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") || strings.Contains(name, "/_") || strings.Contains(name, "/.")
}
