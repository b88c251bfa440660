package porcini

import (
	"context"
	"strconv"

	"github.com/porcini-vm/porcini/internal/heap"
	"github.com/porcini-vm/porcini/internal/vm"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/hostvalue"
)

// A Value is a guest's value, which it keeps alive for as long as Go can reach it. The zero Value is nil.
// Using one after its context is closed gives [ErrClosed], and passing it to another context [ErrOtherContext].
type Value struct {
	_ hostvalue.Marker
	// c is nil in a Value that the host made, which any context takes.
	c *Context
	// bits is the guest's encoding, changed so that zero is nil. Of a reference only the kind counts.
	bits uint64
	// object is the *vm.Pin of a reference or, as that costs more, a copy of a large integer or a short string.
	object any
}

// longestCopy is the length up to which a Value has a copy of its string.
const longestCopy = 1 << 10

func plain(v lang.Value) Value {
	return Value{bits: heap.Bits(v) ^ heap.NilBits} //rootcheck:safe of a reference only the kind is read
}

func (v *Value) raw() lang.Value { return heap.FromBits(v.bits ^ heap.NilBits) }

// Int returns an integer for [Value.Apply].
func Int(i int64) Value {
	if heap.FitsSmall(i) {
		return plain(lang.Small(int(i)))
	}
	v := plain(heap.Tag(heap.KindLong, 0))
	v.object = i
	return v
}

// Float returns a float for [Value.Apply].
func Float(f float64) Value { return plain(heap.Float(f)) }

// Bool returns a boolean for [Value.Apply].
func Bool(b bool) Value { return plain(lang.Bool(b)) }

// Null returns the second nil of a language that has two. To any other it is nil.
func Null() Value { return plain(lang.Null()) }

// wrapFrom wraps a value that has the form of g.
func (c *Context) wrapFrom(g hostvalue.Guest, x lang.Value) Value {
	if !x.Is(lang.KindNull) {
		x = g.Export(c.thread, x)
	}
	return c.wrap(x)
}

// wrap wraps a value that has the common form, or is Null.
func (c *Context) wrap(x lang.Value) Value {
	v := Value{c: c, bits: plain(x).bits}
	if heap.IsRef(x) {
		v.object = c.hold(x)
	}
	return v
}

func (c *Context) hold(x lang.Value) any {
	t := c.thread
	switch s := (lang.String{Ref: t.Follow(x)}); {
	case x.Is(lang.KindLong):
		return t.IntOf(x)
	case x.Is(lang.KindString) && s.Len() <= longestCopy:
		return s.String()
	}
	return vm.NewPin(t, x)
}

// owns returns an error unless c may unwrap v.
func (c *Context) owns(v *Value) error {
	if v.c != c && v.c != nil {
		return ErrOtherContext
	}
	return nil
}

// unwrap returns the value of v until the next safepoint, or nil if c does not own it.
func (c *Context) unwrap(v *Value) lang.Value {
	switch object := v.object.(type) {
	case nil:
		return v.raw()
	case *vm.Pin:
		if v.c == c {
			return object.Get(c.thread)
		}
	case string:
		return c.thread.NewString(object).Value()
	case int64:
		return c.thread.Int(object)
	}
	return lang.Nil()
}

// do is Context.do in the context of v.
func (v Value) do(ctx context.Context, body func(c *Context, v lang.Value) error) error {
	if v.c == nil {
		return errNoContext
	}
	return v.c.do(ctx, func(*lang.Thread) error { return body(v.c, v.c.unwrap(&v)) })
}

// A Kind is the coarse type of a [Value].
type Kind uint8

// The kinds. What an object can do, [Value.Can] tells.
const (
	NilKind Kind = iota
	BoolKind
	IntKind
	FloatKind
	StringKind
	FunctionKind
	ObjectKind
)

// String returns the kind's name, such as "nil".
func (k Kind) String() string {
	return [...]string{"nil", "boolean", "integer", "float", "string", "function", "object"}[k]
}

// Kind returns the kind of v.
func (v Value) Kind() Kind {
	switch v.raw().Kind() {
	case lang.KindNil, lang.KindNull:
		return NilKind
	case lang.KindFalse, lang.KindTrue:
		return BoolKind
	case lang.KindSmall, lang.KindLong:
		return IntKind
	case lang.KindFloat:
		return FloatKind
	case lang.KindString:
		return StringKind
	case lang.KindFunction, lang.KindMethod:
		return FunctionKind
	}
	return ObjectKind
}

// IsNil reports whether v is nil: in JavaScript, undefined or null.
func (v Value) IsNil() bool { return v.bits == 0 || v.IsNull() }

// IsNull reports whether v is what [Null] returns.
func (v Value) IsNull() bool { return v.raw() == lang.Null() }

// String returns the text of a string, a number or a boolean, and otherwise the kind. It runs no guest code.
func (v Value) String() string {
	switch x := v.scalar().(type) {
	case string:
		return x
	case int64:
		return strconv.FormatInt(x, 10)
	case float64:
		return strconv.FormatFloat(x, 'g', -1, 64)
	case bool:
		return strconv.FormatBool(x)
	}
	text := v.Kind().String()
	if v.Kind() == StringKind {
		// Unlike As, this takes no steps, as it could not report that they have run out.
		_ = v.do(nil, func(c *Context, s lang.Value) error { //nolint:staticcheck // see do
			text = lang.String{Ref: c.thread.Follow(s)}.String()
			return nil
		})
	}
	return text
}

// scalar returns v as a bool, an int64, a float64 or a string, if it has all of that in itself, and otherwise nil.
func (v Value) scalar() any {
	switch raw := v.raw(); {
	case raw.In(lang.BoolKinds):
		return raw.Is(lang.KindTrue)
	case raw.Is(lang.KindSmall):
		return int64(raw.Small())
	case raw.Is(lang.KindFloat):
		return raw.Float()
	}
	if _, pinned := v.object.(*vm.Pin); pinned {
		return nil
	}
	return v.object
}
