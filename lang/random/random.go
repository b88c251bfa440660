// Package random is a generator of pseudo-random numbers on the guest's heap, whose draws translate to graphs.
//
// It is Blackman and Vigna's xoshiro256**, seeded and drawn from as in Lua's
// reference implementation, so that a seed gives the same numbers there and here.
package random

import (
	"math/bits"
	"math/rand/v2"

	"github.com/porcini-vm/porcini/lang"
)

const (
	// alias is shared with whatever a language has in that class, which only costs it a load.
	alias = lang.AliasLanguage
	words = 4
	// warmUp is the number of draws that spread a seed over the state.
	warmUp = 16
)

// A Generator is the state of one sequence.
type Generator struct{ lang.Ref }

// New makes a Generator, for the caller to Seed.
func New(t *lang.Thread) lang.Value {
	return t.NewBytes(lang.KindInternal, words*lang.Word).Box(lang.KindInternal)
}

// Of returns the Generator that v is.
func Of(t *lang.Thread, v lang.Value) Generator { return Generator{t.Follow(v)} }

// Seed starts the sequence that belongs to a and b.
func (g Generator) Seed(a, b int64) {
	for i, word := range [words]int64{a, 0xFF, b, 0} {
		g.Store64(alias, (i+1)*lang.Word, uint64(word))
	}
	for range warmUp {
		g.Bits()
	}
}

// Randomize starts a sequence that nothing predicts.
func (g Generator) Randomize() {
	for i := range words {
		// The state must not be all zeros.
		g.Store64(alias, (i+1)*lang.Word, rand.Uint64()|1)
	}
}

// Bits draws 64 bits.
func (g Generator) Bits() uint64 {
	a, b := g.Load64(alias, lang.Word), g.Load64(alias, 2*lang.Word)
	c, d := g.Load64(alias, 3*lang.Word)^a, g.Load64(alias, 4*lang.Word)^b
	g.Store64(alias, lang.Word, a^d)
	g.Store64(alias, 2*lang.Word, b^c)
	g.Store64(alias, 3*lang.Word, c^b<<17)
	g.Store64(alias, 4*lang.Word, bits.RotateLeft64(d, 45))
	return bits.RotateLeft64(b*5, 7) * 9
}

// Float draws a float from 0 up to 1.
func (g Generator) Float() lang.Float { return lang.Float(float64(int64(g.Bits()>>11)) * 0x1p-53) }
