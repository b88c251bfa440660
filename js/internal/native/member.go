package native

import (
	"strings"

	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/hashtable"
	"github.com/porcini-vm/porcini/lang/shape"
)

// A Member is a property of a built-in object. In its name, @@ starts that of a well-known symbol.
type Member struct {
	name       string
	attributes shape.Attributes
	create     func(t *lang.Thread) lang.Value
	aliases    []string
	intrinsic  object.Intrinsic
}

// functionName returns the name of the function of a Member.
func functionName(name string) string {
	if symbol, ok := strings.CutPrefix(name, "@@"); ok {
		return "[Symbol." + symbol + "]"
	}
	return name
}

// sharedKeys is a table of the names of members, during Together.
var sharedKeys = object.NewIntrinsic()

// Together calls install, whose members share one string for each name. That shrinks the library's image.
func Together(t *lang.Thread, install func()) {
	const names = 640
	sharedKeys.Set(t, hashtable.New(t, names).Box())
	install()
	sharedKeys.Set(t, lang.Nil())
}

func keyOf(t *lang.Thread, name string) object.Key {
	if symbol, ok := strings.CutPrefix(name, "@@"); ok {
		name = object.WellKnown + symbol
	}
	key := t.NewString(name).Value()
	if table := hashtable.Of(t, sharedKeys.Value(t)); !table.IsNull() {
		if e := table.Find(t, key); e != 0 {
			return object.Key{Raw: table.Key(e)}
		}
		sharedKeys.Set(t, table.Put(t, key, key).Box())
	}
	return object.Key{Raw: key}
}

// Value declares a property whose value create makes. That must not reach a safepoint.
func Value(name string, a shape.Attributes, create func(t *lang.Thread) lang.Value) Member {
	return Member{name: name, attributes: a, create: create}
}

// Number declares a constant.
func Number(name string, f float64) Member {
	return Value(name, object.Constant, func(*lang.Thread) lang.Value { return object.Number(f) })
}

// Text declares a property that is a string.
func Text(name string, a shape.Attributes, text string) Member {
	return Value(name, a, func(t *lang.Thread) lang.Value { return object.NewString(t, text) })
}

// Tag declares Symbol.toStringTag.
func Tag(text string) Member { return Text("@@toStringTag", object.ReadOnly|object.Hidden, text) }

func function(name string, root *lang.Root) Member {
	return Value(name, object.Hidden, func(t *lang.Thread) lang.Value { return object.NewFunction(t, root) })
}

// Method declares a function. The operands of its inline operations start with this.
func Method(name string, length int, fn Func, inline ...lang.Opcode) Member {
	return function(name, NewRoot(object.Code{Name: functionName(name), Length: length}, fn, inline...))
}

// Constructor declares a function that new works on. It finds out through Call.NewTarget.
func Constructor(name string, length int, fn Func, inline ...lang.Opcode) Member {
	return function(name, NewRoot(object.Code{Name: name, Length: length, Kind: object.Constructor}, fn, inline...))
}

// Getter declares an accessor without a setter.
func Getter(name string, get Func) Member { return Accessor(name, get, nil) }

// Accessor declares an accessor. Set may be nil.
func Accessor(name string, get, set Func) Member {
	var setter *lang.Root
	if set != nil {
		setter = NewRoot(object.Code{Name: "set " + functionName(name), Length: 1}, set)
	}
	return accessor(name, NewRoot(object.Code{Name: "get " + functionName(name)}, get), setter)
}

func accessor(name string, getter, setter *lang.Root) Member {
	return Value(name, object.Hidden|object.IsAccessor, func(t *lang.Thread) lang.Value {
		set := lang.Nil()
		if setter != nil {
			set = object.NewFunction(t, setter)
		}
		return object.NewAccessor(t, object.NewFunction(t, getter), set).Value()
	})
}

// Species is the getter of Symbol.species.
var Species = Getter("@@species", Call.This)

// With returns m with other attributes.
func (m Member) With(a shape.Attributes) Member {
	m.attributes = a
	return m
}

// Also returns m with further names for the same value.
func (m Member) Also(names ...string) Member {
	m.aliases = names
	return m
}

// As returns m with its value as the given intrinsic.
func (m Member) As(i object.Intrinsic) Member {
	m.intrinsic = i
	return m
}

// Make makes the value of m, and sets its intrinsic.
func (m *Member) Make(t *lang.Thread) lang.Value {
	v := m.create(t)
	if m.intrinsic != 0 {
		m.intrinsic.Set(t, v)
	}
	return v
}

// Install gives o the members, and has it watched, so that machine code takes them as constants.
func Install(t *lang.Thread, o object.Object, members ...Member) {
	keys := len(members)
	for i := range members {
		keys += len(members[i].aliases)
	}
	o.Furnish(t, keys)
	for i := range members {
		m := &members[i]
		v := m.Make(t) //rootcheck:safe making a member is no safepoint
		o.Put(t, keyOf(t, m.name), v, m.attributes)
		for _, alias := range m.aliases {
			o.Put(t, keyOf(t, alias), v, m.attributes)
		}
	}
	o.Trim(t)
	o.Watch(t)
}
