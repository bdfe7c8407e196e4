package sim

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim/split"
)

// mapInput is the directories that one map stage reads.
type mapInput struct {
	dirs []split.Dir
	// readers has, for each directory, the scans that read it.
	readers [][]reader
	bytes   span
	files   float64
	// doubt widens the count of tasks where the files were not listed.
	doubt       span
	cluster     split.Cluster
	columnShare float64
	columnar    bool
	// rawRatio is what Tez takes a byte of ORC to weigh, give or take a factor of rawRatioDoubt.
	rawRatio, rawRatioDoubt float64
	// wholeFiles is true where HiveInputFormat cuts no file, lest a piece lose its first lines.
	wholeFiles bool
	// compressedText keeps Hive 1 from combining any of the files, unless it is told that it may.
	compressedText bool
	// chunks counts the stripes and row groups, or is 0 if rows can be parted anywhere.
	// Each goes whole to one task, so any further tasks get no rows.
	chunks float64
	// blockSize is the key that gives the file system's block size.
	blockSize *conf.Key
	// location is that of one of the ORC directories, or "".
	location string

	grouper *split.Grouper
	// counts holds results without their parts, which only the latest keeps.
	counts     map[splitting]split.Result
	latest     split.Result
	latestSize *splitting
	// lumped is true where the parts of latest do not tell directories apart.
	lumped bool
}

// reader is one scan's reading of one of its partitions.
type reader struct{ scan, partition int32 }

func (s *Simulator) mapInputOf(job *hive.Job, scans []int) *mapInput {
	if len(scans) == 0 {
		return nil
	}
	// The shapes of one statement's plan read the same directories.
	var name strings.Builder
	for _, scan := range scans {
		files, bytes, _ := job.Inputs[scan].Totals()
		fmt.Fprintln(&name, scan, job.Inputs[scan].Table.Name, len(job.Inputs[scan].Directories), files, bytes)
	}
	if s.mapInputs[name.String()] == nil {
		s.mapInputs[name.String()] = s.newMapInput(job, scans)
	}
	return s.mapInputs[name.String()]
}

type place struct {
	location  string
	format    hive.Format
	table     *hive.Table
	directory hive.Directory
	readers   []reader
}

// placesOf returns the scans' directories in the order of their paths. Scans of
// one stage that share a directory read it once.
func placesOf(job *hive.Job, scans []int) []place {
	var places []place
	for _, scan := range scans {
		input := job.Inputs[scan]
		places = slices.Grow(places, len(input.Directories))
		for i, directory := range input.Directories {
			partition := input.Partitions[i]
			places = append(places, place{
				partition.Location, cmp.Or(partition.Format, input.Table.Format), input.Table, directory, []reader{{int32(scan), int32(i)}},
			})
		}
	}
	slices.SortStableFunc(places, func(a, b place) int { return strings.Compare(a.location, b.location) })
	distinct := places[:0]
	for _, p := range places {
		if last := len(distinct) - 1; last >= 0 && p.sameAs(distinct[last]) {
			distinct[last].readers = append(distinct[last].readers, p.readers...)
		} else {
			distinct = append(distinct, p)
		}
	}
	return distinct
}

func (p place) sameAs(other place) bool {
	return p.location == other.location && p.table.Name == other.table.Name && p.readers[0].scan != other.readers[0].scan &&
		p.directory.Bytes == other.directory.Bytes
}

// contents returns the files that splits are made of. Hive 2 reads all of an
// ACID bucket's deltas together with its base, as if they were one file.
func (p place) contents(major int) hive.Contents {
	listed, buckets := p.directory.Contents, p.table.Buckets
	if major >= 3 || p.table.Transactions != hive.FullACID || buckets == 0 || listed.Files <= buckets {
		return listed
	}
	var joined hive.Contents
	for range buckets {
		joined.Add(hive.NewFile(listed.Bytes/buckets, true))
	}
	return joined
}

