package ops

import (
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
)

// LengthOf is LengthOfArrayLike.
//
//porcini:op LengthOf
func lengthOfArray(o object.Object) (value, bool) {
	return lang.Small(o.Length()), o.Class() == object.ClassArray
}

//porcini:op LengthOf
//porcini:boundary
func lengthOfAny(t *thread, o value) lang.Tail { return lang.Done(object.Int(object.LengthOf(t, o))) }

func findArrayLength(t *thread, o object.Object, key lang.String, _ lang.Int, _ value) (lengthCache, bool) {
	return findLength(t, o.Self(), key)
}

//porcini:op SetProp fill=findArrayLength limit=1
func shortenArray(t *thread, _ lengthCache, a object.Object, _ lang.String, n lang.Int, _ value) bool {
	if n < 0 || uint(a.Length()-int(n)) >= object.Bulk || !a.IsPlainArray(t) || !hasRoom(a) {
		return false
	}
	for i := int(n); i < a.Length(); i++ {
		a.Elements().Set(i, lang.Absent())
	}
	a.SetExtent(int(n))
	return true
}

//porcini:inline ArrayPush
func arrayPush(t *thread, a object.Object, values lang.List) (value, bool) {
	if !a.IsPlainArray(t) || !hasRoom(a) || !a.MakeRoom(t, a.Length()+values.Len()-1) {
		return lang.Nil(), false
	}
	for i := 0; i < values.Len(); i++ {
		a.PushInRoom(values.At(i))
	}
	return lang.Small(a.Length()), true
}

// hasLast reports whether a is a plain array that is not empty, and has room for its length.
func hasLast(t *thread, a object.Object) bool {
	return a.IsPlainArray(t) && uint(a.Length()-1) < uint(a.Elements().Len())
}

//porcini:inline ArrayPop
func arrayPop(t *thread, a object.Object) (value, bool) {
	if !hasLast(t, a) {
		return lang.Nil(), false
	}
	n := a.Length() - 1
	last := a.Elements().At(n)
	if last.Is(lang.KindAbsent) {
		return last, false
	}
	a.Elements().Set(n, lang.Absent())
	a.SetExtent(n)
	return last, true
}

//porcini:inline ArrayShift
func arrayShift(t *thread, a object.Object) (value, bool) {
	if !hasLast(t, a) || a.Elements().At(0).Is(lang.KindAbsent) {
		return lang.Nil(), false
	}
	first := a.Elements().At(0)
	a.DropFirst(t, 1)
	return first, true
}

//porcini:inline ArrayPop ArrayShift
func takeNothing(t *thread, a object.Object) (value, bool) {
	return lang.Nil(), a.IsPlainArray(t) && a.Length() == 0
}

//porcini:inline ArrayAt
func arrayAtElement(a object.Object, i lang.Int) (value, bool) {
	if a.Class() != object.ClassArray {
		return lang.Nil(), false
	}
	if i < 0 {
		i += lang.Int(a.Length())
	}
	return getElement(a, i)
}

//porcini:inline ArrayAt
func arrayAtNothing(a object.Object, i lang.Int) (value, bool) {
	return lang.Nil(), a.Class() == object.ClassArray && (int(i) >= a.Length() || int(i) < -a.Length())
}

//porcini:inline IsArray
func isArray(t *thread, _, v value) (value, bool) {
	if !v.Is(object.KindObject) {
		return lang.Bool(false), true
	}
	class := object.Of(t, v).Class()
	return lang.Bool(class == object.ClassArray), class != object.ClassProxy
}

// maxInlineElements bounds the arrays that machine code fills itself.
const maxInlineElements = 256

// ArrayLike is ArraySpeciesCreate.
//
//porcini:inline ArrayLike
func arrayLikeEmpty(t *thread, _ value, a object.Object, n lang.Int) (value, bool) {
	if n != 0 || !a.IsPristineArray(t) {
		return lang.Nil(), false
	}
	return emptyArray(t), true
}

//porcini:inline ArrayLike
func arrayLikeShort(t *thread, _ value, a object.Object, n lang.Int) (value, bool) {
	if uint(n-1) >= maxInlineElements || !a.IsPristineArray(t) {
		return lang.Nil(), false
	}
	return holes(t, int(n)), true
}

func holes(t *thread, n int) value {
	elements := lang.Array{Ref: t.NewValues(lang.KindArray, n)}
	for i := 0; i < n; i++ {
		elements.Init(i, lang.Absent())
	}
	return object.ArrayWith(t, elements, n).Self()
}

//porcini:inline ArrayOfLength
func arrayOfLength(t *thread, this value, n lang.Int) (value, bool) {
	if uint(n-1) >= maxInlineElements || !this.IsNil() && this != object.AsFunction(t, object.ArrayConstructor.Value(t)).AsTarget() {
		return lang.Nil(), false
	}
	return holes(t, int(n)), true
}

//porcini:inline ArraySlice
func arraySlice(t *thread, a object.Object, bounds lang.List) (value, bool) {
	start, end, ok := shortRange(a.Length(), bounds)
	if !ok || end > a.Elements().Len() || !a.IsPristineArray(t) {
		return lang.Nil(), false
	}
	return part(t, a, start, end-start), true
}

//porcini:inline ArraySlice
func argumentsSlice(t *thread, a object.Object, bounds lang.List) (value, bool) {
	length, isArguments := a.ArgumentsLength(t)
	start, end, ok := shortRange(length, bounds)
	if !isArguments || !ok {
		return lang.Nil(), false
	}
	return PartOfArguments(t, a, start, max(end-start, 0)), true
}

