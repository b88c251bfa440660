package vm

import (
	"bytes"
	"math/bits"

	"github.com/porcini-vm/porcini/internal/heap"
)

// Stride is how many bytes Go code may pass over between two calls of Charge or Work.
const Stride = 128 << 10

// Copy is the built-in copy for bytes that do not overlap, which the host can cancel.
func (t *Thread) Copy(dst, src []byte) int {
	if len(src) <= Stride {
		return copy(dst, src)
	}
	return t.copyLong(dst, src)
}

func (t *Thread) copyLong(dst, src []byte) int {
	n := min(len(dst), len(src))
	for i := 0; i < n; i += Stride {
		copy(dst[i:min(i+Stride, n)], src[i:])
		t.Charge(Stride >> bytesPerTick)
	}
	return n
}

// Compare orders strings by their bytes: the result is negative if s comes first. It translates to a graph.
func (t *Thread) Compare(s, o String) int {
	if max(s.Len(), o.Len()) > maxFlatOnly {
		return t.CompareLong(s, o)
	}
	// No byte is less than the zeros that pad a last word.
	for i := 0; i*heap.Word < min(s.Len(), o.Len()); i++ {
		if a, b := s.wordAt(i), o.wordAt(i); a != b {
			shift := bits.TrailingZeros64(a^b) &^ 7
			return int(byte(a>>(shift&63))) - int(byte(b>>(shift&63)))
		}
	}
	return s.Len() - o.Len()
}

// CompareLong is the part of Compare that runs in Go.
//
//porcini:leaf fold
func (t *Thread) CompareLong(s, o String) int {
	a, b := s.Bytes(), o.Bytes()
	for ; len(a) > Stride && len(b) > Stride; a, b = a[Stride:], b[Stride:] {
		if order := bytes.Compare(a[:Stride], b[:Stride]); order != 0 {
			return order
		}
		t.Charge(Stride >> bytesPerTick)
	}
	return bytes.Compare(a, b)
}

// Extended returns an array of n values, which are those of a and then nil.
func (t *Thread) Extended(a Array, n int) Array { return t.NewArrayOf(a.Slice(), n, heap.Nil()) }

// NewArrayOf makes an array of n values, which are those given and then filler. The host can cancel it.
func (t *Thread) NewArrayOf(values []Value, n int, filler Value) Array {
	// Until it is full it passes for bytes.
	r := t.NewBytes(heap.KindInternal, n*heap.Word)
	for rest := r.Values(heap.Word, n); len(rest) > 0; {
		part := rest[:min(len(rest), Stride/heap.Word)]
		copied := copy(part, values)
		for i := copied; i < len(part); i++ {
			part[i] = filler
		}
		t.Charge(len(part) * heap.Word >> bytesPerTick)
		rest, values = rest[len(part):], values[copied:]
	}
	return Array{initHeader(r, heap.Header(heap.KindArray, heap.FormatValues, 0), uint32(n))}
}

// NewZeros is NewValues for values that are all zero, which the host can cancel.
func (t *Thread) NewZeros(k heap.Kind, n int) Ref {
	r := t.NewBytes(heap.KindInternal, n*heap.Word)
	b := r.Bytes(heap.Word, n*heap.Word)
	for ; len(b) > Stride; b = b[Stride:] {
		clear(b[:Stride])
		t.Charge(Stride >> bytesPerTick)
	}
	clear(b)
	return initHeader(r, heap.Header(k, heap.FormatValues, 0), uint32(n))
}

// DropFront returns the values of a from n on, one or more, and does not copy them if it can help it. Nothing may use a afterwards.
func (t *Thread) DropFront(a Array, n int) Array {
	if off, ok := t.heap.DropFront(heap.OffsetOf(a.Ref), n); ok {
		return Array{t.at(off)}
	}
	rest := Array{t.NewValues(heap.KindArray, a.Len()-n)}
	copy(rest.Slice(), a.Slice()[n:])
	return rest
}
