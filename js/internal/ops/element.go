package ops

import (
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/hashtable"
)

// GetElem yields o[key].
//
//porcini:op GetElem
func getElement(o object.Object, i lang.Int) (value, bool) {
	elements := o.Elements()
	if uint(i) >= uint(elements.Len()) {
		return lang.Nil(), false
	}
	v := elements.At(int(i))
	return v, !v.Is(lang.KindAbsent)
}

//porcini:op GetElem
func getNothing(t *thread, v value, i lang.Int) (value, bool) {
	switch o := object.Of(t, v); {
	case v.In(object.StringKinds):
		return lang.Nil(), (i < 0 || int(i) >= object.StringLength(t, v) && i <= object.MaxIndex) && object.PlainElements.Holds(t)
	case !v.Is(object.KindObject):
		return lang.Nil(), false
	case i < 0:
		return lang.Nil(), o.Shape() == object.ClassArray.Shape(t) && o.IsPlainArray(t)
	default:
		return lang.Nil(), isHole(t, o, i)
	}
}

func isHole(t *thread, o object.Object, i lang.Int) bool {
	return uint(i) <= object.MaxIndex && o.Element(int(i)).Is(lang.KindAbsent) && (o.IsPlainArray(t) || o.IsDense())
}

//porcini:op GetElem
func getByte(t *thread, s lang.String, i lang.Int) (value, bool) {
	if uint(i) >= uint(s.Len()) {
		return lang.Nil(), false
	}
	return t.ByteString(s.At(int(i))).Value(), true
}

//porcini:op GetElem
func getUnit(t *thread, s object.Text, i lang.Int) (value, bool) {
	if uint(i) >= uint(s.Len()) || !s.TryFlatten(t) {
		return lang.Nil(), false
	}
	return s.UnitAt(t, int(i)), true
}

// convertedIndex returns the index that a float or a string stands for. Otherwise it is negative or too large.
func convertedIndex(t *thread, key value) lang.Int {
	switch {
	case key.Is(lang.KindString):
		return lang.Int(object.IndexOfName(lang.String{Ref: t.Follow(key)}))
	case key.Is(lang.KindFloat) && float64(int64(key.Float())) == key.Float():
		return lang.Int(key.Float())
	}
	return -1
}

//porcini:op GetElem
func getAtConverted(t *thread, o object.Object, key value) (value, bool) {
	i := convertedIndex(t, key)
	if v, ok := getElement(o, i); ok {
		return v, true
	}
	return lang.Nil(), isHole(t, o, i)
}

// sparseEntry returns where a sparse object without attributes has an index.
func sparseEntry(o object.Object, i lang.Int) (hashtable.Entry, bool) {
	if !o.Has(object.Sparse) || o.Has(object.Exotic) || !o.Notes().IsNull() || uint(i) > object.MaxIndex {
		return 0, false
	}
	return o.Hash().FindSame(lang.Small(int(i)), o.Hash().HashInt(int64(i))), true
}

//porcini:op GetElem
func getSparseOrMapped(t *thread, o object.Object, i lang.Int) (value, bool) {
	if o.Shape() == object.MappedArgumentsShape.Shape(t) {
		v := o.Argument(t, int(i))
		return object.OrUndefined(v), !v.Is(lang.KindAbsent) || uint(i) <= object.MaxIndex && o.InheritsNoElements()
	}
	e, ok := sparseEntry(o, i)
	if e != 0 {
		return object.Stored(o.Hash().Value(e)), true
	}
	return lang.Nil(), ok && o.Element(int(i)).Is(lang.KindAbsent) && o.InheritsNoElements()
}

// SetElem does o[key] = v.
//
//porcini:op SetElem
func setElement(o object.Object, i lang.Int, v, _ value) bool {
	if _, ok := getElement(o, i); !ok || o.Has(object.FrozenElements) {
		return false
	}
	o.Elements().Set(int(i), v)
	return true
}

//porcini:op SetElem
func setInArray(t *thread, o object.Object, i lang.Int, v, _ value) bool {
	return defineInArray(t, o, i, v)
}

//porcini:op SetElem
func setHole(t *thread, o object.Object, i lang.Int, v, _ value) bool {
	if !o.TakesElements() || uint(i) > uint(o.Elements().Len()) || i >= object.MaxDense || !o.MakeRoom(t, int(i)) {
		return false
	}
	o.Elements().Set(int(i), v)
	if o.Class() == object.ClassArray && int(i) >= o.Length() {
		o.SetExtent(int(i) + 1)
	}
	return true
}

//porcini:op SetElem
func setAtConverted(t *thread, o object.Object, key, v, strict value) bool {
	i := convertedIndex(t, key)
	return setElement(o, i, v, strict) || setHole(t, o, i, v, strict)
}

//porcini:op SetElem
func setSparse(o object.Object, i lang.Int, v, _ value) bool {
	e, _ := sparseEntry(o, i)
	if e == 0 {
		return false
	}
	o.Hash().SetValue(e, object.Stored(v))
	return true
}

// DefineElem is DefineProp for a computed key.
//
//porcini:op DefineElem
func defineInArray(t *thread, o object.Object, i lang.Int, v value) bool {
	if !o.IsPlainArray(t) || uint(i) > uint(o.Elements().Len()) || !o.MakeRoom(t, int(i)) {
		return false
	}
	o.Elements().Set(int(i), v)
	if int(i) >= o.Length() {
		o.SetExtent(int(i) + 1)
	}
	return true
}

//porcini:op DefineElem
//porcini:boundary
func defineElemAny(t *thread, o, key, v value) lang.Tail {
	if o.Is(object.KindObject) && key.Is(lang.KindSmall) && defineInArray(t, object.AsObject(t, o), lang.Int(key.Small()), v) {
		return lang.Done(lang.Nil())
	}
	target, kept := t.Keep(o), t.Keep(v)
	k := object.ToKey(t, key)
	v = kept.Get()
	object.Create(t, object.AsObject(t, target.Release()), k, v)
	return lang.Done(lang.Nil())
}

//porcini:op Delete static=strict
//porcini:boundary
func deleteAny(t *thread, o, key, strict value) lang.Tail {
	throws, target := isTrue(strict), object.Hold(t, object.ToObject(t, o))
	k := object.ToKey(t, key)
	if !throws {
		return done(target.Done().Delete(t, k))
	}
	object.Delete(t, target.Done(), k)
	return done(true)
}
