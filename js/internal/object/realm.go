package object

import (
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/hashtable"
	"github.com/porcini-vm/porcini/lang/shape"
)

// The realm is one pinned array, the anchor of KindObject: the first shape of each class, the
// intrinsics and the names. Operations can use those that are constants here.

// An Intrinsic names a value of the realm, which never changes once a script runs.
type Intrinsic int

// The intrinsics that operations and this package need.
const (
	ObjectPrototype = Intrinsic(numClasses) + iota
	FunctionPrototype
	ArrayPrototype
	BooleanPrototype
	NumberPrototype
	StringPrototype
	SymbolPrototype
	BigIntPrototype
	RegExpPrototype
	MapPrototype
	SetPrototype
	PromisePrototype
	IteratorPrototype
	ArrayIteratorPrototype
	AsyncIteratorPrototype
	GeneratorPrototype
	AsyncGeneratorPrototype
	GeneratorFunctionPrototype
	AsyncFunctionPrototype
	AsyncGeneratorFunctionPrototype

	// These stand for the kinds of errors too.
	Error
	EvalError
	RangeError
	ReferenceError
	SyntaxError
	TypeError
	URIError

	// Global is the global object, and Lexicals has a cell for each top-level let, const and class.
	Global
	Lexicals
	// PlainElements is the assumption that strings, and arrays with ArrayPrototype, inherit no elements and no negative keys.
	PlainElements
	// Thrower is the accessor that throws for the callee of strict arguments.
	Thrower
	// The shapes of arguments objects, and of the results of iterators.
	ArgumentsShape
	StrictArgumentsShape
	MappedArgumentsShape
	ResultShape
	// The library sets these to functions that call a trap of the proxy that is their this, with a key and for set a value.
	// The last throws if the trap refuses.
	CallGetTrap
	CallSetTrap
	CallSetTrapStrictly
	// The library sets these: Array, Array.prototype.values, the next of its iterators, Function.prototype[Symbol.hasInstance] and eval.
	ArrayConstructor
	ArrayValues
	ArrayIteratorNext
	HasInstance
	Eval
	// It sets these too: the shapes of a RegExp and of what exec returns, the assumption that the methods
	// of RegExp are as they were built, and an array that describes the last match.
	RegExpShape
	MatchShape
	PlainRegExps
	LastMatch
	// RandomState is the generator of Math.random.
	RandomState
	// And these: the assumptions that arrays derive, spread and iterate as they were built to, and that
	// dates convert so; Date.prototype; and the accessor of a typed array's length.
	PristineArrays
	PristineDates
	DatePrototype
	TypedArrayLength

	lastSymbol
	// furnishedNotes is the table that the notes of each Furnished object start as.
	furnishedNotes

	numIntrinsics
)

// A Name is a property key of the realm.
type Name int

// The names that operations and this package need.
const (
	NameLength = Name(numIntrinsics) + iota
	NameName
	NamePrototype
	NameConstructor
	NameCallee
	NameCaller
	NameArguments
	NameMessage
	NameStack
	NameStackTraceLimit
	NameValue
	NameDone
	NameNext
	NameReturn
	NameGet
	NameSet
	NameWritable
	NameEnumerable
	NameConfigurable
	NameToString
	NameValueOf
	NameDefault
	NameNull
	NameTrue
	NameFalse

	// These are in the order of Type.
	NameUndefined
	NameObject
	NameBoolean
	NameNumber
	NameString
	NameSymbol
	NameBigInt
	NameFunction

	// These are what Object.prototype.toString returns most often.
	TagObject
	TagArray
	TagFunction
	TagString
	TagNumber
	TagBoolean
	TagUndefined
	TagNull

	SymbolAsyncDispose
	SymbolAsyncIterator
	SymbolDispose
	SymbolHasInstance
	SymbolIsConcatSpreadable
	SymbolIterator
	SymbolMatch
	SymbolMatchAll
	SymbolReplace
	SymbolSearch
	SymbolSpecies
	SymbolSplit
	SymbolToPrimitive
	SymbolToStringTag
	SymbolUnscopables
)

// WellKnown starts the key of a well-known symbol, whose name in Symbol follows.
const WellKnown = "\xffwSymbol."

