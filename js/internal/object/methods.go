package object

import "github.com/porcini-vm/porcini/lang"

// Methods are the internal methods of a class whose objects are Exotic. Each is a safepoint. None sees a private name.
type Methods interface {
	Prototype(t *lang.Thread, o Object) Object
	SetPrototype(t *lang.Thread, o, prototype Object) bool
	IsExtensible(t *lang.Thread, o Object) bool
	PreventExtensions(t *lang.Thread, o Object) bool
	GetOwn(t *lang.Thread, o Object, key Key) (Descriptor, bool)
	DefineOwn(t *lang.Thread, o Object, key Key, d Descriptor) bool
	HasProperty(t *lang.Thread, o Object, key Key) bool
	Get(t *lang.Thread, o Object, key Key, receiver lang.Value) lang.Value
	Set(t *lang.Thread, o Object, key Key, v, receiver lang.Value) bool
	Delete(t *lang.Thread, o Object, key Key) bool
	OwnKeys(t *lang.Thread, o Object) Keys
}

// Exotics has the methods of each Exotic class. The package that implements one sets them when it is initialized.
var Exotics [numClasses]Methods

func (o Object) methods() Methods {
	if o.Has(Exotic) {
		return Exotics[o.Class()]
	}
	return Ordinary{}
}

// Intercepts reports whether o has methods of its own for key.
func (o Object) Intercepts(t *lang.Thread, key Key) bool {
	return o.Has(Exotic) && (o.Has(Opaque) || key.mayBeNumber(t))
}

// Prototype is [[GetPrototypeOf]]. It returns the null Object for null.
func (o Object) Prototype(t *lang.Thread) Object { return o.methods().Prototype(t, o) }

// SetPrototype is [[SetPrototypeOf]].
func (o Object) SetPrototype(t *lang.Thread, prototype Object) bool {
	return o.methods().SetPrototype(t, o, prototype)
}

// IsExtensible is [[IsExtensible]].
func (o Object) IsExtensible(t *lang.Thread) bool { return o.methods().IsExtensible(t, o) }

// PreventExtensions is [[PreventExtensions]].
func (o Object) PreventExtensions(t *lang.Thread) bool { return o.methods().PreventExtensions(t, o) }

// OwnKeys is [[OwnPropertyKeys]].
func (o Object) OwnKeys(t *lang.Thread) Keys { return o.methods().OwnKeys(t, o) }

// GetOwn is [[GetOwnProperty]].
func (o Object) GetOwn(t *lang.Thread, key Key) (Descriptor, bool) {
	if o.Intercepts(t, key) {
		return o.methods().GetOwn(t, o, key)
	}
	return Ordinary{}.GetOwn(t, o, key)
}

// DefineOwn is [[DefineOwnProperty]].
func (o Object) DefineOwn(t *lang.Thread, key Key, d Descriptor) bool {
	if o.Intercepts(t, key) {
		return o.methods().DefineOwn(t, o, key, d)
	}
	return Ordinary{}.DefineOwn(t, o, key, d)
}

// Delete is [[Delete]].
func (o Object) Delete(t *lang.Thread, key Key) bool {
	if o.Intercepts(t, key) {
		return o.methods().Delete(t, o, key)
	}
	return Ordinary{}.Delete(t, o, key)
}

// Lookup follows the prototypes from o until one stores key or intercepts it, and returns that, or the
// null Object. The value is as from Own, and Absent unless it is stored. It runs no guest code.
func (o Object) Lookup(t *lang.Thread, key Key) (holder Object, v lang.Value, readOnly bool) {
	for ; !o.IsNull() && !o.Intercepts(t, key); o = o.Parent() {
		if v, a := o.Own(t, key); !v.Is(lang.KindAbsent) {
			return o, v, a&ReadOnly != 0
		}
		t.Charge(1)
	}
	return o, lang.Absent(), false
}

// HasProperty is [[HasProperty]]. The null Object has none.
func (o Object) HasProperty(t *lang.Thread, key Key) bool {
	holder, v := o.find(t, key)
	return !holder.IsNull() && (!v.Is(lang.KindAbsent) || holder.methods().HasProperty(t, holder, key))
}

