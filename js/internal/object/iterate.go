package object

import "github.com/porcini-vm/porcini/lang"

// NewResult makes the result of an iterator's step.
func NewResult(t *lang.Thread, v lang.Value, done bool) lang.Value {
	o := Allocate(t, ResultShape.Shape(t), Of(t, ObjectPrototype.Value(t)), 2)
	o.InitProperty(0, v)
	o.InitProperty(1, lang.Bool(done))
	return o.Self()
}

// IteratesByIndex reports whether v is an array whose iterator would only read one element after another.
func IteratesByIndex(t *lang.Thread, v lang.Value) bool {
	o, ok := OfClass(t, v, ClassArray)
	if !ok {
		return false
	}
	iterators := ArrayIteratorPrototype.Object(t)
	_, method, _ := o.Lookup(t, SymbolIterator.Key(t))
	_, next, _ := iterators.Lookup(t, NameNext.Key(t))
	closer, _, _ := iterators.Lookup(t, NameReturn.Key(t))
	return method == ArrayValues.Value(t) && next == ArrayIteratorNext.Value(t) && closer.IsNull()
}

// IteratesByPoint reports whether the iterator of a string would only read one code point after another. The library sets it.
var IteratesByPoint func(t *lang.Thread) bool

// Iterate calls visit with each value of iterable, as a for-of loop does. If visit throws, it closes the iterator.
func Iterate(t *lang.Thread, iterable lang.Value, visit func(v lang.Value)) {
	kept := t.Keep(iterable)
	if IteratesByIndex(t, iterable) {
		for i := 0; i < Of(t, kept.Get()).Length(); i++ {
			visit(GetIndex(t, kept.Get(), i))
			t.Work(1)
			t.Safepoint()
		}
	} else if iterable.In(StringKinds) && IteratesByPoint(t) {
		for i, n := 0, StringLength(t, iterable); i < n; t.Safepoint() {
			s, start := Flat(t, kept.Get()), i
			_, size := s.CodePointAt(i)
			i += size
			visit(s.Slice(t, start, i))
			t.Work(1)
		}
	} else {
		method := lang.Nil()
		if !iterable.In(NullishKinds) {
			method = GetName(t, iterable, SymbolIterator)
		}
		IterateWith(t, kept.Get(), method, visit)
	}
	kept.Release()
}

// IterateWith is Iterate where the iterable's method has been read.
func IterateWith(t *lang.Thread, iterable, method lang.Value, visit func(v lang.Value)) {
	if !IsCallable(method) {
		Throw(t, TypeError, "%s is not iterable", Show(t, iterable))
	}
	iterator := t.Keep(RequireObject(t, Call(t, method, iterable), "Result of the Symbol.iterator method is not an object"))
	next, visiting := t.Keep(GetName(t, iterator.Get(), NameNext)), false
	result := t.Keep(lang.Nil())
	exception, ok := t.Protect(nil, func() {
		for {
			v := stepValue(t, iterator.Get(), next.Get())
			if v.Is(lang.KindAbsent) {
				return
			}
			visiting = true
			visit(v)
			visiting = false
			t.Work(1)
			t.Safepoint()
		}
	})
	if ok {
		iterator.Release()
		return
	}
	if result.Set(exception); visiting {
		t.Protect(nil, func() {
			if closer := GetMethod(t, iterator.Get(), NameReturn); !closer.IsNil() {
				Call(t, closer, iterator.Get())
			}
		})
	}
	t.Throw(result.Get())
}

// stepValue returns the next value of an iterator, or Absent.
func stepValue(t *lang.Thread, iterator, next lang.Value) lang.Value {
	if c, ok := cursorFor(t, iterator, next); ok {
		return c.Next(t)
	}
	result := t.Keep(RequireObject(t, Call(t, next, iterator), "Iterator result is not an object"))
	if Truth(t, GetName(t, result.Get(), NameDone)) {
		result.Release()
		return lang.Absent()
	}
	return GetName(t, result.Release(), NameValue)
}

// AppendEach is AppendAll as a function in JavaScript, which calls an iterator faster. The library sets it.
var AppendEach = NewIntrinsic()

// AppendAll adds the values of iterable to an array that no guest code has seen.
func AppendAll(t *lang.Thread, array Object, iterable lang.Value) {
	source := Of(t, iterable)
	isDirect := iterable.Is(KindObject) && source.IsPristineArray(t) || IteratesByIndex(t, iterable) && source.IsDense()
	if isDirect && source.Length() <= source.Elements().Len() {
		held, heldSource := Hold(t, array), Hold(t, source)
		array.ReserveElements(t, array.Length()+source.Length())
		source = heldSource.Object()
		held.Done().AppendElements(t, source)
		t.Work(source.Length() / Bulk)
		return
	}
	if iterable.In(StringKinds) && !Flat(t, iterable).IsWide() && IteratesByPoint(t) {
		held, kept := Hold(t, array), t.Keep(iterable)
		array.ReserveElements(t, array.Length()+StringLength(t, iterable))
		ascii := Flat(t, kept.Get()).Bytes()
		appendCharacters(t, held.Done(), ascii)
		return
	}
	held := Hold(t, array)
	Iterate(t, iterable, func(v lang.Value) { held.Object().Push(t, v) })
	held.Release()
}

func appendCharacters(t *lang.Thread, array Object, ascii []byte) {
	start := array.Length()
	array.Grow(t, start+len(ascii))
	for i, c := range ascii {
		array.Elements().Set(start+i, t.ByteString(c).Value())
		t.Work(1)
	}
	array.SetExtent(start + len(ascii))
}
