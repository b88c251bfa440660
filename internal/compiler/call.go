package compiler

import (
	"slices"

	"github.com/porcini-vm/porcini/internal/bytecode"
	"github.com/porcini-vm/porcini/internal/code"
	"github.com/porcini-vm/porcini/internal/heap"
	"github.com/porcini-vm/porcini/internal/ir"
)

// maxSpread bounds the values of a known pack that become arguments of their own.
const maxSpread = 32

// A call is a guest call being evaluated. Its callee and then its arguments are the last variables of the state.
type call struct {
	site   *site
	callee int
	argc   int
	// spreads says that the last argument may be a pack of unknown length.
	spreads bool
	tail    bool
	done    func(st *state, result ir.ID)
}

func (c *call) args(st *state) []ir.ID { return st.vars[c.callee+1:] }

// flags returns the profile of a call instruction. An operation's call has none, and may have any callee.
func (c *call) flags() uint16 {
	if !c.site.in.Opcode.IsCall() {
		return bytecode.Megamorphic
	}
	return *c.site.in.Flags()
}

func (fr *frame) callInstr(s *site, st *state) {
	in := s.in
	if in.Cache(0).IsNil() && *in.Flags()&bytecode.Megamorphic == 0 && !fr.Cautious {
		fr.deopt(s, st, code.Unreached)
		return
	}
	c := &call{site: s, callee: len(st.vars), argc: fr.pushOperands(in, st) - 1, tail: in.Opcode.IsTailCall()}
	complete := func(st *state, result ir.ID) { fr.complete(s, st, []ir.ID{result}) }
	switch {
	case c.tail:
		c.done = fr.leave
	case *in.Flags()&bytecode.KeepAll != 0 || !fr.analysis.Live(in.Next()).Has(in.Result(0)):
		c.done = complete
	default:
		c.done = func(st *state, results ir.ID) {
			if fr.kindsOf(st, results)>>heap.KindPack&1 == 0 {
				complete(st, results)
			} else {
				fr.builtin(s, st, s.set.First, nil, complete, results)
			}
		}
	}
	if !in.Opcode.Spreads() || fr.unpack(c, st) {
		fr.call(c, st)
	}
}

// unpack turns the last argument into the values that it packs, if it can tell them. It reports false if st has ended.
func (e *evaluator) unpack(c *call, st *state) bool {
	last := st.vars[len(st.vars)-1]
	isPack := e.hasKind(st, last, 1<<heap.KindPack)
	packed, known := e.decide(st, isPack)
	switch {
	case known && !packed:
	case known:
		pack := e.pure(st, ir.UnboxRef, ir.Ref, 0, last, 0)
		n, ok := e.bits(e.loadAt(st, ir.Int, heap.Immutable, 4, pack, heap.UpperOffset))
		if c.spreads = !ok || n > maxSpread; !c.spreads {
			st.resize(len(st.vars) - 1)
			for i := range int(n) {
				st.push(e.loadAt(st, ir.Value, heap.Immutable, heap.Word, pack, (i+1)*heap.Word))
			}
			c.argc += int(n) - 1
		}
	case c.flags()&bytecode.SawPack == 0 && !e.Cautious:
		return e.guard(c.site, st, isPack, false, code.SpreadArgument)
	default:
		c.spreads = true
	}
	return true
}

// call finds out what it can of the callee: from the code, or else from the profile.
func (e *evaluator) call(c *call, st *state) {
	s, flags := c.site, c.flags()
	callee := e.refine(st, st.vars[c.callee])
	st.vars[c.callee] = callee
	if flags&bytecode.Megamorphic == 0 && !s.in.Cache(0).IsNil() {
		e.callProfiled(c, st)
		return
	}
	if flags&bytecode.SawMethod != 0 || e.kindsOf(st, callee) == 1<<heap.KindMethod {
		var method *state
		if method, st = e.split(st, e.hasKind(st, callee, 1<<heap.KindMethod), even); method != nil {
			e.callMethod(c, method, e.knownUnit(method, callee))
		}
		if e.pos = s.pos(); st == nil {
			return
		}
	}
	st, other := e.split(st, e.hasKind(st, callee, 1<<heap.KindFunction), 1-unlikely)
	if other != nil {
		e.callOther(c, other)
	}
	if st != nil {
		e.callUnit(c, st, e.knownUnit(st, callee))
	}
}

