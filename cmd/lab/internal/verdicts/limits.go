package verdicts

import (
	"fmt"
	"math"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// farthestLimit is the largest ratio between a count and the limit drawn for it, on either side.
const farthestLimit = 6

// limit scales one of Hive's limits to the load: under its count if it is to break, and otherwise at or over it.
// The ratio is uniform in its logarithm. It reports false if the load has no count to break.
func (d *draft) limit(broken bool) bool {
	const createdFiles = "hive.exec.max.created.files"
	keys := []string{"hive.exec.max.dynamic.partitions", "hive.exec.max.dynamic.partitions.pernode"}
	if !d.tez {
		keys = append(keys, createdFiles)
	}
	key, count := draw.Pick(d.Dice, keys...), d.partitions
	if count == 0 || broken && count < 2 {
		return false
	}
	if key == createdFiles && d.inputFiles > 0 {
		count *= d.inputFiles
		d.beforeLoad(setting, "SET hive.input.format=org.apache.hadoop.hive.ql.io.HiveInputFormat")
		if d.version == hivetest.Hive4 {
			d.beforeLoad(setting, "SET hive.optimize.sort.dynamic.partition.threshold=-1")
		}
	}
	ratio := math.Pow(farthestLimit, d.Float64())
	limit := int(math.Round(float64(count) * ratio))
	if broken {
		limit = max(1, int(float64(count)/ratio))
	}
	d.note(fmt.Sprintf("about %d against %s=%d", count, key, limit))
	if d.OneIn(3) && !d.target.acid {
		d.urlSettings = append(d.urlSettings, fmt.Sprintf("%s=%d", key, limit))
	} else {
		d.beforeLoad(setting, "SET %s=%d", key, limit)
	}
	return true
}
