// Package draw makes the jobs of every comparison: the seeded choices, the cards of fixed SQL,
// and the job that they add up to.
package draw

import (
	"math"
	"math/rand/v2"
)

// DefaultSeed decides the cases of the tests, and of a run that names no seed.
const DefaultSeed = 1

// Dice make seeded choices. Published figures rest on the order in which each generator throws them.
type Dice struct{ *rand.Rand }

// New returns the dice of one case.
func New(seed uint64, number int) Dice { return Dice{rand.New(rand.NewPCG(seed, uint64(number)))} }

// OneIn is true once in n throws.
func (d Dice) OneIn(n int) bool { return d.IntN(n) == 0 }

// Between returns a number from low to high, both included.
func (d Dice) Between(low, high int) int { return low + d.IntN(high-low+1) }

// LogNormal returns a file's size.
func (d Dice) LogNormal(median, sigma float64) int {
	return int(median * math.Exp(sigma*d.NormFloat64()))
}

// Pick returns one of the choices.
func Pick[T any](d Dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// OneOf is Pick for texts.
func (d Dice) OneOf(choices ...string) string { return Pick(d, choices...) }
