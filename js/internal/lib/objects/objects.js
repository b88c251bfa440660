function functionCall(thisValue, ...args) {
  return $call(this, thisValue, ...$pack);
}

function functionApply(thisValue, list) {
  if (typeof this !== "function") throw $typeError("Function.prototype.apply was called on ", this, ", which is not a function");
  if ($IsNullish(list)) return $call(this, thisValue);
  return $call(this, thisValue, ...$PackOf(list));
}

function reflectApply(f, thisValue, list) {
  if (typeof f !== "function") throw $typeError(f, " is not a function");
  return $call(f, thisValue, ...$PackOf(list));
}

// A bound function captures its target, its this, and its arguments.

function boundWithNone(...args) {
  const newTarget = $NewTarget(this);
  if (!$IsUndefined(newTarget)) return $constructBound($Method($callee), newTarget, ...$pack);
  return $call($GetCapture($callee, 1), $GetCapture($callee, 2), ...$pack);
}

function boundWithOne(...args) {
  const newTarget = $NewTarget(this);
  if (!$IsUndefined(newTarget)) return $constructBound($Method($callee), newTarget, ...$pack);
  return $call($GetCapture($callee, 1), $GetCapture($callee, 2), $GetCapture($callee, 3), ...$pack);
}

// Operations call these on a proxy whose handler has the trap as a data property. Its slots 3 and 4 are ProxyTarget and ProxyHandler.
// None calls another, as each must take the one step that a trap takes in Go.

function callGetTrap(key) {
  const target = $Slot(this, 3), handler = $Slot(this, 4);
  const value = $call(handler.get, handler, target, key, this);
  $checkTrapped(target, key, value, true);
  return value;
}

function callSetTrap(key, value) {
  const target = $Slot(this, 3), handler = $Slot(this, 4);
  if ($call(handler.set, handler, target, key, value, this)) $checkTrapped(target, key, value, false);
}

function callSetTrapStrictly(key, value) {
  const target = $Slot(this, 3), handler = $Slot(this, 4);
  if ($call(handler.set, handler, target, key, value, this)) $checkTrapped(target, key, value, false);
  else $refusedByTrap(this, key);
}

function objectGroupBy(items, keyOf) {
  if ($IsNullish(items)) throw $typeError("Object.groupBy called on null or undefined");
  if (typeof keyOf !== "function") throw $typeError(keyOf, " is not a function");
  const groups = { __proto__: null };
  let index = 0;
  for (const item of items) {
    const key = $ToKey(keyOf(item, index++)), group = groups[key];
    if ($IsUndefined(group)) groups[key] = [item];
    else $Append(group, item);
  }
  return groups;
}

// prepareStack calls Error.prepareStackTrace with V8's call sites. Each is made of an array from describeSites.
function prepareStack(prepare, receiver, error, sites) {
  class CallSite {
    #fields;
    constructor(fields) { this.#fields = fields; }
    getFunctionName() { return this.#fields[0] || null; }
    getMethodName() { return this.#fields[1] && this.#fields[0] || null; }
    getTypeName() { return this.#fields[1] || null; }
    isConstructor() { return this.#fields[2]; }
    isToplevel() { return !this.#fields[1] && !this.#fields[2]; }
    getFileName() { return this.#fields[3] || null; }
    getScriptNameOrSourceURL() { return this.#fields[3] || null; }
    getLineNumber() { return this.#fields[4] || null; }
    getColumnNumber() { return this.#fields[5] || null; }
    toString() { return this.#fields[6]; }
    getThis() {}
    getFunction() {}
    getEvalOrigin() {}
    getPromiseIndex() { return null; }
    isAsync() { return false; }
    isEval() { return false; }
    isNative() { return false; }
    isPromiseAll() { return false; }
  }
  for (let i = 0; i < sites.length; i++) sites[i] = new CallSite(sites[i]);
  return $call(prepare, receiver, error, sites);
}
