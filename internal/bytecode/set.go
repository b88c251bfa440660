// Package bytecode defines Porcini's register bytecode.
//
// set.go describes a language's instruction set, which the generator derives
// from its operations. instr.go gives the encoding. builder.go validates what a language
// asks for, operand.go has its registers and constants, encode.go writes the words, and meter.go tells what they take.
// function.go holds the result, storage.go packs its tables, transcribe.go stores it in an image,
// and analysis.go finds liveness and loops. unit.go lays out a function as it runs in one context.
package bytecode

import (
	"sync"

	"github.com/porcini-vm/porcini/internal/heap"
	"github.com/porcini-vm/porcini/internal/ir"
)

// An Opcode is an index into the operations of a Set.
type Opcode uint16

// The instructions that the framework owns come first in every Set.
const (
	Jump Opcode = iota
	Call
	TailCall
	CallSpread // the last argument stands for all the values that it packs
	TailCallSpread
	Return
	ReturnConst
	Throw
	Rethrow // continues a throw that a finally handler interrupted
	Catch   // starts a handler, and yields the exception
	Switch  // hands a value to another fiber, and yields the one that comes back
	Trap    // stands in for an instruction that a tool wants to hear of

	FirstOp
)

// IsCall reports whether op is one of the four call instructions.
func (op Opcode) IsCall() bool { return op >= Call && op <= TailCallSpread }

// IsTailCall reports whether op is a call that takes the place of its frame.
func (op Opcode) IsTailCall() bool { return op == TailCall || op == TailCallSpread }

// Spreads reports whether op is a call that unpacks its last argument.
func (op Opcode) Spreads() bool { return op == CallSpread || op == TailCallSpread }

// Ends reports whether control never goes from op to the next instruction.
func (op Opcode) Ends() bool {
	return op == Jump || op.IsTailCall() || op >= Return && op <= Rethrow
}

// FrameworkOps returns the descriptions of the instructions below FirstOp.
func FrameworkOps() []Op {
	call := func(name string) Op { return Op{Name: name, Results: 1, Operands: 1, List: true, Caches: CallTargets} }
	return []Op{
		Jump: {Name: "Jump", Branch: true},
		Call: call("Call"), TailCall: call("TailCall"), CallSpread: call("CallSpread"), TailCallSpread: call("TailCallSpread"),
		Return:      {Name: "Return", Operands: 1, Variant: ReturnConst},
		ReturnConst: {Name: "ReturnK", Operands: 1, Static: 1},
		Throw:       {Name: "Throw", Operands: 1},
		Rethrow:     {Name: "Rethrow", Operands: 1},
		Catch:       {Name: "Catch", Results: 1},
		Switch:      {Name: "Switch", Results: 1, Operands: 2},
		Trap:        {Name: "Trap"},
	}
}

// A Set is the instruction set of one language.
type Set struct {
	// Seat is below Seats, and differs between the languages that share a context.
	Seat    int
	Ops     []Op
	Helpers []Helper
	// The operations of package lang that the framework itself uses.
	Move, First, Gather, Spread Opcode
	// Callable, if the language has it, is an inline operation that does what its hook of that name does.
	Callable Opcode

	laidOut sync.Once
	layout  []Layout
}

// Plain returns the operation of which opcode is a Variant, and any other as it is.
func (s *Set) Plain(opcode Opcode) Opcode {
	if opcode > 0 && s.Ops[opcode-1].Variant == opcode {
		return opcode - 1
	}
	return opcode
}

// Seats is the most languages that share a context.
const Seats = 4

const seatShift = 12

// Numbered returns the number of a helper or an inline operation of s among those of all languages.
func (s *Set) Numbered(index int) int { return s.Seat<<seatShift | index }

// SplitSeat is the inverse of Numbered.
func SplitSeat(number int) (seat, index int) {
	return number >> seatShift & (Seats - 1), number & (1<<seatShift - 1)
}

