package object

import (
	"cmp"
	"math"
	"math/big"

	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/hostvalue"
)

// ByIdentity are the kinds of values that are strictly equal only to the same bits.
const ByIdentity = ObjectKinds | NullishKinds | lang.BoolKinds | 1<<lang.KindAbsent

// StrictEqual is a === b.
//
//porcini:leaf writes=AliasHeader
func StrictEqual(t *lang.Thread, a, b lang.Value) bool {
	switch {
	case a.In(NumberKinds):
		return b.In(NumberKinds) && FloatOf(a) == FloatOf(b)
	case a.In(StringKinds):
		return b.In(StringKinds) && equalStrings(t, a, b)
	case a.Is(lang.KindSymbol):
		return b.Is(lang.KindSymbol) && SymbolKey(t, a).Equal(t, SymbolKey(t, b))
	case a.Is(KindBigInt):
		return b.Is(KindBigInt) && CompareBigs(t, a, b) == 0
	}
	return a == b
}

// SameValueZero is StrictEqual, but NaN equals itself.
func SameValueZero(t *lang.Thread, a, b lang.Value) bool {
	return StrictEqual(t, a, b) || isNaN(a) && isNaN(b)
}

func isNaN(v lang.Value) bool { return v.Is(lang.KindFloat) && math.IsNaN(v.Float()) }

// SameValue is Object.is.
func SameValue(t *lang.Thread, a, b lang.Value) bool {
	if a.In(NumberKinds) && b.In(NumberKinds) && FloatOf(a) == 0 {
		return math.Float64bits(FloatOf(a)) == math.Float64bits(FloatOf(b))
	}
	return SameValueZero(t, a, b)
}

// LooseEqual is a == b. Two that stand for the same Go value are equal.
func LooseEqual(t *lang.Thread, a, b lang.Value) bool {
	if a.In(NullishKinds) || b.In(NullishKinds) {
		return a.In(NullishKinds) && b.In(NullishKinds)
	}
	if x, ok := hostvalue.AsProxy(t, a); ok && a != b {
		if y, ok := hostvalue.AsProxy(t, b); ok {
			return x.Equal(t, y)
		}
	}
	if IsObject(a) != IsObject(b) {
		a, b = ToPrimitives(t, a, b, NameDefault)
	}
	if IsObject(a) || TypeOf(a) == TypeOf(b) || a.In(NullishKinds|1<<lang.KindSymbol) || b.In(NullishKinds|1<<lang.KindSymbol) {
		return StrictEqual(t, a, b)
	}
	return ComparePrimitives(t, a, b) == 0
}

// ToPrimitives converts a and then b.
func ToPrimitives(t *lang.Thread, a, b lang.Value, hint Name) (lang.Value, lang.Value) {
	if !IsObject(a) && !IsObject(b) {
		return a, b
	}
	other := t.Keep(b)
	a = ToPrimitive(t, a, hint)
	b = other.Get()
	other.Set(a)
	b = ToPrimitive(t, b, hint)
	return other.Release(), b
}

// Unordered is what ComparePrimitives returns if neither is less, greater or equal.
const Unordered = 2

// ComparePrimitives orders a and b as the relational operators do. It returns -1, 0, 1 or Unordered.
func ComparePrimitives(t *lang.Thread, a, b lang.Value) int {
	switch {
	case a.Is(lang.KindSmall) && b.Is(lang.KindSmall):
		return cmp.Compare(a.Small(), b.Small())
	case a.In(StringKinds) && b.In(StringKinds):
		return CompareStrings(t, a, b)
	case a.Is(KindBigInt) && b.Is(KindBigInt):
		return CompareBigs(t, a, b)
	case a.Is(KindBigInt):
		return compareBig(t, BigOf(t, a), b, 1)
	case b.Is(KindBigInt):
		return compareBig(t, BigOf(t, b), a, -1)
	}
	x, y := primitiveToNumber(t, a), primitiveToNumber(t, b)
	if math.IsNaN(x) || math.IsNaN(y) {
		return Unordered
	}
	return cmp.Compare(x, y)
}

func compareBig(t *lang.Thread, n *big.Int, v lang.Value, sign int) int {
	switch {
	case v.In(StringKinds):
		if other := parseBigInt(t, Flat(t, v)); other != nil {
			return sign * n.Cmp(other)
		}
	default:
		if f := primitiveToNumber(t, v); !math.IsNaN(f) {
			return sign * compareBigFloat(n, f)
		}
	}
	return Unordered
}
