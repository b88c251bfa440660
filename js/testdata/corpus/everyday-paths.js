// Each case runs until it is hot, on values at the edges of its fast path. Every turn must give what the first has.
const digest = (text) => [...text].reduce((h, c) => (h * 31 + c.codePointAt(0)) % 1000000007, 0);
function check(name, inputs, f) {
  const attempt = (x) => { try { return String(f(x)); } catch (e) { return e.name; } };
  const first = inputs.map(attempt), all = first.join(" ");
  let differences = 0;
  for (let turn = 0; turn < 8; turn++) inputs.forEach((x, i) => { differences += attempt(x) !== first[i]; });
  console.log(name, differences, all.length > 400 ? digest(all) : all);
}

const long = "k".repeat(300), rope = "abcdefghij".repeat(3) + String(long.length).repeat(9), slice = (long + "x").slice(1, 60);
const texts = ["", "a", "A", "a\0", "a\0b", "ab", "aB", "abcdefgh", "abcdefgh\0", "abcdefghi", "abcdefgH", "abcdefghijklmnopq", "abcdefghijklmnopr",
  "@AZ[`az{", "\x7f", "é", "Éa", "Ab".repeat(32), "Ab".repeat(32) + "C", long, long + "a", rope, slice];
check("order", texts, (a) => texts.map((b) => +(a < b) + 2 * (a <= b) + 4 * (a > b) + 8 * (a >= b)));
check("case", texts, (s) => [s.toLowerCase(), s.toUpperCase(), s.toUpperCase().toLowerCase() === s.toLowerCase(), { ab: 1, a: 2 }[s.toLowerCase()]]);
const words = ["", "a", "A", "b", "B", "ab", "Ab", "aB", "a b", "a_b", "a1", "a\x01", "a\x01b", "\x01", "á", "z", "10", "9"];
check("localeCompare", words, (a) => words.map((b) => a.localeCompare(b)));
check("trim", ["", " ", " \t\n\v\f\r", " a", "a ", " a b ", "\x08a\x0e", "\xa0a\ufeff", ` ${"w".repeat(50)} `, ` ${long} `, 5], (s) => JSON.stringify(s.trim()));

const loose = [0, -0, 1, 1.5, NaN, 16, true, false, null, undefined, "", " ", "0", "1", " 1 ", "1.5", "0x10", "x", Infinity, "Infinity", "é", "\xa01", rope, 1n, [1], Symbol.iterator];
check("loose", loose, (a) => loose.map((b) => +(a == b)).join(""));

const object = {}, half = 0.5, needles = [1, 0, -0, 2, NaN, 1.5, "a", "ab", "abcdefghi", "é", rope, long, slice, "k".repeat(59), object, null, undefined, true, 1n];
const haystacks = [[], [1, 2], [half + half, 1], [1.5, -0, 2], [, undefined], ["a", "a" + String("b"), "é"], [slice, "abcdefgh" + String("i")], [NaN, null, object, true],
  [[...rope].join(""), "k".repeat(300), 1n], Array.from({ length: 16 }, (_, i) => 15 - i), Array.from({ length: 17 }, (_, i) => 16 - i)];
check("search", haystacks, (a) => needles.map((v) => `${a.indexOf(v)}${+a.includes(v)}`));