// callProfiled guards that the callee is one of the targets that the site has seen.
func (e *evaluator) callProfiled(c *call, st *state) {
	s, callee := c.site, st.vars[c.callee]
	kind, proceed := heap.KindFunction, e.callUnit
	if c.flags()&bytecode.SawMethod != 0 {
		kind, proceed = heap.KindMethod, e.callMethod
	}
	if !e.guard(s, st, e.hasKind(st, callee, 1<<kind), true, code.CallTarget) {
		return
	}
	if known := e.knownUnit(st, callee); known != 0 {
		proceed(c, st, known)
		return
	}
	unit, target := e.unitOf(st, callee), heap.Offset(s.in.Cache(0))
	if second := s.in.Cache(1); !second.IsNil() {
		var first *state
		if first, st = e.split(st, e.equal(st, unit, e.reference(target)), even); first != nil {
			proceed(c, first, target)
		}
		target, e.pos = heap.Offset(second), s.pos()
	}
	if st != nil && e.guard(s, st, e.equal(st, unit, e.reference(target)), true, code.CallTarget) {
		proceed(c, st, target)
	}
}

// callMethod calls a method of the given unit, or of any: through its language's entrance, or else with a nil receiver.
func (e *evaluator) callMethod(c *call, st *state, unit uint32) {
	through := *c
	through.argc++
	if entrance, ok := e.Host.Entrance(c.site.frame.fn.Set); ok {
		function := e.value(entrance)
		st.vars = slices.Insert(st.vars, c.callee, function)
		e.callUnit(&through, st, e.knownUnit(st, function))
		return
	}
	method := e.pure(st, ir.UnboxRef, ir.Ref, 0, st.vars[c.callee], 0)
	st.vars[c.callee] = e.pure(st, ir.BoxRef, ir.Value, int64(heap.KindFunction), method, 0)
	st.vars = slices.Insert(st.vars, c.callee+1, e.value(heap.Nil()))
	e.callUnit(&through, st, unit)
}

// knownUnit returns the unit of a function or a method, or zero if that is not known.
func (e *evaluator) knownUnit(st *state, function ir.ID) uint32 {
	if off, ok := e.bits(e.refine(st, e.unitOf(st, function))); ok {
		return uint32(off)
	}
	return 0
}

func (e *evaluator) unitOf(st *state, function ir.ID) ir.ID {
	return e.loadAt(st, ir.Ref, heap.Immutable, 4, e.pure(st, ir.UnboxRef, ir.Ref, 0, function, 0), heap.UpperOffset)
}

// callOther calls what is no function: through the language's operation Callable if it has one, and otherwise through Go.
func (e *evaluator) callOther(c *call, st *state) {
	throughGo := func(st *state) {
		if c.tail {
			// Only the interpreter can both keep the frame for an error, and leave it for a call.
			e.deopt(c.site, st, code.Interpreted)
		} else {
			e.emitCall(c, st, ir.AnyCallee)
		}
	}
	if c.site.set.Callable == 0 || c.flags()&bytecode.SawOther == 0 {
		throughGo(st)
		return
	}
	through := *c
	through.argc++
	e.builtin(c.site, st, c.site.set.Callable, throughGo, func(st *state, function ir.ID) {
		st.vars = slices.Insert(st.vars, c.callee, function)
		e.callUnit(&through, st, e.knownUnit(st, function))
	}, st.vars[c.callee])
}

// callUnit calls a function of the given unit, or of any if that is zero.
func (e *evaluator) callUnit(c *call, st *state, unit uint32) {
	e.pos = c.site.pos()
	stays := *c
	stays.tail = false
	if unit != 0 && e.object(unit).Load16(heap.Immutable, bytecode.UnitFlags)&bytecode.UnitLazy != 0 {
		unit = 0
	}
	switch {
	case unit == 0 && c.tail:
		// A native callee leaves its caller's frame in place, as in the interpreter.
		flags := e.loadAt(st, ir.Int, heap.Immutable, 1, e.unitOf(st, st.vars[c.callee]), bytecode.UnitFlags)
		guest, native := e.split(st, e.equal(st, e.pure(st, ir.And, ir.Int, 0, flags, e.integer(bytecode.UnitNative)), e.integer(0)), 0.9)
		if guest != nil {
			e.emitCall(c, guest, 0)
		}
		if native != nil {
			e.emitCall(&stays, native, 0)
		}
	case unit == 0:
		e.emitCall(c, st, 0)
	case e.Host.Function(unit) == nil:
		e.callNative(&stays, st, unit)
	case e.shouldInline(c, st, unit):
		e.inline(c, st, unit)
	default:
		e.emitCall(c, st, int64(unit))
	}
}

