package object

import (
	"slices"
	"strings"
	"sync"

	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/shape"
)

// A function is a closure under the tag KindMethod. Its capture 0 is the object with its properties, once it needs one.
//
// Its first argument is this. A constructor that is not Plain gets new.target there, under the tag KindInternal, and makes its own object.

// A FunctionKind says how a function is called, and which properties it starts with.
type FunctionKind uint8

// The kinds of functions. Those from Plain to Constructor are constructors.
const (
	// Method is also an arrow function, an accessor or a built-in that is no constructor.
	Method FunctionKind = iota
	// Plain is an ordinary function that cannot tell whether it is being constructed.
	Plain
	PlainWithTarget
	// Constructor is a class, or a built-in.
	Constructor
	Generator
	Async
	AsyncGenerator
)

// IsConstructor reports whether new works on a function of kind k.
func (k FunctionKind) IsConstructor() bool { return k >= Plain && k <= Constructor }

// Code is the Data of a function's root.
type Code struct {
	// Name and Source are WTF-8. A built-in has no Source.
	Name, Source string
	Length       int
	Kind         FunctionKind
	Strict       bool
	// Class is the name of the class that declares a method.
	Class string
	// Internal functions do not show in stack traces.
	Internal bool
	// Bound marks the built-in code of bound functions.
	Bound bool
}

// The internal slots of a function's object.
const (
	functionSelf = iota
	functionKind
	functionSite // where its instances are made
	functionSlots
)

// A Function is a function of JavaScript.
type Function struct{ lang.Ref }

// Kind makes Function an operand type.
func (Function) Kind() lang.Kind { return lang.KindMethod }

// AsFunction returns the function that v, which has KindMethod or is its Raw form, is.
func AsFunction(t *lang.Thread, v lang.Value) Function { return Function{t.Follow(v)} }

// Value boxes f.
func (f Function) Value() lang.Value { return f.Box(lang.KindMethod) }

// Raw returns f as the framework calls it, with this as its first argument.
func (f Function) Raw() lang.Value { return f.Box(lang.KindFunction) }

// AsTarget returns what a constructor that is not Plain gets in place of this, if f is new.target.
func (f Function) AsTarget() lang.Value { return f.Box(lang.KindInternal) }

// NewTarget returns new.target, or undefined, from the first argument of a constructor that is not Plain.
func NewTarget(t *lang.Thread, first lang.Value) lang.Value {
	if first.Is(lang.KindInternal) {
		return AsFunction(t, first).Value()
	}
	return lang.Nil()
}

// Capture returns captured value i, from 1 on.
func (f Function) Capture(i int) lang.Value { return lang.Function{Ref: f.Ref}.Capture(i) }

// Code returns the description of f.
func (f Function) Code(t *lang.Thread) *Code { return lang.Function{Ref: f.Ref}.Root(t).Data.(*Code) }

// Holder returns the object with the properties of f, or the null Object if f has not needed one.
// Machine code may see a null that is stale, which must only lead it to a slow path.
func (f Function) Holder() Object { return Object{shape.Object{Ref: f.Follow(f.Capture(0))}} }

// CurrentHolder is Holder, but never stale.
func (f Function) CurrentHolder() Object {
	return Object{shape.Object{Ref: f.Follow(f.Load(lang.AliasStorage, lang.Captures))}}
}

// IsBare reports whether f has not needed an object for its properties.
func (f Function) IsBare() bool { return f.CurrentHolder().IsNull() }

// Object returns the object with the properties of f.
func (f Function) Object(t *lang.Thread) Object {
	if o := f.Holder(); !o.IsNull() {
		return o
	}
	code := f.Code(t)
	if code.Bound {
		return f.describeLate(t)
	}
	o := f.NewHolder(t, ClassFunction, code.Kind, functionPrototypes[code.Kind].Object(t))
	o.PutName(t, NameLength, lang.Small(code.Length), ReadOnly|Hidden)
	o.PutName(t, NameName, NewString(t, code.Name), ReadOnly|Hidden)
	switch code.Kind {
	case Plain, PlainWithTarget:
		if !code.Strict {
			// The web expects these not to throw. A caller of null would say that no function has called it.
			o.PutName(t, NameArguments, lang.Null(), Constant)
			o.PutName(t, NameCaller, lang.Nil(), Constant)
		}
		prototype := NewPlain(t, 1)
		prototype.PutName(t, NameConstructor, f.Value(), Hidden)
		o.PutName(t, NamePrototype, prototype.Self(), Hidden|Fixed)
	case Generator:
		o.PutName(t, NamePrototype, New(t, ClassObject, GeneratorPrototype.Object(t)).Self(), Hidden|Fixed)
	case AsyncGenerator:
		o.PutName(t, NamePrototype, New(t, ClassObject, AsyncGeneratorPrototype.Object(t)).Self(), Hidden|Fixed)
	}
	return o
}

