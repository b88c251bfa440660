package object

import (
	"unicode/utf16"

	"github.com/porcini-vm/porcini/lang"
)

// A Builder makes a string from pieces. It survives safepoints and is none itself. All but its
// last piece is on the guest's heap, so it counts against the memory limit. It throws if the string gets too long.
type Builder struct {
	t    *lang.Thread
	done lang.Kept
	// The last piece is in units if there are any, and otherwise in bytes.
	bytes []byte
	units []uint16
	// copied counts the bytes of the earlier pieces, leaving out those that other strings share.
	copied uint64
}

// pieceSize is the length from which a piece goes to the guest's heap.
const pieceSize = 32 << 10

// NewBuilder starts a string. It keeps a value until Done.
func NewBuilder(t *lang.Thread) Builder { return Builder{t: t, done: t.Keep(t.EmptyString().Value())} }

// Len returns the units so far.
func (b *Builder) Len() int { return StringLength(b.t, b.done.Get()) + len(b.bytes) + len(b.units) }

// Done returns the string. It releases all that was kept since NewBuilder.
func (b *Builder) Done() lang.Value {
	b.flush()
	return b.done.Release()
}

func (b *Builder) flush() {
	// The pieces and the flat string that they become must fit together.
	if b.copied += uint64(len(b.bytes) + 2*len(b.units)); b.copied > b.t.MemoryLimit()/2 {
		b.t.Abort(lang.ErrMemoryLimit)
	}
	if len(b.units) > 0 {
		b.join(NewUnits(b.t, b.units))
	} else {
		b.join(b.t.NewStringBytes(b.bytes).Value())
	}
	b.bytes, b.units = b.bytes[:0], b.units[:0]
}

func (b *Builder) join(s lang.Value) { b.done.Set(Concat(b.t, b.done.Get(), s)) }

func (b *Builder) wrote() {
	if len(b.bytes)+len(b.units) >= pieceSize {
		b.flush()
	}
}

func (b *Builder) widen() {
	b.units = appendUnits(b.units, b.bytes)
	b.bytes = b.bytes[:0]
}

func appendUnits[T []byte | string](units []uint16, ascii T) []uint16 {
	for i := range len(ascii) {
		units = append(units, uint16(ascii[i]))
	}
	return units
}

// ASCII adds text, which has no other characters.
func (b *Builder) ASCII(text string) {
	switch {
	case len(text) >= pieceSize:
		b.flush()
		b.join(b.t.NewString(text).Value())
	case len(b.units) > 0:
		b.units = appendUnits(b.units, text)
	default:
		if b.bytes == nil {
			b.bytes = make([]byte, 0, 128)
		}
		b.bytes = append(b.bytes, text...)
	}
	b.wrote()
}

// Unit adds one unit.
func (b *Builder) Unit(u uint16) {
	if u < 0x80 && len(b.units) == 0 {
		b.bytes = append(b.bytes, byte(u))
	} else {
		b.widen()
		b.units = append(b.units, u)
	}
	b.wrote()
}

// Rune adds a code point, which may be a surrogate.
func (b *Builder) Rune(r rune) {
	if r > 0xFFFF {
		high, low := utf16.EncodeRune(r)
		b.Unit(uint16(high))
		r = low
	}
	b.Unit(uint16(r))
}

// Latin1 adds a unit for each byte of data.
func (b *Builder) Latin1(data []byte) {
	if len(b.units) == 0 && asciiRun(data) == len(data) {
		b.bytes = append(b.bytes, data...)
	} else {
		b.widen()
		b.units = appendUnits(b.units, data)
	}
	b.wrote()
}

// WTF8 adds text.
func (b *Builder) WTF8(text string) {
	if IsASCII(text) {
		b.ASCII(text)
		return
	}
	for text != "" {
		r, size := decodeWTF8(text)
		b.Rune(r)
		text = text[size:]
	}
}

// String adds s.
func (b *Builder) String(s String) { b.Slice(s, 0, s.Len()) }

// Slice adds the units of s from start up to end.
func (b *Builder) Slice(s String, start, end int) {
	switch {
	case end-start >= pieceSize:
		b.flush()
		b.join(s.Slice(b.t, start, end))
	case s.IsWide():
		b.widen()
		b.units = append(b.units, s.Units()[start:end]...)
		b.wrote()
	default:
		b.ASCII(s.View()[start:end])
	}
}
