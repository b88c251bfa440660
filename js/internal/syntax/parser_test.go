package syntax

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestValidScripts(t *testing.T) {
	for _, src := range []string{
		"\ufeffa\n++b", "#!x\n1", "x = 1 <!-- c\n--> c", "0777 + 089.5 + 1_000n + 0xF_Fn + .5e-1_0",
		"a = b ? /=/ : c / d / e", "`a${`b${c}`}` + tag`\\u{`", "a?.b?.[c]?.(d).e; a?.5:1",
		"({a = 1, __proto__: b, __proto__: c} = d)", "[(a), (b.c) = 1, ...[d]] = e", "async (a, {b = 1}, ...c) => await a",
		"async\nx => x", "for (async.x of y); for (let in o); for (var i = 0 in o); for (using of of);",
		"function f(a, a) { if (a) function g() {} l: function h() {} } f() = 1", "{ function f() {} function f() {} }",
		"try {} catch (e) { var e }", "a: b: for (;;) continue a", "do ; while (0) x",
		"class A extends B { static #a = 1; get #b() {} set #b(x) {} static { super.x } 'constructor'() { () => super() } get\n*x() {} }",
		"async function* f() { await using a = b; for await (c of d) yield* e }", "l\\u0065t\nx; ({\\u0069f: 1}).if",
	} {
		if _, err := ParseScript(src, Options{}); err != nil {
			t.Errorf("%q: %v", src, err)
		}
	}
}

func TestEarlyErrors(t *testing.T) {
	for src, want := range map[string]string{
		"let a;\n  var a":                              "2:7: Identifier 'a' has already",
		"{ { var a } let a }":                          "1:17: Identifier 'a' has already",
		"'😀'; ({a = 1})":                               "1:11: Invalid shorthand",
		"[{a = 1}.b] = c":                              "1:5: Invalid shorthand",
		"(a.b) => 1":                                   "1:4: Malformed arrow",
		"a + () => 1":                                  "1:5: Malformed arrow",
		"a ?? b || c":                                  "1:3: '??' cannot",
		"-a ** b":                                      "1:4: A unary operator",
		"function f(a, a) { 'use strict' }":            "1:15: Duplicate parameter",
		"function* f() { (a = yield) => 1 }":           "1:26: A yield or await",
		"class A { m() { this.#a } }":                  "1:22: Private field '#a'",
		"class A { a = () => arguments }":              "1:21: 'arguments' is not",
		"a: { continue a }":                            "1:15: Illegal continue",
		"'\\01'; 'use strict'":                         "1:8: Octal escape",
		"for (a, b of c);":                             "1:11: Unexpected identifier",
		"for (a, b in c);":                             "1:11: Unexpected token",
		"function f() { await g() }":                   "1:16: await is only valid in async",
		"1__0":                                         "1:1: Invalid or unexpected",
		"using a = b":                                  "1:1: A using declaration",
		"a = /(/":                                      "1:5: bad pattern",
		strings.Repeat("[", 2*maxNesting):              "nested too deeply",
		strings.Repeat("a ** ", 2*maxNesting):          "nested too deeply",
		strings.Repeat("function f() {", 2*maxNesting): "nested too deeply",
	} {
		_, err := ParseScript(src, Options{CheckRegExp: func(string, string) error { return errors.New("bad pattern") }})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", src, err, want)
		}
	}
}

func TestLongChains(t *testing.T) {
	for _, link := range []string{"+a", ".b()", "?.[c]", "||d", "?b:c", ";else if(a)b", ",a"} {
		if _, err := ParseScript("if(a)a"+strings.Repeat(link, 20000), Options{}); err != nil {
			t.Errorf("%s: %v", link, err)
		}
	}
}

func TestFunctionConstructorKeepsPartsApart(t *testing.T) {
	for _, parts := range [][2]string{{"/*", "*/){"}, {"", "}{"}, {"a){", "}"}} {
		if _, err := ParseFunction("function", parts[0], parts[1], Options{}); err == nil {
			t.Errorf("%q is accepted", parts)
		}
	}
}

func TestVariables(t *testing.T) {
	for body, want := range map[string]string{
		"let x = 1; x":                    "",
		"const x = 1; () => x":            "captured",
		"let x = 1; () => x++":            "captured cell",
		"const x = () => x":               "captured cell hole",
		"let x; function g() { x }":       "captured cell hole",
		"x; let x":                        "hole",
		"function x() {} () => x":         "captured",
		"function x() { x }":              "captured cell",
		"let x; (a = () => x, x) => {}":   "",
		"const x = 1; (() => eval(''))()": "captured cell hole",
	} {
		program, err := ParseBody(body, nil, Options{})
		if err != nil {
			t.Fatal(err)
		}
		v, got := program.Functions[1].Scope.Variables[0], ""
		for i, set := range []bool{v.Captured, v.InCell(), v.NeedsHole} {
			if set {
				got += []string{" captured", " cell", " hole"}[i]
			}
		}
		if strings.TrimSpace(got) != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestDirectEval(t *testing.T) {
	caller, err := ParseScript("({m(a) { let b; eval('') }})", Options{})
	if err != nil {
		t.Fatal(err)
	}
	for src, ok := range map[string]bool{"var a": true, "var b": false, "super.x; new.target": true, "super()": false} {
		if _, err := ParseEval(src, caller.EvalSites[0], Options{}); (err == nil) != ok {
			t.Errorf("%s: %v", src, err)
		}
	}
}

func TestModule(t *testing.T) {
	program, err := ParseModule(`import a, {b as c} from "m"; export {c as "d"}; export * from "m" with {type: "x"}; export default await a`, Options{})
	if err != nil {
		t.Fatal(err)
	}
	m := program.Module
	got := fmt.Sprintln(len(m.Requests), m.Stars, m.Exports[0].Name, m.Exports[0].From.Name, m.Exports[1].Name, program.Main.Async)
	if want := "2 [1] d b default true\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