func (e *evaluator) callNative(c *call, st *state, unit uint32) {
	in := c.site.in
	set, op := e.Host.Inline(unit, c.argc)
	if op == nil || c.spreads || !in.Opcode.IsCall() {
		e.emitCall(c, st, int64(unit))
		return
	}
	// A site has the profile of its first callee. Any other, as in a helper that calls what it is given, gets every specialization.
	active, mayDecline := uint16(bytecode.SpecBits), true
	if heap.Offset(in.Cache(0)) == unit {
		active, mayDecline = in.State(), c.flags()&bytecode.InlineFailed != 0
	}
	if active&bytecode.SpecBits == 0 {
		e.emitCall(c, st, int64(unit))
		return
	}
	end := ending{cause: code.Builtin, done: func(st *state, results []ir.ID) {
		st.resize(c.site.frame.end())
		c.done(st, results[0])
	}}
	if mayDecline {
		declined := &flow{program: fallback(func(st *state) { e.emitCall(c, st, int64(unit)) })}
		end.declined = func(st *state) { declined.goTo(0, st) }
		e.flows = append(e.flows, declined)
		defer func() {
			e.walkRange(declined, 0, 0, nil)
			e.flows = e.flows[:len(e.flows)-1]
		}()
	}
	e.apply(&site{c.site.frame, in, set}, st, op, active, c.argc, end)
}

// A fallback is a program of one step, for paths to meet before they take it.
type fallback func(st *state)

func (f fallback) step(_ int, st *state)                { f(st) }
func (fallback) prepare(_ int, paths []*state) []*state { return paths }

// emitCall makes the call in machine code. Target is the callee's unit, or what ir.Call says.
func (e *evaluator) emitCall(c *call, st *state, target int64) {
	e.pos = c.site.pos()
	for i := c.callee; i < len(st.vars); i++ {
		e.escape(st, st.vars[i])
	}
	if !c.spreads {
		args := []ir.ID{0, e.integer(c.argc)}
		for i, id := range c.args(st) {
			if i >= code.RegisterArguments {
				e.passInMemory(st, i, id)
			} else {
				args = append(args, e.use(st, id))
			}
		}
		e.finishCall(c, st, target, args)
		return
	}
	fixed := c.argc - 1
	for i, id := range c.args(st)[:fixed] {
		e.passInMemory(st, i, id)
	}
	var paths []*state
	e.builtin(c.site, st, c.site.set.Spread, nil, func(st *state, argc ir.ID) {
		st.push(argc)
		paths = append(paths, st)
	}, e.value(heap.Small(fixed)), c.args(st)[fixed])
	if len(paths) == 0 {
		return
	}
	st = e.merge(paths)
	args := []ir.ID{0, e.pure(st, ir.UnboxSmall, ir.Int, 0, st.vars[len(st.vars)-1], 0)}
	for i := range code.RegisterArguments {
		args = append(args, e.load(st, ir.Value, e.argument(i)))
	}
	e.finishCall(c, st, target, args)
}

func (e *evaluator) finishCall(c *call, st *state, target int64, args []ir.ID) {
	fr := c.site.frame
	args[0] = e.use(st, st.vars[c.callee])
	switch {
	case !c.tail:
		e.opaque(fr, c.site.in.PC, st, ir.Node{Op: ir.Call, Imm: target}, args, c.done)
	case fr.caller == nil:
		e.place(st, ir.Node{Op: ir.TailCall, Imm: target}, args...)
	default:
		e.opaque(fr.caller, fr.callerPC, st, ir.Node{Op: ir.Call, Imm: target}, args, fr.returned)
	}
}
