// Package object is JavaScript's values: what operations and the library both need.
//
//	object.go, realm.go       objects and their classes; the intrinsics and names that all code shares
//	key.go                    property keys and symbols
//	property.go, element.go   how an object stores its own properties; keys.go lists them, and descriptor.go describes them
//	array.go                  what operations share with the methods of arrays
//	buffer.go, scalar.go      the layout of buffers and their views; the types of their elements
//	growth.go                 how those and ropes grow within the memory limit
//	pieces.go                 how long work lets the host cancel
//	methods.go, ordinary.go   the internal methods, and what they do for ordinary objects; wrapper.go and arguments.go have two kinds that are not
//	access.go, iterate.go     properties and iteration of any value
//	collection.go, cursor.go  the entries of maps and sets, and their iterators
//	function.go, global.go    functions, with call.go, bound.go and instanceof.go; global variables
//	string.go, text.go        strings; encoding.go has their Go forms, builder.go makes them, search.go searches them and collate.go orders them
//	number.go, bigint.go      numbers; numeral.go reads them
//	convert.go, equal.go      conversions and comparisons
//	error.go, foreign.go      errors, with stack.go; the values of Go and of other languages, which crossing.go converts
//
// Whatever can run guest code is a safepoint, after which the caller's values, keys and objects are stale.
// Functions that take no Go-only detour translate to graphs, so that operations use them inline.
package object

import (
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/shape"
)

// The kinds of JavaScript's own objects.
const (
	KindObject = lang.KindLanguage + iota
	KindText
	KindBigInt
	KindAccessor
)

// Sets of kinds.
const (
	StringKinds   lang.KindSet = 1<<lang.KindString | 1<<KindText
	NumberKinds   lang.KindSet = 1<<lang.KindSmall | 1<<lang.KindFloat
	NullishKinds  lang.KindSet = 1<<lang.KindNil | 1<<lang.KindNull
	ForeignKinds  lang.KindSet = 1<<lang.KindObject | 1<<lang.KindFunction | 1<<lang.KindFiber | 1<<lang.KindHost | OtherKinds
	CallableKinds lang.KindSet = 1<<lang.KindMethod | 1<<lang.KindFunction
	ObjectKinds   lang.KindSet = 1<<KindObject | 1<<lang.KindMethod | ForeignKinds

	// OtherKinds are those that other languages may number for themselves.
	OtherKinds = lang.LanguageKinds &^ (1<<(KindAccessor+1) - 1)
)

// The traits of objects. Their Class is in the bits from classShift on.
const (
	NotExtensible shape.Flags = shape.FirstKeyFlag << iota
	// SealedElements and FrozenElements give the attributes of all that Elements holds.
	SealedElements
	FrozenElements
	// FixedLength marks an array whose length is not writable.
	FixedLength
	// Sparse marks a dictionary that may have indexes in its hash table.
	Sparse
	// Exotic objects have internal methods of their own for keys that may be numbers, and Opaque ones for all keys.
	Exotic
	Opaque
	// StandIn marks an object that holds the properties of the value in its slot 0.
	StandIn

	classShift             = 16
	ClassMask  shape.Flags = 0xFF << classShift
)

// Shapes is the family of the shapes of objects.
var Shapes = &shape.Family{Global: globalShapes, Traits: ^(shape.FirstKeyFlag - 1)}

// Seat tells JavaScript from the other languages of a thread.
const Seat = 1

// Kinds are those that JavaScript gives their meaning.
const Kinds lang.KindSet = 1<<KindObject | 1<<KindText | 1<<KindBigInt | 1<<lang.KindMethod | 1<<lang.KindSymbol

// globalShapes is the one index of Thread.SetGlobal that JavaScript uses.
const globalShapes = Seat * lang.NumGlobals

// A Class says which internal slots an object has.
type Class uint8

// The classes.
const (
	ClassObject Class = iota
	ClassArray
	ClassFunction
	ClassProxy
	ClassCallableProxy
	ClassForeign
	ClassNamespace
	ClassArguments
	ClassMappedArguments
	ClassError
	ClassBoolean
	ClassNumber
	ClassString
	ClassSymbol
	ClassBigInt
	ClassDate
	ClassRegExp
	ClassRawJSON
	ClassMap
	ClassSet
	ClassWeakMap
	ClassWeakSet
	ClassWeakRef
	ClassFinalizationRegistry
	ClassArrayBuffer
	ClassSharedArrayBuffer
	ClassTypedArray
	ClassDataView
	ClassPromise
	ClassGenerator
	ClassAsyncGenerator
	ClassArrayIterator
	ClassStringIterator
	ClassMapIterator
	ClassSetIterator
	ClassRegExpIterator
	ClassIteratorHelper
	ClassIteratorWrapper
	ClassDisposableStack
	ClassAsyncDisposableStack
	ClassTextEncoder
	ClassTextDecoder
	ClassTimer

	numClasses
)

