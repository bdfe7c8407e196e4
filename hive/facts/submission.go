package facts

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
)

// Defaults of tez.am.resource.memory.mb and yarn.app.mapreduce.am.resource.mb.
const tezMasterMB, mapReduceMasterMB = 1024, 1536

// setting returns the value in force of the first of some keys that package conf does not know.
func (r *dryRun) setting(ctx context.Context, names ...string) string {
	for _, name := range names {
		if value, set := r.untuned[name]; set {
			return value
		}
	}
	for _, name := range names {
		if r.catalog == nil {
			break
		}
		// Only an env: variable takes a statement, which could fail.
		if value, _, _ := r.catalog.Variable(ctx, name); value != "" {
			return value
		}
	}
	return ""
}

// submission returns the queue and the container sizes that a statement's jobs ask for.
func (r *dryRun) submission(ctx context.Context, settings conf.Values) hive.Submission {
	megabytes := func(name string) int64 {
		n, _ := strconv.ParseInt(r.setting(ctx, name), 10, 32)
		return max(n, 0)
	}
	// Hadoop 3 writes -1 for its default.
	taskMB := cmp.Or(max(settings.Int(conf.MapMemory), 0), conf.Values{}.Int(conf.MapMemory))
	queue := r.setting(ctx, "mapreduce.job.queuename", "mapred.job.queue.name")
	if settings.Engine() != conf.Tez {
		is := func(name, value string) bool { return strings.EqualFold(r.setting(ctx, name), value) }
		return hive.Submission{
			Queue: queue, MasterMB: cmp.Or(megabytes("yarn.app.mapreduce.am.resource.mb"), mapReduceMasterMB), TaskMB: taskMB,
			OwnJVMs: settings.Engine() == conf.MR && is("mapreduce.framework.name", "yarn") &&
				!is("hive.exec.mode.local.auto", "true") && !is("mapreduce.job.ubertask.enable", "true"),
		}
	}
	return hive.Submission{
		Queue: cmp.Or(r.setting(ctx, "tez.queue.name"), queue), MasterMB: cmp.Or(megabytes("tez.am.resource.memory.mb"), tezMasterMB),
		TaskMB: cmp.Or(max(settings.Int(conf.ContainerMemory), 0), taskMB),
	}
}
