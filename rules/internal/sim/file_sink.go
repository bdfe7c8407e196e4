package sim

import (
	"slices"

	"github.com/hiveset/hiveset/hive"
)

// fileSink is one of the operators that write an insert's files.
type fileSink struct {
	hive.Sink
	stage int
	// members has one entry for each feed.
	members []hive.Membership
	// fed is worked out when first needed.
	fed *feeding
}

func groupOf(member hive.Membership, partition int32) int32 {
	if member.Scan < 0 {
		return member.ByPartition[0]
	}
	return member.ByPartition[partition]
}

// feeding holds the groups that each directory of a map input feeds. It is
// flat because Tez's order visits the directories at random, millions of times.
type feeding struct {
	starts, groups []int32
	// uniform is true where all directories feed the same groups.
	uniform bool
}

func (f *feeding) of(dir int32) []int32 { return f.groups[f.starts[dir]:f.starts[dir+1]] }

func (sink *fileSink) feeding(input *mapInput) *feeding {
	if sink.fed != nil {
		return sink.fed
	}
	f := &feeding{starts: make([]int32, len(input.dirs)+1), groups: make([]int32, 0, len(input.dirs)), uniform: true}
	for dir, readers := range input.readers {
		for _, reader := range readers {
			for i, feed := range sink.Feeds {
				if feed.Scans[0] != int(reader.scan) {
					continue
				}
				if g := groupOf(sink.members[i], reader.partition); g != hive.NoGroup && !slices.Contains(f.groups[f.starts[dir]:], g) {
					f.groups = append(f.groups, g)
				}
			}
		}
		f.starts[dir+1] = int32(len(f.groups))
		f.uniform = f.uniform && slices.Equal(f.of(int32(dir)), f.of(0))
	}
	sink.fed = f
	return f
}
