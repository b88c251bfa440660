package ops

import (
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/shape"
)

// NewObject yields an object. The operands after the site are the values of its keys.
//
//porcini:op NewObject static=site
func newObject(t *thread, site value, values lang.List) value {
	o := object.NewInstance(t, shape.Site{Ref: t.Follow(site)}, object.Of(t, object.ObjectPrototype.Value(t)))
	for i := 0; i < values.Len(); i++ {
		o.InitProperty(i, values.At(i))
	}
	return o.Self()
}

// NewArray yields an array, with a hole for each operand that is Absent.
//
//porcini:op NewArray
func newArray(t *thread, values lang.List) value {
	elements := lang.Array{Ref: t.Null()}
	if values.Len() > 0 {
		elements.Ref = t.NewValues(lang.KindArray, values.Len())
	}
	for i := 0; i < values.Len(); i++ {
		elements.Init(i, values.At(i))
	}
	return object.ArrayWith(t, elements, values.Len()).Self()
}

// Append adds v, or a hole, to an array that no guest code has seen.
//
//porcini:op Append
func appendOne(t *thread, array, v value) bool {
	a := object.Of(t, array)
	if !a.MakeRoom(t, a.Length()) {
		return false
	}
	a.PushInRoom(v)
	return true
}

//porcini:op Append
//porcini:boundary
func appendReserving(t *thread, array, v value) lang.Tail {
	a, kept := object.Hold(t, object.Of(t, array)), t.Keep(v)
	a.Object().ReserveElements(t, a.Object().Length()+1)
	v = kept.Get()
	a.Done().Push(t, v)
	return lang.Done(lang.Nil())
}

//porcini:op AppendAll
func appendShort(t *thread, array value, source object.Object) bool {
	if !isShort(t, source) {
		return false
	}
	object.Of(t, array).AppendElements(t, source)
	return true
}

//porcini:op AppendAll
//porcini:boundary
func appendAll(t *thread, array, iterable value) lang.Tail {
	if _, isArray := object.OfClass(t, iterable, object.ClassArray); !isArray && !iterable.In(object.StringKinds) {
		return t.Invoke3(object.Callee(t, object.AppendEach.Value(t)), lang.Nil(), array, iterable)
	}
	object.AppendAll(t, object.Of(t, array), iterable)
	return lang.Done(lang.Nil())
}

// SetLiteralPrototype is __proto__: v in a literal.
//
//porcini:op SetLiteralPrototype
//porcini:boundary
func setLiteralPrototype(t *thread, o, v value) lang.Tail {
	if object.IsObject(v) || v.Is(lang.KindNull) {
		object.Of(t, o).Relink(t, object.AsObject(t, v).Object)
	}
	return lang.Done(v)
}
