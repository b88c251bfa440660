package ops

import (
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/shape"
)

// A private field is a hidden property of the object itself, whose key no script can name. Private methods and
// accessors are variables of their class, and an object that has them has one field as a brand.

//porcini:op NewPrivateName static=description
//porcini:boundary
func newPrivateName(t *thread, description value) lang.Tail {
	return lang.Done(object.NewSymbol(t, object.PrivateName, named(description).Name(t).String()))
}

func privateKey(t *thread, name value) lang.String { return lang.String{Ref: t.Follow(name)} }

type privateCache struct {
	Name value
	slotCache
}

func findPrivate(t *thread, o object.Object, name value) (privateCache, bool) {
	c, ok := findSlot(t, o, privateKey(t, name))
	return privateCache{name, c}, ok
}

//porcini:op GetPrivate fill=findPrivate limit=6
func getPrivateCached(t *thread, c privateCache, o object.Object, name value) (value, bool) {
	if name != c.Name {
		return lang.Nil(), false
	}
	return getOwn(c.slotCache, o, privateKey(t, name))
}

//porcini:op GetPrivate
func getPrivateUncached(t *thread, receiver, name value) (value, bool) {
	o, ok := holderOf(t, receiver)
	if !ok {
		return lang.Nil(), false
	}
	v := o.Named(t, privateKey(t, name))
	return v, !v.Is(lang.KindAbsent)
}

// privateOf returns what o has for name, or throws with the verb.
func privateOf(t *thread, o, name value, verb string) value {
	key := object.SymbolKey(t, name)
	if object.IsObject(o) {
		if v, _ := object.AsObject(t, o).Own(t, key); !v.Is(lang.KindAbsent) {
			return v
		}
	}
	return object.Throw(t, object.TypeError, "Cannot %s private member %s of an object whose class did not declare it", verb, key.Show(t))
}

//porcini:op GetPrivate
//porcini:boundary
func getPrivateAny(t *thread, o, name value) lang.Tail {
	return lang.Done(privateOf(t, o, name, "read"))
}

func findWritablePrivate(t *thread, o object.Object, name, _ value) (privateCache, bool) {
	return findPrivate(t, o, name)
}

//porcini:op SetPrivate fill=findWritablePrivate limit=6
func setPrivateCached(t *thread, c privateCache, o object.Object, name, v value) bool {
	return name == c.Name && setOwn(c.slotCache, o, privateKey(t, name), v, v)
}

func findPrivateEntry(t *thread, target, name, _ value) (privateEntry, bool) {
	c, ok := findVolatileWithout(t, target, privateKey(t, name), 0)
	return privateEntry{name, c}, ok
}

// A privateEntry is for a static field that keeps changing.
type privateEntry struct {
	Name value
	volatileCache
}

//porcini:op SetPrivate fill=findPrivateEntry limit=2
func setPrivateVolatile(t *thread, c privateEntry, target, name, v value) bool {
	return name == c.Name && setVolatile(c.volatileCache, target, privateKey(t, name), v, v)
}

//porcini:op SetPrivate
//porcini:boundary
func setPrivateAny(t *thread, o, name, v value) lang.Tail {
	privateOf(t, o, name, "write")
	object.AsObject(t, o).Put(t, object.SymbolKey(t, name), v, object.Hidden)
	return lang.Done(v)
}

func findBrand(t *thread, name value, o object.Object) (privateCache, bool) {
	return privateCache{name, slotCache{o.Shape(), o.Shape().Find(t, privateKey(t, name))}}, !o.Has(shape.Dictionary)
}

//porcini:op HasPrivate then=holds fill=findBrand limit=6
func hasPrivateCached(c privateCache, name value, o object.Object) (lang.Cond, bool) {
	return c.Slot != 0, name == c.Name && o.Shape() == c.Shape
}

//porcini:op HasPrivate
//porcini:boundary
func hasPrivate(t *thread, name, o value) lang.Tail {
	if !object.IsObject(o) {
		return inAny(t, name, o)
	}
	v, _ := object.AsObject(t, o).Own(t, object.SymbolKey(t, name))
	return done(!v.Is(lang.KindAbsent))
}

type privateTransition struct {
	Name value
	transitionCache
}

func findPrivateTransition(t *thread, o object.Object, name, _ value) (privateTransition, bool) {
	c, ok := findTransitionWith(t, o, privateKey(t, name), object.Hidden)
	return privateTransition{name, c}, ok
}

//porcini:op DefinePrivate fill=findPrivateTransition limit=6
func definePrivateCached(t *thread, c privateTransition, o object.Object, name, v value) bool {
	return name == c.Name && c.add(t, o, v)
}

//porcini:op DefinePrivate
//porcini:boundary
func definePrivateAny(t *thread, target, name, v value) lang.Tail {
	o, key := object.AsObject(t, target), object.SymbolKey(t, name)
	if old, _ := o.Own(t, key); !old.Is(lang.KindAbsent) {
		return object.Fail(t, object.TypeError, "Cannot initialize %s twice on the same object", key.Show(t))
	}
	if o.Class() == object.ClassForeign {
		return object.Fail(t, object.TypeError, "Cannot add %s to a foreign object", key.Show(t))
	}
	o.Put(t, key, v, object.Hidden)
	return lang.Done(v)
}
