package object

import (
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/hashtable"
	"github.com/porcini-vm/porcini/lang/shape"
)

// A shaped object has the attributes of its keys in its shape. A dictionary has
// those that are not its usual ones in its notes, and Absent in place of undefined, as its
// table takes nil for no value. Nothing here runs guest code or checks a rule.

// The attributes of a property. One that has none is what an assignment makes.
const (
	ReadOnly shape.Attributes = 1 << iota
	// Hidden is not enumerable, and Fixed is not configurable.
	Hidden
	Fixed
	// IsAccessor says that the value is an Accessor.
	IsAccessor

	// Constant is what Math.PI is.
	Constant = ReadOnly | Hidden | Fixed
)

// fewComputed is how many keys an object can have and still get a new shape for one that was computed.
const fewComputed = 8

// MayFollow reports whether an object of shape s may take a shape that exists for a computed key. Which exist depends on the
// tier and on collections, and built-ins take other steps on a dictionary, so beyond fewComputed a step limit rules it out.
func MayFollow(t *lang.Thread, s shape.Shape) bool {
	return !t.CountsSteps() || s.Count() < fewComputed
}

// An Accessor is an immutable pair of a getter and a setter, each of which may be undefined.
type Accessor struct{ lang.Ref }

// NewAccessor makes an Accessor.
func NewAccessor(t *lang.Thread, getter, setter lang.Value) Accessor {
	a := Accessor{t.NewValues(KindAccessor, 2)}
	a.Init(lang.Immutable, lang.Word, getter)
	a.Init(lang.Immutable, 2*lang.Word, setter)
	return a
}

// AsAccessor returns the Accessor that v is.
func AsAccessor(t *lang.Thread, v lang.Value) Accessor { return Accessor{t.Follow(v)} }

// Value boxes a.
func (a Accessor) Value() lang.Value { return a.Box(KindAccessor) }

// Getter returns the getter.
func (a Accessor) Getter() lang.Value { return a.Load(lang.Immutable, lang.Word) }

// Setter returns the setter.
func (a Accessor) Setter() lang.Value { return a.Load(lang.Immutable, 2*lang.Word) }

// Stored returns what a hash table has for v, and for what it has the value again. That of no entry is Absent.
func Stored(v lang.Value) lang.Value {
	switch {
	case v.IsNil():
		return lang.Absent()
	case v.Is(lang.KindAbsent):
		return lang.Nil()
	}
	return v
}

// Named returns the value or the Accessor that o stores for key, or Absent. It translates to a graph.
func (o Object) Named(t *lang.Thread, key lang.String) lang.Value {
	s, table := o.Shape(), o.Hash()
	dictionary := s.Has(shape.Dictionary)
	if !dictionary {
		table = s.Table(t)
	}
	switch e := table.FindString(key, key.Hash()); {
	case e == 0:
		return lang.Absent()
	case dictionary:
		return Stored(table.Value(e))
	default:
		return o.At(shape.PropertyOf(table.Value(e)).Slot())
	}
}

// Own returns the value or the Accessor that o stores for key, or Absent, and its attributes.
func (o Object) Own(t *lang.Thread, key Key) (lang.Value, shape.Attributes) {
	s := o.Shape()
	switch {
	case key.IsIndex():
		if v := o.Element(key.Index()); !v.Is(lang.KindAbsent) || !s.Has(Sparse) {
			return v, o.elementAttributes()
		}
	case o.isLength(t, key):
		return lang.Small(o.Extent()), o.lengthAttributes()
	case !s.Has(shape.Dictionary):
		if p := s.Property(t, key.Name(t)); p != 0 {
			return o.At(p.Slot()), p.Attributes()
		}
		return lang.Absent(), 0
	}
	v := o.Hash().Get(t, key.Raw)
	if v.IsNil() {
		return lang.Absent(), 0
	}
	return Stored(v), o.notedAttributes(t, key)
}

func (o Object) notedAttributes(t *lang.Thread, key Key) shape.Attributes {
	if o.Notes().IsNull() {
		return 0
	}
	if a := o.Notes().Get(t, key.Raw); !a.IsNil() {
		return shape.Attributes(a.Small())
	}
	return o.usualAttributes(t, key)
}

