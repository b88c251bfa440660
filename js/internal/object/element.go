package object

import (
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/hashtable"
	"github.com/porcini-vm/porcini/lang/shape"
)

// An index is in Elements, where Absent is a hole, unless it is far beyond the
// others or has attributes of its own. Then it is in the table of a Sparse object.
// The Extent of an array is its length, and all of Elements beyond that are holes.

const (
	// Elements start with firstRoom places, double up to doubledRoom, and then grow by half.
	doubledRoom = 1024
	firstRoom   = 4
	// MaxDense bounds Elements.
	MaxDense = 1 << 28

	// notPlain are the traits that keep a write from adding an element directly.
	notPlain = NotExtensible | FixedLength | Sparse | Exotic | shape.Watched
)

// Element returns what Elements has at i, or Absent.
func (o Object) Element(i int) lang.Value {
	if elements := o.Elements(); uint(i) < uint(elements.Len()) {
		return elements.At(i)
	}
	return lang.Absent()
}

// Length returns the length of an array.
func (o Object) Length() int { return o.Extent() }

// IsPlainArray reports whether o is an array whose elements are all in Elements, may be written, added
// and deleted there, and that inherits none. Its length may exceed that of Elements.
func (o Object) IsPlainArray(t *lang.Thread) bool {
	return o.Shape().Flags()&(ClassMask|notPlain) == shape.Flags(ClassArray)<<classShift && o.Parent() == Of(t, ArrayPrototype.Value(t)) && hasPlainElements(t)
}

// IsDense reports whether no index is in o or its prototypes, other than in the Elements of o.
func (o Object) IsDense() bool { return !o.Has(Sparse|Exotic) && o.InheritsNoElements() }

// InheritsNoElements reports whether no prototype of o can have an index.
func (o Object) InheritsNoElements() bool {
	for p := o.Parent(); !p.IsNull(); p = p.Parent() {
		if p.Has(Sparse|Exotic) || p.Elements().Len() != 0 {
			return false
		}
	}
	return true
}

// TakesElements reports whether a write to a hole of o only has to fill it, and to extend the length of an array.
func (o Object) TakesElements() bool { return !o.Has(notPlain) && o.IsDense() }

func (o Object) elementAttributes() (a shape.Attributes) {
	if o.Has(SealedElements) {
		a |= Fixed
	}
	if o.Has(FrozenElements) {
		a |= ReadOnly
	}
	return a
}

func (o Object) isLength(t *lang.Thread, key Key) bool {
	return o.Class() == ClassArray && key.Is(t, NameLength)
}

func (o Object) lengthAttributes() shape.Attributes {
	if o.Has(FixedLength) {
		return Constant
	}
	return Hidden | Fixed
}

// ArrayWith makes an array of the given length with the given elements.
func ArrayWith(t *lang.Thread, elements lang.Array, length int) Object {
	o := Allocate(t, ClassArray.Shape(t), Of(t, ArrayPrototype.Value(t)), 0)
	o.SetElements(elements)
	o.SetExtent(length)
	return o
}

// NewArray makes an array of values.
func NewArray(t *lang.Thread, values ...lang.Value) Object {
	return ArrayWith(t, NewElements(t, values, len(values)), len(values))
}

// NewElements returns n elements, which are values and then holes.
func NewElements(t *lang.Thread, values []lang.Value, n int) lang.Array {
	if n == 0 {
		return lang.Array{Ref: t.Null()}
	}
	if n > MaxDense {
		t.Abort(lang.ErrMemoryLimit)
	}
	return t.NewArrayOf(values, n, lang.Absent())
}

// Push appends v to an array that no guest code has seen yet, or that IsPlainArray.
func (o Object) Push(t *lang.Thread, v lang.Value) {
	if n := o.Length(); n >= o.Elements().Len() {
		o.Grow(t, n+1)
	}
	o.PushInRoom(v)
}

// PushInRoom is Push where Elements has room.
func (o Object) PushInRoom(v lang.Value) {
	n := o.Length()
	o.Elements().Set(n, v)
	o.SetExtent(n + 1)
}

func (o Object) putElement(t *lang.Thread, i int, v lang.Value, a shape.Attributes) {
	o.losePlainElements(t)
	if o.Class() == ClassArray && i >= o.Length() {
		o.SetExtent(i + 1)
	}
	room, key := o.Elements().Len(), Key{lang.Small(i)}
	inTable := o.Has(Sparse) && (i >= room || o.Hash().Find(t, key.Raw) != 0)
	if a == o.elementAttributes() && !inTable && o.isNear(i) {
		o.Grow(t, i+1)
		o.Elements().Set(i, v)
		return
	}
	if i < room {
		o.Elements().Set(i, lang.Absent())
	}
	o.MakeDictionary(t)
	o.addTraits(t, Sparse)
	if o.putInTable(t, key, v, a); o.Hash().IsFull() {
		o.condense(t)
	}
}

