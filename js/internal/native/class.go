package native

import (
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
)

// A Class is a constructor with its prototype.
type Class struct {
	Constructor Member
	// Prototype is made as an ordinary object, unless it has been set. Zero is none.
	Prototype object.Intrinsic
	// Parent, unless zero, is the constructor that this one extends.
	Parent           object.Intrinsic
	Statics, Methods []Member
	// Unnamed keeps the constructor out of the global object.
	Unnamed bool
}

// Install makes c in the realm of t.
func (c *Class) Install(t *lang.Thread) {
	constructor := c.Constructor.Make(t)
	statics, inherited := object.AsObject(t, constructor), object.ObjectPrototype.Object(t)
	if c.Parent != 0 {
		statics.SetLink(c.Parent.Object(t).Object)
		inherited = object.AsObject(t, c.Parent.Object(t).Peek(t, object.NamePrototype))
	}
	if c.Prototype != 0 {
		if c.Prototype.Value(t).IsNil() {
			c.Prototype.Set(t, object.New(t, object.ClassObject, inherited).Self())
		}
		statics.PutName(t, object.NamePrototype, c.Prototype.Value(t), object.Constant)
		c.Prototype.Object(t).PutName(t, object.NameConstructor, constructor, object.Hidden)
		//rootcheck:safe making a member is no safepoint
		Install(t, c.Prototype.Object(t), c.Methods...)
	}
	//rootcheck:safe making a member is no safepoint
	if Install(t, statics, c.Statics...); !c.Unnamed {
		SetGlobal(t, c.Constructor.name, constructor)
	}
}

// Namespace makes a global object such as Math, with the given members.
func Namespace(t *lang.Thread, name string, members ...Member) object.Object {
	o := object.NewPlain(t, 0)
	Install(t, o, members...) //rootcheck:safe making a member is no safepoint
	SetGlobal(t, name, o.Self())
	return o
}

// SetGlobal gives the global object a property as the built-in ones are.
func SetGlobal(t *lang.Thread, name string, v lang.Value) {
	object.Global.Object(t).Put(t, keyOf(t, name), v, object.Hidden)
}

// InstallIterator makes the prototype of a kind of iterator.
func InstallIterator(t *lang.Thread, prototype object.Intrinsic, members ...Member) {
	prototype.Set(t, object.New(t, object.ClassObject, object.IteratorPrototype.Object(t)).Self())
	Install(t, prototype.Object(t), members...)
}
