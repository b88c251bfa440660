package hostvalue

import (
	"context"
	"fmt"
	"reflect"

	"github.com/porcini-vm/porcini/lang"
)

// A signature is the Data of a root that calls Go functions of one type, or one method.
// Its closures capture a Host of the function, or the proxy of the receiver.
type signature struct {
	// params are those that the guest supplies. The last is the type of each further one if it is variadic.
	params                       []reflect.Type
	results                      []reflect.Type // without the error
	variadic, hasContext, canErr bool
	method                       reflect.Value
}

func newSignature(typ reflect.Type, receivers int) *signature {
	s := &signature{variadic: typ.IsVariadic()}
	for i := receivers; i < typ.NumIn(); i++ {
		switch in := typ.In(i); {
		case i == receivers && in == contextType:
			s.hasContext = true
		case i == typ.NumIn()-1 && s.variadic:
			s.params = append(s.params, in.Elem())
		default:
			s.params = append(s.params, in)
		}
	}
	for i := range typ.NumOut() {
		if s.canErr = i == typ.NumOut()-1 && typ.Out(i) == errorType; !s.canErr {
			s.results = append(s.results, typ.Out(i))
		}
	}
	return s
}

func (s *signature) required() int {
	if s.variadic {
		return len(s.params) - 1
	}
	return len(s.params)
}

func newFunction(typ reflect.Type) *lang.Root {
	root := lang.NewNative(typ.String(), direct(reflect.Zero(typ).Interface()))
	root.Data = newSignature(typ, 0)
	return root
}

func newMethod(m reflect.Method) *lang.Root {
	root, s := lang.NewNative(m.Name, callReflected), newSignature(m.Type, 1)
	root.Data, s.method = s, m.Func
	return root
}

func captured(t *lang.Thread, f lang.Function) any {
	return lang.Host{Ref: t.Follow(f.Capture(0))}.Get(t)
}

// callReflected is the native function that serves any signature.
func callReflected(t *lang.Thread, args lang.Args) lang.Value {
	var room [8]reflect.Value
	b, callee, in, first := Of(t), args.Callee(), room[:0], 0
	s, f := callee.Root(t).Data.(*signature), reflect.ValueOf(captured(t, callee))
	if s.method.IsValid() {
		if f, in = s.method, append(in, f); s.passesReceiver(t, args) {
			first = 1
		}
	}
	if s.hasContext {
		in = append(in, reflect.ValueOf(t.Context()))
	}
	in = b.arguments(in, s, args, first)
	b.toHost()
	out := f.Call(in)
	b.fromHost()
	return b.results(s, out)
}

// passesReceiver reports whether the first argument of a bound method only repeats its receiver, as in Lua's o:m().
func (s *signature) passesReceiver(t *lang.Thread, args lang.Args) bool {
	if args.Get(0) != args.Callee().Capture(0) {
		return false
	}
	if s.variadic || args.Len() != len(s.params) {
		return true
	}
	return !assign(reflect.New(s.params[0]).Elem(), reflect.ValueOf(captured(t, args.Callee())))
}

// arguments converts those from first on. Missing ones are nil, and surplus ones are dropped.
func (b *Bridge) arguments(in []reflect.Value, s *signature, args lang.Args, first int) []reflect.Value {
	e, n := exporter{Bridge: b}, s.required()
	if s.variadic {
		n = max(n, args.Len()-first)
	}
	for i := range n {
		arg := reflect.New(s.params[min(i, len(s.params)-1)]).Elem()
		if err := e.export(arg, args.Get(first+i)); err != nil {
			b.Running().ThrowArgument(b.t, args, first+i, err.Error())
		}
		in = append(in, arg)
	}
	return in
}

func (b *Bridge) results(s *signature, out []reflect.Value) lang.Value {
	if s.canErr && !out[len(s.results)].IsNil() {
		return b.raise(out[len(s.results)].Interface().(error))
	}
	var room [4]lang.Value
	values, err := importer{Bridge: b}.importAll(room[:0], out[:len(s.results)])
	if err != nil {
		return b.raise(err)
	}
	return b.t.Pack(values...)
}

func (b importer) importAll(values []lang.Value, all []reflect.Value) ([]lang.Value, error) {
	for _, x := range all {
		v, err := b.importValue(x)
		if err != nil {
			return nil, err
		}
		values = append(values, v)
	}
	return values, nil
}

// callback makes a Go function that calls f. If its type has no error to return, it panics with one.
func (b *Bridge) callback(typ reflect.Type, f lang.Value) reflect.Value {
	// The function outlives b, and then the embedder refuses to enter.
	s, embedder, wrapped := newSignature(typ, 0), b.embedder, b.embedder.Wrap(f)
	return reflect.MakeFunc(typ, func(in []reflect.Value) []reflect.Value {
		var ctx context.Context
		if s.hasContext {
			ctx, _ = in[0].Interface().(context.Context)
			in = in[1:]
		}
		out := s.newResults()
		err := embedder.Enter(ctx, wrapped, func(f lang.Value) error { return b.callGuest(f, s.spread(in), out) })
		switch {
		case err != nil && !s.canErr:
			panic(err)
		case err != nil:
			return append(s.newResults(), reflect.ValueOf(&err).Elem())
		case s.canErr:
			return append(out, reflect.Zero(errorType))
		}
		return out
	})
}

func (s *signature) newResults() []reflect.Value {
	out := make([]reflect.Value, len(s.results), len(s.results)+1)
	for i, typ := range s.results {
		out[i] = reflect.New(typ).Elem()
	}
	return out
}

// spread puts the variable arguments in the place of their slice.
func (s *signature) spread(in []reflect.Value) []reflect.Value {
	if !s.variadic {
		return in
	}
	n := s.required()
	all := in[:n:n]
	for i := range in[n].Len() {
		all = append(all, in[n].Index(i))
	}
	return all
}

func (b *Bridge) callGuest(f lang.Value, in, out []reflect.Value) error {
	args, err := importer{b, b.Owner(f)}.importAll(nil, in)
	if err != nil {
		return err
	}
	results, e := b.call(f, lang.Absent(), args), exporter{Bridge: b}
	for i, dst := range out {
		if err := e.export(dst, b.t.Nth(results, i)); err != nil {
			return fmt.Errorf("result %d: %w", i+1, err)
		}
	}
	return nil
}