// usualAttributes returns what key has unless it is noted: none or, in a Furnished object, what the standard gives most built-ins.
func (o Object) usualAttributes(t *lang.Thread, key Key) shape.Attributes {
	// A Furnished object's first note has a key that no property has.
	switch notes := o.Notes(); {
	case notes.Places() == 0 || !notes.Key(hashtable.First).Is(lang.KindTrue) || key.IsIndex():
		return 0
	case key.Is(t, SymbolToStringTag), o.Class() == ClassFunction && (key.Is(t, NameLength) || key.Is(t, NameName)):
		return ReadOnly | Hidden
	case o.Class() == ClassFunction && key.Is(t, NamePrototype):
		return Constant
	}
	return Hidden
}

// Furnish makes o a dictionary with room for so many more keys, which need no notes if they have the usual attributes
// of built-ins. That shrinks the library's image. The caller must Watch o, so that nothing but Put adds a key.
func (o Object) Furnish(t *lang.Thread, more int) {
	o.MakeDictionary(t)
	h := hashtable.NewTight(t, o.Hash().Places()+more)
	h.AppendAll(o.Hash())
	attributes := make([]shape.Attributes, 0, 8)
	for e := hashtable.First; e < h.End(); e += hashtable.Step {
		attributes = append(attributes, o.notedAttributes(t, Key{h.Key(e)}))
	}
	o.ReplaceHash(t, h)
	// Objects can share this table because it is full: any note makes a copy.
	o.SetNotes(hashtable.Of(t, furnishedNotes.Value(t)))
	for i, a := range attributes {
		if e := hashtable.First + hashtable.Entry(i)*hashtable.Step; !h.Value(e).IsNil() {
			o.SetNotes(o.notesWith(t, Key{h.Key(e)}, a))
		}
	}
}

// Trim gives up the room that the notes of o have for more.
func (o Object) Trim(t *lang.Thread) {
	if notes := o.Notes(); !notes.IsFull() {
		trimmed := hashtable.NewTight(t, notes.Places())
		trimmed.AppendAll(notes)
		o.SetNotes(trimmed)
	}
}

// Put stores a property, whether or not o has it or may have it. Key is not the length of an array.
func (o Object) Put(t *lang.Thread, key Key, v lang.Value, a shape.Attributes) {
	o.put(t, key, v, a, false)
}

// PutName is Put for a Name.
func (o Object) PutName(t *lang.Thread, n Name, v lang.Value, a shape.Attributes) {
	o.Put(t, n.Key(t), v, a)
}

// PutComputed is Put for a key that is data, so that an object that serves as a map makes few shapes.
func (o Object) PutComputed(t *lang.Thread, key Key, v lang.Value) { o.put(t, key, v, 0, true) }

func (o Object) put(t *lang.Thread, key Key, v lang.Value, a shape.Attributes, computed bool) {
	switch {
	case key.IsIndex():
		o.putElement(t, key.Index(), v, a)
	case o.Has(shape.Dictionary) || !o.putShaped(t, key.Name(t), v, a, computed && !key.IsSymbol(t)):
		o.MakeDictionary(t)
		o.putInTable(t, key, v, a)
	}
}

func (o Object) putShaped(t *lang.Thread, key lang.String, v lang.Value, a shape.Attributes, computed bool) bool {
	s := o.Shape()
	if next := s.Successor(t, key, a, o.Size()); !next.IsNull() && (!computed || MayFollow(t, s)) {
		o.Append(t, next, v)
		return true
	}
	if p := s.Property(t, key); p != 0 {
		if p.Attributes() != a {
			Shapes.Recast(t, o.Object, s.Flags(), func(k lang.String, old shape.Attributes) shape.Attributes {
				if k.Equal(key) {
					return a
				}
				return old
			})
		}
		o.SetAt(p.Slot(), v)
		return true
	}
	if computed && s.Count() >= fewComputed {
		return false
	}
	next := Shapes.Extend(t, s, key, a, o.Size())
	if !next.IsNull() {
		o.Append(t, next, v)
	}
	return !next.IsNull()
}

