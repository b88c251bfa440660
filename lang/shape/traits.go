package shape

import (
	"iter"

	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/hashtable"
)

// Attributes are bits that a language keeps with a key of a shape.
type Attributes uint8

// A Property is the slot and the attributes of a key. Zero is none.
type Property int

func newProperty(slot Slot, attributes Attributes) Property {
	return Property(uint32(slot)) | Property(attributes)<<32
}

// PropertyOf returns the Property that is a value in Shape.Table.
func PropertyOf(v lang.Value) Property { return Property(v.Small()) }

// Slot returns where the value is.
func (p Property) Slot() Slot { return Slot(int32(p)) }

// Attributes returns those that the key was added with.
func (p Property) Attributes() Attributes { return Attributes(p >> 32) }

// Memo returns what the language has worked out from s, at first nil.
func (s Shape) Memo() lang.Value { return s.Load(lang.AliasVolatile, shapeMemo) }

// SetMemo replaces that.
func (s Shape) SetMemo(v lang.Value) { s.Store(lang.AliasVolatile, shapeMemo, v) }

// First returns the shape without keys that has the given traits, or these and Dictionary. Its objects start with the reserved slots.
func (f *Family) First(t *lang.Thread, traits Flags, reserved int) Shape {
	if traits == 0 && reserved == 0 {
		return f.Empty(t)
	}
	table, key := hashtable.Of(t, f.all(t).At(traitShapes)), lang.Small(reserved<<32|int(traits))
	if v := table.Get(t, key); !v.IsNil() {
		return Shape{t.Follow(v)}
	}
	s := newShape(t, traits, 0)
	s.Store32(lang.Immutable, shapeReserved, uint32(reserved))
	f.all(t).Set(traitShapes, table.Put(t, key, s.Value()).Box())
	return s
}

// Reserved returns reserved slot i.
func (o Object) Reserved(i int) lang.Value { return o.Load(lang.AliasSlot, firstSlot+i*lang.Word) }

// SetReserved replaces the value in reserved slot i.
func (o Object) SetReserved(i int, v lang.Value) { o.Store(lang.AliasSlot, firstSlot+i*lang.Word, v) }

// Notes returns a table that the language keeps with a dictionary, at first null.
func (o Object) Notes() hashtable.Table { return hashtable.Table{Ref: o.overflow().Ref} }

// SetNotes replaces that table.
func (o Object) SetNotes(h hashtable.Table) { o.StoreRef(lang.AliasStorage, objectOverflow, h.Ref) }

// Recast gives o other traits. If it is shaped, each of its keys gets the attributes that change returns, unless that is nil.
func (f *Family) Recast(t *lang.Thread, o Object, traits Flags, change func(key lang.String, a Attributes) Attributes) {
	switch s := o.Shape(); {
	case s.Has(Watched):
		o.reflag(t, s.Flags()&^f.Traits|traits)
	case s.Has(Dictionary):
		o.setShape(f.First(t, Dictionary|traits, 0))
	default:
		o.setShape(f.replay(t, s, f.First(t, traits, s.reserved()), o.Size(), change))
	}
}

// replay adds the keys of s to first. They get the same slots, as the size is the same.
func (f *Family) replay(t *lang.Thread, s, first Shape, size int, change func(lang.String, Attributes) Attributes) Shape {
	if s.Count() == 0 {
		return first
	}
	attributes := s.last().Attributes()
	if change != nil {
		attributes = change(s.key(), attributes)
	}
	return f.Extend(t, f.replay(t, s.parent(), first, size, change), s.key(), attributes, size)
}

// RemoveLast takes key from a shaped object if it is the last that was added, and reports whether it is.
func (o Object) RemoveLast(key lang.String) bool {
	s := o.Shape()
	if s.Count() == 0 || !s.key().Equal(key) {
		return false
	}
	o.SetAt(s.LastSlot(), lang.Nil())
	o.setShape(s.parent())
	return true
}

// Keys yields the keys of s in order, with their attributes.
func (s Shape) Keys(t *lang.Thread) iter.Seq2[lang.String, Attributes] {
	return func(yield func(lang.String, Attributes) bool) {
		for table, e := s.Table(t), hashtable.First; e < table.End(); e += hashtable.Step {
			if !yield(lang.String{Ref: t.Follow(table.Key(e))}, PropertyOf(table.Value(e)).Attributes()) {
				return
			}
		}
	}
}

// Adopt gives o the shape s, which extends its own. The slots of s are all within o, and have their values.
func (o Object) Adopt(s Shape) {
	if lang.Interpreted() {
		o.site().reportGrowth(s)
	}
	o.setShape(s)
}

// HasAt reports whether entry e of the Table of s has that very key object, with the property p. It needs no hash.
func (s Shape) HasAt(t *lang.Thread, e hashtable.Entry, key lang.Value, p Property) bool {
	if hashtable.First+hashtable.Entry(s.Count())*hashtable.Step <= e {
		return false
	}
	keys := s.Table(t)
	return keys.Key(e) == key && keys.Value(e) == lang.Small(int(p))
}
