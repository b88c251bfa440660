package lua_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/porcini-vm/porcini"
	"github.com/porcini-vm/porcini/guesttest"
	"github.com/porcini-vm/porcini/lua"
	"github.com/porcini-vm/porcini/lua/internal/randlua"
)

func TestStepsOfTheCorpus(t *testing.T) {
	for _, s := range guesttest.Enter(t, lua.Language, corpus) {
		// These can see the collector or the depth of the stack, which differ between modes.
		if slices.ContainsFunc([]string{"__gc", "__mode", "overflow"}, func(word string) bool { return strings.Contains(s.Source.Code+s.Want, word) }) {
			continue
		}
		t.Run(s.Name, func(t *testing.T) { guesttest.Steps(t, s.Source) })
	}
}

func TestStepsOfRandomPrograms(t *testing.T) {
	for i := range *programs / 4 {
		t.Run(fmt.Sprint(*firstSeed+i), func(t *testing.T) { guesttest.Steps(t, lua.Source("test.lua", randlua.Program(*firstSeed+i))) })
	}
}

func TestStepLimitLeavesTheSameState(t *testing.T) {
	const code = `
		local function add(a, b) return a + b end
		count = 0
		while true do for i = 1, 3 do count = add(count, 1) end end`
	for _, m := range guesttest.Modes {
		// After the chunk's entry, each outer turn takes three calls, two inner jumps and its own.
		for extra, want := range []int{0, 1, 1, 2, 2, 3} {
			g := newGuest(t, append(m.Options, porcini.MaxSteps(uint64(1+6*20_000+extra)))...)
			if err := g.run(t.Context(), code); !errors.Is(err, porcini.ErrStepLimit) {
				t.Fatal(err)
			}
			g.mustRun(fmt.Sprintf("assert(count == %d, count)", 3*20_000+want))
		}
	}
}
