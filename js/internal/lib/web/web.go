// Package web is the globals that browsers and Node share, beyond the language and the event loop.
//
//	web.go       performance, atob and btoa
//	clone.go     structuredClone
//	encoding.go  TextEncoder and TextDecoder
package web

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/porcini-vm/porcini/js/internal/lib/host"
	"github.com/porcini-vm/porcini/js/internal/lib/loop"
	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
)

var globals = []native.Member{
	native.Method("structuredClone", 1, structuredClone), native.Method("atob", 1, atob), native.Method("btoa", 1, btoa),
}

var performance = []native.Member{
	native.Method("now", 0, func(c native.Call) lang.Value { return loop.Now(c.T) }),
	native.Getter("timeOrigin", func(c native.Call) lang.Value {
		return object.Number(float64(host.Of(c.T).Origin().UnixMicro()) / 1000)
	}),
	native.Tag("Performance"),
}

// Install needs the state of package host.
func Install(t *lang.Thread) {
	native.Install(t, object.Global.Object(t), globals...)
	native.Namespace(t, "performance", performance...)
	encoderClass.Install(t)
	decoderClass.Install(t)
}

// throwNamed throws an Error with the name that a browser's DOMException would have.
func throwNamed(t *lang.Thread, name, format string, args ...any) lang.Value {
	e := object.Of(t, object.NewError(t, object.Error, fmt.Sprintf(format, args...)))
	e.PutName(t, object.NameName, object.NewString(t, name), object.Hidden)
	t.Throw(e.Self())
	return lang.Nil()
}

func requireArgument(c native.Call) {
	if c.Len() == 0 {
		object.Throw(c.T, object.TypeError, "%s needs an argument", c.Name())
	}
}

// option reads a property of the second argument, which may be left out.
func option(c native.Call, name object.Name) lang.Value {
	if c.Arg(1).In(object.NullishKinds) {
		return lang.Nil()
	}
	return object.GetName(c.T, object.RequireObject(c.T, c.Arg(1), "The options must be an object"), name)
}

const invalidCharacter = "InvalidCharacterError"

// bytesOf returns the units of the first argument, which must each fit a byte, but for those that are skipped.
// They are valid until the next safepoint.
func bytesOf(c native.Call, skipped string) []byte {
	requireArgument(c)
	n := c.StringArg(0).Len()
	// That is for these bytes, and for the pieces of the result.
	c.T.Reserve(4 * n)
	s := c.Converted(0)
	if !s.IsWide() && n <= lang.Stride && !strings.ContainsAny(s.View(), skipped) {
		return s.Bytes()
	}
	data := make([]byte, 0, n)
	for i := range n {
		if c.T.Charge(1); s.At(i) > 0xFF {
			throwNamed(c.T, invalidCharacter, "Invalid character")
		} else if u := byte(s.At(i)); u > ' ' || strings.IndexByte(skipped, u) < 0 {
			data = append(data, u)
		}
	}
	return data
}

// groups is how many groups of three bytes, or of four digits, are converted at a time.
const groups = 1 << 10

func btoa(c native.Call) lang.Value {
	data := bytesOf(c, "")
	b := object.NewBuilder(c.T)
	for part := range slices.Chunk(data, 3*groups) {
		b.ASCII(base64.StdEncoding.EncodeToString(part))
		c.T.Charge(len(part) / 4)
	}
	return b.Done()
}

func atob(c native.Call) lang.Value {
	text, padding := bytesOf(c, " \t\n\f\r"), []byte("=")
	if len(text)%4 == 0 {
		text = bytes.TrimSuffix(bytes.TrimSuffix(text, padding), padding)
	}
	b := object.NewBuilder(c.T)
	for part := range slices.Chunk(text, 4*groups) {
		data, err := base64.RawStdEncoding.AppendDecode(nil, part)
		if c.T.Charge(len(part)); err != nil {
			return throwNamed(c.T, invalidCharacter, "The string to be decoded is not correctly encoded")
		}
		b.Latin1(data)
	}
	return b.Done()
}
