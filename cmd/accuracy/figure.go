package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/hiveset/hiveset/hive"
)

// figure is one predicted and observed count.
type figure struct {
	predicted *hive.Range
	observed  int64
	// classic is the estimate of hand tuning, or 0 where it has none.
	classic int64
}

func mappersOf(t *trial) figure     { return t.mappers }
func reducersOf(t *trial) figure    { return t.reducers }
func allReducersOf(t *trial) figure { return t.allReducers }
func createdOf(t *trial) figure     { return t.created }
func leftOf(t *trial) figure        { return t.left }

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

// shareAndWidth returns how often a figure passes a test, with the median width of its ranges.
func shareAndWidth(trials []*trial, of func(*trial) figure, test func(figure) bool) string {
	var widths []float64
	for _, t := range trials {
		widths = append(widths, of(t).width())
	}
	slices.Sort(widths)
	return fmt.Sprintf("%s, %.1fx", share(trials, func(t *trial) bool { return test(of(t)) }), widths[len(widths)/2])
}
