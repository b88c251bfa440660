package ops

import (
	"math"
	"math/big"
	"math/bits"
	"sync"

	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
)

// These are the operators on BigInts.

func onBigInts(t *thread, op lang.Opcode, a, b value) (value, bool) {
	if !a.Is(object.KindBigInt) || !b.Is(object.KindBigInt) {
		return lang.Nil(), false
	}
	if high, low, ok := onWords(t, op, a, b); ok {
		return object.NewBigWords(t, high, low), true
	}
	result := operateBig(t, op, a, b)
	return result, !result.IsNil()
}

// onWords takes what hashes and modular arithmetic need: nothing is negative, and the operands have one word, apart from what is masked.
func onWords(t *thread, op lang.Opcode, a, b value) (high, low uint64, ok bool) {
	y, ok := object.WordOf(t, b)
	if !ok {
		return 0, 0, false
	}
	if op == OpAnd {
		low, ok = object.LowWord(t, a)
		return 0, low & y, ok
	}
	x, ok := object.WordOf(t, a)
	switch {
	case !ok:
	case op == OpAdd:
		low, high = bits.Add64(x, y, 0)
		return high, low, true
	case op == OpSub:
		return 0, x - y, x >= y
	case op == OpMul:
		high, low = bits.Mul64(x, y)
		return high, low, true
	case op == OpDiv && y != 0:
		return 0, x / y, true
	case op == OpMod && y != 0:
		return 0, x % y, true
	case op == OpOr:
		return 0, x | y, true
	case op == OpXor:
		return 0, x ^ y, true
	case op == OpShl:
		return x >> 1 >> ((63 - y) & 63), x << (y & 63), y < 64
	case op == OpSar:
		return 0, x >> (y & 63), y < 64
	}
	return 0, 0, false
}

func orderOfBigs(t *thread, a, b value) int {
	x, xIsWord := object.WordOf(t, a)
	y, yIsWord := object.WordOf(t, b)
	switch {
	case !xIsWord || !yIsWord:
		return object.CompareBigs(t, a, b)
	case x < y:
		return -1
	case x > y:
		return 1
	}
	return 0
}

//porcini:op Inc
func incBig(t *thread, a value) (value, bool) {
	x, ok := object.WordOf(t, a)
	if !ok || x == math.MaxUint64 {
		return lang.Nil(), false
	}
	return object.NewBigWords(t, 0, x+1), true
}

//porcini:inline CallBigInt
func bigOfInt(t *thread, this value, i lang.Int) (value, bool) {
	if i < 0 || this.Is(lang.KindInternal) {
		return lang.Nil(), false
	}
	return object.NewBigWords(t, 0, uint64(i)), true
}

//porcini:inline AsUintN
func lowBitsOf(t *thread, _ value, width lang.Int, v value) (value, bool) {
	x, ok := object.LowWord(t, v)
	if !ok || uint(width-1) >= 64 {
		return lang.Nil(), false
	}
	return object.NewBigWords(t, 0, x&(math.MaxUint64>>((64-width)&63))), true
}

//porcini:inline CallNumber
func numberOfBig(t *thread, this, v value) (value, bool) {
	x, ok := object.WordOf(t, v)
	if !ok || x > math.MaxInt64 || this.Is(lang.KindInternal) {
		return lang.Nil(), false
	}
	return small(lang.Int(x))
}

//porcini:op Add
func addBig(t *thread, a, b value) (value, bool) { return onBigInts(t, OpAdd, a, b) }

//porcini:op Sub
func subBig(t *thread, a, b value) (value, bool) { return onBigInts(t, OpSub, a, b) }

//porcini:op Mul
func mulBig(t *thread, a, b value) (value, bool) { return onBigInts(t, OpMul, a, b) }

//porcini:op Div
func divBig(t *thread, a, b value) (value, bool) { return onBigInts(t, OpDiv, a, b) }

//porcini:op Mod
func modBig(t *thread, a, b value) (value, bool) { return onBigInts(t, OpMod, a, b) }

//porcini:op And
func andBig(t *thread, a, b value) (value, bool) { return onBigInts(t, OpAnd, a, b) }

//porcini:op Or
func orBig(t *thread, a, b value) (value, bool) { return onBigInts(t, OpOr, a, b) }

//porcini:op Xor
func xorBig(t *thread, a, b value) (value, bool) { return onBigInts(t, OpXor, a, b) }

