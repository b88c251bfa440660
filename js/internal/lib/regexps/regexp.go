// Package regexps is RegExp, and the methods of strings that take a pattern.
//
// Go has the steps of the specification, which scripts can observe. The fast paths are in plain.js, so that machine
// code calls matchers directly. They are for a plain RegExp: one that has no property of its own but lastIndex, while
// its prototype is as it was built.
//
//	regexp.go     the constructor, and what is installed
//	accessors.go  source and flags; escape.go is RegExp.escape, and legacy.go has RegExp.$1 and the like
//	program.go    compiling patterns, and their cache; translate.go has what contexts share of that
//	exec.go       matching once
//	match.go      match, matchAll and search
//	replace.go    replace and replaceAll; replacer.go and splice.go build their results
//	split.go      split
package regexps

import (
	_ "embed" // for plain.js

	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/shape"
)

//go:embed plain.js
var source string

var script = native.NewScript(source)

var (
	constructor       = object.NewIntrinsic()
	builtinExec       = object.NewIntrinsic()
	iteratorPrototype = object.NewIntrinsic()

	nameExec      = object.NewName("exec")
	nameFlags     = object.NewName("flags")
	nameIndex     = object.NewName("index")
	nameInput     = object.NewName("input")
	nameLastIndex = object.NewName("lastIndex")
	nameSource    = object.NewName("source")
)

var class = native.Class{
	Constructor: native.Constructor("RegExp", 2, construct).As(constructor),
	Prototype:   object.RegExpPrototype,
	Statics:     append(legacyStatics(), native.Method("escape", 1, escape), native.Species),
	Methods: append(flagGetters(),
		native.Getter("flags", flags),
		native.Getter("source", sourceOf),
		script.Method("exec", 1, "regExpExec").As(builtinExec),
		script.Method("test", 1, "regExpTest"),
		native.Method("compile", 2, recompile),
		native.Method("toString", 0, toString),
		script.Method("@@match", 1, "regExpMatch"),
		script.Method("@@matchAll", 1, "regExpMatchAll"),
		script.Method("@@replace", 2, "regExpReplace"),
		script.Method("@@search", 1, "regExpSearch"),
		script.Method("@@split", 2, "regExpSplit"),
	),
}

var stringMethods = []native.Member{
	script.Method("match", 1, "stringMatch"),
	script.Method("matchAll", 1, "stringMatchAll"),
	script.Method("replace", 2, "stringReplace"),
	script.Method("replaceAll", 2, "stringReplaceAll"),
	script.Method("search", 1, "stringSearch"),
	script.Method("split", 2, "stringSplit"),
}

var iteratorMethods = []native.Member{script.Method("next", 0, "regExpIteratorNext"), native.Tag("RegExp String Iterator")}

func init() {
	native.Helper("regExpLiteral", literal, ops.OpRegExpLiteral)
	for _, h := range []struct {
		name string
		fn   native.Func
	}{
		{"regExpExecAny", execAny}, {"regExpTestAny", testAny}, {"regExpIteratorNextAny", nextMatch},
		{"regExpMatchAny", matchAny}, {"regExpMatchAllAny", matchAllAny}, {"regExpSearchAny", searchAny},
		{"regExpReplaceAny", replaceAny}, {"regExpSplitAny", splitAny},
		{"stringMatchAny", stringMatch}, {"stringMatchAllAny", stringMatchAll}, {"stringSearchAny", stringSearch},
		{"stringReplaceAny", stringReplace}, {"stringReplaceAllAny", stringReplaceAll}, {"stringSplitAny", stringSplit},
		{"regExpIterator", plainIterator}, {"matchedTexts", matchedTexts}, {"splitAtMatches", splitAtMatches},
		{"replaceMatches", replaceMatches}, {"replacerArguments", replacerArguments},
	} {
		native.Helper(h.name, h.fn)
	}
	for name, n := range map[string]int{
		"regExpIteratorClass": int(object.ClassRegExpIterator), "programGroups": int(ops.ProgramGroups),
		"programNames": int(ops.ProgramNames), "programFlags": int(ops.ProgramFlags),
	} {
		object.DefineHelper(name, func(*lang.Thread) lang.Value { return lang.Small(n) })
	}
	ops.CompileProgram = compile
}

// Install adds RegExp to the realm of t.
func Install(t *lang.Thread) {
	class.Install(t)
	native.Install(t, object.StringPrototype.Object(t), stringMethods...)
	native.InstallIterator(t, iteratorPrototype, iteratorMethods...)
	object.RegExpShape.Set(t, extended(t, object.ClassRegExp, ops.RegExpLastIndex, object.Hidden|object.Fixed, nameLastIndex))
	object.MatchShape.Set(t, extended(t, object.ClassArray, 0, 0, nameIndex, nameInput, ops.NameGroups))
	object.LastMatch.Set(t, t.NewArray(ops.LastMatchFields).Value())
	object.PlainRegExps.Set(t, watchMethods(t).Value())
	cache.Set(t, t.NewArray(cacheFields).Value())
}

