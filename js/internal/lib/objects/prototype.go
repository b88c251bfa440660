package objects

import (
	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/lang"
)

var prototypeMembers = []native.Member{
	native.Method("__defineGetter__", 2, func(c native.Call) lang.Value { return defineAccessor(c, object.HasGetter) }),
	native.Method("__defineSetter__", 2, func(c native.Call) lang.Value { return defineAccessor(c, object.HasSetter) }),
	native.Method("hasOwnProperty", 1, hasOwnProperty, ops.OpHasOwnProperty),
	native.Method("__lookupGetter__", 1, func(c native.Call) lang.Value { return lookupAccessor(c).Getter }),
	native.Method("__lookupSetter__", 1, func(c native.Call) lang.Value { return lookupAccessor(c).Setter }),
	native.Method("isPrototypeOf", 1, isPrototypeOf),
	native.Method("propertyIsEnumerable", 1, propertyIsEnumerable),
	native.Method("toString", 0, toString, ops.OpObjectToString),
	native.Method("valueOf", 0, func(c native.Call) lang.Value { return c.ThisObject().Value() }),
	native.Accessor("__proto__", func(c native.Call) lang.Value { return c.ThisObject().Prototype(c.T).Value() }, setProto),
	native.Method("toLocaleString", 0, toLocaleString),
}

func defineAccessor(c native.Call, half object.Fields) lang.Value {
	c.ThisObject()
	object.RequireCallable(c.T, c.Arg(1))
	key := object.ToKey(c.T, c.Arg(0))
	object.Define(c.T, c.ThisObject(), key, object.Descriptor{Getter: c.Arg(1), Setter: c.Arg(1), Has: half | object.HasEnumerable | object.HasConfigurable})
	return lang.Nil()
}

func lookupAccessor(c native.Call) object.Descriptor {
	held := object.Hold(c.T, c.ThisObject())
	key := c.T.Keep(object.ToKey(c.T, c.Arg(0)).Raw)
	for ; !held.Object().IsNull(); c.T.Work(1) {
		if d, exists := held.Object().GetOwn(c.T, object.Key{Raw: key.Get()}); d.IsAccessor() {
			return d
		} else if exists {
			break
		}
		parent := held.Object().Prototype(c.T)
		if parent.IsNull() {
			break
		}
		held.Set(parent.Self())
	}
	return object.Descriptor{Getter: lang.Nil(), Setter: lang.Nil()}
}

func hasOwnProperty(c native.Call) lang.Value {
	key := object.ToKey(c.T, c.Arg(0))
	return lang.Bool(object.HasOwn(c.T, c.ThisObject(), key))
}

func isPrototypeOf(c native.Call) lang.Value {
	return lang.Bool(object.IsObject(c.Arg(0)) && object.Inherits(c.T, c.Arg(0), c.ThisObject().Value()))
}

func propertyIsEnumerable(c native.Call) lang.Value {
	key := object.ToKey(c.T, c.Arg(0))
	d, exists := c.ThisObject().GetOwn(c.T, key)
	return lang.Bool(exists && d.Attributes&object.Hidden == 0)
}

func setProto(c native.Call) lang.Value {
	if c.This().In(object.NullishKinds) {
		return c.WrongReceiver()
	}
	if object.IsObject(c.This()) && mayBePrototype(c.Arg(0)) {
		mustSetPrototype(c.T, c.ThisObject(), object.AsObject(c.T, c.Arg(0)))
	}
	return lang.Nil()
}

func toLocaleString(c native.Call) lang.Value {
	method := object.GetName(c.T, c.This(), object.NameToString)
	return object.TailCall(c.T, method, c.This())
}

func toString(c native.Call) lang.Value {
	if tag, ok := ops.UsualTag(c.T, c.This()); ok {
		return tag
	}
	builtin := builtinTag(c.T, c.ThisObject())
	if tag := object.GetName(c.T, c.This(), object.SymbolToStringTag); tag.In(object.StringKinds) {
		return object.Concat(c.T, object.Concat(c.T, c.Text("[object "), tag), c.Text("]"))
	}
	return c.T.NewString(builtin).Value()
}

func builtinTag(t *lang.Thread, o object.Object) string {
	switch o.Class() {
	case object.ClassArguments, object.ClassMappedArguments:
		return "[object Arguments]"
	case object.ClassError:
		return "[object Error]"
	case object.ClassBoolean:
		return object.TagBoolean.Text()
	case object.ClassNumber:
		return object.TagNumber.Text()
	case object.ClassString:
		return object.TagString.Text()
	case object.ClassDate:
		return "[object Date]"
	case object.ClassRegExp:
		return "[object RegExp]"
	}
	switch v := o.Value(); {
	case object.IsCallable(v):
		return object.TagFunction.Text()
	case object.IsArray(t, v):
		return object.TagArray.Text()
	}
	return object.TagObject.Text()
}
