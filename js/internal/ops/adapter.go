package ops

import (
	"sync"

	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/hostvalue"
)

// An adapter is a raw function through which JavaScript calls Go or another language, or they call it.
// It converts the arguments and the result, and the compiler inlines it.
type adapter struct {
	*lang.Builder
	result lang.Operand
}

func newAdapter(params int, variadic bool) adapter {
	b := lang.NewBuilder(&Language, "adapter", "", params, variadic)
	return adapter{b, b.NewRegister()}
}

func (b adapter) finish() *lang.Root {
	root, err := b.Finish()
	if err != nil {
		panic(err)
	}
	root.Adapter = true
	return root
}

// apply returns a new register with the result of op.
func (b adapter) apply(op lang.Opcode, operands ...lang.Operand) lang.Operand {
	r := b.NewRegister()
	b.Emit(op, append([]lang.Operand{r}, operands...)...)
	return r
}

func (b adapter) capture(i int) lang.Operand {
	return b.apply(OpGetCapture, lang.Callee, b.Int(int64(i)))
}

// converting has op convert the exceptions that pass through the code that body emits, which must return.
func (b adapter) converting(op lang.Opcode, body func()) {
	h := b.NewHandler(lang.NoHandler, true, 0)
	b.Cover(h)
	body()
	b.Cover(lang.NoHandler)
	b.Catch(h, b.result)
	b.Rethrow(b.apply(op, b.result))
}

// unlessDefined emits code that runs if the result is undefined.
func (b adapter) unlessDefined(body func()) {
	defined := b.NewLabel()
	b.Branch(OpIsUndefined, false, defined, b.result)
	body()
	b.Bind(defined)
}

// callHelper leaves in the result what a function of the library returns.
func (b adapter) callHelper(name string, args ...lang.Operand) {
	b.Call(lang.AllResults, b.result, b.apply(OpCallee, Helper(b.Builder, name)), append([]lang.Operand{b.Const(lang.Nil())}, args...)...)
}

// An outwardCall describes an adapter that JavaScript calls as any function, and that calls the foreign one which it captures.
type outwardCall struct {
	// params is anyParams, or as many as the callee has.
	params int
	// method says that the callee gets this, unless that is undefined, and host that it is the host's.
	method, host bool
}

const (
	anyParams      = -1
	maxFixedParams = 8
)

func callOf(t *thread, f value) outwardCall {
	if t.LanguageOf(lang.Function{Ref: t.Follow(f)}.Root(t)) == nil {
		return outwardCall{params: anyParams, host: true}
	}
	return outwardCall{params: anyParams, method: hostvalue.Of(t).Can(f, hostvalue.Method)}
}

func (c outwardCall) root() *lang.Root {
	b := newAdapter(1+max(c.params, 0), c.params == anyParams)
	f, mode, imports := b.capture(0), lang.CallMode(0), OpImport
	var args []lang.Operand
	for i := range c.params {
		args = append(args, b.apply(OpExport, b.Param(1+i)))
	}
	if c.params == anyParams {
		mode, args = lang.SpreadLast, append(args, b.apply(OpExportAll, b.Rest()))
	}
	if c.host {
		mode, imports = mode|lang.AllResults, OpImportResults
	}
	call := func(args ...lang.Operand) {
		b.Call(mode, b.result, f, args...)
		b.Return(b.apply(imports, b.result))
	}
	b.converting(OpImportError, func() {
		if c.method {
			plain := b.NewLabel()
			b.Branch(OpIsUndefined, true, plain, b.Param(0))
			call(append([]lang.Operand{b.apply(OpExport, b.Param(0))}, args...)...)
			b.Bind(plain)
		}
		call(args...)
	})
	return b.finish()
}

// outwardRoots has the root for each outwardCall from a place without a cache.
var outwardRoots sync.Map

// ForeignCallee is object.ForeignCallee.
func ForeignCallee(t *lang.Thread, f lang.Value) lang.Value {
	c := callOf(t, f)
	root, ok := outwardRoots.Load(c)
	if !ok {
		root, _ = outwardRoots.LoadOrStore(c, c.root())
	}
	return t.NewFunction(root.(*lang.Root), f).Value()
}

