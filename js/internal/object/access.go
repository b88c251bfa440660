package object

import "github.com/porcini-vm/porcini/lang"

// MaxLength is the greatest length of an array-like object.
const MaxLength = 1<<53 - 1

// PrototypeOfPrimitive returns where a primitive other than null and undefined inherits from.
func PrototypeOfPrimitive(t *lang.Thread, v lang.Value) Object {
	switch {
	case v.In(StringKinds):
		return Of(t, StringPrototype.Value(t))
	case v.In(NumberKinds):
		return Of(t, NumberPrototype.Value(t))
	case v.In(lang.BoolKinds):
		return Of(t, BooleanPrototype.Value(t))
	case v.Is(KindBigInt):
		return Of(t, BigIntPrototype.Value(t))
	}
	return Of(t, SymbolPrototype.Value(t))
}

// ownOfString returns an own property of the string s, or Absent.
func ownOfString(t *lang.Thread, s lang.Value, key Key) lang.Value {
	switch {
	case key.IsIndex() && key.Index() < StringLength(t, s):
		return Unit(t, Flat(t, s).At(key.Index()))
	case key.Is(t, NameLength):
		return lang.Small(StringLength(t, s))
	}
	return lang.Absent()
}

// Get returns v[key].
func Get(t *lang.Thread, v lang.Value, key Key) lang.Value { return t.Complete(GetTail(t, v, key)) }

// GetName returns v[name].
func GetName(t *lang.Thread, v lang.Value, name Name) lang.Value { return Get(t, v, name.Key(t)) }

// GetIndex returns v[i].
func GetIndex(t *lang.Thread, v lang.Value, i int) lang.Value {
	if v.Is(KindObject) {
		if x := Of(t, v).Element(i); !x.Is(lang.KindAbsent) {
			return x
		}
	}
	return Get(t, v, IndexKey(t, i))
}

// GetTail is Get for a boundary.
func GetTail(t *lang.Thread, v lang.Value, key Key) lang.Tail {
	switch {
	case IsObject(v):
		return AsObject(t, v).GetTail(t, key, v)
	case v.In(NullishKinds):
		return Fail(t, TypeError, "Cannot read properties of %s (reading '%s')", Show(t, v), key.Show(t))
	case v.In(StringKinds):
		if own := ownOfString(t, v, key); !own.Is(lang.KindAbsent) {
			return lang.Done(own)
		}
	}
	return PrototypeOfPrimitive(t, v).GetTail(t, key, v)
}

// Set does target[key] = v, as strict code does.
func Set(t *lang.Thread, target lang.Value, key Key, v lang.Value) {
	t.Complete(SetTail(t, target, key, v, true, true))
}

// SetName is Set for a Name.
func SetName(t *lang.Thread, target lang.Value, name Name, v lang.Value) {
	t.Complete(SetTail(t, target, name.Key(t), v, true, false))
}

// SetTail is Set for a boundary. Computed says that key is not written in the program.
func SetTail(t *lang.Thread, target lang.Value, key Key, v lang.Value, strict, computed bool) lang.Tail {
	var start Object
	switch {
	case IsObject(target):
		start = AsObject(t, target)
	case target.In(NullishKinds):
		return Fail(t, TypeError, "Cannot set properties of %s (setting '%s')", Show(t, target), key.Show(t))
	case target.In(StringKinds) && !ownOfString(t, target, key).Is(lang.KindAbsent):
		start = ToObject(t, target)
	default:
		start = PrototypeOfPrimitive(t, target)
	}
	return SetFrom(t, start, key, v, target, strict, computed)
}

// SetFrom is start.SetTail, but in strict code it throws if that fails.
func SetFrom(t *lang.Thread, start Object, key Key, v, receiver lang.Value, strict, computed bool) lang.Tail {
	kept, keptKey := t.Keep(receiver), t.Keep(key.Raw)
	tail, ok := start.SetTail(t, key, v, receiver, computed)
	key = Key{keptKey.Get()}
	if receiver = kept.Release(); !ok && strict {
		return FailToSet(t, receiver, key)
	}
	return tail
}

// FailToSet ends an assignment of strict code that was refused.
func FailToSet(t *lang.Thread, receiver lang.Value, key Key) lang.Tail {
	return Fail(t, TypeError, whyNotSet(t, receiver, key), key.Show(t), Show(t, receiver))
}

// whyNotSet returns the format of a message about a key and a receiver.
func whyNotSet(t *lang.Thread, receiver lang.Value, key Key) string {
	if !IsObject(receiver) {
		return "Cannot create property '%s' on %s"
	}
	switch holder, v, readOnly := AsObject(t, receiver).Lookup(t, key); {
	case v.Is(KindAccessor):
		return "Cannot set property %s of %s which has only a getter"
	case readOnly:
		return "Cannot assign to read only property '%s' of object '%s'"
	case holder.IsNull():
		return "Cannot add property %s, object is not extensible%.0s"
	}
	return "Cannot set property '%s' of %s"
}

