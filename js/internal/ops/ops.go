// Package ops is the meaning of JavaScript's expressions and statements. Each
// operation has its specializations in order, fastest first, and ends with one
// that does what the specification says for any operands.
//
//	arithmetic.go, bitwise.go   operators on numbers; integer.go has them on BigInts, and operate.go on anything
//	compare.go, convert.go      tests and conversions
//	access.go, assign.go        named properties through caches; rely.go has what those rely on
//	element.go, uncached.go     computed properties, and the last specializations of all these; trap.go has those for proxies
//	element_typed.go            the elements of typed arrays
//	private.go, global.go       private names, and variables
//	call.go, class.go           calls, constructors and definitions
//	literal.go, loop.go         literals, and iteration; spread.go copies properties
//	foreign.go, crossing.go     the values of Go and of Lua, and conversions; adapter.go has the functions that call across
//	primitive.go                what only the library's JavaScript uses
//	regexp.go                   RegExp objects; regexp_result.go has what exec returns
//	regexp_scan.go              what patterns are translated to; regexp_state.go has their captures and their stack
//	collection.go               maps and sets
//	builtin_*.go                the fast paths of built-ins in Go, whose first operand is this
//	constant.go                 the operands that the compiler gives these
package ops

//go:generate go run github.com/porcini-vm/porcini/cmd/porcini-gen

import (
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
)

const seat = object.Seat

// Short names for what every operation uses.
type (
	thread = lang.Thread
	value  = lang.Value
)

// Language is JavaScript. The library completes it.
var Language lang.Language

func init() {
	Language.Operations, Language.Kinds = &operations, object.Kinds
	Language.Callable = func(t *thread, callee value) value { return object.RequireCallable(t, callee) }
	Language.Overflow = func(t *thread, _ lang.Overflow) value {
		return object.NewError(t, object.RangeError, "Maximum call stack size exceeded")
	}
	Language.Uncompilable = func(t *thread, err error) value { return object.NewError(t, object.SyntaxError, err.Error()) }
}

func isTrue(v value) bool { return v.Is(lang.KindTrue) }

// holds is the continuation of a branch whose boundary returns a boolean.
func holds(result value) lang.Cond { return lang.Cond(isTrue(result)) }

func done(b bool) lang.Tail { return lang.Done(lang.Bool(b)) }

// named returns the key that a constant name is.
func named(name value) object.Key { return object.Key{Raw: name} }

// describe names v, the first operand of the running instruction, as the compiler's note does.
func describe(t *thread, v value) string {
	for f := range t.Frames(t.Fiber()) {
		if f.Line() == 0 {
			break
		}
		if note, ok := f.Root().Code().Note(f.PC(), 0); ok {
			return note.Name
		}
		break
	}
	return object.Show(t, v)
}
