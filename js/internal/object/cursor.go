package object

import (
	"math/bits"

	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/hashtable"
)

// An epoch is a time during which the entries of a Collection keep their places. One that has ended knows
// the next, and which places were holes, so that a cursor can catch up. A Collection has none before its first cursor.
type epoch struct{ lang.Array }

const (
	epochNext  = iota
	epochHoles // a bit for each place, or nil if all were holes
	epochStart // no entry comes before this place
	epochSize
)

func newEpoch(t *lang.Thread) epoch {
	e := epoch{lang.Array{Ref: t.NewValues(lang.KindArray, epochSize)}}
	e.Init(epochNext, lang.Nil())
	e.Init(epochHoles, lang.Nil())
	e.Init(epochStart, lang.Small(int(hashtable.First)))
	return e
}

func epochOf(o Object, slot int) epoch { return epoch{lang.Array{Ref: o.Follow(o.Reserved(slot))}} }

func (c Collection) epoch() epoch { return epochOf(c.Object, collectionEpoch) }

// end returns the next epoch.
func (e epoch) end(t *lang.Thread, holes lang.Value) epoch {
	next := newEpoch(t)
	e.Set(epochNext, next.Value())
	e.Set(epochHoles, holes)
	return next
}

func placeAt(i int) hashtable.Entry { return hashtable.First + hashtable.Entry(i)*hashtable.Step }

func holesIn(t *lang.Thread, h hashtable.Table) lang.Value {
	words := h.Places()/64 + 1
	r := t.NewBytes(lang.KindInternal, words*lang.Word)
	holes := lang.View[uint64](r, lang.Word, words)
	clear(holes)
	for i := range h.Places() {
		if h.Value(placeAt(i)).IsNil() {
			holes[i/64] |= 1 << (i % 64)
		}
	}
	return r.Box(lang.KindInternal)
}

// CatchUp returns what a place of the epoch since has become.
//
//porcini:leaf
func CatchUp(t *lang.Thread, since lang.Array, place hashtable.Entry) hashtable.Entry {
	i := int((place - hashtable.First) / hashtable.Step)
	for e := since; i > 0 && !e.At(epochNext).IsNil(); e.Ref = t.Follow(e.At(epochNext)) {
		if e.At(epochHoles).IsNil() {
			return hashtable.First
		}
		holes := lang.View[uint64](t.Follow(e.At(epochHoles)), lang.Word, i/64+1)
		i -= bits.OnesCount64(holes[i/64] & (1<<(i%64) - 1))
		for _, word := range holes[:len(holes)-1] {
			i -= bits.OnesCount64(word)
		}
	}
	return placeAt(i)
}

// A Cursor is the iterator of a Map or a Set.
type Cursor struct{ Object }

// The internal slots of a Cursor. Its collection is undefined once it is done.
const (
	cursorCollection = iota
	cursorEpoch
	cursorPlace
	cursorYields
	cursorSlots
)

// The methods next of cursors. The library sets them.
var (
	MapIteratorNext = NewIntrinsic()
	SetIteratorNext = NewIntrinsic()
)

// NewCursor makes a cursor before the first entry of c. It translates to a graph.
func (c Collection) NewCursor(t *lang.Thread, class Class, prototype Object, yields Yields) Cursor {
	if c.epoch().IsNull() {
		c.SetReserved(collectionEpoch, newEpoch(t).Value())
	}
	// A queue, or a cache that drops its oldest key, would otherwise pass the same holes every time.
	e := c.epoch()
	start := lang.Small(int(c.skipHoles(hashtable.Entry(e.At(epochStart).Small()))))
	e.Set(epochStart, start)
	o := Allocate(t, class.Shape(t), prototype, cursorSlots)
	o.InitProperty(cursorCollection, c.Self())
	o.InitProperty(cursorEpoch, e.Value())
	o.InitProperty(cursorPlace, start)
	o.InitProperty(cursorYields, lang.Small(int(yields)))
	return Cursor{o}
}

