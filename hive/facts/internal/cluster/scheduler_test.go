package cluster

import (
	"testing"

	"github.com/hiveset/hiveset/hive"
)

func TestSlotsOfAQueue(t *testing.T) {
	scheduler := &Scheduler{StepMB: 1024, Whole: Queue{FreeMB: 50_176, IdleMB: 103_424}, Queues: []Queue{
		{Path: "root.adhoc.etl", FreeMB: 0, IdleMB: 9216},
		{Path: "root.etl", FreeMB: 5120, IdleMB: 21_504},
		{Path: "root.adhoc.default", FreeMB: 9216, IdleMB: 9216},
	}}
	for _, test := range []struct {
		job        hive.Submission
		free, idle int
	}{
		{hive.Submission{Queue: "etl", MasterMB: 1024, TaskMB: 1024}, 4, 20},
		// The master is rounded up to 2,048 MB.
		{hive.Submission{Queue: "root.etl", MasterMB: 1536, TaskMB: 1024}, 3, 19},
		// A full queue still runs one task at a time.
		{hive.Submission{Queue: "adhoc.etl", MasterMB: 1024, TaskMB: 4096}, 1, 2},
		{hive.Submission{MasterMB: 1024, TaskMB: 2048}, 4, 4},
		{hive.Submission{Queue: "unheard", MasterMB: 1024, TaskMB: 4096}, 12, 25},
		{hive.Submission{Queue: "etl"}, 0, 0},
	} {
		if got := scheduler.Slots(test.job); got.Slots != test.free || got.IdleSlots != test.idle {
			t.Errorf("%+v gets %+v, want %d free and %d idle", test.job, got, test.free, test.idle)
		}
	}
}
