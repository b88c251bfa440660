// Package foreign is JavaScript's side of the protocol between languages.
//
//	standin.go   the values of Go and of other languages as JavaScript's objects; iterator.go has for-of over them
//	guest.go     JavaScript's values for Go and other languages; traversal.go has loops over them
//	copy.go      what is copied on the way: dates, bytes, and the entries that As reads
//
// The conversions are in object/crossing.go, and the fast paths in ops/crossing.go, foreign.go and adapter.go.
package foreign

import (
	"sync"

	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/hostvalue"
)

var (
	// A foreign value inherits from one of these.
	objectPrototype   = object.NewIntrinsic()
	listPrototype     = object.NewIntrinsic()
	functionPrototype = object.NewIntrinsic()

	entrance     = object.NewIntrinsic()
	entranceRoot = sync.OnceValue(ops.NewEntrance)

	toString = native.Method("toString", 0, func(c native.Call) lang.Value { return textOf(c.T, thisForeign(c)) })
	values   = native.Method("@@iterator", 0, newIterator)
	listOnly = []native.Member{
		native.Method("toJSON", 0, toArray),
		native.Value("@@isConcatSpreadable", object.Hidden, func(*lang.Thread) lang.Value { return lang.Bool(true) }),
	}
	polyglot = []native.Member{native.Method("eval", 2, evaluate), native.Tag("Polyglot")}

	constructorRoot = native.NewRoot(object.Code{Name: "new"}, func(c native.Call) lang.Value {
		class := c.Callee().Capture(1)
		return object.Construct(c.T, class, class, c.Rest(0)...)
	})
)

func init() {
	object.Exotics[object.ClassForeign] = standIn{}
	ops.Language.Entrance = entrance.Value
	object.ForeignCallee, object.ImportSpecial = ops.ForeignCallee, importSpecial
	native.Helper("foreignInherited", func(c native.Call) lang.Value {
		return inherited(c.T, c.Arg(0), object.Key{Raw: c.Arg(1)}, c.Arg(0))
	})
	native.Helper("foreignSize", func(c native.Call) lang.Value { return sizeOf(c.T, c.Arg(0)) })
	native.Helper("foreignNew", constructorOf)
	native.Helper("foreignShorten", shorten)
}

// shorten(o, index) ends the array o before index if that is its last, and reports whether index is that or beyond.
func shorten(c native.Call) lang.Value {
	a, isArray := object.OfClass(c.T, c.Arg(0), object.ClassArray)
	index := c.Arg(1)
	if !isArray || !index.Is(lang.KindSmall) || index.Small() < max(a.Length()-1, 0) {
		return lang.Bool(false)
	}
	if index.Small() < a.Length() {
		object.SetName(c.T, a.Self(), object.NameLength, index)
	}
	return lang.Bool(true)
}

// Install makes what foreign values inherit, and the global Polyglot.
func Install(t *lang.Thread) {
	inherit := func(i, parent object.Intrinsic, members ...native.Member) {
		i.Set(t, object.New(t, object.ClassObject, parent.Object(t)).Self())
		native.Install(t, i.Object(t), members...)
	}
	inherit(objectPrototype, object.ObjectPrototype, toString, values)
	inherit(listPrototype, object.ArrayPrototype, append([]native.Member{toString}, listOnly...)...)
	inherit(functionPrototype, object.FunctionPrototype, toString, values)
	entrance.Set(t, t.NewFunction(entranceRoot()).Value())
	native.Namespace(t, "Polyglot", polyglot...)
}

func thisForeign(c native.Call) lang.Value {
	if !c.This().In(object.ForeignKinds) {
		c.WrongReceiver()
	}
	return c.This()
}

// toArray copies a list.
func toArray(c native.Call) lang.Value {
	array := object.Hold(c.T, object.NewArray(c.T))
	object.AppendAll(c.T, array.Object(), thisForeign(c))
	return array.Value()
}

// evaluate is Polyglot.eval(language, code, name).
func evaluate(c native.Call) lang.Value {
	texts := [...]string{2: "eval"}
	for i := range texts {
		if i < 2 || !c.Arg(i).IsNil() {
			texts[i] = object.WTF8.Export(c.T, c.StringArg(i), 2)
		}
	}
	return abroad(c.T, func() lang.Value {
		results, err := hostvalue.Of(c.T).Evaluate(texts[0], texts[2], texts[1])
		if err != nil {
			object.Throw(c.T, object.EvalError, "%v", err)
		}
		return c.T.First(results)
	})
}

// abroad imports what body, which runs another language, returns or throws.
func abroad(t *lang.Thread, body func() lang.Value) lang.Value {
	result := t.Keep(lang.Nil())
	if exception, ok := t.Protect(nil, func() { result.Set(body()) }); !ok {
		t.Throw(object.ImportError(t, exception))
	}
	return object.Import(t, result.Release())
}

// constructorOf gives another language the member new of a class that has none.
func constructorOf(c native.Call) lang.Value {
	key := c.Arg(1)
	if !key.Is(lang.KindString) || object.Flat(c.T, key).View() != "new" || !object.IsConstructor(c.T, c.Arg(0)) {
		return lang.Nil()
	}
	return object.NewFunction(c.T, constructorRoot, c.Arg(0))
}

var nameSize = object.NewName("size")

// sizeOf is the length of what has no property of that name.
func sizeOf(t *lang.Thread, o lang.Value) lang.Value {
	kept := t.Keep(o)
	size := object.GetName(t, o, nameSize)
	if o = kept.Release(); size.IsNil() {
		object.Throw(t, object.TypeError, "%s has no length", object.Show(t, o))
	}
	return size
}
