package ops

import (
	"math"
	"math/bits"

	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/floats"
	"github.com/porcini-vm/porcini/lang/random"
)

//porcini:inline MathFloor MathCeil MathRound MathTrunc
func sameInt(_ value, i lang.Int) value { return lang.Small(int(i)) }

// whole declines a float without a fraction unless it is a small integer.
func whole(f float64) (value, bool) {
	if !(math.Abs(f) < 1<<49) || math.Float64bits(f) == 1<<63 {
		return lang.Nil(), false
	}
	return lang.Small(int(f)), true
}

func float(f float64) value { return lang.Float(f).Box() }

//porcini:inline MathFloor
func floorSmall(_ value, f lang.Float) (value, bool) { return whole(math.Floor(float64(f))) }

//porcini:inline MathFloor
func floorAny(_ value, f lang.Float) value { return object.Number(math.Floor(float64(f))) }

//porcini:inline MathCeil
func ceilSmall(_ value, f lang.Float) (value, bool) { return whole(math.Ceil(float64(f))) }

//porcini:inline MathCeil
func ceilAny(_ value, f lang.Float) value { return object.Number(math.Ceil(float64(f))) }

//porcini:inline MathTrunc
func truncSmall(_ value, f lang.Float) (value, bool) { return whole(math.Trunc(float64(f))) }

//porcini:inline MathTrunc
func truncAny(_ value, f lang.Float) value { return object.Number(math.Trunc(float64(f))) }

// Round is Math.round.
func Round(f float64) float64 {
	up := math.Ceil(f)
	if up-0.5 > f {
		return up - 1
	}
	return up
}

// roundPositive has no branch that depends on the fraction. From one half on, the sum is exact enough.
//
//porcini:inline MathRound
func roundPositive(_ value, f lang.Float) (value, bool) {
	if !(f >= 0.5 && f < 1<<48) {
		return lang.Nil(), false
	}
	return lang.Small(int(f + 0.5)), true
}

//porcini:inline MathRound replaces=roundPositive
func roundSmall(_ value, f lang.Float) (value, bool) { return whole(Round(float64(f))) }

//porcini:inline MathRound
func roundAny(_ value, f lang.Float) value { return object.Number(Round(float64(f))) }

//porcini:inline MathAbs
func absInt(_ value, i lang.Int) (value, bool) { return small(i ^ i>>63 - i>>63) }

//porcini:inline MathAbs
func absFloat(_ value, f lang.Float) value { return float(math.Abs(float64(f))) }

//porcini:inline MathSign
func signOf(_ value, n lang.Number) (value, bool) {
	switch {
	case n > 0:
		return lang.Small(1), true
	case n < 0:
		return lang.Small(-1), true
	}
	return lang.Small(0), math.Float64bits(float64(n)) == 0
}

//porcini:inline MathMax
func maxInt(_ value, a, b lang.Int) value { return lang.Small(int(max(a, b))) }

//porcini:inline MathMin
func minInt(_ value, a, b lang.Int) value { return lang.Small(int(min(a, b))) }

// greater is the built-in max, which does not translate for floats.
func greater(a, b float64) float64 {
	switch {
	case a > b:
		return a
	case b > a:
		return b
	case a == b && a != 0:
		return a
	}
	return a + b
}

//porcini:inline MathMax
func maxFloat(_ value, a, b lang.Float) value { return float(greater(float64(a), float64(b))) }

//porcini:inline MathMin
func minFloat(_ value, a, b lang.Float) value { return float(-greater(-float64(a), -float64(b))) }

// maxMixed keeps an integer one, as that may be an index.
//
//porcini:inline MathMax
func maxMixed(_, a, b value) (value, bool) { return pickNumber(a, b, 1) }

//porcini:inline MathMin
func minMixed(_, a, b value) (value, bool) { return pickNumber(a, b, -1) }

func pickNumber(a, b value, direction float64) (value, bool) {
	if !a.In(object.NumberKinds) || !b.In(object.NumberKinds) {
		return lang.Nil(), false
	}
	switch x, y := direction*object.FloatOf(a), direction*object.FloatOf(b); {
	case x > y:
		return a, true
	case y > x:
		return b, true
	default:
		return object.Number(direction * greater(x, y)), true
	}
}

//porcini:inline MathMax3
func maxInts(_ value, a, b, c lang.Int) value { return lang.Small(int(max(a, b, c))) }

//porcini:inline MathMin3
func minInts(_ value, a, b, c lang.Int) value { return lang.Small(int(min(a, b, c))) }

