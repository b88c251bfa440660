package modules

import (
	"errors"

	"github.com/porcini-vm/porcini/js/internal/compile"
	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/resolve"
	"github.com/porcini-vm/porcini/js/internal/syntax"
	"github.com/porcini-vm/porcini/lang"
)

// A Kind says how a Unit runs.
type Kind uint8

// The kinds. commonjs.js has the same numbers.
const (
	// Script is a classic script that also gets the variables of CommonJS, as globals.
	Script Kind = iota
	CommonJS
	Module
	// Awaited is a plain script whose value is a promise to wait for.
	Awaited
	// Setup is a Script that keeps its let, const and class to itself, so that a later one can declare the same.
	Setup
)

// A Unit is a compiled file. Any number of contexts can use it.
type Unit struct {
	Name string
	Kind Kind
	// Root is nil for a Module.
	Root   *lang.Root
	module *compile.ModuleCode
}

var commonParameters = []string{"exports", "require", "module", "__filename", "__dirname"}

// Compile compiles text in the given format. If that is Unknown, it is a module only if it cannot be of the kind usual. This is a safepoint.
func Compile(t *lang.Thread, name, text string, format resolve.Format, usual Kind) (*Unit, error) {
	switch format {
	case resolve.Module:
		return CompileAs(t, name, text, Module)
	case resolve.CommonJS:
		return CompileAs(t, name, text, CommonJS)
	}
	u, err := CompileAs(t, name, text, usual)
	fault, ok := errors.AsType[*syntax.Error](err)
	if !ok || fault.TooDeep {
		return u, err
	}
	u, err = CompileAs(t, name, text, Module)
	if err != nil && usual != CommonJS {
		// Node lets a program return from its top level.
		if common, err := CompileAs(t, name, text, CommonJS); err == nil {
			return common, nil
		}
	}
	// The reading that gets further is the one that was meant.
	if other, ok := errors.AsType[*syntax.Error](err); ok && other.Pos <= fault.Pos {
		return nil, fault
	}
	return u, err
}

// CompileAs is Compile for a known kind.
func CompileAs(t *lang.Thread, name, text string, kind Kind) (u *Unit, err error) {
	u = &Unit{Name: name, Kind: kind}
	compile.Within(t, func(meter syntax.Meter) {
		switch o := (compile.Options{Meter: meter}); kind {
		case Module:
			u.module, err = compile.Module(name, text, o)
		case CommonJS:
			u.Root, err = compile.Body(name, text, commonParameters, o)
		case Setup:
			u.Root, err = compile.Detached(name, text, o)
		default:
			u.Root, err = compile.Script(name, text, o)
		}
	})
	if err != nil {
		return nil, err
	}
	return u, nil
}

// HasAwait reports whether u is a module with a top-level await.
func (u *Unit) HasAwait() bool { return u.Kind == Module && u.module.HasAwait }

// compileFile(path) returns what load does.
func compileFile(c native.Call) lang.Value {
	t, name := c.T, textArg(c, 0)
	text, format, err := Read(t, name)
	if err != nil {
		return t.Raise(newError(t, err))
	}
	t.Work(len(text))
	u, err := Compile(t, name, text, format, CommonJS)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return t.Raise(locate(t, compile.NewError(t, err), object.Site{File: name, Line: fault.Line, Column: fault.Column}))
	} else if err != nil {
		return t.Raise(compile.NewError(t, err))
	}
	return u.load(t)
}

// Prepare loads u, so that the file of its name need not be compiled when it is asked for.
func (u *Unit) Prepare(t *lang.Thread) {
	prepared.Object(t).PutComputed(t, object.NamedKey(t, u.Name), u.load(t))
}

// load returns the record of a module, and otherwise a function.
func (u *Unit) load(t *lang.Thread) lang.Value {
	if u.Kind != Module {
		return compile.Load(t, u.Root)
	}
	m, name := u.module, object.NewString(t, u.Name)
	record := object.Of(t, newRecord(t, field{"name", name}, field{"path", name}, field{"status", lang.Small(0)}, field{"hasAwait", lang.Bool(m.HasAwait)}))
	captures := append(make([]lang.Value, 0, 1+m.Cells), record.Self())
	for range m.Cells {
		captures = append(captures, lang.NewCell(t, lang.Absent()).Value())
	}
	for _, f := range []field{
		{"requests", list(t, m.Requests, func(r syntax.Request) lang.Value { return newRequest(t, m, r) })},
		{"imports", list(t, m.Imports, func(i syntax.Import) lang.Value { return newImport(t, m, i) })},
		{"stars", list(t, m.Stars, lang.Small)},
		{"exports", newExports(t, m, captures[1:])},
		{"link", compile.Load(t, m.Link, captures...)},
		{"body", compile.Load(t, m.Body, captures...)},
	} {
		record.Put(t, object.NamedKey(t, f.name), f.value, 0)
	}
	return record.Self()
}

func list[T any](t *lang.Thread, items []T, convert func(T) lang.Value) lang.Value {
	array := object.NewArray(t)
	for _, item := range items {
		array.Push(t, convert(item))
	}
	return array.Self()
}

const typeAttribute = "type"

func newRequest(t *lang.Thread, m *compile.ModuleCode, r syntax.Request) lang.Value {
	kind, unknown := lang.Nil(), lang.Nil()
	for _, a := range r.Attributes {
		if a.Key == typeAttribute {
			kind = object.NewString(t, a.Value)
		} else {
			unknown = object.NewString(t, a.Key)
		}
	}
	line, column := m.Position(r.Pos)
	return newRecord(t, field{"specifier", object.NewString(t, r.Specifier)}, field{"type", kind}, field{"unknown", unknown},
		field{"line", lang.Small(line)}, field{"column", lang.Small(column)}, field{"target", lang.Nil()})
}

func newImport(t *lang.Thread, m *compile.ModuleCode, i syntax.Import) lang.Value {
	name, capture := lang.Nil(), lang.Nil()
	if !i.Namespace {
		name = object.NewString(t, i.Name)
	}
	if i.Variable != nil && i.Variable.Captured {
		capture = lang.Small(firstCell + m.Cell(i.Variable))
	}
	return newRecord(t, field{"request", lang.Small(i.Request)}, field{"name", name}, field{"capture", capture})
}

// newExports gives the exports of one variable the same binding.
func newExports(t *lang.Thread, m *compile.ModuleCode, cells []lang.Value) lang.Value {
	exports, bindings := object.Of(t, newRecord(t)), object.NewArray(t, cells...)
	exports.MakeDictionary(t)
	for _, e := range m.Exports {
		if e.Variable == nil {
			exports.Put(t, object.NamedKey(t, e.Name), newImport(t, m, *e.From), 0)
			continue
		}
		i := m.Cell(e.Variable)
		if bindings.Element(i).Is(lang.KindCell) {
			bindings.Elements().Set(i, newRecord(t, field{"cell", cells[i]}))
		}
		exports.Put(t, object.NamedKey(t, e.Name), bindings.Element(i), 0)
	}
	return exports.Self()
}

// firstCell follows the captures for the function's properties and for the module.
const firstCell = 2

// bindImport(function, capture, cell)
func bindImport(c native.Call) lang.Value {
	compile.SetCapture(c.T, lang.Function(object.AsFunction(c.T, c.Arg(0))), c.Arg(1).Small(), c.Arg(2))
	return lang.Nil()
}
