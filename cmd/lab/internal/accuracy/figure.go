package accuracy

import (
	"fmt"
	"math"
	"slices"

	"github.com/hiveset/hiveset/cmd/lab/internal/table"
	"github.com/hiveset/hiveset/hive"
)

// figure is one predicted and observed count.
type figure struct {
	predicted *hive.Range
	observed  int64
}

// predictionGoal is how close one of a trial's figures should come.
type predictionGoal struct {
	name, margin string
	of           func(*trial) figure
	met          func(figure) bool
}

// On YARN, block placement moves every count a little.
const yarnTaskPercent, yarnFilePercent, cpuPercent = 10, 15, 25

var (
	localGoals = []predictionGoal{
		{"Mappers", "exact", func(t *trial) figure { return t.mappers }, figure.exact},
		{"Reducers", "exact", func(t *trial) figure { return t.reducers }, figure.exact},
		{"Created", "within 10%", func(t *trial) figure { return t.created }, figure.near},
		within("Left", 10, func(t *trial) figure { return t.left }),
	}
	yarnGoals = []predictionGoal{
		within("Mappers", yarnTaskPercent, func(t *trial) figure { return t.mappers }),
		within("All reducers", yarnTaskPercent, func(t *trial) figure { return t.allReducers }),
		within("Created", yarnFilePercent, func(t *trial) figure { return t.created }),
		within("Left", yarnFilePercent, func(t *trial) figure { return t.left }),
	}
)

func within(name string, percent int64, of func(*trial) figure) predictionGoal {
	return predictionGoal{name, fmt.Sprintf("within %d%% or one", percent), of, func(f figure) bool { return f.within(percent) }}
}

func (f figure) prediction() string {
	switch r := f.predicted; {
	case r == nil:
		return "unknown"
	case r.Low == r.High:
		return fmt.Sprint(r.Expected)
	default:
		return fmt.Sprintf("%d (%d-%d)", r.Expected, r.Low, r.High)
	}
}

// gap is how far the expected count is from the truth.
func (f figure) gap() int64 {
	return max(f.predicted.Expected-f.observed, f.observed-f.predicted.Expected)
}

func (f figure) exact() bool   { return f.predicted != nil && f.gap() == 0 }
func (f figure) near() bool    { return f.predicted != nil && 10*f.gap() <= f.observed }
func (f figure) inRange() bool { return f.predicted != nil && f.predicted.Holds(f.observed) }

// within allows an error of a percentage of the truth, or of one.
func (f figure) within(percent int64) bool {
	return f.predicted != nil && 100*f.gap() <= max(percent*f.observed, 100)
}

// width is the high end of the range over the low, where none counts as one.
func (f figure) width() float64 {
	if f.predicted == nil {
		return math.Inf(1)
	}
	return float64(max(f.predicted.High, 1)) / float64(max(f.predicted.Low, 1))
}

func (f figure) narrow() bool { return f.width() <= 3 }

// summary returns how often the goal is met, with the median width of the figure's ranges.
func (g predictionGoal) summary(trials []*trial) any {
	var widths []float64
	for _, t := range trials {
		widths = append(widths, g.of(t).width())
	}
	slices.Sort(widths)
	return fmt.Sprintf("%s, %.1fx", table.Share(trials, func(t *trial) bool { return g.met(g.of(t)) }), widths[len(widths)/2])
}
