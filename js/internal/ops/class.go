package ops

import (
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/shape"
)

// The flags of DefineMethod.
const (
	Getter = 1 << iota
	Setter
	Enumerable
)

// DefineMethod gives o a method, or one half of an accessor. The key is a primitive.
//
//porcini:op DefineMethod static=flags
//porcini:boundary
func defineMethod(t *thread, o, key, f, flags value) lang.Tail {
	d := object.Data(f, object.Hidden)
	if flags.Small()&Enumerable != 0 {
		d.Attributes = 0
	}
	if flags.Small()&Getter != 0 {
		d.Getter, d.Has = f, d.Has&^object.DataFields|object.HasGetter
	} else if flags.Small()&Setter != 0 {
		d.Setter, d.Has = f, d.Has&^object.DataFields|object.HasSetter
	}
	object.Define(t, object.AsObject(t, o), object.PrimitiveToKey(t, key), d)
	return lang.Done(lang.Nil())
}

// NameFunction names f after a key that was computed, and is a primitive.
//
//porcini:op NameFunction static=prefix
//porcini:boundary
func nameFunction(t *thread, f, key, prefix value) lang.Tail {
	object.SetFunctionName(t, object.AsObject(t, f), object.PrimitiveToKey(t, key), named(prefix).Name(t).String())
	return lang.Done(f)
}

// DefineClass makes constructor a class that extends parent, unless that is Absent, and yields its prototype.
//
//porcini:op DefineClass
//porcini:boundary
func defineClass(t *thread, constructor, parent value) lang.Tail {
	class, inherited := object.Hold(t, object.AsObject(t, constructor)), object.ObjectPrototype.Value(t)
	switch {
	case parent.Is(lang.KindAbsent):
	case parent.Is(lang.KindNull):
		inherited = parent
	case !object.IsConstructor(t, parent):
		object.Throw(t, object.TypeError, "Class extends value %s is not a constructor or null", object.Show(t, parent))
	default:
		class.Object().SetLink(object.AsObject(t, parent).Object)
		if inherited = object.GetName(t, parent, object.NamePrototype); !object.IsObject(inherited) && !inherited.Is(lang.KindNull) {
			object.Throw(t, object.TypeError, "Class extends value does not have valid prototype property %s", object.Show(t, inherited))
		}
	}
	prototype := object.New(t, object.ClassObject, object.AsObject(t, inherited))
	prototype.MakeDictionary(t)
	prototype.PutName(t, object.NameConstructor, class.Value(), object.Hidden)
	class.Done().PutName(t, object.NamePrototype, prototype.Self(), object.Constant)
	return lang.Done(prototype.Self())
}

func findParent(t *thread, v value) (constantCache, bool) {
	o := object.AsObject(t, v)
	if o.Has(object.Opaque) || !o.Has(shape.Dictionary) && !v.Is(lang.KindMethod) {
		return constantCache{}, false
	}
	o.Watch(t)
	return constantCache{v, outcome{o.WatchLayout(t), o.Parent().Value()}}, true
}

// Prototype yields the prototype of a class or a home object.
//
//porcini:op Prototype fill=findParent limit=2
func prototypeCached(c constantCache, v value) (value, bool) {
	return c.Value, v == c.Receiver && c.Unchanged.Holds()
}

//porcini:op Prototype
func prototypeUncached(t *thread, v value) (value, bool) {
	o, ok := holderOf(t, v)
	if !ok {
		return v, false
	}
	return parentOf(v, o)
}

//porcini:op Prototype
//porcini:boundary
func prototypeAny(t *thread, v value) lang.Tail {
	return lang.Done(object.AsObject(t, v).Prototype(t).Value())
}

type superCache struct {
	Key value
	constantCache
}

func findSuper(t *thread, prototype, key, _ value) (superCache, bool) {
	name, ok := nameOf(t, key)
	if !ok || !prototype.In(1<<object.KindObject|1<<lang.KindMethod) {
		return superCache{}, false
	}
	found, _, ok := resolve(t, object.AsObject(t, prototype), name)
	return superCache{key, constantCache{prototype, found}}, ok
}

// GetSuper yields super[key].
//
//porcini:op GetSuper fill=findSuper limit=2
func getSuperCached(t *thread, c superCache, prototype, key, this value) (lang.Tail, bool) {
	if key != c.Key || prototype != c.Receiver || !c.Unchanged.Holds() {
		return lang.Tail{}, false
	}
	return read(t, c.Value, this)
}

//porcini:op GetSuper
//porcini:boundary
func getSuperAny(t *thread, prototype, key, this value) lang.Tail {
	start, kept := object.Hold(t, object.ToObject(t, prototype)), t.Keep(this)
	k := object.ToKey(t, key)
	this = kept.Get()
	return start.Done().GetTail(t, k, this)
}

//porcini:op SetSuper static=strict
//porcini:boundary
func setSuper(t *thread, prototype, key, v, this, strict value) lang.Tail {
	throws, start, keptValue, kept := isTrue(strict), object.Hold(t, object.ToObject(t, prototype)), t.Keep(v), t.Keep(this)
	k := object.ToKey(t, key)
	v, this = keptValue.Get(), kept.Get()
	return object.SetFrom(t, start.Done(), k, v, this, throws, false)
}
