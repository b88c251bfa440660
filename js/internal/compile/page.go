package compile

import (
	"slices"

	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/js/internal/syntax"
	"github.com/porcini-vm/porcini/lang"
)

// A frame has only so many registers, and a closure so many captures. What a generated file has beyond those lies in
// pages. A page is a closure that is never called, so the operations on captures serve for it.
const (
	// directCaptures is how many a closure has itself. The pages with the rest follow them.
	directCaptures = 4096
	pageSize       = 2048
)

// A slot is one capture of the closure in a register.
type slot struct {
	closure lang.Operand
	index   int
}

// pageOf returns the capture that is the page of capture i, which is not direct, and the index there.
func pageOf(i int) (page, index int) {
	i -= directCaptures
	return directCaptures + i/pageSize, i % pageSize
}

// slotOf returns where v is, which is not in a register. That may take a new one.
func (f *function) slotOf(v *syntax.Variable) slot {
	if s, ok := f.paged[v]; ok {
		return s
	}
	i := f.captures[v]
	if i < directCaptures {
		return slot{f.self, i}
	}
	page, index := pageOf(i)
	r := f.b.NewRegister()
	f.b.Emit(ops.OpGetCapture, r, f.self, f.small(page))
	return slot{r, index}
}

// readSlot applies op to the slot of v.
func (f *function) readSlot(op lang.Opcode, dst lang.Operand, v *syntax.Variable) {
	mark := f.b.Mark()
	s := f.slotOf(v)
	f.b.Emit(op, dst, s.closure, f.small(s.index))
	f.b.Release(mark)
}

// newPages returns the new registers of pages with what holder gives for each variable.
func (f *function) newPages(variables []*syntax.Variable, holder func(*syntax.Variable) lang.Operand) (pages []lang.Operand) {
	if len(variables) == 0 {
		return nil
	}
	empty := f.newFunction(&syntax.Function{Scope: new(syntax.Scope)}, 1, false)
	empty.b.Return(empty.blank)
	root, _ := empty.finish() // It is too small to fail.
	unit := f.b.Function(root)
	for chunk := range slices.Chunk(variables, pageSize) {
		page := f.b.NewRegister()
		args := append(make([]lang.Operand, 0, 2+len(chunk)), page, unit)
		for _, v := range chunk {
			args = append(args, holder(v))
		}
		f.b.Emit(ops.OpNewClosure, args...)
		f.b.Release(page + 1)
		pages = append(pages, page)
	}
	return pages
}

// pageVariables makes the cells of the variables of s that get no register.
func (f *function) pageVariables(s *syntax.Scope) {
	var variables []*syntax.Variable
	for _, v := range s.Variables {
		if f.isPaged(v) {
			variables = append(variables, v)
		}
	}
	pages := f.newPages(variables, func(v *syntax.Variable) lang.Operand {
		r := f.b.NewRegister()
		f.b.Emit(ops.OpNewCell, r, f.firstValue(v, r))
		return r
	})
	for i, v := range variables {
		if f.paged == nil {
			f.paged = make(map[*syntax.Variable]slot, len(variables))
		}
		f.paged[v] = slot{pages[i/pageSize], i % pageSize}
	}
}

// isPaged reports whether v belongs in a page of the frame. Those of a module are among its captures.
func (f *function) isPaged(v *syntax.Variable) bool {
	return v.Crowded && f.node.Kind != syntax.ModuleCode
}

// Load makes a function of root. The given values are its captures from 1 on.
func Load(t *lang.Thread, root *lang.Root, captures ...lang.Value) lang.Value {
	all := append(make([]lang.Value, 0, 4), lang.Nil())
	all = append(all, captures...)
	if len(all) <= directCaptures {
		return t.Load(root, all...).Box(lang.KindMethod)
	}
	model, direct := t.Load(root), slices.Clone(all[:directCaptures])
	for chunk := range slices.Chunk(all[directCaptures:], pageSize) {
		direct = append(direct, t.Reload(model, chunk...).Value())
	}
	return t.Reload(model, direct...).Box(lang.KindMethod)
}

// SetCapture replaces capture i of a function that has not run, so that nothing relies on its captures yet.
func SetCapture(t *lang.Thread, f lang.Function, i int, v lang.Value) {
	if i >= directCaptures {
		page, index := pageOf(i)
		f, i = lang.Function{Ref: t.Follow(f.Capture(page))}, index
	}
	f.Store(lang.AliasStorage, lang.Captures+i*lang.Word, v)
}
