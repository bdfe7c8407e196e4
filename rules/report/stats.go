package report

import "github.com/hiveset/hiveset/hive"

// SmallFileBytes is the size under which a file counts as small: the default of
// hive.merge.smallfiles.avgsize, below which Hive itself would merge.
const SmallFileBytes = 16_000_000

// Stats is the result of `stats`.
type Stats struct {
	Format int          `json:"format"`
	Tables []TableStats `json:"tables"`
}

// TableStats sums up the files that Hive would read of one table.
type TableStats struct {
	Name       string      `json:"name"`
	Partitions int64       `json:"partitions"`
	Files      int64       `json:"files"`
	Bytes      int64       `json:"bytes"`
	Origin     hive.Origin `json:"origin"`
	FileFormat hive.Format `json:"file_format"`
	// MeanBytes is 0 where there are no files.
	MeanBytes int64 `json:"mean_bytes"`
	// Sizes is nil unless each file's size is known, and there is one.
	Sizes *Sizes `json:"sizes"`
	// StaleBytes is the metastore's total, where it differs from the files'.
	StaleBytes int64 `json:"stale_bytes,omitempty"`
}

// Sizes describes how the sizes of some files are spread.
type Sizes struct {
	Min int64 `json:"min"`
	// Median is the lower of the middle two for an even number of files.
	Median int64 `json:"median"`
	Max    int64 `json:"max"`
	// SmallFiles counts those under SmallFileBytes.
	SmallFiles int64 `json:"small_files"`
	// Histogram runs from the first bucket that holds a file to the last.
	Histogram []Bucket `json:"histogram"`
}

// Bucket counts the files of at least From bytes and under Below.
type Bucket struct {
	From int64 `json:"from"`
	// Below is 0 for the bucket without an upper end.
	Below int64 `json:"below,omitempty"`
	Files int64 `json:"files"`
	Bytes int64 `json:"bytes"`
}
