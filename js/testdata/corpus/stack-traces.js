// The names in a stack, and Error.prepareStackTrace.
Error.stackTraceLimit = 4;
const names = (error) => error.stack.split("\n").slice(1).map((line) => /at (.*?) \(/.exec(line)[1]).join(", ");

class Shape {
  constructor(make) { this.error = make(); }
  grow(make) { return new Shape(make).error; }
  async later() { return new Error(); }
  *each() { yield new Error(); }
}
const Unnamed = class { start(make) { return new Shape(make).grow(make); } };
function plain() { return new Error("plain"); }

const seen = new Set();
for (let i = 0; i < 20; i++) seen.add(names(new Unnamed().start(plain)));
console.log(...seen);
Error.stackTraceLimit = 1;
console.log(names(new Shape(plain).each().next().value));
new Shape(plain).later().then((error) => console.log(names(error)));

Error.stackTraceLimit = 4;
Error.prepareStackTrace = (error, sites) => sites;
for (const site of new Unnamed().start(plain).stack) {
  console.log(site.getFunctionName(), site.getTypeName(), site.getMethodName(), site.isConstructor(), site.isToplevel(), site.isNative(), site.isEval(),
    site.getFileName().endsWith("stack-traces.js"), site.getLineNumber(), typeof site.getColumnNumber(), `${site}`.split(" (")[0]);
}

function callerOf(f) {
  const holder = {};
  Error.captureStackTrace(holder, f);
  return holder.stack[0].getFunctionName();
}
function inner() { return callerOf(inner); }
console.log((function outer() { return inner(); })());

Error.prepareStackTrace = function (error) { return [this === Error, error.message, new Error("within").stack.split("\n")[0]]; };
console.log(new RangeError("outside").stack);

Error.prepareStackTrace = () => { throw "refused"; };
try { new Error().stack; } catch (thrown) { console.log(thrown); }
Error.prepareStackTrace = () => "again";
console.log(new Error().stack);
Error.prepareStackTrace = undefined;
console.log(plain().stack.split("\n")[0]);

// The first line has the name and the message as they are when the stack is first read.
{
  const heading = (text) => text.split("\n")[0];
  class Invalid extends Error { constructor(message) { super(message); this.name = "ValidationError"; } }
  class Traced extends Error { constructor() { super("traced"); Error.captureStackTrace(this, Traced); this.name = "TracedError"; } }
  const changed = new TypeError("a"), read = new Error("b");
  changed.message = "context: a";
  read.stack;
  read.message = "too late";
  console.log([new Invalid("bad"), new Traced(), changed, read, structuredClone(changed), new Proxy(changed, {}), Object.create(changed), Object.freeze(new Invalid("cold"))].map((e) => heading(e.stack)));
  const heir = Object.create(read), replaced = new Invalid("short");
  heir.stack = "own";
  replaced.stack = "ValidationError: short";
  console.log(heir.stack, heading(read.stack), Object.keys(heir), Object.getOwnPropertyNames(read), replaced, delete read.stack, read.stack);
}
