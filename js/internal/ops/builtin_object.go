package ops

import (
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/hashtable"
	"github.com/porcini-vm/porcini/lang/shape"
)

//porcini:inline HasOwnProperty
func hasOwnName(t *thread, o object.Object, key value) (value, bool) {
	name, ok := nameOf(t, key)
	if !ok || o.Has(object.Exotic) || o.Class() == object.ClassArray {
		return lang.Nil(), false
	}
	return lang.Bool(!o.Named(t, name).Is(lang.KindAbsent)), true
}

//porcini:inline HasOwnProperty
func hasOwnElement(o object.Object, i lang.Int) (value, bool) {
	if o.Has(object.Exotic|object.Sparse) || uint(i) > object.MaxIndex {
		return lang.Nil(), false
	}
	return lang.Bool(!o.Element(int(i)).Is(lang.KindAbsent)), true
}

//porcini:inline ObjectHasOwn
func objectHasOwnName(t *thread, _ value, o object.Object, key value) (value, bool) {
	return hasOwnName(t, o, key)
}

//porcini:inline ObjectHasOwn
func objectHasOwnElement(_ value, o object.Object, i lang.Int) (value, bool) {
	return hasOwnElement(o, i)
}

//porcini:inline ObjectIs
func isSameBits(_, a, b value) (value, bool) {
	same := a == b
	return lang.Bool(same), same || a.In(object.ByIdentity) || b.In(object.ByIdentity) || a.Is(lang.KindSmall) && b.Is(lang.KindSmall)
}

//porcini:inline GetPrototypeOf
func parentOf(_ value, o object.Object) (value, bool) {
	return o.Parent().Value(), !o.Has(object.Opaque)
}

//porcini:inline CallObject
func sameObject(this, v value) (value, bool) { return v, this.IsNil() && object.IsObject(v) }

//porcini:inline ObjectCreate
func createObject(t *thread, _, prototype value) (value, bool) {
	if !prototype.In(1<<object.KindObject | 1<<lang.KindNull) {
		return lang.Nil(), false
	}
	return object.Allocate(t, object.ClassObject.Shape(t), object.Of(t, prototype), SomeRoom).Self(), true
}

// SomeRoom is for how many properties an object is made when nothing tells.
const SomeRoom = 4

//porcini:inline ReflectGet
func reflectGet(t *thread, _ value, o object.Object, key value) (value, bool) {
	return getByName(t, o, key)
}

//porcini:inline ReflectGetFor
func reflectGetFor(t *thread, _ value, o object.Object, key, _ value) (value, bool) {
	return getByName(t, o, key)
}

// knownNames returns what VisibleNames has found, if that is all that Object.keys lists.
func knownNames(t *thread, o object.Object) (lang.Array, bool) {
	memo := o.Shape().Memo()
	return lang.Array{Ref: t.Follow(memo)}, !memo.IsNil() && !o.Has(shape.Dictionary) && o.HasOnlyNames()
}

// SimpleNames is knownNames for an object whose shape has only those keys, and no accessor.
func SimpleNames(t *lang.Thread, o object.Object) (lang.Array, bool) {
	names, ok := knownNames(t, o)
	if !ok || names.Len() != o.Shape().Count() {
		return names, false
	}
	for table, e := o.Shape().Table(t), hashtable.First; e < table.End(); e += hashtable.Step {
		if shape.PropertyOf(table.Value(e)).Attributes()&object.IsAccessor != 0 {
			return names, false
		}
	}
	return names, true
}

// arrayFrom makes an array of n elements.
func arrayFrom(t *thread, n int, element func(i int) value) value {
	elements := lang.Array{Ref: t.Null()}
	if n > 0 {
		elements.Ref = t.NewValues(lang.KindArray, n)
	}
	for i := range n {
		elements.Init(i, element(i))
	}
	return object.ArrayWith(t, elements, n).Self()
}

// NthValue returns the value of key i in the shape of o, whose table is given.
func NthValue(o object.Object, table hashtable.Table, i int) lang.Value {
	return o.At(shape.PropertyOf(table.Value(hashtable.First + hashtable.Entry(i)*hashtable.Step)).Slot())
}

//porcini:inline ObjectKeys
func objectKeys(t *thread, _ value, o object.Object) (value, bool) {
	names, ok := knownNames(t, o)
	if !ok {
		return lang.Nil(), false
	}
	return arrayFrom(t, names.Len(), names.At), true
}

//porcini:inline ObjectValues
func objectValues(t *thread, _ value, o object.Object) (value, bool) {
	names, ok := SimpleNames(t, o)
	if !ok || names.Len() >= object.Bulk {
		return lang.Nil(), false
	}
	table := o.Shape().Table(t)
	return arrayFrom(t, names.Len(), func(i int) value { return NthValue(o, table, i) }), true
}

//porcini:inline ObjectEntries
func objectEntries(t *thread, _ value, o object.Object) (value, bool) {
	names, ok := SimpleNames(t, o)
	if !ok || names.Len() >= object.Bulk {
		return lang.Nil(), false
	}
	table := o.Shape().Table(t)
	return arrayFrom(t, names.Len(), func(i int) value { return object.NewEntry(t, names.At(i), NthValue(o, table, i)) }), true
}

// UsualTag is Object.prototype.toString for the commonest values, unless they have a Symbol.toStringTag.
//
//porcini:inline ObjectToString
func UsualTag(t *lang.Thread, v lang.Value) (lang.Value, bool) {
	if v.IsNil() {
		return object.TagUndefined.Value(t), true
	}
	if v.Is(lang.KindNull) {
		return object.TagNull.Value(t), true
	}
	tag, o := tagAndHolder(t, v)
	if o.IsNull() {
		return tag, false
	}
	for ; !o.IsNull(); o = o.Parent() {
		if o.Has(object.Opaque) || !o.Named(t, object.SymbolToStringTag.String(t)).Is(lang.KindAbsent) {
			return tag, false
		}
	}
	return tag, true
}

// tagAndHolder returns the null Object unless v is one of those values.
func tagAndHolder(t *thread, v value) (value, object.Object) {
	switch o := object.Of(t, v); {
	case v.Is(object.KindObject) && o.Class() == object.ClassObject:
		return object.TagObject.Value(t), o
	case v.Is(object.KindObject) && o.Class() == object.ClassArray:
		return object.TagArray.Value(t), o
	case v.In(object.StringKinds):
		return object.TagString.Value(t), object.PrototypeOfPrimitive(t, v)
	case v.In(object.NumberKinds):
		return object.TagNumber.Value(t), object.PrototypeOfPrimitive(t, v)
	case v.In(lang.BoolKinds):
		return object.TagBoolean.Value(t), object.PrototypeOfPrimitive(t, v)
	case v.Is(lang.KindMethod):
		return object.TagFunction.Value(t), object.AsFunction(t, v).Holder()
	}
	return v, object.None(t)
}
