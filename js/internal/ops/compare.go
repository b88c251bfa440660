package ops

import (
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/shape"
)

// Test holds if v is truthy.
//
//porcini:op Test
func testBool(v value) (lang.Cond, bool) { return holds(v), v.In(lang.BoolKinds) }

//porcini:op Test replaces=testBool
func testIdentity(v value) (lang.Cond, bool) {
	return lang.Cond(!v.In(object.NullishKinds | 1<<lang.KindFalse)), v.In(object.ByIdentity)
}

//porcini:op Test
func testInt(i lang.Int) lang.Cond { return i != 0 }

//porcini:op Test
func testAny(t *thread, v value) lang.Cond { return lang.Cond(object.Truth(t, v)) }

//porcini:op Not
func notBool(v value) (value, bool) { return lang.Bool(!isTrue(v)), v.In(lang.BoolKinds) }

//porcini:op Not
func notAny(t *thread, v value) value { return lang.Bool(!object.Truth(t, v)) }

//porcini:op IsUndefined
func isUndefined(v value) lang.Cond { return lang.Cond(v.IsNil()) }

//porcini:op IsNullish
func isNullish(v value) lang.Cond { return lang.Cond(v.In(object.NullishKinds)) }

//porcini:op IsAbsent
func isAbsent(v value) lang.Cond { return lang.Cond(v.Is(lang.KindAbsent)) }

//porcini:op IsObject
func isObject(v value) lang.Cond { return lang.Cond(object.IsObject(v)) }

// TypeofIs holds if typeof v is the name that TypeCode was given.
//
//porcini:op TypeofIs static=code
func typeofIs(v, code value) lang.Cond {
	switch object.Type(code.Small()) {
	case object.StringType:
		return lang.Cond(v.In(object.StringKinds))
	case object.FunctionType:
		return lang.Cond(v.In(object.CallableKinds))
	case object.NumberType:
		return lang.Cond(v.In(object.NumberKinds))
	case object.ObjectType:
		return lang.Cond(v.In(object.ObjectKinds&^object.CallableKinds | 1<<lang.KindNull))
	}
	return object.TypeOf(v) == object.Type(code.Small())
}

//porcini:op StrictEq const=b
func equalInts(a, b lang.Int) lang.Cond { return a == b }

//porcini:op StrictEq
func equalIdentity(a, b value) (lang.Cond, bool) {
	return a == b, b.In(object.ByIdentity) || a.In(object.ByIdentity)
}

//porcini:op StrictEq
func equalASCII(a, b lang.String) lang.Cond { return lang.Cond(a.Equal(b)) }

//porcini:op StrictEq
func equalNumbers(a, b value) (lang.Cond, bool) {
	if !b.In(object.NumberKinds) {
		return false, a.In(object.NumberKinds)
	}
	return lang.Cond(a.In(object.NumberKinds) && object.FloatOf(a) == object.FloatOf(b)), true
}

//porcini:op StrictEq
func equalShort(t *thread, a, b value) (lang.Cond, bool) {
	switch {
	case !a.In(object.StringKinds) || !b.In(object.StringKinds):
		return false, false
	case object.StringLength(t, a) != object.StringLength(t, b):
		return false, true
	case object.StringLength(t, b) != 1:
		return false, false
	}
	// One unit is never a rope.
	return object.String{Ref: t.Follow(a)}.At(0) == object.String{Ref: t.Follow(b)}.At(0), true
}

//porcini:op StrictEq
func equalSymbols(t *thread, a, b value) (lang.Cond, bool) {
	if !b.Is(lang.KindSymbol) {
		return false, a.Is(lang.KindSymbol)
	}
	return lang.Cond(a.Is(lang.KindSymbol) && lang.String{Ref: t.Follow(a)}.Equal(lang.String{Ref: t.Follow(b)})), true
}

//porcini:op StrictEq
func equalBigs(t *thread, a, b value) (lang.Cond, bool) {
	if !a.Is(object.KindBigInt) || !b.Is(object.KindBigInt) {
		return false, false
	}
	return orderOfBigs(t, a, b) == 0, true
}

