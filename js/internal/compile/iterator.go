package compile

import (
	"cmp"

	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/js/internal/syntax"
	"github.com/porcini-vm/porcini/lang"
)

// An iterator is three registers. For a plain array, source is that array and cursor an
// index. Otherwise source is the iterator, next its method and cursor undefined.
// Next is absent where there is nothing to call or close.
type iterator struct {
	source, next, cursor lang.Operand
	async                bool
}

// iterate starts to iterate over value, which messages name after x.
func (f *function) iterate(value lang.Operand, x syntax.Expr, async bool) iterator {
	it := iterator{f.b.NewRegister(), f.b.NewRegister(), f.b.NewRegister(), async}
	if async {
		f.callHelper(it.source, "asyncIteratorOf", value)
		f.b.Emit(ops.OpGetProp, it.next, it.source, f.b.String("next"))
		return it
	}
	done := f.b.NewLabel()
	f.b.Move(it.source, value)
	general := f.b.NewLabel()
	f.b.Branch(ops.OpIsPlainArray, false, general, it.source)
	f.b.Move(it.cursor, f.small(0))
	f.b.Move(it.next, f.absent())
	f.b.Jump(done)
	f.b.Bind(general)
	f.iteratorMethod(it.next, it.source, x)
	f.callValue(it.source, it.next, it.source)
	f.perform(ops.OpRequireObject, it.source, f.b.String("Result of the Symbol.iterator method is not an object"))
	f.b.Emit(ops.OpGetProp, it.next, it.source, f.b.String("next"))
	f.b.Move(it.cursor, f.undefined())
	f.b.Bind(done)
	return it
}

func (f *function) iteratorMethod(dst, value lang.Operand, x syntax.Expr) {
	missing, found := f.b.NewLabel(), f.b.NewLabel()
	f.b.Branch(ops.OpIsNullish, true, missing, value)
	f.b.Emit(ops.OpGetProp, dst, value, f.b.String(object.SymbolIterator.Text()))
	f.b.Branch(ops.OpIsNullish, false, found, dst)
	f.b.Bind(missing)
	f.throwError(object.TypeError, string(appendDescription(nil, x, 0))+" is not iterable")
	f.b.Bind(found)
}

// step puts the next value in dst, unless that is none, or else jumps.
func (f *function) step(it iterator, dst lang.Operand, exhausted lang.Label) {
	mark, done := f.b.Mark(), f.b.NewLabel()
	result, flag := f.b.NewRegister(), f.b.NewRegister()
	if !it.async {
		general := f.b.NewLabel()
		f.b.Branch(ops.OpHasElement, false, general, it.source, it.cursor)
		f.b.Emit(ops.OpGetElem, cmp.Or(dst, result), it.source, it.cursor)
		f.b.Emit(ops.OpAdd, it.cursor, it.cursor, f.small(1))
		f.b.Jump(done)
		f.b.Bind(general)
		f.b.Branch(ops.OpIsAbsent, true, exhausted, it.next)
	}
	f.b.Describe(0, "", "iterator.next")
	f.callValue(result, it.next, it.source)
	f.checkResult(it, result)
	f.b.Emit(ops.OpGetProp, flag, result, f.b.String("done"))
	f.b.Branch(ops.OpTest, true, exhausted, flag)
	if dst != none {
		f.b.Emit(ops.OpGetProp, dst, result, f.b.String("value"))
	}
	f.b.Bind(done)
	f.b.Release(mark)
}

func (f *function) checkResult(it iterator, result lang.Operand) {
	if it.async {
		f.await(result, result)
	}
	f.perform(ops.OpRequireObject, result, f.b.String("Iterator result is not an object"))
}

// finishIterator keeps an exhausted iterator so.
func (f *function) finishIterator(it iterator) {
	f.b.Move(it.next, f.absent())
	f.b.Move(it.cursor, f.undefined())
}

func (f *function) closeIterator(it iterator) {
	mark, done := f.b.Mark(), f.b.NewLabel()
	r := f.b.NewRegister()
	f.b.Branch(ops.OpIsAbsent, true, done, it.next)
	f.b.Emit(ops.OpGetProp, r, it.source, f.b.String("return"))
	f.b.Branch(ops.OpIsNullish, true, done, r)
	f.b.Describe(0, "", "iterator.return")
	f.callValue(r, r, it.source)
	f.checkResult(it, r)
	f.b.Bind(done)
	f.b.Release(mark)
}

// closing closes the iterator if body is left abruptly or, if always, in any way.
func (f *function) closing(it iterator, always bool, body func()) {
	f.cleaning(body, always, func(exception lang.Operand) {
		if exception == none {
			f.closeIterator(it)
			return
		}
		// The first exception wins.
		f.catching(func() { f.closeIterator(it) }, func(lang.Operand) {})
	})
}
