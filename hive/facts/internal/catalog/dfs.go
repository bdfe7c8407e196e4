package catalog

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/internal/build"
)

// mostListedFiles is the most files of one table that are listed one by one.
// Past it, the cluster is asked for each partition's totals.
const mostListedFiles = 5_000_000

const (
	pathsPerCommand = 2000
	listingAttempts = 3
)

// errMixed marks output that is not, or not only, that of our own command.
// HiveServer2 runs dfs by redirecting the standard output of its whole JVM, so
// two clients' commands can swap or lose lines.
var errMixed = errors.New("dfs output is mixed with another client's")

type totals struct{ files, bytes int64 }

// batch is the directories that one dfs command covers.
type batch struct {
	partitions []hive.Partition
	// roots are the command's arguments: the partitions, or the table above them.
	roots   []string
	command string
	counted map[string]totals
	// flags are those of dfs -count.
	flags string
}

// list records each partition that dfs can account for.
func (f *Files) list(ctx context.Context, table *hive.Table, partitions []hive.Partition, whole bool) error {
	if !slices.ContainsFunc(partitions, inStore) {
		return f.listBatches(ctx, table, partitions, whole)
	}
	stored := slices.DeleteFunc(slices.Clone(partitions), func(p hive.Partition) bool { return !inStore(p) })
	if err := f.listStore(ctx, table, stored); err != nil {
		return err
	}
	return f.listBatches(ctx, table, slices.DeleteFunc(slices.Clone(partitions), inStore), whole)
}

func (f *Files) listBatches(ctx context.Context, table *hive.Table, partitions []hive.Partition, whole bool) error {
	var batches []*batch
	var files int64
	for _, b := range batchesOf(table, partitions, whole) {
		if err := f.retry(func() error { return f.count(ctx, b) }); err != nil {
			return err
		}
		if b.counted != nil {
			batches, files = append(batches, b), files+sum(b.counted).files
		}
	}
	if files > f.listLimit {
		return f.countEach(ctx, table, partitions)
	}
	for _, b := range batches {
		if err := f.retry(func() error { return f.listBatch(ctx, table, b) }); err != nil {
			return err
		}
	}
	return nil
}

// retry repeats a dfs command while its output is mixed. It fails only for a
// lost connection: what dfs cannot tell is left for other sources.
func (f *Files) retry(command func() error) error {
	for range listingAttempts {
		if f.session.dfsRefused {
			return nil
		}
		err := command()
		if refusal := Refused(err); refusal != nil {
			f.session.dfsRefused = refusal.Cites(noDFS)
			return nil //nolint:nilerr // Other sources follow.
		}
		if !errors.Is(err, errMixed) {
			return err
		}
	}
	return nil
}

func batchesOf(table *hive.Table, partitions []hive.Partition, whole bool) []*batch {
	var batches []*batch
	byFileSystem := map[string][]hive.Partition{}
	var order []string
	var under []hive.Partition
	for _, partition := range partitions {
		if whole && table.Location != "" && strings.HasPrefix(partition.Location, table.Location+"/") {
			under = append(under, partition)
			continue
		}
		fileSystem, _ := splitLocation(partition.Location)
		if byFileSystem[fileSystem] == nil {
			order = append(order, fileSystem)
		}
		byFileSystem[fileSystem] = append(byFileSystem[fileSystem], partition)
	}
	if len(under) > 0 {
		batches = append(batches, &batch{partitions: under, roots: []string{table.Location}})
	}
	for _, fileSystem := range order {
		for chunk := range slices.Chunk(byFileSystem[fileSystem], pathsPerCommand) {
			b := &batch{partitions: chunk}
			for _, partition := range chunk {
				b.roots = append(b.roots, partition.Location)
			}
			batches = append(batches, b)
		}
	}
	return batches
}

// splitLocation parts "hdfs://host:8020/a/b" into "hdfs://host:8020" and "/a/b".
func splitLocation(location string) (fileSystem, path string) {
	start := strings.Index(location, ":/") + 1
	if strings.HasPrefix(location[start:], "//") {
		slash := strings.IndexByte(location[start+2:], '/')
		if slash < 0 {
			return location, ""
		}
		start += 2 + slash
	}
	return location[:start], strings.TrimSuffix(location[start:], "/")
}

// Hive cuts a dfs command at spaces, quoted or not, and ends it at "--". Hadoop reads it as a glob.
var (
	unsafeInPath = regexp.MustCompile(`[^\pL\pN/=._%@+~:-]`)
	// plainPath matches a path that is sent as it is, and that any server prints as it was sent.
	plainPath = regexp.MustCompile(`^(?:/[\w=%@+~-][\w=.%@+~-]*)+$`)
)

// globFor puts a "?" in the place of each character that would not get through.
func globFor(path string) string {
	return strings.ReplaceAll(unsafeInPath.ReplaceAllString(path, "?"), "--", "-?")
}

// absentIsEmpty reports whether a directory that dfs does not show is surely
// gone. Under another name it may just have been sent or printed wrongly.
func (s *session) absentIsEmpty(location string) bool {
	_, path := splitLocation(location)
	return !s.guessed[location] && plainPath.MatchString(path) && !strings.Contains(location, "--")
}

