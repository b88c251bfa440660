package inspect

import (
	"cmp"
	"iter"
	"strings"

	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/hostvalue"
)

// foreign shows the type of a value of Go or of another language, and the entries of one that has nothing else.
func (in *inspector) foreign(v lang.Value) *form {
	t, bridge := in.t, hostvalue.Of(in.t)
	if p, ok := hostvalue.AsProxy(t, v); ok {
		return in.goValue(p)
	}
	if object.IsCallable(v) {
		return &form{base: "[Function (foreign)]"}
	}
	f := &form{name: bridge.Owner(v).TypeName(t, v), close: "}"}
	if f.open = f.name + " {"; bridge.Can(v, hostvalue.Copyable) {
		f.items = func() []string { return in.pairs(bridge.Entries(v), -1, in.mapping) }
	}
	return f
}

// goValue shows a slice as an array, and a map or a struct as an object. It shows only the fields that a script can read.
func (in *inspector) goValue(p hostvalue.Proxy) *form {
	count, contents := p.Contents(in.t, object.Seat)
	if count < 0 || count == 0 && !p.IsContainer() {
		return &form{base: "[Go: " + p.TypeName() + "]"}
	}
	f, show := &form{name: "Object", open: "{", close: "}"}, in.mapping
	switch {
	case p.Capabilities()&hostvalue.List != 0:
		f = &form{name: "Array", open: "[", close: "]", isList: true, numeric: true}
		show = func(_, v lang.Value) string {
			f.numeric = f.numeric && v.In(object.NumberKinds)
			return in.imported(v)
		}
	case p.HasOnlyNames() || !p.IsContainer():
		show = in.member
	}
	f.name, f.open = cmp.Or(p.DeclaredName(), f.name), strings.TrimPrefix(p.DeclaredName()+" "+f.open, " ")
	if count > 0 {
		f.items = func() []string { return in.pairs(contents, count, show) }
	}
	return f
}

// pairs shows the first of count entries. It counts them itself if count is negative.
func (in *inspector) pairs(entries iter.Seq2[lang.Value, lang.Value], count int, show func(key, v lang.Value) string) (items []string) {
	seen := 0
	for key, v := range entries {
		in.t.Charge(1)
		if seen++; seen <= maxItems {
			items = append(items, show(key, v))
		} else if count >= 0 {
			break
		}
	}
	return withRest(items, max(count, seen)-len(items))
}

func (in *inspector) mapping(key, v lang.Value) string {
	return in.imported(key) + " => " + in.imported(v)
}

func (in *inspector) member(name, v lang.Value) string {
	return in.key(object.StringKey(in.t, object.Import(in.t, name)), false) + ": " + in.imported(v)
}

// imported shows the common form of a value. It makes no promise of a Future, as the event loop would wait for that.
func (in *inspector) imported(v lang.Value) string {
	if v.Is(lang.KindAbsent) {
		return "<unreadable>"
	}
	if p, ok := hostvalue.AsProxy(in.t, v); ok {
		if _, isFuture := p.Go(in.t).(*hostvalue.Future); isFuture {
			return "[Promise]"
		}
	}
	return in.value(object.Import(in.t, v))
}

// indexOf returns where v is among objects, or -1. Each read of a Go value makes a new proxy.
func (in *inspector) indexOf(objects []lang.Value, v lang.Value) int {
	p, isProxy := hostvalue.AsProxy(in.t, v)
	for i, o := range objects {
		if other, ok := hostvalue.AsProxy(in.t, o); o == v || isProxy && ok && p.Equal(in.t, other) {
			return i
		}
	}
	return -1
}
