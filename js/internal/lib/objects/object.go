package objects

import (
	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/lang"
)

var objectClass = native.Class{
	Constructor: native.Constructor("Object", 1, newObject, ops.OpCallObject),
	Prototype:   object.ObjectPrototype,
	Statics: []native.Member{
		native.Method("assign", 2, assign),
		native.Method("create", 2, create, ops.OpObjectCreate),
		native.Method("defineProperties", 2, defineProperties),
		native.Method("defineProperty", 3, defineProperty),
		native.Method("entries", 1, entries, ops.OpObjectEntries),
		native.Method("freeze", 1, func(c native.Call) lang.Value { return restrict(c, frozen) }),
		native.Method("fromEntries", 1, fromEntries),
		native.Method("getOwnPropertyDescriptor", 2, getOwnPropertyDescriptor),
		native.Method("getOwnPropertyDescriptors", 1, getOwnPropertyDescriptors),
		native.Method("getOwnPropertyNames", 1, func(c native.Call) lang.Value { return listKeys(c.T, subject(c), true, false) }),
		native.Method("getOwnPropertySymbols", 1, func(c native.Call) lang.Value { return listKeys(c.T, subject(c), false, true) }),
		native.Method("getPrototypeOf", 1, getPrototypeOf, ops.OpGetPrototypeOf),
		script.Method("groupBy", 2, "objectGroupBy"),
		native.Method("hasOwn", 2, hasOwn, ops.OpObjectHasOwn),
		native.Method("is", 2, func(c native.Call) lang.Value { return lang.Bool(object.SameValue(c.T, c.Arg(0), c.Arg(1))) }, ops.OpObjectIs),
		native.Method("isExtensible", 1, isExtensible),
		native.Method("isFrozen", 1, func(c native.Call) lang.Value { return isRestricted(c, frozen) }),
		native.Method("isSealed", 1, func(c native.Call) lang.Value { return isRestricted(c, sealed) }),
		native.Method("keys", 1, keys, ops.OpObjectKeys),
		native.Method("preventExtensions", 1, preventExtensions),
		native.Method("seal", 1, func(c native.Call) lang.Value { return restrict(c, sealed) }),
		native.Method("setPrototypeOf", 2, setPrototypeOf),
		native.Method("values", 1, values, ops.OpObjectValues),
	},
	Methods: prototypeMembers,
}

func newObject(c native.Call) lang.Value {
	switch target := c.NewTarget(); {
	case !target.IsNil() && target != c.Callee().Value():
		return object.NewThis(c.T, target).Self()
	case c.Arg(0).In(object.NullishKinds):
		return object.NewPlain(c.T, ops.SomeRoom).Self()
	}
	return subject(c).Value()
}

// subject converts the first argument to an object, which Arg returns from then on.
func subject(c native.Call) object.Object {
	o := object.ToObject(c.T, c.Arg(0))
	c.SetArg(0, o.Value())
	return o
}

// requireSubject throws unless the first argument is an object.
func requireSubject(c native.Call) object.Object {
	if !object.IsObject(c.Arg(0)) {
		object.Throw(c.T, object.TypeError, "%s called on non-object", c.Name())
	}
	return subject(c)
}

// subjectAndKey converts the first two arguments, in that order.
func subjectAndKey(c native.Call) (object.Object, object.Key) {
	subject(c)
	key := object.ToKey(c.T, c.Arg(1))
	return subject(c), key
}

func mayBePrototype(v lang.Value) bool { return v.In(object.ObjectKinds | 1<<lang.KindNull) }

func toPrototype(t *lang.Thread, v lang.Value) object.Object {
	if !mayBePrototype(v) {
		object.Throw(t, object.TypeError, "Object prototype may only be an Object or null: %s", object.Show(t, v))
	}
	return object.AsObject(t, v)
}

func create(c native.Call) lang.Value {
	o := object.NewWithRoom(c.T, object.ClassObject, toPrototype(c.T, c.Arg(0)), ops.SomeRoom)
	if c.Arg(1).IsNil() {
		return o.Self()
	}
	c.SetArg(0, o.Self())
	return defineProperties(c)
}

func getPrototypeOf(c native.Call) lang.Value { return subject(c).Prototype(c.T).Value() }

func setPrototypeOf(c native.Call) lang.Value {
	if c.Arg(0).In(object.NullishKinds) {
		object.Throw(c.T, object.TypeError, "Object.setPrototypeOf called on null or undefined")
	}
	if prototype := toPrototype(c.T, c.Arg(1)); object.IsObject(c.Arg(0)) {
		mustSetPrototype(c.T, subject(c), prototype)
	}
	return c.Arg(0)
}

func mustSetPrototype(t *lang.Thread, o, prototype object.Object) {
	held := object.Hold(t, o)
	switch ok := o.SetPrototype(t, prototype); {
	case ok:
	case held.Object().Has(object.NotExtensible):
		object.Throw(t, object.TypeError, "%s is not extensible", object.Show(t, held.Value()))
	case held.Object().Has(object.Opaque) || held.Object() == object.ObjectPrototype.Object(t):
		object.Throw(t, object.TypeError, "Cannot set the prototype of %s", object.Show(t, held.Value()))
	default:
		object.Throw(t, object.TypeError, "Cyclic __proto__ value")
	}
}

func hasOwn(c native.Call) lang.Value {
	o, key := subjectAndKey(c)
	return lang.Bool(object.HasOwn(c.T, o, key))
}

func isExtensible(c native.Call) lang.Value {
	return lang.Bool(object.IsObject(c.Arg(0)) && subject(c).IsExtensible(c.T))
}

func preventExtensions(c native.Call) lang.Value {
	if object.IsObject(c.Arg(0)) && !subject(c).PreventExtensions(c.T) {
		object.Throw(c.T, object.TypeError, "Cannot prevent extensions")
	}
	return c.Arg(0)
}

// A level is how far an object is restricted.
type level int

const (
	sealed level = iota
	frozen
)

func restrict(c native.Call, to level) lang.Value {
	switch {
	case !object.IsObject(c.Arg(0)):
	case subject(c).Has(object.Exotic):
		preventExtensions(c)
		restrictEach(c.T, object.Hold(c.T, subject(c)), to)
	case to == frozen:
		subject(c).Freeze(c.T)
	default:
		subject(c).Seal(c.T)
	}
	return c.Arg(0)
}

func restrictEach(t *lang.Thread, held object.Held, to level) {
	object.EachKey(t, held, func(key func() object.Key) {
		has := object.HasConfigurable
		if to == frozen {
			old, exists := held.Object().GetOwn(t, key())
			if !exists {
				return
			}
			if old.IsData() {
				has |= object.HasWritable
			}
		}
		object.Define(t, held.Object(), key(), object.Descriptor{Attributes: object.Fixed | object.ReadOnly, Has: has})
	})
}

func isRestricted(c native.Call, to level) lang.Value {
	if !object.IsObject(c.Arg(0)) || subject(c).Has(object.FrozenElements) {
		return lang.Bool(true)
	}
	if subject(c).IsExtensible(c.T) {
		return lang.Bool(false)
	}
	held, holds := object.Hold(c.T, subject(c)), true
	object.EachKey(c.T, held, func(key func() object.Key) {
		if holds {
			d, exists := held.Object().GetOwn(c.T, key())
			holds = !exists || d.Attributes&object.Fixed != 0 && (to == sealed || !isWritable(d))
		}
	})
	return lang.Bool(holds)
}
