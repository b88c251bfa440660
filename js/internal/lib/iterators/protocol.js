// The slots of a helper are a function that returns its next value or $absent, its phase (0 not started, 1 suspended,
// 2 running, 3 at its end), and the iterator that its method return closes.

function iteratorSelf() { return this; }

function iteratorDispose() {
  const close = $methodOf(this, "return");
  if (close !== undefined) $call(close, this);
}

function stepResult(iterator, next) {
  const result = $call(next, iterator);
  $RequireObject(result, "Iterator result is not an object");
  return result;
}

// stepValue returns $absent at the end. Its site sees every kind of iterator, so those whose next is in Go get others, where that is inlined.
function stepValue(iterator, next) {
  const result = next === $arrayIteratorNext ? $call($arrayIteratorNext, iterator)
    : next === $stringIteratorNext ? $call($stringIteratorNext, iterator) : $call(next, iterator);
  $RequireObject(result, "Iterator result is not an object");
  return result.done ? $absent : result.value;
}

function closeIterator(iterator) {
  const close = iterator.return;
  if (!$IsNullish(close)) $stepResult(iterator, close);
}

// closedBy returns error, for the caller to throw.
function closedBy(iterator, error) {
  $closeQuietly(iterator);
  return error;
}

function requireIterator(iterator) { $RequireObject(iterator, "A method of Iterator.prototype was called on a non-object"); }

// nextWith checks the receiver and the callback of a method, and returns the former's next.
function nextWith(iterator, f) {
  $requireIterator(iterator);
  if (!$IsCallable(f)) throw $closedBy(iterator, $typeError(f, " is not a function"));
  return iterator.next;
}

// flattenable returns the iterator of an iterable, or else value itself.
function flattenable(value) {
  const method = value[$symbolIterator], iterator = $IsNullish(method) ? value : $call(method, value);
  $RequireObject(iterator, "Result of the Symbol.iterator method is not an object");
  return iterator;
}

function flattenableObject(value) {
  if (!$IsObject(value)) throw $typeError(value, " is not an iterable object");
  return $flattenable(value);
}

function newHelper(source, step) { return $NewOfClass($classHelper, $helperPrototype, step, 0, source); }

function phaseOfHelper(helper) {
  if (!$HasClass(helper, $classHelper)) throw $typeError(helper, " is not an iterator helper");
  const phase = $Slot(helper, 1);
  if (phase === 2) throw $typeError("Generator is already running");
  return phase;
}

function helperNext() {
  let value = $absent;
  if ($phaseOfHelper(this) !== 3) {
    $SetSlot(this, 1, 2);
    try {
      value = $call($Slot(this, 0), undefined);
    } catch (error) {
      $SetSlot(this, 1, 3);
      throw error;
    }
  }
  const done = $IsAbsent(value);
  $SetSlot(this, 1, done ? 3 : 1);
  return $NewResult(done ? undefined : value, done);
}

function helperReturn() {
  const phase = $phaseOfHelper(this);
  $SetSlot(this, 1, phase === 1 ? 2 : 3);
  try {
    if (phase !== 3) $closeIterator($Slot(this, 2));
  } finally {
    $SetSlot(this, 1, 3);
  }
  return $NewResult(undefined, true);
}

// closeAll closes the iterators in a list, the last first. It throws error, unless that is absent, or else the first of theirs.
function closeAll(iterators, error) {
  for (let i = iterators.length - 1; i >= 0; i--) {
    try {
      if (iterators[i] !== undefined) $closeIterator(iterators[i]);
    } catch (thrown) {
      if ($IsAbsent(error)) error = thrown;
    }
  }
  if (!$IsAbsent(error)) throw error;
}

// sourceOfAll stands for the iterators in a list as the source of a helper.
function sourceOfAll(iterators) {
  return { return() { $closeAll(iterators, $absent); return this; } };
}
