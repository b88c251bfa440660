package embedding

import (
	"testing"

	"github.com/dop251/goja"

	"github.com/porcini-vm/porcini"
	"github.com/porcini-vm/porcini/js"
)

// jsFunction returns the value of code, in a context that has add as a global.
func jsFunction(b *testing.B, code string, add any) porcini.Value {
	vm, err := porcini.NewContext()
	must(b, err)
	b.Cleanup(func() { must(b, vm.Close()) })
	must(b, vm.Set("add", add))
	f, err := vm.Eval(b.Context(), js.Source("bench.js", code))
	must(b, err)
	b.ReportAllocs()
	return f
}

// gojaFunction is jsFunction for goja.
func gojaFunction(b *testing.B, vm *goja.Runtime, code string, add any) goja.Callable {
	must(b, vm.Set("add", add))
	v, err := vm.RunString(code)
	must(b, err)
	f, ok := goja.AssertFunction(v)
	expect(b, ok, true)
	b.ReportAllocs()
	return f
}

func BenchmarkGoCallsJavaScript(b *testing.B) {
	const code = `(function (a, b) { return a + b })`
	b.Run("porcini", func(b *testing.B) {
		add, ctx := jsFunction(b, code, nil), b.Context()
		for i := int64(0); b.Loop(); i++ {
			v, err := add.Apply(ctx, porcini.Int(i), porcini.Int(2))
			expect(b, as[int64](b, v, err), i+2)
		}
	})
	b.Run("goja", func(b *testing.B) {
		vm := goja.New()
		add := gojaFunction(b, vm, code, nil)
		for i := int64(0); b.Loop(); i++ {
			v, err := add(goja.Undefined(), vm.ToValue(i), vm.ToValue(2))
			must(b, err)
			expect(b, v.ToInteger(), i+2)
		}
	})
}

func BenchmarkJavaScriptCallsGo(b *testing.B) {
	const code = `(function (n) {
		let sum = 0
		for (let i = 0; i < n; i++) sum = add(sum, 1)
		return sum
	})`
	b.Run("porcini", func(b *testing.B) {
		loop := jsFunction(b, code, func(a, b int) int { return a + b })
		b.ResetTimer()
		v, err := loop.Call(b.Context(), b.N)
		expect(b, as[int](b, v, err), b.N)
	})
	// This is the fastest of goja's forms of functions: it takes no reflection.
	b.Run("goja", func(b *testing.B) {
		vm := goja.New()
		loop := gojaFunction(b, vm, code, func(call goja.FunctionCall) goja.Value {
			return vm.ToValue(call.Argument(0).ToInteger() + call.Argument(1).ToInteger())
		})
		b.ResetTimer()
		v, err := loop(goja.Undefined(), vm.ToValue(b.N))
		must(b, err)
		expect(b, v.ToInteger(), int64(b.N))
	})
}

// smallScripts are named for what they use. Goja makes each built-in when a script first does.
var smallScripts = []struct{ name, code, want string }{
	{"strings", `
		const words = "the quick brown fox".split(" ").map(word => word.toUpperCase());
		words.join("-") + " " + Math.max(words.length, 2)`, smallResult},
	{"objects", `
		const order = {items: [{price: 3, count: 2}, {price: 5, count: 1}], member: true};
		let total = 0;
		for (const item of order.items) total += item.price * item.count;
		order.member && total > 10 ? total - 1 : total`, "10"},
	{"classes", `
		class Counter { constructor(n) { this.n = n } get next() { return this.n + 1 } }
		new Map([[1, new Counter(2)]]).get(1).next`, "3"},
	{"patterns", `/^(\w+)@(\w+)\.com$/.exec("info@example.com")[2]`, "example"},
	{"json", `JSON.stringify(JSON.parse('{"a": [1, 2, 3], "b": "x"}'))`, `{"a":[1,2,3],"b":"x"}`},
	{"function", `function add(a, b) { return a + b } add(1, 2)`, "3"},
	{"sum", `1 + 1`, "2"},
}

// BenchmarkJavaScriptContextLife makes a context, runs a script that has been parsed, and closes the context.
func BenchmarkJavaScriptContextLife(b *testing.B) {
	for _, script := range smallScripts {
		b.Run(script.name+"/porcini", func(b *testing.B) {
			source := js.Source("small.js", script.code)
			b.ReportAllocs()
			for b.Loop() {
				vm, err := porcini.NewContext()
				must(b, err)
				v, err := vm.Eval(b.Context(), source)
				must(b, err)
				expect(b, v.String(), script.want)
				must(b, vm.Close())
			}
		})
		b.Run(script.name+"/goja", func(b *testing.B) {
			program := goja.MustCompile("small.js", script.code, false)
			b.ReportAllocs()
			for b.Loop() {
				v, err := goja.New().RunProgram(program)
				must(b, err)
				expect(b, v.String(), script.want)
			}
		})
	}
}
