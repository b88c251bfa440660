package numbers

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/floats"
	"github.com/porcini-vm/porcini/lang/random"
)

var mathMembers = []native.Member{
	unary("abs", math.Abs, ops.OpMathAbs),
	unary("acos", floats.Acos),
	unary("acosh", floats.Acosh),
	unary("asin", floats.Asin),
	unary("asinh", floats.Asinh),
	unary("atan", floats.Atan),
	unary("atanh", floats.Atanh),
	binary("atan2", floats.Atan2),
	unary("ceil", math.Ceil, ops.OpMathCeil),
	unary("cbrt", floats.Cbrt),
	unary("expm1", floats.Expm1),
	unary("clz32", func(f float64) float64 { return float64(bits.LeadingZeros32(uint32(object.Int32(f)))) }, ops.OpMathClz32),
	unary("cos", floats.Cos, ops.OpMathCos),
	unary("cosh", floats.Cosh),
	unary("exp", floats.Exp, ops.OpMathExp),
	unary("floor", math.Floor, ops.OpMathFloor),
	unary("fround", ops.Fround, ops.OpMathFround),
	unary("f16round", roundToHalf),
	native.Method("hypot", 2, hypot),
	binary("imul", func(a, b float64) float64 { return float64(object.Int32(a) * object.Int32(b)) }, ops.OpMathImul),
	unary("log", floats.Log, ops.OpMathLog),
	unary("log1p", floats.Log1p),
	unary("log2", floats.Log2),
	unary("log10", floats.Log10),
	native.Method("max", 2, func(c native.Call) lang.Value { return extreme(c, 1) }, ops.OpMathMax, ops.OpMathMax3),
	native.Method("min", 2, func(c native.Call) lang.Value { return extreme(c, -1) }, ops.OpMathMin, ops.OpMathMin3),
	binary("pow", object.Power, ops.OpMathPow),
	native.Method("random", 0, func(c native.Call) lang.Value { return ops.Random(c.T, c.This()) }, ops.OpMathRandom),
	unary("round", ops.Round, ops.OpMathRound),
	unary("sign", sign, ops.OpMathSign),
	unary("sin", floats.Sin, ops.OpMathSin),
	unary("sinh", floats.Sinh),
	unary("sqrt", math.Sqrt, ops.OpMathSqrt),
	native.Method("sumPrecise", 1, sumPrecise),
	unary("tan", floats.Tan),
	unary("tanh", floats.Tanh),
	unary("trunc", math.Trunc, ops.OpMathTrunc),
	native.Number("E", math.E),
	native.Number("LN10", math.Ln10),
	native.Number("LN2", math.Ln2),
	native.Number("LOG10E", math.Log10E),
	native.Number("LOG2E", math.Log2E),
	native.Number("PI", math.Pi),
	native.Number("SQRT1_2", 1/math.Sqrt2),
	native.Number("SQRT2", math.Sqrt2),
	native.Tag("Math"),
}

func installMath(t *lang.Thread) {
	native.Namespace(t, "Math", mathMembers...)
	object.RandomState.Set(t, random.New(t))
	Reseed(t)
}

// Reseed gives Math.random a sequence of its own. Each clone of a snapshot needs one.
func Reseed(t *lang.Thread) {
	random.Of(t, object.RandomState.Value(t)).Randomize()
}

func unary(name string, f func(float64) float64, inline ...lang.Opcode) native.Member {
	return native.Method(name, 1, func(c native.Call) lang.Value { return object.Number(f(number(c, 0))) }, inline...)
}

func binary(name string, f func(a, b float64) float64, inline ...lang.Opcode) native.Member {
	return native.Method(name, 2, func(c native.Call) lang.Value { return object.Number(f(number(c, 0), number(c, 1))) }, inline...)
}

func sign(f float64) float64 {
	if math.Abs(f) > 0 {
		return math.Copysign(1, f)
	}
	return f
}

// roundToHalf returns the nearest float of 16 bits.
func roundToHalf(f float64) float64 { return object.FromFloat16(object.ToFloat16(f)) }

// extreme returns the argument that is furthest in a direction.
func extreme(c native.Call, direction float64) lang.Value {
	best := math.Inf(-1)
	for i := range c.Len() {
		best = max(best, direction*number(c, i))
	}
	c.T.Work(c.Len() / 8)
	return object.Number(direction * best)
}

func hypot(c native.Call) lang.Value {
	var room [4]float64
	sizes, greatest := room[:0], 0.0
	for i := range c.Len() {
		sizes = append(sizes, math.Abs(number(c, i)))
		// Unlike max, this lets an infinity win over NaN.
		greatest = math.Max(greatest, sizes[i])
	}
	if c.T.Work(c.Len() / 8); greatest == 0 || !isFinite(greatest) {
		return object.Number(greatest)
	}
	total, lost := 0.0, 0.0
	for _, size := range sizes {
		term := float64(size/greatest*(size/greatest)) - lost
		total, lost = total+term, total+term-total-term
	}
	return object.Number(math.Sqrt(total) * greatest)
}

func sumPrecise(c native.Call) lang.Value {
	// These bits span all floats, and the carries of any number of them.
	const precision = 2200
	zero := math.Copysign(0, -1)
	total, term, unbounded := big.NewFloat(zero).SetPrec(precision), new(big.Float), zero
	object.Iterate(c.T, c.Arg(0), func(v lang.Value) {
		switch {
		case !v.In(object.NumberKinds):
			object.Throw(c.T, object.TypeError, "%s is not a number", object.Show(c.T, v))
		case isFinite(object.FloatOf(v)):
			total.Add(total, term.SetFloat64(object.FloatOf(v)))
		default:
			unbounded += v.Float()
		}
	})
	if !isFinite(unbounded) {
		return object.Number(unbounded)
	}
	f, _ := total.Float64()
	return object.Number(f)
}
