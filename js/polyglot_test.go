package js_test

import (
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/porcini-vm/porcini"
	"github.com/porcini-vm/porcini/js"
	"github.com/porcini-vm/porcini/lua"
)

// A host is a context whose errors end the test.
type host struct {
	*testing.T
	vm *porcini.Context
}

func newHost(t *testing.T, options ...porcini.Option) host {
	vm, err := porcini.NewContext(options...)
	return adopt(t, vm, err)
}

func adopt(t *testing.T, vm *porcini.Context, err error) host {
	h := host{t, vm}
	h.check(err)
	t.Cleanup(func() { h.check(vm.Close()) })
	return h
}

func (h host) check(err error) {
	h.Helper()
	if e, ok := errors.AsType[*porcini.Error](err); ok {
		h.Fatal(e, e.Stack)
	} else if err != nil {
		h.Fatal(err)
	}
}

func (h host) must(v porcini.Value, err error) porcini.Value {
	h.Helper()
	h.check(err)
	return v
}

func (h host) js(code string) porcini.Value {
	h.Helper()
	return h.must(h.vm.Eval(h.Context(), js.Source("test.js", code)))
}

func (h host) lua(code string) porcini.Value {
	h.Helper()
	return h.must(h.vm.Eval(h.Context(), lua.Source("test.lua", code)))
}

func (h host) expect(v porcini.Value, want string) {
	h.Helper()
	if v.String() != want {
		h.Errorf("got %s, want %s", v, want)
	}
}

// inEachTier gives test the options of each way to run, and how often it takes to get there.
func inEachTier(t *testing.T, test func(t *testing.T, rounds int, options ...porcini.Option)) {
	eager, limit := porcini.JIT(porcini.JITEager), porcini.MaxMemory(16<<20)
	t.Run("interpreter", func(t *testing.T) { test(t, 10, limit, porcini.JIT(porcini.JITOff)) })
	t.Run("eager", func(t *testing.T) { test(t, 10, limit, eager) })
	t.Run("deopt", func(t *testing.T) { test(t, 5, limit, eager, porcini.StressDeopt()) })
	t.Run("gc", func(t *testing.T) { test(t, 3, limit, eager, porcini.StressGC()) })
}

func TestLanguagesUseEachOther(t *testing.T) {
	for name, source := range map[string]func(name, code string) porcini.Source{"from_lua.lua": lua.Source, "from_js.js": js.Source} {
		code, err := os.ReadFile("testdata/polyglot/" + name)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(name, func(t *testing.T) {
			inEachTier(t, func(t *testing.T, rounds int, options ...porcini.Option) {
				h, ran := newHost(t, append(options, porcini.Grant("polyglot", "debug"))...), 0
				for test, err := range h.must(h.vm.Eval(t.Context(), source(name, string(code)))).All(t.Context()) {
					h.check(err)
					for i := 0; i < rounds && err == nil; i++ {
						_, err = test.Value.Call(t.Context())
					}
					if e, ok := errors.AsType[*porcini.Error](err); ok {
						t.Error(test.Key, e, e.Stack)
					}
					ran++
				}
				if ran == 0 {
					t.Error("the script has no tests")
				}
			})
		})
	}
}

func TestEvaluatingAnotherLanguageNeedsAGrant(t *testing.T) {
	h := newHost(t)
	for _, v := range []porcini.Value{
		h.lua(`return select(2, pcall(require("polyglot").eval, "js", "1"))`),
		h.js(`try { Polyglot.eval("lua", "return 1") } catch (e) { e.message }`),
	} {
		if !strings.Contains(v.String(), `porcini.Grant("polyglot.eval")`) {
			t.Errorf("got %s", v)
		}
	}
}

func TestSetReachesEachLanguage(t *testing.T) {
	h := newHost(t)
	h.check(h.vm.Set("early", "é"))
	h.check(h.vm.Set("list", h.lua(`own = "lua"; return {1, 2}`)))
	h.expect(h.js(`var own = "js"; list.push(early.length); early`), "é")
	h.expect(h.must(h.vm.Get("own")), "js")
	h.check(h.vm.Set("late", nil))
	h.expect(h.js(`late === null`), "true")
	h.expect(h.lua(`return table.concat(list) .. tostring(late)`), "121nil")
	h.expect(h.must(h.vm.Get("own")), "lua")
}

