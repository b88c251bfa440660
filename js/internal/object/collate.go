package object

import (
	"cmp"
	"unicode"

	"github.com/porcini-vm/porcini/lang"
)

// asciiOrder is that of Unicode's root locale.
const asciiOrder = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz"

var ranks = func() (r [0x80]byte) {
	for i, c := range []byte(asciiOrder) {
		r[c], r[unicode.ToUpper(rune(c))] = byte(i+1), byte(i+1)
	}
	return r
}()

// Rank returns the place of an ASCII character for localeCompare, or zero if it does not count.
func Rank(c byte) byte { return ranks[c] }

// CollateASCII is localeCompare for strings that are not wide. It returns Unordered if a character that does not count makes the difference.
//
//porcini:leaf
func (s String) CollateASCII(t *lang.Thread, other String) int {
	a, b := s.Bytes(), other.Bytes()
	n, byCase := min(len(a), len(b)), 0
	for i, x := range a[:n] {
		t.Charge(1)
		switch y := b[i]; {
		case x == y:
		case ranks[x] == 0 || ranks[y] == 0:
			return Unordered
		case ranks[x] != ranks[y]:
			return cmp.Compare(ranks[x], ranks[y])
		case byCase == 0:
			byCase = cmp.Compare(y, x)
		}
	}
	if len(a) > n && ranks[a[n]] == 0 || len(b) > n && ranks[b[n]] == 0 {
		return Unordered
	}
	return cmp.Or(cmp.Compare(len(a), len(b)), byCase)
}
