package compile

import (
	"slices"

	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/js/internal/syntax"
	"github.com/porcini-vm/porcini/lang"
)

// maxBatch bounds the values that wait in registers for one instruction.
const maxBatch = 64

func (f *function) array(dst lang.Operand, elements []syntax.Expr) {
	n := min(len(elements), maxBatch)
	if first := slices.IndexFunc(elements[:n], isSpread); first >= 0 {
		n = first
	}
	r, start := dst, len(f.pending)
	if n < len(elements) {
		r = f.work(dst)
	}
	mark := f.b.Mark()
	f.push(r)
	f.list(elements[:n])
	f.b.Emit(ops.OpNewArray, f.pop(start)...)
	for _, element := range elements[n:] {
		f.b.Release(mark)
		switch element := element.(type) {
		case nil:
			f.perform(ops.OpAppend, r, f.absent())
		case *syntax.Spread:
			source := f.operand(element.X)
			f.at(element)
			f.perform(ops.OpAppendAll, r, source)
		default:
			f.perform(ops.OpAppend, r, f.operand(element))
		}
	}
	f.b.Release(mark)
	f.b.Move(dst, r)
}

// leadingProperties returns the first properties of x, as far as the object can be made with them.
func leadingProperties(x *syntax.Object) (keys []string, values []syntax.Expr) {
	for _, p := range x.Properties {
		name, ok := keyName(p.Key)
		if !ok || p.Computed || p.Kind > syntax.MethodProperty || x.Home != nil || len(keys) == maxBatch || slices.Contains(keys, name) {
			break
		}
		keys, values = append(keys, name), append(values, p.Value)
	}
	return keys, values
}

func (f *function) object(dst lang.Operand, x *syntax.Object) {
	keys, values := leadingProperties(x)
	r, start := dst, len(f.pending)
	if len(keys) < len(x.Properties) {
		r = f.work(dst)
	}
	outer := f.enter(x.Scope)
	mark := f.b.Mark()
	f.push(r, ops.ObjectSite(f.b, keys))
	f.list(values)
	f.b.Emit(ops.OpNewObject, f.pop(start)...)
	if x.Home != nil {
		f.initialize(x.Home, r)
	}
	for i := len(keys); i < len(x.Properties); i++ {
		f.b.Release(mark)
		f.property(r, &x.Properties[i])
	}
	f.leave(outer)
	f.b.Move(dst, r)
}

func (f *function) property(o lang.Operand, p *syntax.Property) {
	switch p.Kind {
	case syntax.SpreadProperty:
		f.perform(ops.OpCopyAll, o, f.operand(p.Value), f.undefined())
	case syntax.ProtoProperty:
		f.perform(ops.OpSetLiteralPrototype, o, f.operand(p.Value))
	case syntax.GetterProperty, syntax.SetterProperty:
		f.method(o, p, ops.Enumerable)
	default:
		if name, ok := keyName(p.Key); ok && !p.Computed {
			f.perform(ops.OpDefineProp, o, f.b.String(name), f.operand(p.Value))
			return
		}
		key := f.key(p.Key)
		needsName := !p.HasStaticName() && (p.Kind == syntax.MethodProperty || syntax.IsAnonymous(p.Value))
		f.perform(ops.OpDefineElem, o, key, f.named(p.Value, key, needsName, ""))
	}
}

// key evaluates x and converts it to a property key.
func (f *function) key(x syntax.Expr) lang.Operand {
	if s, ok := x.(*syntax.String); ok {
		return f.text(s.Value)
	}
	r := f.b.NewRegister()
	value := f.operandIn(r, x)
	f.at(x)
	f.b.Emit(ops.OpToKey, r, value)
	return r
}

// named evaluates x. If it needs a name, it is a function or a class, and gets that of key.
func (f *function) named(x syntax.Expr, key lang.Operand, needsName bool, prefix string) lang.Operand {
	if !needsName {
		return f.operand(x)
	}
	r := f.b.NewRegister()
	if class, ok := x.(*syntax.Class); ok {
		f.class(r, class, key)
	} else {
		f.into(r, x)
		f.perform(ops.OpNameFunction, r, key, f.b.String(prefix))
	}
	return r
}

// method defines a method or an accessor of o.
func (f *function) method(o lang.Operand, p *syntax.Property, flags int) {
	prefix := ""
	switch p.Kind {
	case syntax.GetterProperty:
		prefix, flags = "get ", flags|ops.Getter
	case syntax.SetterProperty:
		prefix, flags = "set ", flags|ops.Setter
	}
	key := f.key(p.Key)
	f.perform(ops.OpDefineMethod, o, key, f.named(p.Value, key, !p.HasStaticName(), prefix), f.small(flags))
}

func (f *function) template(dst lang.Operand, x *syntax.Template) {
	r, start := f.work(dst), len(f.pending)
	mark := f.b.Mark()
	f.push(r)
	for i, part := range x.Parts {
		if part.Cooked != "" || len(x.Parts) == 1 {
			f.push(f.text(part.Cooked))
		}
		if len(f.pending)-start > maxBatch {
			f.b.Emit(ops.OpTemplate, f.pop(start)...)
			f.b.Release(mark)
			f.push(r, r)
		}
		if i < len(x.Exprs) {
			s := f.b.NewRegister()
			value := f.operandIn(s, x.Exprs[i])
			f.at(x.Exprs[i])
			f.b.Emit(ops.OpToString, s, value)
			f.push(s)
		}
	}
	args := f.pop(start)
	if args[0] = dst; len(args) == 2 {
		f.b.Move(dst, args[1])
	} else {
		f.b.Emit(ops.OpTemplate, args...)
	}
}

func (f *function) templateObject(x *syntax.TemplateObject) lang.Operand {
	cooked, raw := make([]*string, len(x.Parts)), make([]string, len(x.Parts))
	for i := range x.Parts {
		part := &x.Parts[i]
		if raw[i] = part.Raw; !part.Invalid {
			cooked[i] = &part.Cooked
		}
	}
	return ops.TemplateObject(f.b, cooked, raw)
}

func (f *function) regExp(dst lang.Operand, x *syntax.RegExp) {
	site := f.b.Lazy(func(t *lang.Thread) lang.Value { return t.NewArray(1).Value() })
	f.at(x)
	f.callHelper(dst, "regExpLiteral", site, f.text(x.Pattern), f.text(x.Flags))
}
