package guesttest

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/porcini-vm/porcini"
)

// A stop is how far a script got under a step limit.
type stop struct {
	output string
	steps  uint64
	err    error
}

func (m Mode) runLimited(t testing.TB, source porcini.Source, limit uint64) stop {
	t.Helper()
	var out strings.Builder
	c, err := porcini.NewContext(slices.Concat(m.Options, []porcini.Option{porcini.Stdout(&out), porcini.GrantAll(), porcini.MaxSteps(limit)})...)
	if err != nil {
		t.Fatal(err)
	}
	_, err = c.Eval(t.Context(), source)
	s := stop{out.String(), c.Usage().Steps, err}
	if err := c.Close(); err != nil {
		t.Error(err)
	}
	return s
}

// Steps compares all modes on the steps that evaluating source takes, and on where it stops short of those.
func Steps(t testing.TB, source porcini.Source) {
	t.Helper()
	total := Modes[0].runLimited(t, source, math.MaxUint64).steps
	for _, limit := range []uint64{total, total - 1, total * 2 / 5} {
		want := Modes[0].runLimited(t, source, max(limit, 1))
		if errors.Is(want.err, porcini.ErrStepLimit) != (max(limit, 1) < total) {
			t.Fatalf("with %d of %d steps: %v", limit, total, want.err)
		}
		for _, m := range Modes[1:] {
			if limit == total-1 && m.Name != "eager" {
				continue
			}
			got := m.runLimited(t, source, max(limit, 1))
			if d := Difference(got.output, want.output); d != "" || got.steps != want.steps || fmt.Sprint(got.err) != fmt.Sprint(want.err) {
				t.Fatalf("%s, with %d of %d steps: %d steps, %v\n%s", m.Name, limit, total, got.steps, got.err, d)
			}
		}
	}
}