func TestLanguagesShareTheirOutput(t *testing.T) {
	var out strings.Builder
	h := newHost(t, porcini.Stdout(&out))
	h.check(h.vm.Set("log", h.js(`text => console.log(text)`)))
	h.lua(`print(1) log(2) print(3) log(4)`)
	if out.String() != "1\n2\n3\n4\n" {
		t.Errorf("got %q", out.String())
	}
}

func TestConsoleShowsWhatGoValuesStore(t *testing.T) {
	type Node struct {
		Name   string `porcini:"name"`
		Token  string `porcini:"-"`
		secret string
		Next   *Node
	}
	ring := &Node{Name: "é", Token: "t", secret: "s"}
	ring.Next = ring
	for _, c := range []struct {
		x    any
		want string
	}{
		{[]int{1, 2}, "[ 1, 2 ]"},
		{[]any{}, "[]"},
		{map[string]any{"b c": nil, "a": []string{"x"}, "1": 0.5}, "{ '1': 0.5, a: [ 'x' ], 'b c': null }"},
		{map[int]bool{2: true, 1: false}, "{ 1 => false, 2 => true }"},
		{[][][][]int{{{{1}}}}, "[ [ [ [Array] ] ] ]"},
		{ring, "<ref *1> Node { name: 'é', Next: [Circular *1] }"},
		{[]any{uint64(math.MaxUint64), time.Unix(0, 0), new(porcini.Promise)}, "[ <unreadable>, 1970-01-01T00:00:00.000Z, [Promise] ]"},
		{[]any{errors.New("e"), slices.Values([]int{1})}, "[ [Go: *errors.errorString], [Go: iter.Seq[int]] ]"},
		{make([]bool, 1_000_000), "false,\n  ... 999900 more items\n]"},
	} {
		var out strings.Builder
		h := newHost(t, porcini.Stdout(&out), porcini.StressGC())
		h.check(h.vm.Set("x", c.x))
		if h.js(`console.log(x)`); !strings.HasSuffix(out.String(), c.want+"\n") {
			t.Errorf("got %q, want %q", out.String(), c.want)
		}
	}
}

func TestErrorsListTheCallsOfEachLanguage(t *testing.T) {
	h := newHost(t)
	h.check(h.vm.Set("through", h.js("(function through(f) {\nf(); })")))
	h.check(h.vm.Set("fail", h.js("(function fail() {\n\nthrow new Error('é') })")))
	for _, c := range []struct{ code, message, files string }{
		{`through(function() error("é") end)`, "test.lua:1: é", "test.lua test.js test.lua"},
		{`through(function() fail() end)`, "Error: é", "test.js test.lua test.js test.lua"},
	} {
		_, err := h.vm.Eval(t.Context(), lua.Source("test.lua", c.code))
		e, ok := errors.AsType[*porcini.Error](err)
		if !ok {
			t.Fatal(err)
		}
		var files []string
		for _, f := range e.Stack {
			files = append(files, f.File)
		}
		if got := strings.Join(strings.Fields(strings.Join(files, " ")), " "); !strings.HasSuffix(e.Message, c.message) || got != c.files {
			t.Errorf("%s: got %q in %s", c.code, e.Message, got)
		}
	}
}

func TestLimitsHoldAcrossLanguages(t *testing.T) {
	h := newHost(t, porcini.MaxSteps(100_000))
	h.check(h.vm.Set("retry", h.js(`f => { for (;;) try { f() } catch {} }`)))
	_, err := h.vm.Eval(context.Background(), lua.Source("test.lua", `while true do pcall(retry, error) end`))
	if !errors.Is(err, porcini.ErrStepLimit) {
		t.Errorf("got %v", err)
	}
}

func TestCompilerInlinesAcrossLanguages(t *testing.T) {
	var trace strings.Builder
	h := newHost(t, porcini.JIT(porcini.JITSynchronous), porcini.Trace(&trace, porcini.TraceInline))
	h.check(h.vm.Set("fromJS", h.js(`(function jsNorm(p) { return p.x * p.x })`)))
	h.check(h.vm.Set("fromLua", h.lua(`local function luaNorm(p) return p.x * p.x end return luaNorm`)))
	h.expect(h.lua(`local s = 0 for i = 1, 20000 do s = s + fromJS{x = 2} end return s`), "80000")
	h.expect(h.js(`(() => { let s = 0; for (let i = 0; i < 20000; i++) s += fromLua({x: 2}); return s })()`), "80000")
	if h.vm.Stats().Compilations == 0 {
		t.Skip("there is no machine code here")
	}
	if text := trace.String(); strings.Contains(text, "not inlined") || !strings.Contains(text, "jsNorm") || !strings.Contains(text, "luaNorm") {
		t.Error(text)
	}
}

