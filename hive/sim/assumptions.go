package sim

// Factor is a figure that nothing about the job at hand has measured.
type Factor struct {
	Low, Expected, High float64
	// Origin says where the figure comes from.
	Origin string
}

func exactFactor(value float64, origin string) Factor { return Factor{value, value, value, origin} }

// Assumptions holds every assumed figure of the model and of the search for settings.
type Assumptions struct {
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
func DefaultAssumptions() Assumptions {
	return Assumptions{
		Mappers:             exactFactor(16, "chosen"),
		SplitShrink:         Factor{0.5, 0.97, 0.97, "chosen"},
		SplitShrinkPerStall: exactFactor(0.02, "chosen"),
		SizeStep:            exactFactor(2, "chosen"),
		FilesPerSplitAim:    exactFactor(0.99, "chosen"),
		SaltsPerFile:        exactFactor(4, "chosen"),
		SaltColumns:         exactFactor(3, "chosen"),
		ORCColumnBytes:      exactFactor(512<<10, "chosen"),
		ParquetColumnBytes:  exactFactor(1<<20, "chosen"),
		WriterHeapShare:     exactFactor(0.4, "chosen"),
	}
}