//porcini:op Shl
func shlBig(t *thread, a, b value) (value, bool) { return onBigInts(t, OpShl, a, b) }

//porcini:op Sar
func sarBig(t *thread, a, b value) (value, bool) { return onBigInts(t, OpSar, a, b) }

// bigScratch spares each operation its allocations. The operands are views of the guest's heap.
type bigScratch struct{ x, y, result big.Int }

var bigScratches = sync.Pool{New: func() any { return new(bigScratch) }}

// operateBig returns undefined where the operator throws.
//
//porcini:leaf
func operateBig(t *thread, op lang.Opcode, a, b value) value {
	s, result := bigScratches.Get().(*bigScratch), lang.Nil()
	object.ViewBig(t, &s.x, a)
	object.ViewBig(t, &s.y, b)
	if s.computePatiently(t, op) && s.result.BitLen() <= object.MaxBigBits {
		result = object.NewBigInt(t, &s.result)
	}
	t.Charge(len(s.x.Bits()) + len(s.y.Bits()) + len(s.result.Bits()))
	s.x, s.y = big.Int{}, big.Int{}
	bigScratches.Put(s)
	return result
}

// quickWords is the size up to which multiplying or dividing takes about a millisecond.
const quickWords = 2048

// computePatiently lets the host cancel what takes long. That work goes on, so it has copies of the operands.
func (s *bigScratch) computePatiently(t *thread, op lang.Opcode) bool {
	isLong := (op == OpMul || op == OpDiv || op == OpMod) && min(len(s.x.Bits()), len(s.y.Bits())) > quickWords ||
		op == OpPow && s.x.BitLen()*magnitude(&s.y) > 2*quickWords*bits.UintSize
	if !isLong {
		return s.compute(op)
	}
	own := new(bigScratch)
	own.x.Set(&s.x)
	own.y.Set(&s.y)
	ok := object.Aside(t, func() bool { return own.compute(op) })
	s.result.Set(&own.result)
	return ok
}

func (s *bigScratch) compute(op lang.Opcode) bool {
	z, x, y := &s.result, &s.x, &s.y
	switch op {
	case OpAdd:
		z.Add(x, y)
	case OpSub:
		z.Sub(x, y)
	case OpMul:
		z.Mul(x, y)
	case OpAnd:
		z.And(x, y)
	case OpOr:
		z.Or(x, y)
	case OpXor:
		z.Xor(x, y)
	case OpDiv:
		return y.Sign() != 0 && z.Quo(x, y) != nil
	case OpMod:
		return y.Sign() != 0 && z.Rem(x, y) != nil
	case OpShl, OpSar:
		return s.shift(op == OpShl == (y.Sign() > 0))
	default:
		return op == OpPow && s.power()
	}
	return true
}

// magnitude returns the absolute value of n, but not much more than a BigInt has bits.
func magnitude(n *big.Int) int {
	if n.BitLen() > 30 {
		return 1 << 30
	}
	return int(max(n.Int64(), -n.Int64()))
}

func (s *bigScratch) shift(left bool) bool {
	switch count := magnitude(&s.y); {
	case !left || s.x.Sign() == 0:
		s.result.Rsh(&s.x, uint(count))
	case s.x.BitLen()+count > object.MaxBigBits:
		return false
	default:
		s.result.Lsh(&s.x, uint(count))
	}
	return true
}

func (s *bigScratch) power() bool {
	exponent := &s.y
	if s.x.BitLen() <= 1 && exponent.Sign() > 0 {
		exponent = big.NewInt(int64(2 - exponent.Bit(0)))
	}
	return exponent.Sign() >= 0 && (s.x.BitLen()-1)*magnitude(exponent) <= object.MaxBigBits && s.result.Exp(&s.x, exponent, nil) != nil
}

// refuseBig throws for an operation with the right operand b that operateBig has declined.
func refuseBig(t *thread, op lang.Opcode, b value) value {
	switch {
	case op == OpShr:
		return object.Throw(t, object.TypeError, "BigInts have no unsigned right shift, use >> instead")
	case op == OpDiv || op == OpMod:
		return object.Throw(t, object.RangeError, "Division by zero")
	case op == OpPow && object.BigSign(t, b) < 0:
		return object.Throw(t, object.RangeError, "Exponent must be non-negative")
	}
	return object.Throw(t, object.RangeError, "Maximum BigInt size exceeded")
}
