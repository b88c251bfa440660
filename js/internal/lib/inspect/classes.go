package inspect

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/porcini-vm/porcini/js/internal/lib/async"
	"github.com/porcini-vm/porcini/js/internal/lib/buffers"
	"github.com/porcini-vm/porcini/js/internal/lib/collections"
	"github.com/porcini-vm/porcini/js/internal/lib/dates"
	"github.com/porcini-vm/porcini/js/internal/lib/regexps"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
)

// A form is how one object is shown: its base, and then its items and keys between brackets.
//
//rootcheck:safe as the inspector
type form struct {
	// name stands for an object that lies too deep.
	name              string
	base, open, close string
	// items is nil if there are none.
	items func() []string
	// holder stores the keys.
	holder object.Object
	keys   []object.Key
	// isList lets short items share their lines, and numeric aligns them to the right.
	isList, numeric bool
}

func (in *inspector) formOf(o object.Object) *form {
	t := in.t
	if o.Class() == object.ClassForeign {
		return in.foreign(o.Value())
	}
	f := &form{open: "{", close: "}", holder: o, keys: in.keysOf(o)}
	if f.name = in.label(o, "Object", ""); f.name != "Object" {
		f.open = f.name + " {"
	}
	switch o.Class() {
	case object.ClassArray:
		in.array(f, o)
	case object.ClassArguments, object.ClassMappedArguments:
		f.name, f.open, f.holder = "Arguments", "[Arguments] {", in.withParameters(o)
		f.keys = in.keysOf(f.holder)
	case object.ClassTypedArray:
		in.typedArray(f, object.View{Object: o})
	case object.ClassArrayBuffer, object.ClassSharedArrayBuffer:
		f.items = func() []string { return bufferItems(object.Buffer{Object: o}) }
	case object.ClassDataView:
		f.items = func() []string { return in.viewItems(object.View{Object: o}) }
	case object.ClassMap, object.ClassSet:
		in.collection(f, object.Collection{Object: o})
	case object.ClassMapIterator, object.ClassSetIterator:
		in.cursor(f, o)
	case object.ClassWeakRef:
		f.items = func() []string { return []string{in.value(collections.Target(t, o))} }
	case object.ClassWeakMap, object.ClassWeakSet:
		f.items = func() []string { return []string{"<items unknown>"} }
	case object.ClassPromise:
		f.items = func() []string { return []string{in.promise(o)} }
	case object.ClassNamespace:
		f.name, f.open, f.holder = "Module: null prototype", "[Module: null prototype] {", object.Of(t, o.Reserved(0))
		f.keys = in.keysOf(f.holder)
	default:
		if f.base = in.base(f, o); f.base != "" {
			f.open = "{"
		}
	}
	if strings.HasPrefix(f.name, "[") {
		f.name = strings.Trim(f.name, "[]")
	}
	return f
}

// withParameters returns an object that stores all that the arguments object o has, as a mapped one leaves its parameters in cells.
func (in *inspector) withParameters(o object.Object) object.Object {
	if o.Class() != object.ClassMappedArguments {
		return o
	}
	t, all := in.t, object.NewPlain(in.t, 0)
	for _, key := range in.keysOf(o) {
		v, a := o.Own(t, key)
		all.Put(t, key, v, a)
	}
	for i, cell := range (lang.Array{Ref: t.Follow(o.Reserved(0))}).Slice() {
		if key := object.IndexKey(t, i); !cell.IsNil() {
			_, a := o.Own(t, key)
			all.Put(t, key, lang.Cell{Ref: t.Follow(cell)}.Get(t), a)
		}
	}
	return all
}

// base returns the text of an object that needs no brackets, or nothing.
func (in *inspector) base(f *form, o object.Object) string {
	switch o.Class() {
	case object.ClassFunction:
		return in.function(o)
	case object.ClassError:
		return in.error(f, o)
	case object.ClassRegExp:
		return subclassed(f.name, "RegExp", regexps.Describe(in.t, o))
	case object.ClassDate:
		if ms := dates.Time(o); !math.IsNaN(ms) {
			return subclassed(f.name, "Date", string(dates.AppendISO(nil, int(ms))))
		}
		return subclassed(f.name, "Date", "Invalid Date")
	case object.ClassBoolean, object.ClassNumber, object.ClassString, object.ClassSymbol, object.ClassBigInt:
		name, _, _ := strings.Cut(f.name, " ")
		return "[" + name + ": " + in.value(o.Reserved(0)) + "]"
	}
	return ""
}

// subclassed puts name before text, unless it is the usual one.
func subclassed(name, usual, text string) string {
	if name == usual {
		return text
	}
	return name + " " + text
}

