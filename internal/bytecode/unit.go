package bytecode

import (
	"unsafe"

	"github.com/porcini-vm/porcini/internal/heap"
)

// A unit is a function as one context runs it: a pinned heap object with these
// fields and then a copy of the code, in which sites keep their state. One without code ends early.
const (
	UnitEntry    = 8  // 64 bits: the machine address that compiled callers call
	UnitHeader   = 16 // 32 bits: the upper half of its interpreter frames' first word
	UnitParams   = 20 // 16 bits
	UnitFlags    = 22 // 16 bits: Set.PlainFlags if the interpreter can call it without help
	UnitMade     = 24 // 32 bits: the closures made of it, up to 2
	UnitRoot     = 28 // 32 bits: the handle of its root
	UnitHeat     = 32 // 32 bits: counts down to compilation
	UnitFailures = 36 // 32 bits: how often its machine code was discarded
	UnitCode     = 40 // value: its machine code, or nil
	UnitLoops    = 48 // value: the first of its loops' machine codes, or nil
	UnitSole     = 56 // value: the assumption that it has one closure, or nil
	UnitStart    = 64
	// UnitLoaded, in a lazy unit, is a value: the unit that it stands in for, or nil.
	UnitLoaded = NativeUnitSize
	// UnitLoader, in a lazy unit, has 32 bits: one more than the handle of its loader, or zero.
	UnitLoader = UnitHeader

	NativeUnitSize = UnitHeat
	LazyUnitSize   = UnitLoaded + heap.Word
)

// The flags of a unit.
const (
	UnitVariadic = 1 << iota
	UnitNative
	UnitCompiled
	UnitTrapped
	// UnitThrows says that a native function has thrown by a panic.
	UnitThrows
	// UnitLazy marks a unit without code, which stands in for one that is loaded at the first call.
	UnitLazy
)

// FunctionCaptures is where the captures start in a function object. Its unit, in the place of a shape, and a hash come first.
const FunctionCaptures = 16

// An assumption is a pinned object.
const (
	AssumptionBroken     = 8  // 32 bits: not zero once it no longer holds
	AssumptionDependents = 16 // value
	AssumptionSize       = 24
)

// A frame that is not machine code's starts with one word. The lower half is
// the offset of the current instruction, and the upper half a type, the seat of
// its language and the frame's size in bytes. Values fill the rest.
const (
	FrameTypeShift = 28
	FrameSeatShift = 24
	FrameSizeMask  = 1<<FrameSeatShift - 1
	FrameRegisters = 8

	InterpreterFrame = 8  // the registers
	NativeFrame      = 9  // the function and its arguments
	EntryFrame       = 10 // where Go called in
	BottomFrame      = 11 // the end of a stack
)

// FrameHeader returns the upper half of the first word of an interpreter frame of s, without its size.
func (s *Set) FrameHeader() uint32 {
	return InterpreterFrame<<FrameTypeShift | uint32(s.Seat)<<FrameSeatShift
}

// PlainFlags returns the flags of a unit of s that has none of those above: only its seat.
func (s *Set) PlainFlags() uint16 { return uint16(s.Numbered(0)) }

// HeatPerCall is what a call takes from a unit's heat. A turn of a loop takes one.
const HeatPerCall = 4

// LoopSample is the number of turns after which the interpreter reports a loop.
const LoopSample = 32

// UnitWords returns the code in unit.
func UnitWords(unit heap.Ref) []uint64 {
	words := int(unit.Load32(heap.Immutable, heap.UpperOffset)) + 1 - UnitStart/heap.Word
	return unsafe.Slice((*uint64)(heap.Pointer(unit, UnitStart)), words)
}