// Define is DefinePropertyOrThrow.
func Define(t *lang.Thread, o Object, key Key, d Descriptor) {
	held, kept := Hold(t, o), t.Keep(key.Raw)
	ok := o.DefineOwn(t, key, d)
	key = Key{kept.Get()}
	if o = held.Done(); ok {
		return
	}
	if v, _ := o.Own(t, key); v.Is(lang.KindAbsent) && o.Has(NotExtensible) {
		Throw(t, TypeError, "Cannot define property %s, object is not extensible", key.Show(t))
	}
	Throw(t, TypeError, "Cannot redefine property: %s", key.Show(t))
}

// Create is CreateDataPropertyOrThrow.
func Create(t *lang.Thread, o Object, key Key, v lang.Value) {
	if old, _ := o.Own(t, key); old.Is(lang.KindAbsent) && !o.Has(Exotic) && o.mayAdd(key) {
		o.add(t, key, v, 0, false)
	} else {
		Define(t, o, key, Data(v, 0))
	}
}

// Delete is DeletePropertyOrThrow.
func Delete(t *lang.Thread, o Object, key Key) {
	held, kept := Hold(t, o), t.Keep(key.Raw)
	if !o.Delete(t, key) {
		Throw(t, TypeError, "Cannot delete property '%s' of %s", Key{kept.Get()}.Show(t), Show(t, held.Value()))
	}
	held.Release()
}

// HasOwn is HasOwnProperty.
func HasOwn(t *lang.Thread, o Object, key Key) bool {
	if !o.Intercepts(t, key) {
		v, _ := o.Own(t, key)
		return !v.Is(lang.KindAbsent)
	}
	_, ok := o.GetOwn(t, key)
	return ok
}

// GetMethod returns v[name], which must be callable, or undefined if it is that or null.
func GetMethod(t *lang.Thread, v lang.Value, name Name) lang.Value {
	f := GetName(t, v, name)
	if f.In(NullishKinds) {
		return lang.Nil()
	}
	return RequireCallable(t, f)
}

// LengthOf is LengthOfArrayLike.
func LengthOf(t *lang.Thread, v lang.Value) int {
	if o, ok := OfClass(t, v, ClassArray); ok {
		return o.Length()
	}
	return ToLength(t, GetName(t, v, NameLength))
}

// The internal slots of a proxy come after those of a function. Both are null once it is revoked.
const (
	ProxyTarget = functionSlots + iota
	ProxyHandler
)

// IsArray is Array.isArray. It throws for a revoked proxy, but runs no guest code.
func IsArray(t *lang.Thread, v lang.Value) bool {
	for v.Is(KindObject) && Of(t, v).Class() == ClassProxy {
		if v = Of(t, v).Reserved(ProxyTarget); v.Is(lang.KindNull) {
			Throw(t, TypeError, "Cannot perform 'IsArray' on a proxy that has been revoked")
		}
		t.Charge(1)
	}
	_, ok := OfClass(t, v, ClassArray)
	return ok
}

// PackOf is CreateListFromArrayLike, with the list as a pack.
func PackOf(t *lang.Thread, v lang.Value) lang.Value {
	if !IsObject(v) {
		Throw(t, TypeError, "CreateListFromArrayLike called on non-object")
	}
	kept := t.Keep(v)
	n := LengthOf(t, v)
	if n > MaxArguments {
		Throw(t, RangeError, "Maximum call stack size exceeded")
	}
	list := t.Keep(t.NewArray(n).Value())
	for i := range n {
		x := GetIndex(t, kept.Get(), i)
		lang.Array{Ref: t.Follow(list.Get())}.Set(i, x)
		t.Work(1)
	}
	pack := t.Pack(lang.Array{Ref: t.Follow(list.Get())}.Slice()...)
	kept.Release()
	return pack
}

// SpeciesConstructor returns the constructor of objects that are derived from o.
func SpeciesConstructor(t *lang.Thread, o lang.Value, fallback Intrinsic) lang.Value {
	c := GetName(t, o, NameConstructor)
	if c.IsNil() {
		return fallback.Value(t)
	}
	if !IsObject(c) {
		Throw(t, TypeError, "The .constructor property is not an object")
	}
	if c = GetName(t, c, SymbolSpecies); c.In(NullishKinds) {
		return fallback.Value(t)
	}
	return RequireConstructor(t, c)
}