// Get is [[Get]].
func (o Object) Get(t *lang.Thread, key Key, receiver lang.Value) lang.Value {
	return t.Complete(o.GetTail(t, key, receiver))
}

// GetTail is Get for a boundary, which leaves the call of a getter to its operation.
func (o Object) GetTail(t *lang.Thread, key Key, receiver lang.Value) lang.Tail {
	switch holder, v := o.find(t, key); {
	case holder.IsNull():
		return lang.Done(lang.Nil())
	case v.Is(lang.KindAbsent):
		return lang.Done(holder.methods().Get(t, holder, key, receiver))
	case v.Is(KindAccessor):
		return CallGetter(t, AsAccessor(t, v).Getter(), receiver)
	default:
		return lang.Done(v)
	}
}

// find is Lookup without the attributes, and quicker for a name.
func (o Object) find(t *lang.Thread, key Key) (holder Object, v lang.Value) {
	for plain := !key.mayBeNumber(t) && !key.Is(t, NameLength); !o.IsNull(); o = o.Parent() {
		if o.Has(Opaque) || !plain && (key.IsIndex() || o.Class() != ClassObject) {
			break
		}
		if v = o.Named(t, key.Name(t)); !v.Is(lang.KindAbsent) {
			return o, v
		}
		t.Charge(1)
	}
	holder, v, _ = o.Lookup(t, key)
	return holder, v
}

// CallGetter ends a boundary with the call of a getter, which may be undefined.
func CallGetter(t *lang.Thread, getter, receiver lang.Value) lang.Tail {
	if getter.IsNil() {
		return lang.Done(getter)
	}
	return t.Invoke1(Callee(t, getter), receiver)
}

// Set is [[Set]].
func (o Object) Set(t *lang.Thread, key Key, v, receiver lang.Value) bool {
	tail, ok := o.SetTail(t, key, v, receiver, true)
	t.Complete(tail)
	return ok
}

// SetTail is Set for a boundary, which leaves the call of a setter to its operation. Computed says that key is not written in the program.
func (o Object) SetTail(t *lang.Thread, key Key, v, receiver lang.Value, computed bool) (lang.Tail, bool) {
	done := lang.Done(lang.Nil())
	switch holder, old, readOnly := o.Lookup(t, key); {
	case !holder.IsNull() && old.Is(lang.KindAbsent):
		ok := holder.methods().Set(t, holder, key, v, receiver)
		return lang.Done(lang.Nil()), ok
	case old.Is(KindAccessor):
		return callSetter(t, AsAccessor(t, old).Setter(), receiver, v)
	case readOnly:
		return done, false
	case o.IsNull() || o.Value() != receiver || o.isLength(t, key):
		ok := SetOn(t, receiver, key, v)
		return lang.Done(lang.Nil()), ok
	case holder == o:
		_, a := o.Own(t, key)
		o.Put(t, key, v, a)
	case !o.mayAdd(key):
		return done, false
	default:
		o.add(t, key, v, 0, computed)
	}
	return lang.Done(lang.Nil()), true
}

func callSetter(t *lang.Thread, setter, receiver, v lang.Value) (lang.Tail, bool) {
	if setter.IsNil() {
		return lang.Done(setter), false
	}
	return t.Invoke2(Callee(t, setter), receiver, v), true
}

// SetOn is the end of [[Set]]: it gives receiver a data property, unless it has an accessor or one that is read-only.
func SetOn(t *lang.Thread, receiver lang.Value, key Key, v lang.Value) bool {
	if !IsObject(receiver) {
		return false
	}
	held, keptKey, kept := Hold(t, AsObject(t, receiver)), t.Keep(key.Raw), t.Keep(v)
	old, exists := held.Object().GetOwn(t, key)
	d := Data(kept.Get(), 0)
	if exists {
		d.Has = HasValue
	}
	key = Key{keptKey.Get()}
	o := held.Done()
	return (!exists || !old.IsAccessor() && old.Attributes&ReadOnly == 0) && o.DefineOwn(t, key, d)
}

func (o Object) mayAdd(key Key) bool {
	return !o.Has(NotExtensible) && (!o.Has(FixedLength) || !key.IsIndex() || key.Index() < o.Length())
}
