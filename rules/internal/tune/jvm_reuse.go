package tune

import (
	"cmp"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/report"
)

var jvmReuse = &Rule{
	Name:    "jvm-reuse",
	Summary: "reuse JVMs for a plain job on Hadoop 1, and say what replaces that on YARN",
	plain:   reuseJVMs,
}

const (
	// A task within both bounds ends in seconds, so starting its JVM is a large part of it.
	shortTaskBytes = 32 << 20
	shortTaskFiles = 1000
	// manyTasks gives even ten slots ten tasks each.
	manyTasks = 100
	// The classic advice: longer-lived JVMs keep their slots, and their leaks.
	leastTasksPerJVM, mostTasksPerJVM = 10, 20
	// uberMappers is the default of mapreduce.job.ubertask.maxmaps.
	uberMappers = 9
)

func reuseJVMs(p *plainPass) {
	tasks := p.splits.Tasks.Expected
	if !p.job.Hadoop1 {
		p.report(report.Info, "JVM reuse ("+conf.JVMReuse.Modern+") does nothing on YARN", insteadOfJVMReuse(p.job, tasks))
		return
	}
	if tasks < manyTasks || p.splits.MaxBytes > shortTaskBytes || p.splits.MaxFiles > shortTaskFiles {
		return
	}
	perJVM := min(max(tasks/manyTasks, leastTasksPerJVM), mostTasksPerJVM)
	for _, key := range conf.JVMReuse.Spellings(true) { // Distributions of Hadoop 1 differ in the spelling.
		p.set(key, intText(perJVM), "the tasks are many and short")
	}
}

func insteadOfJVMReuse(job PlainJob, tasks int64) string {
	// mapreduce.job.ubertask.maxbytes defaults to the block size.
	if tasks <= uberMappers && job.Input.Bytes <= cmp.Or(job.BlockBytes, conf.Values{}.BlockBytes(conf.BlockSize)) {
		return "a job this small can run in one JVM: add -Dmapreduce.job.ubertask.enable=true, if it has at most one reducer"
	}
	return "Tez reuses containers (tez.am.container.reuse.enabled, on by default): where it is installed, add -Dmapreduce.framework.name=yarn-tez"
}
