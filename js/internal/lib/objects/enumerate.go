package objects

import (
	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/hashtable"
	"github.com/porcini-vm/porcini/lang/shape"
)

// eachValue calls visit, which may run guest code, with each enumerable own property of o.
func eachValue(t *lang.Thread, o object.Object, symbols bool, visit func(object.Key, lang.Value)) {
	held, s := object.Hold(t, o), o.Shape()
	look := func(key func() object.Key) {
		if !symbols && key().IsSymbol(t) {
			return
		}
		if d, exists := held.Object().GetOwn(t, key()); exists && d.Attributes&object.Hidden == 0 {
			v := d.Value
			if d.IsAccessor() || held.Object().Has(object.Opaque) {
				v = object.Get(t, held.Value(), key())
			}
			visit(key(), v)
		}
	}
	if !o.HasOnlyNames() || s.Has(shape.Dictionary) || o.Class() == object.ClassArray {
		object.EachKey(t, held, look)
	} else if kept := t.Keep(s.Value()); eachInShape(t, held, kept, false, visit, look) && symbols {
		eachInShape(t, held, kept, true, visit, look)
	}
	held.Release()
}

// eachInShape is eachValue for either the symbols or the other keys of a shape that held has had.
// What it cannot read directly it leaves to look. It reports whether it has skipped keys of the other sort.
func eachInShape(t *lang.Thread, held object.Held, kept lang.Kept, symbols bool, visit func(object.Key, lang.Value), look func(func() object.Key)) (skipped bool) {
	current := func() shape.Shape { return shape.Shape{Ref: t.Follow(kept.Get())} }
	t.Work(current().Count() / object.Bulk)
	for e, end := hashtable.First, current().Table(t).End(); e < end; e += hashtable.Step {
		table := current().Table(t)
		switch key, p := (object.Key{Raw: table.Key(e)}), shape.PropertyOf(table.Value(e)); {
		case key.IsSymbol(t) != symbols:
			skipped = true
		case symbols && key.IsPrivate(t):
		case held.Object().Shape() != current() || p.Attributes()&object.IsAccessor != 0:
			look(func() object.Key { return object.Key{Raw: current().Table(t).Key(e)} })
		case p.Attributes()&object.Hidden == 0:
			visit(key, held.Object().At(p.Slot()))
		}
	}
	return skipped
}

func keys(c native.Call) lang.Value {
	names := subject(c).OwnNames(c.T)
	return object.NewArray(c.T, names.Slice()...).Self()
}

// listValues makes an array of an element for each property that Object.keys lists.
func listValues(t *lang.Thread, o object.Object, element func(object.Key, lang.Value) lang.Value) lang.Value {
	h := o.Hash()
	list := object.ArrayWith(t, object.NewElements(t, nil, o.Shape().Count()+h.Places()), 0)
	if !o.Has(shape.Dictionary) {
		// The inline operations need this.
		o.VisibleNames(t)
	} else if o.HasOnlyNames() && o.Notes().IsNull() {
		for e := hashtable.First; e < h.End(); e += hashtable.Step {
			if key := (object.Key{Raw: h.Key(e)}); !h.Value(e).IsNil() && !key.IsSymbol(t) {
				list.Push(t, element(key, object.Stored(h.Value(e))))
				t.Work(1)
			}
		}
		return list.Self()
	}
	held := object.Hold(t, list)
	eachValue(t, o, false, func(key object.Key, v lang.Value) { held.Object().Push(t, element(key, v)) })
	return held.Value()
}

func values(c native.Call) lang.Value {
	return listValues(c.T, subject(c), func(_ object.Key, v lang.Value) lang.Value { return v })
}

func entries(c native.Call) lang.Value {
	return listValues(c.T, subject(c), func(key object.Key, v lang.Value) lang.Value { return object.NewEntry(c.T, key.Value(c.T), v) })
}

func assign(c native.Call) lang.Value {
	subject(c)
	for i := 1; i < c.Len(); i++ {
		if c.Arg(i).In(object.NullishKinds) {
			continue
		}
		if source := object.ToObject(c.T, c.Arg(i)); !assignSimply(c.T, subject(c), source) {
			// The keys of a shape have been in the program, or are few.
			computed := source.Has(shape.Dictionary)
			eachValue(c.T, source, true, func(key object.Key, v lang.Value) {
				c.T.Complete(object.SetTail(c.T, c.Arg(0), key, v, true, computed))
			})
		}
		c.T.Safepoint()
	}
	return c.Arg(0)
}

