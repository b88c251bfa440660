package compile

import (
	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/js/internal/syntax"
	"github.com/porcini-vm/porcini/lang"
)

// Throughout, declares says that the names in a target are initialized, and not assigned to.

func isPattern(x syntax.Expr) bool {
	switch x.(type) {
	case *syntax.Array, *syntax.Object:
		return true
	}
	return false
}

// bindTarget stores a value that nothing in the target can change.
func (f *function) bindTarget(target syntax.Expr, declares bool, value lang.Operand) {
	f.bindElement(target, declares, func() lang.Operand { return value })
}

// bindElement evaluates a target, which may have a default, and then stores in it what fetch returns.
func (f *function) bindElement(target syntax.Expr, declares bool, fetch func() lang.Operand) {
	mark := f.b.Mark()
	var fallback syntax.Expr
	if element, ok := target.(*syntax.Assign); ok {
		target, fallback = element.Target, element.Value
	}
	var ref reference
	if !declares && !isPattern(target) {
		ref = f.reference(target, !mayAssign(fallback))
	}
	value := fetch()
	if fallback != nil {
		present := f.b.NewLabel()
		f.b.Branch(ops.OpIsUndefined, false, present, value)
		f.into(value, fallback)
		f.b.Bind(present)
	}
	switch target := target.(type) {
	case *syntax.Array:
		f.arrayPattern(target, declares, value)
	case *syntax.Object:
		f.objectPattern(target, declares, value)
	default:
		if declares {
			f.initialize(target.(*syntax.Ident).Variable, value)
		} else {
			f.set(ref, value)
		}
	}
	f.b.Release(mark)
}

// startsWithName reports whether x first reads a named property, which refuses null and undefined with a better message.
func startsWithName(x *syntax.Object) bool {
	if len(x.Properties) == 0 || x.Properties[0].Kind == syntax.SpreadProperty {
		return false
	}
	_, named := keyName(x.Properties[0].Key)
	return named
}

func (f *function) objectPattern(x *syntax.Object, declares bool, source lang.Operand) {
	f.at(x)
	if !declares || !startsWithName(x) {
		f.perform(ops.OpRequireCoercible, source)
	}
	hasRest := len(x.Properties) > 0 && x.Properties[len(x.Properties)-1].Kind == syntax.SpreadProperty
	var keys []lang.Operand
	var names []string
	for _, p := range x.Properties {
		if p.Kind == syntax.SpreadProperty {
			f.bindElement(p.Value, declares, func() lang.Operand {
				rest := f.b.NewRegister()
				f.b.Emit(ops.OpNewObject, rest, ops.ObjectSite(f.b, nil))
				if len(names) == len(keys) {
					f.perform(ops.OpCopyAll, rest, source, ops.KeyList(f.b, names))
				} else {
					f.perform(ops.OpCopyComputed, append([]lang.Operand{rest, source}, keys...)...)
				}
				return rest
			})
			return
		}
		mark, ref := f.b.Mark(), reference{node: &syntax.Index{At: *p.Key.Where()}, base: source}
		if ref.name, ref.named = keyName(p.Key); !ref.named || hasRest {
			ref.key = f.key(p.Key)
			keys = append(keys, ref.key)
		}
		if ref.named && hasRest {
			names = append(names, ref.name)
		}
		f.bindElement(p.Value, declares, func() lang.Operand {
			r := f.b.NewRegister()
			f.get(r, ref)
			return r
		})
		if !hasRest {
			f.b.Release(mark)
		}
	}
}

func (f *function) arrayPattern(x *syntax.Array, declares bool, source lang.Operand) {
	f.at(x)
	it := f.iterate(source, nil, false)
	outer := f.handler
	// step is not covered: an iterator that fails is not closed.
	step := func(dst lang.Operand, exhausted lang.Label) {
		inner := f.handler
		f.cover(outer)
		f.step(it, dst, exhausted)
		f.cover(inner)
	}
	elements := func() {
		for _, element := range x.Elements {
			f.arrayElement(element, declares, it, step)
		}
	}
	if f.onlyVariables(x.Elements, declares) {
		elements()
		f.closeIterator(it)
	} else {
		f.closing(it, true, elements)
	}
}

// onlyVariables reports whether storing to the targets can neither throw nor suspend.
func (f *function) onlyVariables(targets []syntax.Expr, declares bool) bool {
	for _, target := range targets {
		if _, isName := target.(*syntax.Ident); target != nil && (!isName || !declares && f.assignableRegister(target) == none) {
			return false
		}
	}
	return true
}

func (f *function) arrayElement(element syntax.Expr, declares bool, it iterator, step func(lang.Operand, lang.Label)) {
	exhausted, done := f.b.NewLabel(), f.b.NewLabel()
	switch x := element.(type) {
	case nil:
		step(none, exhausted)
		f.b.Jump(done)
		f.b.Bind(exhausted)
		f.finishIterator(it)
		f.b.Bind(done)
	case *syntax.Spread:
		f.bindElement(x.X, declares, func() lang.Operand {
			rest, value := f.b.NewRegister(), f.b.NewRegister()
			f.b.Emit(ops.OpNewArray, rest)
			f.b.Bind(done)
			step(value, exhausted)
			f.perform(ops.OpAppend, rest, value)
			f.b.Jump(done)
			f.b.Bind(exhausted)
			f.finishIterator(it)
			return rest
		})
	default:
		f.bindElement(x, declares, func() lang.Operand {
			value := f.b.NewRegister()
			step(value, exhausted)
			f.b.Jump(done)
			f.b.Bind(exhausted)
			f.finishIterator(it)
			f.b.Move(value, f.undefined())
			f.b.Bind(done)
			return value
		})
	}
}
