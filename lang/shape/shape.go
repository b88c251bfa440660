// Package shape gives languages objects with named properties that inline caches can find.
//
// An Object is in one of two modes. While it is shaped, its Shape maps each
// string key to a slot, in the object or in an overflow array, and objects that
// got the same keys in the same order share the shape. Otherwise it is a
// dictionary, with its string keys in a hash table. In both modes that table has
// the keys that are not strings, and the object has an array of elements and a
// link (a prototype or a metatable) whose use is the language's business. A
// property is removed by setting it to nil, which leaves the shape alone.
//
// A dictionary that others look things up in, such as a class or the globals,
// can be watched: it then hands out assumptions that a key keeps its value.
//
// A language may give a property attributes, and an object traits and reserved slots: traits.go has those.
//
// shape.go has shapes, object.go objects, site.go allocation, and watch.go watching.
package shape

import (
	"math/bits"

	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/hashtable"
)

// A Shape describes objects. It is pinned, so machine code compares it with a constant.
type Shape struct{ lang.Ref }

const (
	shapeFlags    = 8
	shapeCount    = 16 // 32 bits
	shapeReserved = 20 // 32 bits
	shapeSlot     = 24 // the Property of the last key
	shapeKey      = 32
	shapeParent   = 40
	shapeTable    = 48 // all keys with their slots, in order; made when first needed
	shapeInline   = 56 // the shapes with one more key, in the object
	shapeOverflow = 64 // the same, in the overflow array
	shapeSibling  = 72 // the next shape whose last key differs only in its attributes
	shapeMemo     = 80
	shapeWords    = 10

	// MaxProperties bounds the keys of a shape.
	MaxProperties = 128
	// shortShape is the most keys that are searched without a table.
	shortShape = 6
)

// Flags say what an object may be or have. The null Shape has none.
type Flags uint32

// The language gives a meaning to the bits from FirstKeyFlag on: each says that
// an object may have a certain key. A dictionary that is not watched has them all.
const (
	Dictionary Flags = 1 << iota
	// Watched objects may be changed only through their Family.
	Watched
	// Weak objects may be read or changed only by Go code.
	Weak
	FirstKeyFlag

	keyFlags = ^(FirstKeyFlag - 1)
)

// A Slot says where an object has a property: at that offset if it is
// positive, and otherwise at the opposite offset in the overflow array. Zero is none.
type Slot int

// A Family is the shapes of one language.
type Family struct {
	// Global is the index at which threads keep the family's first shapes.
	Global int
	// Traits are the flags that stand for no key: an object has those of its first shape until Recast.
	Traits Flags
	// KeyFlags, unless nil, returns the flags of an object that has key.
	KeyFlags func(key lang.String) Flags
}

const (
	emptyShape = iota
	dictionaryShape
	weakShape
	// traitShapes has a table of the first shapes with traits.
	traitShapes
	// unseenFlags is where the assumptions of Unseen start, one for each bit.
	unseenFlags
)

// Init makes the first shapes in t.
func (f *Family) Init(t *lang.Thread) {
	flags := []Flags{emptyShape: 0, dictionaryShape: Dictionary | keyFlags&^f.Traits, weakShape: Dictionary | Weak | keyFlags}
	first := t.NewArray(unseenFlags + 32)
	for i := range flags {
		first.Init(i, newShape(t, flags[i], 0).Value())
	}
	t.SetGlobal(f.Global, first.Value())
}

func (f *Family) first(t *lang.Thread, i int) Shape {
	return Shape{t.Follow(f.all(t).At(i))}
}

// Unseen returns the assumption that no object has had the key of flag, or the null Assumption if one has.
func (f *Family) Unseen(t *lang.Thread, flag Flags) lang.Assumption {
	all, i := f.all(t), unseenFlags+bits.TrailingZeros32(uint32(flag))
	if all.At(i).IsNil() {
		all.Set(i, t.NewAssumption().Value())
	}
	return lang.Assumption{Ref: t.Follow(all.At(i))}
}

// flagsOf returns the flags of key, which an object is about to get.
func (f *Family) flagsOf(t *lang.Thread, key lang.String) Flags {
	if f.KeyFlags == nil {
		return 0
	}
	flags := f.KeyFlags(key)
	for rest := uint32(flags); rest != 0; rest &= rest - 1 {
		all, i := f.all(t), unseenFlags+bits.TrailingZeros32(rest)
		if a := all.At(i); a.Is(lang.KindAssumption) {
			lang.Assumption{Ref: t.Follow(a)}.Invalidate(t, "the first object got the key "+key.String())
		}
		all.Set(i, lang.Bool(true))
	}
	return flags
}

func (f *Family) all(t *lang.Thread) lang.Array { return lang.Array{Ref: t.Follow(t.Global(f.Global))} }

// Empty returns the shape without keys.
func (f *Family) Empty(t *lang.Thread) Shape { return f.first(t, emptyShape) }

func newShape(t *lang.Thread, flags Flags, count int) Shape {
	s := Shape{t.NewPinned(lang.KindShape, shapeWords)}
	s.Init(lang.Immutable, shapeFlags, lang.Small(int(flags)))
	s.Init(lang.Immutable, shapeCount, lang.Small(count))
	s.Init(lang.Immutable, shapeSlot, lang.Small(0))
	return s
}

// Value boxes s.
func (s Shape) Value() lang.Value { return s.Box(lang.KindShape) }

