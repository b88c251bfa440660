package js_test

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/porcini-vm/porcini"
	"github.com/porcini-vm/porcini/guesttest"
	"github.com/porcini-vm/porcini/js"
)

// endless makes a give itself for b, 0 or a call. The forms start on the line after it.
const endless = "var x = 1, a = function () { return a }; a.b = a[0] = a;\n"

func TestDeepSourcesAreRefused(t *testing.T) {
	for _, form := range []string{
		"«(»1«)»", "«[»«]»", "x = «{a:»1«}»", "«{»«}»", "«[...»a«]»", "«`${»1«}`»", "«a(»«)»", "«a[»0«]»", "«a?.[»0«]»", "«import(»1«)»",
		"«a=>»1", "«(a)=>»1", "«async a=>»1", "«(a=»1«)=>1»", "«async(a=»1«)=>1»", "«function f(){»«}»", "x = «function(a=»1«){}»",
		"var «[»a«]» = 1", "var «{a:»a«}» = 1", "var «[...»a«]» = 1", "var «[a=»1«]» = 1", "function f(«[»a«]») {}", "«[»a«]» = 1",
		"x = «class extends »a«{}»", "«class A{m(){»«}}»", "x = «class{a=»1«}»", "«class A{static{»«}}»", "x = «class{[»1«]}»",
		"«l@:»;", "«if(x)»;", "«while(0)»;", "«for(a of a)»;", "«do »;«while(0);»", "«with(a)»;", "«try{»«}finally{}»", "«switch(1){case 1:»«}»",
		"«!»1", "«typeof »1", "«++»x", "async function f() {«await »1}", "function* f() {«yield »1}", "«new »a",
		"«1**»1", "«x?»1«:0»", "«x?0:x=»1", "«x=»1", "«x||=»1",
		"/«(»«)»/", "/«(?=»«)»/", "/«[»«]»/v", "RegExp('«(?:»«)»')", "eval('«(»')", "Function('«[»')", "Function('«[»', '')",
		"JSON.parse('«[»')", `JSON.parse('«{"a":»')`,
	} {
		_, err := guesttest.Eval(t, js.Source("deep.js", endless+guesttest.Expand(form, 20_000)), porcini.MaxMemory(32<<20))
		e, ok := errors.AsType[*porcini.Error](err)
		if !ok || e.Line != 2 || !strings.HasPrefix(e.Message, "deep.js:2:") || !strings.Contains(e.Message, "nested too deeply") || len(e.Message) > 400 {
			t.Errorf("%s: got %.300v", form, err)
		}
	}
}

func TestEndlessChainsAreRefused(t *testing.T) {
	for _, form := range []string{"«x+»0", "a«.b»", "a«()»", "«x?0:»1", "«if(x);else »;"} {
		_, err := guesttest.Eval(t, js.Source("chain.js", endless+guesttest.Expand(form, 400_001)))
		if e, ok := errors.AsType[*porcini.Error](err); !ok || e.Line != 2 || !strings.Contains(e.Message, "a chain of 400000 links") {
			t.Errorf("%s: got %.300v", form, err)
		}
	}
}

func TestDeepPackagesAreRefused(t *testing.T) {
	for exports, want := range map[string]string{
		guesttest.Expand(`«[»«]»`, 20_000):                "exceeded max depth",
		guesttest.Expand(`«{"default":»"./a.js"«}»`, 100): "nested too deeply",
	} {
		files := fstest.MapFS{"node_modules/p/package.json": {Data: []byte(`{"exports":` + exports + "}")}}
		_, err := guesttest.Eval(t, js.Source("main.js", "require('p')"), porcini.Modules(files))
		if err == nil || !strings.Contains(err.Error(), "node_modules/p/package.json") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v", exports, err)
		}
	}
}

func TestLongChainsNeedNoGoStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	const n = 10_000
	for form, want := range map[string]string{
		"return «x+»0":                     strconv.Itoa(n),
		"return «x<»2":                     "true",
		"return x« == null»":               "false",
		"return «x&&»2":                    "2",
		"return «0&&x||»3":                 "3",
		"return «null??»4":                 "4",
		"return «x,»5":                     "5",
		"return «x==0?0:»6":                "6",
		"«if(x==0);else »return 7":         "7",
		"if («x==0||»x) return 8":          "8",
		"return a«.b[0]()``» == a":         "true",
		"return a«?.b?.()» == a":           "true",
		"return delete a«?.b».c":           "true",
		"return (new a«.b») == a":          "true",
		"return `«${x}»`.length":           strconv.Itoa(n),
		"[«x,»x] = [«0,»9]; return x":      "9",
		"return Math.max(«@,»0) + 1":       strconv.Itoa(n),
		"switch (x) {«case -@:»} return 1": "1",
	} {
		// The second call is compiled, unless the function is too large for that.
		code := endless + "function f() {" + guesttest.Expand(form, n) + "} f(); x = 1; f()"
		if got, err := guesttest.Eval(t, js.Source("long.js", code), porcini.JIT(porcini.JITEager)); err != nil || got != want {
			t.Errorf("%s: got %.40s, %.200v", form, got, err)
		}
	}
}

