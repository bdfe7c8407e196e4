package tune

import (
	"github.com/dustin/go-humanize"

	"github.com/hiveset/hiveset/rules/report"
)

var clientHeap = &Rule{
	Name:    "client-heap",
	Summary: "check that the client of a plain job can hold its list of files",
	plain:   checkClientHeap,
}

// Measured with Hadoop's own getSplits: see the rule's page.
const (
	clientBytesPerFile = 1496
	clientBaseBytes    = 25 << 20
)

// clientHeapStepMiB makes the advice a round figure.
const clientHeapStepMiB = 512

func checkClientHeap(p *plainPass) {
	files, have := p.job.Input.Files, p.job.ClientHeapBytes
	need := clientBaseBytes + files*clientBytesPerFile
	if need <= have {
		return
	}
	// A quarter more, or the collector thrashes before the heap is full.
	heapMiB := ((need+need/4-1)/(clientHeapStepMiB<<20) + 1) * clientHeapStepMiB
	holds := func(heap int64) string { return humanize.Comma(max(heap-clientBaseBytes, 0) / clientBytesPerFile) }
	p.report(report.Warning,
		sprintf("listing %s files takes about %s of the submitting client's heap, and %s holds %s; no split size changes that",
			humanize.Comma(files), sizeText(need), sizeText(have), holds(have)),
		sprintf("export HADOOP_HEAPSIZE=%d (in MiB), which holds %s files, or submit the directory in parts", heapMiB, holds(heapMiB<<20)))
}
