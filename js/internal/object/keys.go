package object

import (
	"slices"

	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/hashtable"
	"github.com/porcini-vm/porcini/lang/shape"
)

// Keys is a list of keys on the guest's heap, so that one Keep roots them all.
type Keys struct{ lang.Array }

// NewKeys makes a list of the Raw forms of keys.
func NewKeys(t *lang.Thread, raw []lang.Value) Keys {
	return Keys{t.NewArrayOf(raw, len(raw), lang.Nil())}
}

// AsKeys returns a list of the elements of an array that no guest code has seen.
func (o Object) AsKeys(t *lang.Thread) Keys { return NewKeys(t, o.Elements().Slice()[:o.Length()]) }

// KeysOf returns the list that v, from Keys.Value, is.
func KeysOf(t *lang.Thread, v lang.Value) Keys { return Keys{lang.Array{Ref: t.Follow(v)}} }

// Key returns key i.
func (k Keys) Key(i int) Key { return Key{k.At(i)} }

// Contains reports whether key is in k.
func (k Keys) Contains(t *lang.Thread, key Key) bool {
	return slices.ContainsFunc(k.Slice(), func(raw lang.Value) bool { return key.Equal(t, Key{raw}) })
}

// names yields the keys that o stores and that are no indexes, in order, with their attributes.
func (o Object) names(t *lang.Thread, yield func(Key, shape.Attributes)) {
	s, table := o.Shape(), o.Hash()
	if !s.Has(shape.Dictionary) {
		table = s.Table(t)
	}
	for e := hashtable.First; e < table.End(); e += hashtable.Step {
		t.Charge(1)
		switch key := (Key{table.Key(e)}); {
		case !s.Has(shape.Dictionary):
			yield(key, shape.PropertyOf(table.Value(e)).Attributes())
		case !table.Value(e).IsNil() && !key.IsIndex():
			yield(key, o.notedAttributes(t, key))
		}
	}
}

// indexes calls visit with each index that o stores: first those in Elements, in order, and then those in its table.
func (o Object) indexes(t *lang.Thread, visit func(i int)) {
	for i, v := range o.Elements().Slice() {
		if t.Charge(1); !v.Is(lang.KindAbsent) {
			visit(i)
		}
	}
	for i := range o.sparse {
		t.Charge(1)
		visit(i)
	}
}

// keysAround returns a list of the indexes below virtual, those that o stores in order, and then rest.
func (o Object) keysAround(t *lang.Thread, virtual int, rest []lang.Value) Keys {
	n := virtual + o.countIndexes(t)
	keys := Keys{t.NewArrayOf(nil, n+len(rest), lang.Nil())}
	list := keys.Slice()[:0]
	for i := range virtual {
		list = append(list, lang.Small(i))
		t.Charge(1)
	}
	o.indexes(t, func(i int) { list = append(list, lang.Small(i)) })
	if o.Has(Sparse) {
		slices.SortFunc(list[virtual:], func(a, b lang.Value) int { t.Charge(1); return a.Small() - b.Small() })
	}
	Copy(t, keys.Slice()[n:], rest)
	return keys
}

// StoredKeys returns the indexes below virtual, and then the keys that o stores, in the order of the language.
func (o Object) StoredKeys(t *lang.Thread, virtual int) Keys {
	rest := make([]lang.Value, 0, 1+o.Shape().Count()+o.Hash().Places())
	if o.Class() == ClassArray {
		rest = append(rest, NameLength.Value(t))
	}
	var symbols []lang.Value
	o.names(t, func(key Key, _ shape.Attributes) {
		if !key.IsSymbol(t) {
			rest = append(rest, key.Raw)
		} else if !key.IsPrivate(t) {
			symbols = append(symbols, key.Raw)
		}
	})
	return o.keysAround(t, virtual, append(rest, symbols...))
}

// ListKeys is StoredKeys within the memory limit. It is a safepoint.
func (o Object) ListKeys(t *lang.Thread, virtual int) Keys {
	if n := virtual + o.Elements().Len() + o.Hash().Places(); !t.Fits(n * lang.Word) {
		held := Hold(t, o)
		t.Reserve(n * lang.Word)
		o = held.Done()
	}
	return o.StoredKeys(t, virtual)
}

// VisibleNames returns, as string values, the enumerable keys that o stores and that are
// neither indexes nor symbols. The list may be shared, and must not be changed.
func (o Object) VisibleNames(t *lang.Thread) lang.Array {
	s := o.Shape()
	remembers := s.Has(shape.Watched) || !s.Has(shape.Dictionary)
	if remembers && !s.Memo().IsNil() {
		return lang.Array{Ref: t.Follow(s.Memo())}
	}
	var room [64]lang.Value
	visible := slices.Grow(room[:0], s.Count()+o.Hash().Places())
	o.names(t, func(key Key, a shape.Attributes) {
		switch name := key.Name(t); {
		case a&Hidden != 0:
		case isShortASCII(name):
			visible = append(visible, key.Raw)
		case !key.IsSymbol(t):
			visible = append(visible, key.Value(t))
		}
	})
	list := NewKeys(t, visible).Array
	if remembers {
		s.SetMemo(list.Value())
	}
	return list
}