// extended returns the shape of a class with properties, which lie in the object after its internal slots.
func extended(t *lang.Thread, c object.Class, slots int, a shape.Attributes, names ...object.Name) lang.Value {
	s := c.Shape(t)
	for _, name := range names {
		s = object.Shapes.Extend(t, s, name.String(t), a, shape.SizeFor(slots+len(names)))
	}
	return s.Value()
}

// watchMethods returns the assumption that nothing changes which the fast paths do not read.
func watchMethods(t *lang.Thread) lang.Assumption {
	var all shape.Reliance
	constructor.Watch(t, &all, object.SymbolSpecies)
	object.RegExpPrototype.Watch(t, &all, flagNames...)
	object.RegExpPrototype.Watch(t, &all, object.NameConstructor, nameExec, nameFlags,
		object.SymbolMatch, object.SymbolMatchAll, object.SymbolReplace, object.SymbolSearch, object.SymbolSplit)
	return all.Assumption()
}

func newRegExp(t *lang.Thread, p ops.Program) lang.Value {
	return ops.NewRegExp(t, object.RegExpPrototype.Object(t), p.Value()).Self()
}

// literal evaluates a regular expression literal: a site that keeps the program, the pattern and the flags.
func literal(c native.Call) lang.Value {
	if (lang.Array{Ref: c.T.Follow(c.Arg(0))}).At(0).IsNil() {
		p := literalProgram(c.T, c.Arg(1), c.Arg(2))
		lang.Array{Ref: c.T.Follow(c.Arg(0))}.Set(0, p.Value())
	}
	return newRegExp(c.T, ops.AsProgram(c.T, lang.Array{Ref: c.T.Follow(c.Arg(0))}.At(0)))
}

// programOf returns the program of v, and whether v is a RegExp object.
func programOf(t *lang.Thread, v lang.Value) (ops.Program, bool) {
	o, ok := object.OfClass(t, v, object.ClassRegExp)
	if !ok {
		return ops.Program{}, false
	}
	return ops.AsProgram(t, o.Reserved(ops.RegExpProgram)), true
}

// IsRegExp reports whether v wants to be treated as a regular expression.
func IsRegExp(t *lang.Thread, v lang.Value) bool {
	if !object.IsObject(v) {
		return false
	}
	_, is := programOf(t, v)
	if matcher := object.GetName(t, v, object.SymbolMatch); !matcher.IsNil() {
		return object.Truth(t, matcher)
	}
	return is
}

func construct(c native.Call) lang.Value {
	t := c.T
	like := IsRegExp(t, c.Arg(0))
	if c.NewTarget().IsNil() && like && c.Arg(1).IsNil() && object.GetName(t, c.Arg(0), object.NameConstructor) == constructor.Value(t) {
		return c.Arg(0)
	}
	pattern, flags := t.Keep(c.Arg(0)), t.Keep(c.Arg(1))
	if p, ok := programOf(t, pattern.Get()); ok {
		if pattern.Set(p.Get(ops.ProgramSource)); flags.Get().IsNil() {
			flags.Set(c.Text(p.Flags().String()))
		}
	} else if like {
		if pattern.Set(object.GetName(t, c.Arg(0), nameSource)); flags.Get().IsNil() {
			flags.Set(object.GetName(t, c.Arg(0), nameFlags))
		}
	}
	if c.NewTarget().IsNil() || c.NewTarget() == constructor.Value(t) {
		return newRegExp(t, programFor(t, pattern.Get(), flags.Get()))
	}
	prototype := object.Hold(t, object.PrototypeFor(t, c.NewTarget(), object.RegExpPrototype))
	p := programFor(t, pattern.Get(), flags.Get())
	o := ops.NewRegExp(t, prototype.Object(), p.Value())
	o.SetReserved(ops.RegExpIsDerived, lang.Bool(true))
	return o.Self()
}

// recompile is RegExp.prototype.compile.
func recompile(c native.Call) lang.Value {
	if c.ThisOf(object.ClassRegExp).Reserved(ops.RegExpIsDerived) == lang.Bool(true) {
		return c.WrongReceiver()
	}
	p, ok := programOf(c.T, c.Arg(0))
	if !ok {
		p = programFor(c.T, c.Arg(0), c.Arg(1))
	} else if !c.Arg(1).IsNil() {
		return object.Throw(c.T, object.TypeError, "Cannot supply flags when constructing one RegExp from another")
	}
	object.Of(c.T, c.This()).SetReserved(ops.RegExpProgram, p.Value())
	setLastIndex(c.T, c.This(), 0)
	return c.This()
}
