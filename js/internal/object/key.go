package object

import (
	"encoding/binary"
	"strconv"

	"github.com/porcini-vm/porcini/lang"
)

// A Key names a property. It is an array index, or else a lang.String: the name in WTF-8, or a symbol's bytes.
type Key struct{ Raw lang.Value }

// MaxIndex is the greatest array index.
const MaxIndex = 1<<32 - 2

// A symbol is a string of symbolMark, a SymbolKind, a serial number if it is unique, and its description.
const (
	symbolMark = 0xFF
	serialSize = 8
)

// A SymbolKind says where a symbol comes from.
type SymbolKind byte

// The kinds of symbols.
const (
	WellKnownSymbol  SymbolKind = 'w'
	RegisteredSymbol SymbolKind = 'r'
	DescribedSymbol  SymbolKind = 'd'
	BareSymbol       SymbolKind = 'b'
	PrivateName      SymbolKind = 'p'
)

func (k SymbolKind) isUnique() bool { return k != WellKnownSymbol && k != RegisteredSymbol }

// NewSymbol makes a symbol. Registered ones with the same description are equal.
func NewSymbol(t *lang.Thread, kind SymbolKind, description string) lang.Value {
	b := append(make([]byte, 0, 64), symbolMark, byte(kind))
	if kind.isUnique() {
		serial := lastSymbol.Value(t).Small() + 1
		lastSymbol.Set(t, lang.Small(serial))
		b = binary.LittleEndian.AppendUint64(b, uint64(serial))
	}
	symbol := t.AllocateString(len(b) + len(description))
	b = append(symbol.Bytes()[:0], b...)
	for piece := range textPieces(t, description) {
		b = append(b, piece...)
	}
	return symbol.Box(lang.KindSymbol)
}

// SymbolKey returns the key of a symbol or a private name.
func SymbolKey(t *lang.Thread, symbol lang.Value) Key {
	return Key{t.Follow(symbol).Box(lang.KindString)}
}

// IndexKey returns the key of an integer.
func IndexKey(t *lang.Thread, i int) Key {
	if uint(i) <= MaxIndex {
		return Key{lang.Small(i)}
	}
	return Key{t.NewString(strconv.Itoa(i)).Value()}
}

// NamedKey returns the key for text, which is WTF-8.
func NamedKey(t *lang.Thread, text string) Key {
	if i := parseIndex(text); i >= 0 {
		return Key{lang.Small(i)}
	}
	return Key{t.NewString(text).Value()}
}

// StringKey returns the key for a string value.
func StringKey(t *lang.Thread, s lang.Value) Key {
	name := Canonical(t, s)
	if i := parseIndex(name.View()); i >= 0 {
		return Key{lang.Small(i)}
	}
	return Key{name.Value()}
}

// parseIndex returns the array index that text spells, or -1.
func parseIndex(text string) int { return indexIn(len(text), func(i int) byte { return text[i] }) }

// IndexOfName is parseIndex for a string. It translates to a graph.
func IndexOfName(name lang.String) int { return indexIn(name.Len(), name.At) }

func indexIn(length int, at func(i int) byte) int {
	if length == 0 || length > 10 || length > 1 && at(0) == '0' {
		return -1
	}
	n := 0
	for i := range length {
		digit := at(i) - '0'
		if digit > 9 {
			return -1
		}
		n = n*10 + int(digit)
	}
	if n > MaxIndex {
		return -1
	}
	return n
}

// IsIndexName reports whether name spells an array index.
//
//porcini:leaf fold
func IsIndexName(name lang.String) bool { return IndexOfName(name) >= 0 }

// IsIndex reports whether k is an array index.
func (k Key) IsIndex() bool { return k.Raw.Is(lang.KindSmall) }

// Index returns the array index that k is.
func (k Key) Index() int { return k.Raw.Small() }

// Name returns the string that k is, if it is no index.
func (k Key) Name(t *lang.Thread) lang.String { return lang.String{Ref: t.Follow(k.Raw)} }

// Is reports whether k is the given name.
func (k Key) Is(t *lang.Thread, n Name) bool { return !k.IsIndex() && k.Name(t).Equal(n.String(t)) }

// Equal reports whether two keys are the same.
func (k Key) Equal(t *lang.Thread, other Key) bool {
	return k == other || !k.IsIndex() && !other.IsIndex() && k.Name(t).Equal(other.Name(t))
}

// IsSymbol reports whether k is a symbol or a private name.
func (k Key) IsSymbol(t *lang.Thread) bool { return !k.IsIndex() && k.Name(t).At(0) == symbolMark }

// SymbolKind returns the kind of the symbol k.
func (k Key) SymbolKind(t *lang.Thread) SymbolKind { return SymbolKind(k.Name(t).At(1)) }

// IsPrivate reports whether k is a private name.
func (k Key) IsPrivate(t *lang.Thread) bool { return k.IsSymbol(t) && k.SymbolKind(t) == PrivateName }

// Description returns that of the symbol k, in WTF-8, valid until the next safepoint.
func (k Key) Description(t *lang.Thread) string {
	if k.SymbolKind(t).isUnique() {
		return k.Name(t).View()[2+serialSize:]
	}
	return k.Name(t).View()[2:]
}

// mayBeNumber reports whether k could be how some number is written.
func (k Key) mayBeNumber(t *lang.Thread) bool {
	if k.IsIndex() {
		return true
	}
	c := k.Name(t).At(0)
	return c-'0' <= 9 || c == '-' || c == 'I' || c == 'N'
}

// Value returns the string or the symbol that k stands for.
func (k Key) Value(t *lang.Thread) lang.Value {
	switch {
	case k.IsIndex():
		return FormatInt(t, k.Index())
	case k.IsSymbol(t):
		return k.Name(t).Box(lang.KindSymbol)
	}
	return fromUTF8(t, k.Name(t))
}

// Show returns k for a message.
func (k Key) Show(t *lang.Thread) string {
	switch {
	case k.IsIndex():
		return strconv.Itoa(k.Index())
	case k.IsPrivate(t):
		return Excerpt(k.Description(t))
	case k.IsSymbol(t):
		return "Symbol(" + Excerpt(k.Description(t)) + ")"
	}
	return Excerpt(k.Name(t).View())
}
