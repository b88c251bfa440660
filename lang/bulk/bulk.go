// Package bulk has the loops over long runs of bytes that string libraries share.
// The host can cancel each of them. None is a safepoint, and none counts steps.
package bulk

import (
	"encoding/binary"

	"github.com/porcini-vm/porcini/lang"
)

// bytesPerCharge is how many bytes these loops pass for one unit of Thread.Charge.
const bytesPerCharge = 128

// Repeat fills dst with copies of its first n units, one or more.
func Repeat[Unit byte | uint16](t *lang.Thread, dst []Unit, n int) {
	// The source of the copies doubles for as long as it fits the processor's cache.
	const enough = 8 << 10
	for n < min(enough, len(dst)) {
		n += copy(dst[n:], dst[:n])
	}
	for done := n; done < len(dst); {
		from := done % n
		copied := copy(dst[done:], dst[from:min(from+lang.Stride, n)])
		t.Charge(copied / bytesPerCharge)
		done += copied
	}
}

// A Case is that of ASCII letters. Its value is the first of them.
type Case byte

// The cases.
const (
	Lower Case = 'a'
	Upper Case = 'A'
)

const letters = 26

// Has reports whether b is a letter in case c.
func (c Case) Has(b byte) bool { return b-byte(c) < letters }

// Switch returns b in the other case if c has it, and otherwise as it is.
func (c Case) Switch(b byte) byte {
	if c.Has(b) {
		b ^= 'a' - 'A'
	}
	return b
}

// SwitchAll puts what Switch makes of each byte of src in dst.
func (c Case) SwitchAll(t *lang.Thread, dst, src []byte) {
	for ; len(src) > lang.Stride; dst, src = dst[lang.Stride:], src[lang.Stride:] {
		c.switchPiece(dst, src[:lang.Stride])
		t.Charge(lang.Stride / bytesPerCharge)
	}
	c.switchPiece(dst, src)
}

func (c Case) switchPiece(dst, src []byte) {
	for ; len(src) >= lang.Word; dst, src = dst[lang.Word:], src[lang.Word:] {
		word := binary.LittleEndian.Uint64(src)
		binary.LittleEndian.PutUint64(dst, word^c.changes(word))
	}
	for i, b := range src {
		dst[i] = c.Switch(b)
	}
}

// changes returns the bits that Switch flips in eight bytes. Each sum carries into the top bit of the bytes that reach a bound.
func (c Case) changes(word uint64) uint64 {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	fromFirst := word&^tops + ones*uint64(0x80-c)
	pastLast := fromFirst - ones*letters
	return (fromFirst &^ pastLast &^ word & tops) >> 2
}

// Short is the greatest length for SwitchShort.
const Short = 64

// SwitchShort returns what Switch makes of each byte of s. It translates to a graph.
func (c Case) SwitchShort(t *lang.Thread, s lang.String) lang.String {
	n, changed := s.Len(), uint64(0)
	// A short string is flat, and padded with zeros to a whole word.
	for at := lang.StringData; at < lang.StringData+n; at += lang.Word {
		changed |= c.changes(s.Load64(lang.Immutable, at))
	}
	switch {
	case changed == 0:
		return s
	case n == 1:
		return t.ByteString(s.At(0) ^ byte(changed))
	}
	result := t.AllocateString(n)
	for at := lang.StringData; at < lang.StringData+n; at += lang.Word {
		word := s.Load64(lang.Immutable, at)
		result.Store64(lang.Immutable, at, word^c.changes(word))
	}
	return result
}
