package vm

import (
	"unsafe"

	"github.com/porcini-vm/porcini/internal/bytecode"
	"github.com/porcini-vm/porcini/internal/heap"
)

// An Interp is a Thread as the generated interpreter sees it. Before each call
// of a method the interpreter stores its frame in Control.SP and its pc in the
// frame, and afterwards it loads both again.
type Interp Thread

// Base returns the base of the region.
func (m *Interp) Base() unsafe.Pointer { return m.base }

// Ref returns a reference to the object at off.
func (m *Interp) Ref(off uint32) Ref { return heap.At(m.base, off) }

// List returns the first n values in the argument area.
func (m *Interp) List(n int) List { return List{(*Thread)(m), n} }

// Allocate is the slow path of allocation.
func (m *Interp) Allocate(size int) uint32 { return m.heap.Allocate(size) }

// BoxLong boxes an integer that is not small.
func (m *Interp) BoxLong(i int64) uint64 { return heap.Bits((*Thread)(m).boxLong(i)) }

// Call makes the current instruction's call, whose arguments are in the
// argument area. The last of them may be a pack to spread.
func (m *Interp) Call(callee uint64, argc int, opcode bytecode.Opcode) Step {
	t := (*Thread)(m)
	if opcode.Spreads() && t.args[argc-1].Is(heap.KindPack) {
		argc = t.spread(argc-1, t.args[argc-1])
		*t.callFlags() |= bytecode.SawPack
	}
	t.ctl.Callee, t.ctl.Argc = heap.FromBits(callee), uint32(argc)
	if !t.ctl.Callee.Is(heap.KindFunction) {
		t.profileOther(t.ctl.Callee)
	}
	unit := t.resolveCallee()
	if *t.unitFlags(unit)&bytecode.UnitNative != 0 {
		// A native callee leaves its caller's frame in place, for the sake of its error messages.
		if t.config.JIT != Off && *t.callFlags()>>bytecode.ProfiledShift < inlineProfileCalls {
			t.profileInline(unit)
		}
		a := t.callNative(unit)
		if a == doReturn && t.ctl.Budget >= 0 {
			return Resume
		}
		return t.drive(t.pollAfter(a))
	}
	if opcode.IsTailCall() {
		t.pop()
		t.tailCalled = t.hook != nil
	}
	return t.drive(doCall)
}

// These are the same in each kind of call.
var (
	callLayout        = bytecode.FrameworkOps()[bytecode.Call].Layout()
	callFlagsOffset   = uint32(2 * (callLayout.List + bytecode.ListFlagsField))
	callTargetsOffset = uint32(callLayout.Cache * heap.Word)
)

// callFlags returns the flags of the call that the top frame is at.
func (t *Thread) callFlags() *uint16 {
	return (*uint16)(t.pointer(*t.half(t.ctl.SP) + callFlagsOffset))
}

// callTargets returns the caches of that call.
func (t *Thread) callTargets() *[bytecode.CallTargets]Value {
	return (*[bytecode.CallTargets]Value)(t.pointer(*t.half(t.ctl.SP) + callTargetsOffset))
}

// Profile notes a function that the current call site has not seen.
func (m *Interp) Profile(callee uint64) {
	t := (*Thread)(m)
	if flags := t.callFlags(); *flags&bytecode.SawMethod != 0 {
		*flags |= bytecode.Megamorphic
	} else {
		t.profileTarget(heap.FromBits(callee))
	}
}

// profileOther notes a callee that is no function. The targets of a site are all functions, or all methods.
func (t *Thread) profileOther(callee Value) {
	flags := t.callFlags()
	if !callee.Is(heap.KindMethod) {
		*flags |= bytecode.SawOther | bytecode.Megamorphic
		return
	}
	if *flags&bytecode.SawMethod == 0 && !t.callTargets()[0].IsNil() {
		*flags |= bytecode.Megamorphic
	}
	if *flags |= bytecode.SawMethod; *flags&bytecode.Megamorphic == 0 {
		t.profileTarget(callee)
	}
}

func (t *Thread) profileTarget(callee Value) {
	target := Function{t.Follow(callee)}.loadedUnit(t)
	for i, seen := range t.callTargets() {
		if seen.IsNil() {
			t.noteTarget(i, target)
			return
		}
		if heap.Offset(seen) == target {
			return
		}
	}
	*t.callFlags() |= bytecode.Megamorphic
}

// Return gives v to the top frame, which is not the interpreter's.
func (m *Interp) Return(v uint64) Step {
	m.ctl.Result = heap.FromBits(v)
	return (*Thread)(m).drive(doReturn)
}

// Invoke makes an operation's guest call, whose arguments are in the argument area.
func (m *Interp) Invoke(callee uint64, argc int) Step {
	m.ctl.Callee, m.ctl.Argc = heap.FromBits(callee), uint32(argc)
	return (*Thread)(m).drive(doCall)
}

// Finish acts on the signal that a boundary returned.
func (m *Interp) Finish(signal uint64) Step {
	t := (*Thread)(m)
	return t.drive(t.finish(heap.FromBits(signal)))
}

// Throw throws v, or goes on throwing it.
func (m *Interp) Throw(v uint64, again bool) Step {
	m.exception = heap.FromBits(v)
	t := (*Thread)(m)
	if !again {
		return t.drive(doThrow)
	}
	// An exception that passes many handlers, each in a frame that it deoptimizes, meets no other safepoint.
	if t.ctl.Budget < 0 {
		t.serveHost()
	}
	return t.drive(doUnwind)
}

// Switch continues fiber with v.
func (m *Interp) Switch(fiber, v uint64) Step {
	t := (*Thread)(m)
	return t.drive(t.switchTo(heap.FromBits(fiber), heap.FromBits(v)))
}

// Poll serves an empty budget.
func (m *Interp) Poll() { (*Thread)(m).Safepoint() }

// Loop is called at the start of a loop every bytecode.LoopSample turns, with
// the offset of the counts of the jump that closes it, and when the budget or the steps run out.
func (m *Interp) Loop(counts uint32) Step {
	t := (*Thread)(m)
	t.takeSteps(0)
	turns := (*[2]uint16)(t.pointer(counts))
	if turns[0] >= 1<<15 {
		turns[0], turns[1] = turns[0]/2, (turns[1]+1)/2
	}
	if t.ctl.Budget < 0 {
		t.Safepoint()
	}
	if turns[0]%bytecode.LoopSample != 0 {
		return Execute
	}
	return t.drive(t.loopIsWarm(int(turns[0])))
}

// Learn lets the current site specialize for its operands. It reports whether
// the instruction should start again, rather than run its catch-all.
func (m *Interp) Learn() bool { return (*Thread)(m).learnCurrent() }

// Trap tells the tools of the current instruction, and returns its real opcode.
func (m *Interp) Trap() bytecode.Opcode { return (*Thread)(m).trap() }

// Trapped returns the real opcode of the current instruction.
func (m *Interp) Trapped() bytecode.Opcode {
	t := (*Thread)(m)
	return t.instrAt(t.position(t.ctl.SP)).Opcode
}

// instrAt returns a view of a site, whether or not it is trapped.
func (t *Thread) instrAt(unit uint32, pc int) bytecode.Instr {
	f := t.rootOf(unit).code
	return f.Set.DecodeAs(bytecode.Opcode(f.Code[pc]), t.unitCode(unit), pc)
}
