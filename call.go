package porcini

import (
	"cmp"
	"context"

	"github.com/porcini-vm/porcini/internal/heap"
	"github.com/porcini-vm/porcini/internal/vm"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/hostvalue"
)

// call is Value.Call with args or values. Where the context is idle it takes a short cut: the parts of a visit that can matter then.
func (c *Context) call(ctx context.Context, f Value, args []any, values []Value) (result Value, err error) {
	pin, ok := f.object.(*vm.Pin)
	if !ok || ctx == nil || ctx.Err() != nil || len(args)+len(values) >= lang.MaxArguments || !f.raw().In(hostvalue.FunctionKinds) || !c.owner.TryAcquire() {
		return f.callInVisit(ctx, args, values)
	}
	t := c.thread
	if t == nil || !vm.IsQuiet(t) || c.languages.loop != nil && t.CountsSteps() {
		c.owner.Release()
		return f.callInVisit(ctx, args, values)
	}
	returned, function, l := false, pin.Get(t), c.ownerOf(f.raw())
	defer func() {
		if !returned {
			result, err = c.resume(l, recover())
		}
	}()
	argc := len(args) + len(values)
	in := vm.Arguments(t)[:argc]
	if function.Is(lang.KindMethod) {
		argc++
		vm.Arguments(t)[0], in, function = lang.Nil(), vm.Arguments(t)[1:argc], t.Follow(function).Box(lang.KindFunction)
	}
	for i := 0; i < len(args) && err == nil; i++ {
		if n, ok := args[i].(int); ok && heap.FitsSmall(int64(n)) {
			in[i] = lang.Small(n)
		} else {
			in[i], err = c.importOne(l, args[i])
			in[i] = l.Import(t, in[i])
		}
	}
	for i := 0; i < len(values) && err == nil; i++ {
		if v := &values[i]; v.object == nil && (v.c == nil || v.c == c) && !v.IsNull() {
			in[i] = v.raw()
		} else {
			in[i], err = l.Import(t, c.unwrap(v)), c.owns(v)
		}
	}
	if err == nil {
		if out, ok := vm.CallOutermost(t, ctx, c.atThrow, function, argc); ok && out.Is(lang.KindSmall) {
			result.c, result.bits = c, plain(out).bits
		} else {
			result, err = c.outcome(l, out, ok)
		}
	}
	if c.bridge.Idle(); t.Unflushed {
		err = cmp.Or(err, c.bridge.Flush())
	}
	if returned = true; err == nil && c.hasJobs() {
		return c.releaseAfterJobs(ctx, result)
	}
	c.owner.Release()
	return result, err
}

func (c *Context) outcome(l Language, out lang.Value, ok bool) (Value, error) {
	if !ok {
		return Value{}, c.uncaught(out)
	}
	return c.wrapFrom(l, c.thread.First(out)), nil
}

// resume turns the short cut into a visit, after the panic r.
func (c *Context) resume(l Language, r any) (result Value, err error) {
	var v visit
	defer c.leave(&v, &err)
	if r != nil {
		out, ok := vm.ResumeOutermost(c.thread, r)
		result, err = c.outcome(l, out, ok)
		v.returned = true
	}
	return result, err
}

func (v Value) callInVisit(ctx context.Context, args []any, values []Value) (Value, error) {
	var result Value
	err := v.do(ctx, func(c *Context, f lang.Value) error {
		t, l := c.thread, c.ownerOf(f)
		in, err := c.importAll(l, args, values...)
		if err == nil {
			result = c.wrapFrom(l, t.First(l.Call(t, f, lang.Absent(), in)))
		}
		return err
	})
	return result, err
}

// importAll returns args and then values in the form of l, valid until the next safepoint.
func (c *Context) importAll(l Language, args []any, values ...Value) ([]lang.Value, error) {
	if len(args)+len(values) > lang.MaxArguments {
		return nil, errTooManyArguments
	}
	c.args = c.args[:0]
	for _, x := range args {
		v, err := c.importOne(l, x)
		if err != nil {
			return nil, err
		}
		c.args = append(c.args, v)
	}
	for i := range values {
		if err := c.owns(&values[i]); err != nil {
			return nil, err
		}
		c.args = append(c.args, c.unwrap(&values[i]))
	}
	return hostvalue.ImportEach(c.thread, l, c.args), nil
}

// importOne returns what l.Import takes.
func (c *Context) importOne(l Language, x any) (lang.Value, error) {
	if v, ok := x.(Value); ok {
		return c.unwrap(&v), c.owns(&v)
	}
	return c.bridge.Import(l, x)
}
