package js

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/porcini-vm/porcini"
	"github.com/porcini-vm/porcini/js/internal/lib/inspect"
	"github.com/porcini-vm/porcini/js/internal/lib/loop"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/syntax"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/hostvalue"
)

// The bounds of what an error says.
const (
	maxMessage = 32 << 10
	maxFrames  = 64
	maxCauses  = 4
	// excerptReach is the bytes of a line that are shown on either side of a fault.
	excerptReach = 60
)

// A trace is the calls that led to an exception, innermost first.
type trace []call

type call struct {
	object.Site
	isGo bool
}

// Describe prefers the calls that made an Error to those in progress, as a promise or a finally may have thrown it again.
func (*language) Describe(t *lang.Thread, exception lang.Value, e *porcini.Error) {
	e.Unhandled = loop.WasUnhandled(t, exception)
	calls := traceOf(t, exception)
	if len(calls) == 0 {
		calls = runningCalls(t)
	}
	for _, c := range calls {
		e.Stack = append(e.Stack, porcini.Frame{Function: c.Title(), File: c.File, Line: c.Line, Go: c.isGo})
	}
	e.Traceback = strings.TrimPrefix(calls.String()+causes(t, exception), "\n")
	if e.Err != nil {
		e.Message = shorten(e.Err.Error())
		return
	}
	if e.Message = shorten(headline(t, exception)); e.Unhandled {
		e.Message = "unhandled rejection: " + strings.TrimPrefix(e.Message, "Uncaught ")
	}
	if i := slices.IndexFunc(calls, func(c call) bool { return c.Line > 0 && !c.isGo }); i >= 0 {
		e.Message = fmt.Sprintf("%s:%d:%d: %s", calls[i].File, calls[i].Line, calls[i].Column, e.Message)
	}
}

func shorten(text string) string {
	if len(text) > maxMessage {
		return strings.ToValidUTF8(text[:maxMessage], "") + "..."
	}
	return text
}

// headline calls the toString of what is an error, or has one of its own.
func headline(t *lang.Thread, exception lang.Value) string {
	o, isError := object.OfClass(t, exception, object.ClassError)
	if isError {
		return inspect.Headline(t, o)
	}
	if !exception.Is(object.KindObject) || !inspect.HasOwnText(t, o) {
		return "Uncaught " + inspect.Text(t, exception, inspect.Depth)
	}
	text, kept := "Uncaught "+object.Show(t, exception), t.Keep(exception)
	t.Protect(nil, func() { text = inspect.Primitive(t, object.ToStringValue(t, kept.Get())) })
	kept.Release()
	return text
}

func causes(t *lang.Thread, exception lang.Value) (text string) {
	for range maxCauses {
		o, isError := object.OfClass(t, exception, object.ClassError)
		if !isError {
			break
		}
		exception = o.Peek(t, object.NameCause)
		if cause, ok := object.OfClass(t, exception, object.ClassError); ok {
			text += "\nCaused by: " + shorten(inspect.Headline(t, cause)) + traceOf(t, exception).String()
		}
	}
	return text
}

func (calls trace) String() string {
	var b []byte
	for _, c := range calls {
		b = c.AppendTo(append(b, "\n    at "...))
	}
	return string(b)
}

func runningCalls(t *lang.Thread) (calls trace) {
	for fiber := t.Fiber(); !fiber.IsNull(); fiber = fiber.Parent() {
		for f := range t.Frames(fiber) {
			if t.Charge(1); len(calls) == maxFrames {
				return calls
			}
			if own, ok := hostvalue.GoFrame(t, f); ok {
				calls = append(calls, call{object.Site{Function: own.Function, File: own.File, Line: own.Line, Column: 1}, true})
			} else if site, ok := object.SiteOf(f); ok {
				calls = append(calls, call{Site: site})
			}
		}
	}
	return calls
}

// stackLine matches what Site.AppendTo writes.
var stackLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^    at (?:(.*?) \((.*?)(?::(\d+):(\d+))?\)|(.*?)(?::(\d+):(\d+))?)$`)
})

// traceOf reads the property stack of an Error.
func traceOf(t *lang.Thread, exception lang.Value) (calls trace) {
	o, isError := object.OfClass(t, exception, object.ClassError)
	if !isError || !o.Stack(t).In(object.StringKinds) {
		return nil
	}
	stack := object.Flat(t, o.Stack(t))
	text := object.UTF8.Of(t, object.Flat(t, stack.Slice(t, max(0, stack.Len()-4*maxMessage), stack.Len())))
	// The message may quote the stack of another error.
	if message := o.Peek(t, object.NameMessage); message.In(object.StringKinds) && object.StringLength(t, message) < len(text) {
		if _, rest, ok := strings.Cut(text, ": "+object.UTF8.Of(t, object.Flat(t, message))); ok {
			text = rest
		}
	}
	for line := range strings.SplitSeq(text, "\n") {
		if m := stackLine().FindStringSubmatch(line); m != nil && len(calls) < maxFrames {
			site := object.Site{Function: m[1], File: m[2] + m[5]}
			site.Line, _ = strconv.Atoi(m[3] + m[6])
			if site.Column, _ = strconv.Atoi(m[4] + m[7]); site.Line == 0 {
				site.File = ""
			}
			calls = append(calls, call{Site: site})
		}
	}
	return calls
}

// syntaxError describes why source does not compile.
func syntaxError(source porcini.Source, err error) *porcini.Error {
	e := &porcini.Error{Kind: porcini.Syntax, Message: err.Error(), File: source.Name}
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		e.Message = fmt.Sprintf("%s:%d:%d: SyntaxError: %s", source.Name, fault.Line, fault.Column, fault.Message)
		e.Line, e.Incomplete, e.Traceback = fault.Line, fault.Incomplete(), excerpt(source.Code, int(fault.Pos))
	}
	return e
}

// excerpt shows the part of a line around the byte at, and marks that.
func excerpt(code string, at int) string {
	at = min(at, len(code))
	before, after := code[max(0, at-excerptReach):at], code[at:min(len(code), at+excerptReach)]
	before = strings.TrimLeft(printable(before[strings.LastIndexAny(before, "\r\n")+1:]), " ")
	if end := strings.IndexAny(after, "\r\n"); end >= 0 {
		after = after[:end]
	}
	if before+after == "" {
		return ""
	}
	return "    " + before + printable(after) + "\n    " + strings.Repeat(" ", utf8.RuneCountInString(before)) + "^"
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, strings.ToValidUTF8(text, ""))
}
