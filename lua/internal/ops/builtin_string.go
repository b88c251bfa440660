package ops

import (
	"unicode/utf8"

	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/bulk"
	"github.com/porcini-vm/porcini/lua/internal/object"
	"github.com/porcini-vm/porcini/lua/internal/search"
	"github.com/porcini-vm/porcini/lua/internal/syntax"
)

//porcini:inline StringLen
func stringLen(s lang.String) value { return lenString(s) }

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

//porcini:inline Byte1
func byte1(s lang.String) (value, bool) { return byte2(s, 1) }

//porcini:inline Byte2
func byte2(s lang.String, i lang.Int) (value, bool) {
	if uint64(i-1) >= uint64(s.Len()) {
		return lang.Nil(), false
	}
	return lang.Small(int(s.At(int(i - 1)))), true
}

//porcini:inline Byte2
func bytePastEnd(s lang.String, i lang.Int) (value, bool) {
	return lang.NoValues(), i > lang.Int(s.Len())
}

//porcini:inline Byte3
func byte3(s lang.String, i, j lang.Int) (value, bool) {
	if i != j {
		return lang.Nil(), false
	}
	return byte2(s, i)
}

//porcini:inline Char1
func char1(t *thread, c lang.Int) (value, bool) {
	return t.ByteString(byte(c)).Value(), uint64(c) < 256
}

//porcini:inline Sub3
func subByte(t *thread, s lang.String, i, j lang.Int) (value, bool) {
	if i != j || uint64(i-1) >= uint64(s.Len()) {
		return lang.Nil(), false
	}
	return t.ByteString(s.At(int(i - 1))).Value(), true
}

//porcini:inline Sub3
func sub3(t *thread, s lang.String, i, j lang.Int) (value, bool) {
	if i == j && uint64(i-1) < uint64(s.Len()) {
		return lang.Nil(), false
	}
	return subShort(t, s, i, j)
}

//porcini:inline Sub2
func sub2(t *thread, s lang.String, i lang.Int) (value, bool) { return subShort(t, s, i, -1) }

// subShort leaves a long result to the library function, which makes room for it and counts its steps.
func subShort(t *thread, s lang.String, i, j lang.Int) (value, bool) {
	if n := s.Len(); n > search.Unreserved && search.EndIndex(int64(j), n)-search.StartIndex(int64(i), n) > search.Unreserved {
		return lang.Nil(), false
	}
	return Substring(t, s, int64(i), int64(j)).Value(), true
}

// Substring returns the bytes of s from i to j, which count from 1 or, if negative, from the end.
//
//porcini:leaf
func Substring(t *lang.Thread, s lang.String, i, j int64) lang.String {
	n := int64(s.Len())
	if i < 0 {
		i += n + 1
	}
	if j < 0 {
		j += n + 1
	}
	switch i, j = max(i, 1), min(j, n); {
	case i > j:
		return t.EmptyString()
	case j-i+1 == n:
		return s
	}
	return t.NewString(s.View()[i-1 : j])
}

// unlessFalse declines where a leaf leaves the work to the library function.
func unlessFalse(results value) (value, bool) { return results, !results.Is(lang.KindFalse) }

//porcini:inline Find2
func find2(t *thread, s, pattern lang.String) (value, bool) { return find3(t, s, pattern, 1) }

//porcini:inline Find3
func find3(t *thread, s, pattern lang.String, from lang.Int) (value, bool) {
	return unlessFalse(search.Find(t, s, pattern, int64(from)))
}

//porcini:inline Find4
func find4(t *thread, s, pattern lang.String, from lang.Int, plain value) (value, bool) {
	if object.Truth(plain) {
		return search.Plain(t, s, pattern, int64(from)), true
	}
	return find3(t, s, pattern, from)
}

//porcini:inline Match2
func match2(t *thread, s, pattern lang.String) (value, bool) { return match3(t, s, pattern, 1) }

//porcini:inline Match3
func match3(t *thread, s, pattern lang.String, from lang.Int) (value, bool) {
	return unlessFalse(search.Match(t, s, pattern, int64(from)))
}

//porcini:inline NextCode
func nextCode(t *thread, s lang.String, last lang.Int) (value, bool) {
	return unlessFalse(CodeAfter(t, s, int64(last), false))
}

// CodeAfter returns the results of the iterator of utf8.codes, or false at an invalid code.
//
//porcini:leaf
func CodeAfter(t *lang.Thread, s lang.String, last int64, lax bool) lang.Value {
	text := s.View()
	i := int(min(uint64(last), uint64(len(text))))
	for i < len(text) && !utf8.RuneStart(text[i]) {
		i++
	}
	if i == len(text) {
		return lang.NoValues()
	}
	code, size := syntax.DecodeUTF8(text[i:], lax)
	if size == 0 || i+size < len(text) && !utf8.RuneStart(text[i+size]) {
		return lang.Bool(false)
	}
	return t.Pair(lang.Small(i+1), lang.Small(code))
}
