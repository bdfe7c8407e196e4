package sim

import (
	"math"

	"github.com/hiveset/hiveset/hive"
)

// span is a hive.Range that is not yet rounded. It is never negative.
type span struct{ low, expected, high float64 }

func exactly(x float64) span { return span{x, x, x} }

func spanOf(r hive.Range) span { return span{float64(r.Low), float64(r.Expected), float64(r.High)} }

func (s span) plus(o span) span { return span{s.low + o.low, s.expected + o.expected, s.high + o.high} }

func (s span) times(o span) span {
	return span{s.low * o.low, s.expected * o.expected, s.high * o.high}
}

func (s span) scaled(x float64) span { return s.times(exactly(x)) }

func (s span) atLeast(o span) span {
	return span{max(s.low, o.low), max(s.expected, o.expected), max(s.high, o.high)}
}

func (s span) atMost(o span) span {
	return span{min(s.low, o.low), min(s.expected, o.expected), min(s.high, o.high)}
}

// or widens the span to hold another that is less likely.
func (s span) or(o span) span { return span{min(s.low, o.low), s.expected, max(s.high, o.high)} }

func (s span) each(f func(float64) float64) span { return span{f(s.low), f(s.expected), f(s.high)} }

func (s span) exact() bool { return s.low == s.high }

// slack keeps the error of summed fractions from adding one to a bound.
const slack = 1e-6

func (s span) rounded() hive.Range {
	expected := whole(math.Round(s.expected))
	return hive.Range{Low: min(whole(s.low+slack), expected), Expected: expected, High: max(whole(math.Ceil(s.high-slack)), expected)}
}

func whole(x float64) int64 { return int64(min(max(x, 0), hive.MostBytes)) }

// occupied returns how many bins are expected to get any of some balls thrown at random.
func occupied(bins, balls float64) float64 {
	if bins <= 1 || balls <= 1 {
		return min(bins, balls)
	}
	return -bins * math.Expm1(balls*math.Log1p(-1/bins))
}

// fullestBin returns how many of the balls the fullest bin is likely to get.
func fullestBin(bins, balls float64) float64 {
	mean := balls / max(bins, 1)
	return min(balls, math.Ceil(mean+math.Sqrt(mean*math.Log(max(bins, 1)))))
}