func (o Object) putInTable(t *lang.Thread, key Key, v lang.Value, a shape.Attributes) {
	if a != o.notedAttributes(t, key) {
		o.note(t, key, a)
	}
	if !o.Has(shape.Watched) || key.IsIndex() {
		o.ReplaceHash(t, o.Hash().Put(t, key.Raw, Stored(v)))
		return
	}
	if key.Name(t).At(0) == '-' {
		o.losePlainElements(t)
	}
	o.Shape().SetMemo(lang.Nil())
	Shapes.Set(t, o.Object, key.Name(t), Stored(v), true)
}

func (o Object) note(t *lang.Thread, key Key, a shape.Attributes) {
	o.SetNotes(o.notesWith(t, key, a))
	if o.Has(shape.Watched) && !key.IsIndex() && o.Hash().Find(t, key.Raw) != 0 {
		o.Shape().SetMemo(lang.Nil())
		o.Touch(t, key.Name(t))
	}
}

func (o Object) notesWith(t *lang.Thread, key Key, a shape.Attributes) hashtable.Table {
	if a == o.usualAttributes(t, key) {
		return o.Notes().Put(t, key.Raw, lang.Nil())
	}
	return o.Notes().Put(t, key.Raw, lang.Small(int(a)))
}

// Remove takes a property away, whatever its attributes.
func (o Object) Remove(t *lang.Thread, key Key) {
	switch {
	case key.IsIndex() && !o.Element(key.Index()).Is(lang.KindAbsent):
		o.Elements().Set(key.Index(), lang.Absent())
		return
	case !key.IsIndex() && !o.Has(shape.Dictionary) && o.RemoveLast(key.Name(t)):
		return
	}
	o.MakeDictionary(t)
	if e := o.Hash().Find(t, key.Raw); e != 0 {
		o.note(t, key, o.usualAttributes(t, key))
		o.Hash().Remove(e)
	}
}

// MakeDictionary moves the properties of o to its hash table.
func (o Object) MakeDictionary(t *lang.Thread) {
	s := o.Shape()
	if s.Has(shape.Dictionary) {
		return
	}
	Shapes.MakeDictionary(t, o.Object)
	if s.Count() == 0 {
		return
	}
	for h, keys, e := o.Hash(), s.Table(t), hashtable.First; e < keys.End(); e += hashtable.Step {
		h.SetValue(e, Stored(h.Value(e)))
		if a := shape.PropertyOf(keys.Value(e)).Attributes(); a != 0 {
			o.note(t, Key{keys.Key(e)}, a)
		}
	}
}

// Watch makes o hand out assumptions about its keys, as prototypes and namespaces do.
func (o Object) Watch(t *lang.Thread) {
	o.MakeDictionary(t)
	Shapes.Watch(t, o.Object)
}

// Seal is Object.seal for an object that is not exotic.
func (o Object) Seal(t *lang.Thread) { o.restrict(t, SealedElements, Fixed) }

// Freeze is Object.freeze for an object that is not exotic.
func (o Object) Freeze(t *lang.Thread) {
	o.restrict(t, SealedElements|FrozenElements|FixedLength, Fixed|ReadOnly)
}

func (o Object) restrict(t *lang.Thread, traits shape.Flags, added shape.Attributes) {
	change := func(key Key, a shape.Attributes) shape.Attributes {
		switch {
		case key.IsPrivate(t):
			return a
		case a&IsAccessor != 0:
			return a | Fixed
		}
		return a | added
	}
	Shapes.Recast(t, o.Object, o.Shape().Flags()&Shapes.Traits|traits|NotExtensible, func(key lang.String, a shape.Attributes) shape.Attributes {
		return change(Key{key.Value()}, a)
	})
	for h, e := o.Hash(), hashtable.First; e < h.End(); e += hashtable.Step {
		if key := (Key{h.Key(e)}); !h.Value(e).IsNil() {
			o.note(t, key, change(key, o.notedAttributes(t, key)))
			t.Charge(1)
		}
	}
}