// An Op describes an operation.
type Op struct {
	Name     string
	Results  int
	Operands int
	Static   uint8 // bit i is set if operand i is a constant in the instruction
	List     bool  // any number of further operands follows
	Branch   bool  // it also yields a condition, and jumps on it
	Caches   int
	// Variant is the same operation with one more static operand, if there is one. It comes next.
	Variant Opcode
	// Inline operations are not instructions: the compiler expands them in
	// place of calls to built-in functions.
	Inline bool
	Specs  []Spec
	// Then turns what a guest call or a boundary returned into the results.
	Then *Graph
}

// IsStatic reports whether operand i is a constant in the instruction.
func (op *Op) IsStatic(i int) bool { return op.Static>>i&1 != 0 }

// A Spec is a specialization of an operation.
type Spec struct {
	Name   string
	Guards []Guard // one for each operand
	// Body takes the cache entry, if there is one, and the unboxed operands.
	Body *Graph
	// MayFail says that Body can decline even though the guards hold.
	MayFail bool
	// Limit is the most cache entries that a site keeps, or zero if there is no cache.
	Limit    int
	Cache    int    // which of the instruction's caches is this one's
	Fill     int    // the helper that makes an entry from the operands
	Replaces uint16 // the state bits that go when this one comes
}

// A Guard is the test that an operand's Go type stands for.
type Guard struct {
	Kinds heap.KindSet
	As    ir.Type // what the operand is unboxed to
}

// CatchAll returns the state bit of the last specialization if that one takes
// whatever the others decline, and otherwise zero.
func (op *Op) CatchAll() uint16 {
	last := len(op.Specs) - 1
	if last < 1 || !op.Specs[last].Total() {
		return 0
	}
	return 1 << last
}

// Total reports whether s applies to all operands.
func (s *Spec) Total() bool {
	for _, g := range s.Guards {
		if g.Kinds != heap.AnyKind {
			return false
		}
	}
	return !s.MayFail && s.Limit == 0
}

// Stateless reports whether op needs no profile, because it has one specialization that always applies.
func (op *Op) Stateless() bool { return len(op.Specs) == 1 && op.Specs[0].Total() }

// A Helper is a Go function that graphs call.
type Helper struct {
	Name   string
	Result ir.Type
	Writes ir.AliasSet
	// Boundary says that it ends an operation, and may collect, throw and call.
	Boundary bool
	// NoReturn says that it always throws.
	NoReturn bool
	// Fold lets the compiler call it when all of its arguments are constant.
	Fold bool
	// List says that the last argument counts the operands in the argument area.
	List bool
}

// A Graph is an encoded ir.Graph, decoded when first needed.
type Graph struct {
	Encoded string

	once    sync.Once
	graph   *ir.Graph
	failing ir.Set
	onceAll sync.Once
	live    []ir.Set
	loops   []ir.Loop
}

// Decode returns the graph.
func (g *Graph) Decode() *ir.Graph {
	g.once.Do(func() {
		g.graph = ir.DecodeGraph(g.Encoded)
		g.failing = g.graph.Failing()
	})
	return g.graph
}

// CanFail reports whether the graph, once decoded, can still decline at pc.
func (g *Graph) CanFail(pc int) bool { return g.failing.Has(pc) }

// Analyze returns the graph with its liveness and loops.
func (g *Graph) Analyze() (*ir.Graph, []ir.Set, []ir.Loop) {
	g.onceAll.Do(func() { g.live, g.loops = g.Decode().Liveness(), g.graph.Loops() })
	return g.graph, g.live, g.loops
}

// Commits reports whether a specialization can no longer decline once it gets to in.
func (s *Set) Commits(in *ir.Instr) bool {
	switch in.Op {
	case ir.Store, ir.Alloc, ir.Return, ir.Unbound, ir.Invoke:
		return true
	case ir.CallGo:
		h := &s.Helpers[in.Imm]
		return h.List || h.Writes&^(1<<heap.AliasHeader) != 0
	}
	return false
}
