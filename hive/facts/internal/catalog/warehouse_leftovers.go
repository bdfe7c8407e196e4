package catalog

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/internal/ls"
	"github.com/hiveset/hiveset/hive/warehouse"
)

// tablesPerSearch keeps one command in an object store well inside its deadline.
const tablesPerSearch = 100

// findLeftovers notes the directories that earlier repairs have left in the tables.
func (a *audit) findLeftovers(ctx context.Context, tables []*warehouse.Table) error {
	if a.session == nil {
		return nil
	}
	byFileSystem := map[string][]*warehouse.Table{}
	for _, table := range tables {
		if fileSystem, _ := splitLocation(table.Location); table.Transactions == "" && table.Format != hive.Iceberg && table.Stageable() {
			byFileSystem[fileSystem] = append(byFileSystem[fileSystem], table)
		}
	}
	for _, fileSystem := range slices.Sorted(maps.Keys(byFileSystem)) {
		for chunk := range slices.Chunk(byFileSystem[fileSystem], tablesPerSearch) {
			if err := a.searchTables(ctx, fileSystem, chunk); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *audit) searchTables(ctx context.Context, fileSystem string, tables []*warehouse.Table) error {
	// A table's own directory shows that the answer covers it, and keeps the glob from failing for want of a match.
	var globs []string
	for _, table := range tables {
		_, directory := splitLocation(table.Location)
		globs = append(globs, directory[1:], directory[1:]+"/"+warehouse.RepairDirectory+"*")
	}
	if !strings.Contains(fileSystem, "//") {
		fileSystem += "//"
	}
	found, err := a.Files.steadyListing(ctx, build.Stat.Of(fileSystem+"/{"+strings.Join(globs, ",")+"}"))
	if err != nil {
		return err
	}
	paths := slices.Sorted(maps.Keys(found))
	for _, table := range tables {
		_, directory := splitLocation(table.Location)
		table.Searched, table.Leftovers = hasKey(found, directory), nil
		for _, left := range paths {
			if id, is := strings.CutPrefix(left, directory+"/"+warehouse.RepairDirectory); is && found[left].Directory && plainPath.MatchString("/"+id) {
				if err := a.readLeftover(ctx, table, id); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (a *audit) readLeftover(ctx context.Context, table *warehouse.Table, id string) error {
	location := strings.TrimSuffix(table.Location, "/") + "/" + warehouse.RepairDirectory + id
	entries, err := a.Files.steadyListing(ctx, build.List.Of(location))
	if entries == nil {
		table.Searched = false
		return err
	}
	_, root := splitLocation(location)
	left := warehouse.Leftover{ID: id, Directories: map[string][]warehouse.LeftFile{"": nil}}
	// In this order a directory comes before its files.
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		within := strings.TrimPrefix(name, root+"/")
		if parent, file := path.Split(within); entries[name].Directory {
			left.Directories[within] = nil
		} else {
			parent = strings.TrimSuffix(parent, "/")
			left.Directories[parent] = append(left.Directories[parent], warehouse.LeftFile{Name: file, Bytes: entries[name].Bytes})
		}
	}
	table.Leftovers = append(table.Leftovers, left)
	return nil
}

// steadyListing returns the entries of a listing by path, or nil. No count vouches for
// these, and another client's dfs can swallow a line, so it wants the same answer twice.
func (f *Files) steadyListing(ctx context.Context, command string) (steady map[string]ls.Entry, err error) {
	var last map[string]ls.Entry
	err = f.retry(func() error {
		lines, err := f.session.lines(ctx, command)
		if err != nil {
			return err
		}
		entries := map[string]ls.Entry{}
		for _, line := range lines {
			if entry, ok := ls.Parse(line); ok {
				_, name := splitLocation(entry.Path)
				entries[name] = ls.Entry{Directory: entry.Directory, Bytes: entry.Bytes}
			}
		}
		if last == nil || !maps.Equal(last, entries) {
			last = entries
			return errMixed
		}
		steady = entries
		return nil
	})
	return steady, err
}
