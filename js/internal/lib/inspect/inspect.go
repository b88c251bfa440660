// Package inspect shows values to people, in the layout of Node's util.inspect.
//
//	inspect.go  primitives, and the way down into objects
//	classes.go  what each class of objects shows; foreign.go has the values of Go and of other languages
//	layout.go   where lines break
//
// It reads only what objects store. So it runs no guest code and reaches no safepoint.
package inspect

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
)

// The bounds of what is shown.
const (
	// Depth is how many levels of objects show their contents, below the first.
	Depth = 2
	// MaxDepth stands for no bound on that.
	MaxDepth = 200

	maxItems  = 100
	maxString = 10_000
	// maxText bounds what is shown without quotes: a key, a description or the stack of an error.
	maxText = 32 << 10
)

// An inspector shows one value.
//
//rootcheck:safe it reaches no safepoint
type inspector struct {
	t     *lang.Thread
	depth int
	// path has the objects around the value at hand, and cyclic those that were found within themselves.
	path, cyclic []lang.Value
	// innermost is the length of the path around the object that was opened last.
	innermost int
	// made is the bytes of all text so far. Objects that share their parts can make far more than they take.
	made int
}

// Text shows v, and objects down to depth. The text is WTF-8 only where the names in it are.
func Text(t *lang.Thread, v lang.Value, depth int) string {
	in := inspector{t: t, depth: min(depth, MaxDepth)}
	return in.value(v)
}

func (in *inspector) value(v lang.Value) string {
	var text string
	if v.In(object.StringKinds) {
		text = in.string(object.Flat(in.t, v))
	} else if !object.IsObject(v) {
		text = Primitive(in.t, v)
	} else {
		text = in.object(v)
	}
	in.count(text)
	return text
}

func (in *inspector) count(text string) {
	in.t.Charge(4 + len(text)/16)
	if in.made += len(text) + 16; !in.t.Fits(in.made) {
		in.t.Abort(lang.ErrMemoryLimit)
	}
}

// Primitive shows one, and a string without quotes.
func Primitive(t *lang.Thread, v lang.Value) string {
	switch {
	case v.Is(lang.KindFloat) && v.Float() == 0 && math.Signbit(v.Float()):
		return "-0"
	case v.Is(lang.KindSymbol):
		return "Symbol(" + Primitive(t, object.NewString(t, object.SymbolKey(t, v).Description(t))) + ")"
	case v.Is(object.KindBigInt):
		return string(object.FormatBigInt(t, v, 10)) + "n"
	}
	s := object.Flat(t, object.PrimitiveToString(t, v))
	return object.UTF8.Of(t, s.Start(t, maxText)) + omitted(s, maxText)
}

// omitted says what s has beyond the units that are shown.
func omitted(s object.String, shown int) string {
	if s.Len() <= shown {
		return ""
	}
	return "... " + plural(s.Len()-shown, "more character")
}