//porcini:op StrictEq
func equalAny(t *thread, a, b value) lang.Cond { return lang.Cond(object.StrictEqual(t, a, b)) }

//porcini:op LooseEq const=b then=holds
func looseInts(a, b lang.Int) lang.Cond { return a == b }

//porcini:op LooseEq
func looseASCII(a, b lang.String) lang.Cond { return equalASCII(a, b) }

//porcini:op LooseEq
func looseNullish(a, b value) (lang.Cond, bool) {
	if b.In(object.NullishKinds) {
		return isNullish(a), true
	}
	return false, a.In(object.NullishKinds)
}

//porcini:op LooseEq
func looseIdentity(a, b value) (lang.Cond, bool) {
	return a == b, a.In(object.ObjectKinds&^(1<<lang.KindHost)) && object.IsObject(b) || a.In(lang.BoolKinds) && b.In(lang.BoolKinds)
}

//porcini:op LooseEq
func looseNumbers(a, b value) (lang.Cond, bool) {
	if !a.In(object.NumberKinds) || !b.In(object.NumberKinds) {
		return false, false
	}
	return object.FloatOf(a) == object.FloatOf(b), true
}

//porcini:op LooseEq
func looseStrings(t *thread, a, b value) (lang.Cond, bool) {
	if !areStrings(a, b) {
		return false, false
	}
	return equalAny(t, a, b), true
}

//porcini:op LooseEq
func looseMixed(t *thread, a, b value) (lang.Cond, bool) {
	const kinds = object.NumberKinds | lang.BoolKinds | 1<<lang.KindString
	if !a.In(kinds) || !b.In(kinds) || areStrings(a, b) {
		return false, false
	}
	return numberOrNumeral(t, a) == numberOrNumeral(t, b), true
}

func numberOrNumeral(t *thread, v value) float64 {
	if v.Is(lang.KindString) {
		return object.ParseNumber(t, object.String{Ref: t.Follow(v)})
	}
	return float64(numberOf(v))
}

//porcini:op LooseEq
//porcini:boundary
func looseAny(t *thread, a, b value) lang.Tail { return done(object.LooseEqual(t, a, b)) }

//porcini:op Lt const=b then=holds
func ltInt(a, b lang.Int) lang.Cond { return a < b }

//porcini:op Lt
func ltFloat(a, b lang.Number) lang.Cond { return a < b }

//porcini:op Lt
func ltASCII(t *thread, a, b lang.String) lang.Cond { return t.Compare(a, b) < 0 }

//porcini:op Le const=b then=holds
func leInt(a, b lang.Int) lang.Cond { return a <= b }

//porcini:op Le
func leFloat(a, b lang.Number) lang.Cond { return a <= b }

//porcini:op Le
func leASCII(t *thread, a, b lang.String) lang.Cond { return t.Compare(a, b) <= 0 }

//porcini:op Gt const=b then=holds
func gtInt(a, b lang.Int) lang.Cond { return a > b }

//porcini:op Gt
func gtFloat(a, b lang.Number) lang.Cond { return a > b }

//porcini:op Gt
func gtASCII(t *thread, a, b lang.String) lang.Cond { return t.Compare(a, b) > 0 }

//porcini:op Ge const=b then=holds
func geInt(a, b lang.Int) lang.Cond { return a >= b }

//porcini:op Ge
func geFloat(a, b lang.Number) lang.Cond { return a >= b }

//porcini:op Ge
func geASCII(t *thread, a, b lang.String) lang.Cond { return t.Compare(a, b) >= 0 }

// asOrdered returns two numbers that are in the order of a and b, if these are both BigInts or both simple.
func asOrdered(t *thread, a, b value) (x, y lang.Number, ok bool) {
	if a.Is(object.KindBigInt) && b.Is(object.KindBigInt) {
		return lang.Number(orderOfBigs(t, a, b)), 0, true
	}
	return numberOf(a), numberOf(b), a.In(simpleKinds) && b.In(simpleKinds)
}

//porcini:op Lt
func ltSimple(t *thread, a, b value) (lang.Cond, bool) {
	x, y, ok := asOrdered(t, a, b)
	return ltFloat(x, y), ok
}