func (c Collection) skipHoles(e hashtable.Entry) hashtable.Entry {
	for h := c.table(); e < h.End() && h.Value(e).IsNil(); {
		e += hashtable.Step
	}
	return e
}

// Collection returns what c walks. That is null once c is done.
func (c Cursor) Collection(t *lang.Thread) Collection {
	return CollectionOf(t, c.Reserved(cursorCollection))
}

// Advance returns the next entry of the collection, or zero. It translates to a graph.
func (c Cursor) Advance(t *lang.Thread) hashtable.Entry {
	if c.Reserved(cursorCollection).IsNil() {
		return 0
	}
	source, e := c.Collection(t), hashtable.Entry(c.Reserved(cursorPlace).Small())
	if now := source.Reserved(collectionEpoch); now != c.Reserved(cursorEpoch) {
		e = CatchUp(t, epochOf(c.Object, cursorEpoch).Array, e)
		c.SetReserved(cursorEpoch, now)
	}
	for h := source.table(); e < h.End(); e += hashtable.Step {
		if !h.Value(e).IsNil() {
			c.SetReserved(cursorPlace, lang.Small(int(e+hashtable.Step)))
			return e
		}
	}
	c.end()
	return 0
}

func (c Cursor) end() {
	c.SetReserved(cursorCollection, lang.Nil())
	c.SetReserved(cursorEpoch, lang.Nil())
}

// Next returns what c yields next, or Absent.
func (c Cursor) Next(t *lang.Thread) lang.Value {
	e := c.Advance(t)
	if e == 0 {
		return lang.Absent()
	}
	key := c.Collection(t).KeyAt(e)
	v := key
	if c.Class() == ClassMapIterator {
		v = c.Collection(t).ValueAt(e)
	}
	switch Yields(c.Reserved(cursorYields).Small()) {
	case Items:
		return v
	case Indexes:
		return key
	}
	return NewEntry(t, key, v)
}

// cursorFor returns iterator as a Cursor, and whether next is what steps that.
func cursorFor(t *lang.Thread, iterator, next lang.Value) (Cursor, bool) {
	class := ClassMapIterator
	if next == SetIteratorNext.Value(t) {
		class = ClassSetIterator
	} else if next != MapIteratorNext.Value(t) {
		return Cursor{}, false
	}
	o, ok := OfClass(t, iterator, class)
	return Cursor{o}, ok
}

// AppendCollected adds the keys or values that an iterator has left to an array that no guest code has seen.
// It declines unless the iterator is a Cursor that yields those, and next steps it.
func AppendCollected(t *lang.Thread, array Object, iterator, next lang.Value) bool {
	c, ok := cursorFor(t, iterator, next)
	if !ok || Yields(c.Reserved(cursorYields).Small()) == Entries {
		return false
	}
	first := c.Advance(t)
	if first == 0 {
		return true
	}
	held, cursor := Hold(t, array), Hold(t, c.Object)
	most := array.Length() + min(c.Collection(t).Len(), int((c.Collection(t).table().End()-first)/hashtable.Step))
	array.ReserveElements(t, most)
	c = Cursor{cursor.Object()}
	array = held.Done()
	array.Grow(t, most)
	source, values := c.Collection(t), c.Class() == ClassMapIterator && Yields(c.Reserved(cursorYields).Small()) == Items
	room, start, n := array.Elements().Slice(), array.Length(), array.Length()
	for h, e := source.table(), first; e < h.End(); e += hashtable.Step {
		if v := h.Value(e); !v.IsNil() {
			if !values {
				v = h.Key(e)
			}
			room[n] = OrUndefined(v)
			n++
		}
		t.Charge(1)
	}
	array.Elements().Wrote(start, n-start)
	array.SetExtent(n)
	c.end()
	t.Work((n - start) / Bulk)
	return true
}
