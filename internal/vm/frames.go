package vm

import (
	"iter"
	"math"

	"github.com/porcini-vm/porcini/internal/bytecode"
	"github.com/porcini-vm/porcini/internal/code"
	"github.com/porcini-vm/porcini/internal/heap"
)

// A Frame is one call in progress, whichever tier runs it and whether or not
// it was inlined. It is valid until the next safepoint.
type Frame struct {
	t    *Thread
	root *Root // nil for an entry frame
	pc   int
	// With more than four fields, Go would not keep a Frame in registers.
	framePlace
}

// A framePlace is call number inner, from the innermost, of those that the frame at holds on the stack.
type framePlace struct {
	at    uint32
	inner int32
}

// Frames yields the calls in progress on f, innermost first. The loop must not reach a safepoint.
func (t *Thread) Frames(f Fiber) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		at, end := t.extent(f)
		for frame := t.frameFrom(at, 0, end); frame.at < end; frame = frame.next(end) {
			if frame.root != nil && !frame.root.Adapter && !yield(frame) {
				return
			}
		}
	}
}

// extent returns where the frames of f start and end.
func (t *Thread) extent(f Fiber) (start, end uint32) {
	switch stack := f.stack(); stack {
	case 0:
		return 0, 0
	case t.ctl.Stack:
		return t.ctl.SP, t.stackEnd(stack)
	default:
		return *t.half(stack + code.StackSP), t.stackEnd(stack)
	}
}

// Operation returns the opcode of the instruction that a boundary or a fill function runs for.
func (t *Thread) Operation() bytecode.Opcode {
	// The interpreter has just stored the lower half, so a load of the whole word would have to wait.
	if upper := uint64(*t.half(t.ctl.SP + 4)) << 32; frameType(upper) == bytecode.InterpreterFrame {
		if opcode := *(*bytecode.Opcode)(t.pointer(*t.half(t.ctl.SP))); opcode != bytecode.Trap {
			return t.seats[frameSeat(upper)].Operations.Set.Plain(opcode)
		}
	}
	if word := *t.word(t.ctl.SP); t.returnsToCode(word) {
		c, site := t.siteOf(word)
		record := &c.Frames[site.Frames.Start]
		return c.Scopes[record.Scope].Function.OpcodeAt(int(record.PC))
	}
	f := t.frameFrom(t.ctl.SP, 0, math.MaxUint32)
	return f.root.code.OpcodeAt(f.pc)
}

// returnsToCode reports whether a frame that starts with word, and is no bridge, is one of machine code that has not been captured.
func (t *Thread) returnsToCode(word uint64) bool {
	return isMachineFrame(word) && !t.returnsTo(word, code.StubCaptured)
}

// physical yields the offsets of the frames on a stack, without the bridges between them.
func (t *Thread) physical(stack, sp uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for end := t.stackEnd(stack); sp < end; sp += t.sizeAt(sp) {
			if !t.returnsTo(*t.word(sp), code.StubBridge) && !yield(sp) {
				return
			}
		}
	}
}

func (t *Thread) sizeAt(frame uint32) uint32 {
	switch word := *t.word(frame); {
	case !isMachineFrame(word):
		return frameSize(word)
	case t.returnsTo(word, code.StubBridge):
		return heap.Word
	case t.returnsTo(word, code.StubCaptured):
		return *t.half(frame + 2*heap.Word)
	default:
		c, _ := t.siteOf(word)
		return uint32(c.FrameSize)
	}
}

// walk is Frames, with the entry frames.
func (t *Thread) walk(stack, sp uint32) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		end := t.stackEnd(stack)
		for f := t.frameFrom(sp, 0, end); f.at < end; f = f.next(end) {
			if !yield(f) {
				return
			}
		}
	}
}

func (f Frame) next(end uint32) Frame { return f.t.frameFrom(f.at, f.inner+1, end) }

// frameFrom returns the first call or entry frame from the given framePlace outwards. If there is none, its place is end.
func (t *Thread) frameFrom(at uint32, inner int32, end uint32) Frame {
	for ; at < end; inner = 0 {
		f, word, image := Frame{t: t, framePlace: framePlace{at, inner}}, *t.word(at), at
		switch {
		case !isMachineFrame(word):
			if at += frameSize(word); inner > 0 || frameType(word) == bytecode.BottomFrame {
				continue
			}
		case t.returnsTo(word, code.StubBridge):
			at += heap.Word
			continue
		case t.returnsTo(word, code.StubCaptured):
			if image, at = f.image(), at+t.sizeAt(at); image == 0 {
				continue
			}
		default:
			c, site := t.siteOf(word)
			if records := code.Of(c.Frames, site.Frames); int(inner) < len(records) {
				f.root, f.pc = t.rootOf(c.Scopes[records[inner].Scope].Unit), int(records[inner].PC)
				return f
			}
			at += uint32(c.FrameSize)
			continue
		}
		switch frameType(*t.word(image)) {
		case bytecode.InterpreterFrame:
			unit, pc := t.position(image)
			f.root, f.pc = t.rootOf(unit), pc
		case bytecode.NativeFrame:
			f.root = t.rootOf(t.unitAt(image))
		}
		return f
	}
	return Frame{framePlace: framePlace{at: end}}
}