// askerFor returns the adapter that sends m to the objects of o's language. It takes a key in its Raw form.
// An answer has one result, so the calls need not look for a pack.
func askerFor(t *thread, o value, m hostvalue.Message, isLength bool) value {
	bridge, b := hostvalue.Of(t), newAdapter(3, false)
	captures := []value{bridge.SiteAnswer(o, m)}
	target, key := b.Param(0), b.Param(1)
	b.converting(OpImportError, func() {
		if m.Verb == hostvalue.Set {
			b.Call(lang.AllResults, b.result, b.capture(0), target, key, b.apply(OpExport, b.Param(2)))
			b.Return(b.Const(lang.Nil()))
			return
		}
		b.Call(lang.AllResults, b.result, b.capture(0), target, key)
		b.unlessDefined(func() {
			if isLength {
				captures = append(captures, bridge.SiteAnswer(o, hostvalue.Message{Verb: hostvalue.Len}))
				b.Call(lang.AllResults, b.result, b.capture(1), target)
			} else {
				b.callHelper("foreignInherited", target, key)
			}
		})
		b.Return(b.apply(OpImport, b.result))
	})
	return t.Load(b.finish(), captures...).Value()
}

// inwardCall finishes an adapter that calls f with this and its variable arguments.
func (b adapter) inwardCall(f, this lang.Operand) *lang.Root {
	b.converting(OpExport, func() {
		b.Call(lang.SpreadLast|lang.AllResults, b.result, b.apply(OpCallee, f), this, b.apply(OpImportAll, b.Rest()))
		b.Return(b.apply(OpExport, b.result))
	})
	return b.finish()
}

// NewEntrance returns the root of Language.Entrance.
func NewEntrance() *lang.Root {
	b := newAdapter(1, true)
	return b.inwardCall(b.Param(0), b.Const(lang.Nil()))
}

// newMethod returns an adapter whose first argument is this, for the function that it captures.
func newMethod() *lang.Root {
	b := newAdapter(1, true)
	return b.inwardCall(b.capture(0), b.Param(0))
}

// Answer returns a function that does what m asks to an object of JavaScript's.
func Answer(m hostvalue.Message) *lang.Root {
	b := newAdapter(3, false)
	b.converting(OpExport, func() {
		switch o := b.Param(0); m.Verb {
		case hostvalue.Len:
			b.Emit(OpGetProp, b.result, o, b.String(object.NameLength.Text()))
			b.unlessDefined(func() { b.callHelper("foreignSize", o) })
		case hostvalue.Set:
			_, set, key := b.keyFor(m)
			if !m.Named && m.Base != 0 {
				b.answerRemoval(key)
			}
			b.Emit(set, o, key, b.apply(OpImport, b.Param(2)), b.Const(lang.Bool(true)))
		default:
			b.answerGet(m)
		}
		b.Return(b.apply(OpExport, b.result))
	})
	return b.finish()
}

// keyFor returns the operations that get and set for m, and their key.
func (b adapter) keyFor(m hostvalue.Message) (get, set lang.Opcode, key lang.Operand) {
	// What starts with a digit may be an index, and what is no ASCII may be no WTF-8.
	if m.Named && m.Name != "" && m.Name[0]-'0' > 9 && object.IsASCII(m.Name) {
		return OpGetProp, OpSetProp, b.String(m.Name)
	}
	if key = b.apply(OpImport, b.Param(1)); m.Base != 0 {
		key = b.apply(OpRebase, b.Param(0), key, b.Int(int64(-m.Base)))
	}
	return OpGetElem, OpSetElem, key
}

// answerRemoval returns if the value is nil, and that ends an array. A language that counts from one, as Lua does, knows no other way to shorten a list.
func (b adapter) answerRemoval(key lang.Operand) {
	stores := b.NewLabel()
	b.Branch(OpIsUndefined, false, stores, b.Param(2))
	b.callHelper("foreignShorten", b.Param(0), key)
	b.Branch(OpTest, false, stores, b.result)
	b.Return(b.Const(lang.Nil()))
	b.Bind(stores)
}

func (b adapter) answerGet(m hostvalue.Message) {
	get, _, key := b.keyFor(m)
	if b.Emit(get, b.result, b.Param(0), key); !m.Named || m.Name == "new" {
		b.unlessDefined(func() { b.callHelper("foreignNew", b.Param(0), key) })
	}
	if m.Verb == hostvalue.GetMethod {
		other := b.NewLabel()
		b.Branch(OpTypeofIs, false, other, b.result, b.Int(int64(object.FunctionType)))
		b.Return(b.apply(OpNewClosure, b.Function(newMethod()), b.result))
		b.Bind(other)
	}
}
