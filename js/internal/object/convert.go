package object

import (
	"math"

	"github.com/porcini-vm/porcini/lang"
)

// A Type is what typeof tells.
type Type int

// The types.
const (
	UndefinedType Type = iota
	ObjectType
	BooleanType
	NumberType
	StringType
	SymbolType
	BigIntType
	FunctionType
)

// TypeOf returns the type of v.
func TypeOf(v lang.Value) Type {
	switch {
	case v.In(StringKinds):
		return StringType
	case v.In(NumberKinds):
		return NumberType
	case v.IsNil():
		return UndefinedType
	case v.In(CallableKinds):
		return FunctionType
	case v.In(lang.BoolKinds):
		return BooleanType
	case v.Is(lang.KindSymbol):
		return SymbolType
	case v.Is(KindBigInt):
		return BigIntType
	}
	return ObjectType
}

// Name returns the name of ty.
func (ty Type) Name() Name { return NameUndefined + Name(ty) }

// Truth is ToBoolean.
func Truth(t *lang.Thread, v lang.Value) bool {
	switch {
	case v.In(1<<lang.KindTrue | ObjectKinds):
		return true
	case v.In(1<<lang.KindFalse | NullishKinds):
		return false
	case v.Is(lang.KindSmall):
		return v.Small() != 0
	case v.Is(lang.KindFloat):
		return math.Abs(v.Float()) > 0
	case v.In(StringKinds):
		return StringLength(t, v) != 0
	}
	return !v.Is(KindBigInt) || BigSign(t, v) != 0
}

// RequireObject returns v, or throws a TypeError with the message if it is a primitive.
func RequireObject(t *lang.Thread, v lang.Value, message string) lang.Value {
	if !IsObject(v) {
		Throw(t, TypeError, "%s", message)
	}
	return v
}

// ToObject converts v to an object. It runs no guest code.
func ToObject(t *lang.Thread, v lang.Value) Object {
	switch {
	case IsObject(v):
		return AsObject(t, v)
	case v.In(NullishKinds):
		Throw(t, TypeError, "Cannot convert undefined or null to object")
	case v.In(StringKinds):
		return NewStringObject(t, StringPrototype.Object(t), v)
	}
	class := [...]Class{BooleanType: ClassBoolean, NumberType: ClassNumber, SymbolType: ClassSymbol, BigIntType: ClassBigInt}[TypeOf(v)]
	return New(t, class, PrototypeOfPrimitive(t, v), v)
}

// ToPrimitive converts v. The hint is NameDefault, NameNumber or NameString.
func ToPrimitive(t *lang.Thread, v lang.Value, hint Name) lang.Value {
	if !IsObject(v) {
		return v
	}
	if o := Of(t, v); hint == NameNumber && v.Is(KindObject) && o.isPristineDate(t) {
		return o.Reserved(0)
	}
	kept := t.Keep(v)
	method := GetMethod(t, v, SymbolToPrimitive)
	if v = kept.Release(); method.IsNil() {
		return OrdinaryToPrimitive(t, v, hint)
	}
	if v = Call(t, method, v, hint.Value(t)); IsObject(v) {
		return Throw(t, TypeError, "Cannot convert object to primitive value")
	}
	return v
}

func (o Object) isPristineDate(t *lang.Thread) bool {
	return o.Shape() == ClassDate.Shape(t) && o.Parent() == DatePrototype.Object(t) && PristineDates.Holds(t)
}

// OrdinaryToPrimitive converts an object through valueOf and toString.
func OrdinaryToPrimitive(t *lang.Thread, v lang.Value, hint Name) lang.Value {
	kept, order := t.Keep(v), [...]Name{NameValueOf, NameToString}
	if hint == NameString {
		order = [...]Name{NameToString, NameValueOf}
	}
	for _, name := range order {
		if method := GetName(t, kept.Get(), name); IsCallable(method) {
			if result := Call(t, method, kept.Get()); !IsObject(result) {
				kept.Release()
				return result
			}
		}
	}
	return Throw(t, TypeError, "Cannot convert object to primitive value")
}

// ToNumber converts v to a number.
func ToNumber(t *lang.Thread, v lang.Value) float64 {
	if v.In(NumberKinds) {
		return FloatOf(v)
	}
	return primitiveToNumber(t, ToPrimitive(t, v, NameNumber))
}

