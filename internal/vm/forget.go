package vm

import (
	"slices"

	"github.com/porcini-vm/porcini/internal/bytecode"
	"github.com/porcini-vm/porcini/internal/heap"
)

// A callTarget is a cache of a call site that has a unit which can die.
type callTarget struct{ caller, cache, flags uint32 }

// noteTarget puts callee in cache i of the call that the top frame is at.
func (t *Thread) noteTarget(i int, callee uint32) {
	caller, start := t.unitAt(t.ctl.SP), *t.half(t.ctl.SP)
	target := callTarget{caller, start + callTargetsOffset + uint32(i)*heap.Word, start + callFlagsOffset}
	*t.value(target.cache) = heap.Small(int(callee))
	if callee != caller && callee >= t.heap.ImageEnd() {
		t.targets = append(t.targets, target)
	}
}

// forgetDead is heap.Config.Marked.
func (t *Thread) forgetDead(isDead func(off uint32) bool) {
	t.targets = slices.DeleteFunc(t.targets, func(target callTarget) bool {
		if isDead(target.caller) {
			return true
		}
		if !isDead(*t.half(target.cache)) {
			return false
		}
		// A site that waited for another sole target would deoptimize for each.
		*t.value(target.cache) = heap.Small(0)
		*(*uint16)(t.pointer(target.flags)) |= bytecode.Megamorphic
		return true
	})
	for _, c := range t.codes.items {
		if c != nil && !isDead(c.object) {
			t.forgetConstants(c, isDead)
		}
	}
}

// forgetConstants discards c if its pool has lost an object. Then no frame is running it.
func (t *Thread) forgetConstants(c *compiled, isDead func(off uint32) bool) {
	pool := t.poolOf(c)
	for i, v := range pool {
		if heap.IsRef(v) && isDead(heap.Offset(v)) {
			t.invalidate(c, "one of its constants has died")
			pool[i] = heap.Nil()
		}
	}
}

func (t *Thread) poolOf(c *compiled) []Value {
	object := t.at(c.object)
	return object.Values(codePool, Length(object)+1-codePool/heap.Word)
}