// HasOnlyNames reports whether o is an ordinary object without indexes.
func (o Object) HasOnlyNames() bool { return !o.Has(Exotic|Sparse) && o.Elements().Len() == 0 }

// hasFewPlainElements reports whether o is an ordinary object whose indexes are all in Elements, and need no safepoint to be listed.
func (o Object) hasFewPlainElements() bool {
	return !o.Has(Exotic|Sparse) && o.Elements().Len() <= Piece
}

func (o Object) countIndexes(t *lang.Thread) (n int) {
	o.indexes(t, func(int) { n++ })
	return n
}

// EachKey calls visit with each of the own keys of held, which it may change. Visit gets them rooted.
func EachKey(t *lang.Thread, held Held, visit func(key func() Key)) {
	keys, i := t.Keep(held.Object().OwnKeys(t).Value()), 0
	key := func() Key { return KeysOf(t, keys.Get()).Key(i) }
	for n := KeysOf(t, keys.Get()).Len(); i < n; i++ {
		visit(key)
		t.Work(1)
		t.Safepoint()
	}
	keys.Release()
}

// OwnNames returns, as string values, what Object.keys lists. The list must not be changed.
func (o Object) OwnNames(t *lang.Thread) lang.Array {
	if o.HasOnlyNames() {
		return o.VisibleNames(t)
	}
	if o.hasFewPlainElements() {
		names := o.VisibleNames(t).Slice()
		list := t.NewArray(o.countIndexes(t) + len(names))
		n := 0
		o.indexes(t, func(i int) {
			list.Init(n, FormatInt(t, i))
			n++
		})
		t.Work(n)
		copy(list.Slice()[n:], names)
		return list
	}
	list, held := Hold(t, NewArray(t)), Hold(t, o)
	EachKey(t, held, func(key func() Key) {
		if key().IsSymbol(t) {
			return
		}
		if d, ok := held.Object().GetOwn(t, key()); ok && d.Attributes&Hidden == 0 {
			list.Object().Push(t, key().Value(t))
		}
	})
	return list.Done().AsKeys(t).Array
}

// EnumerableKeys returns, as string values, what a for-in loop over o visits. The list must not be changed.
func (o Object) EnumerableKeys(t *lang.Thread) lang.Array {
	plain := !o.Has(Exotic | Sparse)
	for p := o.Parent(); plain && !p.IsNull(); p = p.Parent() {
		plain = p.HasOnlyNames() && p.VisibleNames(t).Len() == 0
	}
	if plain {
		return o.OwnNames(t)
	}
	list, seen, held := Hold(t, NewArray(t)), Hold(t, New(t, ClassObject, None(t))), Hold(t, o)
	seen.Object().MakeDictionary(t)
	for ; !held.Object().IsNull(); held.Set(held.Object().Prototype(t).Self()) {
		EachKey(t, held, func(key func() Key) {
			if v, _ := seen.Object().Own(t, key()); key().IsSymbol(t) || !v.Is(lang.KindAbsent) {
				return
			}
			if d, ok := held.Object().GetOwn(t, key()); ok {
				if seen.Object().Put(t, key(), lang.Nil(), 0); d.Attributes&Hidden == 0 {
					list.Object().Push(t, key().Value(t))
				}
			}
		})
		t.Work(1)
	}
	return list.Done().AsKeys(t).Array
}

// CopyProperties gives target, which is ordinary, the enumerable own properties of source, apart from the keys in excluded.
func CopyProperties(t *lang.Thread, target, source Object, excluded Keys) {
	if s := source.Shape(); source.hasFewPlainElements() && !s.Has(shape.Dictionary) && !hasAccessor(t, s) {
		t.Work(source.Elements().Len() / Bulk)
		source.indexes(t, func(i int) {
			if key := (Key{lang.Small(i)}); !excluded.Contains(t, key) {
				target.Put(t, key, source.Element(i), 0)
			}
		})
		for keys, e := s.Table(t), hashtable.First; e < keys.End(); e += hashtable.Step {
			if key, p := (Key{keys.Key(e)}), shape.PropertyOf(keys.Value(e)); p.Attributes()&Hidden == 0 && !excluded.Contains(t, key) {
				target.Put(t, key, source.At(p.Slot()), 0)
			}
		}
		return
	}
	to, from, skipped := Hold(t, target), Hold(t, source), t.Keep(excluded.Value())
	EachKey(t, from, func(key func() Key) {
		if KeysOf(t, skipped.Get()).Contains(t, key()) {
			return
		}
		if d, ok := from.Object().GetOwn(t, key()); ok && d.Attributes&Hidden == 0 {
			v := Get(t, from.Value(), key())
			to.Object().put(t, key(), v, 0, true)
		}
	})
	to.Release()
}

func hasAccessor(t *lang.Thread, s shape.Shape) bool {
	for _, a := range s.Keys(t) {
		if a&IsAccessor != 0 {
			return true
		}
	}
	return false
}
