package vm

import (
	"errors"
	"math"
)

// A step is an entry into bytecode, a jump backwards, or a unit of Work. Steps
// count down in Control.Steps, apart from the budget, so polls and collections
// leave them alone. Machine code counts them only under a limit.

// ErrStepLimit says that a run has taken more steps than Config.MaxSteps.
var ErrStepLimit = errors.New("step limit exceeded")

// CountsSteps reports whether steps are limited, so that all tiers must report the same Work.
//
//porcini:leaf fold
func (t *Thread) CountsSteps() bool { return t.config.MaxSteps > 0 }

func (t *Thread) stepsPerRun() int64 {
	if t.CountsSteps() {
		return int64(min(t.config.MaxSteps, math.MaxInt64))
	}
	return math.MaxInt64
}

func (t *Thread) stepsTaken() uint64 {
	return t.stats.Steps + uint64(t.stepsPerRun()-max(t.ctl.Steps, 0))
}

func (t *Thread) renewSteps() { t.stats.Steps, t.ctl.Steps = t.stepsTaken(), t.stepsPerRun() }

func (t *Thread) takeSteps(n int) {
	if t.ctl.Steps -= int64(n); t.ctl.Steps < 0 {
		t.stop(ErrStepLimit)
	}
}

// estimateSteps stands in for the steps of machine code that does not count them, at a poll.
func (t *Thread) estimateSteps() {
	if !t.CountsSteps() && !t.collecting {
		t.ctl.Steps -= slice
	}
}

// Work is Charge for work that counts as n steps. N must follow from what the
// guest does alone: not from the tier, the collector or a cache.
func (t *Thread) Work(n int) {
	t.takeSteps(n)
	t.Charge(n)
}
