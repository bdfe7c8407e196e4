// Package listing finds the files that a plain Hadoop job would read from a
// directory: on the local disk, on HDFS, or in saved `hdfs dfs -ls -R` output.
package listing

import (
	"context"
	"io/fs"
	"os"
	"path"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/internal/ls"
)

// Listing is what FileInputFormat finds, in the order in which it does.
type Listing struct {
	hive.Contents
	// Subdirectories is true where the job has to be told to descend.
	Subdirectories bool
	// OnHDFS is true where files have blocks on several nodes.
	OnHDFS bool
	// BlockBytes is that of the largest file, or 0 if it is not known.
	BlockBytes int64

	largest int64
}

// Local lists a directory, or one file, on the local disk.
func Local(ctx context.Context, root string) (*Listing, error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, err
	}
	l := &Listing{}
	return l, l.walk(ctx, root, info, readLocal)
}

// readLocal keeps the file system's own order and follows links, as Hadoop does.
func readLocal(name string) ([]fs.FileInfo, error) {
	directory, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer directory.Close()
	entries, err := directory.Readdir(0)
	for i, entry := range entries {
		if err == nil && entry.Mode()&fs.ModeSymlink != 0 && !hive.Hidden(entry.Name()) {
			entries[i], err = os.Stat(path.Join(name, entry.Name()))
		}
	}
	return entries, err
}

func (l *Listing) walk(ctx context.Context, name string, info fs.FileInfo, read func(string) ([]fs.FileInfo, error)) error {
	if !info.IsDir() {
		l.Add(hive.NewFile(info.Size(), ls.Splittable(info.Name())))
		if blocks, ok := info.(interface{ BlockSize() int64 }); ok && info.Size() >= l.largest {
			l.BlockBytes, l.largest = blocks.BlockSize(), info.Size()
		}
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	entries, err := read(name)
	for _, entry := range entries {
		if err == nil && !hive.Hidden(entry.Name()) {
			l.Subdirectories = l.Subdirectories || entry.IsDir()
			err = l.walk(ctx, path.Join(name, entry.Name()), entry, read)
		}
	}
	return err
}
