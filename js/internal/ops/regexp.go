package ops

import (
	"bytes"
	"slices"

	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/regex"
	"github.com/porcini-vm/porcini/lang"
)

// A Program is a pattern with its flags, which any number of RegExp objects share.
type Program struct{ lang.Ref }

// A ProgramField is one of the values of a Program. Each is set once, and is nil until then, which in machine code
// only leads to a slow path. So all of them can pass as immutable.
type ProgramField int

// The fields of a Program.
const (
	// NarrowMatcher and WideMatcher are its functions, each made when it is first needed.
	NarrowMatcher ProgramField = iota
	WideMatcher
	ProgramSource
	ProgramFlags
	// ProgramGroups is their number. ProgramNames has a key and a group for each named one. Both come with the first function.
	ProgramGroups
	ProgramNames
	// ProgramNamesShape is that of the object with the named groups, once there has been one.
	ProgramNamesShape
	// ProgramSibling is the next cached program with the same source.
	ProgramSibling
	// ProgramIsLiteral is true once a literal has had it.
	ProgramIsLiteral

	ProgramFields
)

// AsProgram returns the Program that v is.
func AsProgram(t *lang.Thread, v lang.Value) Program { return Program{t.Follow(v)} }

// Value boxes p.
func (p Program) Value() lang.Value { return p.Box(lang.KindArray) }

// Get returns a field.
func (p Program) Get(f ProgramField) lang.Value { return p.Load(lang.Immutable, (1+int(f))*lang.Word) }

// Set gives a field its value.
func (p Program) Set(f ProgramField, v lang.Value) { p.Store(lang.Immutable, (1+int(f))*lang.Word, v) }

// Flags returns the flags.
func (p Program) Flags() regex.Flags { return regex.Flags(p.Get(ProgramFlags).Small()) }

// UsesLastIndex reports whether matching starts at lastIndex, and sets it.
func (p Program) UsesLastIndex() bool { return p.Flags().Has(regex.Global | regex.Sticky) }

// Matcher returns the function for a string value, or nil if it has not been made.
func (p Program) Matcher(s lang.Value) lang.Value {
	if s.Is(object.KindText) && (object.Text{Ref: p.Follow(s)}).IsWide() {
		return p.Get(WideMatcher)
	}
	return p.Get(NarrowMatcher)
}

// The slots of a RegExp object.
const (
	RegExpProgram = iota
	// RegExpIsDerived is true for the instance of a subclass.
	RegExpIsDerived
	// RegExpLastIndex is that of its first property, while it has object.RegExpShape.
	RegExpLastIndex
)

// NewRegExp makes a RegExp object.
func NewRegExp(t *lang.Thread, prototype object.Object, program lang.Value) object.Object {
	o := object.Allocate(t, object.RegExpShape.Shape(t), prototype, RegExpLastIndex+1)
	o.InitProperty(RegExpProgram, program)
	o.InitProperty(RegExpIsDerived, lang.Bool(false))
	o.InitProperty(RegExpLastIndex, lang.Small(0))
	return o
}

// IsSimpleRegExp reports whether v is a RegExp whose only property is a writable lastIndex that holds an integer.
func IsSimpleRegExp(t *lang.Thread, v lang.Value) bool {
	o := object.Of(t, v)
	return v.Is(object.KindObject) && o.Shape() == object.RegExpShape.Shape(t) && o.Reserved(RegExpLastIndex).Is(lang.KindSmall)
}

// IsPlainRegExp reports whether v is simple, and all that the methods of RegExp read of it is built in.
func IsPlainRegExp(t *lang.Thread, v lang.Value) bool {
	return IsSimpleRegExp(t, v) && object.Of(t, v).Parent() == object.Of(t, object.RegExpPrototype.Value(t)) && object.PlainRegExps.Holds(t)
}

// PlainProgram yields the program of r if that is plain and s is a string, and otherwise undefined.
//
//porcini:op PlainProgram
func plainProgram(t *thread, r, s value) value {
	return programIf(t, r, IsPlainRegExp(t, r) && s.In(object.StringKinds))
}

// SimpleProgram is PlainProgram for a RegExp that need only be simple.
//
//porcini:op SimpleProgram
func simpleProgram(t *thread, r, s value) value {
	return programIf(t, r, IsSimpleRegExp(t, r) && s.In(object.StringKinds))
}

func programIf(t *thread, r value, ok bool) value {
	if !ok {
		return lang.Nil()
	}
	return object.Of(t, r).Reserved(RegExpProgram)
}

//porcini:op ProgramField static=field
func programField(t *thread, program, field value) value {
	return AsProgram(t, program).Get(ProgramField(field.Small()))
}

//porcini:op IsGlobal
func isGlobal(t *thread, program value) lang.Cond {
	return lang.Cond(AsProgram(t, program).Flags().Has(regex.Global))
}

//porcini:op IsSticky
func isSticky(t *thread, program value) lang.Cond {
	return lang.Cond(AsProgram(t, program).Flags().Has(regex.Sticky))
}

// RegExpLiteral is the helper regExpLiteral, once its site has the program.
//
//porcini:inline RegExpLiteral
func regExpLiteral(t *thread, _, site, _, _ value) (value, bool) {
	program := t.Follow(site).Load(lang.Immutable, lang.Word)
	if program.IsNil() {
		return lang.Nil(), false
	}
	return NewRegExp(t, object.Of(t, object.RegExpPrototype.Value(t)), program).Self(), true
}

