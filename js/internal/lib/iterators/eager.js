function iteratorReduce(f, total) {
  const next = $nextWith(this, f);
  let index = 0;
  if ($argumentCount < 2) {
    total = $stepValue(this, next);
    if ($IsAbsent(total)) throw $typeError("Reduce of a done iterator with no initial value");
    index = 1;
  }
  for (let value; !$IsAbsent(value = $stepValue(this, next)); ) {
    try {
      total = f(total, value, index++);
    } catch (error) {
      throw $closedBy(this, error);
    }
  }
  return total;
}

function iteratorToArray() {
  $requireIterator(this);
  return $appendRest([], this);
}

function appendEach(array, iterable) { $appendRest(array, $iteratorOfIterable(iterable)); }

function appendRest(array, iterator) {
  const next = iterator.next;
  if ($appendCollected(array, iterator, next)) return array;
  for (let value; !$IsAbsent(value = $stepValue(iterator, next)); ) $Append(array, value);
  return array;
}

// firstWhere returns the first value for which the truth of f is the wanted one, and closes the iterator. Otherwise it returns $absent.
function firstWhere(iterator, f, wanted) {
  const next = $nextWith(iterator, f);
  for (let index = 0, value; !$IsAbsent(value = $stepValue(iterator, next)); ) {
    try {
      if (!!f(value, index++) !== wanted) continue;
    } catch (error) {
      throw $closedBy(iterator, error);
    }
    $closeIterator(iterator);
    return value;
  }
  return $absent;
}

function iteratorForEach(f) { $firstWhere(this, f, undefined); }

function iteratorSome(f) { return !$IsAbsent($firstWhere(this, f, true)); }

function iteratorEvery(f) { return $IsAbsent($firstWhere(this, f, false)); }

function iteratorFind(f) {
  const value = $firstWhere(this, f, true);
  return $IsAbsent(value) ? undefined : value;
}

function iteratorIncludes(wanted, skipped = 0) {
  $requireIterator(this);
  const infinite = skipped === 1 / 0 || skipped === -1 / 0;
  if (typeof skipped !== "number" || !infinite && skipped % 1 !== 0) throw $closedBy(this, $typeError(skipped, " is not an integer"));
  if (skipped < 0 || !infinite && skipped > 9007199254740991) throw $closedBy(this, $rangeError(skipped, " is out of range"));
  return !$IsAbsent($firstWhere(this, (value, index) => index >= skipped && (value === wanted || value !== value && wanted !== wanted), true));
}