// functionPrototypes has the prototype of each kind of function.
var functionPrototypes = [...]Intrinsic{
	Method: FunctionPrototype, Plain: FunctionPrototype, PlainWithTarget: FunctionPrototype, Constructor: FunctionPrototype,
	Generator: GeneratorFunctionPrototype, Async: AsyncFunctionPrototype, AsyncGenerator: AsyncGeneratorFunctionPrototype,
}

// NewHolder gives f, which has none, an object without properties. That is how a bound function or a proxy starts.
func (f Function) NewHolder(t *lang.Thread, c Class, kind FunctionKind, prototype Object) Object {
	room := 3
	if kind.IsConstructor() {
		room = 5
	}
	o := NewWithRoom(t, c, prototype, room, f.Value(), lang.Small(int(kind)))
	f.Store(lang.AliasStorage, lang.Captures, o.Self())
	return o
}

// FunctionKind returns the kind of f.
func (f Function) FunctionKind(t *lang.Thread) FunctionKind {
	if o := f.Holder(); !o.IsNull() {
		return o.FunctionKind()
	}
	if code := f.Code(t); !code.Bound {
		return code.Kind
	}
	return f.Object(t).FunctionKind()
}

// FunctionKind returns the kind of the function whose properties o has.
func (o Object) FunctionKind() FunctionKind { return FunctionKind(o.fixedSlot(functionKind).Small()) }

// Site returns where the instances of the function whose properties o has are made, or null if it has made none.
func (o Object) Site() shape.Site { return shape.Site{Ref: o.Follow(o.fixedSlot(functionSite))} }

// MakeSite is Site, but makes one if need be. A bound function keeps none.
func (o Object) MakeSite(t *lang.Thread) shape.Site {
	site := o.Site()
	if site.IsNull() {
		if site = Shapes.NewSite(t); !IsBound(t, AsFunction(t, o.Value())) {
			o.SetReserved(functionSite, site.Value())
		}
	}
	return site
}

// NewInstance makes an ordinary object at site.
func NewInstance(t *lang.Thread, site shape.Site, prototype Object) Object {
	o := Object{site.NewOfKind(t, KindObject)}
	o.InitLink(prototype.Object)
	return o
}

var statics []*lang.Root

// NewRoot makes the root of a built-in function. Only the initialization of a package may
// call it, so that every process of one executable has the same list of Statics.
func NewRoot(code Code, fn lang.NativeFunc, inline ...lang.Opcode) *lang.Root {
	root := lang.NewNative(code.Name, fn, inline...)
	root.Data = &code
	return Static(root)
}

// Static adds root to Statics, under the same rule.
func Static(root *lang.Root) *lang.Root {
	statics = append(statics, root)
	return root
}

// Statics returns the roots of the whole library. A stored image names them by their index.
func Statics() []*lang.Root { return sortedStatics() }

// sortedStatics is the same in each process, even where a package declares its functions in the order of a map.
var sortedStatics = sync.OnceValue(func() []*lang.Root {
	slices.SortStableFunc(statics, func(a, b *lang.Root) int { return strings.Compare(a.Name, b.Name) })
	return statics
})

var emptyFunction, throwerFunction *lang.Root

func init() {
	emptyFunction = NewRoot(Code{}, func(*lang.Thread, lang.Args) lang.Value { return lang.Nil() })
	throwerFunction = NewRoot(Code{}, func(t *lang.Thread, args lang.Args) lang.Value {
		// Old code reads the caller and the arguments of a sloppy function, which inherits this accessor.
		if f := args.Get(0); f.Is(lang.KindMethod) {
			if code := AsFunction(t, f).Code(t); !code.Strict && (code.Kind == Plain || code.Kind == PlainWithTarget) {
				return lang.Null()
			}
		}
		return Throw(t, TypeError, "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode functions or the arguments objects for calls to them")
	})
}

// NewFunction makes a function of a built-in's root. The given values are its captures from 1 on.
func NewFunction(t *lang.Thread, root *lang.Root, captures ...lang.Value) lang.Value {
	var room [6]lang.Value
	return t.NewFunction(root, append(append(room[:0], lang.Nil()), captures...)...).Box(lang.KindMethod)
}

// SetFunctionName names f after key, with a prefix such as "get " or none.
func SetFunctionName(t *lang.Thread, f Object, key Key, prefix string) {
	var name lang.Value
	switch {
	case !key.IsSymbol(t):
		name = key.Value(t)
	case key.IsPrivate(t):
		name = NewString(t, key.Description(t))
	case key.SymbolKind(t) == BareSymbol:
		name = t.EmptyString().Value()
	default:
		name = Enclosed(t, "[", key.Description(t), "]")
	}
	f.PutName(t, NameName, Concat(t, NewString(t, prefix), name), ReadOnly|Hidden)
}
