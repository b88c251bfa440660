// Package strlib is Lua's string and utf8 libraries.
//
//	strlib.go              the string module, and what each context keeps for it; freeze.go has that in a snapshot
//	bytes.go               the functions that take strings as plain bytes
//	search.go, replace.go  find, match, gmatch and gsub, on packages search and pattern
//	format.go, printf.go   format, and C's conversions of numbers
//	pack.go, layout.go     pack, unpack and packsize
//	arithmetic.go          the metamethods that convert strings to numbers
//	utf8.go                the utf8 module
//
// A result of unknown length grows in the context's buffer (buffer.go). Making
// room for a result is a safepoint, so functions here keep positions rather than
// views, and read their arguments again afterwards.
package strlib

import (
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lua/internal/native"
	"github.com/porcini-vm/porcini/lua/internal/object"
	"github.com/porcini-vm/porcini/lua/internal/ops"
	"github.com/porcini-vm/porcini/lua/internal/search"
)

var stringFunctions = []*lang.Root{
	native.New("byte", byteValues, ops.OpByte1, ops.OpByte2, ops.OpByte3),
	native.New("char", char, ops.OpChar1),
	native.New("find", find, ops.OpFind2, ops.OpFind3, ops.OpFind4),
	native.New("format", format),
	native.New("gmatch", gmatch),
	native.New("gsub", gsub),
	native.New("len", length, ops.OpStringLen),
	native.New("lower", lower, ops.OpLower),
	native.New("match", match, ops.OpMatch2, ops.OpMatch3),
	native.New("pack", pack),
	native.New("packsize", packSize),
	native.New("rep", rep),
	native.New("reverse", reverse),
	native.New("sub", sub, ops.OpSub2, ops.OpSub3),
	native.New("unpack", unpack),
	native.New("upper", upper, ops.OpUpper),
}

// OpenString makes the string module, apart from dump, and gives strings their metatable.
func OpenString(t *lang.Thread) object.Table {
	initState(t)
	module := native.NewModule(t, stringFunctions...)
	metatable := native.NewModule(t, arithmeticMetamethods...)
	metatable.SetField(t, object.Index.String(), module.Value())
	object.SetMetatable(t, t.EmptyString().Value(), metatable.Value())
	return module
}

// state is what a context reuses from call to call.
type state struct {
	out buffer
	*search.Searcher
}

func initState(t *lang.Thread) {
	if t.Global(native.GlobalStrings).IsNil() {
		s := &state{out: buffer{t: t, allowed: unreserved}, Searcher: search.Install(t)}
		t.SetGlobal(native.GlobalStrings, t.NewHost(s, 0).Value())
	}
}

func stateOf(t *lang.Thread) *state {
	return lang.Host{Ref: t.Follow(t.Global(native.GlobalStrings))}.Get(t).(*state)
}
