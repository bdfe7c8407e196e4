package split

import (
	"math"
	"math/bits"
)

// plus and times take figures that are not negative, and stop at the largest int64.
func plus(a, b int64) int64 {
	if sum := a + b; sum >= 0 {
		return sum
	}
	return unlimited
}

func times(a, b int64) int64 {
	if high, low := bits.Mul64(uint64(a), uint64(b)); high == 0 && low <= unlimited {
		return int64(low)
	}
	return unlimited
}

func ceilDiv(a, b int64) int64 {
	if a <= 0 {
		return 0
	}
	return (a-1)/b + 1
}

func positiveOr[T int | int64 | float64](value, fallback T) T {
	if value > 0 {
		return value
	}
	return fallback
}

// truncate rounds down, into the range from zero to the largest int64.
func truncate(x float64) int64 {
	if x >= unlimited {
		return unlimited
	}
	return int64(positiveOr(x, 0))
}

// roundingError is more than a sum of ten million floats can be out by.
const roundingError = 1e-8

// atLeast turns a real lower bound on a count into a whole one.
func atLeast(x float64) int64 { return truncate(math.Ceil(x * (1 - roundingError))) }

// atMost turns a real upper bound on a count into a whole one.
func atMost(x float64) int64 { return truncate(x * (1 + roundingError)) }
