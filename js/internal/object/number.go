package object

import (
	"math"
	"strconv"

	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/floats"
)

// smallLimit bounds the integers that need no float.
const smallLimit = 1 << 49

// Number boxes f, as an integer if it is one that is small.
func Number(f float64) lang.Value {
	if math.Abs(f) < smallLimit {
		if i := int(f); float64(i) == f && math.Float64bits(f) != 1<<63 {
			return lang.Small(i)
		}
	}
	return lang.Float(f).Box()
}

// Int boxes an integer, which it rounds if it has more than 53 bits.
func Int(i int) lang.Value {
	if lang.FitsSmall(int64(i)) {
		return lang.Small(i)
	}
	return lang.Float(i).Box()
}

// FloatOf returns the number v.
func FloatOf(v lang.Value) float64 {
	if v.Is(lang.KindSmall) {
		return float64(v.Small())
	}
	return v.Float()
}

// Int32 is ToInt32 of a number.
func Int32(f float64) int32 {
	if math.Abs(f) < 1<<63 {
		return int32(int64(f))
	}
	// The lowest bit of the significand has the weight 2^shift.
	bits := math.Float64bits(f)
	shift := bits>>52&0x7FF - 1075
	if shift >= 32 {
		return 0
	}
	low := int32(bits << (shift & 63))
	if f < 0 {
		return -low
	}
	return low
}

// Power is the operator **.
//
//porcini:leaf fold
func Power(x, y float64) float64 {
	if math.IsNaN(y) || math.Abs(x) == 1 && math.IsInf(y, 0) {
		return math.NaN()
	}
	return floats.Power(x, y)
}

// FormatInt returns i as a string value.
//
//porcini:leaf
func FormatInt(t *lang.Thread, i int) lang.Value {
	if uint(i) < 10 {
		return t.ByteString(byte('0' + i)).Value()
	}
	var room [24]byte
	return t.NewStringBytes(strconv.AppendInt(room[:0], int64(i), 10)).Value()
}

// FormatFloat returns f as a string value.
//
//porcini:leaf
func FormatFloat(t *lang.Thread, f float64) lang.Value {
	var room [32]byte
	return t.NewStringBytes(AppendNumber(room[:0], f)).Value()
}

// AppendNumber appends f as Number.prototype.toString writes it.
func AppendNumber(b []byte, f float64) []byte {
	switch size := math.Abs(f); {
	case f == 0:
		return append(b, '0')
	case math.IsNaN(f):
		return append(b, "NaN"...)
	case math.IsInf(f, 1):
		return append(b, "Infinity"...)
	case math.IsInf(f, -1):
		return append(b, "-Infinity"...)
	case size >= 1e-6 && size < 1e21:
		if short, ok := appendMillionths(b, f); ok {
			return short
		}
		return strconv.AppendFloat(b, f, 'f', -1, 64)
	}
	b = strconv.AppendFloat(b, f, 'e', -1, 64)
	if n := len(b); b[n-4] == 'e' && b[n-2] == '0' {
		b = append(b[:n-2], b[n-1])
	}
	return b
}

// appendMillionths appends f if it is a whole number of those. With at most 15 digits, no other numeral as short gives f.
func appendMillionths(b []byte, f float64) ([]byte, bool) {
	const million = 1_000_000
	size := math.Abs(f)
	n := int64(min(size, 1e9)*million + 0.5)
	if float64(n)/million != size {
		return b, false
	}
	if f < 0 {
		b = append(b, '-')
	}
	if b = strconv.AppendInt(b, n/million, 10); n%million != 0 {
		b = append(b, '.')
	}
	for rest := n % million; rest != 0; rest = rest * 10 % million {
		b = append(b, '0'+byte(rest/(million/10)))
	}
	return b, true
}
