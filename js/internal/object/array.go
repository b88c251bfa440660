package object

import (
	"math"
	"slices"

	"github.com/porcini-vm/porcini/lang"
)

// IsPristineArray reports whether o is a plain array without named properties, whose species is Array, and that spreads and iterates by index.
func (o Object) IsPristineArray(t *lang.Thread) bool {
	return o.Shape() == ClassArray.Shape(t) && o.IsPlainArray(t) && PristineArrays.Holds(t)
}

// maxShifted is the length up to which removing the first elements moves the others.
const maxShifted = 24

// DropFirst removes the first n elements of a plain array that has room for its length. A long one keeps the others where they are.
//
//porcini:leaf writes=AliasStorage,AliasElement,AliasExtent
func (o Object) DropFirst(t *lang.Thread, n int) {
	length, elements := o.Length()-n, o.Elements()
	if o.SetExtent(length); length > maxShifted {
		o.SetElements(t.DropFront(elements, n))
		return
	}
	values := elements.Slice()[:length+n]
	elements.Wrote(0, copy(values, values[n:]))
	for i := length; i < len(values); i++ {
		values[i] = lang.Absent()
	}
}

// Splice turns some elements of a plain array that has room for its length into another number of them, which the caller sets.
//
//porcini:leaf writes=AliasStorage,AliasElement,AliasExtent
func (o Object) Splice(t *lang.Thread, start, removed, added int) {
	n := o.Length()
	switch length := n - removed + added; {
	case added == removed:
	case start == 0 && added < removed:
		o.DropFirst(t, removed-added)
	default:
		o.Grow(t, length)
		values := o.Elements().Slice()
		moved := copy(values[start+added:], values[start+removed:n])
		o.Elements().Wrote(start+added, moved)
		for i := length; i < n; i++ {
			values[i] = lang.Absent()
		}
		o.SetExtent(length)
		t.Charge(moved / Bulk)
	}
}

// AppendElements adds the elements of the array source, which has room for its length, to an array that no guest code has seen. Holes become undefined.
//
//porcini:leaf writes=AliasStorage,AliasElement,AliasExtent
func (o Object) AppendElements(t *lang.Thread, source Object) {
	start, values := o.Length(), source.Elements().Slice()[:source.Length()]
	if start == 0 {
		// One more often follows.
		o.SetElements(NewElements(t, values, min(len(values)+1, MaxDense)))
	} else {
		o.Grow(t, start+len(values))
		o.Elements().Wrote(start, Copy(t, o.Elements().Slice()[start:], values))
	}
	o.SetExtent(start + len(values))
	FillHoles(o.Elements().Slice()[start:o.Length()])
}

// OrUndefined returns v, or undefined for a hole.
func OrUndefined(v lang.Value) lang.Value {
	if v.Is(lang.KindAbsent) {
		return lang.Nil()
	}
	return v
}

// FillHoles makes each hole undefined.
func FillHoles(values []lang.Value) {
	for i := indexOfBits(values, lang.Absent()); i >= 0 && i < len(values); i++ {
		if values[i] == lang.Absent() {
			values[i] = lang.Nil()
		}
	}
}

// indexOfBits is slices.Index, unrolled.
func indexOfBits(values []lang.Value, v lang.Value) int {
	rest := values
	for len(rest) >= 4 && rest[0] != v && rest[1] != v && rest[2] != v && rest[3] != v {
		rest = rest[4:]
	}
	if i := slices.Index(rest, v); i >= 0 {
		return len(values) - len(rest) + i
	}
	return -1
}

// Bulk is how many elements a built-in copies or compares in one step.
const Bulk = 64

