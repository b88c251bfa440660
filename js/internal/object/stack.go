package object

import (
	"cmp"
	"strconv"

	"github.com/porcini-vm/porcini/lang"
)

// A Site is one call in a stack trace. A built-in has no File.
type Site struct {
	Function, File string
	Line, Column   int
	// Class is that which declares a method, and Constructs says that the function is a class.
	Class      string
	Constructs bool
}

// Title returns the function as a stack trace names it.
func (s Site) Title() string { return string(s.appendTitle(nil)) }

func (s Site) appendTitle(b []byte) []byte {
	switch {
	case s.Function == "":
	case s.Constructs:
		b = append(b, "new "...)
	case s.Class != "":
		b = append(append(b, s.Class...), '.')
	}
	return append(b, s.Function...)
}

// AppendTo appends s as V8 shows it, without the "at".
func (s Site) AppendTo(b []byte) []byte {
	if s.Function != "" {
		b = append(s.appendTitle(b), " ("...)
	}
	if b = append(b, cmp.Or(s.File, "<anonymous>")...); s.Line > 0 {
		b = strconv.AppendInt(append(b, ':'), int64(s.Line), 10)
		b = strconv.AppendInt(append(b, ':'), int64(s.Column), 10)
	}
	if s.Function != "" {
		b = append(b, ')')
	}
	return b
}

// maxFileName bounds the name of a source in a stack trace, which keeps its end.
const maxFileName = 400

// maxSites bounds a stack trace, whatever Error.stackTraceLimit says.
const maxSites = 200

// Sites returns the innermost calls in progress, up to Error.stackTraceLimit. If below is a function, they start with its caller.
func Sites(t *lang.Thread, below lang.Value) (sites []Site) {
	limit, skipping := stackTraceLimit(t), below.Is(lang.KindMethod)
	for fiber := t.Fiber(); !fiber.IsNull(); fiber = fiber.Parent() {
		for f := range t.Frames(fiber) {
			if t.Charge(1); len(sites) == limit {
				return sites
			}
			if skipping {
				skipping = f.Root() != (lang.Function{Ref: t.Follow(below)}).Root(t)
			} else if site, ok := SiteOf(f); ok {
				sites = append(sites, site)
			}
		}
	}
	return sites
}

func stackTraceLimit(t *lang.Thread) int {
	class := Error.Object(t).Peek(t, NameConstructor)
	if !class.Is(lang.KindMethod) {
		return 0
	}
	if limit := AsObject(t, class).Peek(t, NameStackTraceLimit); limit.In(NumberKinds) && FloatOf(limit) > 0 {
		return int(min(FloatOf(limit), maxSites))
	}
	return 0
}

// SiteOf describes a call, unless stack traces leave it out.
func SiteOf(f lang.Frame) (Site, bool) {
	site := Site{Function: f.Root().Name}
	if info, ok := f.Root().Data.(*Code); ok {
		site.Function, site.Class = info.Name, info.Class
		site.Constructs = info.Kind == Constructor && info.Source != ""
		if info.Internal {
			return site, false
		}
	}
	site.Function, site.Class = shortened(site.Function), shortened(site.Class)
	if code := f.Root().Code(); code != nil && f.Line() > 0 {
		site.File, site.Line, site.Column = code.Source[max(0, len(code.Source)-maxFileName):], f.Line(), code.Column(f.PC())
	}
	// What has neither is a closure within a built-in.
	return site, site.Function != "" || site.File != ""
}

// StackTrace returns the property stack for any object. It runs no guest code. Below is as for Sites.
func StackTrace(t *lang.Thread, o Object, below lang.Value) lang.Value {
	return Concat(t, o.headline(t), callsText(t, below))
}

func (o Object) headline(t *lang.Thread) lang.Value {
	text := NewString(t, cmp.Or(o.PeekText(t, NameName), "Error"))
	if message := o.Peek(t, NameMessage); message.In(StringKinds) && StringLength(t, message) > 0 {
		text = Concat(t, Concat(t, text, t.NewString(": ").Value()), message)
	}
	return text
}

func callsText(t *lang.Thread, below lang.Value) lang.Value {
	var room [512]byte
	b := room[:0]
	for _, site := range Sites(t, below) {
		b = site.AppendTo(append(b, "\n    at "...))
	}
	return fromUTF8(t, t.NewStringBytes(b))
}

// The stack of an error gets its first line when it is first read, as in V8, since a subclass sets its name late.
// So it is an accessor, for these internal slots.
const (
	errorCalls = iota // their text, until then
	errorStack
	errorSlots
)

// StackAccessor is that accessor. The library sets it.
var StackAccessor = NewIntrinsic()

// NewErrorObject makes an error without a message, with room for some properties. The caller gives it a stack.
func NewErrorObject(t *lang.Thread, prototype Object, properties int) Object {
	o := NewWithRoom(t, ClassError, prototype, properties)
	o.PutName(t, NameStack, StackAccessor.Value(t), Hidden|IsAccessor)
	return o
}

// HasStackAccessor reports whether o is an error that still has its StackAccessor.
func (o Object) HasStackAccessor(t *lang.Thread) bool {
	return o.Class() == ClassError && o.Named(t, NameStack.String(t)) == StackAccessor.Value(t)
}

// CaptureStack has the stack of an error show the calls in progress. Below is as for Sites.
func (o Object) CaptureStack(t *lang.Thread, below lang.Value) {
	o.SetReserved(errorCalls, callsText(t, below))
}

// SetStack replaces what the StackAccessor of an error returns.
func (o Object) SetStack(v lang.Value) {
	o.SetReserved(errorCalls, lang.Nil())
	o.SetReserved(errorStack, v)
}

// Stack is Peek for the property stack.
func (o Object) Stack(t *lang.Thread) lang.Value {
	if !o.HasStackAccessor(t) {
		return o.Peek(t, NameStack)
	}
	if calls := o.Reserved(errorCalls); !calls.IsNil() {
		o.SetStack(Concat(t, o.headline(t), calls))
	}
	return o.Reserved(errorStack)
}
