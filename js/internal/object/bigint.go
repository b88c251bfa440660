package object

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strings"

	"github.com/porcini-vm/porcini/lang"
)

// A BigInt is its sign in 32 bits, room for a hash, and then the words of its magnitude.
const (
	bigSign  = lang.Word
	bigWords = 2 * lang.Word

	// MaxBigBits bounds a BigInt, so that no single operation on one takes long.
	MaxBigBits = 1 << 20
	// quickBits is the size up to which converting to or from digits takes less than a millisecond.
	quickBits = 1 << 16
)

// NewBigInt makes a BigInt of n, or throws if that is too large.
func NewBigInt(t *lang.Thread, n *big.Int) lang.Value {
	CheckBits(t, n.BitLen())
	words := n.Bits()
	r := t.NewBytes(KindBigInt, (1+len(words))*lang.Word)
	r.Store64(lang.Immutable, bigSign, uint64(uint32(n.Sign())))
	copy(lang.View[big.Word](r, bigWords, len(words)), words)
	return r.Box(KindBigInt)
}

// NewBigWords makes the BigInt high*2^64 + low. It translates to a graph.
func NewBigWords(t *lang.Thread, high, low uint64) lang.Value {
	switch {
	case high != 0:
		r := newUnsigned(t, 2)
		r.Store64(lang.Immutable, bigWords, low)
		r.Store64(lang.Immutable, bigWords+lang.Word, high)
		return r.Box(KindBigInt)
	case low != 0:
		r := newUnsigned(t, 1)
		r.Store64(lang.Immutable, bigWords, low)
		return r.Box(KindBigInt)
	}
	return newUnsigned(t, 0).Box(KindBigInt)
}

func newUnsigned(t *lang.Thread, words int) lang.Ref {
	r := t.NewBytes(KindBigInt, (1+words)*lang.Word)
	r.Store32(lang.Immutable, bigSign, uint32(min(words, 1)))
	r.Store32(lang.AliasHeader, lang.HashOffset, 0)
	return r
}

// LowWord returns v modulo 2^64, and whether v is a BigInt that is not negative. It translates to a graph.
func LowWord(t *lang.Thread, v lang.Value) (uint64, bool) {
	if !v.Is(KindBigInt) {
		return 0, false
	}
	if sign := BigSign(t, v); sign <= 0 {
		return 0, sign == 0
	}
	return t.Follow(v).Load64(lang.Immutable, bigWords), true
}

// WordOf is LowWord for a BigInt that is also below 2^64.
func WordOf(t *lang.Thread, v lang.Value) (uint64, bool) {
	word, ok := LowWord(t, v)
	return word, ok && lang.Array{Ref: t.Follow(v)}.Len() <= 2*lang.Word
}

// CheckBits throws if no BigInt can have so many bits.
func CheckBits(t *lang.Thread, n int) {
	if n > MaxBigBits {
		Throw(t, RangeError, "Maximum BigInt size exceeded")
	}
}

// BigSign returns -1, 0 or 1 for the BigInt v.
func BigSign(t *lang.Thread, v lang.Value) int {
	return int(int32(t.Follow(v).Load32(lang.Immutable, bigSign)))
}

// BigOf returns a view of the BigInt v, which must not be changed and is valid until the next safepoint.
func BigOf(t *lang.Thread, v lang.Value) *big.Int {
	n := new(big.Int)
	ViewBig(t, n, v)
	return n
}

// ViewBig makes n what BigOf returns.
func ViewBig(t *lang.Thread, n *big.Int, v lang.Value) {
	if n.SetBits(wordsOf(t, v)); BigSign(t, v) < 0 {
		n.Neg(n)
	}
}

func wordsOf(t *lang.Thread, v lang.Value) []big.Word {
	r := t.Follow(v)
	return lang.View[big.Word](r, bigWords, lang.Array{Ref: r}.Len()/lang.Word-1)
}

// CompareBigs orders two BigInts.
//
//porcini:leaf
func CompareBigs(t *lang.Thread, a, b lang.Value) int {
	sign, x, y := BigSign(t, a), wordsOf(t, a), wordsOf(t, b)
	order := cmp.Or(cmp.Compare(sign, BigSign(t, b)), sign*cmp.Compare(len(x), len(y)))
	for i := len(x) - 1; order == 0 && i >= 0; i-- {
		order = sign * cmp.Compare(x[i], y[i])
	}
	return order
}

// LowBits returns n modulo 2^64.
func LowBits(n *big.Int) uint64 {
	if n.Sign() == 0 {
		return 0
	}
	return uint64(n.Bits()[0]) * uint64(n.Sign())
}

// BigToFloat returns the number that is nearest to n.
func BigToFloat(n *big.Int) float64 {
	f, _ := n.Float64()
	return f
}

// parseBigInt is StringToBigInt. It returns nil if s is none.
func parseBigInt(t *lang.Thread, s String) *big.Int {
	base, digits := radixOf(s.Numeral(t, true))
	if digits == "" {
		return new(big.Int)
	}
	sign := ""
	if digits[0] == '-' || digits[0] == '+' {
		sign, digits = digits[:1], digits[1:]
	}
	if digits == "" || skipDigits(t, digits, 0, base) < len(digits) {
		return nil
	}
	digits = digits[min(skipDigits(t, digits, 0, 1), len(digits)-1):]
	// Each digit adds at least this many bits.
	CheckBits(t, (len(digits)-1)*(bits.Len(uint(base))-1))
	t.Charge(len(digits))
	text := sign + strings.Clone(digits)
	parse := func() *big.Int {
		n, _ := new(big.Int).SetString(text, base)
		return n
	}
	if len(digits) > quickBits/4 {
		return Aside(t, parse)
	}
	return parse()
}

// FormatBigInt returns the digits of the BigInt v, with its sign.
func FormatBigInt(t *lang.Thread, v lang.Value, radix int) []byte {
	n := BigOf(t, v)
	if t.Work(n.BitLen() / 4); n.BitLen() <= quickBits {
		return n.Append(nil, radix)
	}
	own := new(big.Int).Set(n)
	return Aside(t, func() []byte { return own.Append(nil, radix) })
}

// ToBigInt converts v to a BigInt.
func ToBigInt(t *lang.Thread, v lang.Value) lang.Value {
	switch v = ToPrimitive(t, v, NameNumber); {
	case v.Is(KindBigInt):
		return v
	case v.In(lang.BoolKinds):
		return NewBigInt(t, big.NewInt(int64(primitiveToNumber(t, v))))
	case !v.In(StringKinds):
		return Throw(t, TypeError, "Cannot convert %s to a BigInt", Show(t, v))
	}
	n := parseBigInt(t, Flat(t, v))
	if n == nil {
		return Throw(t, SyntaxError, "Cannot convert %s to a BigInt", Show(t, v))
	}
	return NewBigInt(t, n)
}

// compareBigFloat orders n and f, which is no NaN.
func compareBigFloat(n *big.Int, f float64) int {
	if math.IsInf(f, 0) {
		return -int(math.Copysign(1, f))
	}
	return new(big.Float).SetInt(n).Cmp(big.NewFloat(f))
}
