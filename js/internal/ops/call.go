package ops

import (
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/shape"
)

// Callee yields what the framework calls for f, with this as the first argument.
//
//porcini:op Callee
func calleeOwn(f object.Function) value { return f.Raw() }

// Method yields the function whose raw form it is given.
//
//porcini:op Method
func method(t *thread, raw value) value { return object.AsFunction(t, raw).Value() }

// An instanceCache is for the objects that have one new.target.
type instanceCache struct {
	classCache
	Site shape.Site
}

func findInstance(t *thread, newTarget object.Function) (instanceCache, bool) {
	var r shape.Reliance
	prototype, ok := relyOnPrototype(t, &r, newTarget)
	return instanceCache{classCache{newTarget.Value(), prototype, r.Assumption()}, newTarget.Holder().MakeSite(t)}, ok
}

// NewThis yields the ordinary object that a constructor starts with.
//
//porcini:op NewThis fill=findInstance limit=6
func newThisCached(t *thread, c instanceCache, newTarget object.Function) (value, bool) {
	if !c.matches(newTarget) {
		return lang.Nil(), false
	}
	return c.create(t), true
}

func (c instanceCache) create(t *thread) value {
	return object.NewInstance(t, c.Site, c.Prototype).Self()
}

// currentInstance is what findInstance would return, where that needs no Go.
func currentInstance(t *thread, newTarget object.Function) (c instanceCache, ok bool) {
	class := newTarget.Holder()
	if class.IsNull() || class.Site().IsNull() {
		return c, false
	}
	prototype := class.Named(t, object.NamePrototype.String(t))
	c.Site, c.Prototype = class.Site(), object.Of(t, prototype)
	return c, prototype.Is(object.KindObject)
}

//porcini:op NewThis
func newThisUncached(t *thread, newTarget object.Function) (value, bool) {
	c, ok := currentInstance(t, newTarget)
	if !ok {
		return lang.Nil(), false
	}
	return c.create(t), true
}

//porcini:op NewThis
//porcini:boundary
func newThisAny(t *thread, newTarget value) lang.Tail {
	return lang.Done(object.NewThis(t, newTarget).Self())
}

func isPlain(f object.Function) bool {
	return !f.Holder().IsNull() && f.Holder().FunctionKind() == object.Plain
}

// calleeAndThis is the continuation of Construct.
func calleeAndThis(t *thread, pair value) (callee, this value) { return t.Nth(pair, 0), t.Nth(pair, 1) }

// Construct yields what to call for new f, and the first argument.
//
//porcini:op Construct then=calleeAndThis
func constructByItself(f, newTarget object.Function) (callee, this value, ok bool) {
	class := f.Holder()
	return f.Raw(), newTarget.AsTarget(), !class.IsNull() && class.FunctionKind() != object.Plain && class.FunctionKind().IsConstructor()
}

func findPlainInstance(t *thread, f, newTarget object.Function) (instanceCache, bool) {
	if f.Object(t).FunctionKind() != object.Plain {
		return instanceCache{}, false
	}
	return findInstance(t, newTarget)
}

//porcini:op Construct fill=findPlainInstance limit=4
func constructCached(t *thread, c instanceCache, f, newTarget object.Function) (callee, this value, ok bool) {
	if !c.matches(newTarget) || !isPlain(f) {
		return lang.Nil(), lang.Nil(), false
	}
	return f.Raw(), c.create(t), true
}

//porcini:op Construct
func constructUncached(t *thread, f, newTarget object.Function) (callee, this value, ok bool) {
	c, ok := currentInstance(t, newTarget)
	if !ok || !isPlain(f) {
		return lang.Nil(), lang.Nil(), false
	}
	return f.Raw(), c.create(t), true
}

//porcini:op Construct
//porcini:boundary
func constructAny(t *thread, f, newTarget value) lang.Tail {
	if !object.IsConstructor(t, f) {
		return object.Fail(t, object.TypeError, "%s is not a constructor", describe(t, f))
	}
	if object.AsObject(t, f).FunctionKind() != object.Plain {
		return lang.Done(t.Pair(object.Callee(t, f), object.AsFunction(t, newTarget).AsTarget()))
	}
	kept := t.Keep(f)
	this := object.NewThis(t, newTarget)
	return lang.Done(t.Pair(object.Callee(t, kept.Release()), this.Self()))
}

// Constructed yields the value of new, from the result of the call and its first argument.
//
//porcini:op Constructed
func constructedThis(result, this value) (value, bool) { return this, result.IsNil() }

//porcini:op Constructed
func constructedObject(result object.Object, _ value) value { return result.Self() }

//porcini:op Constructed
func constructedAny(result, this value) value {
	if object.IsObject(result) {
		return result
	}
	return this
}

// NewTarget yields new.target from the first argument of a constructor that is not plain.
//
//porcini:op NewTarget
func newTargetOf(t *thread, first value) value { return object.NewTarget(t, first) }

// NewArguments yields an arguments object. Callee is undefined in strict code.
//
//porcini:op NewArguments
func newArguments(t *thread, pack, callee value) value {
	return object.NewArguments(t, pack, callee).Self()
}

//porcini:op NewMappedArguments
func newMappedArguments(t *thread, pack, callee value, cells lang.List) value {
	return object.NewMappedArguments(t, pack, callee, cells).Self()
}

// ArrayOf yields an array of the values that pack packs.
//
//porcini:op ArrayOf
func arrayOf(t *thread, pack value) value {
	return object.ArrayWith(t, object.ElementsOf(t, pack), t.Count(pack)).Self()
}

// PackOf packs the elements of an array-like object.
//
//porcini:op PackOf
func packArray(t *thread, o object.Object) (value, bool) {
	if !o.IsPlainArray(t) || !hasRoom(o) {
		return lang.Nil(), false
	}
	return packOf(t, o.Length(), o.Elements().At)
}

//porcini:op PackOf
func packArguments(t *thread, o object.Object) (value, bool) {
	n, ok := o.ArgumentsLength(t)
	if !ok {
		return lang.Nil(), false
	}
	return packOf(t, n, func(i int) value { return o.Argument(t, i) })
}

func packOf(t *thread, n int, element func(i int) value) (value, bool) {
	switch {
	case n > object.MaxArguments:
		return lang.Nil(), false
	case n == 0:
		return lang.NoValues(), true
	case n == 1:
		return object.OrUndefined(element(0)), true
	}
	p := t.NewPack(n)
	for i := 0; i < n; i++ {
		p.Init(i, object.OrUndefined(element(i)))
	}
	return p.Value(), true
}

//porcini:op PackOf
//porcini:boundary
func packAny(t *thread, v value) lang.Tail { return lang.Done(object.PackOf(t, v)) }

// SpreadAll packs the values of an iterable.
//
//porcini:op SpreadAll fill=findIndexing limit=2
func spreadArray(t *thread, c inheritedCache, o object.Object) (value, bool) {
	if !c.matches(o) {
		return lang.Nil(), false
	}
	return packArray(t, o)
}

//porcini:op SpreadAll
//porcini:boundary
func spreadAny(t *thread, iterable value) lang.Tail {
	// An array takes the same steps, whether or not the site's cache is full.
	if object.IteratesByIndex(t, iterable) {
		if pack, ok := packArray(t, object.Of(t, iterable)); ok {
			return lang.Done(pack)
		}
	}
	array := object.Hold(t, object.NewArray(t))
	t.Complete(appendAll(t, array.Get(), iterable))
	return packAny(t, array.Release())
}
