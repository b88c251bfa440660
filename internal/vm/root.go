package vm

import (
	"fmt"

	"github.com/porcini-vm/porcini/internal/bytecode"
	"github.com/porcini-vm/porcini/internal/heap"
)

// A NativeFunc is a guest function written in Go. It returns a value, a pack,
// or what TailCall or Raise returned.
type NativeFunc func(t *Thread, args Args) Value

// A Root is the code of a function: bytecode, or Go. It is immutable, and any
// number of contexts can use it.
type Root struct {
	Name string
	// Data is for the language's own use.
	Data any
	// Retains is the bytes in Go that it shares with the functions within it, such as their text. They count while any is loaded.
	Retains int
	// Adapter says that it only serves the calls of one language into another. Frames leaves it out.
	Adapter bool
	// Cautious has code that has not run compiled from the start, where a profile says little of later calls.
	Cautious bool

	code      *bytecode.Function
	constants []Constant
	native    NativeFunc
	inline    []bytecode.Opcode
	lazy      *lazyCode
}

// A Constant is how a Root describes an object other than a string. One field is set.
type Constant struct {
	Root *Root // stands for the unit that NewClosure takes
	Make func(t *Thread) Value
}

// NewRoot makes a root of bytecode with the constants that it names.
func NewRoot(f *bytecode.Function, constants []Constant) *Root {
	return &Root{Name: f.Name, code: f, constants: constants}
}

// NewNative makes a root of fn. In place of a call whose arguments match the
// operands of one of the inline operations, the compiler may expand that operation.
func NewNative(name string, fn NativeFunc, inline ...bytecode.Opcode) *Root {
	return &Root{Name: name, native: fn, inline: inline}
}

// builtins has the native functions of the framework, which belong to no language.
var builtins []*Root

// Builtin lets a stored image have r, and returns it. Only a package's initialization may call it.
func Builtin(r *Root) *Root {
	builtins = append(builtins, r)
	return r
}

// Code returns the bytecode, or nil if r is lazy or written in Go.
func (r *Root) Code() *bytecode.Function { return r.code }

// Children yields the roots of the functions that r makes closures of.
func (r *Root) Children(yield func(*Root) bool) {
	for _, c := range r.constants {
		if c.Root != nil && !yield(c.Root) {
			return
		}
	}
}

// inlineFor returns the inline operation for argc arguments, or nil.
func (t *Thread) inlineFor(r *Root, argc int) (*bytecode.Set, *bytecode.Op) {
	for _, number := range r.inline {
		seat, opcode := bytecode.SplitSeat(int(number))
		set := &t.seats[seat].Operations.Set
		if op := &set.Ops[opcode]; op.Operands == argc || op.List && op.Operands < argc {
			return set, op
		}
	}
	return nil, nil
}

func (t *Thread) rootOf(unit uint32) *Root { return t.roots.get(*t.half(unit + bytecode.UnitRoot)) }

func (t *Thread) unitFlags(unit uint32) *uint16 {
	return (*uint16)(t.pointer(unit + bytecode.UnitFlags))
}
func (t *Thread) heat(unit uint32) *int32 { return (*int32)(t.pointer(unit + bytecode.UnitHeat)) }

// Load makes a function of r, whose profiles and machine code go when it does. It has at most MaxList captures.
func (t *Thread) Load(r *Root, captures ...Value) Function {
	return t.closure(t.load(r), captures)
}

// Reload makes another function of what f was loaded from. The two share their profiles and machine code.
func (t *Thread) Reload(f Function, captures ...Value) Function { return t.closure(f.unit(), captures) }

// LoadModel is Load for a function with one capture, of which operations make others with Like.
func (t *Thread) LoadModel(r *Root, capture Value) Function {
	return t.Reload(t.Load(r, capture), capture)
}

// Like makes another function of the code of f, which LoadModel has made. It translates to a graph.
func (f Function) Like(t *Thread, capture Value) Function {
	g := AllocateFunction(t, f.LoadRef(heap.Immutable, heap.UpperOffset), 1)
	g.InitCapture(0, capture)
	return g
}

// SharesCode reports whether f and g were made of one loading of a root. It translates to a graph.
func (f Function) SharesCode(g Function) bool {
	return f.LoadRef(heap.Immutable, heap.UpperOffset) == g.LoadRef(heap.Immutable, heap.UpperOffset)
}

// NewFunction makes a function of r. All that it makes of one root share their
// profiles and machine code, which last as long as t.
func (t *Thread) NewFunction(r *Root, captures ...Value) Function {
	return t.closure(t.sharedUnit(r), captures)
}

func (t *Thread) sharedUnit(r *Root) uint32 {
	unit, ok := t.shared[r]
	if !ok && t.image != nil {
		unit, ok = t.image.shared[r]
	}
	if !ok {
		unit = t.load(r)
		if t.shared == nil {
			t.shared = map[*Root]uint32{}
		}
		t.shared[r] = unit
		// Further closures may come where nothing can be invalidated.
		*t.half(unit + bytecode.UnitMade) = manyClosures
	}
	return unit
}

func (t *Thread) closure(unit uint32, captures []Value) Function {
	if len(captures) > bytecode.MaxList {
		t.Abort(fmt.Errorf("%w: it has over %d captures", bytecode.ErrTooLarge, bytecode.MaxList))
	}
	current := CurrentUnit(t.at(unit))
	t.CountClosure(current)
	f := AllocateFunction(t, current, len(captures))
	for i, v := range captures {
		f.InitCapture(i, v)
	}
	return f
}

const manyClosures = 2

// HasManyClosures reports whether further closures of unit need not be counted.
func HasManyClosures(unit Ref) bool {
	// Once true this stays so, and a stale false only leads to the slow path.
	return unit.Load32(heap.Immutable, bytecode.UnitMade) >= manyClosures
}

// CountClosure notes a new closure of unit. While there is only one, the
// unit's machine code takes it as a constant.
func (t *Thread) CountClosure(unit Ref) {
	if HasManyClosures(unit) {
		return
	}
	unit.Store32(heap.Immutable, bytecode.UnitMade, unit.Load32(heap.Immutable, bytecode.UnitMade)+1)
	if unit.Load8(heap.Immutable, bytecode.UnitFlags)&bytecode.UnitLazy != 0 {
		return
	}
	if sole := unit.Load(heap.AliasSlot, bytecode.UnitSole); !sole.IsNil() {
		Assumption{t.Follow(sole)}.Invalidate(t, "the function got a second closure")
	}
}

// unitCode returns the context's copy of a unit's bytecode.
func (t *Thread) unitCode(unit uint32) []uint64 { return bytecode.UnitWords(t.at(unit)) }
