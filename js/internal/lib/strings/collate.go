package strings

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
	"golang.org/x/text/unicode/norm"
)

// The order is that of Unicode's root locale for Latin text, whatever locale is asked for: first by
// letters, then by accents, and then lower case before upper. Other scripts go by code point.

// rankShift leaves room for all code points between the ranks of two ASCII characters.
const rankShift = 21

// The letters that sort as others with an accent, though they do not decompose.
const variants = "ßæœøłđðħ"

var spellings = [...]string{"ss", "ae", "oe", "o", "l", "d", "d", "h"}

// A collation has the options of localeCompare.
type collation struct{ numeric, ignoreAccents, ignoreCase bool }

var nameNumeric, nameSensitivity = object.NewName("numeric"), object.NewName("sensitivity")

func collationOf(c native.Call) (k collation) {
	if c.Arg(2).IsNil() {
		return k
	}
	k.numeric = object.Truth(c.T, object.GetName(c.T, c.Arg(2), nameNumeric))
	if v := object.GetName(c.T, c.Arg(2), nameSensitivity); !v.IsNil() {
		level := object.Brief(c.T, object.ToStringValue(c.T, v))
		if !slices.Contains([]string{"base", "accent", "case", "variant"}, level) {
			object.Throw(c.T, object.RangeError, "Value %s out of range for the option sensitivity", level)
		}
		k.ignoreAccents, k.ignoreCase = level == "base" || level == "case", level == "base" || level == "accent"
	}
	return k
}

func localeCompare(c native.Call) lang.Value {
	n := coerce(c) + c.StringArg(0).Len()
	k := collationOf(c)
	if a, b := this(c), c.Converted(0); k == (collation{}) && !a.IsWide() && !b.IsWide() {
		if order := a.CollateASCII(c.T, b); order != object.Unordered {
			return lang.Small(order)
		}
	}
	const bytesPerUnit = 32
	c.T.Reserve(n * bytesPerUnit)
	a := k.keyOf(c.T, this(c))
	b := k.keyOf(c.T, c.Converted(0))
	return lang.Small(cmp.Or(slices.Compare(a.letters, b.letters), slices.Compare(a.accents, b.accents), slices.Compare(a.cases, b.cases)))
}

// A sortKey has the weights of a string at each level.
type sortKey struct {
	letters, accents []rune
	cases            []byte
}

func (k collation) keyOf(t *lang.Thread, s object.String) (key sortKey) {
	for text := string(normalized(t, s, norm.NFD)); text != ""; t.Charge(1) {
		r, size := utf8.DecodeRuneInString(text)
		if k.numeric && r >= '0' && r <= '9' {
			size = len(text) - len(strings.TrimLeft(text, "0123456789"))
			key.addNumber(strings.TrimLeft(text[:size], "0"))
		} else {
			key.add(r)
		}
		text = text[size:]
	}
	if k.ignoreAccents {
		key.accents = nil
	}
	if k.ignoreCase {
		key.cases = nil
	}
	return key
}

func rankOf(c byte) rune { return rune(object.Rank(c)) << rankShift }

func (key *sortKey) addNumber(digits string) {
	key.letters = append(key.letters, rankOf('0'), rune(len(digits)))
	key.letters = append(key.letters, []rune(digits)...)
}

// accentOrder has the commonest combining marks, in their order.
const accentOrder = "\u0301\u0300\u0306\u0302\u030C\u030A\u0308\u030B\u0303\u0307"

func (key *sortKey) add(r rune) {
	small, isUpper := unicode.ToLower(r), byte(0)
	if small != r {
		isUpper = 1
	}
	letter := func(weight rune) {
		key.letters, key.accents, key.cases = append(key.letters, weight), append(key.accents, 0), append(key.cases, isUpper)
	}
	switch {
	case r < 0x80 && object.Rank(byte(r)) != 0:
		letter(rankOf(byte(r)))
	case unicode.In(r, unicode.Cc, unicode.Cf):
	case strings.ContainsRune(accentOrder, r):
		key.accents = append(key.accents, rune(1+strings.IndexRune(accentOrder, r)))
	case unicode.Is(unicode.Mn, r):
		key.accents = append(key.accents, r)
	case strings.ContainsRune(variants, small):
		for _, c := range []byte(spellings[strings.IndexRune(variants, small)/len("ß")]) {
			letter(rankOf(c))
		}
		key.accents = append(key.accents, small)
	case unicode.IsLetter(r):
		letter(rankOf('z') + small)
	default:
		letter(rankOf('~') + r)
	}
}
