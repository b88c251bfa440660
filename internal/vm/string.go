package vm

import (
	"bytes"
	"math/rand/v2"
	"unsafe"

	"github.com/porcini-vm/porcini/internal/code"
	"github.com/porcini-vm/porcini/internal/heap"
)

// A String is an immutable sequence of bytes. Strings are not interned, apart
// from those of one byte or none.
//
// A flat string has its length, its hash and its bytes, padded with zeros to a
// whole word. A long result of Concat may instead be a view of the start of a
// buffer, to which a later Concat can append in place.
type String struct{ Ref }

const (
	stringLength = 8
	// StringData is where the bytes are in what String.Data returns.
	StringData   = 16
	viewBuffer   = 16
	viewSize     = 24
	flagView     = heap.FlagA
	flagAppended = heap.FlagB // Concat made it

	// maxFlatOnly is the greatest length at which every string is flat.
	maxFlatOnly = 256
	// MaxString is the greatest length of a string.
	MaxString = 1<<31 - 1
)

// Kind makes String an operand type.
func (String) Kind() heap.Kind { return heap.KindString }

// Value boxes s.
func (s String) Value() Value { return s.Box(heap.KindString) }

// Len returns the number of bytes.
func (s String) Len() int { return int(s.Load32(heap.Immutable, stringLength)) }

// Data returns the object that has the bytes, at StringData.
func (s String) Data() Ref {
	if s.Load32(heap.Immutable, 0)&flagView != 0 {
		return s.Follow(s.Load(heap.Immutable, viewBuffer))
	}
	return s.Ref
}

// At returns byte i, which must exist.
func (s String) At(i int) byte { return s.Data().Load8(heap.Immutable, StringData+i) }

// Bytes returns a view of the bytes, valid until the next safepoint.
func (s String) Bytes() []byte { return s.Data().Bytes(StringData, s.Len()) }

// View is Bytes as a Go string, which must not be kept past the next safepoint.
func (s String) View() string {
	return unsafe.String((*byte)(heap.Pointer(s.Data(), StringData)), s.Len())
}

// String returns a copy of the bytes.
func (s String) String() string { return string(s.Bytes()) }

// Equal reports whether s and o have the same bytes.
func (s String) Equal(o String) bool {
	n := o.Len()
	return s == o || n > 1 && s.Len() == n && s.sameBytes(o, n)
}

func (s String) sameBytes(o String, n int) bool {
	if n > 3*heap.Word {
		return s.EqualLong(o)
	}
	return s.wordAt(0) == o.wordAt(0) && (n <= heap.Word || s.wordAt(1) == o.wordAt(1) && (n <= 2*heap.Word || s.wordAt(2) == o.wordAt(2)))
}

func (s String) wordAt(i int) uint64 { return s.Load64(heap.Immutable, StringData+i*heap.Word) }

// EqualLong is the part of Equal that runs in Go.
//
//porcini:leaf fold
func (s String) EqualLong(o String) bool { return bytes.Equal(s.Bytes(), o.Bytes()) }

// Hash returns 31 bits that depend on the bytes, and are not zero.
func (s String) Hash() uint32 {
	// A stale zero only leads to the slow path, so the hash can pass as immutable.
	if h := s.Load32(heap.Immutable, heap.HashOffset); h != 0 {
		return h
	}
	return s.ComputeHash()
}

// ComputeHash is the part of Hash that runs in Go.
//
//porcini:leaf fold
func (s String) ComputeHash() uint32 {
	h := s.Load32(heap.Immutable, heap.HashOffset)
	if h != 0 {
		return h
	}
	switch n := s.Len(); {
	case n > 2*heap.Word:
		h = hasherOf(s.Ref).long(s.Bytes())
	case n > heap.Word:
		h = hasherOf(s.Ref).words(n, s.wordAt(0), s.wordAt(1))
	default:
		h = hasherOf(s.Ref).words(n, s.wordAt(0), 0)
	}
	s.Store32(heap.Immutable, heap.HashOffset, h)
	return h
}

func (t *Thread) initFixedStrings() {
	*t.word(hashKeys), *t.word(hashKeys + heap.Word) = rand.Uint64(), rand.Uint64()
	header := heap.Header(heap.KindString, heap.FormatBytes, 0)
	initHeader(t.at(code.EmptyString), header, 2*heap.Word)
	for c := range 256 {
		s := initHeader(t.ByteString(byte(c)).Ref, header, 2*heap.Word)
		s.Store32(heap.Immutable, stringLength, 1)
		s.Store8(heap.Immutable, StringData, byte(c))
	}
}

// EmptyString returns the string of no bytes.
func (t *Thread) EmptyString() String { return String{t.Follow(heap.Small(code.EmptyString))} }

// ByteString returns the string of the one byte c.
func (t *Thread) ByteString(c byte) String {
	return String{t.Follow(heap.Small(code.ByteStrings + int(c)*code.ByteStringSize))}
}

