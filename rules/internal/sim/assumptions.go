package sim

import "github.com/hiveset/hiveset/rules/internal/sim/split"

// Factor is a figure that nothing about the job at hand has measured.
type Factor struct {
	Low, Expected, High float64
	// Origin says where the figure comes from.
	Origin string
}

func exactFactor(value float64, origin string) Factor { return Factor{value, value, value, origin} }

func (f Factor) span() span { return span{f.Low, f.Expected, f.High} }

// Assumptions holds every assumed figure of the model and of the search for
// settings.
type Assumptions struct {
	// SampledBytes and RecordedBytes are an input's true size over the size
	// given: by a sample of its partitions, or by the metastore or a prediction.
	SampledBytes, RecordedBytes Factor
	// UnfamiliarTasks and UnlistedTasks are the true map tasks over those worked
	// out: for a format whose splits are not modelled, and from totals alone.
	UnfamiliarTasks, UnlistedTasks Factor
	// MostNodes bounds a cluster of unknown size, and Slots stands in for an
	// unknown number of free Tez slots in the expected figure.
	MostNodes, Slots Factor
	// ORCRawRatio is an ORC file's raw data size over its length, by which Tez
	// weighs it. It may be out by a factor of ORCRawRatioDoubt either way.
	ORCRawRatio, ORCRawRatioDoubt Factor

	// RecordedRawRatioDoubt is that doubt where the metastore has the table's ratio.
	RecordedRawRatioDoubt Factor
	// StripeBytes and RowGroupBytes are the size on disk of a full ORC stripe and Parquet row group.
	StripeBytes, RowGroupBytes Factor

	// FilterEstimate is the true rows that pass a filter over the optimizer's figure, and
	// LookupMatches the fraction of rows that find their key in a table that has each once.
	FilterEstimate, LookupMatches Factor
	// TextColumn, ORCColumn and ParquetColumn are a column's true bytes over those that follow from its statistics.
	TextColumn, ORCColumn, ParquetColumn Factor
	// ORCStringDensity is for a string that is stored once, and ParquetCompression for a table that names a codec.
	ORCStringDensity, ParquetCompression Factor
	// ComputedColumnBytes is the text of a value that no statistics describe.
	ComputedColumnBytes Factor
	// NewTextDensity and RepeatedTextDensity take the place of ORCStringDensity where a probe has told the two apart.
	NewTextDensity, RepeatedTextDensity, BinaryDensity Factor
	// ProbedText, GuessedLength and CopiedRow are the true bytes over those of a probe, over those
	// that a long value without statistics is taken to have, and over those of the same row in its source.
	ProbedText, GuessedLength, CopiedRow Factor
	// ColumnSummaryBytes is what one task gathers of one column's statistics in one partition.
	ColumnSummaryBytes Factor
	// ScatteredWriters is the fraction of writers that see a partition, where in the last run nearly all did.
	ScatteredWriters Factor

	Costs Costs

	// A density is the bytes stored for each byte of the same rows as plain text.
	// Iceberg counts as Parquet, and CompressedDensity is for formats of rows.
	ORCDensity, ParquetDensity, CompressedDensity, OtherDensity Factor
	// SameEncoding is the bytes written for each byte read where the format and
	// compression stay the same, unless that is plain text.
	SameEncoding Factor
	// RowBytes is the size of a row where only the number of rows is known.
	RowBytes Factor
	// ShortestRowBytes turns bytes into the most rows. It only matters where a
	// partition has hardly more rows than there are writers.
	ShortestRowBytes Factor
	// KeptColumns scales the bytes of rows whose columns are picked or computed.
	// Low and Expected apply to the share of columns kept, High to at least the whole row.
	// Expected stops at the whole row.
	KeptColumns Factor
	// JoinGrowth scales the bytes after a join or lateral view.
	JoinGrowth Factor
	// TezEstimate is the size that Tez's optimizer gives a shuffle over its
	// true size, where the plan shows no estimate.
	TezEstimate Factor
	// ClusteredPartitionsPerFile is the number of target partitions in a source
	// file under which the files count as listed partition by partition.
	ClusteredPartitionsPerFile Factor

	// Mappers is how many a job is given where the user names no number.
	Mappers Factor
	// SplitShrink bounds one step down in the search for a split size, and
	// SplitShrinkPerStall lowers its High after each step that gained no mapper.
	SplitShrink, SplitShrinkPerStall Factor
	// SizeStep is the ratio between neighbouring split or reducer sizes.
	SizeStep Factor
	// FilesPerSplitAim is the share of the most files in a split to aim for.
	FilesPerSplitAim Factor
	// SaltsPerFile is how many salts a DISTRIBUTE BY gets for each further file
	// of a partition, and SaltColumns how many columns are hashed for them.
	SaltsPerFile, SaltColumns Factor
	// ORCColumnBytes and ParquetColumnBytes are the buffers of one column of an
	// open file, and WriterHeapShare the part of a task's memory that they may use.
	ORCColumnBytes, ParquetColumnBytes, WriterHeapShare Factor
}

