package compiler

import (
	"fmt"
	"slices"

	"github.com/porcini-vm/porcini/internal/bytecode"
	"github.com/porcini-vm/porcini/internal/code"
	"github.com/porcini-vm/porcini/internal/heap"
	"github.com/porcini-vm/porcini/internal/ir"
)

// Sizes count the nodes that evaluation places.
const (
	// inlineBudget is the size of a compilation beyond which only tiny functions are inlined.
	inlineBudget = 1500
	tinySize     = 40
	maxInlined   = 600
	// The size of a function that has not been evaluated is estimated by its instructions, and the further entries of their caches.
	nodesPerInstr = 4
	nodesPerEntry = 8

	maxInlineDepth = 12
	// maxRecursion is how often a function can be inlined into itself.
	maxRecursion = 1
	// maxRecursive bounds the size of one that is. Each of its calls multiplies that.
	maxRecursive = 150
	// rareCall is the frequency below which a call is not worth inlining.
	rareCall = 0.02
)

// sizeOf returns the size that g had when it was last evaluated, or else an estimate from its sites that have run.
func (e *evaluator) sizeOf(g *unitGraph) int {
	if g.evaluated {
		return g.size
	}
	size := g.analysis.Instrs / 4
	for in := range g.fn.Instrs {
		if in.Words = g.words[in.PC:]; in.State() != 0 || in.Opcode.IsCall() && !in.Cache(0).IsNil() {
			size += nodesPerInstr + nodesPerEntry*max(e.countEntries(&in)-1, 0)
		}
	}
	return size
}

// countEntries returns the entries in all the caches of an operation.
func (e *evaluator) countEntries(in *bytecode.Instr) (n int) {
	for i := 0; i < in.Op.Caches && !in.Opcode.IsCall(); i++ {
		for v := in.Cache(i); !v.IsNil(); v = bytecode.NextEntry(e.null, v) {
			n++
		}
	}
	return n
}

func (e *evaluator) shouldInline(c *call, st *state, unit uint32) bool {
	recursion := 0
	for fr := c.site.frame; fr != nil; fr = fr.inliner {
		if fr.unit == unit {
			recursion++
		}
	}
	if e.Host.Function(unit).IsUnwieldy() {
		return false
	}
	g := e.graphOf(unit)
	size, frequency := e.sizeOf(g), e.frequency(st)
	// What is passed a virtual object or a known function gains the most.
	gains := slices.ContainsFunc(st.vars[c.callee:], func(id ir.ID) bool { return e.virtualIn(id) != 0 })
	limit := int(maxInlined * min(0.25+frequency, 1))
	if gains {
		limit *= 2
	}
	why := ""
	switch {
	case e.modest:
		why = "the caller is too large"
	case e.Host.IsCautious(unit):
		why = "its profile is no guide"
	case c.spreads:
		why = "the number of arguments is not known"
	case c.site.frame.depth >= maxInlineDepth:
		why = "calls are nested too deeply"
	case recursion > maxRecursion, recursion > 0 && size > maxRecursive:
		why = "it is recursive"
	case frequency < rareCall:
		why = "the call is rare"
	case size <= tinySize && e.counts.placed < 2*inlineBudget:
	case size > limit:
		why = "it is too large"
	case e.counts.placed+size > inlineBudget:
		why = "the caller's budget is spent"
	case e.economizes():
		why = "time is short"
	}
	switch {
	case e.Trace == nil:
	case why != "":
		e.tracef(c, unit, "not inlined, as %s (size %d, frequency %.2f)", why, size, frequency)
	case g.evaluated:
		e.tracef(c, unit, "inlined from its cached graph (size %d, frequency %.2f)", size, frequency)
	default:
		e.tracef(c, unit, "inlined (size %d, frequency %.2f)", size, frequency)
	}
	return why == ""
}

func (e *evaluator) inline(c *call, st *state, unit uint32) {
	from, pc := c.site.frame, c.site.in.PC
	values := slices.Clone(st.vars[c.callee:])
	fr := e.newFrame(unit, from.end(), code.Pos(c.site.pos()))
	fr.inliner, fr.depth, fr.path = from, from.depth+1, (from.path+uint64(pc)+1)*0x9E3779B97F4A7C15
	if st.resize(fr.base); c.tail {
		fr.caller, fr.callerPC, fr.returned = from.caller, from.callerPC, from.returned
		clear(st.vars[from.base:])
	} else {
		fr.caller, fr.callerPC = from, pc
		fr.returned = func(st *state, result ir.ID) {
			st.resize(from.end())
			c.done(st, result)
		}
		st.keepLive(from.base, from.fn.Registers, from.liveDuring(pc))
	}
	given := min(len(values), 1+fr.fn.Params)
	st.push(values[:given]...)
	if fr.fn.Variadic {
		for len(st.vars) <= fr.base+fr.fn.Params {
			st.push(e.value(heap.Nil()))
		}
		if rest := values[given:]; len(rest) == 1 && e.kindsOf(st, rest[0]) != 1<<heap.KindPack {
			// An argument is no pack. Without this fact, a helper that hands it on could not tell how many it has.
			e.addFact(st, rest[0], heap.AnyKind&^(1<<heap.KindPack), anyInt)
		}
		st.push(e.pack(st, values[given:]))
	}
	before := e.counts.placed
	fr.general = !slices.ContainsFunc(values[1:], func(id ir.ID) bool { return e.isConstant(id) || e.virtualIn(id) != 0 }) && e.virtualIn(values[0]) == 0
	e.countStep(st)
	fr.start(st)
	fr.finished(e.counts.placed - before)
}

// pack returns values as one.
func (e *evaluator) pack(st *state, values []ir.ID) ir.ID {
	switch len(values) {
	case 0:
		return e.value(heap.Tag(heap.KindPack, code.EmptyPack))
	case 1:
		return values[0]
	}
	pack := e.allocate(st, e.integer((1+len(values))*heap.Word))
	set := func(alias heap.Alias, offset int, size uint8, v ir.ID) {
		e.store(st, address{ref: pack, offset: int32(offset), alias: alias, size: size}, v, false)
	}
	set(heap.AliasHeader, 0, 4, e.integer(int(heap.Header(heap.KindPack, heap.FormatValues, 0))))
	set(heap.Immutable, heap.UpperOffset, 4, e.integer(len(values)))
	for i, v := range values {
		set(heap.Immutable, (1+i)*heap.Word, heap.Word, v)
	}
	return e.box(st, ir.BoxRef, int64(heap.KindPack), pack)
}

func (e *evaluator) tracef(c *call, unit uint32, format string, args ...any) {
	e.trace = append(e.trace, fmt.Sprintf("%s in %s: %s", e.Host.Name(unit), c.site.frame.fn.Describe(c.site.in.PC), fmt.Sprintf(format, args...)))
}