// assignSimply copies from one shaped object to another. If it gives up, nothing can tell that the work is done again.
func assignSimply(t *lang.Thread, target, source object.Object) bool {
	if source.Has(shape.Dictionary) || target.Has(shape.Dictionary|object.NotExtensible|object.ClassMask) {
		return false
	}
	source.VisibleNames(t)
	names, ok := ops.SimpleNames(t, source)
	if !ok {
		return false
	}
	if t.Work(names.Len()); copyWhole(t, target, source) {
		return true
	}
	for table, i := source.Shape().Table(t), 0; i < names.Len(); i++ {
		key := lang.String{Ref: t.Follow(table.Key(hashtable.First + hashtable.Entry(i)*hashtable.Step))}
		if !setSimply(t, target, key, ops.NthValue(source, table, i)) {
			return false
		}
	}
	return true
}

// copyWhole gives an empty target the shape and the values of source, if assigning those one by one would.
func copyWhole(t *lang.Thread, target, source object.Object) bool {
	s := source.Shape()
	if target.Shape().Count() != 0 || s.Flags() != target.Shape().Flags() || s.LastSlot() < 0 || int(s.LastSlot()) >= target.Size() {
		return false
	}
	for key, a := range s.Keys(t) {
		if a != 0 || mayInherit(t, target, key) {
			return false
		}
	}
	for i := range s.Count() {
		target.SetReserved(i, source.Reserved(i))
	}
	target.Adopt(s)
	return true
}

// mayInherit reports whether a prototype of o may have a say in an assignment to key.
func mayInherit(t *lang.Thread, o object.Object, key lang.String) bool {
	for p := o.Parent(); !p.IsNull(); p = p.Parent() {
		if t.Charge(1); p.Has(object.Exotic|object.FixedLength) || !p.Named(t, key).Is(lang.KindAbsent) {
			return true
		}
	}
	return false
}

func setSimply(t *lang.Thread, o object.Object, key lang.String, v lang.Value) bool {
	next := o.Shape().Successor(t, key, 0, o.Size())
	if next.IsNull() {
		if p := o.Shape().Property(t, key); p != 0 && p.Attributes() == 0 {
			o.SetAt(p.Slot(), v)
			return true
		} else if p != 0 {
			return false
		}
		next = object.Shapes.Extend(t, o.Shape(), key, 0, o.Size())
	}
	if next.IsNull() || mayInherit(t, o, key) {
		return false
	}
	o.Append(t, next, v)
	return true
}

func fromEntries(c native.Call) lang.Value {
	t := c.T
	result, first, second := object.Hold(t, object.NewPlain(t, ops.SomeRoom)), t.Keep(lang.Nil()), t.Keep(lang.Nil())
	object.Iterate(t, c.Arg(0), func(entry lang.Value) {
		if !object.IsObject(entry) {
			object.Throw(t, object.TypeError, "Iterator value %s is not an entry object", object.Show(t, entry))
		}
		second.Set(entry)
		first.Set(object.GetIndex(t, entry, 0))
		second.Set(object.GetIndex(t, second.Get(), 1))
		key := object.ToKey(t, first.Get())
		result.Object().PutComputed(t, key, second.Get())
	})
	return result.Value()
}

func hasOnlyVisibleNames(t *lang.Thread, o object.Object) bool {
	return o.HasOnlyNames() && !o.Has(shape.Dictionary) && o.VisibleNames(t).Len() == o.Shape().Count()
}

// listKeys returns an array of the own keys of o that are of the wanted sorts.
func listKeys(t *lang.Thread, o object.Object, names, symbols bool) lang.Value {
	if !names && hasOnlyVisibleNames(t, o) {
		return object.NewArray(t).Self()
	}
	all := t.Keep(o.OwnKeys(t).Value())
	n := object.KeysOf(t, all.Get()).Len()
	list := object.Hold(t, object.NewArray(t))
	if names {
		list.Object().Grow(t, n)
	}
	for i := range n {
		if key := object.KeysOf(t, all.Get()).Key(i); key.IsSymbol(t) && symbols || !key.IsSymbol(t) && names {
			list.Object().Push(t, key.Value(t))
		}
		t.Work(1)
		t.Safepoint()
	}
	return list.Value()
}
