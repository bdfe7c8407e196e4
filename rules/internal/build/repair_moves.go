package build

import (
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/warehouse"
)

// What a step's directory holds. A later audit reads the state of a step from these, so they are a stored format.
const (
	// WorkDirectory never holds a row that is not elsewhere too.
	WorkDirectory = "work"
	// OriginalsDirectory has a directory for each partition, by its Key, and in that FilesDirectory.
	OriginalsDirectory = "originals"
	// FilesDirectory exists only once the partition's copy has been moved in.
	FilesDirectory = "files"
	// SwapMarker exists from before the first move until the originals have been proved, and then moves into FinishedDirectory.
	SwapMarker        = "swap"
	FinishedDirectory = "finished"
	// WithdrawnDirectory takes the copy of a step that is undone.
	WithdrawnDirectory = "withdrawn"
)

// Directory returns the step's own.
func (r Repair) Directory() string { return r.Location + "/" + warehouse.RepairDirectory + r.ID }

func (r Repair) in(parts ...string) string { return r.Directory() + "/" + strings.Join(parts, "/") }

var notInKey = regexp.MustCompile(`\W+`)

// Key names a partition among the originals, in characters that every command takes.
func (p RepairPartition) Key() string {
	const readable = 60
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(p.Name)) // A hash takes every write.
	label := notInKey.ReplaceAllString(p.Name, "_")
	return strings.TrimSuffix(fmt.Sprintf("%016x_%s", sum.Sum64(), label[:min(len(label), readable)]), "_")
}

func (p RepairPartition) under(directory string) string {
	return strings.TrimSuffix(directory+"/"+p.Glob, "/")
}

func (r Repair) originals(p RepairPartition) string {
	return r.in(OriginalsDirectory, p.Key(), FilesDirectory)
}

func (r Repair) copyUnder(directory string, p RepairPartition) string {
	return p.under(directory) + "/*" + r.Suffix
}

// move ends its target with a slash, so that it fails unless that is a directory.
func move(source, directory string) string { return "dfs -mv " + source + " " + directory + "/" }

// require fails unless each glob matches something.
func require(globs ...string) string { return "dfs -ls -d " + strings.Join(globs, " ") }

// RequireFiles fails, at the cost of no job, where the step has been run before.
func (r Repair) RequireFiles() string {
	var firsts []string
	for _, p := range r.Partitions {
		firsts = append(firsts, p.under(r.Location)+"/"+Glob(p.Files[0]))
	}
	return require(firsts...)
}

// RequireEachFile fails unless all of the step's files are still there.
func (r Repair) RequireEachFile() (statements []string) {
	for _, p := range r.Partitions {
		for names := range slices.Chunk(p.Files, filesPerMove) {
			var globs []string
			for _, name := range names {
				globs = append(globs, p.under(r.Location)+"/"+Glob(name))
			}
			statements = append(statements, require(globs...))
		}
	}
	return statements
}

func (r Repair) stage() string { return r.in(WorkDirectory, "stage") }

// Stage duplicates the step's files where its source table reads them.
func (r Repair) Stage() (statements []string) {
	for _, p := range r.Partitions {
		for _, files := range fileArguments(p.under(r.Location), p.Files) {
			statements = append(statements, "dfs -cp "+files+" "+p.under(r.stage())+"/")
		}
	}
	return statements
}

// RemoveStage deletes those duplicates, which no trash need keep.
func (r Repair) RemoveStage() string { return "dfs -rm -r -f -skipTrash " + r.stage() }

// RemoveWork deletes what an earlier run or this one no longer needs.
func (r Repair) RemoveWork() string { return "dfs -rm -r -f " + r.in(WorkDirectory) }