// arguments returns the roots as one argument each, or as one glob. The glob is
// slower, but does not fail when some of the directories are missing.
func (b *batch) arguments(glob bool) string {
	fileSystem, _ := splitLocation(b.roots[0])
	fileSystem = globFor(fileSystem)
	var paths []string
	for _, root := range b.roots {
		_, path := splitLocation(root)
		paths = append(paths, globFor(strings.TrimPrefix(path, "/")))
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	if !strings.Contains(fileSystem, "//") && fileSystem != "" {
		fileSystem += "//"
	}
	if glob {
		return fileSystem + "/{" + strings.Join(paths, ",") + "}"
	}
	if conf.StoreBlockSize(b.roots[0]) != nil {
		paths = siblingGlobs(paths)
	}
	return fileSystem + "/" + strings.Join(paths, " "+fileSystem+"/")
}

var countLine = regexp.MustCompile(`^\s*\d+\s+(\d+)\s+(\d+) (.*)$`)

// count asks the file system for the totals under each root, hidden files too.
func (f *Files) count(ctx context.Context, b *batch) error {
	if b.command == "" {
		b.command = b.arguments(false)
	}
	lines, err := f.session.lines(ctx, build.Count.Of(b.flags+b.command))
	if refusal := Refused(err); refusal != nil && len(b.roots) > 1 && !refusal.Cites(noDFS) {
		b.command = b.arguments(true)
		lines, err = f.session.lines(ctx, build.Count.Of(b.flags+b.command))
	}
	if err != nil {
		return err
	}
	counted := map[string]totals{}
	for _, line := range lines {
		match := countLine.FindStringSubmatch(line)
		if match == nil {
			return errMixed
		}
		_, path := splitLocation(match[3])
		counted[path] = totals{number(match[1]), number(match[2])}
	}
	// A "?" may match more than was asked for, and a glob less.
	ours := 0
	for _, root := range b.roots {
		if _, path := splitLocation(root); hasKey(counted, path) {
			ours++
		}
	}
	if ours == 0 || ours < len(b.roots) && !strings.Contains(b.command, "}") && !strings.Contains(b.command, "?") {
		return errMixed
	}
	b.counted = counted
	return nil
}

func hasKey[V any](m map[string]V, key string) bool {
	_, ok := m[key]
	return ok
}

func sum(byPath map[string]totals) (all totals) {
	for _, t := range byPath {
		all.files += t.files
		all.bytes += t.bytes
	}
	return all
}

// listBatch lists a batch, and accepts the listing only if its totals are what
// the file system counted just before it or just after, or lie between.
func (f *Files) listBatch(ctx context.Context, table *hive.Table, b *batch) error {
	l := newListing(table, b.partitions, b.counted)
	l.forRepair = f.forRepair && table.Transactions == ""
	if err := f.session.Query(ctx, build.List.Of(b.command), func(row []string) error { return l.line(row[0]) }); err != nil {
		// The count got through, so a directory may just have gone under the walk, as a job's staging does.
		if refusal := Refused(err); refusal != nil && !refusal.Cites(noDFS) {
			return errMixed
		}
		return err
	}
	if before := sum(b.counted); l.all != before {
		if err := f.recount(ctx, b); err != nil {
			return err
		}
		if after := sum(b.counted); !between(l.all.files, before.files, after.files) || !between(l.all.bytes, before.bytes, after.bytes) {
			return errMixed
		}
	}
	for _, partition := range b.partitions {
		if directory, exists := l.directory(partition.Location); exists || f.session.absentIsEmpty(partition.Location) {
			f.known.Directories[partition.Location] = directory
		}
	}
	return nil
}

func between(n, a, b int64) bool { return min(a, b) <= n && n <= max(a, b) }

// recount counts a batch again. HDFS also counts the deleted files that its
// snapshots hold, unless given a flag that Hadoop 2.7 rejects.
func (f *Files) recount(ctx context.Context, b *batch) error {
	live := *b
	live.flags = "-x "
	err := f.count(ctx, &live)
	if Refused(err) != nil {
		return f.count(ctx, b)
	}
	*b = live
	return err
}

// countEach records each partition's totals, which include hidden files.
func (f *Files) countEach(ctx context.Context, table *hive.Table, partitions []hive.Partition) error {
	for _, b := range batchesOf(nil, partitions, false) {
		if err := f.retry(func() error { return f.count(ctx, b) }); err != nil {
			return err
		}
		if b.counted == nil {
			continue
		}
		for _, partition := range b.partitions {
			if _, path := splitLocation(partition.Location); hasKey(b.counted, path) || f.session.absentIsEmpty(partition.Location) {
				f.record(partition, f.lessMarkers(table, b.counted[path], 1), hive.FromCounts)
			}
		}
	}
	return nil
}

func (f *Files) record(partition hive.Partition, t totals, origin hive.Origin) {
	f.known.Directories[partition.Location] = hive.Directory{Contents: hive.Contents{Files: t.files, Bytes: t.bytes}, Origin: origin}
}
