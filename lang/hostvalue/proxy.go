package hostvalue

import (
	"fmt"
	"reflect"
	"time"

	"github.com/porcini-vm/porcini/lang"
)

// A Proxy is a guest object that stands for a Go value. Its methods that return an error leave throwing to the language.
// Those that take its seat count elements from its IndexBase, and return what Bridge.Import would.
type Proxy struct{ lang.Ref }

// The fields of a proxy. A Host with another number of them is none.
const (
	// The first is nil, for a language that takes every Host to have a class.
	_ = iota
	planField
	// cursorField has the traversal in progress of a sequence.
	cursorField
	proxyFields
)

// AsProxy returns the proxy that v is, if it is one.
func AsProxy(t *lang.Thread, v lang.Value) (Proxy, bool) {
	if !v.Is(lang.KindHost) {
		return Proxy{t.Null()}, false
	}
	return Proxy{t.Follow(v)}, lang.Host{Ref: t.Follow(v)}.Fields() == proxyFields
}

// GoValue returns the Go value that v stands for, if it is a proxy, a Go function or what Guest.Unwrap knows.
func GoValue(t *lang.Thread, v lang.Value) (any, bool) {
	if p, ok := AsProxy(t, v); ok {
		return p.Go(t), true
	}
	if v.In(lang.LanguageKinds) {
		x := Of(t).Owner(v).Unwrap(t, v)
		return x, x != nil
	}
	if v.Is(lang.KindFunction) {
		f := lang.Function{Ref: t.Follow(v)}
		if s, ok := f.Root(t).Data.(*signature); ok && !s.method.IsValid() {
			return captured(t, f), true
		}
	}
	return nil, false
}

// Go returns the Go value.
func (p Proxy) Go(t *lang.Thread) any { return lang.Host{Ref: p.Ref}.Get(t) }

// Type returns a number that proxies share if their Go values have the same type.
func (p Proxy) Type() lang.Value { return lang.Host{Ref: p.Ref}.FixedField(planField) }

func (p Proxy) plan() *plan { return allPlans.at(p.Type().Small() >> 1) }

// IsSpecial reports whether p is a time.Time, a *big.Int or a *Future, for which a language may have a type of its own.
func (p Proxy) IsSpecial() bool { return p.Type().Small()&1 != 0 }

func (p Proxy) value() lang.Value { return p.Box(lang.KindHost) }

// target returns the struct or container. It is invalid for an error that is a nil pointer.
func (p Proxy) target(t *lang.Thread) reflect.Value {
	return reflect.Indirect(reflect.ValueOf(p.Go(t)))
}

func (p *plan) targetType() reflect.Type {
	if p.indirect {
		return p.typ.Elem()
	}
	return p.typ
}

func (p *plan) isList() bool { return p.kind == reflect.Slice || p.kind == reflect.Array }

// Capabilities says what p supports.
func (p Proxy) Capabilities() Capabilities {
	switch plan := p.plan(); {
	case plan.isList():
		return Members | Elements | Iterable | List
	case plan.kind == reflect.Map, plan.kind == reflect.Struct, plan.yields > 0:
		return Members | Iterable
	}
	return Members
}

// Member returns the field or method with the name, for Read and Write. A map has none that can be cached, as its keys come first.
func (p Proxy) Member(name lang.String) (Member, bool) {
	if m := p.plan().members[name.View()]; m != nil && p.plan().kind != reflect.Map {
		return m.id, true
	}
	return 0, false
}

// Read returns the member m of p's type, or NoValues where only Get can tell.
//
//porcini:leaf
func (p Proxy) Read(t *lang.Thread, m Member, seat int) lang.Value {
	return orNoValues(p.read(Of(t).importFor(seat), allMembers.at(int(m))))
}

func orNoValues(v lang.Value, err error) lang.Value {
	if err != nil {
		return lang.NoValues()
	}
	return v
}

func (p Proxy) read(b importer, m *member) (lang.Value, error) {
	if m.bound != nil {
		return b.t.NewFunction(m.bound(), p.value()).Value(), nil
	}
	s := p.target(b.t)
	if !s.IsValid() {
		return lang.Nil(), nil
	}
	return b.importValue(m.of(s))
}

// HasOnlyNames reports whether p is a map whose keys are strings.
func (p Proxy) HasOnlyNames() bool {
	typ := p.plan().targetType()
	return typ.Kind() == reflect.Map && typ.Key().Kind() == reflect.String
}

// IsContainer reports whether p is a map, a slice or an array.
func (p Proxy) IsContainer() bool { return p.plan().kind == reflect.Map || p.plan().isList() }

