package object

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/porcini-vm/porcini/lang"
)

// NewError makes an error of a kind such as TypeError, with the stack of the running code. It runs no guest code.
func NewError(t *lang.Thread, kind Intrinsic, message string) lang.Value {
	o := NewErrorObject(t, kind.Object(t), 2)
	o.PutName(t, NameMessage, NewString(t, message), Hidden)
	o.CaptureStack(t, lang.Nil())
	return o.Self()
}

// Throw throws a new error. It does not return, but a function may end with return Throw(...).
func Throw(t *lang.Thread, kind Intrinsic, format string, args ...any) lang.Value {
	t.Throw(NewError(t, kind, fmt.Sprintf(format, args...)))
	return lang.Nil()
}

// Fail ends a boundary by throwing a new error, faster than Throw does.
func Fail(t *lang.Thread, kind Intrinsic, format string, args ...any) lang.Tail {
	return t.Fail(NewError(t, kind, fmt.Sprintf(format, args...)))
}

// maxExcerpt bounds the guest's text in a message.
const maxExcerpt = 100

// Excerpt returns a copy of the start of text.
func Excerpt(text string) string { return strings.Clone(shortened(text)) }

// shortened is Excerpt for a string that need not be copied.
func shortened(text string) string {
	if len(text) > maxExcerpt {
		return strings.ToValidUTF8(text[:maxExcerpt], "") + "..."
	}
	return text
}

// Peek returns o[name] if that takes no guest code to find, and otherwise undefined.
func (o Object) Peek(t *lang.Thread, name Name) lang.Value {
	if _, v, _ := o.Lookup(t, name.Key(t)); !v.In(1<<lang.KindAbsent | 1<<KindAccessor) {
		return v
	}
	return lang.Nil()
}

// PeekText is the start of what Peek returns, if that is a string.
func (o Object) PeekText(t *lang.Thread, name Name) string {
	if v := o.Peek(t, name); v.In(StringKinds) {
		return Brief(t, v)
	}
	return ""
}

// Brief returns the Excerpt of a string value.
func Brief(t *lang.Thread, v lang.Value) string {
	s := Flat(t, v)
	return Excerpt(WTF8.Of(t, s.Start(t, maxExcerpt+1)))
}

// Show describes v briefly, for a message. It runs no guest code.
func Show(t *lang.Thread, v lang.Value) string {
	switch {
	case v.In(StringKinds):
		return `"` + Brief(t, v) + `"`
	case v.Is(lang.KindSymbol):
		return SymbolKey(t, v).Show(t)
	case !IsObject(v):
		return Brief(t, PrimitiveToString(t, v))
	case IsCallable(v):
		return cmp.Or(AsObject(t, v).PeekText(t, NameName), "function")
	}
	name := ""
	if class := AsObject(t, v).Peek(t, NameConstructor); class.Is(lang.KindMethod) {
		name = AsObject(t, class).PeekText(t, NameName)
	}
	return "#<" + cmp.Or(name, "Object") + ">"
}