func TestSnapshotsHoldEachLanguage(t *testing.T) {
	for name, prepare := range map[string]func(h host){
		"both":        func(h host) { h.lua(`for _ = 1, 10 do counter:next() end counter.n = 0`) },
		"opens later": func(host) {},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t, porcini.JIT(porcini.JITEager))
			h.check(h.vm.Set("counter", h.js(`({n: 0, next() { return ++this.n }})`)))
			prepare(h)
			snapshot, err := h.vm.Snapshot()
			h.check(err)
			for range 2 {
				vm, err := snapshot.NewContext()
				clone := adopt(t, vm, err)
				clone.expect(clone.lua(`return counter:next()`), "1")
				clone.expect(clone.js(`counter.next()`), "2")
			}
		})
	}
}

// Each library is written without a thought of the other language's values, and must refuse or use them.
func TestLibrariesTakeForeignValues(t *testing.T) {
	h := newHost(t, porcini.Grant("polyglot"), porcini.MaxSteps(100_000_000))
	h.check(h.vm.Set("fromGo", func() (*order, []int, map[string]int, func()) {
		return &order{}, []int{1, 2}, map[string]int{"a": 1}, func() {}
	}))
	h.expect(h.js(`
		const fromLua = Polyglot.eval("lua", "return function() return {{1, 2}, {a = 1}, function() end, coroutine.create(print), io.stdout} end");
		const seen = new Set([globalThis, fromGo, setTimeout, setInterval, queueMicrotask, Promise, Array.fromAsync, AsyncDisposableStack]), functions = [];
		(function gather(o) {
			for (const key of Reflect.ownKeys(o)) {
				const {value, get, set} = Object.getOwnPropertyDescriptor(o, key);
				for (const v of [value, get, set]) {
					if (Object(v) !== v || seen.has(v)) continue;
					seen.add(v);
					if (typeof v === "function") functions.push(v);
					gather(v);
				}
			}
		})(Object.assign(Object.create(null, Object.getOwnPropertyDescriptors(globalThis)), {typed: Object.getPrototypeOf(Int8Array)}));
		const uses = [
			x => Object.create(x).a, x => { Object.create(x).b = 1 }, x => { for (const _ in Object.create(x)); }, x => { with (x) a },
			x => class extends x {}, x => ({}) instanceof x, x => x instanceof Object, x => new (class extends function () { return x } { #p = 1 }),
			x => ({...x}), x => [...x], x => x + x, x => x < 1, x => x.bind(1)(), x => new Proxy(x, {})(), x => Object.keys(new Proxy(x, {})),
			x => { function F() {} F.prototype = x; return new F().a }, x => x`+"`a`"+`, x => Promise.resolve(x),
		];
		let calls = 0;
		const attempt = f => { try { calls++; f() } catch {} };
		for (let i = 0; i < 9; i++) {
			const fresh = () => [...fromLua(), ...fromGo()][i];
			for (const use of uses) attempt(() => use(fresh()));
			for (const f of functions) {
				const x = fresh();
				attempt(() => f.call(x, x, x));
				attempt(() => f.call([1], x, x));
				attempt(() => f.call("a", x, x));
				attempt(() => new f(x, x));
			}
		}
		calls > 10000`), "true")
	h.expect(h.lua(`
		local fresh, calls = require("polyglot").eval("js", "() => [{}, [1, 2], () => {}, Symbol(), 1n << 70n, new Map([[1, 2]])]"), 0
		for _, module in ipairs{_G, string, table, math, utf8, coroutine, os, io} do
			for _, f in pairs(module) do
				for _, x in ipairs(type(f) == "function" and fresh() or {}) do
					pcall(f, x, x)
					pcall(f, "%p%s", x, x)
					pcall(f, {2, 1}, x, x)
					calls = calls + 1
				end
			end
		end
		return calls > 500`), "true")
}

func TestOnlyTheHostSettlesItsPromises(t *testing.T) {
	h := newHost(t)
	h.check(h.vm.Set("promise", new(porcini.Promise)))
	h.expect(h.lua(`return pcall(function() promise:Resolve(1) end)`), "false")
}

func TestAFailedImportHasItsPosition(t *testing.T) {
	_, err := newHost(t).vm.Eval(t.Context(), js.Source("test.js", "\nimport('absent')"))
	if e, ok := errors.AsType[*porcini.Error](err); !ok || e.Line != 2 || len(e.Stack) != 1 {
		t.Errorf("got %#v, want an error with one call, in line 2", err)
	}
}
