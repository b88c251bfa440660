// Package strings is String, apart from the methods that take patterns, and the functions on URIs.
//
//	strings.go            the constructor and its functions, and the list of methods
//	slice.go, search.go   parts of a string, and looking for them
//	build.go, html.go     the methods that make longer strings
//	casing.go, unicode.go cases; normal forms and surrogates
//	collate.go            the order for people
//	iterator.go, uri.go   the iterator; escapes
package strings

import (
	"unicode"
	"unicode/utf16"

	"github.com/porcini-vm/porcini/js/internal/lib/objects"
	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/lang"
)

var stringClass = native.Class{
	Constructor: native.Constructor("String", 1, newString, ops.OpCallString),
	Prototype:   object.StringPrototype,
	Statics: []native.Member{
		native.Method("fromCharCode", 1, fromCharCode, ops.OpFromCharCode),
		native.Method("fromCodePoint", 1, fromCodePoint),
		native.Method("raw", 1, raw),
	},
	Methods: append([]native.Member{
		native.Method("at", 1, at, ops.OpStringAt),
		native.Method("charAt", 1, charAt, ops.OpCharAt),
		native.Method("charCodeAt", 1, charCodeAt, ops.OpCharCodeAt, ops.OpCharCodeAt0),
		native.Method("codePointAt", 1, codePointAt, ops.OpCodePointAt),
		native.Method("concat", 1, concat, ops.OpStringConcat),
		native.Method("endsWith", 1, endsWith, ops.OpEndsWith),
		native.Method("includes", 1, includes, ops.OpStringIncludes),
		native.Method("indexOf", 1, indexOf, ops.OpStringIndex, ops.OpStringIndexFrom),
		native.Method("isWellFormed", 0, isWellFormed),
		native.Method("lastIndexOf", 1, lastIndexOf),
		native.Method("localeCompare", 1, localeCompare, ops.OpLocaleCompare),
		native.Method("normalize", 0, normalize),
		native.Method("padEnd", 1, func(c native.Call) lang.Value { return pad(c, atEnd) }),
		native.Method("padStart", 1, func(c native.Call) lang.Value { return pad(c, atStart) }),
		native.Method("repeat", 1, repeat),
		native.Method("slice", 2, slice, ops.OpStringSlice, ops.OpStringSliceFrom),
		native.Method("startsWith", 1, startsWith, ops.OpStartsWith, ops.OpStartsWithAt),
		native.Method("substr", 2, substr, ops.OpSubstr),
		native.Method("substring", 2, substring, ops.OpSubstring, ops.OpSubstringFrom),
		native.Method("toLocaleLowerCase", 0, lower.apply, ops.OpLower),
		native.Method("toLocaleUpperCase", 0, upper.apply, ops.OpUpper),
		native.Method("toLowerCase", 0, lower.apply, ops.OpLower),
		native.Method("toString", 0, valueOf),
		native.Method("toUpperCase", 0, upper.apply, ops.OpUpper),
		native.Method("toWellFormed", 0, toWellFormed),
		native.Method("trim", 0, func(c native.Call) lang.Value { return trim(c, atStart|atEnd) }, ops.OpTrim),
		native.Method("trimEnd", 0, func(c native.Call) lang.Value { return trim(c, atEnd) }).Also("trimRight"),
		native.Method("trimStart", 0, func(c native.Call) lang.Value { return trim(c, atStart) }).Also("trimLeft"),
		native.Method("valueOf", 0, valueOf),
		native.Method("@@iterator", 0, newIterator).As(iteratorMethod),
	}, htmlMethods()...),
}

// Install adds the built-ins to the realm of t.
func Install(t *lang.Thread) {
	stringClass.Install(t)
	installIterator(t)
	native.Install(t, object.Global.Object(t), uriFunctions...)
}

// sides are those of a string that something happens at.
type sides int

const (
	atStart sides = 1 << iota
	atEnd
)

// coerce converts the receiver to a string, which This returns from then on, and returns its length.
func coerce(c native.Call) int {
	if v := c.This(); !v.In(object.StringKinds) {
		if v.In(object.NullishKinds) {
			object.Throw(c.T, object.TypeError, "String.prototype.%s called on null or undefined", c.Name())
		}
		c.SetThis(object.ToStringValue(c.T, v))
	}
	return object.StringLength(c.T, c.This())
}

// this returns the receiver, after coerce.
func this(c native.Call) object.String { return object.Flat(c.T, c.This()) }

func valueOf(c native.Call) lang.Value {
	return c.ThisPrimitive(object.StringKinds, object.ClassString)
}

func newString(c native.Call) lang.Value {
	v := c.T.EmptyString().Value()
	switch {
	case c.Arg(0).Is(lang.KindSymbol) && c.NewTarget().IsNil():
		return objects.DescribeSymbol(c.T, c.Arg(0))
	case c.Len() > 0:
		v = object.ToStringValue(c.T, c.Arg(0))
	}
	return c.Wrapped(v, object.ClassString, object.StringPrototype)
}

func fromCharCode(c native.Call) lang.Value {
	var room [16]uint16
	units := room[:0]
	for i := range c.Len() {
		units = append(units, uint16(object.Int32(object.ToNumber(c.T, c.Arg(i)))))
	}
	c.T.Work(c.Len() / 8)
	return object.NewUnits(c.T, units)
}

func fromCodePoint(c native.Call) lang.Value {
	var room [16]uint16
	units := room[:0]
	for i := range c.Len() {
		f := object.ToNumber(c.T, c.Arg(i))
		switch {
		case !(f >= 0 && f <= unicode.MaxRune) || f != float64(rune(f)):
			object.Throw(c.T, object.RangeError, "Invalid code point %s", object.AppendNumber(nil, f))
		case f > 0xFFFF:
			units = utf16.AppendRune(units, rune(f))
		default:
			units = append(units, uint16(f))
		}
	}
	c.T.Work(c.Len() / 8)
	return object.NewUnits(c.T, units)
}

var nameRaw = object.NewName("raw")

func raw(c native.Call) lang.Value {
	t := c.T
	parts := t.Keep(object.ToObject(t, object.GetName(t, object.ToObject(t, c.Arg(0)).Value(), nameRaw)).Value())
	b := object.NewBuilder(t)
	for i := range object.LengthOf(t, parts.Get()) {
		if i > 0 && i < c.Len() {
			b.String(c.StringArg(i))
		}
		b.String(object.ToString(t, object.GetIndex(t, parts.Get(), i)))
		t.Work(1)
		t.Safepoint()
	}
	return b.Done()
}
