package ops

import (
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/shape"
)

// nameOf returns the key that v is, if that is surely no index.
func nameOf(t *thread, v value) (lang.String, bool) {
	name := lang.String{Ref: t.Follow(v)}
	switch {
	case v.Is(object.KindText):
		name = object.Text{Ref: name.Ref}.Canonical(t)
	case !v.In(1<<lang.KindString | 1<<lang.KindSymbol):
		return name, false
	}
	return name, name.At(0)-'0' > 9 || !object.IsIndexName(name)
}

// lookUp returns what o or its prototypes store for key, or Absent. It declines where they may do more than store it.
func lookUp(t *thread, o object.Object, key lang.String) (value, bool) {
	for ; !o.IsNull(); o = o.Parent() {
		if o.Intercepts(t, named(key.Value())) {
			return lang.Nil(), false
		}
		if v := o.Named(t, key); !v.Is(lang.KindAbsent) {
			return v, true
		}
		if key.Len() == len("length") && o.Class() == object.ClassArray && key.Equal(object.NameLength.String(t)) {
			return lang.Small(o.Length()), true
		}
	}
	return lang.Absent(), true
}

// holderOf returns the object with the properties of v, if there is one yet.
func holderOf(t *thread, v value) (object.Object, bool) {
	if v.Is(object.KindObject) {
		return object.Of(t, v), true
	}
	if !v.Is(lang.KindMethod) {
		return object.None(t), false
	}
	o := object.AsFunction(t, v).Holder()
	return o, !o.IsNull()
}

//porcini:op GetProp
func getUncached(t *thread, receiver value, key lang.String) (lang.Tail, bool) {
	o, ok := holderOf(t, receiver)
	if !ok {
		return lang.Tail{}, false
	}
	v, ok := lookUp(t, o, key)
	if !ok {
		return getByTrap(t, o, key)
	}
	return read(t, object.OrUndefined(v), receiver)
}

// read ends an operation with what a property stores or, for an accessor, with the call of its getter.
func read(t *thread, v, receiver value) (lang.Tail, bool) {
	if !v.Is(object.KindAccessor) {
		return lang.Done(v), true
	}
	getter := object.AsAccessor(t, v).Getter()
	if !getter.Is(lang.KindMethod) {
		return lang.Tail{}, false
	}
	return t.Invoke1(object.AsFunction(t, getter).Raw(), receiver), true
}

//porcini:op GetProp
//porcini:boundary
func getPropAny(t *thread, o, key value) lang.Tail { return object.GetTail(t, o, named(key)) }

//porcini:op GetElem
func getByName(t *thread, o object.Object, key value) (value, bool) {
	name, ok := nameOf(t, key)
	if !ok {
		return lang.Nil(), false
	}
	v, ok := lookUp(t, o, name)
	return object.OrUndefined(v), ok && !v.Is(object.KindAccessor)
}

//porcini:op GetElem
//porcini:boundary
func getElemAny(t *thread, o, key value) lang.Tail {
	if o.In(object.NullishKinds) && object.IsObject(key) {
		return requireCoercible(t, o)
	}
	kept, keptKey := t.Keep(o), t.Keep(key)
	object.ReserveFlat(t, o)
	k := object.ToKey(t, keptKey.Get())
	return object.GetTail(t, kept.Release(), k)
}

//porcini:op SetProp
func setUncached(t *thread, o object.Object, key lang.String, v, _ value) bool {
	return store(t, o, key, v, false)
}

// store takes the writes that need no new shape or table, and break no assumption.
func store(t *thread, o object.Object, key lang.String, v value, computed bool) bool {
	s, table, hash := o.Shape(), o.Hash(), key.Hash()
	dictionary := s.Has(shape.Dictionary)
	if s.Has(shape.Watched|object.Exotic) || dictionary && !o.Notes().IsNull() {
		return false
	}
	if !dictionary {
		table = s.Table(t)
	}
	if e := table.FindString(key, hash); e != 0 && dictionary {
		table.SetValue(e, object.Stored(v))
		return true
	} else if e != 0 {
		p := shape.PropertyOf(table.Value(e))
		if p.Attributes()&(object.ReadOnly|object.IsAccessor) != 0 {
			return false
		}
		o.SetAt(p.Slot(), v)
		return true
	}
	if s.Has(object.NotExtensible) || o.Class() == object.ClassArray || dictionary && table.IsFull() {
		return false
	}
	if inherited, ok := lookUp(t, o.Parent(), key); !ok || !inherited.Is(lang.KindAbsent) {
		return false
	}
	if dictionary {
		table.Add(key.Value(), hash, object.Stored(v))
		return true
	}
	next := s.Successor(t, key, 0, o.Size())
	if next.IsNull() || computed && !object.MayFollow(t, s) {
		return false
	}
	o.Append(t, next, v)
	return true
}

//porcini:op SetProp
func setOnFunction(t *thread, f object.Function, key lang.String, v, strict value) bool {
	return !f.IsBare() && setUncached(t, f.CurrentHolder(), key, v, strict)
}

//porcini:op SetProp static=key,strict
//porcini:boundary
func setPropAny(t *thread, o, key, v, strict value) lang.Tail {
	return object.SetTail(t, o, named(key), v, isTrue(strict), false)
}

//porcini:op SetElem
func setByName(t *thread, o object.Object, key, v, _ value) bool {
	name, ok := nameOf(t, key)
	return ok && store(t, o, name, v, true)
}

//porcini:op SetElem static=strict
//porcini:boundary
func setElemAny(t *thread, o, key, v, strict value) lang.Tail {
	if o.In(object.NullishKinds) && object.IsObject(key) {
		return requireCoercible(t, o)
	}
	throws, target, kept := isTrue(strict), t.Keep(o), t.Keep(v)
	k := object.ToKey(t, key)
	v = kept.Get()
	return object.SetTail(t, target.Release(), k, v, throws, true)
}

//porcini:op Callee
//porcini:boundary
func calleeAny(t *thread, f value) lang.Tail {
	if !object.IsCallable(f) {
		return object.Fail(t, object.TypeError, "%s is not a function", describe(t, f))
	}
	return lang.Done(object.Callee(t, f))
}