// FirstIndex yields where a simple RegExp starts to match.
//
//porcini:op FirstIndex
func firstIndex(t *thread, r, program value) value {
	if AsProgram(t, program).UsesLastIndex() {
		return lang.Small(max(object.Of(t, r).Reserved(RegExpLastIndex).Small(), 0))
	}
	return lang.Small(0)
}

// RunProgram yields the first Match in s from an index on, or undefined.
//
//porcini:op RunProgram
func runCompiled(t *thread, program, s, index value) (lang.Tail, bool) {
	matcher := AsProgram(t, program).Matcher(s)
	switch {
	case index.Small() > object.StringLength(t, s):
		return lang.Done(lang.Nil()), true
	case matcher.IsNil():
		return lang.Done(matcher), false
	}
	return t.Invoke2(t.Follow(matcher).Box(lang.KindFunction), s, index), true
}

// CompileProgram gives a program its function for the string value s. The library sets it.
var CompileProgram func(t *thread, program, s value)

// RunProgram is that operation, for any program.
//
//porcini:op RunProgram
//porcini:boundary
func RunProgram(t *lang.Thread, program, s, index lang.Value) lang.Tail {
	if tail, ok := runCompiled(t, program, s, index); ok {
		return tail
	}
	keptProgram, subject, at := t.Keep(program), t.Keep(s), index.Small()
	CompileProgram(t, program, s)
	s = subject.Get()
	tail, _ := runCompiled(t, keptProgram.Release(), s, lang.Small(at))
	return tail
}

// SetLastIndex gives a simple RegExp the lastIndex that follows from a Match, or from undefined.
//
//porcini:op SetLastIndex
func setLastIndex(t *thread, r, program, match value) {
	end := 0
	if !match.IsNil() {
		end = Match{t.Follow(match)}.End(0)
	}
	if AsProgram(t, program).UsesLastIndex() {
		object.Of(t, r).SetReserved(RegExpLastIndex, lang.Small(end))
	}
}

// NextIndex yields where the search goes on after a match.
//
//porcini:op NextIndex
func nextIndex(t *thread, program, s, match value) value {
	m := Match{t.Follow(match)}
	if m.Start(0) != m.End(0) {
		return lang.Small(m.End(0))
	}
	return lang.Small(Advance(object.String{Ref: t.Follow(s)}, m.End(0), AsProgram(t, program).Flags()))
}

// Advance returns the index after the unit at i or, as the flags say, after the code point.
func Advance(s object.String, i int, flags regex.Flags) int {
	if !flags.Has(regex.EitherUnicode) || i >= s.Len() {
		return i + 1
	}
	_, size := s.CodePointAt(i)
	return i + size
}

// ReplaceText yields what replace makes of three strings if they are short, ASCII and without a dollar sign, and otherwise undefined.
//
//porcini:op ReplaceText
func replaceText(t *thread, s, pattern, with value) value {
	if !areStrings(s, pattern) || !with.In(object.StringKinds) {
		return lang.Nil()
	}
	return replaceShort(t, object.Flat(t, s), object.Flat(t, pattern), object.Flat(t, with))
}

//porcini:leaf
func replaceShort(t *thread, s, pattern, with object.String) value {
	if s.IsWide() || pattern.IsWide() || with.IsWide() || s.Len()+with.Len() > lang.Stride/16 {
		return lang.Nil()
	}
	before, after, found := bytes.Cut(s.Bytes(), pattern.Bytes())
	if t.Charge(s.Len() / 128); !found {
		return s.Value()
	}
	inserted := with.Bytes()
	length := len(before) + len(inserted) + len(after)
	if length < 2 || slices.Contains(inserted, '$') {
		return lang.Nil()
	}
	result := t.AllocateString(length)
	out := result.Bytes()
	out = out[copy(out, before):]
	copy(out[copy(out, inserted):], after)
	return result.Value()
}

// The values in object.LastMatch, from which RegExp.$1 and the like are worked out.
const (
	LastProgram = iota
	LastSubject
	LastCaptures
	// LastInput is what a script has assigned to RegExp.input since, or nil.
	LastInput

	LastMatchFields
)

// RecordMatch makes a match the last one.
//
//porcini:op RecordMatch
func RecordMatch(t *lang.Thread, program, s, match lang.Value) {
	last := lang.Array{Ref: t.Follow(object.LastMatch.Value(t))}
	last.Set(LastProgram, program)
	last.Set(LastSubject, s)
	last.Set(LastCaptures, match)
	last.Set(LastInput, lang.Nil())
}

// ReOpen starts a matcher. It yields the object with the units of a string, and the positions of its two ends and of an index.
//
//porcini:op ReOpen static=wide
func reOpen(t *thread, subject, index, wide value) (data, begin, end, at value) {
	storage, first := lang.String{Ref: t.Follow(subject)}, 0
	if wide.Small() != 0 || subject.Is(object.KindText) {
		storage, first = object.Flat(t, subject).Storage()
	}
	position := func(i int) value { return lang.Small(lang.StringData + (first+i)<<(wide.Small()&63)) }
	return storage.Data().Box(lang.KindInternal), position(0), position(object.StringLength(t, subject)), position(index.Small())
}