// string gives each line of a long string its own quotes.
func (in *inspector) string(s object.String) string {
	shown := min(s.Len(), maxString)
	splits := shown > 16 && shown > lineWidth-in.indentation()-4
	var parts []string
	for start, end := 0, 0; end < shown || parts == nil; start = end {
		for end < shown {
			if end++; splits && s.At(end-1) == '\n' {
				break
			}
		}
		parts = append(parts, quote(in.t, object.Flat(in.t, s.Slice(in.t, start, end))))
	}
	return strings.Join(parts, " +\n"+strings.Repeat(" ", in.indentation()+2)) + omitted(s, shown)
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

var escapes = map[rune]string{'\b': `\b`, '\t': `\t`, '\n': `\n`, '\f': `\f`, '\r': `\r`, '\\': `\\`}

// quote picks the quotes that need no escapes, if any do.
func quote(t *lang.Thread, s object.String) string {
	mark, text := '\'', object.WTF8.Of(t, s)
	switch {
	case !strings.Contains(text, "'"):
	case !strings.Contains(text, `"`):
		mark = '"'
	case !strings.Contains(text, "`") && !strings.Contains(text, "${"):
		mark = '`'
	}
	b := append(make([]byte, 0, len(text)+2), byte(mark))
	for i := 0; i < s.Len(); {
		r, size := s.CodePointAt(i)
		switch i += size; {
		case r == mark:
			b = append(b, '\\', byte(r))
		case (r < ' ' || r == '\\') && escapes[r] != "":
			b = append(b, escapes[r]...)
		case r < ' ' || 0x7F <= r && r < 0xA0:
			b = fmt.Appendf(b, `\x%02X`, r)
		case utf16.IsSurrogate(r):
			b = fmt.Appendf(b, `\u%04x`, r)
		default:
			b = append(b, string(r)...)
		}
	}
	return string(append(b, byte(mark)))
}

func (in *inspector) indentation() int { return 2 * len(in.path) }

// object shows the target of a proxy, as traps are guest code.
func (in *inspector) object(v lang.Value) string {
	t := in.t
	o := object.AsObject(t, v)
	for o.Class() == object.ClassProxy || o.Class() == object.ClassCallableProxy {
		if v = o.Reserved(object.ProxyTarget); v.Is(lang.KindNull) {
			return "<Revoked Proxy>"
		}
		t.Charge(1)
		o = object.AsObject(t, v)
	}
	if in.indexOf(in.path, v) >= 0 {
		if in.indexOf(in.cyclic, v) < 0 {
			in.cyclic = append(in.cyclic, v)
		}
		return fmt.Sprintf("[Circular *%d]", 1+in.indexOf(in.cyclic, v))
	}
	f := in.formOf(o)
	switch {
	case f.items == nil && len(f.keys) == 0 && f.base != "":
		return f.base
	case f.items == nil && len(f.keys) == 0:
		return f.open + f.close
	case len(in.path) > in.depth:
		return "[" + f.name + "]"
	}
	entries := in.entries(o, f)
	if i := in.indexOf(in.cyclic, v); i >= 0 {
		f.base = strings.TrimSuffix(fmt.Sprintf("<ref *%d> %s", i+1, f.base), " ")
	}
	return in.arrange(f, entries)
}

func (in *inspector) entries(o object.Object, f *form) (entries []string) {
	in.innermost, in.path = len(in.path), append(in.path, o.Value())
	if f.items != nil {
		entries = f.items()
	}
	for _, key := range f.keys {
		v, attributes := f.holder.Own(in.t, key)
		entries = append(entries, in.key(key, attributes&object.Hidden != 0)+": "+in.stored(v))
	}
	in.path = in.path[:len(in.path)-1]
	return entries
}

var identifier = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-zA-Z_][a-zA-Z_0-9]*$`) })

func (in *inspector) key(key object.Key, hidden bool) string {
	text := Primitive(in.t, key.Value(in.t))
	in.count(text)
	switch {
	case hidden || key.IsSymbol(in.t):
		return "[" + text + "]"
	case text == "__proto__":
		return "['__proto__']"
	case identifier().MatchString(text):
		return text
	}
	name := object.Flat(in.t, key.Value(in.t))
	return quote(in.t, name.Start(in.t, maxText)) + omitted(name, maxText)
}

// stored shows a property: a value, an accessor, or the cell of a module's variable.
func (in *inspector) stored(v lang.Value) string {
	if v.Is(lang.KindCell) {
		if v = (lang.Cell{Ref: in.t.Follow(v)}).Get(in.t); v.Is(lang.KindAbsent) {
			return "<uninitialized>"
		}
	}
	if !v.Is(object.KindAccessor) {
		return in.value(v)
	}
	switch pair := object.AsAccessor(in.t, v); {
	case pair.Getter().IsNil() && pair.Setter().IsNil():
		return "undefined"
	case pair.Setter().IsNil():
		return "[Getter]"
	case pair.Getter().IsNil():
		return "[Setter]"
	}
	return "[Getter/Setter]"
}
