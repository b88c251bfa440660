package arrays

import (
	"slices"

	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/lang"
)

func slice(c native.Call) lang.Value {
	n := lengthOfThis(c)
	start := object.ToRelative(c.T, c.Arg(0), n, 0)
	return extract(c, start, max(object.ToRelative(c.T, c.Arg(1), n, n)-start, 0))
}

// extract returns an array of the receiver's species with n of its elements.
func extract(c native.Call, start, n int) lang.Value {
	t := c.T
	constructor := species(t, c.This())
	if _, ok := readable(t, c.This(), start+n); ok && constructor.IsNil() {
		reserve(t, n)
		result, values := newFilled(t, n)
		copy(values, object.Of(t, c.This()).Elements().Slice()[start:])
		return result
	}
	// Like the inline operation, this takes no step.
	if o := object.Of(t, c.This()); c.This().Is(object.KindObject) && n < object.Bulk {
		if length, ok := o.ArgumentsLength(t); ok && start+n <= length {
			return ops.PartOfArguments(t, o, start, n)
		}
	}
	result, l := keep(t, instantiate(t, constructor, n)), keep(t, c.This())
	for i := range n {
		result.create(i, l.find(start+i))
	}
	result.setLength(n)
	return result.Release()
}

func concat(c native.Call) lang.Value {
	t := c.T
	if c.ThisObject(); isPristine(t, c.This()) {
		if n, ok := plainTotal(t, c.Args.Slice()); ok {
			reserve(t, n)
			return concatPlain(t, c.Args.Slice(), n)
		}
	}
	result, n := keep(t, instantiate(t, species(t, c.This()), 0)), 0
	item := keep(t, lang.Nil())
	for i := range c.Args.Len() {
		if item.Set(c.Args.Get(i)); !spreads(item) {
			checkLength(t, n+1)
			result.create(n, item.Get())
			n++
			continue
		}
		length := object.LengthOf(t, item.Get())
		checkLength(t, n+length)
		for k := range length {
			result.create(n+k, item.find(k))
		}
		n += length
	}
	result.setLength(n)
	return result.Get()
}

func spreads(item list) bool {
	if !object.IsObject(item.Get()) {
		return false
	}
	if v := object.GetName(item.t, item.Get(), object.SymbolIsConcatSpreadable); !v.IsNil() {
		return object.Truth(item.t, v)
	}
	return object.IsArray(item.t, item.Get())
}

// plainTotal returns the length of the concatenation of items, if each is a plain array that spreads or else plainly does not spread.
func plainTotal(t *lang.Thread, items []lang.Value) (n int, ok bool) {
	for _, v := range items {
		a, isPlain := plain(t, v)
		switch {
		case isPlain && (isPristine(t, v) || !hasSpreading(t, a)):
			n += a.Length()
		case !object.IsObject(v) || v.Is(object.KindObject) && a.Class() != object.ClassArray && !hasSpreading(t, a):
			n++
		default:
			return 0, false
		}
	}
	return n, n <= object.MaxDense
}

// hasSpreading reports whether o may have Symbol.isConcatSpreadable.
func hasSpreading(t *lang.Thread, o object.Object) bool {
	holder, _, _ := o.Lookup(t, object.SymbolIsConcatSpreadable.Key(t))
	return !holder.IsNull()
}

func concatPlain(t *lang.Thread, items []lang.Value, n int) lang.Value {
	result, rest := newFilled(t, n)
	for _, v := range items {
		if a, ok := object.OfClass(t, v, object.ClassArray); ok {
			rest = rest[copy(rest, a.Elements().Slice()[:a.Length()]):]
		} else {
			rest[0], rest = v, rest[1:]
		}
	}
	return result
}

// rebuild returns a plain array without holes. It has the elements of a receiver of
// length n, with the arguments from first up to last in place of some.
func rebuild(c native.Call, n, start, removed, first, last int) lang.Value {
	t, added := c.T, last-first
	length := n - removed + added
	if _, ok := readable(t, c.This(), n); ok {
		reserve(t, length)
		result, values := newFilled(t, length)
		old := object.Of(t, c.This()).Elements().Slice()
		copy(values, old[:start])
		copy(values[start+added:], old[start+removed:n])
		for i := range added {
			values[start+i] = c.Arg(first + i)
		}
		object.FillHoles(values)
		return result
	}
	result, l := keep(t, newArray(t, length).Self()), keep(t, c.This())
	for i := range length {
		switch {
		case i < start:
			result.create(i, l.get(i))
		case i < start+added:
			result.create(i, c.Arg(first+i-start))
		default:
			result.create(i, l.get(i-added+removed))
		}
	}
	return result.Get()
}

func toSpliced(c native.Call) lang.Value {
	n := lengthOfThis(c)
	start, removed := spliceRange(c, n)
	return rebuild(c, n, start, removed, 2, max(c.Len(), 2))
}

func with(c native.Call) lang.Value {
	n := lengthOfThis(c)
	i := Position(c, n)
	if i < 0 || i >= n {
		return object.Throw(c.T, object.RangeError, "Invalid index : %s", object.Show(c.T, c.Arg(0)))
	}
	return rebuild(c, n, i, 1, 1, 2)
}

func toReversed(c native.Call) lang.Value {
	t, n := c.T, lengthOfThis(c)
	if _, ok := readable(t, c.This(), n); ok {
		result := rebuild(c, n, 0, 0, 0, 0)
		slices.Reverse(object.Of(t, result).Elements().Slice())
		return result
	}
	result, l := keep(t, newArray(t, n).Self()), keep(t, c.This())
	for i := range n {
		result.create(i, l.get(n-1-i))
	}
	return result.Get()
}
