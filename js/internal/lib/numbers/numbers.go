// Package numbers is the built-ins of numbers.
//
//	numbers.go  Number, and the global functions
//	format.go   how numbers are written; locale.go has that for people
//	math.go     Math
//	bigint.go   BigInt
package numbers

import (
	"math"

	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/floats"
)

var numberClass = native.Class{
	Constructor: native.Constructor("Number", 1, newNumber, ops.OpCallNumber),
	Prototype:   object.NumberPrototype,
	Statics: []native.Member{
		predicate("isFinite", isFinite, ops.OpNumberIsFinite),
		predicate("isInteger", isInteger, ops.OpIsInteger),
		predicate("isNaN", math.IsNaN, ops.OpNumberIsNaN),
		predicate("isSafeInteger", func(f float64) bool { return isInteger(f) && math.Abs(f) <= object.MaxLength }),
		native.Method("parseFloat", 1, parseFloat).As(floatParser),
		native.Method("parseInt", 2, parseInt, ops.OpParseInt, ops.OpParseIntIn).As(intParser),
		native.Number("MAX_VALUE", math.MaxFloat64),
		native.Number("MIN_VALUE", math.SmallestNonzeroFloat64),
		native.Number("NaN", math.NaN()),
		native.Number("NEGATIVE_INFINITY", math.Inf(-1)),
		native.Number("POSITIVE_INFINITY", math.Inf(1)),
		native.Number("MAX_SAFE_INTEGER", object.MaxLength),
		native.Number("MIN_SAFE_INTEGER", -object.MaxLength),
		native.Number("EPSILON", 0x1p-52),
	},
	Methods: []native.Member{
		native.Method("toExponential", 1, toExponential),
		native.Method("toFixed", 1, toFixed),
		native.Method("toPrecision", 1, toPrecision),
		native.Method("toString", 1, toString, ops.OpNumberToString),
		native.Method("valueOf", 0, thisNumber),
		native.Method("toLocaleString", 0, toLocaleString),
	},
}

var floatParser, intParser = object.NewIntrinsic(), object.NewIntrinsic()

var globals = []native.Member{
	native.Value("parseFloat", object.Hidden, floatParser.Value),
	native.Value("parseInt", object.Hidden, intParser.Value),
	native.Method("isFinite", 1, func(c native.Call) lang.Value { return lang.Bool(isFinite(number(c, 0))) }, ops.OpIsFinite),
	native.Method("isNaN", 1, func(c native.Call) lang.Value { return lang.Bool(math.IsNaN(number(c, 0))) }, ops.OpIsNaN),
}

// Install adds the built-ins to the realm of t.
func Install(t *lang.Thread) {
	numberClass.Install(t)
	bigIntClass.Install(t)
	native.Install(t, object.Global.Object(t), globals...)
	installMath(t)
}

func number(c native.Call, i int) float64 { return object.ToNumber(c.T, c.Arg(i)) }

func thisNumber(c native.Call) lang.Value {
	return c.ThisPrimitive(object.NumberKinds, object.ClassNumber)
}

func newNumber(c native.Call) lang.Value {
	v := lang.Small(0)
	if c.Len() > 0 {
		v = object.ToNumeric(c.T, c.Arg(0))
	}
	if v.Is(object.KindBigInt) {
		v = object.Number(object.BigToFloat(object.BigOf(c.T, v)))
	}
	return c.Wrapped(v, object.ClassNumber, object.NumberPrototype)
}

func isFinite(f float64) bool  { return math.Abs(f) <= math.MaxFloat64 }
func isInteger(f float64) bool { return isFinite(f) && f == math.Trunc(f) }

func predicate(name string, holds func(float64) bool, inline ...lang.Opcode) native.Member {
	return native.Method(name, 1, func(c native.Call) lang.Value {
		return lang.Bool(c.Arg(0).In(object.NumberKinds) && holds(object.FloatOf(c.Arg(0))))
	}, inline...)
}

func parseFloat(c native.Call) lang.Value {
	if f, n := object.ParseDecimal(c.T, c.StringArg(0).Numeral(c.T, false)); n > 0 {
		return object.Number(f)
	}
	return object.Number(math.NaN())
}

func parseInt(c native.Call) lang.Value {
	c.StringArg(0)
	radix := int(object.Int32(number(c, 1)))
	return ParseInt(c.T, c.Converted(0), radix)
}

// ParseInt is that function, for arguments that have been converted.
func ParseInt(t *lang.Thread, s object.String, radix int) lang.Value {
	text, sign := s.Numeral(t, false), 1.0
	if text != "" && (text[0] == '-' || text[0] == '+') {
		if text[0] == '-' {
			sign = -1
		}
		text = text[1:]
	}
	switch {
	case (radix == 0 || radix == 16) && len(text) >= 2 && text[0] == '0' && text[1]|0x20 == 'x':
		text, radix = text[2:], 16
	case radix == 0:
		radix = 10
	case radix < 2 || radix > floats.MaxRadix:
		return object.Number(math.NaN())
	}
	if f, n := object.ParseInteger(t, text, radix); n > 0 {
		return object.Number(sign * f)
	}
	return object.Number(math.NaN())
}
