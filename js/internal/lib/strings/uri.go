package strings

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
)

const (
	marks    = "_-.!~*'()"
	reserved = ";/?:@&=+$,#"
	hex      = "0123456789ABCDEF"
)

var uriFunctions = []native.Member{
	rewriter("decodeURI", allButPercent, func(r *rewriting) { r.decode(reserved) }),
	rewriter("decodeURIComponent", allButPercent, func(r *rewriting) { r.decode("") }),
	rewriter("encodeURI", alphanumericOr(marks+reserved), (*rewriting).encode),
	rewriter("encodeURIComponent", alphanumericOr(marks), (*rewriting).encode),
	rewriter("escape", alphanumericOr("_@*+-./"), (*rewriting).escape),
	rewriter("unescape", allButPercent, (*rewriting).unescape),
}

// A unitSet has a place for each ASCII character, and then one for all other units.
type unitSet [utf8.RuneSelf + 1]bool

var allButPercent = func() *unitSet {
	var set unitSet
	for c := range set {
		set[c] = c != '%'
	}
	return &set
}()

func alphanumericOr(others string) *unitSet {
	var set unitSet
	for c := range byte(utf8.RuneSelf) {
		set[c] = c-'0' <= 9 || (c|0x20)-'a' < 26 || strings.IndexByte(others, c) >= 0
	}
	return &set
}

// countIn returns how many of the first units are in set.
func countIn[Unit byte | uint16](t *lang.Thread, set *unitSet, units []Unit) int {
	return object.Span(t, 0, len(units), func(i int) bool { return set[min(units[i], utf8.RuneSelf)] })
}

// A rewriting is a pass over a string. It reaches no safepoint.
type rewriting struct {
	object.Builder
	t  *lang.Thread
	s  object.String
	at int
}

// rewriter declares a function that copies the units which stay, and leaves each other to step, which moves on.
func rewriter(name string, stays *unitSet, step func(*rewriting)) native.Member {
	return native.Method(name, 1, func(c native.Call) lang.Value {
		s := c.StringArg(0)
		r := rewriting{Builder: object.NewBuilder(c.T), t: c.T, s: s}
		for n := s.Len(); ; step(&r) {
			start := r.at
			if s.IsWide() {
				r.at += countIn(c.T, stays, s.Units()[start:])
			} else {
				r.at += countIn(c.T, stays, s.Bytes()[start:])
			}
			if c.T.Charge(1); start == 0 && r.at == n {
				return s.Value()
			}
			if r.Slice(s, start, r.at); r.at == n {
				return r.Done()
			}
		}
	})
}

func (r *rewriting) malformed() { object.Throw(r.t, object.URIError, "URI malformed") }

func (r *rewriting) writeHex(prefix string, b byte) {
	r.ASCII(prefix)
	r.Unit(uint16(hex[b>>4]))
	r.Unit(uint16(hex[b&0xF]))
}

// readHex moves past a prefix and n digits if those come next, and returns their value, or else -1.
func (r *rewriting) readHex(prefix string, n int) int {
	var room [6]byte
	text := room[:0]
	for i := r.at; i < min(r.at+len(prefix)+n, r.s.Len()); i++ {
		text = append(text, byte(min(r.s.At(i), 0xFF)))
	}
	if len(text) < len(prefix)+n || string(text[:len(prefix)]) != prefix {
		return -1
	}
	value, err := strconv.ParseUint(string(text[len(prefix):]), 16, 16)
	if err != nil {
		return -1
	}
	r.at += len(text)
	return int(value)
}

func (r *rewriting) encode() {
	point, size := r.s.CodePointAt(r.at)
	if r.at += size; utf16.IsSurrogate(point) {
		r.malformed()
	}
	var room [utf8.UTFMax]byte
	for _, b := range utf8.AppendRune(room[:0], point) {
		r.writeHex("%", b)
	}
}

// decode leaves the escapes of the characters in kept as they are.
func (r *rewriting) decode(kept string) {
	var room [utf8.UTFMax]byte
	start, encoded := r.at, room[:0]
	for !utf8.FullRune(encoded) {
		b := r.readHex("%", 2)
		if b < 0 {
			r.malformed()
		}
		encoded = append(encoded, byte(b))
	}
	switch point, _ := utf8.DecodeRune(encoded); {
	case !utf8.Valid(encoded):
		r.malformed()
	case strings.ContainsRune(kept, point):
		r.Slice(r.s, start, r.at)
	default:
		r.Rune(point)
	}
}

func (r *rewriting) escape() {
	u := r.s.At(r.at)
	if r.at++; u > 0xFF {
		r.writeHex("%u", byte(u>>8))
		r.writeHex("", byte(u))
	} else {
		r.writeHex("%", byte(u))
	}
}

func (r *rewriting) unescape() {
	u := r.readHex("%u", 4)
	if u < 0 {
		u = r.readHex("%", 2)
	}
	if u < 0 {
		u, r.at = '%', r.at+1
	}
	r.Unit(uint16(u))
}