// PartOfArguments returns an array of n elements of a, which are within its ArgumentsLength.
func PartOfArguments(t *lang.Thread, a object.Object, start, n int) lang.Value {
	return arrayFrom(t, n, func(i int) value { return a.Argument(t, start+i) })
}

// shortRange returns what the arguments of slice stand for, if they are integers and copying that takes no step.
func shortRange(length int, bounds lang.List) (start, end int, ok bool) {
	if end = length; bounds.Len() > 0 {
		start = bound(bounds.At(0), length)
	}
	if bounds.Len() > 1 {
		end = bound(bounds.At(1), length)
	}
	return start, end, start|end >= 0 && end-start < object.Bulk
}

// part returns an array of n elements of a, or none if n is negative.
func part(t *thread, a object.Object, start, n int) value {
	if n <= 0 {
		return emptyArray(t)
	}
	elements := lang.Array{Ref: t.NewValues(lang.KindArray, n)}
	initFrom(elements, 0, a.Elements(), start, n)
	return object.ArrayWith(t, elements, n).Self()
}

func emptyArray(t *thread) value { return object.ArrayWith(t, lang.Array{Ref: t.Null()}, 0).Self() }

func initFrom(to lang.Array, at int, from lang.Array, start, n int) {
	for i := 0; i < n; i++ {
		to.Init(at+i, from.At(start+i))
	}
}

// isShort reports whether a is a pristine array that has room for its length, and that takes no step to copy.
func isShort(t *thread, a object.Object) bool {
	return a.IsPristineArray(t) && a.Length() <= min(a.Elements().Len(), object.Bulk-1)
}

//porcini:inline ArrayConcat
func arrayConcat(t *thread, a, b object.Object) (value, bool) {
	n := a.Length() + b.Length()
	if !isShort(t, a) || !isShort(t, b) || uint(n-1) >= object.Bulk-1 {
		return lang.Nil(), false
	}
	elements := lang.Array{Ref: t.NewValues(lang.KindArray, n)}
	initFrom(elements, 0, a.Elements(), 0, a.Length())
	initFrom(elements, a.Length(), b.Elements(), 0, b.Length())
	return object.ArrayWith(t, elements, n).Self(), true
}

//porcini:inline ArrayFill
func arrayFill(t *thread, a object.Object, v value) (value, bool) {
	if !isShort(t, a) {
		return v, false
	}
	for i, elements := a.Length()-1, a.Elements(); i >= 0; i-- {
		elements.Set(i, v)
	}
	return a.Self(), true
}

// hasRoom reports whether the Elements of the array a reach to its length.
func hasRoom(a object.Object) bool { return a.Length() <= a.Elements().Len() }

func replace(t *thread, a object.Object, start, removed int, values lang.List) {
	a.Splice(t, start, removed, values.Len())
	for i := 0; i < values.Len(); i++ {
		a.Elements().Set(start+i, values.At(i))
	}
}

//porcini:inline ArraySplice
func arraySplice(t *thread, a object.Object, from, count lang.Int, values lang.List) (value, bool) {
	start := relative(from, a.Length())
	n := clamp(count, a.Length()-start)
	if n >= object.Bulk || !a.IsPristineArray(t) || !hasRoom(a) {
		return lang.Nil(), false
	}
	removed := part(t, a, start, n)
	replace(t, a, start, n, values)
	return removed, true
}

//porcini:inline ArrayUnshift
func arrayUnshift(t *thread, a object.Object, values lang.List) (value, bool) {
	if !a.IsPlainArray(t) || !hasRoom(a) {
		return lang.Nil(), false
	}
	replace(t, a, 0, 0, values)
	return lang.Small(a.Length()), true
}

// bound is relative for any value, and returns -1 unless that is an integer.
func bound(v value, length int) int {
	if !v.Is(lang.KindSmall) {
		return -1
	}
	return relative(lang.Int(v.Small()), length)
}

// position returns the first index of v in a, or -1. It declines unless a is plain and short.
func position(t *thread, a object.Object, v value) (int, bool) {
	if !a.IsPlainArray(t) || a.Length() > min(a.Elements().Len(), object.Bulk-1) {
		return 0, false
	}
	const few = 16
	i, n := 0, a.Length()
	isShortString := v.Is(lang.KindString) && object.StringLength(t, v) < object.Bulk
	// Go takes over at an element that may equal v in another form.
	for ; n <= few && (isShortString || v.In(object.ByIdentity|1<<lang.KindSmall)); i++ {
		if i == n {
			return -1, true
		}
		x := a.Elements().At(i)
		if x == v || isShortString && x.Is(lang.KindString) && (lang.String{Ref: t.Follow(x)}).Equal(lang.String{Ref: t.Follow(v)}) {
			return i, true
		}
		if x.In(1<<lang.KindFloat | 1<<object.KindText) {
			break
		}
	}
	return object.IndexOf(t, a, i, n, v), true
}

//porcini:inline ArrayIndexOf
func arrayIndexOf(t *thread, a object.Object, v value) (value, bool) {
	i, ok := position(t, a, v)
	return lang.Small(i), ok
}

//porcini:inline ArrayIncludes
func arrayIncludes(t *thread, a object.Object, v value) (value, bool) {
	i, ok := position(t, a, v)
	return lang.Bool(i >= 0), ok && !v.In(1<<lang.KindNil|1<<lang.KindFloat)
}