const symbol = Symbol("s"), grown = {};
for (const key of "abcdefghijklmnopqrst") Object.defineProperty(grown, key, { value: key, enumerable: key !== "c", writable: true });
let reads = 0;
const sources = [{ a: 1, b: 2 }, { b: 3, é: 4, z: 5 }, {}, { a: 1, [symbol]: 2 }, { 0: 1, a: 2 }, Object.freeze({ a: 1, q: 2 }), { get a() { return reads++ >= 0; }, b: 1 },
  { a: 1, get b() { return 7; } }, grown, new (class { #p = 1; a = 2; c = 3; })(), Object.create({ inherited: 1 }), ["x"], "ab", 1, true, null, undefined];
const describe = (o) => JSON.stringify([Object.getOwnPropertyDescriptors(o), o[symbol]]);
// Each source gets sites of its own, and then all share some.
const copiers = ["({ ...o })", "({ z: 0, a: 0, ...o, y: 1 })", "({ ...{ a: 9, m: 8 }, ...o })", "({ get a() { return 0; }, ...o })", "(({ a, é, ...rest }) => rest)(o)",
  "Object.assign({}, o)", "Object.assign({}, o, { a: 7, w: 8 })", "Object.assign(Object.create(Object.freeze({ b: 0 })), o)",
  "Object.assign(Object.create({ set a(v) { this.seen = v; } }), o)", "Object.assign(Object.create(Object.freeze([])), o, { length: 1 })",
  "Object.assign(Object.create([]), o, { length: 1 })", "(({ ...rest }) => rest)(o)", "(({ 0: first, ['b' + '']: b, ...rest }) => rest)(o)"];
for (const copier of copiers) {
  const shared = new Function("o", `return ${copier}`);
  check(copier, sources.map((o, i) => [o, new Function("o", `return ${copier} // ${i}`)]), ([o, own]) => [describe(own(o)), describe(shared(o))]);
}

const iterables = [() => new Set([1, undefined, "a"]), () => new Set(), () => new Map([[1, undefined], [undefined, 2]]), () => new Map([[1, undefined], [3, 2]]).values(),
  () => new Map([[1, 2]]).keys(), () => new Set([1]).entries(), () => "ab", () => "a😀", () => "", () => new Int8Array([1, -2]), () => [1, , 3].keys(),
  () => { const s = new Set([1, 2, 3, 4]), it = s.values(); it.next(); s.delete(3); s.add(5); return it; },
  () => { const s = new Set([1, 2]), it = s.values(); it.next(); s.clear(); s.add(6); return it; },
  () => { const it = new Set([1]).values(); it.next(); it.next(); return it; },
  () => Object.assign(new Set([1]).values(), { next: new Map().keys().next }), () => ({ [Symbol.iterator]: () => 1 })];
check("spread", iterables, (make) => JSON.stringify([[0, ...make(), 9], Array.of(...make()), Array.from(make()), Array.from(make(), (x, i) => [i, x])]));
check("used up", [new Set([1, 2])], (s) => { const it = s.values(), all = [...it]; s.add(3); const { done } = it.next(); s.delete(3); return [all, done]; });
check("closed", [0, 1], (at) => {
  let closed = 0;
  const it = Object.assign([0, 1].values(), { return: () => ({ done: ++closed }) });
  try { Array.from(it, (x) => { if (x === at) throw x; }); } catch (e) { return [e, closed]; }
});

const log = [], fixed = () => Object.defineProperty({}, "a", { value: 1 });
const proxies = [() => new Proxy({ a: 1 }, { get(t, k, r) { log.push(typeof k, k.length, r !== t, "set" in this); return t[k]; }, set(t, k, v) { t[k] = v + 1; return 1; } }),
  () => new Proxy({ a: 1 }, {}), () => new Proxy({ a: 1 }, { get: null, set: () => 0 }), () => new Proxy({}, { get: 1, set: 1 }),
  () => new Proxy(fixed(), { get: () => 1, set: () => true }), () => new Proxy(fixed(), { get: () => 2, set: () => true }),
  () => new Proxy({ a: 1 }, { get: (t) => Object.freeze(t) && 2, set: (t) => Object.freeze(t) }),
  () => new Proxy(Object.defineProperty({}, "a", { set() {} }), { get: () => 2, set: () => true }),
  () => new Proxy(Object.freeze([7]), { get: () => 2 }), () => new Proxy(new Proxy(fixed(), {}), { get: () => 2, set: () => true }),
  () => { const t = { b: 1, a: 1 }; delete t.b; return new Proxy(Object.freeze(t), { get: () => 2, set: () => true }); },
  () => new Proxy({}, { get get() { log.push("asked"); return () => 3; } }), () => new Proxy({}, Object.create({ get: (_, k) => k + k })),
  () => { const { proxy, revoke } = Proxy.revocable({ a: 1 }, { get: () => revoke() ?? 4, set: () => !revoke() }); return proxy; }];
check("get", proxies, (make) => { const p = make(); return [p.a, p.é, p.length, log.splice(0)]; });
check("set", proxies, (make) => { const p = make(); p.a = 5; return [p.a, log.splice(0).length]; });
check("set strictly", proxies, (make) => { "use strict"; const p = make(); p.a = 5; p.é = 6; return [p.a, log.splice(0).length]; });
check("fresh function", ["name", "x"], (key) => { const f = () => 0; f.a = 1; f.name = 2; f.b = 3; return [f.a, f.b, f[key]]; });

const numerals = ["0", "7", "007", "123456789", "1234567890", "123456789x", "12px", "1.5", "0x1f", "0X1f", "1x", "-3", " 4", "", "x", "1é"];
check("parseInt", numerals, (s) => [parseInt(s), parseInt(s, 10), parseInt(s, 16)]);
for (const f of [unescape, decodeURI, decodeURIComponent]) check(f.name, ["%41%c3%A9", "%4", "%", "%4g", "%+1", "%4\u0131", "é%2F", "%u00e9%u00", "%e9"], f);
for (const f of [btoa, atob]) check(f.name, ["", "a", "é", "aé", "Ā", "YQ==", "YQ", " Y Q = = ", "Y\nQ", "6Q==", "Yek=", "Y"], f);