// AllocateString makes a flat string of n bytes, from 2 to MaxString, for the caller to fill.
func (t *Thread) AllocateString(n int) String {
	r := t.NewBytes(heap.KindString, heap.Word+n)
	r.Store64(heap.Immutable, heap.Word+heap.AlignSize(n), 0)
	r.Store32(heap.Immutable, stringLength, uint32(n))
	r.Store32(heap.Immutable, heap.HashOffset, 0)
	return String{r}
}

// NewString makes a string with the bytes of s.
func (t *Thread) NewString(s string) String {
	switch n := len(s); {
	case n == 0:
		return t.EmptyString()
	case n == 1:
		return t.ByteString(s[0])
	case n > MaxString:
		panic(heap.ErrMemoryLimit)
	}
	r := t.AllocateString(len(s))
	t.Copy(r.Ref.Bytes(StringData, len(s)), unsafe.Slice(unsafe.StringData(s), len(s)))
	t.charge(len(s) >> bytesPerTick)
	return r
}

// NewStringBytes makes a string with a copy of b.
func (t *Thread) NewStringBytes(b []byte) String {
	return t.NewString(unsafe.String(unsafe.SliceData(b), len(b)))
}

// Concat returns s followed by tail. Appending to one string again and again takes linear time overall.
func (t *Thread) Concat(s String, tail []byte) String {
	n, total := s.Len(), s.Len()+len(tail)
	switch {
	case len(tail) == 0:
		return s
	case total == 1:
		return t.ByteString(tail[0])
	case total > MaxString:
		panic(heap.ErrMemoryLimit)
	}
	flags, data := s.Load32(heap.AliasHeader, 0), s.Data()
	if !s.hasRoomFor(len(tail)) {
		t.charge(total >> bytesPerTick)
		if total <= maxFlatOnly || flags&flagAppended == 0 || n < len(tail) {
			return t.joinFlat(s, tail)
		}
		data = t.NewBytes(heap.KindInternal, heap.Word+min(total+t.spareFor(total), MaxString))
		t.Copy(data.Bytes(StringData, n), s.Bytes())
	}
	t.Copy(data.Bytes(StringData+n, len(tail)), tail)
	data.Store32(heap.AliasBytes, stringLength, uint32(total))
	view := t.NewRecord(heap.KindString, viewSize, t.Null())
	view.Store32(heap.AliasHeader, 0, view.Load32(heap.AliasHeader, 0)|flagView|flagAppended)
	view.Store64(heap.Immutable, stringLength, uint64(total))
	view.Init(heap.Immutable, viewBuffer, data.Box(heap.KindInternal))
	return String{view}
}

func (t *Thread) joinFlat(s String, tail []byte) String {
	r := t.AllocateString(s.Len() + len(tail))
	r.Store32(heap.AliasHeader, 0, r.Load32(heap.AliasHeader, 0)|flagAppended)
	b := r.Ref.Bytes(StringData, r.Len())
	t.Copy(b[t.Copy(b, s.Bytes()):], tail)
	return r
}

// IdentityHash returns 31 bits, not all zero, that stay with the object r when it moves.
func (t *Thread) IdentityHash(r Ref) uint32 {
	if h := r.Load32(heap.AliasHeader, heap.HashOffset); h != 0 {
		return h
	}
	return t.AssignHash(r)
}

// AssignHash is the part of IdentityHash that runs in Go. Until 2^30 objects
// have had one, each gets another.
//
//porcini:leaf writes=AliasHeader
func (t *Thread) AssignHash(r Ref) uint32 {
	t.lastHash = (t.lastHash + 0x2545F491) & (1<<30 - 1)
	h := t.lastHash | 1<<30
	r.Store32(heap.AliasHeader, heap.HashOffset, h)
	return h
}

// Serial returns a number that tells s from other strings, even equal ones. It is slow.
func (t *Thread) Serial(s String) uint32 {
	serial, searched := t.heap.Serial(s.Value())
	t.Charge(searched / 16)
	return serial
}

// spareFor returns the room to grow that a buffer of n bytes gets: half as much again, or half of what the limit leaves.
func (t *Thread) spareFor(n int) int {
	if n <= Stride {
		return n / 2
	}
	return max(min(n, int(t.heap.Limit())-int(t.heap.Used())-n), 0) / 2
}

// ConcatNeeds returns the least that Concat allocates to append n bytes to s.
func (s String) ConcatNeeds(n int) int {
	if s.hasRoomFor(n) {
		return 0
	}
	return s.Len() + n
}

// hasRoomFor reports whether s is a view that ends where the used part of its buffer does, with n bytes to spare.
func (s String) hasRoomFor(n int) bool {
	data := s.Data()
	return data != s.Ref && (String{data}).Len() == s.Len() && Length(data)-heap.Word >= s.Len()+n
}
