package hostvalue

import (
	"context"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/porcini-vm/porcini/lang"
)

var (
	errorType   = reflect.TypeFor[error]()
	contextType = reflect.TypeFor[context.Context]()
	timeType    = reflect.TypeFor[time.Time]()
	bigIntType  = reflect.TypeFor[*big.Int]()
	markerType  = reflect.TypeFor[Marker]()
)

// A plan is what a proxy needs to know of the type of its Go value. All contexts share it.
type plan struct {
	id  int
	typ reflect.Type
	// kind is that of the value or, if it is indirect, of what it points to.
	kind     reflect.Kind
	indirect bool
	// wrapped says that this is the Embedder's type of guest values.
	wrapped bool
	// yields is 1 for an iter.Seq and 2 for an iter.Seq2.
	yields  int
	members map[string]*member
	fields  []*member
	// function is the root that calls values of a func type.
	function func() *lang.Root
}

// A member is an exported field or method.
type member struct {
	id    Member
	name  string
	index []int             // of a field
	bound func() *lang.Root // of a method
}

// A Member stands for a field or a method of one Go type, in an inline cache.
type Member int

// A registry numbers things, so that guest objects can name them. Reading it takes no lock.
type registry[T any] struct{ items atomic.Pointer[[]T] }

func (r *registry[T]) at(id int) T { return (*r.items.Load())[id] }

// add needs the lock planning.
func (r *registry[T]) add(x T) int {
	var items []T
	if old := r.items.Load(); old != nil {
		items = *old
	}
	items = append(items, x)
	r.items.Store(&items)
	return len(items) - 1
}

var (
	planning    sync.Mutex
	plansByType sync.Map
	allPlans    registry[*plan]
	allMembers  registry[*member]
)

// isSpecial returns 1 for the types that a language may have one of its own for, and otherwise 0.
func (p *plan) isSpecial() int {
	if p.typ == timeType || p.typ == bigIntType || p.typ == reflect.TypeFor[*Future]() {
		return 1
	}
	return 0
}

func planOf(typ reflect.Type) *plan {
	if p, ok := plansByType.Load(typ); ok {
		return p.(*plan)
	}
	planning.Lock()
	defer planning.Unlock()
	p, ok := plansByType.Load(typ)
	if !ok {
		p = newPlan(typ)
		plansByType.Store(typ, p)
	}
	return p.(*plan)
}

func newPlan(typ reflect.Type) *plan {
	p, target := &plan{typ: typ, members: map[string]*member{}, yields: yieldsOf(typ)}, typ
	if p.indirect = typ.Kind() == reflect.Pointer; p.indirect {
		target = typ.Elem()
	}
	switch p.kind = target.Kind(); p.kind {
	case reflect.Struct:
		p.wrapped = target.NumField() > 0 && target.Field(0).Type == markerType
		p.addFields(target)
	case reflect.Func:
		p.function = sync.OnceValue(func() *lang.Root { return newFunction(typ) })
	}
	methods := typ.NumMethod()
	if typ == reflect.TypeFor[*Future]() {
		methods = 0 // Only the host settles one.
	}
	for i := range methods {
		m := typ.Method(i)
		p.add(&member{name: m.Name, bound: sync.OnceValue(func() *lang.Root { return newMethod(m) })})
	}
	p.id = allPlans.add(p)
	return p
}

// addFields adds the fields that Go code can select, under the names that their tags give.
func (p *plan) addFields(typ reflect.Type) {
	var hidden [][]int
	for _, f := range reflect.VisibleFields(typ) {
		within := func(outer []int) bool { return len(f.Index) > len(outer) && slices.Equal(f.Index[:len(outer)], outer) }
		name := f.Tag.Get("porcini")
		if name == "-" {
			hidden = append(hidden, f.Index)
			continue
		} else if name == "" {
			name = f.Name
		}
		if m := (&member{name: name, index: f.Index}); f.IsExported() && !slices.ContainsFunc(hidden, within) && p.add(m) {
			p.fields = append(p.fields, m)
		}
	}
}

func (p *plan) add(m *member) bool {
	if p.members[m.name] != nil {
		return false
	}
	m.id, p.members[m.name] = Member(allMembers.add(m)), m
	return true
}

// fieldLike returns the field with the name or, failing that, with that name in another case.
func (p *plan) fieldLike(name string) *member {
	if m := p.members[name]; m != nil && m.index != nil {
		return m
	}
	if i := slices.IndexFunc(p.fields, func(m *member) bool { return strings.EqualFold(m.name, name) }); i >= 0 {
		return p.fields[i]
	}
	return nil
}

// of returns the field m of the struct s. It is invalid if a nil pointer embeds it.
func (m *member) of(s reflect.Value) reflect.Value {
	if len(m.index) == 1 {
		return s.Field(m.index[0])
	}
	field, _ := s.FieldByIndexErr(m.index)
	return field
}

// madeIn is of, but makes the structs that embed the field where it can.
func (m *member) madeIn(s reflect.Value) reflect.Value {
	for _, i := range m.index {
		if s.Kind() == reflect.Pointer {
			if s.IsNil() && !s.CanSet() {
				return reflect.Value{}
			} else if s.IsNil() {
				s.Set(reflect.New(s.Type().Elem()))
			}
			s = s.Elem()
		}
		s = s.Field(i)
	}
	return s
}

func yieldsOf(typ reflect.Type) int {
	switch {
	case typ.Kind() != reflect.Func:
		return 0
	case typ.CanSeq2():
		return 2
	case typ.CanSeq() && typ.In(0).NumIn() == 1:
		return 1
	}
	return 0
}

func isBytes(typ reflect.Type) bool {
	return typ.Kind() == reflect.Slice && typ.Elem().Kind() == reflect.Uint8
}