// keysOf returns the enumerable keys, apart from the indexes of a list.
func (in *inspector) keysOf(o object.Object) (keys []object.Key) {
	t := in.t
	isList := o.Class() == object.ClassArray
	if isList && o.Elements().Len() > maxItems {
		for _, name := range o.VisibleNames(t).Slice() {
			keys = append(keys, object.StringKey(t, name))
		}
		return keys
	}
	for _, raw := range o.StoredKeys(t, 0).Slice() {
		t.Charge(1)
		key := object.Key{Raw: raw}
		if _, a := o.Own(t, key); a&object.Hidden == 0 && (!isList || !key.IsIndex()) {
			keys = append(keys, key)
		}
	}
	return keys
}

// label names the constructor of o with a size after it, and its tag if that differs.
func (in *inspector) label(o object.Object, fallback, size string) string {
	name, tag := constructorName(in.t, o), o.PeekText(in.t, object.SymbolToStringTag)
	label := name + size
	if name == "" && o.Parent().IsNull() {
		label = "[" + fallback + size + ": null prototype]"
	} else if name == "" {
		label = fallback + size
	}
	if tag != "" && tag != name {
		label += " [" + tag + "]"
	}
	return label
}

// constructorName returns the name of the nearest constructor that o is an instance of, or nothing.
func constructorName(t *lang.Thread, o object.Object) string {
	for p := o.Parent(); !p.IsNull() && !p.Has(object.Opaque); p = p.Parent() {
		t.Charge(1)
		if class, _ := p.Own(t, object.NameConstructor.Key(t)); class.Is(lang.KindMethod) && p != object.IteratorPrototype.Object(t) {
			if name := object.AsObject(t, class).PeekText(t, object.NameName); name != "" {
				return name
			}
		}
	}
	return ""
}

func (in *inspector) function(o object.Object) string {
	t, code := in.t, object.AsFunction(in.t, o.Value()).Code(in.t)
	name := ""
	if own, _ := o.Own(t, object.NameName.Key(t)); own.In(object.StringKinds) {
		name = o.PeekText(t, object.NameName)
	}
	if code.Kind == object.Constructor && strings.HasPrefix(code.Source, "class") {
		text := "[class " + cmp.Or(name, "(anonymous)")
		if parent := o.Parent(); !parent.IsNull() && parent.PeekText(t, object.NameName) != "" {
			text += " extends " + parent.PeekText(t, object.NameName)
		}
		return text + "]"
	}
	kind := cmp.Or(constructorName(t, o), "Function")
	if name == "" {
		return "[" + kind + " (anonymous)]"
	}
	return "[" + kind + ": " + name + "]"
}

// error returns the stack. It adds the cause to the keys, and takes away those that the stack shows.
func (in *inspector) error(f *form, o object.Object) string {
	t := in.t
	text := Headline(t, o)
	if stack := o.Stack(t); stack.In(object.StringKinds) && object.StringLength(t, stack) > 0 {
		text = Primitive(t, stack)
	}
	text = withClass(text, o.PeekText(t, object.NameName), constructorName(t, o))
	f.keys = slices.DeleteFunc(f.keys, func(key object.Key) bool {
		v, _ := o.Own(t, key)
		return (key.Is(t, object.NameName) || key.Is(t, object.NameMessage) || key.Is(t, object.NameStack)) &&
			v.In(object.StringKinds) && strings.Contains(text, Primitive(t, v))
	})
	for _, name := range [...]string{"cause", "errors"} {
		if v, a := o.Own(t, object.NamedKey(t, name)); !v.Is(lang.KindAbsent) && a&object.Hidden != 0 {
			f.keys = append(f.keys, object.NamedKey(t, name))
		}
	}
	if !strings.Contains(text, "\n    at ") {
		text = "[" + text + "]"
	}
	return strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", in.indentation()))
}

// withClass has a stack that starts with the name of its error show the class too.
func withClass(stack, name, class string) string {
	rest, ok := strings.CutPrefix(stack, name)
	switch {
	case !ok || !strings.HasSuffix(name, "Error") || class == "" || rest != "" && rest[0] != ':' && rest[0] != '\n':
		return stack
	case strings.Contains(class, name):
		return class + rest
	}
	return class + " [" + name + "]" + rest
}

// HasOwnText reports whether a script has written the toString of o.
func HasOwnText(t *lang.Thread, o object.Object) bool {
	method := o.Peek(t, object.NameToString)
	return method.Is(lang.KindMethod) && object.AsFunction(t, method).Code(t).Source != ""
}

// Headline returns the name and the message that an error stores.
func Headline(t *lang.Thread, o object.Object) string {
	text := cmp.Or(o.PeekText(t, object.NameName), "Error")
	if message := o.Peek(t, object.NameMessage); message.In(object.StringKinds) && object.StringLength(t, message) > 0 {
		text += ": " + Primitive(t, message)
	}
	return text
}

func (in *inspector) promise(o object.Object) string {
	switch state, v := async.Inspect(in.t, o.Self()); state {
	case async.Pending:
		return "<pending>"
	case async.Rejected:
		return "<rejected> " + in.value(v)
	default:
		return in.value(v)
	}
}

