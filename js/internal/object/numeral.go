package object

import (
	"math"
	"math/big"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/floats"
)

// IsSpace reports whether r is white space or ends a line.
func IsSpace(r rune) bool {
	if r < 0x80 {
		return IsASCIISpace(byte(r))
	}
	return r == 0xFEFF || r == 0x2028 || r == 0x2029 || unicode.Is(unicode.Zs, r)
}

// IsASCIISpace is IsSpace for an ASCII character. It translates to a graph.
func IsASCIISpace(c byte) bool { return c == ' ' || c >= '\t' && c <= '\r' }

// Numeral returns s without the space at its start and, if whole, at its end. It stops after
// the first unit that is not ASCII, which no numeral has. It is valid until the next safepoint.
func (s String) Numeral(t *lang.Thread, whole bool) string {
	start, end := s.withoutSpace(t, true, whole)
	if !s.IsWide() {
		return s.View()[start:end]
	}
	end = min(Span(t, start, end, func(i int) bool { return s.At(i) < utf8.RuneSelf })+1, end)
	return WTF8.Of(t, Flat(t, s.Slice(t, start, end)))
}

// radixOf returns the base that a prefix such as 0x gives text, and the digits.
func radixOf(text string) (base int, digits string) {
	if len(text) > 2 && text[0] == '0' && text[2] != '+' && text[2] != '-' {
		if i := strings.IndexByte("box", text[1]|0x20); i >= 0 {
			return [...]int{2, 8, 16}[i], text[2:]
		}
	}
	return 10, text
}

// ParseNumber is StringToNumber.
//
//porcini:leaf
func ParseNumber(t *lang.Thread, s String) float64 {
	if !s.IsWide() {
		if f, n := parsePlain(s.View()); n == s.Len() {
			return f
		} else if first := s.At(0); first > '9' && first != 'I' {
			return math.NaN()
		}
	}
	text := s.Numeral(t, true)
	if base, digits := radixOf(text); base != 10 {
		if f, n := ParseInteger(t, digits, base); n == len(digits) {
			return f
		}
		return math.NaN()
	}
	if f, n := ParseDecimal(t, text); n == len(text) {
		return f
	}
	return math.NaN()
}

// skipDigits returns the first index from i on at which text has no digit of the radix. That of one has only zeros.
func skipDigits(t *lang.Thread, text string, i, radix int) int {
	for ; i < len(text) && floats.DigitValue(text[i]) < radix; i++ {
		t.Charge(1)
	}
	return i
}

// ParseInteger reads the digits that text starts with, and returns how many there are.
func ParseInteger(t *lang.Thread, text string, radix int) (f float64, n int) {
	for ; n < len(text) && floats.DigitValue(text[n]) < radix; n++ {
		f = float64(f*float64(radix)) + float64(floats.DigitValue(text[n]))
		t.Charge(1)
	}
	if f <= MaxLength || math.IsInf(f, 0) {
		return f, n
	}
	exact, _ := new(big.Int).SetString(text[skipDigits(t, text, 0, 1):n], radix)
	return BigToFloat(exact), n
}

// parsePlain is ParseDecimal for a few digits, with at most a minus and a point. Otherwise it returns a length of zero.
func parsePlain(text string) (f float64, n int) {
	sign, digits, count, point := 1.0, int64(0), 0, -1
	if text != "" && text[0] == '-' {
		sign, n = -1, 1
	}
	for ; n < len(text) && count <= floats.MaxDigits; n++ {
		if c := text[n]; c-'0' <= 9 {
			digits, count = digits*10+int64(c-'0'), count+1
		} else if c == '.' && point < 0 {
			point = count
		} else {
			break
		}
	}
	if count == 0 || count > floats.MaxDigits || n < len(text) && text[n]|0x20 == 'e' {
		return 0, 0
	}
	if point < 0 {
		return sign * float64(digits), n
	}
	if f, ok := floats.Decimal(digits, count-point); ok {
		return sign * f, n
	}
	return 0, 0
}

// ParseDecimal reads the longest StrDecimalLiteral that text starts with, and returns its length. That is zero if there is none.
func ParseDecimal(t *lang.Thread, text string) (f float64, n int) {
	if f, n = parsePlain(text); n > 0 {
		return f, n
	}
	skip := func(i int, set string) int {
		if i < len(text) && strings.IndexByte(set, text[i]) >= 0 {
			i++
		}
		return i
	}
	start := skip(0, "+-")
	if strings.HasPrefix(text[start:], "Infinity") {
		return math.Inf(-strings.Count(text[:start], "-")), start + len("Infinity")
	}
	point := skipDigits(t, text, start, 10)
	fraction := skip(point, ".")
	end := skipDigits(t, text, fraction, 10)
	if n = end; point == start && end == fraction {
		return 0, 0
	}
	if e := skip(end, "eE"); e > end {
		first := skip(e, "+-")
		if last := skipDigits(t, text, first, 10); last > first {
			n = last
		}
	}
	numeral := text[:n]
	if n > Piece {
		numeral = floats.Shorten(numeral, func(bytes int) { t.Charge(bytes / unitsPerCharge) })
	}
	return floats.Parse(numeral), n
}
