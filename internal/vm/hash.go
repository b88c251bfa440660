package vm

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/porcini-vm/porcini/internal/code"
	"github.com/porcini-vm/porcini/internal/heap"
)

// Hashes have two random keys, so that no script can prepare strings that collide.
// Those lie in the fixed part of the heap, as an image's hashes must hold in another process.
const hashKeys = code.ByteStrings + 256*code.ByteStringSize

// A hasher computes the hashes of the strings of one heap.
type hasher struct{ k0, k1 uint64 }

// hasherOf returns that of the heap which has r.
func hasherOf(r Ref) hasher {
	return hasher{r.Null().Load64(heap.Immutable, hashKeys), r.Null().Load64(heap.Immutable, hashKeys+heap.Word)}
}

// text returns the hash that a String with the bytes of s has.
func (h hasher) text(s string) uint32 {
	if len(s) > 2*heap.Word {
		return h.long(unsafe.Slice(unsafe.StringData(s), len(s)))
	}
	split := min(len(s), heap.Word)
	return h.words(len(s), wordOf(s[:split]), wordOf(s[split:]))
}

func wordOf(s string) (word uint64) {
	for i := len(s) - 1; i >= 0; i-- {
		word = word<<8 | uint64(s[i])
	}
	return word
}

// words returns the hash of n bytes that come to two words.
func (h hasher) words(n int, first, second uint64) uint32 {
	hi, lo := bits.Mul64(first^h.k0, second^h.k1)
	return uint32(mix(hi^uint64(n), lo^h.k0))>>1 | 1<<30
}

// long returns the hash of more than two words. Its two chains run side by side.
func (h hasher) long(b []byte) uint32 {
	word := binary.LittleEndian.Uint64
	n, last, x, y := len(b), b[len(b)-16:], h.k0, h.k1
	for ; len(b) > 32; b = b[32:] {
		x, y = mix(word(b)^h.k1, word(b[8:])^x), mix(word(b[16:])^h.k0, word(b[24:])^y)
	}
	if len(b) > 16 {
		x = mix(word(b)^h.k1, word(b[8:])^x)
	}
	return h.words(n, x, mix(word(last)^h.k0, word(last[8:])^y))
}

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	return hi ^ lo
}

// A stringSet has one String for each text, in a table of offsets that is at most half full. It is valid until the next safepoint.
type stringSet struct {
	offsets []uint32
	count   int
}

// intern returns the String of text, with its hash. The length of the table is a power of two.
func (set *stringSet) intern(t *Thread, text string) String {
	hash := hasherOf(t.Null()).text(text)
	mask := uint32(len(set.offsets) - 1)
	i := hash & mask
	for ; set.offsets[i] != 0; i = (i + 1) & mask {
		if s := (String{t.at(set.offsets[i])}); s.Hash() == hash && s.View() == text {
			return s
		}
	}
	s := t.NewString(text)
	if s.Load32(heap.Immutable, heap.HashOffset) == 0 {
		s.Store32(heap.Immutable, heap.HashOffset, hash)
	}
	set.offsets[i] = heap.OffsetOf(s.Ref)
	if set.count++; 2*set.count > len(set.offsets) {
		set.grow(t)
	}
	return s
}

func (set *stringSet) grow(t *Thread) {
	grown := make([]uint32, 4*len(set.offsets))
	mask := uint32(len(grown) - 1)
	for _, off := range set.offsets {
		if off != 0 {
			i := String{t.at(off)}.Hash() & mask
			for grown[i] != 0 {
				i = (i + 1) & mask
			}
			grown[i] = off
		}
	}
	set.offsets = grown
}
