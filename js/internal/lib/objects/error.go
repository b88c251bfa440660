package objects

import (
	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/lang"
)

var (
	errorConstructor                = object.NewIntrinsic()
	aggregateError, suppressedError = object.NewIntrinsic(), object.NewIntrinsic()

	nameErrors                = object.NewName("errors")
	nameError, nameSuppressed = object.NewName("error"), object.NewName("suppressed")
)

var errorClasses = []native.Class{
	{
		Constructor: simpleError("Error", object.Error).As(errorConstructor),
		Prototype:   object.Error,
		Statics: []native.Member{
			native.Method("captureStackTrace", 2, captureStackTrace),
			native.Method("isError", 1, isError),
			native.Number("stackTraceLimit", 10).With(0),
		},
		Methods: append(errorTexts("Error"), native.Method("toString", 0, errorToString)),
	},
	errorClass("AggregateError", aggregateError, native.Constructor("AggregateError", 2, newAggregateError)),
	nativeError("EvalError", object.EvalError),
	nativeError("RangeError", object.RangeError),
	nativeError("ReferenceError", object.ReferenceError),
	errorClass("SuppressedError", suppressedError, native.Constructor("SuppressedError", 3, newSuppressedError)),
	nativeError("SyntaxError", object.SyntaxError),
	nativeError("TypeError", object.TypeError),
	nativeError("URIError", object.URIError),
}

func errorTexts(name string) []native.Member {
	return []native.Member{native.Text("name", object.Hidden, name), native.Text("message", object.Hidden, "")}
}

func errorClass(name string, kind object.Intrinsic, constructor native.Member) native.Class {
	return native.Class{Constructor: constructor, Prototype: kind, Parent: errorConstructor, Methods: errorTexts(name)}
}

func nativeError(name string, kind object.Intrinsic) native.Class {
	return errorClass(name, kind, simpleError(name, kind))
}

func simpleError(name string, kind object.Intrinsic) native.Member {
	return native.Constructor(name, 1, func(c native.Call) lang.Value {
		e := newError(c, kind, 0)
		installCause(c.T, e, c.Arg(1))
		return e.Value()
	})
}

// newError makes the error of a constructor that has the message as the given argument.
func newError(c native.Call, kind object.Intrinsic, message int) object.Held {
	t := c.T
	e := object.Hold(t, object.NewErrorObject(t, object.PrototypeFor(t, c.NewTarget(), kind), ops.SomeRoom))
	if !c.Arg(message).IsNil() {
		text := object.ToStringValue(t, c.Arg(message))
		e.Object().PutName(t, object.NameMessage, text, object.Hidden)
	}
	// The trace leaves out the constructors of the classes that extend this one.
	below := c.NewTarget()
	if below.IsNil() || object.AsFunction(t, below).FunctionKind(t) != object.Constructor || object.AsFunction(t, below).Code(t).Source == "" {
		below = c.Callee().Value()
	}
	defineStack(t, e, below)
	return e
}

func installCause(t *lang.Thread, e object.Held, options lang.Value) {
	if object.IsObject(options) {
		if cause, ok := optional(t, object.Hold(t, object.AsObject(t, options)), object.NameCause); ok {
			e.Object().PutName(t, object.NameCause, cause, object.Hidden)
		}
	}
}

func newAggregateError(c native.Call) lang.Value {
	e := newError(c, aggregateError, 1)
	installCause(c.T, e, c.Arg(2))
	list := object.Hold(c.T, object.NewArray(c.T))
	object.AppendAll(c.T, list.Object(), c.Arg(0))
	e.Object().PutName(c.T, nameErrors, list.Value(), object.Hidden)
	return e.Value()
}

func newSuppressedError(c native.Call) lang.Value {
	e := newError(c, suppressedError, 2).Object()
	e.PutName(c.T, nameError, c.Arg(0), object.Hidden)
	e.PutName(c.T, nameSuppressed, c.Arg(1), object.Hidden)
	return e.Self()
}

func isError(c native.Call) lang.Value {
	_, is := object.OfClass(c.T, c.Arg(0), object.ClassError)
	return lang.Bool(is)
}

func errorToString(c native.Call) lang.Value {
	if !object.IsObject(c.This()) {
		return c.WrongReceiver()
	}
	part := func(name object.Name, fallback string) lang.Value {
		if v := object.GetName(c.T, c.This(), name); !v.IsNil() {
			return object.ToStringValue(c.T, v)
		}
		return c.Text(fallback)
	}
	kept := c.T.Keep(part(object.NameName, "Error"))
	message := part(object.NameMessage, "")
	name := kept.Get()
	if object.StringLength(c.T, name) > 0 && object.StringLength(c.T, message) > 0 {
		name = object.Concat(c.T, name, c.Text(": "))
	}
	return object.Concat(c.T, name, message)
}
