function arrayMap(f, thisArg) {
	const o = $ToObject(this), length = $LengthOf(o);
	if (typeof f !== "function") $arrayBadCallback(f);
	const result = $arrayLike(o, length);
	for (let i = 0; i < length; i++) {
		if (!(i in o)) continue;
		$DefineElem(result, i, $call(f, thisArg, o[i], i, o));
	}
	return result;
}

function arrayFilter(f, thisArg) {
	const o = $ToObject(this), length = $LengthOf(o);
	if (typeof f !== "function") $arrayBadCallback(f);
	const result = $arrayLike(o, 0);
	for (let i = 0, n = 0; i < length; i++) {
		if (!(i in o)) continue;
		const v = o[i];
		if ($call(f, thisArg, v, i, o)) $DefineElem(result, n++, v);
	}
	return result;
}

function arrayFlat(depth) {
	const o = $ToObject(this), length = $LengthOf(o);
	depth = depth === undefined ? 1 : +depth;
	const result = $arrayLike(o, 0);
	$arrayFlatten(result, 0, o, length, depth);
	return result;
}

// Adds the elements of o to result from index n on, and returns the index after them.
function arrayFlatten(result, n, o, length, depth) {
	for (let i = 0; i < length; i++) {
		if (!(i in o)) continue;
		const v = o[i];
		if (depth >= 1 && typeof v === "object" && $arrayIsArray(v)) n = $arrayFlatten(result, n, v, $LengthOf(v), depth - 1);
		else $DefineElem(result, n++, v);
	}
	return n;
}

function arrayFlatMap(f, thisArg) {
	const o = $ToObject(this), length = $LengthOf(o);
	if (typeof f !== "function") $arrayBadCallback(f);
	const result = $arrayLike(o, 0);
	for (let i = 0, n = 0; i < length; i++) {
		if (!(i in o)) continue;
		const v = $call(f, thisArg, o[i], i, o);
		if ($arrayIsArray(v)) n = $arrayFlatten(result, n, v, $LengthOf(v), 0);
		else $DefineElem(result, n++, v);
	}
	return result;
}

// Returns what a loop can iterate without looking for the method of items again.
function arrayIterable(items, key, method) {
	if (typeof method !== "function") $arrayBadCallback(method);
	return { __proto__: null, [key]: () => $call(method, items) };
}

function arrayFrom(items, f, thisArg) {
	if (f !== undefined && typeof f !== "function") $arrayBadCallback(f);
	if (items == null) throw $typeError(items, " is not iterable");
	if (this === $arrayConstructor && f === undefined && $IsPlainArray(items)) return [...items];
	const method = items[$symbolIterator];
	let result, n = 0;
	if (method != null) {
		if (typeof method !== "function") $arrayBadCallback(method);
		result = this === $arrayConstructor ? [] : $arrayOfClass(this);
		const iterator = $call(method, items);
		$RequireObject(iterator, "Result of the Symbol.iterator method is not an object");
		if (this === $arrayConstructor && f === undefined) return $appendRest(result, iterator);
		const next = iterator.next;
		for (let v; !$IsAbsent(v = $stepValue(iterator, next)); n++) {
			try {
				$DefineElem(result, n, f === undefined ? v : $call(f, thisArg, v, n));
			} catch (error) {
				throw $closedBy(iterator, error);
			}
		}
	} else {
		const o = $ToObject(items), length = $LengthOf(o);
		result = $arrayOfClass(this, length);
		for (; n < length; n++) $DefineElem(result, n, f === undefined ? o[n] : $call(f, thisArg, o[n], n));
	}
	if (this !== $arrayConstructor) result.length = n;
	return result;
}

