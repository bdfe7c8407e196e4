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
	// classic is the estimate of hand tuning, or 0 where it has none.
	classic int64
}

// predictionGoal is how close one of a trial's figures should come.
type predictionGoal struct {
	name, margin string
	of           func(*trial) figure
	met          func(figure) bool
}

// On YARN, block placement moves every count a little.
const yarnTaskPercent, yarnFilePercent, cpuPercent = 10, 15, 25

func goalsOn(yarn bool) []predictionGoal {
	mappers, created, left := func(t *trial) figure { return t.mappers }, func(t *trial) figure { return t.created },
		func(t *trial) figure { return t.left }
	within := func(name string, of func(*trial) figure, percent int64) predictionGoal {
		met := func(f figure) bool { return f.within(percent) }
		return predictionGoal{name, fmt.Sprintf("within %d%% or one", percent), of, met}
	}
	if yarn {
		return []predictionGoal{
			within("Mappers", mappers, yarnTaskPercent),
			within("All reducers", func(t *trial) figure { return t.allReducers }, yarnTaskPercent),
			within("Created", created, yarnFilePercent), within("Left", left, yarnFilePercent),
		}
	}
	return []predictionGoal{
		{"Mappers", "exact", mappers, figure.exact},
		{"Reducers", "exact", func(t *trial) figure { return t.reducers }, figure.exact},
		{"Created", "within 10%", created, figure.near}, within("Left", left, 10),
	}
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

func (f figure) exact() bool { return f.predicted != nil && f.predicted.Expected == f.observed }
func (f figure) near() bool {
	return f.predicted != nil && withinTenth(f.predicted.Expected, f.observed)
}
func (f figure) inRange() bool { return f.predicted != nil && f.predicted.Holds(f.observed) }

// within allows an error of a percentage of the truth, or of one.
func (f figure) within(percent int64) bool {
	return f.predicted != nil && 100*max(f.predicted.Expected-f.observed, f.observed-f.predicted.Expected) <= max(percent*f.observed, 100)
}

func withinTenth(estimate, truth int64) bool { return 10*max(estimate-truth, truth-estimate) <= truth }

// width is the high end of the range over the low, where none counts as one.
func (f figure) width() float64 {
	if f.predicted == nil {
		return math.Inf(1)
	}
	return float64(max(f.predicted.High, 1)) / float64(max(f.predicted.Low, 1))
}

func (f figure) narrow() bool { return f.width() <= 3 }

// summary returns how often the goal is met, with the median width of the figure's ranges.
func (g predictionGoal) summary(trials []*trial) string {
	var widths []float64
	for _, t := range trials {
		widths = append(widths, g.of(t).width())
	}
	slices.Sort(widths)
	return fmt.Sprintf("%s, %.1fx", table.Share(trials, func(t *trial) bool { return g.met(g.of(t)) }), widths[len(widths)/2])
}