// BeginSwap moves the copy to where Swap looks, through a directory that exists only if AssertRows has passed.
func (r Repair) BeginSwap() []string {
	ready := r.in(WorkDirectory, "ready")
	var copies, slots []string
	for _, p := range r.Partitions {
		copies, slots = append(copies, r.copyUnder(ready+"/copy", p)), append(slots, ready+"/"+p.Key())
	}
	return []string{
		r.gate("ready", copyMatches, ready),
		move(r.in(WorkDirectory, "copy"), ready),
		require(copies...),
		"dfs -mkdir " + strings.Join(slots, " "),
		r.gate("swap", copyMatches, r.in(SwapMarker)),
	}
}

// Swap moves a partition's copy in, and then its files out. In that order no row is ever out of the
// table, and an overwrite cannot be followed by old rows unnoticed: it changes the files that are moved out.
func (r Repair) Swap(p RepairPartition) []string {
	ready, live := r.in(WorkDirectory, "ready"), p.under(r.Location)
	statements := []string{move(r.copyUnder(ready+"/copy", p), live), "dfs -mv " + ready + "/" + p.Key() + " " + r.originals(p)}
	for _, files := range fileArguments(live, p.Files) {
		statements = append(statements, move(files, r.originals(p)))
	}
	return statements
}

// FinishSwap marks the swap as one that need not be undone, if AssertOriginals has passed.
func (r Repair) FinishSwap() []string {
	return []string{r.gate("finished", originalsMatch, r.in(FinishedDirectory)), move(r.in(SwapMarker), r.in(FinishedDirectory))}
}

// DeleteOriginals deletes them, if the last proof has passed, and with them the step's directory.
func (r Repair) DeleteOriginals(skipTrash bool) []string {
	proved, remove := r.in(WorkDirectory, "proved"), r.RemoveWork()
	if skipTrash {
		remove = "dfs -rm -r -f -skipTrash " + r.in(WorkDirectory)
	}
	last := copyIsStillThere
	if r.Staged {
		last = originalsMatch
	}
	return []string{
		r.gate("proved", last, proved), move(r.in(OriginalsDirectory)+" "+r.in(FinishedDirectory), proved), remove, r.RemoveEmpty(""),
	}
}

// Discard moves some of each partition's originals into the work directory, if AssertOriginals has passed, to be deleted with that.
func (r Repair) Discard(some []RepairPartition) []string {
	proved := r.in(WorkDirectory, "proved")
	statements := []string{r.gate("proved", originalsMatch, proved)}
	for _, p := range some {
		statements = append(statements, "dfs -mkdir "+proved+"/"+p.Key())
		for _, files := range fileArguments(r.originals(p), p.Files) {
			statements = append(statements, move(files, proved+"/"+p.Key()))
		}
	}
	return statements
}

// RemoveOriginals deletes the originals that a step has kept. It can reach them only if the swap was finished.
func (r Repair) RemoveOriginals() []string {
	return []string{
		move(r.in(OriginalsDirectory), r.in(FinishedDirectory, SwapMarker)),
		"dfs -rm -r " + r.in(FinishedDirectory),
	}
}

// RemoveWithdrawn deletes the copy of a step that was undone.
func (r Repair) RemoveWithdrawn() string { return "dfs -rm -r " + r.in(WithdrawnDirectory) }

// MakeDirectory makes one within the step's own, unless it is there.
func (r Repair) MakeDirectory(directory string) string { return "dfs -mkdir -p " + r.in(directory) }

// RemoveEmpty removes directories within the step's own, or for "" that itself. It fails on one that holds anything.
func (r Repair) RemoveEmpty(directories ...string) string {
	statement := "dfs -rmdir"
	for _, directory := range directories {
		statement += " " + strings.TrimSuffix(r.in(Glob(directory)), "/")
	}
	return statement
}

// RequireCopy fails unless each partition still holds the copy, which an overwrite would have deleted.
func (r Repair) RequireCopy() string {
	var copies []string
	for _, p := range r.Partitions {
		copies = append(copies, r.copyUnder(r.Location, p))
	}
	return require(copies...)
}
