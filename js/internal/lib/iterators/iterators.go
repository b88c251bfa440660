// Package iterators is Iterator and its helpers. They are JavaScript, so that the compiler inlines their callbacks.
//
//	protocol.js   stepping and closing, and the objects that helpers return
//	lazy.js       the methods that return an iterator
//	eager.js      those that consume one
//	statics.js    the constructor, from, concat, zip and zipKeyed
package iterators

import (
	_ "embed"

	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
)

var (
	//go:embed protocol.js
	protocolSource string
	//go:embed lazy.js
	lazySource string
	//go:embed eager.js
	eagerSource string
	//go:embed statics.js
	staticsSource string

	protocol = native.NewScript(protocolSource)
	lazy     = native.NewScript(lazySource)
	eager    = native.NewScript(eagerSource)
	statics  = native.NewScript(staticsSource)
)

var constructor, helperPrototype, wrapperPrototype = object.NewIntrinsic(), object.NewIntrinsic(), object.NewIntrinsic()

var class = native.Class{
	Constructor: statics.Constructor("Iterator", 0, "iteratorConstructor").As(constructor),
	Prototype:   object.IteratorPrototype,
	Statics: []native.Member{
		statics.Method("from", 1, "iteratorOf"), statics.Method("concat", 0, "iteratorConcat"),
		statics.Method("zip", 1, "iteratorZip"), statics.Method("zipKeyed", 1, "iteratorZipKeyed"),
	},
	Methods: []native.Member{
		native.Accessor("constructor", func(c native.Call) lang.Value { return constructor.Value(c.T) }, shadow(object.NameConstructor)),
		native.Accessor("@@toStringTag", func(c native.Call) lang.Value { return c.Text("Iterator") }, shadow(object.SymbolToStringTag)),
		protocol.Method("@@iterator", 0, "iteratorSelf"), protocol.Method("@@dispose", 0, "iteratorDispose"),
		lazy.Method("map", 1, "iteratorMap"), lazy.Method("filter", 1, "iteratorFilter"), lazy.Method("flatMap", 1, "iteratorFlatMap"),
		lazy.Method("take", 1, "iteratorTake"), lazy.Method("drop", 1, "iteratorDrop"),
		lazy.Method("chunks", 1, "iteratorChunks"), lazy.Method("windows", 1, "iteratorWindows"),
		eager.Method("reduce", 1, "iteratorReduce"), eager.Method("toArray", 0, "iteratorToArray"), eager.Method("forEach", 1, "iteratorForEach"),
		eager.Method("some", 1, "iteratorSome"), eager.Method("every", 1, "iteratorEvery"), eager.Method("find", 1, "iteratorFind"),
		eager.Method("includes", 1, "iteratorIncludes"),
	},
}

var (
	helperMembers  = []native.Member{protocol.Method("next", 0, "helperNext"), protocol.Method("return", 0, "helperReturn"), native.Tag("Iterator Helper")}
	wrapperMembers = []native.Member{statics.Method("next", 0, "wrapperNext"), statics.Method("return", 0, "wrapperReturn")}
)

func init() {
	native.Share("iterator", constructor)
	native.Share("arrayIteratorNext", object.ArrayIteratorNext)
	native.Share("iteratorPrototype", object.IteratorPrototype)
	native.Share("helperPrototype", helperPrototype)
	native.Share("wrapperPrototype", wrapperPrototype)
	native.ShareClasses(map[string]object.Class{"classHelper": object.ClassIteratorHelper, "classWrapper": object.ClassIteratorWrapper})
	native.Helper("isIterator", func(c native.Call) lang.Value {
		return lang.Bool(object.OrdinaryHasInstance(c.T, constructor.Value(c.T), c.Arg(0)))
	})
	native.Helper("appendCollected", func(c native.Call) lang.Value {
		return lang.Bool(object.AppendCollected(c.T, object.Of(c.T, c.Arg(0)), c.Arg(1), c.Arg(2)))
	})
	native.Helper("ownKeysOf", ownKeys)
	native.Helper("isEnumerable", func(c native.Call) lang.Value {
		key := object.ToKey(c.T, c.Arg(1))
		d, ok := object.AsObject(c.T, c.Arg(0)).GetOwn(c.T, key)
		return lang.Bool(ok && d.Attributes&object.Hidden == 0)
	})
}

func ownKeys(c native.Call) lang.Value {
	keys, list := object.AsObject(c.T, c.Arg(0)).OwnKeys(c.T), object.NewArray(c.T)
	for i := range keys.Len() {
		list.Push(c.T, keys.Key(i).Value(c.T))
	}
	return list.Self()
}

// shadow returns a setter that acts as if the property were a writable one, except on Iterator.prototype itself.
func shadow(name object.Name) native.Func {
	return func(c native.Call) lang.Value {
		t := c.T
		switch {
		case !object.IsObject(c.This()) || c.This() == object.IteratorPrototype.Value(t):
			c.WrongReceiver()
		case object.HasOwn(t, c.ThisObject(), name.Key(t)):
			object.SetName(t, c.This(), name, c.Arg(0))
		default:
			object.Create(t, c.ThisObject(), name.Key(t), c.Arg(0))
		}
		return lang.Nil()
	}
}

// Install makes Iterator.
func Install(t *lang.Thread) {
	class.Install(t)
	object.AppendEach.Set(t, object.Helper("appendEach")(t))
	native.InstallIterator(t, helperPrototype, helperMembers...)
	native.InstallIterator(t, wrapperPrototype, wrapperMembers...)
}