func (in *inspector) array(f *form, o object.Object) {
	n := o.Length()
	f.open, f.close, f.isList, f.numeric = "[", "]", true, true
	if f.name = in.label(o, "Array", ""); f.name != "Array" {
		f.open = in.label(o, "Array", fmt.Sprintf("(%d)", n)) + " ["
	}
	if n > 0 {
		f.items = func() []string { return in.elements(f, o, n) } //rootcheck:safe as the inspector
	}
}

func (in *inspector) elements(f *form, o object.Object, n int) (items []string) {
	i := 0
	for ; i < n && len(items) < maxItems; i++ {
		v, _ := o.Own(in.t, object.IndexKey(in.t, i))
		if f.numeric = f.numeric && v.In(object.NumberKinds|1<<object.KindBigInt); !v.Is(lang.KindAbsent) {
			items = append(items, in.stored(v))
			continue
		}
		end := min(in.nextIndex(o, i), n)
		items, i = append(items, "<"+plural(end-i, "empty item")+">"), end-1
	}
	return withRest(items, n-i)
}

// nextIndex returns the least index above i that o stores.
func (in *inspector) nextIndex(o object.Object, i int) int {
	for next := i + 1; next < o.Elements().Len(); next++ {
		if in.t.Charge(1); !o.Element(next).Is(lang.KindAbsent) {
			return next
		}
	}
	if o.Has(object.Sparse) {
		for _, raw := range o.StoredKeys(in.t, 0).Slice() {
			if key := (object.Key{Raw: raw}); key.IsIndex() && key.Index() > i {
				return key.Index()
			}
		}
	}
	return math.MaxInt
}

func withRest(items []string, rest int) []string {
	if rest > 0 {
		return append(items, "... "+plural(rest, "more item"))
	}
	return items
}

func (in *inspector) collection(f *form, c object.Collection) {
	if f.open = in.label(c.Object, "Object", fmt.Sprintf("(%d)", c.Len())) + " {"; c.Len() == 0 {
		return
	}
	//rootcheck:safe as the inspector
	f.items = func() (items []string) {
		for key, v := range c.Entries {
			if len(items) == maxItems {
				break
			}
			if items = append(items, in.value(key)); c.Class() == object.ClassMap {
				items[len(items)-1] += " => " + in.value(v)
			}
		}
		return withRest(items, c.Len()-len(items))
	}
}

// cursor shows what the iterator of a Map or a Set has yet to yield, by way of a copy.
func (in *inspector) cursor(f *form, o object.Object) {
	t := in.t
	copied := object.Cursor{Object: object.New(t, o.Class(), o.Parent(), o.Reserved(0), o.Reserved(1), o.Reserved(2), o.Reserved(3))}
	if f.name = o.PeekText(t, object.SymbolToStringTag); object.Yields(o.Reserved(3).Small()) == object.Entries {
		f.name = strings.Replace(f.name, "Iterator", "Entries", 1)
	}
	f.open = "[" + f.name + "] {"
	//rootcheck:safe as the inspector
	f.items = func() (items []string) {
		for v := copied.Next(t); !v.Is(lang.KindAbsent); v = copied.Next(t) {
			if len(items) == maxItems {
				return append(items, "... more items")
			}
			items = append(items, in.value(v))
		}
		return items
	}
}

func (in *inspector) typedArray(f *form, view object.View) {
	n, ty := view.Len(), view.Type()
	f.open = in.label(view.Object, buffers.TypeName(ty), fmt.Sprintf("(%d)", n)) + " ["
	if f.close, f.isList, f.numeric = "]", true, true; n == 0 {
		return
	}
	//rootcheck:safe as the inspector
	f.items = func() (items []string) {
		for i := range min(n, maxItems) {
			switch bits := view.Bits(ty, i); ty {
			case object.BigInt64Scalar:
				items = append(items, big.NewInt(int64(bits)).String()+"n")
			case object.BigUint64Scalar:
				items = append(items, new(big.Int).SetUint64(bits).String()+"n")
			default:
				items = append(items, in.value(ty.Decode(bits)))
			}
		}
		return withRest(items, n-len(items))
	}
}

func bufferItems(b object.Buffer) []string {
	if b.IsDetached() {
		return []string{"(detached)", "byteLength: 0"}
	}
	shown := min(b.Len(), maxItems)
	contents := fmt.Sprintf("% x", b.Contents()[:shown])
	if shown < b.Len() {
		contents += " ... " + plural(b.Len()-shown, "more byte")
	}
	return []string{"[Uint8Contents]: <" + contents + ">", fmt.Sprint("byteLength: ", b.Len())}
}

func (in *inspector) viewItems(view object.View) []string {
	return []string{fmt.Sprint("byteLength: ", view.Len()), fmt.Sprint("byteOffset: ", view.Offset()), "buffer: " + in.value(view.Buffer().Self())}
}
