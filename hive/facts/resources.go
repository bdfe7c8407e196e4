package facts

import (
	"context"
	"slices"
	"strconv"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
)

// resources returns how the script has shared out its tasks' memory. What only the server sets is its administrator's affair.
func (r *dryRun) resources(ctx context.Context, settings conf.Values) (found hive.Resources) {
	add := func(container *conf.Key, options, buffer []string) {
		if !slices.ContainsFunc(slices.Concat([]string{container.Name}, options, buffer), func(name string) bool { return r.untuned[name] != "" }) {
			return
		}
		found.Tasks = append(found.Tasks, hive.TaskMemory{
			Container: hive.Sized{Key: container.Name, Value: max(settings.Int(container), 0)},
			Heap:      r.heap(options), SortBuffer: r.sized(ctx, buffer), Reduces: container == conf.ReduceMemory,
		})
	}
	switch {
	case settings.Engine() == conf.Spark: // Its tasks share an executor, which none of these keys sizes.
	case settings.Engine() != conf.Tez:
		add(conf.MapMemory, conf.MapOptions, conf.MapSortBuffer)
		add(conf.ReduceMemory, conf.ReduceOptions, nil)
		found.SplitMetadata = r.sized(ctx, conf.SplitMetadata)
	case settings.Int(conf.ContainerMemory) > 0:
		add(conf.ContainerMemory, conf.TezOptions, conf.TezSortBuffer)
	default:
		add(conf.MapMemory, conf.TezOptions, conf.TezSortBuffer)
	}
	return found
}

// keyOf returns the first of some keys that the script sets, or else the first.
func (r *dryRun) keyOf(names []string) string {
	return names[max(slices.IndexFunc(names, func(name string) bool { return r.untuned[name] != "" }), 0)]
}

func (r *dryRun) sized(ctx context.Context, names []string) hive.Sized {
	if names == nil {
		return hive.Sized{}
	}
	n, _ := strconv.ParseInt(r.setting(ctx, names...), 10, 64)
	return hive.Sized{Key: r.keyOf(names), Value: max(n, 0)}
}

func (r *dryRun) heap(names []string) hive.Sized {
	for _, name := range names {
		options, own := r.untuned[name]
		heap := hive.Sized{Key: name, Value: conf.HeapMB(options)}
		if !own && r.catalog != nil {
			heap.Value = r.catalog.HeapMB(name)
		}
		if own || heap.Value > 0 {
			return heap
		}
	}
	return hive.Sized{}
}
