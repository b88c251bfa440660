// Each case runs until it is hot, on values at the edges of its fast path. Every turn must give what the first has.
function check(name, inputs, f) {
  const attempt = (x) => { try { return String(f(x)); } catch (e) { return e.name; } };
  const first = inputs.map(attempt);
  let differences = 0;
  for (let turn = 0; turn < 8; turn++) inputs.forEach((x, i) => { differences += attempt(x) !== first[i]; });
  console.log(name, differences, first.join(" "));
}

const bigs = [0n, 1n, 7n, 63n, 64n, -1n, -7n, 2n ** 63n, 2n ** 64n - 1n, 2n ** 64n, 2n ** 70n + 5n, -(2n ** 64n)];
const digest = (text) => [...text].reduce((h, c) => (h * 31 + c.charCodeAt(0)) % 1000000007, 0);
const pairs = (f) => (a) => digest(bigs.map((b) => f(a, b)).join());
check("add", bigs, pairs((a, b) => [a + b, a - b, a * b]));
check("divide", bigs, pairs((a, b) => b && [a / b, a % b]));
check("bits", bigs, pairs((a, b) => [a & b, a | b, a ^ b]));
check("shift", bigs, pairs((a, b) => b > -100n && b < 100n && [a << b, a >> b]));
check("order", bigs, pairs((a, b) => [a < b, a <= b, a > b, a >= b, a === b, a + 0n === a, new Set([a + 1n - 1n, a]).size]));
check("by zero", [1n, 0n], (a) => a / 0n);
check("increment", bigs, (a) => ++a);
check("asUintN", bigs, (a) => [0, 1, 32, 63, 64, 65].map((n) => BigInt.asUintN(n, a)));
check("convert", [0, 5, -5, 2 ** 48, 0.5], (n) => BigInt(n));
check("number", bigs, (a) => Number(a));
check("construct", [1, 1n], (a) => [typeof new Number(a), new BigInt(a)]);

const keys = ["0", "1", "2", "3", "01", "-1", "1.5", "", "1e0", "4294967294", "4294967295", "length", 1.5, -0, 2.0, NaN, 2 ** 32];
check("get", keys, (key) => [["a", , "c"][key], { 1: "b", 1.5: "f", "01": "z" }[key], Object.create(["p", "q"])[key]]);
check("set", keys, (key) => [["a", , "c"], { 1: "b" }, Object.freeze(["a"])].map((o) => { o[key] = 2; return Object.keys(o).join("/") + ":" + o[key]; }));
const holders = [["a", , "c"], { b: 1, 2: 1, 0: 1 }, Object.assign([1], { x: 1, [Symbol.iterator]: 1 }), Object.freeze([1, 2]), { 1: 1, get g() { return 2; } }, "ab"];
check("keys", holders, (o) => { const seen = []; for (const key in o) seen.push(key); return [Object.keys(o), seen].join("/"); });
check("spread", holders, (o) => { const { 0: first, ...rest } = o, copy = { z: 0, ...o }; copy[0] = 9; return JSON.stringify([rest, copy]); });

const toString = Object.prototype.toString;
const values = [undefined, null, 1, 1.5, "s", "é", true, 1n, Symbol(), {}, [], () => {}, async () => {}, class {}, new Map(), new Date(0), /x/, new Error(),
  Object.create(null), { [Symbol.toStringTag]: "Own" }, Object.create({ get [Symbol.toStringTag]() { return "Got"; } }), new Proxy([], {}),
  Object.create(new Proxy({}, { get: () => "Trapped" })), (function () { return arguments; })()];
check("toString", values, (v) => toString.call(v).slice(8, -1));
Object.defineProperty(Number.prototype, Symbol.toStringTag, { get() { "use strict"; return typeof this; } });
check("tagged", [1, "s"], (v) => toString.call(v).slice(8, -1));

// A built-in that a shared helper calls has no profile.
const through = (f, receiver, ...args) => f.call(receiver, ...args);
check("hasOwn", ["a", "b", 0, "0", "toString", null], (key) => [through(Object.hasOwnProperty, { a: 1, 0: 1 }, key), through(Object.hasOwnProperty, [1], key)]);
check("callbacks", [1, -1.5, 2 ** 50 + 0.5, "7", undefined], (x) => [Math.floor, Math.abs, Number, String, Array.isArray, isNaN].map((f) => f(x)));

const changes = [() => {}, (a) => { a.length = 1; }, (a) => { a.length = 5; }, (a) => { a.length = "2"; }, (a) => { a.length = -1; }, (a) => { delete a[1]; }, (a) => { a[3] = 4; },
  (a) => { delete a[1]; Object.setPrototypeOf(a, [7, 8]); }, (a) => { Object.defineProperty(a, 1, { get: () => 6 }); }];
check("arguments", changes, (change) => (function () {
  change(arguments);
  return JSON.stringify([[].slice.call(arguments, 1), Object.keys([].slice.call(arguments)), Array.of.apply(null, arguments)]);
})(1, 2, 3));

