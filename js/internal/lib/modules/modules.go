// Package modules is import and require. Its records are on the guest's heap, and its algorithms are JavaScript.
//
//	modules.go     what those ask of Go
//	unit.go        compiling a file, and the record or function that comes of it; entry.go has a source that the host evaluates
//	files.go       where files come from; search.go finds the one for a specifier
//	link.js        loading and linking a graph of modules; namespace.go has their namespace objects
//	evaluate.js    evaluating one, top-level await and import()
//	commonjs.js    require, and how the two kinds of modules see each other
package modules

import (
	_ "embed"
	"errors"
	"path"
	"strings"

	"github.com/porcini-vm/porcini/js/internal/compile"
	"github.com/porcini-vm/porcini/js/internal/lib/console"
	"github.com/porcini-vm/porcini/js/internal/lib/host"
	"github.com/porcini-vm/porcini/js/internal/lib/inspect"
	"github.com/porcini-vm/porcini/js/internal/lib/json"
	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/resolve"
	"github.com/porcini-vm/porcini/lang"
)

var (
	//go:embed link.js
	linkSource string
	//go:embed evaluate.js
	evaluateSource string
	//go:embed commonjs.js
	commonSource string

	_, _   = native.NewScript(linkSource), native.NewScript(evaluateSource)
	common = native.NewScript(commonSource)

	// loader is the object that link.js describes. Prepared is one of its tables.
	loader, prepared = object.NewIntrinsic(), object.NewIntrinsic()

	require        = common.Method("require", 1, "requireForScript")
	requireResolve = common.Method("resolve", 1, "resolveForScript")

	nameCode, nameWith = object.NewName("code"), object.NewName("with")
)

// Install gives every script a require, which starts from that script's name.
func Install(t *lang.Thread) {
	cache := newRecord(t)
	prepared.Set(t, newRecord(t))
	loader.Set(t, newRecord(t, field{"records", newRecord(t)}, field{"documents", newRecord(t)}, field{"prepared", prepared.Value(t)},
		field{"cache", cache}, field{"loading", newRecord(t)}, field{"main", lang.Nil()}, field{"stamp", lang.Small(0)}))
	native.Install(t, object.Global.Object(t), require) //rootcheck:safe making a member is no safepoint
	f, _ := object.Global.Object(t).Own(t, object.NamedKey(t, "require"))
	object.AsObject(t, f).Put(t, object.NamedKey(t, "cache"), cache, 0)
	native.Install(t, object.AsObject(t, f), requireResolve)
}

//rootcheck:safe it is only an argument of newRecord
type field struct {
	name  string
	value lang.Value
}

// newRecord makes an object that inherits nothing, so that no script can get between the loader and its fields.
func newRecord(t *lang.Thread, fields ...field) lang.Value {
	o := object.NewWithRoom(t, object.ClassObject, object.None(t), len(fields))
	for _, f := range fields {
		o.Put(t, object.NamedKey(t, f.name), f.value, 0)
	}
	return o.Self()
}

func init() {
	native.Share("loader", loader)
	native.Share("console", console.Console)
	native.Share("global", object.Global)
	for name, fn := range map[string]native.Func{
		"findModule": findModule, "compileFile": compileFile, "readJSON": readJSON, "isJSON": isJSON, "importType": importType,
		"bindImport": bindImport, "newNamespace": newNamespace, "fillNamespace": fillNamespace,
		"moduleError": moduleError, "locateError": locateError, "defineGlobal": defineGlobal,
		"canonicalName": func(c native.Call) lang.Value { return c.Text(canonical(c.T, textArg(c, 0))) },
		"joinPath":      func(c native.Call) lang.Value { return c.Text(resolve.Join(path.Dir(textArg(c, 1)), textArg(c, 0))) },
		"directoryOf":   func(c native.Call) lang.Value { return c.Text(path.Dir(textArg(c, 0))) },
		"urlOf":         func(c native.Call) lang.Value { return c.Text(resolve.ToURL(textArg(c, 0))) },
		"callerName":    func(c native.Call) lang.Value { return c.Text(compile.CallerName(c.T)) },
		"process":       func(c native.Call) lang.Value { return host.Process.Value(c.T) },
	} {
		native.Helper(name, fn)
	}
}

// textArg returns a string argument. What it cuts short is too long for a path as it is.
func textArg(c native.Call, i int) string {
	s := object.Flat(c.T, c.Arg(i))
	return object.UTF8.Of(c.T, s.Start(c.T, resolve.MaxPath+1))
}