async function arrayFromAsync(items, f, thisArg) {
	if (f !== undefined && typeof f !== "function") $arrayBadCallback(f);
	let key = $symbolAsyncIterator, method = items[key];
	if (method == null) method = items[key = $symbolIterator];
	let result, n = 0;
	if (method != null) {
		const iterable = $arrayIterable(items, key, method);
		result = $arrayOfClass(this);
		for await (const v of iterable) {
			$DefineElem(result, n, f === undefined ? v : await $call(f, thisArg, v, n));
			n++;
		}
	} else {
		const o = $ToObject(items), length = $LengthOf(o);
		result = $arrayOfClass(this, length);
		for (; n < length; n++) {
			const v = await o[n];
			$DefineElem(result, n, f === undefined ? v : await $call(f, thisArg, v, n));
		}
	}
	result.length = n;
	return result;
}

function arrayCheckComparator(compare) {
	if (compare !== undefined && typeof compare !== "function") throw $typeError("The comparison function must be either a function or undefined");
}

function arraySort(compare) {
	$arrayCheckComparator(compare);
	const o = $ToObject(this), length = $LengthOf(o), found = $arrayGather(o, length, true);
	return $arrayScatter(o, length, compare === undefined ? $arraySortAsText(found[0]) : $arrayMergeSort(found[0], compare), found[1]);
}

function arrayToSorted(compare) {
	$arrayCheckComparator(compare);
	const o = $ToObject(this), length = $LengthOf(o);
	if (length > 0xFFFFFFFF) throw $rangeError("Invalid array length");
	const found = $arrayGather(o, length, false);
	const result = compare === undefined ? $arraySortAsText(found[0]) : $arrayMergeSort(found[0], compare);
	for (let i = result.length; i < length; i++) $DefineElem(result, i, undefined);
	return result;
}

// Sorts an array that has no holes and that no script can reach, and returns it or another.
// As in V8, the only question is whether a later element is less than an earlier one, so a
// comparator that never returns 0 gives the same order here.
function arrayMergeSort(from, compare) {
	const length = from.length;
	if (length < 2) return from;
	let end = $arraySortRun(from, 0, length, compare);
	if (end === length) return from;
	const ends = [end];
	let runs = 1, to = $arrayCopy(from);
	while (end < length) $DefineElem(ends, runs++, end = $arraySortRun(from, end, length, compare));
	while (runs > 1) {
		let merged = 0;
		for (let run = 0, start = 0; run < runs; run += 2) {
			const middle = ends[run];
			end = run + 1 < runs ? ends[run + 1] : middle;
			$arrayMerge(to, from, start, middle, end, compare);
			ends[merged++] = start = end;
		}
		const sorted = to;
		to = from;
		from = sorted;
		runs = merged;
	}
	return from;
}

// Sorts the run that starts at start, extended by insertion if it is short, and returns its end.
function arraySortRun(a, start, length, compare) {
	let end = start + 1;
	if (end === length) return end;
	const descends = +compare(a[end], a[start]) < 0;
	for (end++; end < length && +compare(a[end], a[end - 1]) < 0 === descends; ) end++;
	for (let i = start, j = end - 1; descends && i < j; i++, j--) {
		const v = a[i];
		a[i] = a[j];
		a[j] = v;
	}
	for (const least = length - start <= 24 ? length : start + 12; end < least; end++) {
		const v = a[end];
		let low = start, high = end;
		while (low < high) {
			const middle = (low + high) >> 1;
			if (+compare(v, a[middle]) < 0) high = middle;
			else low = middle + 1;
		}
		for (let i = end; i > low; i--) a[i] = a[i - 1];
		a[low] = v;
	}
	return end;
}

function arrayMerge(to, from, start, middle, end, compare) {
	let i = start, j = middle, n = start;
	if (middle < end && +compare(from[middle], from[middle - 1]) < 0) {
		while (i < middle && j < end) {
			const left = from[i], right = from[j];
			if (+compare(right, left) < 0) {
				to[n++] = right;
				j++;
			} else {
				to[n++] = left;
				i++;
			}
		}
	}
	while (i < middle) to[n++] = from[i++];
	while (j < end) to[n++] = from[j++];
}