// record returns the machine code that runs f, if any, and f's part of its frame state.
func (f Frame) record() (*compiled, *code.FrameRecord) {
	word := *f.t.word(f.at)
	if !f.t.returnsToCode(word) {
		return nil, nil
	}
	c, site := f.t.siteOf(word)
	if records := code.Of(c.Frames, site.Frames); int(f.inner) < len(records) {
		return c, &records[f.inner]
	}
	return c, nil
}

// image returns the offset of f's first word and values, or zero if there is
// no such frame. That deoptimizes it if machine code runs it.
func (f Frame) image() uint32 {
	t := f.t
	if !isMachineFrame(*t.word(f.at)) {
		if f.inner > 0 {
			return 0
		}
		return f.at
	}
	if !t.returnsTo(*t.word(f.at), code.StubCaptured) {
		_, site := t.siteOf(*t.word(f.at))
		t.capture(f.at, site.Resume)
		t.heap.Dirty(t.heap.PinnedObjectAt(f.at))
	}
	image, end := t.capturedImages(f.at)
	for i := 0; i < int(f.inner) && image < end; i++ {
		image += frameSize(*t.word(image))
	}
	if image == end {
		return 0
	}
	return image
}

// Root returns the code that the frame runs.
func (f Frame) Root() *Root { return f.root }

// PC returns the position of the current instruction in the root's bytecode.
func (f Frame) PC() int { return f.pc }

// Line returns the source line of the current instruction, or zero.
func (f Frame) Line() int {
	if f.root.code == nil {
		return 0
	}
	return f.root.code.Line(f.pc)
}

// Function returns the function that was called.
func (f Frame) Function() Function { return Function{f.t.Follow(f.Register(int(bytecode.Callee)))} }

// Registers returns the number of registers. Those of a native function are itself and its arguments.
func (f Frame) Registers() int {
	if f.root.code != nil {
		return f.root.code.Registers
	}
	return len(f.t.frameValues(f.at))
}

// Register returns the value in register i. Machine code keeps only named
// variables and what it still needs, so other registers may read as nil.
func (f Frame) Register(i int) Value {
	if !isMachineFrame(*f.t.word(f.at)) {
		return f.t.frameValues(f.at)[i]
	}
	c, record := f.record()
	if c != nil {
		loc := findSlot(code.Of(c.Locations, record.Locations), i)
		if loc == nil {
			return heap.Nil()
		}
		if loc.Place != code.InVirtual {
			return heap.FromBits((&reader{t: f.t, c: c, frame: f.at}).read(loc))
		}
	}
	return f.t.frameValues(f.image())[i]
}

func findSlot(locations []code.Location, slot int) *code.Location {
	for i := range locations {
		if int(locations[i].Slot) == slot {
			return &locations[i]
		}
	}
	return nil
}

// SetRegister replaces the value in register i, which must not be the function's.
func (f Frame) SetRegister(i int, v Value) {
	if c, _ := f.record(); c != nil {
		// A loop that does this on each turn would otherwise go in and out of machine code.
		*f.t.heat(c.unit) = f.t.initialHeat()
	}
	image := f.image()
	f.t.at(image).Store(heap.AliasVolatile, bytecode.FrameRegisters+i*heap.Word, v)
	// The running stack is dirtied when it is parked.
	if f.at < f.t.ctl.SP || f.at >= f.t.stackEnd(f.t.ctl.Stack) {
		f.t.heap.Dirty(f.t.heap.PinnedObjectAt(f.at))
	}
}

// Callee returns the root that the call which f waits for called at first, if
// that is known. Where the next frame in runs another, a tail call replaced it.
func (f Frame) Callee() *Root {
	if f.root.code == nil {
		return nil
	}
	in := f.root.code.Set.Decode(f.root.code.Code, f.pc)
	if !in.Opcode.IsCall() {
		return nil
	}
	if c, record := f.record(); c != nil {
		return f.t.soleTarget(c.Scopes[record.Scope].Unit, f.pc)
	}
	if callee := f.Register(in.Register(0)); callee.Is(heap.KindFunction) {
		return Function{f.t.Follow(callee)}.Root(f.t)
	}
	unit, _ := f.t.position(f.image())
	return f.t.soleTarget(unit, f.pc)
}

// soleTarget returns the only root that the call at pc has called, or nil.
func (t *Thread) soleTarget(unit uint32, pc int) *Root {
	in := t.instrAt(unit, pc)
	if in.Cache(0).IsNil() || !in.Cache(1).IsNil() || *in.Flags()&bytecode.Megamorphic != 0 {
		return nil
	}
	return t.rootOf(heap.Offset(in.Cache(0)))
}
