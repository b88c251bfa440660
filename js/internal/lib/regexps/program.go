package regexps

import (
	"strings"

	"github.com/porcini-vm/porcini/js/internal/matcher"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/js/internal/regex"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/hashtable"
)

// cache holds the programs that were made lately, so that equal patterns share their profiles and machine code.
var cache = object.NewIntrinsic()

const (
	cacheTable = iota // for each source, its latest program
	cacheSize
	cacheFields
)

const (
	// The cache is emptied when its sources, each with programOverhead, exceed maxCached bytes or the memory limit's cacheShare.
	maxCached       = 128 << 10
	cacheShare      = 1024
	programOverhead = 32

	// Reading a pattern takes about readingBytes of Go's heap for each of its bytes.
	// Translating takes translatingBytes more, for as many as there can be parts.
	readingBytes, translatingBytes = 256, 512

	// quickPattern is the length up to which that takes about a millisecond, unless the pattern names properties.
	quickPattern = 1 << 10
)

func isQuick(source string) bool {
	return len(source) <= quickPattern && !strings.Contains(source, `\p{`) && !strings.Contains(source, `\P{`)
}

// patiently returns the result of work on a copy of source, in a way that the host can cancel if that may take long.
func patiently[T any](t *lang.Thread, source string, work func(source string) T) T {
	if t.Charge(len(source)); isQuick(source) {
		return work(source)
	}
	source = strings.Clone(source[:min(len(source), regex.MaxLength+1)])
	return object.Aside(t, func() T { return work(source) })
}

// programFor converts a pattern and its flags, as the constructor does, and returns their program.
func programFor(t *lang.Thread, pattern, flags lang.Value) ops.Program {
	keptFlags := t.Keep(flags)
	source := t.Keep(textOf(t, pattern))
	f, err := regex.ParseFlags(object.Brief(t, textOf(t, keptFlags.Get())))
	check(t, err)
	pattern = source.Get()
	keptFlags.Release()
	return cachedProgram(t, pattern, f, false)
}

// literalProgram is programFor for the strings of a literal, which the parser has checked.
func literalProgram(t *lang.Thread, pattern, flags lang.Value) ops.Program {
	f, err := regex.ParseFlags(object.Flat(t, flags).View())
	check(t, err)
	p := cachedProgram(t, pattern, f, true)
	p.Set(ops.ProgramIsLiteral, lang.Bool(true))
	return p
}

func textOf(t *lang.Thread, v lang.Value) lang.Value {
	if v.IsNil() {
		return t.EmptyString().Value()
	}
	return object.ToStringValue(t, v)
}

func check(t *lang.Thread, err error) {
	if err != nil {
		object.Throw(t, object.SyntaxError, "%s", err)
	}
}

// cachedProgram returns the program of a string value, or throws if that is no pattern.
func cachedProgram(t *lang.Thread, source lang.Value, flags regex.Flags, checked bool) ops.Program {
	key, c := object.Canonical(t, source), lang.Array{Ref: t.Follow(cache.Value(t))}
	for v := hashtable.Of(t, c.At(cacheTable)).Get(t, key.Value()); !v.IsNil(); v = ops.AsProgram(t, v).Get(ops.ProgramSibling) {
		if p := ops.AsProgram(t, v); p.Flags() == flags {
			return p
		}
	}
	if !checked {
		check(t, patiently(t, key.View(), func(source string) error { return regex.Check(source, flags.String()) }))
	}
	p := ops.Program{Ref: t.NewArray(int(ops.ProgramFields)).Ref}
	p.Set(ops.ProgramSource, source)
	p.Set(ops.ProgramFlags, lang.Small(int(flags)))
	remember(t, c, key, p)
	return p
}

func remember(t *lang.Thread, c lang.Array, key lang.String, p ops.Program) {
	table, size := hashtable.Of(t, c.At(cacheTable)), 0
	if !table.IsNull() {
		size = c.At(cacheSize).Small()
	}
	if size > int(min(maxCached, t.MemoryLimit()/cacheShare)) {
		table, size = hashtable.Of(t, lang.Nil()), 0
	}
	p.Set(ops.ProgramSibling, table.Get(t, key.Value()))
	c.Set(cacheTable, table.Put(t, key.Value(), p.Value()).Box())
	c.Set(cacheSize, lang.Small(size+key.Len()+programOverhead))
}

// compile gives a program its function for strings as wide as s.
func compile(t *lang.Thread, v, s lang.Value) {
	program, wide := t.Keep(v), object.Flat(t, s).IsWide()
	source := object.WTF8.Of(t, object.Flat(t, ops.AsProgram(t, program.Get()).Get(ops.ProgramSource)))
	t.Reserve(len(source)*readingBytes + min(len(source), matcher.MaxParts)*translatingBytes)
	p := ops.AsProgram(t, program.Release())
	flags, translator := p.Flags(), translate
	if !p.Get(ops.ProgramIsLiteral).IsNil() && isQuick(source) {
		translator = literals.translate
	}
	made := patiently(t, source, func(source string) translation { return translator(request{source, flags, wide}) })
	check(t, made.err)
	if p.Get(ops.ProgramGroups).IsNil() {
		p.Set(ops.ProgramGroups, lang.Small(made.groups))
		p.Set(ops.ProgramNames, nameTable(t, made.names))
	}
	field := ops.NarrowMatcher
	if wide {
		field = ops.WideMatcher
	}
	p.Set(field, t.Load(made.root).Value())
}

func nameTable(t *lang.Thread, names []regex.Name) lang.Value {
	var table []lang.Value
	for _, name := range names {
		key := object.NamedKey(t, name.Text)
		for _, group := range name.Groups {
			table = append(table, key.Raw, lang.Small(group))
		}
	}
	if table == nil {
		return lang.Nil()
	}
	return object.NewElements(t, table, len(table)).Value()
}
