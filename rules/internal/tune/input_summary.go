package tune

import "github.com/hiveset/hiveset/hive"

// inputSummary is what rules read of an input's listing. They run for each candidate, so the listing is walked once.
type inputSummary struct {
	bytes  int64
	origin hive.Origin
	// recordedBytes and stale are what hive.Input.Stale returns.
	recordedBytes int64
	stale         bool
	// nestedFiles and nestedBytes lie in subdirectories.
	nestedFiles, nestedBytes int64
	compressedText           bool
	// largest is the largest file, and largestUncut the largest that cannot be split.
	largest, largestUncut hive.File
}

func (s *statement) summary(input *hive.Input) *inputSummary {
	if s.summaries == nil {
		s.summaries = map[*hive.Input]*inputSummary{}
	}
	if s.summaries[input] == nil {
		s.summaries[input] = summaryOf(input)
	}
	return s.summaries[input]
}

func summaryOf(input *hive.Input) *inputSummary {
	var sum inputSummary
	_, sum.bytes, sum.origin = input.Totals()
	sum.recordedBytes, sum.stale = input.Stale()
	for i := range input.Directories {
		directory := &input.Directories[i]
		sum.nestedFiles, sum.nestedBytes = sum.nestedFiles+directory.Nested.Files, sum.nestedBytes+directory.Nested.Bytes
		sum.compressedText = sum.compressedText || len(directory.Codecs) > 0
		for _, file := range directory.List {
			if file.Bytes() > sum.largest.Bytes() {
				sum.largest = file
			}
			if !file.Splittable() && file.Bytes() > sum.largestUncut.Bytes() {
				sum.largestUncut = file
			}
		}
	}
	return &sum
}
