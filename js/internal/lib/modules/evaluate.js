// Modules that need each other are found by one walk in depth, in which lowest is the least index that a module leads back to.
// They get the same root. A module that has an await, or needs one that waits, gets an order, which it loses once it has run.
// Pending counts the modules that it waits for, and waiters has those that wait for it.

function checkNotAborted(module) {
  if (module.status === 2 && module.aborts !== $loop.aborts) {
    throw $moduleError("ERR_MODULE_ABORTED", `The evaluation of ${module.name} was cut short`);
  }
}

// evaluateModule returns a promise that counts as handled.
function evaluateModule(module) {
  $checkNotAborted(module);
  module = module.root ?? module;
  if (module.promise !== undefined) return module.promise;
  const promise = $newPromise(), stack = [];
  $SetSlot(promise, 2, true);
  if (module.status !== 2) module.promise = promise;
  try {
    $visitModule(module, stack, 0);
    if (module.status !== 3) $settle(promise, false, undefined);
  } catch (error) {
    for (let i = 0; i < stack.length; i++) $markFailed(stack[i], error);
    $settle(promise, true, error);
  }
  return promise;
}

function markFailed(module, error) {
  module.status = 4;
  module.failed = true;
  module.error = error;
  module.order = module.stack = undefined;
}

// visitModule returns the next free index.
function visitModule(module, stack, index) {
  if (module.failed) throw module.error;
  $checkNotAborted(module);
  if (module.status > 1) return index;
  const own = index++;
  module.status = 2;
  module.lowest = own;
  module.pending = 0;
  module.waiters = [];
  module.stack = stack;
  module.aborts = $loop.aborts;
  $Append(stack, module);
  for (let i = 0; i < module.requests.length; i++) {
    const target = module.requests[i].target;
    index = $visitModule(target, stack, index);
    $dependOn(module, target);
  }
  if (module.pending > 0 || module.hasAwait) module.order = ++$loader.stamp;
  if (module.pending === 0) $executeModule(module);
  if (module.lowest === own) $closeCycle(module, stack);
  return index;
}

function dependOn(module, target) {
  if (target.status !== 2) {
    target = target.root;
    if (target.failed) throw target.error;
  } else if (target.stack !== module.stack) {
    // It has led to a require of this graph, and goes on after that.
    return;
  } else if (target.lowest < module.lowest) {
    module.lowest = target.lowest;
  }
  if (target.order === undefined) return;
  module.pending++;
  $Append(target.waiters, module);
}

function closeCycle(root, stack) {
  for (let member; member !== root; stack.length--) {
    member = stack[stack.length - 1];
    member.status = member.order === undefined ? 4 : 3;
    member.root = root;
    member.stack = undefined;
  }
}

function executeModule(module) {
  const body = module.body;
  module.body = undefined;
  if (module.hasAwait) $whenSettled(body(), () => $moduleFulfilled(module), (error) => $moduleRejected(module, error));
  else body();
}

function markEvaluated(module) {
  module.status = 4;
  module.order = undefined;
  if (module.promise !== undefined) $settle(module.promise, false, undefined);
}

// gatherReady inserts the modules that wait for nothing more into ready, by their order.
function gatherReady(module, ready) {
  for (let i = 0; i < module.waiters.length; i++) {
    const waiter = module.waiters[i];
    if (waiter.failed || waiter.root.failed || --waiter.pending > 0) continue;
    let place = ready.length;
    for ($Append(ready, waiter); place > 0 && ready[place - 1].order > waiter.order; place--) ready[place] = ready[place - 1];
    ready[place] = waiter;
    if (!waiter.hasAwait) $gatherReady(waiter, ready);
  }
}

function moduleFulfilled(module) {
  if (module.failed) return;
  const ready = [];
  $markEvaluated(module);
  $gatherReady(module, ready);
  for (let i = 0; i < ready.length; i++) {
    const next = ready[i];
    if (next.failed) continue;
    try {
      $executeModule(next);
      if (!next.hasAwait) $markEvaluated(next);
    } catch (error) {
      $moduleRejected(next, error);
    }
  }
}

function moduleRejected(module, error) {
  if (module.failed) return;
  $markFailed(module, error);
  if (module.promise !== undefined) $settle(module.promise, true, error);
  for (let i = 0; i < module.waiters.length; i++) $moduleRejected(module.waiters[i], error);
}

function importDynamic(referrer, line, column, specifier, options) {
  const promise = $newPromise(), reject = (error) => $rejectPromise(promise, error);
  let type;
  try {
    specifier = `${specifier}`;
    type = $importType(options);
  } catch (error) {
    reject(error);
    return promise;
  }
  $enqueueCall(() => {
    let module;
    try {
      module = $fetchModule(specifier, type, referrer);
    } catch (error) {
      return reject($locateError(error, referrer, line, column));
    }
    try {
      $linkGraph(module);
      $whenSettled($evaluateModule(module), () => $resolvePromise(promise, $namespaceOf(module)), reject);
    } catch (error) {
      reject(error);
    }
  });
  return promise;
}

function importMeta(module) {
  const path = module.path;
  return (module.meta ??= {
    __proto__: null,
    dirname: $directoryOf(path),
    filename: path,
    main: module.isMain === true,
    resolve: (specifier) => $urlOf($findModule(`${specifier}`, path, "import")),
    url: $urlOf(path),
  });
}
