package sim

import (
	"math"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/storage"
)

// merge is the stage that joins a partition's files if their average is small.
type merge struct {
	on bool
	// below is the average under which it acts, and size what it fills a file to.
	below, size float64
}

func (s *simulation) mergeOf(t *target, w *Write) merge {
	switch {
	case t.Table != nil && storage.MergeObstacle(t.Table) != "":
		return merge{}
	case s.onSpark() && len(t.sinks) > 1: // Spark merges nothing that the branches of a UNION ALL write themselves.
		return merge{}
	case s.onSpark():
		w.MergeSwitch = conf.MergeSparkFiles
	case s.onTez:
		w.MergeSwitch = conf.MergeTezFiles
	case w.InReducers:
		w.MergeSwitch = conf.MergeMapredFiles
	default:
		w.MergeSwitch = conf.MergeMapFiles
	}
	below := float64(s.settings.Int(conf.MergeAverageSize))
	return merge{on: s.settings.Bool(w.MergeSwitch) && below > 0, below: below, size: max(float64(s.settings.Int(conf.MergeSize)), below)}
}

func (t *target) copiesToRename() bool {
	return t.Table != nil && storage.CopiesToRename(storage.Place(t.Table))
}

// remains is what some partitions hold at the end.
type remains struct {
	files                         span
	ideal                         float64
	largestFile, largestPartition span
	largestUnmerged               float64
	mergeTasks, mergedBytes       float64
	// riskedBytes are merged only if one writer turns out to be several.
	riskedBytes float64
	// mayMerge is true where a merge could run, expected or not.
	mayMerge bool
}

func (a *remains) add(b remains) {
	a.files, a.ideal, a.mayMerge = a.files.plus(b.files), a.ideal+b.ideal, a.mayMerge || b.mayMerge
	a.mergeTasks, a.mergedBytes = a.mergeTasks+b.mergeTasks, a.mergedBytes+b.mergedBytes
	a.riskedBytes, a.largestUnmerged = a.riskedBytes+b.riskedBytes, max(a.largestUnmerged, b.largestUnmerged)
	a.largestFile, a.largestPartition = a.largestFile.atLeast(b.largestFile), a.largestPartition.atLeast(b.largestPartition)
}

// unevenShare is how far over its measured share a partition may come.
const unevenShare = 1.25

// remainsOf returns what is left in the partitions of a class, each of which was given out.
func (s *simulation) remainsOf(t *target, c class, out output, groupBytes span, m merge) remains {
	if out.files.high == 0 {
		return remains{}
	}
	bytes := out.bytes.expected
	// Unless the shares are measured, one partition may hold all of its group.
	skew := 1.0
	if !c.measured {
		skew = 1 / c.share
	}
	left := remains{
		files:            out.files.times(c.count),
		ideal:            c.count.expected * max(math.Ceil(bytes/s.targetFileBytes), 1),
		largestPartition: span{0, bytes, bytes * skew},
		largestFile:      span{0, out.largest, out.largest * skew},
		largestUnmerged:  out.largest,
	}
	if t.buckets > 0 && !s.onTez && t.Table.Transactions == "" {
		// MapReduce adds an empty file for each bucket without rows.
		left.files = c.count.scaled(t.buckets)
	}
	if !m.on || (c.measured || c.share == 1) && out.bytes.low/unevenShare >= m.below*out.files.high {
		return left
	}
	left.mayMerge = true
	if c.measured {
		groupBytes = out.bytes.times(c.count)
	}
	average := bytes / out.files.expected
	// A partition keeps several files only if their average reaches the threshold.
	left.files.high = min(left.files.high, c.count.high+math.Floor(groupBytes.high/m.below))
	if most := out.bytes.high * unevenShare; c.measured && most < m.below*out.files.low {
		// The merge is sure to run, and only its last file is short.
		left.files.high = min(left.files.high, c.count.high*(1+math.Floor(most/m.size)))
	}
	// A merged file is closed by the file that takes it over the size.
	overshoot := min(2*average, m.size)
	left.files.low = min(left.files.low, max(c.count.low, math.Ceil(groupBytes.low/(m.size+overshoot)-slack)))
	if most := math.Round(out.files.high); most > 1 && bytes/most < m.below && math.Round(out.files.expected) <= 1 {
		left.riskedBytes = c.count.expected * bytes
	}
	if math.Round(out.files.expected) > 1 && average < m.below {
		// All writers but the last have a full split, so most files are over the average.
		usual := min(max(out.largest, average), bytes/(out.files.expected-1))
		full := filled(m.size, usual)
		left.files.expected = c.count.expected * max(math.Ceil(out.files.expected*usual/full-slack), 1)
		left.mergeTasks, left.mergedBytes = left.files.expected, c.count.expected*bytes
		left.largestFile.expected = min(bytes, full)
		if out.bytes.high < m.below*out.files.expected {
			left.largestUnmerged = 0
		}
		left.largestFile.high = max(left.largestFile.high, left.largestFile.expected)
	}
	return left
}

// finish fills in what a write leaves.
func (s *simulation) finish(t *target, w *Write, left remains, created span) {
	padded := t.buckets > 0 && !s.onTez
	switch {
	case padded:
	case left.mergeTasks > 0:
		left.files = left.files.atMost(created)
	case left.mayMerge && !t.Dynamic() && created.expected > 1 && left.largestPartition.expected/created.expected < float64(s.settings.Int(conf.MergeAverageSize)):
		// The empty files of idle writers set a merge off too.
		left.files, left.mergeTasks = span{min(created.low, 1), 1, left.files.high}.atLeast(span{0, 1, 1}), 1
	case left.mayMerge:
		left.files = span{min(left.files.low, created.low), created.expected, min(left.files.high, created.high)}
	default:
		left.files = created
	}
	if left.mergeTasks > 0 {
		s.merges = append(s.merges, mergeStage{1, left.mergeTasks, created.expected, left.mergedBytes, s.encodingOfTarget(t).format, t.copiesToRename()})
	} else if left.riskedBytes > 0 {
		s.merges = append(s.merges, mergeStage{0.5, left.ideal, created.high, left.riskedBytes, s.encodingOfTarget(t).format, t.copiesToRename()})
	}
	w.Left, w.Ideal, w.MergeTasks = left.files.rounded(), whole(math.Round(left.ideal)), whole(math.Round(left.mergeTasks))
	w.LargestFile, w.LargestPartition = left.largestFile.rounded(), left.largestPartition.rounded()
	w.LargestUnmerged = whole(math.Round(left.largestUnmerged))
	s.outcome.Tasks += w.MergeTasks
}
