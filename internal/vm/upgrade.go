package vm

import (
	"github.com/porcini-vm/porcini/internal/bytecode"
	"github.com/porcini-vm/porcini/internal/code"
)

// upgradeFactor is how much longer a full compilation is taken to be than a frugal one.
const upgradeFactor = 3

// upgradeRunning is called where machine code polls. It discards that code if it is frugal and better is now affordable.
func (t *Thread) upgradeRunning() {
	if word := *t.word(t.ctl.SP); t.returnsToCode(word) && !t.returnsTo(word, code.StubBridge) {
		c, _ := t.siteOf(word)
		t.upgradeIfAffordable(c)
	}
}

// upgradeCallee does the same for the code whose prologue polls.
func (t *Thread) upgradeCallee() {
	if object := *t.value(Function{t.Follow(t.ctl.Callee)}.loadedUnit(t) + bytecode.UnitCode); !object.IsNil() {
		t.upgradeIfAffordable(t.compiledOf(t.Follow(object)))
	}
}

func (t *Thread) upgradeIfAffordable(c *compiled) {
	if c.frugal && c.Code != nil && t.available() >= upgradeFactor*c.took {
		t.upgrade(c)
		t.captureInvalid()
	}
}

// upgrade invalidates c, which has not failed, and has its unit compiled again at once and in full.
func (t *Thread) upgrade(c *compiled) {
	failures := *t.half(c.unit + bytecode.UnitFailures)
	t.invalidate(c, "there is time to compile it better")
	*t.half(c.unit + bytecode.UnitFailures), *t.heat(c.unit) = failures, -1
	if t.upgraded == nil {
		t.upgraded = map[uint32]bool{}
	}
	t.upgraded[c.unit] = true
}
