package arrays

import (
	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
)

// A list is any object, used by its indexes. Each of its methods is a safepoint, and counts as a step.
type list struct {
	lang.Kept
	t *lang.Thread
}

func keep(t *lang.Thread, v lang.Value) list { return list{t.Keep(v), t} }

// lengthOfThis converts the receiver to an object, and returns its length.
func lengthOfThis(c native.Call) int {
	if !c.This().Is(object.KindObject) {
		c.ThisObject()
	}
	return object.LengthOf(c.T, c.This())
}

func (l list) step() {
	l.t.Work(1)
	l.t.Safepoint()
}

func (l list) object() object.Object { return object.AsObject(l.t, l.Get()) }

func (l list) get(i int) lang.Value {
	l.step()
	return object.GetIndex(l.t, l.Get(), i)
}

// find is get, but returns Absent if there is no such property.
func (l list) find(i int) lang.Value {
	l.step()
	return object.PresentIndex(l.t, l.Get(), i)
}

// set deletes if v is Absent.
func (l list) set(i int, v lang.Value) {
	if v.Is(lang.KindAbsent) {
		object.Delete(l.t, l.object(), object.IndexKey(l.t, i))
	} else {
		object.Set(l.t, l.Get(), object.IndexKey(l.t, i), v)
	}
	l.step()
}

// create does nothing if v is Absent.
func (l list) create(i int, v lang.Value) {
	switch o := l.object(); {
	case v.Is(lang.KindAbsent):
	case o.IsPlainArray(l.t) && i < min(o.Length(), o.Elements().Len()):
		o.Elements().Set(i, v)
	default:
		object.Create(l.t, o, object.IndexKey(l.t, i), v)
	}
}

func (l list) setLength(n int) { object.SetName(l.t, l.Get(), object.NameLength, object.Int(n)) }

// move copies n elements, holes too, starting with the last if backward.
func (l list) move(to, from, n int, backward bool) {
	for k := range n {
		if backward {
			k = n - 1 - k
		}
		l.set(to+k, l.find(from+k))
	}
}

// plain returns v, and whether it is a plain array, or as plain but of a subclass, with room for its whole length.
func plain(t *lang.Thread, v lang.Value) (object.Object, bool) {
	o, isArray := object.OfClass(t, v, object.ClassArray)
	return o, isArray && (o.IsPlainArray(t) || o.TakesElements()) && o.Length() <= o.Elements().Len()
}

// writable is plain for an array that must still have the length n.
func writable(t *lang.Thread, v lang.Value, n int) (object.Object, bool) {
	o, ok := plain(t, v)
	return o, ok && o.Length() == n
}

// readable returns a view of the first n elements of v, if they are all in Elements and its holes hide nothing. V may be frozen.
func readable(t *lang.Thread, v lang.Value, n int) ([]lang.Value, bool) {
	if o := object.Of(t, v); v.Is(object.KindObject) && n <= o.Elements().Len() && (o.IsPlainArray(t) || o.IsDense()) {
		return o.Elements().Slice()[:n], true
	}
	return nil, false
}

// reserve makes room on the heap for n elements. It may collect, but runs no guest code.
func reserve(t *lang.Thread, n int) {
	if n > lang.Stride/lang.Word {
		t.Reserve(n * lang.Word)
	}
}

// maxUnpolled is how many elements fresh pages can take in a few milliseconds.
const maxUnpolled = 1 << 19

// newFilled makes an array of n elements, and returns them. The caller sets each before it does anything else.
func newFilled(t *lang.Thread, n int) (lang.Value, []lang.Value) {
	if n == 0 || n > object.MaxDense {
		return object.ArrayWith(t, object.NewElements(t, nil, n), 0).Self(), nil
	}
	if t.Work(n / object.Bulk); n > maxUnpolled {
		a := object.ArrayWith(t, object.NewElements(t, nil, n), n)
		return a.Self(), a.Elements().Slice()
	}
	a := object.ArrayWith(t, object.NewElements(t, nil, 0), n)
	a.SetElements(lang.Array{Ref: t.NewValues(lang.KindArray, n)})
	return a.Self(), a.Elements().Slice()
}

func fillWith(values []lang.Value, v lang.Value) {
	for i := range values {
		values[i] = v
	}
}
