package objects

import (
	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
)

var (
	namePrepare = object.NewName("prepareStackTrace")
	// preparing is true while Error.prepareStackTrace runs. The errors that it makes get the usual stack.
	preparing = object.NewIntrinsic()
)

func captureStackTrace(c native.Call) lang.Value {
	o, below := requireSubject(c), c.Arg(1)
	if !below.Is(lang.KindMethod) {
		below = c.Callee().Value()
	}
	defineStack(c.T, object.Hold(c.T, o), below)
	return lang.Nil()
}

var stackAccessor = native.Accessor("stack", getStack, setStack).As(object.StackAccessor)

// getStack also serves what inherits from an error, or is a proxy of one.
func getStack(c native.Call) lang.Value {
	for v := c.This(); v.Is(object.KindObject); c.T.Work(1) {
		switch o := object.Of(c.T, v); {
		case o.HasStackAccessor(c.T):
			return o.Stack(c.T)
		case o.Class() == object.ClassProxy:
			v = o.Reserved(object.ProxyTarget)
		default:
			v = o.Parent().Value()
		}
	}
	return lang.Nil()
}

func setStack(c native.Call) lang.Value {
	if o := c.ThisObject(); o.HasStackAccessor(c.T) {
		o.SetStack(c.Arg(0))
	} else {
		object.Create(c.T, o, object.NameStack.Key(c.T), c.Arg(0))
	}
	return lang.Nil()
}

// defineStack gives o the property stack. Below is as for object.Sites.
func defineStack(t *lang.Thread, o object.Held, below lang.Value) {
	define := func(v lang.Value) {
		object.Define(t, o.Object(), object.NameStack.Key(t), object.Data(v, object.Hidden))
	}
	prepare := preparer(t)
	switch {
	case prepare.IsNil() && o.Object().HasStackAccessor(t):
		o.Object().CaptureStack(t, below)
		return
	case prepare.IsNil():
		define(object.StackTrace(t, o.Object(), below))
		return
	}
	preparing.Set(t, lang.Bool(true))
	defer preparing.Set(t, lang.Nil())
	define(native.CallHelper(t, "prepareStack", prepare, errorConstructor.Value(t), o.Value(), describeSites(t, below)))
}

// preparer returns Error.prepareStackTrace if that is to be called, and otherwise undefined.
func preparer(t *lang.Thread) lang.Value {
	if f := errorConstructor.Object(t).Named(t, namePrepare.String(t)); f.In(object.CallableKinds) && preparing.Value(t).IsNil() {
		return f
	}
	return lang.Nil()
}

// describeSites returns an array with the fields of each site, in the order that prepareStack takes them.
func describeSites(t *lang.Thread, below lang.Value) lang.Value {
	list := object.NewArray(t)
	for _, s := range object.Sites(t, below) {
		list.Push(t, object.NewArray(t, object.NewString(t, s.Function), object.NewString(t, s.Class), lang.Bool(s.Constructs),
			object.NewString(t, s.File), lang.Small(s.Line), lang.Small(s.Column), object.NewStringBytes(t, s.AppendTo(nil))).Self())
	}
	return list.Self()
}