// maxGap returns how far beyond Elements an index can be, and still make them grow.
func (o Object) maxGap() int {
	if o.Class() == ClassArray {
		return 1024
	}
	return 64
}

func (o Object) losePlainElements(t *lang.Thread) {
	if o == ArrayPrototype.Object(t) || o == ObjectPrototype.Object(t) || o == StringPrototype.Object(t) {
		lang.Assumption{Ref: t.Follow(PlainElements.Value(t))}.Invalidate(t, "arrays or strings may inherit elements")
	}
}

// sparse yields the indexes in the table of o, in no order, with their entries.
func (o Object) sparse(yield func(int, hashtable.Entry) bool) {
	for h, e := o.Hash(), hashtable.First; o.Has(Sparse) && e < h.End(); e += hashtable.Step {
		if key := h.Key(e); key.Is(lang.KindSmall) && !h.Value(e).IsNil() && !yield(key.Small(), e) {
			return
		}
	}
}

// condense moves the indexes in the table to Elements, if they would fill a good part of it.
func (o Object) condense(t *lang.Thread) {
	const maxHolesEach = 8
	count, end := 0, 0
	for i := range o.sparse {
		count, end = count+1, max(end, i+1)
	}
	if !o.Notes().IsNull() || o.Has(NotExtensible|Exotic) || end > min(o.Elements().Len()+count*maxHolesEach, MaxDense) {
		return
	}
	o.Grow(t, end)
	for i, e := range o.sparse {
		o.Elements().Set(i, Stored(o.Hash().Value(e)))
		o.Hash().Remove(e)
	}
	Shapes.Recast(t, o.Object, o.Shape().Flags()&Shapes.Traits&^Sparse, nil)
}

// Truncate gives an array the length n, or the least that its fixed elements allow, and reports whether that is n.
func (o Object) Truncate(t *lang.Thread, n int) bool {
	length, elements := n, o.Elements().Slice()
	elements = elements[:min(len(elements), o.Length())]
	for i := len(elements) - 1; o.Has(SealedElements) && i >= length; i-- {
		if !elements[i].Is(lang.KindAbsent) {
			length = i + 1
		}
	}
	if n < o.Length() {
		length = o.truncateSparse(t, length)
	}
	for i := length; i < len(elements); i++ {
		elements[i] = lang.Absent()
	}
	if length < len(elements) && o.Elements().Len() > 4*length+64 {
		o.SetElements(NewElements(t, elements[:length], 2*length))
	}
	o.SetExtent(length)
	return length == n
}

func (o Object) truncateSparse(t *lang.Thread, length int) int {
	for i := range o.sparse {
		if t.Charge(1); i >= length && o.notedAttributes(t, Key{lang.Small(i)})&Fixed != 0 {
			length = i + 1
		}
	}
	for i := range o.sparse {
		if t.Charge(1); i >= length {
			o.Remove(t, Key{lang.Small(i)})
		}
	}
	return length
}

// defineLength is DefineOwn for the length of an array.
func (o Object) defineLength(t *lang.Thread, d Descriptor) bool {
	if d.Has&HasValue != 0 {
		held := Hold(t, o)
		n := ToArrayLength(t, d.Value)
		o, d = held.Done(), Descriptor{Value: lang.Small(n), Attributes: d.Attributes, Has: d.Has}
	}
	old := descriptorOf(t, lang.Small(o.Length()), o.lengthAttributes())
	if !d.IsCompatible(t, old) {
		return false
	}
	ok := d.Has&HasValue == 0 || o.Truncate(t, d.Value.Small())
	if d.Has&HasWritable != 0 && d.Attributes&ReadOnly != 0 {
		o.addTraits(t, FixedLength)
	}
	return ok
}

// ToArrayLength converts v as an assignment to the length of an array does.
func ToArrayLength(t *lang.Thread, v lang.Value) int {
	kept := t.Keep(v)
	n := uint32(Int32(ToNumber(t, v)))
	if float64(n) != ToNumber(t, kept.Release()) {
		Throw(t, RangeError, "Invalid array length")
	}
	return int(n)
}