// names has the text of each place in the realm from NameLength on. That of a registered intrinsic is empty.
var names = []string{
	"length", "name", "prototype", "constructor", "callee", "caller", "arguments",
	"message", "stack", "stackTraceLimit", "value", "done", "next", "return",
	"get", "set", "writable", "enumerable", "configurable", "toString", "valueOf", "default", "null", "true", "false",
	"undefined", "object", "boolean", "number", "string", "symbol", "bigint", "function",
	"[object Object]", "[object Array]", "[object Function]", "[object String]", "[object Number]", "[object Boolean]", "[object Undefined]", "[object Null]",
	WellKnown + "asyncDispose", WellKnown + "asyncIterator", WellKnown + "dispose", WellKnown + "hasInstance",
	WellKnown + "isConcatSpreadable", WellKnown + "iterator", WellKnown + "match", WellKnown + "matchAll", WellKnown + "replace",
	WellKnown + "search", WellKnown + "species", WellKnown + "split", WellKnown + "toPrimitive", WellKnown + "toStringTag",
	WellKnown + "unscopables",
}

// NewName adds a name, which is ASCII and no index. Only the initialization of a package may call it.
func NewName(text string) Name {
	names = append(names, text)
	return NameLength + Name(len(names)-1)
}

// NewIntrinsic adds an intrinsic. Only the initialization of a package may call it.
func NewIntrinsic() Intrinsic { return Intrinsic(NewName("")) }

// Value returns i.
func (i Intrinsic) Value(t *lang.Thread) lang.Value {
	return t.Anchor(KindObject).Load(lang.Immutable, i.offset())
}

func (i Intrinsic) offset() int { return (1 + int(i)) * lang.Word }

// Object returns what has the properties of i.
func (i Intrinsic) Object(t *lang.Thread) Object {
	v := i.Value(t)
	if v.Is(lang.KindMethod) {
		return AsFunction(t, v).Holder()
	}
	return Of(t, v)
}

// Shape returns i, which is a shape.
func (i Intrinsic) Shape(t *lang.Thread) shape.Shape { return shape.Shape{Ref: t.Follow(i.Value(t))} }

// Set gives i its value.
func (i Intrinsic) Set(t *lang.Thread, v lang.Value) {
	if v.Is(lang.KindMethod) {
		AsFunction(t, v).Object(t)
	}
	t.Anchor(KindObject).Store(lang.Immutable, i.offset(), v)
}

// Key returns n as a key.
func (n Name) Key(t *lang.Thread) Key { return Key{Intrinsic(n).Value(t)} }

// String returns n as a string, which for a symbol is that of its key.
func (n Name) String(t *lang.Thread) lang.String { return n.Key(t).Name(t) }

// Value returns n, which is no symbol, as a string value.
func (n Name) Value(t *lang.Thread) lang.Value { return Intrinsic(n).Value(t) }

// Text returns the bytes of the key.
func (n Name) Text() string { return names[n-NameLength] }

// hasPlainElements reports whether an array with ArrayPrototype is known to inherit no elements.
func hasPlainElements(t *lang.Thread) bool { return PlainElements.Holds(t) }

// Holds reports whether i, which is an assumption, does.
func (i Intrinsic) Holds(t *lang.Thread) bool {
	return lang.Assumption{Ref: t.Follow(i.Value(t))}.Holds()
}

// Watch makes r rely on what the watched object i has for the names, or lacks.
func (i Intrinsic) Watch(t *lang.Thread, r *shape.Reliance, names ...Name) {
	for _, name := range names {
		unchanged, _ := i.Object(t).WatchKey(t, name.String(t))
		r.Add(t, unchanged)
	}
}

// helpers has what DefineHelper was given.
var helpers = map[string]func(*lang.Thread) lang.Value{}

// DefineHelper gives bytecode a value under a name. Get must not reach a safepoint. Only the initialization of a package may call it.
func DefineHelper(name string, get func(t *lang.Thread) lang.Value) {
	if helpers[name] != nil {
		panic("js: the helper " + name + " is defined twice")
	}
	helpers[name] = get
}

// Helper returns what DefineHelper was given, or nil.
func Helper(name string) func(*lang.Thread) lang.Value { return helpers[name] }

