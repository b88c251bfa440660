package bytecode

import (
	"fmt"
	"slices"
	"sort"
	"sync"
)

// A Function is validated bytecode with its tables. It is immutable, and belongs to no context.
type Function struct {
	Set  *Set
	Name string
	// Source names the text that it came from, as messages show it.
	Source string
	// Register 0 holds the function, the next Params its arguments and, if it is
	// Variadic, the one after those a pack of the rest.
	Params    int
	Variadic  bool
	Registers int

	// Code has the constants that are no objects. The others are among Constants and Strings.
	Code      []uint64
	Constants []ConstantUse
	Handlers  []Handler
	Locals    []Local

	covers  []span[int32] // the innermost handler, or -1
	lines   []span[int32]
	columns []span[int32]
	notes   []span[note]
	strings []span[text] // by the word that takes each
	texts   texts

	once     sync.Once
	analysis *Analysis
}

// A ConstantUse says that word PC of the code takes the builder's constant Index.
type ConstantUse struct{ PC, Index int32 }

// A Handler takes the exceptions of the instructions that it covers.
type Handler struct {
	PC int // of its Catch
	// Finally handlers clean up and rethrow: they run only if something else catches.
	Finally bool
	// Filter, if not zero, is the register of a function that is called at the
	// throw, before any frame is left. Its result replaces the exception.
	Filter int
	Outer  int // the handler around this one, or -1
}

// A Local is a named variable. It keeps its value alive from Start up to End.
type Local struct {
	Name       string
	Register   int
	Start, End int
	// Cell says that the register holds a cell with the value.
	Cell bool
	// Lock says that the frame must release the value when it leaves the range.
	Lock bool
}

// A Note describes an operand of an instruction, for error messages.
type Note struct {
	Operand    int
	Kind, Name string
}

// A note is how a function stores a Note.
type note struct {
	operand    int32
	kind, name text
}

// A span gives a value to the code from pc on.
type span[T any] struct {
	pc    int32
	value T
}

// firstAfter returns the index of the first span that starts after pc.
func firstAfter[T any](spans []span[T], pc int) int {
	return sort.Search(len(spans), func(i int) bool { return int(spans[i].pc) > pc })
}

func lookup(spans []span[int32], pc, none int) int {
	if i := firstAfter(spans, pc); i > 0 {
		return int(spans[i-1].value)
	}
	return none
}

// Line returns the source line of the instruction at pc, or zero.
func (f *Function) Line(pc int) int { return lookup(f.lines, pc, 0) }

// Column returns the source column of the instruction at pc, or zero.
func (f *Function) Column(pc int) int { return lookup(f.columns, pc, 0) }

// Lines returns the lines that have instructions, in order.
func (f *Function) Lines() []int {
	lines := make([]int, len(f.lines))
	for i, s := range f.lines {
		lines[i] = int(s.value)
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// Strip drops the lines and notes of f, and gives each local that has one the given name. No context may have loaded f yet.
func (f *Function) Strip(name string) {
	f.lines, f.notes = nil, nil
	for i := range f.Locals {
		if f.Locals[i].Name != "" {
			f.Locals[i].Name = name
		}
	}
}

// HandlerAt returns the innermost handler that covers pc, or nil.
func (f *Function) HandlerAt(pc int) *Handler { return f.handler(lookup(f.covers, pc, -1)) }

// Outer returns the handler around h, or nil.
func (f *Function) Outer(h *Handler) *Handler { return f.handler(h.Outer) }

// CatcherAt returns the innermost handler at pc that is no finally handler, or nil.
func (f *Function) CatcherAt(pc int) *Handler {
	h := f.HandlerAt(pc)
	for h != nil && h.Finally {
		h = f.Outer(h)
	}
	return h
}

func (f *Function) handler(i int) *Handler {
	if i < 0 {
		return nil
	}
	return &f.Handlers[i]
}

// Note returns the description of an operand of the instruction at pc.
func (f *Function) Note(pc, operand int) (Note, bool) {
	for i := firstAfter(f.notes, pc) - 1; i >= 0 && int(f.notes[i].pc) == pc; i-- {
		if n := f.notes[i].value; int(n.operand) == operand {
			return Note{operand, f.texts.get(n.kind), f.texts.get(n.name)}, true
		}
	}
	return Note{}, false
}

// Strings yields each word of the code that takes a string, with that string.
func (f *Function) Strings(yield func(pc int, s string) bool) {
	for _, s := range f.strings {
		if !yield(int(s.pc), f.texts.get(s.value)) {
			return
		}
	}
}

// Instrs yields the instructions of f.
func (f *Function) Instrs(yield func(Instr) bool) {
	for pc := 0; pc < len(f.Code); {
		in := f.Set.Decode(f.Code, pc)
		if !yield(in) {
			return
		}
		pc = in.Next()
	}
}

// Size estimates the bytes that f takes in Go's heap.
func (f *Function) Size() int {
	// The analysis has two sets of registers for each instruction, which takes about two words.
	analysis := len(f.Code) * (32 + f.Registers/8)
	if f.IsUnwieldy() {
		analysis = 0
	}
	return 512 + analysis + 8*f.flatWords() + 48*(len(f.texts.long)+len(f.Locals)+len(f.Handlers))
}

// Describe names f and the position of the instruction at pc.
func (f *Function) Describe(pc int) string {
	return fmt.Sprintf("%s (%s:%d)", f.Name, f.Source, f.Line(pc))
}

// OpcodeAt returns the opcode that the builder was given for the instruction at pc.
func (f *Function) OpcodeAt(pc int) Opcode { return f.Set.Plain(Opcode(f.Code[pc])) }