// Item is Get as a leaf, for a container and a key that is a string or a small integer. It returns NoValues where only Get can tell.
//
//porcini:leaf
func (p Proxy) Item(t *lang.Thread, key lang.Value, seat int) lang.Value {
	if !p.IsContainer() || !key.Is(lang.KindString) && !key.Is(lang.KindSmall) {
		return lang.NoValues()
	}
	return orNoValues(p.Get(t, key, seat))
}

// Get returns an element, an entry, a field or a method that is bound to p. It is nil if there is none.
func (p Proxy) Get(t *lang.Thread, key lang.Value, seat int) (lang.Value, error) {
	b, plan := Of(t).importFor(seat), p.plan()
	if plan == objectPlan && key.Is(lang.KindString) {
		if x, ok := p.Go(t).(map[string]any)[lang.String{Ref: t.Follow(key)}.View()]; ok {
			return b.importAny(x)
		}
		return lang.Nil(), nil
	}
	if item := p.item(b.Bridge, plan, key, b.guest.IndexBase()); item.IsValid() {
		return b.importValue(item)
	}
	if key.Is(lang.KindString) {
		if m := plan.members[lang.String{Ref: t.Follow(key)}.View()]; m != nil {
			return p.read(b, m)
		}
	}
	return lang.Nil(), nil
}

func (p Proxy) item(b *Bridge, plan *plan, key lang.Value, base int) reflect.Value {
	switch container := p.target(b.t); {
	case !container.IsValid():
	case plan.isList():
		if i, ok := b.index(key, base); ok && i < container.Len() {
			return container.Index(i)
		}
	case plan.kind == reflect.Map:
		if k, ok := b.lookupKey(container.Type().Key(), key); ok {
			return container.MapIndex(k)
		}
	}
	return reflect.Value{}
}

// Has reports whether key is that of an element, an entry or a field of p, or, with methods, of a method.
func (p Proxy) Has(t *lang.Thread, key lang.Value, seat int, methods bool) bool {
	b, plan := Of(t), p.plan()
	if p.item(b, plan, key, b.guests[seat].IndexBase()).IsValid() {
		return true
	}
	if !key.Is(lang.KindString) {
		return false
	}
	m := plan.members[lang.String{Ref: t.Follow(key)}.View()]
	return m != nil && (methods || m.index != nil)
}

// index returns the position, from zero, that key stands for.
func (b *Bridge) index(key lang.Value, base int) (int, bool) {
	i, ok := exactInt(b.t, key)
	return int(i) - base, ok && i >= int64(base)
}

// lookupKey returns key as a typ that must not be kept.
func (b *Bridge) lookupKey(typ reflect.Type, key lang.Value) (reflect.Value, bool) {
	k := reflect.New(typ).Elem()
	if !key.Is(lang.KindString) {
		return k, (&exporter{Bridge: b}).exportKey(k, key) == nil
	}
	name := lang.String{Ref: b.t.Follow(key)}.View()
	if typ.Kind() == reflect.String {
		k.SetString(name)
		return k, true
	}
	return k, assign(k, reflect.ValueOf(name))
}

// Len returns the number of elements or entries of a container, and otherwise -1.
//
//porcini:leaf
func (p Proxy) Len(t *lang.Thread) int {
	if container := p.target(t); p.IsContainer() && container.IsValid() {
		return container.Len()
	}
	return -1
}

// Equal reports whether p and other stand for the same Go object, or for equal values.
func (p Proxy) Equal(t *lang.Thread, other Proxy) bool {
	if order, ok := p.Compare(t, other); ok {
		return order == 0
	}
	x, y := p.target(t), other.target(t)
	switch {
	case !x.IsValid() || !y.IsValid() || x.Type() != y.Type():
		return false
	case x.CanAddr() && y.CanAddr() && x.Addr().Equal(y.Addr()):
		return true
	case x.Kind() == reflect.Map || x.Kind() == reflect.Slice:
		return x.UnsafePointer() == y.UnsafePointer() && x.Len() == y.Len()
	}
	return (!x.CanAddr() || !y.CanAddr()) && x.Comparable() && y.Comparable() && x.Equal(y)
}

// Compare orders two times. No other proxies have an order.
func (p Proxy) Compare(t *lang.Thread, other Proxy) (order int, ok bool) {
	x, okX := p.Go(t).(time.Time)
	y, okY := other.Go(t).(time.Time)
	return x.Compare(y), okX && okY
}

// Text returns what the Go value says of itself through Error or String, or else its type. It shows no field.
func (p Proxy) Text(t *lang.Thread) string {
	switch x := p.Go(t).(type) {
	case error, fmt.Stringer:
		return fmt.Sprint(x)
	}
	return p.TypeName()
}

// TypeName returns the name of the Go value's type.
func (p Proxy) TypeName() string { return p.plan().typ.String() }

// DeclaredName returns the bare name of the type of the Go value, or of what that points to. It is empty for a type such as []int.
func (p Proxy) DeclaredName() string { return p.plan().targetType().Name() }
