package numbers

import (
	"math/big"

	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/lang"
)

var bigIntClass = native.Class{
	Constructor: native.Constructor("BigInt", 1, newBigInt, ops.OpCallBigInt),
	Prototype:   object.BigIntPrototype,
	Statics: []native.Member{
		native.Method("asUintN", 2, func(c native.Call) lang.Value { return wrap(c, false) }, ops.OpAsUintN),
		native.Method("asIntN", 2, func(c native.Call) lang.Value { return wrap(c, true) }),
	},
	Methods: []native.Member{
		native.Method("toLocaleString", 0, bigToLocaleString),
		native.Method("toString", 0, bigToString),
		native.Method("valueOf", 0, thisBigInt),
		native.Tag("BigInt"),
	},
}

func thisBigInt(c native.Call) lang.Value {
	return c.ThisPrimitive(1<<object.KindBigInt, object.ClassBigInt)
}

func newBigInt(c native.Call) lang.Value {
	c.RefuseNew()
	switch v := object.ToPrimitive(c.T, c.Arg(0), object.NameNumber); {
	case v.Is(lang.KindSmall):
		return object.NewBigInt(c.T, big.NewInt(int64(v.Small())))
	case !v.Is(lang.KindFloat):
		return object.ToBigInt(c.T, v)
	case !isInteger(v.Float()):
		return object.Throw(c.T, object.RangeError, "The number %s cannot be converted to a BigInt because it is not an integer", object.Show(c.T, v))
	default:
		n, _ := big.NewFloat(v.Float()).Int(nil)
		return object.NewBigInt(c.T, n)
	}
}

func wrap(c native.Call, signed bool) lang.Value {
	width := object.ToIndex(c.T, c.Arg(0), "Invalid value: not (convertible to) a safe integer")
	v := object.ToBigInt(c.T, c.Arg(1))
	n := object.BigOf(c.T, v)
	if n.BitLen() < width && (signed || n.Sign() >= 0) {
		return v
	}
	if spare := 64 - width; spare >= 0 {
		return wrapWord(c.T, object.LowBits(n)<<spare, spare, signed)
	}
	object.CheckBits(c.T, width)
	c.T.Charge(width / 1024)
	one := big.NewInt(1)
	modulus := new(big.Int).Lsh(one, uint(width))
	low := new(big.Int).Sub(modulus, one)
	if low.And(low, n); signed && low.Bit(width-1) != 0 {
		low.Sub(low, modulus)
	}
	return object.NewBigInt(c.T, low)
}

// wrapWord makes a BigInt of all but the spare low bits of a word.
func wrapWord(t *lang.Thread, word uint64, spare int, signed bool) lang.Value {
	if signed {
		return object.NewBigInt(t, big.NewInt(int64(word)>>spare))
	}
	return object.NewBigInt(t, new(big.Int).SetUint64(word>>spare))
}

func bigToString(c native.Call) lang.Value {
	c.SetThis(thisBigInt(c))
	radix := radixWanted(c)
	return c.T.NewStringBytes(object.FormatBigInt(c.T, c.This(), radix)).Value()
}
