package ops

import (
	"math"

	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/bulk"
)

//porcini:inline CharCodeAt CodePointAt
func codeOfByte(s lang.String, i lang.Int) (value, bool) {
	if uint(i) >= uint(s.Len()) {
		return lang.Nil(), false
	}
	return lang.Small(int(s.At(int(i)))), true
}

//porcini:inline CharCodeAt
func codeOfUnit(t *thread, s object.Text, i lang.Int) (value, bool) {
	if uint(i) >= uint(s.Len()) || !s.TryFlatten(t) {
		return lang.Nil(), false
	}
	return lang.Small(int(s.At(int(i)))), true
}

// isOutside reports whether s is a string that has no unit i.
func isOutside(t *thread, s value, i lang.Int) bool {
	return s.In(object.StringKinds) && uint(i) >= uint(object.StringLength(t, s))
}

//porcini:inline CharCodeAt
func codeOutside(t *thread, s value, i lang.Int) (value, bool) {
	return float(math.Float64frombits(0x7FF8 << 48)), isOutside(t, s, i)
}

//porcini:inline CodePointAt
func pointOfText(t *thread, s object.Text, i lang.Int) (value, bool) {
	if uint(i) >= uint(s.Len()) {
		return lang.Nil(), false
	}
	r, _ := object.Flat(t, s.Value()).CodePointAt(int(i))
	return lang.Small(int(r)), true
}

//porcini:inline CodePointAt
func pointOutside(t *thread, s value, i lang.Int) (value, bool) {
	return lang.Nil(), isOutside(t, s, i)
}

//porcini:inline CharAt
func charOfByte(t *thread, s lang.String, i lang.Int) (value, bool) { return getByte(t, s, i) }

//porcini:inline CharAt
func charOfUnit(t *thread, s object.Text, i lang.Int) (value, bool) { return getUnit(t, s, i) }

//porcini:inline CharAt
func charOutside(t *thread, s value, i lang.Int) (value, bool) {
	return t.EmptyString().Value(), isOutside(t, s, i)
}

//porcini:inline CharCodeAt0
func firstCode(s lang.String) (value, bool) { return codeOfByte(s, 0) }

//porcini:inline FromCharCode
func stringOfUnit(t *thread, _ value, unit lang.Int) value { return object.Unit(t, uint16(unit)) }

func clamp(i lang.Int, n int) int { return min(max(int(i), 0), n) }

// relative is clamp for a position that counts from the end if it is negative.
func relative(i lang.Int, n int) int { return clamp(i+i>>63&lang.Int(n), n) }

//porcini:inline StringSlice
func sliceString(t *thread, s value, start, end lang.Int) (value, bool) {
	if !s.In(object.StringKinds) {
		return lang.Nil(), false
	}
	n := object.StringLength(t, s)
	from := relative(start, n)
	return object.Flat(t, s).Slice(t, from, max(from, relative(end, n))), true
}

//porcini:inline StringSliceFrom
func sliceStringFrom(t *thread, s value, start lang.Int) (value, bool) {
	return sliceString(t, s, start, object.MaxString)
}

//porcini:inline Substring
func substring(t *thread, s value, start, end lang.Int) (value, bool) {
	return sliceString(t, s, max(min(start, end), 0), max(start, end, 0))
}

//porcini:inline SubstringFrom
func substringFrom(t *thread, s value, start lang.Int) (value, bool) {
	return sliceString(t, s, max(start, 0), object.MaxString)
}

//porcini:inline Substr
func substr(t *thread, s value, start, size lang.Int) (value, bool) {
	if start < 0 || size < 0 {
		return lang.Nil(), false
	}
	return sliceString(t, s, start, start+size)
}

//porcini:inline StringAt
func stringAt(t *thread, s lang.String, i lang.Int) (value, bool) {
	return getByte(t, s, i+i>>63&lang.Int(s.Len()))
}

//porcini:inline Lower
func lowerShort(t *thread, s lang.String) (value, bool) {
	if s.Len() > bulk.Short {
		return lang.Nil(), false
	}
	return bulk.Upper.SwitchShort(t, s).Value(), true
}

//porcini:inline Upper
func upperShort(t *thread, s lang.String) (value, bool) {
	if s.Len() > bulk.Short {
		return lang.Nil(), false
	}
	return bulk.Lower.SwitchShort(t, s).Value(), true
}

//porcini:inline LocaleCompare
func localeCompareASCII(t *thread, a, b lang.String) (value, bool) {
	order := object.String(a).CollateASCII(t, object.String(b))
	return lang.Small(order), order != object.Unordered
}