//porcini:inline MathMax3
func maxOfThree(_, a, b, c value) (value, bool) { return pickOfThree(a, b, c, 1) }

//porcini:inline MathMin3
func minOfThree(_, a, b, c value) (value, bool) { return pickOfThree(a, b, c, -1) }

func pickOfThree(a, b, c value, direction float64) (value, bool) {
	first, ok := pickNumber(a, b, direction)
	if !ok {
		return first, false
	}
	return pickNumber(first, c, direction)
}

func imul(a, b lang.Int) value { return lang.Small(int(int32(a * b))) }

//porcini:inline MathImul
func imulInt(_ value, a, b lang.Int) value { return imul(a, b) }

//porcini:inline MathImul
func imulNumbers(_, a, b value) (value, bool) { return onNumbers(a, b, imul) }

//porcini:inline MathClz32
func clz32(_ value, i lang.Int) value { return lang.Small(bits.LeadingZeros32(uint32(i))) }

// Fround is Math.fround.
func Fround(f float64) float64 { return lang.Float32From(lang.Float32Bits(f)) }

//porcini:inline MathFround
func fround(_ value, n lang.Number) value { return float(Fround(float64(n))) }

//porcini:inline MathPow
func mathSquare(_ value, a lang.Float, b lang.Int) (value, bool) { return squareFloat(a, b) }

//porcini:inline MathPow
func mathPow(_, a, b value) (value, bool) { return powNumbers(a, b) }

//porcini:inline MathSqrt
func sqrt(_ value, n lang.Number) value { return float(math.Sqrt(float64(n))) }

//porcini:inline MathLog
func log(_ value, n lang.Number) value { return float(floats.Log(float64(n))) }

//porcini:inline MathExp
func exp(_ value, n lang.Number) value { return float(floats.Exp(float64(n))) }

//porcini:inline MathSin
func sin(_ value, n lang.Number) value { return float(floats.Sin(float64(n))) }

//porcini:inline MathCos
func cos(_ value, n lang.Number) value { return float(floats.Cos(float64(n))) }

// Random is Math.random.
//
//porcini:inline MathRandom
func Random(t *lang.Thread, _ lang.Value) lang.Value {
	return random.Of(t, object.RandomState.Value(t)).Float().Box()
}

//porcini:inline IsInteger IsFinite NumberIsFinite
func isOfInt(_ value, _ lang.Int) value { return lang.Bool(true) }

//porcini:inline IsInteger
func isIntegerFloat(_ value, f lang.Float) value {
	return lang.Bool(float64(f)-math.Trunc(float64(f)) == 0)
}

//porcini:inline IsFinite NumberIsFinite
func isFiniteFloat(_ value, f lang.Float) value {
	return lang.Bool(math.Abs(float64(f)) <= math.MaxFloat64)
}

//porcini:inline IsNaN NumberIsNaN
func isNaNNumber(_ value, n lang.Number) value { return lang.Bool(math.IsNaN(float64(n))) }

//porcini:inline IsInteger NumberIsFinite NumberIsNaN
func isOfOther(_, v value) (value, bool) { return lang.Bool(false), !v.In(object.NumberKinds) }

// The first operand of a constructor is undefined only if that is called.

//porcini:inline CallNumber
func numberOfNumber(this, v value) (value, bool) { return v, this.IsNil() && v.In(object.NumberKinds) }

//porcini:inline CallNumber
func numberOfString(t *thread, this value, s lang.String) (value, bool) {
	const short = 32
	if !this.IsNil() || s.Len() > short {
		return lang.Nil(), false
	}
	return object.Number(object.ParseNumber(t, object.String(s))), true
}

// ParseInt takes a few decimal digits, up to the end or to what is no digit or x.
//
//porcini:inline ParseInt
func parseDigits(_ value, s lang.String) (value, bool) {
	const most = 9
	n, i := 0, 0
	for ; i < min(s.Len(), most) && s.At(i)-'0' <= 9; i++ {
		n = 10*n + int(s.At(i)-'0')
	}
	return lang.Small(n), i > 0 && (i == s.Len() || i < most && s.At(i)|0x20 != 'x')
}

//porcini:inline ParseIntIn
func parseDecimalDigits(this value, s lang.String, radix lang.Int) (value, bool) {
	if radix != 10 {
		return lang.Nil(), false
	}
	return parseDigits(this, s)
}

//porcini:inline CallBoolean
func booleanOf(t *thread, this, v value) (value, bool) {
	return lang.Bool(object.Truth(t, v)), this.IsNil()
}