// parents has the prototypes that are ordinary objects, each after its own.
var parents = [][2]Intrinsic{
	{SymbolPrototype, ObjectPrototype}, {BigIntPrototype, ObjectPrototype}, {RegExpPrototype, ObjectPrototype},
	{MapPrototype, ObjectPrototype}, {SetPrototype, ObjectPrototype}, {PromisePrototype, ObjectPrototype},
	{IteratorPrototype, ObjectPrototype}, {ArrayIteratorPrototype, IteratorPrototype}, {GeneratorPrototype, IteratorPrototype},
	{AsyncIteratorPrototype, ObjectPrototype}, {AsyncGeneratorPrototype, AsyncIteratorPrototype},
	{GeneratorFunctionPrototype, FunctionPrototype}, {AsyncFunctionPrototype, FunctionPrototype},
	{AsyncGeneratorFunctionPrototype, FunctionPrototype},
	{Error, ObjectPrototype}, {EvalError, Error}, {RangeError, Error}, {ReferenceError, Error}, {SyntaxError, Error},
	{TypeError, Error}, {URIError, Error}, {Global, ObjectPrototype},
}

// Init makes the realm of t. Its prototypes are there, and have no methods yet.
func Init(t *lang.Thread) {
	Shapes.Init(t)
	t.SetAnchor(KindObject, t.NewPinned(lang.KindInternal, int(NameLength)+len(names)))
	for c, info := range classes {
		Intrinsic(c).Set(t, Shapes.First(t, shape.Flags(c)<<classShift|info.traits, info.slots).Value())
	}
	for i, text := range names {
		if text != "" {
			s := t.NewString(text)
			s.Hash()
			Intrinsic(NameLength+Name(i)).Set(t, s.Value())
		}
	}
	lastSymbol.Set(t, lang.Small(0))
	furnishedNotes.Set(t, hashtable.NewTight(t, 1).Put(t, lang.Bool(true), lang.Bool(true)).Box())
	PlainElements.Set(t, t.NewAssumption().Value())
	initPrototypes(t)
	initShapes(t)
}

func initPrototypes(t *lang.Thread) {
	root := New(t, ClassObject, None(t))
	ObjectPrototype.Set(t, root.Self())
	Lexicals.Set(t, New(t, ClassObject, None(t)).Self())
	ArrayPrototype.Set(t, New(t, ClassArray, root).Self())
	BooleanPrototype.Set(t, New(t, ClassBoolean, root, lang.Bool(false)).Self())
	NumberPrototype.Set(t, New(t, ClassNumber, root, lang.Small(0)).Self())
	StringPrototype.Set(t, NewStringObject(t, root, t.EmptyString().Value()).Self())
	FunctionPrototype.Set(t, NewFunction(t, emptyFunction))
	FunctionPrototype.Object(t).SetLink(root.Object)
	for _, p := range parents {
		p[0].Set(t, New(t, ClassObject, p[1].Object(t)).Self())
	}
	for _, i := range []Intrinsic{ObjectPrototype, ArrayPrototype, Global, Lexicals} {
		i.Object(t).Watch(t)
	}
	thrower := NewFunction(t, throwerFunction)
	AsObject(t, thrower).Freeze(t)
	Thrower.Set(t, NewAccessor(t, thrower, thrower).Value())
}

func initShapes(t *lang.Thread) {
	extend := func(s shape.Shape, name Name, a shape.Attributes) shape.Shape {
		return Shapes.Extend(t, s, name.String(t), a, shape.SizeFor(s.Used()+1))
	}
	arguments := extend(extend(ClassArguments.Shape(t), NameLength, Hidden), SymbolIterator, Hidden)
	ArgumentsShape.Set(t, extend(arguments, NameCallee, Hidden).Value())
	StrictArgumentsShape.Set(t, extend(arguments, NameCallee, Hidden|Fixed|IsAccessor).Value())
	MappedArgumentsShape.Set(t, extend(extend(extend(ClassMappedArguments.Shape(t), NameLength, Hidden), NameCallee, Hidden), SymbolIterator, Hidden).Value())
	ResultShape.Set(t, extend(extend(ClassObject.Shape(t), NameValue, 0), NameDone, 0).Value())
}