//porcini:op Le
func leSimple(t *thread, a, b value) (lang.Cond, bool) {
	x, y, ok := asOrdered(t, a, b)
	return leFloat(x, y), ok
}

//porcini:op Gt
func gtSimple(t *thread, a, b value) (lang.Cond, bool) {
	x, y, ok := asOrdered(t, a, b)
	return gtFloat(x, y), ok
}

//porcini:op Ge
func geSimple(t *thread, a, b value) (lang.Cond, bool) {
	x, y, ok := asOrdered(t, a, b)
	return geFloat(x, y), ok
}

//porcini:op Lt Le Gt Ge
//porcini:boundary
func orderAny(t *thread, a, b value) lang.Tail {
	a, b = object.ToPrimitives(t, a, b, object.NameNumber)
	switch sign, op := object.ComparePrimitives(t, a, b), t.Operation(); sign {
	case 0:
		return done(op == OpLe || op == OpGe)
	case -1:
		return done(op == OpLt || op == OpLe)
	default:
		return done(sign == 1 && (op == OpGt || op == OpGe))
	}
}

// A classCache has the prototype of a class whose instanceof is the ordinary one.
type classCache struct {
	Class     value
	Prototype object.Object
	Unchanged lang.Assumption
}

func (c classCache) matches(class object.Function) bool {
	return class.Value() == c.Class && c.Unchanged.Holds()
}

func findClass(t *thread, _ value, class object.Function) (classCache, bool) {
	var r shape.Reliance
	prototype, ok := relyOnPrototype(t, &r, class)
	if !ok || object.IsBound(t, class) {
		return classCache{}, false
	}
	method, _, ok := relyOn(t, &r, class.Holder(), object.SymbolHasInstance.String(t))
	return classCache{class.Value(), prototype, r.Assumption()}, ok && method == object.HasInstance.Value(t)
}

//porcini:op InstanceOf then=holds fill=findClass limit=4
func instanceOfCached(t *thread, c classCache, v value, class object.Function) (lang.Cond, bool) {
	if !c.matches(class) {
		return false, false
	}
	return inherits(t, v, c.Prototype)
}

// instanceOfUncached takes a class that has a site, and so is no bound function.
//
//porcini:op InstanceOf
func instanceOfUncached(t *thread, v value, class object.Function) (lang.Cond, bool) {
	c, ok := currentInstance(t, class)
	if !ok {
		return false, false
	}
	if method, ok := lookUp(t, class.Holder(), object.SymbolHasInstance.String(t)); !ok || method != object.HasInstance.Value(t) {
		return false, false
	}
	return inherits(t, v, c.Prototype)
}

func inherits(t *thread, v value, prototype object.Object) (lang.Cond, bool) {
	o, ok := holderOf(t, v)
	if !ok {
		return false, !object.IsObject(v)
	}
	for ; !o.IsNull(); o = o.Parent() {
		if o.Parent() == prototype {
			return true, true
		}
		if o.Has(object.Opaque) {
			return false, false
		}
	}
	return false, true
}

//porcini:op InstanceOf
//porcini:boundary
func instanceOfAny(t *thread, v, class value) lang.Tail { return done(object.InstanceOf(t, v, class)) }

//porcini:op In then=holds
func inElements(i lang.Int, o object.Object) (lang.Cond, bool) {
	return true, !o.Element(int(i)).Is(lang.KindAbsent)
}

//porcini:op In
func inNames(t *thread, key value, o object.Object) (lang.Cond, bool) {
	name, ok := nameOf(t, key)
	if !ok {
		return false, false
	}
	v, ok := lookUp(t, o, name)
	return lang.Cond(!v.Is(lang.KindAbsent)), ok
}

//porcini:op In
//porcini:boundary
func inAny(t *thread, key, o value) lang.Tail {
	if !object.IsObject(o) {
		return object.Fail(t, object.TypeError, "Cannot use 'in' operator to search for %s in %s", object.Show(t, key), object.Show(t, o))
	}
	kept := t.Keep(o)
	k := object.ToKey(t, key)
	return done(object.AsObject(t, kept.Release()).HasProperty(t, k))
}