// IndexOf returns the first index from start up to end at which the Elements of o have what is strictly equal to v, or -1.
//
//porcini:leaf writes=AliasHeader
func IndexOf(t *lang.Thread, o Object, start, end int, v lang.Value) (i int) {
	switch values := o.Elements().Slice()[start:end]; {
	case v.In(ByIdentity):
		i = indexOfBits(values, v)
	case v.In(NumberKinds):
		i = searchNumber(values, FloatOf(v))
	case v.In(StringKinds):
		for from, to := range Pieces(t, len(values)) {
			if i = searchString(t, values[from:to], v); i >= 0 {
				return start + from + i
			}
		}
		return -1
	default:
		i = slices.IndexFunc(values, func(x lang.Value) bool { t.Charge(Bulk); return StrictEqual(t, v, x) })
	}
	if i < 0 {
		return i
	}
	return start + i
}

// searchNumber compares bits, as a number has at most three forms.
func searchNumber(values []lang.Value, f float64) int {
	if math.IsNaN(f) {
		return -1
	}
	integer, float, other := Number(f), lang.Float(f).Box(), lang.Float(f).Box()
	if f == 0 {
		integer, other = lang.Small(0), lang.Float(-f).Box()
	} else if math.Abs(f) <= MaxLength && f == math.Trunc(f) {
		integer = Int(int(f))
	}
	for i, x := range values {
		if x == integer || x == float || x == other {
			return i
		}
	}
	return -1
}

func searchString(t *lang.Thread, values []lang.Value, s lang.Value) int {
	n := StringLength(t, s)
	short := s.Is(lang.KindString) && n < Bulk
	for i, x := range values {
		switch {
		case short && x.Is(lang.KindString):
			if other := (lang.String{Ref: t.Follow(x)}); other.Len() == n && other.Equal(lang.String{Ref: t.Follow(s)}) {
				return i
			}
		case x.In(StringKinds) && StringLength(t, x) == n:
			if t.Charge(n / Bulk); equalStrings(t, s, x) {
				return i
			}
		}
	}
	return -1
}

// The internal slots of an array's iterator. Its source is undefined once it is done.
const (
	IteratorSource = iota
	IteratorIndex
	iteratorYields
)

// Yields says what an array's iterator yields.
type Yields int

// What the methods values, keys and entries yield.
const (
	Items Yields = iota
	Indexes
	Entries
)

// NewArrayIterator makes an iterator of the object source.
func NewArrayIterator(t *lang.Thread, source lang.Value, yields Yields) lang.Value {
	o := Allocate(t, ClassArrayIterator.Shape(t), Of(t, ArrayIteratorPrototype.Value(t)), 3)
	o.InitProperty(IteratorSource, source)
	o.InitProperty(IteratorIndex, lang.Small(0))
	o.InitProperty(iteratorYields, lang.Small(int(yields)))
	return o.Self()
}

// Yields returns what the array's iterator o yields.
func (o Object) Yields() Yields { return Yields(o.Reserved(iteratorYields).Small()) }

// Of returns what is yielded for the element v at index i.
func (y Yields) Of(t *lang.Thread, i int, v lang.Value) lang.Value {
	switch y {
	case Items:
		return v
	case Indexes:
		return lang.Small(i)
	}
	return NewEntry(t, lang.Small(i), v)
}

// NewEntry makes an array of a key and a value.
func NewEntry(t *lang.Thread, key, v lang.Value) lang.Value {
	pair := lang.Array{Ref: t.NewValues(lang.KindArray, 2)}
	pair.Init(0, key)
	pair.Init(1, v)
	return ArrayWith(t, pair, 2).Self()
}

// PresentIndex returns v[i] for the object v, or Absent if that has no such property.
func PresentIndex(t *lang.Thread, v lang.Value, i int) lang.Value {
	o := AsObject(t, v)
	if x := o.Element(i); !x.Is(lang.KindAbsent) || o.IsPlainArray(t) && i <= MaxIndex {
		return x
	}
	kept := t.Keep(v)
	present := o.HasProperty(t, IndexKey(t, i))
	if v = kept.Release(); !present {
		return lang.Absent()
	}
	return GetIndex(t, v, i)
}