// The tree of each fits, and its code does not.
func TestCodeCountsWhileItIsBuilt(t *testing.T) {
	for _, form := range []string{"[«a,»] = b", "return () => {[«a,»] = b}"} {
		_, err := guesttest.Eval(t, js.Source("large.js", "throw 1; function g() {"+guesttest.Expand(form, 100_000)+"}"), porcini.MaxMemory(16<<20))
		if !errors.Is(err, porcini.ErrMemoryLimit) || err.Error() != "large.js: memory limit exceeded while compiling" {
			t.Errorf("%s: got %v", form, err)
		}
	}
}

// The tokens fit, and the table of exports does not.
func TestExportsCountWhileTheyAreRead(t *testing.T) {
	_, err := guesttest.Eval(t, js.Module("large.mjs", guesttest.Expand("export {«e@,»} from 'x'", 80_000)), porcini.MaxMemory(16<<20))
	if !errors.Is(err, porcini.ErrMemoryLimit) || err.Error() != "large.mjs: memory limit exceeded while compiling" {
		t.Errorf("got %v", err)
	}
}

// Parentheses around the values keep a literal from becoming JSON.
func TestDataIsWhatItsLiteralMakes(t *testing.T) {
	const show = `const show = (x) => JSON.stringify(x, (k, v) => typeof v == "number" ? [Object.is(v, -0), String(v)] : v && Object.getPrototypeOf(v) ? v : [v] + "");`
	for _, form := range []string{
		"[«<@>,<-@.50>,<-0>,<0x@>,<1_0>,<.5>,<5.>,<1e21>,<1e-7>,<12345678901234567890>,<!0>,<!1>,<null>,<true>,»]",
		`[«<"s@\n\0">,<'"\\'>,<"é😀\ud800">,<"">,»]`, `{«k@:<@>,@:<1>,if:<2>,"é\t":<3>,k0:<@>,»}`, "[«{id:<@>,a:[[],{},<1>,],},»]",
		"[«<@>,»<1e999>]", "[«<@>,»,<1>]", "[«<@>,»<010>,<'\\01'>]", "[«<@>,»{1.0:<1>,0x10:<2>}]", "[«<@>,»{__proto__:{a:<1>}}]", "[[«<@>,»],{a:[«<@>,»],b:<1+1>}]",
	} {
		literal := guesttest.Expand(form, 4500)
		data, plain := strings.NewReplacer("<", "", ">", "").Replace(literal), strings.NewReplacer("<", "(", ">", ")").Replace(literal)
		if got, err := guesttest.Eval(t, js.Source("data.js", fmt.Sprintf("%s show(%s) === show(%s)", show, data, plain))); err != nil || got != "true" {
			t.Errorf("%s: got %s, %v", form, got, err)
		}
	}
}

func TestMoreVariablesThanRegisters(t *testing.T) {
	const n = 70_000 // and than one object has room for
	files := fstest.MapFS{"many.mjs": {Data: []byte(guesttest.Expand("«export let v@=@;» export function f() { v69999++ }", n))}}
	for form, want := range map[string]string{
		"import {«v@,» f} from './many.mjs'; f(); export default v69999 + v1": "70001",
		`function g(p = 5) {
			let early; try { last } catch (e) { early = e.name }
			«var v@=@;» var p; let last = 1; function h() { last++; v69999++; return () => [«v@,»last] }
			return [early, p, h()().slice(-2), v69999].join()
		} export default g()`: "ReferenceError,5,70000,2,70000",
	} {
		files["main.mjs"] = &fstest.MapFile{Data: []byte(guesttest.Expand(form, n))}
		if got, err := guesttest.Eval(t, js.Source("main.js", "require('./main.mjs').default"), porcini.Modules(files)); err != nil || got != want {
			t.Errorf("%.40s: got %s, %v", form, got, err)
		}
	}
}

var dataFiles = []string{
	"x = [«@,»]", `x = [«"s@",»]`, "x = {«k@:@.5,»}", `x = [«{id:@,name:"n@",ok:true},»]`, `x = [«{id:@,pos:{x:@.5,y:2},tags:["a","b"]},»]`,
}

func TestDataFitsInProportionateMemory(t *testing.T) {
	for _, form := range dataFiles {
		if _, err := guesttest.Eval(t, js.Source("data.js", guesttest.Expand(form+";0", 30_000)), porcini.MaxMemory(20<<20)); err != nil {
			t.Errorf("%s: %v", form, err)
		}
	}
}

func BenchmarkDataFile(b *testing.B) {
	guesttest.MeasureLoading(b, js.Language, append(dataFiles, `const t = {}; «t.k@ = "s@";»`, "«const v@ = @;»", `switch (5) {«case @: "s@"; break;»}`)...)
}