// Has reports whether s has any of flags.
func (s Shape) Has(flags Flags) bool { return s.Flags()&flags != 0 }

// Flags returns those of s.
func (s Shape) Flags() Flags { return Flags(s.Load32(lang.Immutable, shapeFlags)) }

// Count returns the number of keys.
func (s Shape) Count() int { return int(s.Load32(lang.Immutable, shapeCount)) }

// Used returns the number of slots, which are the reserved ones and those of the keys.
func (s Shape) Used() int { return s.Count() + s.reserved() }

func (s Shape) reserved() int { return int(s.Load32(lang.Immutable, shapeReserved)) }

// LastSlot returns the slot of the last key.
func (s Shape) LastSlot() Slot { return s.last().Slot() }

func (s Shape) last() Property { return PropertyOf(s.Load(lang.Immutable, shapeSlot)) }

func (s Shape) parent() Shape    { return Shape{s.Follow(s.Load(lang.Immutable, shapeParent))} }
func (s Shape) key() lang.String { return lang.String{Ref: s.Follow(s.Load(lang.Immutable, shapeKey))} }

// Find returns the slot of key.
//
//porcini:leaf fold
func (s Shape) Find(t *lang.Thread, key lang.String) Slot { return s.Property(t, key).Slot() }

// Property is Find with the attributes. It is zero if s lacks key.
//
//porcini:leaf fold
func (s Shape) Property(t *lang.Thread, key lang.String) Property {
	if s.Count() > shortShape {
		table := s.Table(t)
		if e := table.FindString(key, key.Hash()); e != 0 {
			return PropertyOf(table.Value(e))
		}
		return 0
	}
	for ; s.Count() > 0; s = s.parent() {
		if s.key().Equal(key) {
			return s.last()
		}
	}
	return 0
}

// Table returns the keys of s in order, each with its Property.
func (s Shape) Table(t *lang.Thread) hashtable.Table {
	// A stale null only leads to the slow path, so the table can pass as immutable.
	if table := hashtable.Of(t, s.Load(lang.Immutable, shapeTable)); !table.IsNull() {
		return table
	}
	return s.MakeTable(t)
}

// MakeTable is the part of Table that runs in Go.
//
//porcini:leaf fold
func (s Shape) MakeTable(t *lang.Thread) hashtable.Table {
	table := hashtable.Of(t, s.Load(lang.Immutable, shapeTable))
	if table.IsNull() {
		table = hashtable.New(t, s.Count())
		s.addKeysTo(table)
		s.Store(lang.Immutable, shapeTable, table.Box())
	}
	return table
}

func (s Shape) addKeysTo(table hashtable.Table) {
	if s.Count() > 0 {
		s.parent().addKeysTo(table)
		table.Add(s.key().Value(), s.key().Hash(), lang.Small(int(s.last())))
	}
}

// nextSlot returns the slot for another key, in an object of the given size.
func (s Shape) nextSlot(size int) Slot {
	last := s.LastSlot()
	if last < 0 {
		return last - lang.Word
	}
	if slot := firstSlot + s.Used()*lang.Word; slot < size {
		return Slot(slot)
	}
	return -lang.Word
}

func transitionsFor(slot Slot) int {
	if slot > 0 {
		return shapeInline
	}
	return shapeOverflow
}

// Successor returns the shape that an object of s with the given size gets with
// key and attributes, or the null Shape if no object has got it yet.
func (s Shape) Successor(t *lang.Thread, key lang.String, attributes Attributes, size int) Shape {
	next := s.firstSuccessor(t, key, size)
	for !next.IsNull() && next.last().Attributes() != attributes {
		next = Shape{t.Follow(next.Load(lang.AliasVolatile, shapeSibling))}
	}
	return next
}

func (s Shape) firstSuccessor(t *lang.Thread, key lang.String, size int) Shape {
	table := hashtable.Of(t, s.Load(lang.AliasVolatile, transitionsFor(s.nextSlot(size))))
	return Shape{t.Follow(table.ValueOrNil(table.FindString(key, key.Hash())))}
}

// Extend is Successor, but makes the shape if need be. It returns the null Shape if s has all the keys that it can.
func (f *Family) Extend(t *lang.Thread, s Shape, key lang.String, attributes Attributes, size int) Shape {
	next := s.Successor(t, key, attributes, size)
	if !next.IsNull() || s.Count() >= MaxProperties {
		return next
	}
	slot := s.nextSlot(size)
	next = newShape(t, s.Flags()|f.flagsOf(t, key), s.Count()+1)
	next.Store32(lang.Immutable, shapeReserved, uint32(s.reserved()))
	next.Init(lang.Immutable, shapeSlot, lang.Small(int(newProperty(slot, attributes))))
	next.Init(lang.Immutable, shapeKey, key.Value())
	next.Init(lang.Immutable, shapeParent, s.Value())
	if sibling := s.firstSuccessor(t, key, size); !sibling.IsNull() {
		next.Init(lang.AliasVolatile, shapeSibling, sibling.Value())
	}
	table := hashtable.Of(t, s.Load(lang.AliasVolatile, transitionsFor(slot)))
	if table.IsNull() {
		table = hashtable.NewTight(t, 1) // Most shapes have one successor.
	}
	table = table.Put(t, key.Value(), next.Value())
	// A shape lives only as long as an object, a cache or a longer shape uses it.
	table.SetWeakness(hashtable.WeakValues)
	s.Store(lang.AliasVolatile, transitionsFor(slot), table.Box())
	return next
}