check("mapped", [...changes, (a) => { a[0] = 8; }, (a) => { delete a[0]; a[0] = 8; }, Object.freeze], (change) => [[1, 2, 3], [1], []].map((args) => (function (a, b, b2) {
  change(arguments);
  a += 10;
  b = 20;
  return JSON.stringify([a, b2, arguments[0], arguments[1], arguments[3], arguments[-1], arguments.length, [].slice.call(arguments), Array.of.apply(null, arguments)]);
})(...args)));

class Counted { static #count = 0; static next(by) { return (this.#count += by); } static reset() { this.#count = 0; } }
check("static", [Counted, class extends Counted {}, {}], (target) => { Counted.reset(); return [1, 2].map((by) => Counted.next.call(target, by)); });
check("instanceof", [() => {}, class {}, Object.setPrototypeOf(() => {}, Map.prototype), new Proxy(() => {}, { getPrototypeOf: () => Map.prototype }), new Map(), 1],
  (v) => [v instanceof Function, v instanceof Map]);

const targets = [() => (a, b) => {}, () => function named(a, b, c) { this.a = a; }, () => async function waits(a) {}, () => class Point { constructor(a) { this.a = a; } },
  () => function* steps() {}, () => Math.max, () => ({ method(a) {} }).method, () => ((a, b, c) => {}).bind(null, 1)];
check("bind", targets, (make) => [[], [1], [1, 2, 3, 4]].map((args) => {
  const target = make(), bound = target.bind(null, ...args), prototype = Object.getPrototypeOf(target);
  // What happens to the target afterwards does not show.
  Object.defineProperties(target, { name: { value: "later" }, length: { value: 9 } });
  Object.setPrototypeOf(target, null);
  let made;
  try { made = new bound(5).a; } catch (e) { made = e.name; }
  return [made, bound.name, bound.length, Object.getPrototypeOf(bound) === prototype, Reflect.ownKeys(bound).join("+")].join("/");
}));

const log = [];
const counter = () => ({ n: 0, [Symbol.iterator]() { log.push("started"); return this; }, next() { return { value: this.n, done: ++this.n > 3 }; }, return() { log.push("closed"); return {}; } });
check("from", [counter, () => new Set([1, 2]), () => "a😀", () => ({ [Symbol.iterator]: () => 1 }), () => ({ [Symbol.iterator]: 1 }), () => ({ [Symbol.iterator]: () => [1] })], (make) => {
  log.length = 0;
  const all = Array.from(make());
  try { Array.from(make(), (x) => { throw x; }); } catch {}
  return [all, log].join("/");
});

const receivers = [() => function () {}, () => () => {}, () => Object.freeze(() => {}), () => class { static set tag(v) { this.seen = v; } }, () => new Proxy(() => {}, { set: () => true }),
  () => new Error(), () => new Map(), () => [], () => Object("ab"), () => new Uint8Array(1), () => ({ [Symbol.iterator]: 1 }), () => Object.create(Object("ab"))];
check("expando", receivers, (make) => {
  const o = make();
  o.first = 1, o.tag = 2, o.name = "renamed", o.length = 0, o.size = 3;
  return [o.first, o.tag, o.seen, o.name, o.length, o.size, Object(o) === o, Object.getOwnPropertySymbols(o).length, ...["length", "NaN", "tag", Symbol.iterator].map((key) => key in o)].join("/");
});

class Stack extends Array {}
check("subclass", [() => Stack.of(1, 2, 3), () => Object.freeze(Stack.of(1)), () => Object.setPrototypeOf([1, , ,], Object.assign(Object.create(Array.prototype), { 2: "inherited" }))], (make) => {
  const a = make();
  return [a.pop(), a.push(4, 5), a.shift(), a.unshift(0), a.splice(1, 1) instanceof Stack, a.reverse().join("/")];
});

const beyond = () => check("beyond", [-1, -2, 2, 5, 2 ** 32 - 1], (i) => ["ab"[i], "é€"[i], [1, 2][i], Object.assign([1], { "-1": "own" })[i], {}[i]]);
beyond();
String.prototype[-2] = "negative";
beyond();
String.prototype[5] = Object.prototype[-1] = Array.prototype[2 ** 32 - 1] = "far";
beyond();

// Built-in objects share the table of their attributes until one of them changes.
const attributes = (o, key) => Object.entries(Object.getOwnPropertyDescriptor(o, key)).filter(([, v]) => v === true).map(([k]) => k[0]).join("") || "-";
Object.defineProperty(Map, "name", { writable: true, enumerable: true });
delete Set.length;
Set.length = 3;
Object.defineProperty(Set, "length", { value: 3, enumerable: true, writable: true, configurable: true });
JSON.extra = JSON.name = JSON.prototype = 1;
Object.freeze(WeakMap);
console.log([Map, Set, WeakMap, WeakSet].map((f) => ["name", "length", "prototype"].map((key) => attributes(f, key))).join(" "));
console.log(["extra", "name", "prototype", "parse", Symbol.toStringTag].map((key) => attributes(JSON, key)).join(" "), attributes(Reflect, "get"));

// A constant has the hash of an equal string that is computed.
const names = Array.from({ length: 70 }, (_, n) => "abcdefghij".repeat(7).slice(0, n)), literal = eval(`({${names.map((name) => `"${name}": ${name.length}`)}})`);
console.log(names.every((name) => literal[name] === name.length));
