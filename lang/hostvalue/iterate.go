package hostvalue

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"
	"slices"

	"github.com/porcini-vm/porcini/lang"
)

// Iterate returns a proxy whose Next yields the keys and values of p: elements and fields in
// order, and entries in the order of their keys if these are numbers or strings.
func (p Proxy) Iterate(t *lang.Thread, seat int) (lang.Value, error) {
	b, plan, target := Of(t), p.plan(), p.target(t)
	base, size := b.guests[seat].IndexBase(), 0
	switch {
	case plan.yields > 0:
		return b.cursorProxy(b.pull(target, base), 0), nil
	case !target.IsValid() || p.Capabilities()&Iterable == 0:
		return lang.Nil(), fmt.Errorf("cannot iterate over a %v", plan.typ)
	case plan.kind == reflect.Map:
		size = target.Len() * keyCost
		t.Reserve(size)
	}
	return b.cursorProxy(&cursor{next: b.contentsOf(plan, target, base)}, size), nil
}

// Contents is what a map, a slice, an array or a struct stores, as Iterate has it. It runs no code of the host and reaches no safepoint.
// A value that no guest can have is Absent. The count is -1 for any other p.
func (p Proxy) Contents(t *lang.Thread, seat int) (count int, contents iter.Seq2[lang.Value, lang.Value]) {
	b, plan, target := Of(t).importFor(seat), p.plan(), p.target(t)
	if count = p.Len(t); plan.kind == reflect.Struct && target.IsValid() {
		count = len(plan.fields)
	}
	imported := func(x reflect.Value) lang.Value {
		if v, err := b.importValue(x); err == nil {
			return v
		}
		return lang.Absent()
	}
	return count, func(yield func(key, v lang.Value) bool) {
		if count <= 0 {
			return
		}
		if plan.kind == reflect.Map && !t.Fits(count*keyCost) {
			t.Abort(lang.ErrMemoryLimit)
		}
		next := b.contentsOf(plan, target, b.guest.IndexBase())
		for key, v, ok := next(); ok && yield(imported(key), imported(v)); {
			key, v, ok = next()
		}
	}
}

func (b *Bridge) contentsOf(plan *plan, target reflect.Value, base int) stepper {
	switch {
	case plan.isList():
		return elementsOf(target, base)
	case plan.kind == reflect.Map:
		return b.entriesOf(target)
	}
	return fieldsOf(target, plan.fields)
}

// keyCost is about what a traversal of a map keeps of each key.
const keyCost = 48

func elementsOf(list reflect.Value, base int) stepper {
	i := -1
	return func() (key, v reflect.Value, ok bool) {
		if i++; i >= list.Len() {
			return key, v, false
		}
		return reflect.ValueOf(base + i), list.Index(i), true
	}
}

func fieldsOf(s reflect.Value, fields []*member) stepper {
	return func() (key, v reflect.Value, ok bool) {
		if len(fields) == 0 {
			return key, v, false
		}
		m := fields[0]
		fields = fields[1:]
		return reflect.ValueOf(m.name), m.of(s), true
	}
}

// entriesOf sorts the keys, so that a script does the same each time it runs.
func (b *Bridge) entriesOf(m reflect.Value) stepper {
	keys := make([]reflect.Value, 0, m.Len())
	for entries := m.MapRange(); entries.Next(); b.t.Charge(1) {
		keys = append(keys, entries.Key())
	}
	slices.SortFunc(keys, func(x, y reflect.Value) int {
		b.t.Charge(1)
		return compareKeys(x, y)
	})
	return func() (key, v reflect.Value, ok bool) {
		for len(keys) > 0 && !v.IsValid() {
			key, keys = keys[0], keys[1:]
			v = m.MapIndex(key)
		}
		return key, v, v.IsValid()
	}
}

func compareKeys(x, y reflect.Value) int {
	switch {
	case x.Kind() == reflect.String:
		return cmp.Compare(x.String(), y.String())
	case x.CanInt():
		return cmp.Compare(x.Int(), y.Int())
	case x.CanUint():
		return cmp.Compare(x.Uint(), y.Uint())
	case x.CanFloat():
		return cmp.Compare(x.Float(), y.Float())
	}
	return 0
}
