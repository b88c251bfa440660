package porcini_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/porcini-vm/porcini"
	"github.com/porcini-vm/porcini/internal/compiler"
)

// inEachMode runs test with a context that interprets, one that compiles at once, and one that also keeps collecting.
func inEachMode(t *testing.T, test func(t *testing.T, c *porcini.Context)) {
	for name, options := range map[string][]porcini.Option{
		"off":    {porcini.JIT(porcini.JITOff)},
		"eager":  {porcini.JIT(porcini.JITEager)},
		"stress": {porcini.JIT(porcini.JITEager), porcini.StressGC()},
	} {
		t.Run(name, func(t *testing.T) { test(t, newContext(t, options...)) })
	}
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eval(t *testing.T, c *porcini.Context, code string, args ...any) porcini.Value {
	t.Helper()
	v, err := c.Eval(t.Context(), source(code), args...)
	ok(t, err)
	return v
}

// shown returns the text of a result, or of its error.
func shown(v porcini.Value, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	return v.String()
}

func same[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

// faultOf returns the error that code must end with.
func faultOf(t *testing.T, c *porcini.Context, code string, args ...any) *porcini.Error {
	t.Helper()
	_, err := c.Eval(t.Context(), source(code), args...)
	e, isFault := errors.AsType[*porcini.Error](err)
	if !isFault {
		t.Fatalf("%s: got %v", code, err)
	}
	return e
}

func TestValueCapabilities(t *testing.T) {
	inEachMode(t, func(t *testing.T, c *porcini.Context) {
		ctx, class := t.Context(), eval(t, c, `
			local Stack = {}
			Stack.__index = Stack
			function Stack:new(...) return setmetatable({...}, self) end
			function Stack:push(x) self[#self + 1] = x; return #self, "pushed" end
			return Stack`)
		same(t, class.Can(porcini.Constructible|porcini.Members), true)
		same(t, class.Can(porcini.Callable), false)
		stack, err := class.New(ctx, "a", 1<<60)
		ok(t, err)
		same(t, shown(stack.CallMethod(ctx, "push", 2.5)), "3")
		ok(t, errors.Join(stack.SetIndex(ctx, 0, "b"), stack.Set(ctx, "name", strings.Repeat("n", 2000))))
		eval(t, c, "collectgarbage()")
		same(t, shown(stack.Index(ctx, 1)), "1152921504606846976")
		n, err := stack.Len(ctx)
		ok(t, err)
		same(t, n, 3)
		var entries []string
		for e, err := range stack.All(ctx) {
			ok(t, err)
			entries = append(entries, fmt.Sprintf("%v=%.3s", e.Key, e.Value))
		}
		same(t, strings.Join(entries, " "), "1=b 2=115 3=2.5 name=nnn")
		all, err := eval(t, c, "return function(...) return 0, ... end").CallAll(ctx, nil, true)
		same(t, fmt.Sprint(all, err), "[0 nil true] <nil>")
		same(t, shown(eval(t, c, "return {new = function(x) return x end}").New(ctx, 7)), "7")
		same(t, shown(stack.Call(ctx)), "error: attempt to call a table value")
		same(t, shown(eval(t, c, "return 1").Get(ctx, "x")), "error: attempt to index a number value")
	})
}

func TestValuesKnowTheirContext(t *testing.T) {
	c, other, ctx := newContext(t), newContext(t), t.Context()
	f, n := eval(t, c, "return print"), eval(t, c, "return 1")
	_, passed := eval(t, other, "return type").Call(ctx, f)
	_, applied := eval(t, other, "return type").Apply(ctx, f)
	for _, err := range []error{other.Set("f", f), passed, applied} {
		same(t, errors.Is(err, porcini.ErrOtherContext), true)
	}
	kept, err := porcini.As[func() error](f)
	ok(t, errors.Join(err, c.Close()))
	// This context may get the memory of the closed one.
	eval(t, newContext(t), "return print")
	_, called := f.Call(ctx)
	_, converted := porcini.As[int](n)
	for _, err := range []error{called, converted, kept(), c.Set("x", 1)} {
		same(t, errors.Is(err, porcini.ErrClosed), true)
	}
	if _, err := (porcini.Value{}).Call(ctx); err == nil {
		t.Error("the zero Value can be called")
	}
}

func TestCallAllocatesNothing(t *testing.T) {
	c, ctx := newContext(t, porcini.JIT(porcini.JITSynchronous)), t.Context()
	f := eval(t, c, "local add = ...; return function(a, b) return add(a, b) end", func(a, b int) int { return a + b })
	same(t, testing.AllocsPerRun(20000, func() {
		v, _ := f.Call(ctx, 1, 2)
		v, _ = f.Apply(ctx, v, porcini.Int(1000))
		if sum, err := porcini.As[int](v); sum != 1003 {
			t.Fatal(sum, err)
		}
	}), 0)
}

func TestForgottenValuesAreGarbage(t *testing.T) {
	c := newContext(t, porcini.MaxMemory(8<<20))
	f := eval(t, c, `return function(x) return {("x"):rep(100000), x} end`)
	for range 1000 {
		_, err := f.Call(t.Context(), &struct{ N int }{})
		ok(t, err)
	}
}

func TestGoValuesThatDieYoungNeedNoFullCollection(t *testing.T) {
	c := newContext(t)
	f := eval(t, c, "return function(x) return x.N end")
	for i := range 300_000 {
		v, err := f.Call(t.Context(), &struct{ N int }{i})
		if n, _ := porcini.As[int](v); n != i {
			t.Fatal(n, err)
		}
	}
	same(t, c.Stats().FullCollections, 0)
}

func TestForgottenContextIsReleased(t *testing.T) {
	released := make(chan struct{})
	func() {
		c, err := porcini.NewContext(porcini.JIT(porcini.JITEager))
		ok(t, err)
		ok(t, c.Set("again", func() { _, _ = c.Get("x") }))
		eval(t, c, "for _ = 1, 1e5 do again() end")
		runtime.AddCleanup(c, func(done chan struct{}) { close(done) }, released)
	}()
	// Go says only that a cleanup runs some time after a collection.
	for {
		select {
		case <-released:
			return
		default:
			runtime.GC()
		}
	}
}

func TestEvalAgainGetsHot(t *testing.T) {
	c := newContext(t, porcini.JIT(porcini.JITSynchronous))
	for i := range 20000 {
		same(t, eval(t, c, "local n = math.abs(...) + 1; _ENV = nil; return n", i).String(), fmt.Sprint(i+1))
	}
	if n := c.Stats().Compilations; n == 0 && compiler.Supported() == nil || n > 10 {
		t.Errorf("%d compilations", n)
	}
}

func TestGoErrorsPassThroughTheGuest(t *testing.T) {
	inEachMode(t, func(t *testing.T, c *porcini.Context) {
		ok(t, c.Set("fail", func(string) (int, error) { return 0, fmt.Errorf("reading: %w", io.EOF) }))
		e := faultOf(t, c, `
			local _, err = pcall(fail, "x")
			assert(tostring(err) == "reading: EOF" and "<" .. err == "<reading: EOF" and err:find("EOF") and string.match(err, "^read"))
			error(err)`)
		same(t, errors.Is(e, io.EOF) && e.Kind == porcini.Host, true)
		same(t, e.Error(), "test.lua:4: reading: EOF")

		e = faultOf(t, c, "local function f()\nfail('x')\nend\nf()")
		if s := e.Stack; len(s) != 3 || !s[0].Go || !strings.HasSuffix(s[0].File, "embedding_test.go") || s[1].String() != "f (test.lua:2)" || e.Line != 2 {
			t.Errorf("stack %v", s)
		}
		same(t, faultOf(t, c, "fail(1)").Message, "test.lua:1: bad argument #1 to 'fail' (cannot use 1 as string)")
		same(t, shown(faultOf(t, c, "error({code = 7})").Value.Get(t.Context(), "code")), "7")
		e = faultOf(t, c, "\nx =")
		same(t, e.Kind == porcini.Syntax && e.Line == 2, true)
	})
}

func TestHostPanicIsAnError(t *testing.T) {
	inEachMode(t, func(t *testing.T, c *porcini.Context) {
		for _, f := range []any{func(a, b int) int { return a / b }, func(a, b int8) int8 { return a / b }} {
			e := faultOf(t, c, "local f = ...; for i = 9, 0, -1 do f(1, i) end", f)
			_, isRuntime := errors.AsType[runtime.Error](e)
			if e.Kind != porcini.Panic || !isRuntime || len(e.Stack) != 2 || !strings.HasSuffix(e.Stack[0].File, "embedding_test.go") {
				t.Errorf("got %v with %v", e, e.Stack)
			}
			same(t, eval(t, c, "return (...)(6, 3)", f).String(), "2")
		}
	})
}

func TestReentrance(t *testing.T) {
	inEachMode(t, func(t *testing.T, c *porcini.Context) {
		ok(t, c.Set("via", func(ctx context.Context, f porcini.Value, n int) (porcini.Value, error) { return f.Call(ctx, n) }))
		same(t, eval(t, c, "local function f(n) return n == 0 and 0 or 1 + via(f, n - 1) end return f(50)").String(), "50")
		same(t, eval(t, c, "local t = {}; return select(2, pcall(via, function() error(t) end, 0)) == t").String(), "true")
		same(t, strings.Contains(faultOf(t, c, "local function f() return 1 + via(f, 0) end f()").Message, "stack overflow"), true)
		stack := faultOf(t, c, "via(function()\nerror('inner') end, 0)").Stack
		same(t, slices.IndexFunc(stack, func(f porcini.Frame) bool { return f.Go }), 2)
		same(t, faultOf(t, c, "(...)()", c.Close).Kind, porcini.Host)

		ok(t, c.Set("briefly", func(f func(context.Context) error) bool {
			ctx, cancel := context.WithTimeout(context.Background(), time.Millisecond)
			defer cancel()
			return errors.Is(f(ctx), context.DeadlineExceeded)
		}))
		eval(t, c, `coroutine.wrap(function()
			local kept = {1}
			for _ = 1, 5 do assert(briefly(coroutine.wrap(function() while true do local _ = {} end end)) and kept[1] == 1) end
		end)()`)
	})
}

func TestHostFunctionCannotHideALimit(t *testing.T) {
	c := newContext(t, porcini.MaxMemory(8<<20))
	ok(t, c.Set("swallow", func(f porcini.Value) { _, _ = f.Call(context.Background()) }))
	same(t, faultOf(t, c, "pcall(swallow, function() local s = 'x'; while true do s = s .. s end end); escaped = 1").Kind, porcini.Limit)
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	same(t, errors.Is(run(ctx, c, source("pcall(swallow, function() while true do end end); escaped = 1")), context.DeadlineExceeded), true)
	same(t, shown(c.Get("escaped")), "nil")
}

func TestConcurrentUseIsAnError(t *testing.T) {
	c := newContext(t)
	count := eval(t, c, "local n = 0; return function() n = n + 1; return n end")
	eval(t, c, "(...)()", func() {
		errs := make(chan error)
		go func() { errs <- errors.Join(c.Set("x", 1), c.Close()) }()
		same(t, errors.Is(<-errs, porcini.ErrConcurrentUse), true)
	})
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			for done := 0; done < 2000; runtime.Gosched() {
				if _, err := count.Call(t.Context()); err == nil {
					done++
				} else if !errors.Is(err, porcini.ErrConcurrentUse) {
					t.Error(err)
					return
				}
			}
		})
	}
	workers.Wait()
	same(t, shown(count.Call(t.Context())), "8001")
}