// defineGlobal(name, value)
func defineGlobal(c native.Call) lang.Value {
	if key := object.StringKey(c.T, c.Arg(0)); object.CanDeclareVar(c.T, key, true) {
		object.Global.Object(c.T).Put(c.T, key, c.Arg(1), object.Hidden)
	}
	return lang.Nil()
}

// findModule(specifier, referrer, mode) returns a path, or that of a module of the library.
func findModule(c native.Call) lang.Value {
	file, err := Find(c.T, textArg(c, 0), textArg(c, 1), resolve.Mode(textArg(c, 2)))
	if err != nil {
		return c.T.Raise(newError(c.T, err))
	}
	return c.Text(file)
}

func newError(t *lang.Thread, err error) lang.Value {
	e := object.NewError(t, object.Error, err.Error())
	if coded, ok := errors.AsType[*resolve.Error](err); ok {
		object.Of(t, e).PutName(t, nameCode, object.NewString(t, coded.Code), 0)
	}
	return e
}

// moduleError(code, message) returns a SyntaxError if there is no code.
func moduleError(c native.Call) lang.Value {
	if c.Arg(0).IsNil() {
		return object.NewError(c.T, object.SyntaxError, textArg(c, 1))
	}
	return newError(c.T, &resolve.Error{Code: textArg(c, 0), Message: textArg(c, 1)})
}

// locateError(error, name, line, column) adds a place to the stack of an error that the loader has made, and returns that.
func locateError(c native.Call) lang.Value {
	return locate(c.T, c.Arg(0), object.Site{File: textArg(c, 1), Line: c.Arg(2).Small(), Column: c.Arg(3).Small()})
}

// locate puts site below the places that it has added before, and above the calls in progress.
func locate(t *lang.Thread, e lang.Value, site object.Site) lang.Value {
	o, ok := object.OfClass(t, e, object.ClassError)
	if !ok || !o.Stack(t).In(object.StringKinds) {
		return e
	}
	var calls []byte
	for _, call := range object.Sites(t, lang.Nil()) {
		calls = call.AppendTo(append(calls, "\n    at "...))
	}
	stack := strings.TrimSuffix(inspect.Primitive(t, o.Stack(t)), string(calls))
	o.PutName(t, object.NameStack, object.NewStringBytes(t, append(site.AppendTo([]byte(stack+"\n    at ")), calls...)), object.Hidden)
	return e
}

// isJSON(path)
func isJSON(c native.Call) lang.Value {
	return lang.Bool(resolve.FormatOfName(textArg(c, 0)) == resolve.JSON)
}

// readJSON(path) names the file in a SyntaxError.
func readJSON(c native.Call) lang.Value {
	t, name := c.T, textArg(c, 0)
	text, _, err := Read(t, name)
	if err != nil {
		return t.Raise(newError(t, err))
	}
	result := t.Keep(c.Text(text))
	if exception, ok := t.Protect(nil, func() { result.Set(json.Parse(t, result.Get())) }); !ok {
		return object.Throw(t, object.SyntaxError, "%s: %s", name, object.Of(t, exception).PeekText(t, object.NameMessage))
	}
	return result.Get()
}

// importType(options) returns the attribute type from the second argument of import(), which may have no other.
func importType(c native.Call) lang.Value {
	t := c.T
	if c.Arg(0).IsNil() {
		return lang.Nil()
	}
	attributes := object.GetName(t, object.RequireObject(t, c.Arg(0), "The second argument of import() must be an object"), nameWith)
	if attributes.IsNil() {
		return attributes
	}
	held := object.Hold(t, object.AsObject(t, object.RequireObject(t, attributes, "The 'with' option must be an object")))
	kind, unknown := t.Keep(lang.Nil()), ""
	object.EachKey(t, held, func(key func() object.Key) {
		if key().IsSymbol(t) {
			return
		}
		if d, ok := held.Object().GetOwn(t, key()); !ok || d.Attributes&object.Hidden != 0 {
			return
		}
		switch v := object.Get(t, held.Value(), key()); {
		case !v.In(object.StringKinds):
			object.Throw(t, object.TypeError, "The value of an import attribute must be a string")
		case key().Show(t) == typeAttribute:
			kind.Set(v)
		default:
			unknown = "'" + key().Show(t) + "'"
		}
	})
	if unknown != "" {
		return object.Throw(t, object.TypeError, "The import attribute %s is not supported", unknown)
	}
	return kind.Get()
}
