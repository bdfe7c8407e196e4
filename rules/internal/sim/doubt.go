package sim

import "github.com/hiveset/hiveset/hive"

// doubtOfBytes returns by how much a size of this origin may be out.
func (a *Assumptions) doubtOfBytes(origin hive.Origin) span {
	switch {
	case origin.Live() || origin == hive.FromFlags:
		return exactly(1)
	case origin == hive.FromSample:
		return a.SampledBytes.span()
	}
	return a.RecordedBytes.span()
}

// doubtOfTasks returns by how much the count of a directory's tasks may be out.
func (a *Assumptions) doubtOfTasks(p place) span {
	doubt := a.doubtOfBytes(p.directory.Origin)
	if p.format == hive.Unfamiliar || p.format == hive.Iceberg {
		doubt = doubt.or(a.UnfamiliarTasks.span())
	}
	if p.directory.List == nil && p.directory.Files > 1 && p.directory.Origin != hive.FromFlags {
		doubt = doubt.times(a.UnlistedTasks.span())
	}
	return doubt
}