//porcini:inline Trim
func trimShort(t *thread, s lang.String) (value, bool) {
	start, end := 0, s.Len()
	if end >= object.Bulk {
		return lang.Nil(), false
	}
	for start < end && object.IsASCIISpace(s.At(start)) {
		start++
	}
	for start < end && object.IsASCIISpace(s.At(end-1)) {
		end--
	}
	return object.String(s).SliceInline(t, start, end), true
}

//porcini:inline Trim
func trimString(t *thread, s value) (value, bool) {
	if !s.In(object.StringKinds) {
		return lang.Nil(), false
	}
	flat := object.Flat(t, s)
	if n := flat.Len(); n > 0 && isGraphic(flat.At(0)) && isGraphic(flat.At(n-1)) {
		return s, true
	}
	return flat.Trim(t, true, true), true
}

func isGraphic(unit uint16) bool { return unit > ' ' && unit < 0x80 }

//porcini:inline StringConcat
func concatStrings(t *thread, a, b value) (value, bool) { return addStrings(t, a, b) }

func areStrings(a, b value) bool { return a.In(object.StringKinds) && b.In(object.StringKinds) }

//porcini:inline StringIndexFrom
func stringIndexFrom(t *thread, s, needle value, from lang.Int) (value, bool) {
	if !areStrings(s, needle) {
		return lang.Nil(), false
	}
	return lang.Small(object.Flat(t, s).Index(t, object.Flat(t, needle), clamp(from, object.StringLength(t, s)))), true
}

//porcini:inline StringIndex
func stringIndex(t *thread, s, needle value) (value, bool) { return stringIndexFrom(t, s, needle, 0) }

//porcini:inline StringIncludes
func stringIncludes(t *thread, s, needle value) (value, bool) {
	i, ok := stringIndex(t, s, needle)
	return lang.Bool(i != lang.Small(-1)), ok
}

// hasBytesAt leaves only the long parts to Go.
func hasBytesAt(t *thread, s, part lang.String, at int) bool {
	const short = 8
	if at < 0 || at+part.Len() > s.Len() {
		return false
	}
	for i := range min(part.Len(), short) {
		if s.At(at+i) != part.At(i) {
			return false
		}
	}
	return part.Len() <= short || object.String(s).HasAt(t, object.String(part), at)
}

//porcini:inline StartsWithAt
func startsWithBytesAt(t *thread, s, part lang.String, at lang.Int) value {
	return lang.Bool(hasBytesAt(t, s, part, clamp(at, s.Len())))
}

//porcini:inline StartsWithAt
func startsWithAt(t *thread, s, part value, at lang.Int) (value, bool) {
	if !areStrings(s, part) {
		return lang.Nil(), false
	}
	return lang.Bool(object.Flat(t, s).HasAt(t, object.Flat(t, part), clamp(at, object.StringLength(t, s)))), true
}

//porcini:inline StartsWith
func startsWithBytes(t *thread, s, part lang.String) value {
	return lang.Bool(hasBytesAt(t, s, part, 0))
}

//porcini:inline StartsWith
func startsWith(t *thread, s, part value) (value, bool) { return startsWithAt(t, s, part, 0) }

//porcini:inline EndsWith
func endsWithBytes(t *thread, s, part lang.String) value {
	return lang.Bool(hasBytesAt(t, s, part, s.Len()-part.Len()))
}

//porcini:inline EndsWith
func endsWith(t *thread, s, part value) (value, bool) {
	if !areStrings(s, part) {
		return lang.Nil(), false
	}
	return startsWithAt(t, s, part, lang.Int(object.StringLength(t, s)-object.StringLength(t, part)))
}

//porcini:inline CallString
func stringOfString(this, v value) (value, bool) { return v, this.IsNil() && v.In(object.StringKinds) }

//porcini:inline CallString
func stringOfInt(t *thread, this value, i lang.Int) (value, bool) {
	if !this.IsNil() {
		return lang.Nil(), false
	}
	return intToString(t, i), true
}

//porcini:inline NumberToString
func intAsString(t *thread, i lang.Int) value { return intToString(t, i) }

// The internal slots of the iterator of a string.
const (
	iteratedString = iota
	iteratedIndex
)

// NextCharacter is the method next of the iterator of a string.
//
//porcini:inline NextCharacter
func NextCharacter(t *lang.Thread, o object.Object) (lang.Value, bool) {
	if o.Class() != object.ClassStringIterator {
		return lang.Nil(), false
	}
	s, i := object.String{Ref: t.Follow(o.Reserved(iteratedString))}, o.Reserved(iteratedIndex).Small()
	character, done := lang.Nil(), i >= s.Len()
	if !done {
		r, size := s.CodePointAt(i)
		if o.SetReserved(iteratedIndex, lang.Small(i+size)); r < 0x80 {
			character = t.ByteString(byte(r)).Value()
		} else {
			character = s.Slice(t, i, i+size)
		}
	}
	return object.NewResult(t, character, done), true
}