func TestGoexitLeavesTheContextUsable(t *testing.T) {
	c := newContext(t)
	f := eval(t, c, "local exit = ...; return function() exit() end", runtime.Goexit)
	var worker sync.WaitGroup
	worker.Go(func() { _, _ = f.Call(t.Context()) })
	worker.Wait()
	same(t, eval(t, c, "return 1").String(), "1")
}

func TestCloseBoundsFinalizers(t *testing.T) {
	c := newContext(t)
	eval(t, c, "kept = setmetatable({}, {__gc = function() while true do end end})")
	same(t, errors.Is(c.Close(), context.DeadlineExceeded), true)
}

func TestOutputStaysInOrder(t *testing.T) {
	var out strings.Builder
	eval(t, newContext(t, porcini.Stdout(&out)), "io.write(1); (...)('2'); io.write(3)", func(s string) { out.WriteString(s) })
	same(t, out.String(), "123")
}

func TestModules(t *testing.T) {
	c := newContext(t, porcini.Modules(fstest.MapFS{
		"a/init.lua": {Data: []byte("return require('a.b') + 1")},
		"a/b.lua":    {Data: []byte("return 1")},
		"bad.lua":    {Data: []byte("x =")},
	}))
	same(t, eval(t, c, "return require('a')").String(), "2")
	for module, want := range map[string]string{"bad": "bad.lua:1:", "none": "no file 'none.lua'", "../a": "not found"} {
		if e := faultOf(t, c, "require(...)", module); !strings.Contains(e.Message, want) {
			t.Errorf("%s: got %v", module, e)
		}
	}
}