// classes has the internal slots and the traits of each class.
var classes = [numClasses]struct {
	slots  int
	traits shape.Flags
}{
	ClassFunction:        {functionSlots, StandIn},
	ClassProxy:           {functionSlots + 2, Exotic | Opaque},
	ClassCallableProxy:   {functionSlots + 2, Exotic | Opaque | StandIn},
	ClassForeign:         {1, Exotic | Opaque | StandIn},
	ClassNamespace:       {2, Exotic | Opaque},
	ClassMappedArguments: {1, Exotic},

	ClassBoolean: {slots: 1}, ClassNumber: {slots: 1}, ClassString: {1, Exotic}, ClassSymbol: {slots: 1}, ClassBigInt: {slots: 1},
	ClassDate: {slots: 1}, ClassError: {slots: errorSlots},

	ClassRegExp: {slots: 2}, ClassRegExpIterator: {slots: 3},

	ClassMap: {slots: 3}, ClassSet: {slots: 3}, ClassWeakMap: {slots: 3}, ClassWeakSet: {slots: 3},
	ClassWeakRef: {slots: 1}, ClassFinalizationRegistry: {slots: 3},
	ClassMapIterator: {slots: 4}, ClassSetIterator: {slots: 4},

	ClassArrayBuffer: {slots: 3}, ClassSharedArrayBuffer: {slots: 3}, ClassTypedArray: {viewSlots, Exotic}, ClassDataView: {slots: viewSlots},
	ClassArrayIterator: {slots: 3}, ClassStringIterator: {slots: 2},

	ClassPromise: {slots: 3}, ClassGenerator: {slots: 2}, ClassAsyncGenerator: {slots: 1},
	ClassIteratorHelper: {slots: 3}, ClassIteratorWrapper: {slots: 2},
	ClassDisposableStack: {slots: 1}, ClassAsyncDisposableStack: {slots: 1},

	ClassTextDecoder: {slots: 2}, ClassTimer: {slots: 2},
}

// Shape returns the shape that objects of c start with.
func (c Class) Shape(t *lang.Thread) shape.Shape {
	return shape.Shape{Ref: t.Follow(Intrinsic(c).Value(t))}
}

// An Object has properties. Its link is its prototype, and its reserved slots are its internal ones.
type Object struct{ shape.Object }

// Kind makes Object an operand type.
func (Object) Kind() lang.Kind { return KindObject }

// Value returns o, or what it stands in for. That of the null Object is null.
func (o Object) Value() lang.Value {
	switch {
	case o.IsNull():
		return lang.Null()
	case o.Has(StandIn):
		return o.Reserved(0)
	}
	return o.Self()
}

// Self boxes o, which stands in for nothing.
func (o Object) Self() lang.Value { return o.Box(KindObject) }

// Has reports whether o has any of the traits.
func (o Object) Has(traits shape.Flags) bool { return o.Shape().Has(traits) }

// Class returns the class of o.
func (o Object) Class() Class { return Class(o.Shape().Flags() >> classShift) }

// fixedSlot is Reserved for an internal slot that never changes, or only from undefined where a stale one leads to a slow path.
func (o Object) fixedSlot(i int) lang.Value { return o.Load(lang.Immutable, shape.SizeFor(i)) }

// Parent returns the prototype of an object that is not Opaque, or the null Object.
func (o Object) Parent() Object { return Object{o.Link()} }

// None returns the null Object.
func None(t *lang.Thread) Object { return Object{shape.Object{Ref: t.Null()}} }

// IsObject reports whether v is no primitive.
func IsObject(v lang.Value) bool { return v.In(ObjectKinds) }

// Of returns the object that v, which has KindObject, refers to.
func Of(t *lang.Thread, v lang.Value) Object { return Object{shape.Object{Ref: t.Follow(v)}} }

// AsObject returns what has the properties of v, for which IsObject holds. Null gives the null Object.
func AsObject(t *lang.Thread, v lang.Value) Object {
	switch {
	case v.Is(KindObject), v.In(NullishKinds):
		return Of(t, v)
	case v.Is(lang.KindMethod):
		return AsFunction(t, v).Object(t)
	}
	return newStandIn(t, v)
}

// OfClass returns v as an object, and whether it is one of class c.
func OfClass(t *lang.Thread, v lang.Value, c Class) (Object, bool) {
	return Of(t, v), v.Is(KindObject) && Of(t, v).Class() == c
}

// Allocate makes an object of shape s with the given number of slots. The caller gives each slot that s uses a value with InitProperty.
func Allocate(t *lang.Thread, s shape.Shape, prototype Object, slots int) Object {
	o := Object{shape.NewOfKind(t, KindObject, s, slots)}
	o.InitLink(prototype.Object)
	return o
}

// New makes an object of class c. Its first internal slots get the given values, and the others undefined.
func New(t *lang.Thread, c Class, prototype Object, internals ...lang.Value) Object {
	return NewWithRoom(t, c, prototype, 0, internals...)
}

// NewWithRoom is New, with room in the object for some properties.
func NewWithRoom(t *lang.Thread, c Class, prototype Object, properties int, internals ...lang.Value) Object {
	o := Allocate(t, c.Shape(t), prototype, classes[c].slots+properties)
	for i := range classes[c].slots {
		o.InitProperty(i, lang.Nil())
	}
	for i, v := range internals[:min(len(internals), classes[c].slots)] {
		o.InitProperty(i, v)
	}
	return o
}

// NewPlain makes what {} does, with room for some properties.
func NewPlain(t *lang.Thread, properties int) Object {
	return Allocate(t, ClassObject.Shape(t), ObjectPrototype.Object(t), min(properties, shape.MaxProperties))
}

func (o Object) addTraits(t *lang.Thread, traits shape.Flags) {
	if flags := o.Shape().Flags(); flags&traits != traits {
		Shapes.Recast(t, o.Object, flags&Shapes.Traits|traits, nil)
	}
}

// A Held is an object that survives safepoints. It is released as a lang.Kept is.
type Held struct {
	lang.Kept
	t *lang.Thread
}

// Hold roots o.
func Hold(t *lang.Thread, o Object) Held { return Held{t.Keep(o.Self()), t} }

// Object returns the object, wherever it is now.
func (h Held) Object() Object { return Of(h.t, h.Get()) }

// Value is Object().Value().
func (h Held) Value() lang.Value { return h.Object().Value() }

// Done releases h and all that was kept after it, and returns the object.
func (h Held) Done() Object { return Of(h.t, h.Release()) }
