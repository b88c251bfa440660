// Package objects is the fundamental built-ins.
//
//	object.go, prototype.go      Object and its prototype
//	descriptor.go, enumerate.go  its functions on descriptors, and on lists of keys and values
//	reflect.go                   Reflect
//	proxy.go, traps.go           Proxy, and the internal methods of one
//	function.go, bound.go        Function and its relatives, and eval; bound functions
//	error.go, symbol.go          the errors, whose traces stack.go makes; Symbol and Boolean
//	objects.js                   what calls back, and so should inline
package objects

import (
	_ "embed"
	"math"

	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
)

//go:embed objects.js
var source string

var script = native.NewScript(source)

var globals = []native.Member{
	native.Value("globalThis", object.Hidden, object.Global.Value),
	native.Value("undefined", object.Constant, func(*lang.Thread) lang.Value { return lang.Nil() }),
	native.Number("NaN", math.NaN()),
	native.Number("Infinity", math.Inf(1)),
	native.Method("eval", 1, eval).As(object.Eval),
}

// Install adds the built-ins to the realm of t.
func Install(t *lang.Thread) {
	native.Install(t, object.Global.Object(t), globals...)
	for _, class := range []*native.Class{&objectClass, &functionClass, &booleanClass, &symbolClass, &proxyClass} {
		class.Install(t)
	}
	installSuspendingFunctions(t)
	installTrapCalls(t)
	stackAccessor.Make(t)
	for i := range errorClasses {
		errorClasses[i].Install(t)
	}
	native.Namespace(t, "Reflect", reflectMembers...)
}