// DefaultAssumptions returns the figures that hold where nothing is measured.
// An origin that begins "judgement" has no measurement behind it. The model was
// developed against most of the accuracy jobs, so only the held-out ones test it.
func DefaultAssumptions() Assumptions {
	const fitted = "fitted to the CPU seconds of the accuracy jobs on YARN"
	const rough = "judgement: half of what a few loads on YARN took, on a crowded machine"
	const waited = "judgement: the time that a stage's first container takes to start"
	return Assumptions{
		SampledBytes:     Factor{0.5, 1, 2, "judgement: the partitions left out of a sample may be larger or smaller"},
		RecordedBytes:    Factor{0.25, 1, 4, "judgement: nothing bounds how stale a metastore is"},
		UnfamiliarTasks:  Factor{0.1, 1, 2, "judgement: such a format picks among its files, and may cut them its own way"},
		UnlistedTasks:    Factor{0.5, 1, 2, "Hadoop gives a task one to two times the maximum split, depending on its files' sizes"},
		MostNodes:        exactFactor(1000, "judgement: few clusters are larger"),
		Slots:            exactFactor(split.TypicalSlots, "judgement: a queue with 400 GB free for containers of 4 GB"),
		ORCRawRatio:      exactFactor(10, "judgement: ORC counts a string as a Java object, so raw sizes are far above lengths"),
		ORCRawRatioDoubt: exactFactor(100, "judgement: the ratio varies widely, and a listing does not show it"),

		RecordedRawRatioDoubt: exactFactor(2, "judgement: the columns that are read may be wider or narrower than the others"),
		StripeBytes:           exactFactor(64<<20, "the default of orc.stripe.size"),
		RowGroupBytes:         exactFactor(128<<20, "the default of parquet.block.size"),

		FilterEstimate:      Factor{0.5, 1, 2, "judgement: the optimizer takes a column's values to be equally common"},
		LookupMatches:       Factor{0.5, 1, 1, "judgement: most rows of a fact table have a row in its dimension"},
		TextColumn:          Factor{0.8, 1, 1.1, "judgement: strings' lengths are measured, and numbers lean to the short end of their range"},
		ORCColumn:           Factor{0.5, 0.8, 1.3, "Expected is fitted to the ORC loads on YARN: runs of equal values, which statistics do not show, shrink a column"},
		ParquetColumn:       Factor{0.6, 1, 1.3, "judgement: as for ORC"},
		ORCStringDensity:    Factor{0.2, 0.25, 0.5, "judgement: zlib on text that has some structure; High is for digests in hexadecimal"},
		ParquetCompression:  Factor{0.3, 0.6, 1, "judgement: a codec finds little in dictionary indexes, and much in strings"},
		ComputedColumnBytes: Factor{2, 8, 20, "judgement: from a small count to a timestamp"},
		NewTextDensity:      exactFactor(0.65, "with ORCColumn, what ORC keeps of digests in hexadecimal"),
		RepeatedTextDensity: Factor{0.02, 0.1, 0.3, "judgement: zlib takes two or three bytes for each run that it has seen"},
		BinaryDensity:       Factor{0.3, 0.9, 1, "judgement: binary values are often digests, or compressed already"},
		ProbedText:          Factor{0.9, 1, 1.1, "judgement: escapes are not counted, and one element of an array stands for all"},
		GuessedLength:       Factor{0.25, 1, 2, "judgement: a function may cut its argument, and one column may take most of a row"},
		CopiedRow:           Factor{0.5, 1, 1.5, "judgement: the rows are grouped in another way, and the codec may differ"},
		ColumnSummaryBytes:  Factor{20, 700, 1500, "judgement: Hive's sketch of distinct values has 1,024 registers of about five bits"},
		ScatteredWriters:    Factor{0.7, 1, 1, "judgement: a little under the four in five that the last run must show"},

		Costs: Costs{
			MapReduceTask: exactFactor(1.7, fitted), TezContainer: exactFactor(0.35, fitted), TezWarmUp: exactFactor(2.8, fitted),
			OpenedFile: exactFactor(0.0017, fitted), CreatedFile: exactFactor(0.07, fitted),
			ReadMB: exactFactor(0.05, fitted), ColumnarReadMB: exactFactor(0.01, fitted), ShuffledMB: exactFactor(0.04, fitted),
			TextMB: exactFactor(0.02, fitted), ORCMB: exactFactor(0.24, fitted), ParquetMB: exactFactor(0.065, fitted),

			TezTask:     exactFactor(0.1, "the reducers that gather statistics on YARN, which do little else"),
			RewrittenMB: exactFactor(0.06, "a merge of text on YARN, less its writing"),
			CopiedMB:    exactFactor(0.02, "merges of ORC stripes on YARN"),

			JVM:             exactFactor(2.2, rough),
			MapReduceMaster: exactFactor(6, rough),
			SpeltPartition:  exactFactor(0.000017, rough),

			MapReduceStage: exactFactor(5, waited), TezStage: exactFactor(2, waited),
		},

		ORCDensity:        Factor{0.03, 0.35, 0.9, "judgement: about a third of the text, and far less for repetitive columns"},
		ParquetDensity:    Factor{0.05, 0.7, 1.3, "judgement: twice ORC's, and more than the text where nothing compresses"},
		CompressedDensity: Factor{0.08, 0.35, 0.7, "judgement: about a third of the text, whatever the codec"},
		OtherDensity:      Factor{0.5, 1, 2, "judgement: uncompressed rows take about as much as their text"},
		SameEncoding:      Factor{0.1, 1, 1.5, "judgement: small files spend much of their length on headers and dictionaries"},
		RowBytes:          Factor{1, 100, 10_000, "judgement: a line of text, give or take a factor of 100"},
		ShortestRowBytes:  exactFactor(4, "judgement: a short number and its line end"),
		KeptColumns:       Factor{0.25, 1.25, 1.5, "Expected is fitted to the local jobs, whose loads drop short codes and keep the long columns"},
		JoinGrowth:        Factor{1, 1, 4, "judgement: the optimizer's row ratio is expected, and nothing bounds the matches of a row"},
		TezEstimate: Factor{0.1, 1, 20,
			"judgement: without statistics Hive 3 and 4 multiply sizes by hive.stats.deserialization.factor, 10; High is twice that"},
		ClusteredPartitionsPerFile: exactFactor(2, "judgement: files that hold one partition each tend to be named in its order"),

		Mappers:             exactFactor(16, "the example in the classic split-size rule, and enough to share a job out"),
		SplitShrink:         Factor{0.5, 0.97, 0.97, "judgement: a step at most halves the size, and takes off at least 3%"},
		SplitShrinkPerStall: exactFactor(0.02, "judgement: longer steps cross the sizes that all give the same mappers"),
		SizeStep:            exactFactor(2, "judgement: doubling covers a wide range of sizes in few simulations"),
		FilesPerSplitAim:    exactFactor(0.99, "judgement: a split closes only once it is full, so aim just under the limit"),
		SaltsPerFile:        exactFactor(4, "judgement: salts land on reducers at random, so several to a file even them out"),
		SaltColumns:         exactFactor(3, "judgement: a few columns vary enough, and keep the clause short"),
		ORCColumnBytes:      exactFactor(512<<10, "two streams to a column, each with ORC's default buffer of 256 KiB"),
		ParquetColumnBytes:  exactFactor(1<<20, "one page to a column, of Parquet's default 1 MiB"),
		WriterHeapShare:     exactFactor(0.4, "by default a task's heap is four fifths of its container, and ORC gives its writers half"),
	}
}