func (s *Simulator) newMapInput(job *hive.Job, scans []int) *mapInput {
	in := &mapInput{
		doubt: exactly(1), blockSize: conf.LocalBlockSize, counts: map[splitting]split.Result{}, columnShare: job.Plan.Scans[scans[0]].ColumnShare,
		cluster: split.Cluster{
			Nodes: s.cluster.Nodes, Racks: s.cluster.Racks, Slots: s.cluster.Slots, IdleSlots: s.cluster.IdleSlots, SingleHost: true, Scattered: true,
			NodesAtMost: int(s.assumed.MostNodes.High), SlotsExpected: int(s.assumed.Slots.Expected),
		},
	}
	in.columnar = job.Inputs[scans[0]].Table.Format.Columnar()
	in.rawRatio, in.rawRatioDoubt = s.assumed.ORCRawRatio.Expected, s.assumed.ORCRawRatioDoubt.High
	if ratio := job.Inputs[scans[0]].RawRatio; ratio > 0 {
		in.rawRatio, in.rawRatioDoubt = ratio, s.assumed.RecordedRawRatioDoubt.High
	}
	var pools []place
	chunked := true
	places := placesOf(job, scans)
	in.dirs, in.readers = make([]split.Dir, 0, len(places)), make([][]reader, 0, len(places))
	for _, p := range places {
		pool := slices.IndexFunc(pools, func(q place) bool {
			return q.format == p.format && slices.EqualFunc(q.readers, p.readers, func(a, b reader) bool { return a.scan == b.scan })
		})
		if pool < 0 {
			pool, pools = len(pools), append(pools, p)
		}
		dir := split.Dir{Contents: p.contents(s.major), Pool: pool, Format: splitFormat(p.format, p.table), StripeBytes: stripeBytes(p.table.Storage)}
		dir.Sum()
		in.dirs, in.readers = append(in.dirs, dir), append(in.readers, p.readers)
		in.files += float64(p.directory.Files)
		in.bytes = in.bytes.plus(s.assumed.doubtOfBytes(p.directory.Origin).scaled(float64(p.directory.Bytes)))
		// Hive 4 has a reader that skips those lines in the first and last piece alone.
		in.wholeFiles = in.wholeFiles || s.major < 4 && (p.table.Storage.Skips(hive.HeaderLines) || p.table.Storage.Skips(hive.FooterLines))
		if p.format == hive.ORC {
			in.location = p.location
		}
		in.compressedText = in.compressedText || len(p.directory.Codecs) > 0
		chunks, ok := s.assumed.chunksIn(p)
		in.chunks, chunked = in.chunks+chunks, chunked && ok
		in.doubt = in.doubt.or(s.assumed.doubtOfTasks(p))
		switch {
		case hive.OnHDFS(p.location) || p.directory.Origin == hive.FromFlags:
			in.cluster.SingleHost, in.blockSize = false, conf.BlockSize
		case in.cluster.SingleHost && conf.StoreBlockSize(p.location) != nil:
			in.blockSize = conf.StoreBlockSize(p.location)
		}
	}
	if !chunked {
		in.chunks = 0
	}
	return in
}

// chunksIn returns how many stripes or row groups a directory's files are likely to have.
func (a *Assumptions) chunksIn(p place) (chunks float64, ok bool) {
	size := a.RowGroupBytes.Expected
	if p.format == hive.ORC {
		size = cmp.Or(float64(stripeBytes(p.table.Storage)), a.StripeBytes.Expected)
	}
	if p.format != hive.ORC && p.format != hive.Parquet || p.directory.List == nil {
		return 0, false
	}
	for _, file := range p.directory.List {
		chunks += math.Ceil(float64(file.Bytes()) / size)
	}
	return chunks, true
}

func splitFormat(format hive.Format, table *hive.Table) split.Format {
	switch {
	case table.Transactions == hive.FullACID:
		return split.ACID
	case table.Transactions == hive.InsertOnly || format == hive.Iceberg:
		return split.InsertOnly
	case format == hive.ORC:
		return split.ORC
	case format == hive.Text || format == hive.Unfamiliar:
		return split.Text
	}
	return split.Container
}

// stripeBytes returns the size that the table asks of its ORC stripes, or 0.
func stripeBytes(s *hive.Storage) int64 {
	if s == nil {
		return 0
	}
	bytes, _ := strconv.ParseInt(s.Properties["orc.stripe.size"], 10, 64)
	return min(max(bytes, 0), hive.MostBytes)
}
