package compile

import (
	"strings"

	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
)

// These helpers serve what is too rare to be an operation. A name comes as its key.

func defineHelper(name string, fn lang.NativeFunc) {
	root := object.NewRoot(object.Code{Name: name, Internal: true}, fn)
	object.DefineHelper(name, func(t *lang.Thread) lang.Value { return object.NewFunction(t, root) })
}

func init() {
	defineHelper("checkGlobals", checkGlobals)
	defineHelper("declareFunction", declareFunction)
	defineHelper("declareGlobals", declareGlobals)
	defineHelper("checkAndDeclareGlobals", func(t *lang.Thread, args lang.Args) lang.Value {
		checkGlobals(t, args)
		return declareGlobals(t, args)
	})
	defineHelper("hoistGlobal", hoistGlobal)
	defineHelper("deleteGlobal", deleteGlobal)
	defineHelper("hasBinding", hasBinding)
	defineHelper("getBinding", getBinding)
	defineHelper("setBinding", setBinding)
	defineHelper("restOf", restOf)
	defineHelper("directEval", directEval)
	object.DefineHelper("intrinsicEval", object.Eval.Value)
}

// A globalDeclaration says how a script declares a name.
type globalDeclaration int

const (
	globalVar globalDeclaration = iota
	globalFunction
	globalHoisted // from a block, if nothing is in the way
	globalLet
	globalConst
)

func keyArg(args lang.Args, i int) object.Key { return object.Key{Raw: args.Get(i)} }

func isTrue(v lang.Value) bool { return v == lang.Bool(true) }

// appendTo adds to a list of declarations, in which each is a letter for its kind, its name and a space.
func (kind globalDeclaration) appendTo(list []byte, name string) []byte {
	return append(append(append(list, 'a'+byte(kind)), name...), ' ')
}

// eachDeclaration visits those of such a list, which is the first argument. This is a safepoint.
func eachDeclaration(t *lang.Thread, args lang.Args, visit func(name object.Key, kind globalDeclaration)) {
	const bytesPerGlobal = 128
	list := func() string { return lang.String{Ref: t.Follow(args.Get(1))}.View() }
	t.Reserve(strings.Count(list(), " ") * bytesPerGlobal)
	for at := 0; at < len(list()); t.Work(1) {
		item, _, _ := strings.Cut(list()[at:], " ")
		at += len(item) + 1
		visit(object.NamedKey(t, item[1:]), globalDeclaration(item[0]-'a'))
	}
}

// checkGlobals(declarations) throws if one cannot be made.
func checkGlobals(t *lang.Thread, args lang.Args) lang.Value {
	eachDeclaration(t, args, func(name object.Key, kind globalDeclaration) {
		switch kind {
		case globalLet, globalConst:
			object.CheckLexical(t, name)
		case globalVar, globalFunction:
			object.CheckNoLexical(t, name)
			if !object.CanDeclareVar(t, name, kind == globalFunction) {
				object.Throw(t, object.TypeError, "Cannot declare the global '%s'", name.Show(t))
			}
		}
	})
	return lang.Nil()
}

// declareFunction(name, function, deletable)
func declareFunction(t *lang.Thread, args lang.Args) lang.Value {
	object.DeclareVar(t, keyArg(args, 1), args.Get(2), isTrue(args.Get(3)))
	return lang.Nil()
}

// declareGlobals(declarations, deletable)
func declareGlobals(t *lang.Thread, args lang.Args) lang.Value {
	eachDeclaration(t, args, func(key object.Key, kind globalDeclaration) {
		if kind >= globalLet {
			object.DeclareLexical(t, key, kind == globalConst)
		} else if cell, _ := object.Lexical(t, key); cell.IsNull() {
			object.DeclareVar(t, key, lang.Nil(), isTrue(args.Get(2)))
		}
	})
	return lang.Nil()
}

// hoistGlobal(name, function)
func hoistGlobal(t *lang.Thread, args lang.Args) lang.Value {
	if cell, _ := object.Lexical(t, keyArg(args, 1)); cell.IsNull() {
		object.Global.Object(t).Set(t, keyArg(args, 1), args.Get(2), object.Global.Value(t))
	}
	return lang.Nil()
}

// deleteGlobal(name)
func deleteGlobal(t *lang.Thread, args lang.Args) lang.Value {
	cell, _ := object.Lexical(t, keyArg(args, 1))
	return lang.Bool(cell.IsNull() && object.Global.Object(t).Delete(t, keyArg(args, 1)))
}

// hasName reports whether the first argument has the property that the second names.
func hasName(t *lang.Thread, args lang.Args) bool {
	return object.AsObject(t, args.Get(1)).HasProperty(t, keyArg(args, 2))
}

// hasBinding(object, name, isWith)
func hasBinding(t *lang.Thread, args lang.Args) lang.Value {
	if has := hasName(t, args); !has || !isTrue(args.Get(3)) {
		return lang.Bool(has)
	}
	unscopables := object.GetName(t, args.Get(1), object.SymbolUnscopables)
	return lang.Bool(!object.IsObject(unscopables) || !object.Truth(t, object.Get(t, unscopables, keyArg(args, 2))))
}

// stillHasName is hasName, but throws for strict code, which the third argument says it is.
func stillHasName(t *lang.Thread, args lang.Args) bool {
	has := hasName(t, args)
	if !has && isTrue(args.Get(3)) {
		object.Throw(t, object.ReferenceError, "%s is not defined", keyArg(args, 2).Show(t))
	}
	return has
}

// getBinding(object, name, strict)
func getBinding(t *lang.Thread, args lang.Args) lang.Value {
	if !stillHasName(t, args) {
		return lang.Nil()
	}
	return object.Get(t, args.Get(1), keyArg(args, 2))
}

// setBinding(object, name, strict, value)
func setBinding(t *lang.Thread, args lang.Args) lang.Value {
	if stillHasName(t, args); isTrue(args.Get(3)) {
		object.Set(t, args.Get(1), keyArg(args, 2), args.Get(4))
	} else {
		object.AsObject(t, args.Get(1)).Set(t, keyArg(args, 2), args.Get(4), args.Get(1))
	}
	return lang.Nil()
}

// restOf(n, ...values) returns an array of all but the first n values.
func restOf(t *lang.Thread, args lang.Args) lang.Value {
	return object.NewArray(t, args.Slice()[min(2+args.Get(1).Small(), args.Len()):]...).Self()
}