func primitiveToNumber(t *lang.Thread, v lang.Value) float64 {
	switch {
	case v.In(NumberKinds):
		return FloatOf(v)
	case v.In(StringKinds):
		t.Charge(StringLength(t, v) / 16)
		return ParseNumber(t, Flat(t, v))
	case v.Is(lang.KindTrue):
		return 1
	case v.IsNil():
		return math.NaN()
	case v.Is(lang.KindSymbol):
		Throw(t, TypeError, "Cannot convert a Symbol value to a number")
	case v.Is(KindBigInt):
		Throw(t, TypeError, "Cannot convert a BigInt value to a number")
	}
	return 0
}

// ToNumeric converts v to a number or a BigInt.
func ToNumeric(t *lang.Thread, v lang.Value) lang.Value {
	return PrimitiveToNumeric(t, ToPrimitive(t, v, NameNumber))
}

// PrimitiveToNumeric is ToNumeric for a primitive, and runs no guest code.
func PrimitiveToNumeric(t *lang.Thread, v lang.Value) lang.Value {
	if v.In(NumberKinds | 1<<KindBigInt) {
		return v
	}
	return Number(primitiveToNumber(t, v))
}

// ToInteger is ToIntegerOrInfinity.
func ToInteger(t *lang.Thread, v lang.Value) float64 {
	if f := math.Trunc(ToNumber(t, v)); math.Abs(f) > 0 {
		return f
	}
	return 0
}

// ToClamped is ToInteger within low and high.
func ToClamped(t *lang.Thread, v lang.Value, low, high int) int {
	if v.Is(lang.KindSmall) {
		return min(max(v.Small(), low), high)
	}
	return int(min(max(ToInteger(t, v), float64(low)), float64(high)))
}

// ToRelative converts a position that counts from the end if it is negative, and clamps it. Undefined gives fallback.
func ToRelative(t *lang.Thread, v lang.Value, length, fallback int) int {
	if v.IsNil() {
		return fallback
	}
	i := ToClamped(t, v, -length, length)
	if i < 0 {
		return i + length
	}
	return i
}

// ToLength converts v to the length of an array-like object.
func ToLength(t *lang.Thread, v lang.Value) int { return ToClamped(t, v, 0, MaxLength) }

// ToIndex converts v to a length or an offset, and throws a RangeError with the message if it is none.
func ToIndex(t *lang.Thread, v lang.Value, message string) int {
	i := ToClamped(t, v, -1, MaxLength+1)
	if i < 0 || i > MaxLength {
		Throw(t, RangeError, "%s", message)
	}
	return i
}

// ToString converts v to a flat string.
func ToString(t *lang.Thread, v lang.Value) String {
	return Flat(t, ReserveFlat(t, ToStringValue(t, v)))
}

// ToStringValue converts v to a string, which may be a rope.
func ToStringValue(t *lang.Thread, v lang.Value) lang.Value {
	return PrimitiveToString(t, ToPrimitive(t, v, NameString))
}

// PrimitiveToString is ToStringValue for a primitive, and runs no guest code.
func PrimitiveToString(t *lang.Thread, v lang.Value) lang.Value {
	switch {
	case v.In(StringKinds):
		return v
	case v.Is(lang.KindSmall):
		return FormatInt(t, v.Small())
	case v.Is(lang.KindFloat):
		return FormatFloat(t, v.Float())
	case v.Is(lang.KindTrue):
		return NameTrue.Value(t)
	case v.Is(lang.KindFalse):
		return NameFalse.Value(t)
	case v.Is(lang.KindNull):
		return NameNull.Value(t)
	case v.Is(KindBigInt):
		return t.NewStringBytes(FormatBigInt(t, v, 10)).Value()
	case v.Is(lang.KindSymbol):
		Throw(t, TypeError, "Cannot convert a Symbol value to a string")
	}
	return NameUndefined.Value(t)
}

// ToKey is ToPropertyKey.
func ToKey(t *lang.Thread, v lang.Value) Key {
	if v.Is(lang.KindSmall) {
		return IndexKey(t, v.Small())
	}
	return PrimitiveToKey(t, ReserveFlat(t, ToPrimitive(t, v, NameString)))
}

// PrimitiveToKey is ToKey for a primitive, and runs no guest code.
func PrimitiveToKey(t *lang.Thread, v lang.Value) Key {
	switch {
	case v.Is(lang.KindSmall):
		return IndexKey(t, v.Small())
	case v.Is(lang.KindSymbol):
		return SymbolKey(t, v)
	}
	return StringKey(t, PrimitiveToString(t, v))
}
