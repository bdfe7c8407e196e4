package tune

import (
	"slices"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim"
)

// The ways in which settings can fall short, the gravest first.
const (
	killed = iota
	tooManyFilesPerSplit
	mayBeKilled
	outOfMemory
	tooFewMappers
	wrongFileSizes
	// The next two are worth a search, but break no goal.
	crowded
	littleMargin
	// The last two only choose between plans that meet the goals equally well.
	exposedToSkew
	cost
	shortfalls
)

// score holds how far settings fall short in each way. Lower is better.
type score [shortfalls]float64

func (s score) plus(other score) score {
	for i := range s {
		s[i] += other[i]
	}
	return s
}

func (s score) beats(other score) bool { return slices.Compare(s[:], other[:]) < 0 }

func (s score) meetsMore(other score) bool {
	return slices.Compare(s[:exposedToSkew], other[:exposedToSkew]) < 0
}

// servesAs reports whether a score is as good as another in all but cost.
func (s score) servesAs(other score) bool { return slices.Compare(s[:cost], other[:cost]) <= 0 }

func (s score) troubled() bool { return (score{}).meetsMore(s) }

func (s score) breaksGoal() bool { return slices.Max(s[:crowded]) > 0 }

const (
	// A quarter over the ideal count of files, and twice the target size, pass for good.
	fileCountSlack = 1.25
	fileSizeSlack  = 2
	// expectedSizeSlack leaves room under fileSizeSlack for an error of three quarters.
	// A size that has been measured needs less, and may come to measuredSizeSlack.
	expectedSizeSlack, measuredSizeSlack = 1.15, 1.7
	// Where the user named no count, all but one in four of the mappers may go for better files.
	spareMappers = 4
	// fewMappers are so few that one less makes much larger files.
	fewMappers = 4
	// crowdedFiles is where short-lived files start to load a NameNode: a tenth of Hive's cap.
	crowdedFiles = 10_000
	// unnoticedSeconds is a wait that is not worth more containers, each of which must start and warm up.
	unnoticedSeconds = 30
	// waitingPrice is the CPU seconds that a second of any further wait is worth. The application master
	// holds a container meanwhile, but hardly works.
	waitingPrice = 0.25
)

// excess returns the fraction by which a figure is over a limit.
func excess(figure int64, limit float64) float64 { return max(float64(figure)/max(limit, 1)-1, 0) }

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func scoreOf(search *search, f *forecast) (s score) {
	o, b := f.outcome, search.basis
	if o == nil {
		return s
	}
	if limit := f.settings.Int(conf.MaxCreatedFiles); f.statement.uses(conf.MaxCreatedFiles) {
		s[killed], s[mayBeKilled] = excess(o.Counter.Expected, float64(limit)), oneIf(o.Counter.High > limit)
	}
	s[tooManyFilesPerSplit] = excess(o.MostFilesPerMapper, float64(b.goals.MaxFilesPerSplit))
	if wanted := b.leastMappers(f.statement); wanted > 1 {
		s[tooFewMappers] = excess(wanted, float64(o.Mappers.Expected))
	}
	s[cost] = o.Work.CPUSeconds + waitingPrice*max(o.Work.WallSeconds-unnoticedSeconds, 0)
	for i, write := range o.Writes {
		s = s.plus(scoreOfWrite(search, f, i, write)).plus(scoreAtAnyCount(f, i, write))
	}
	return s
}

func scoreOfWrite(search *search, f *forecast, insert int, w sim.Write) (s score) {
	target := float64(search.basis.goals.TargetFileBytes)
	// Where the limit can be raised, it will be.
	if limit := partitionsThatPass(f.settings); search.pinned(f.statement, conf.MaxPartitionsPerTask) {
		s[killed], s[mayBeKilled] = excess(w.PerTask.Expected, float64(limit)), oneIf(w.PerTask.High > limit)
	}
	s = s.plus(scoreOfWriters(f, insert, w))
	largest := fileSizeSlack * target
	s[wrongFileSizes] = excess(w.Left.Expected, fileCountSlack*float64(w.Ideal)) + excess(w.LargestFile.Expected, largest)
	s[crowded] = oneIf(w.Created.Expected > crowdedFiles && w.Created.Expected > 4*w.Left.Expected)
	// Output sizes are estimates, and nothing cuts a file that comes out too large.
	s[littleMargin] = excess(w.LargestUnmerged, sizeSlack(w)*target)
	if w.MergeTasks == 0 && !w.InReducers && w.Writers.Expected <= fewMappers && f.statement.Inserts[insert].Partitions.High <= 1 {
		// Block placement may give the same rows to fewer mappers.
		s[littleMargin] += excess(w.Bytes.Expected/max(w.Writers.Low, 1), largest)
	}
	s[exposedToSkew] = oneIf(w.Keyed && float64(w.LargestFile.High) > largest)
	return s
}

// sizeSlack returns how many times the target a file that no merge sizes may be expected to be.
func sizeSlack(w sim.Write) float64 {
	return max(measuredSizeSlack*float64(w.Bytes.Expected)/float64(max(w.Bytes.High, 1)), expectedSizeSlack)
}
