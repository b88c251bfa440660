package web

import (
	"github.com/porcini-vm/porcini/js/internal/lib/buffers"
	"github.com/porcini-vm/porcini/js/internal/lib/collections"
	"github.com/porcini-vm/porcini/js/internal/lib/dates"
	"github.com/porcini-vm/porcini/js/internal/lib/regexps"
	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
)

const dataCloneError = "DataCloneError"

var nameTransfer = object.NewName("transfer")

// A cloner makes one deep copy.
type cloner struct {
	t *lang.Thread
	// copies is a Map from each object so far to its copy.
	copies lang.Kept
}

// structuredClone copies the buffers that it is to transfer as it does any other, and then detaches them.
func structuredClone(c native.Call) lang.Value {
	t := c.T
	requireArgument(c)
	defer native.Ascend(t, native.Descend(t))
	transferred := t.Keep(collections.NewSet(t).Self())
	if list := option(c, nameTransfer); !list.IsNil() {
		object.Iterate(t, list, func(v lang.Value) { addTransferred(t, object.CollectionOf(t, transferred.Get()), v) })
	}
	cl := cloner{t, t.Keep(collections.NewMap(t).Self())}
	result := cl.clone(c.Arg(0))
	for buffer := range object.CollectionOf(t, transferred.Get()).Entries {
		object.Buffer{Object: object.Of(t, buffer)}.Detach()
	}
	return result
}

func addTransferred(t *lang.Thread, set object.Collection, v lang.Value) {
	o, ok := object.OfClass(t, v, object.ClassArrayBuffer)
	if !ok || (object.Buffer{Object: o}).IsDetached() || set.Find(t, v) != 0 {
		throwNamed(t, dataCloneError, "%s could not be transferred", object.Show(t, v))
	}
	set.Assign(t, v, lang.Bool(true))
}

func (cl cloner) refuse(v lang.Value) lang.Value {
	return throwNamed(cl.t, dataCloneError, "%s could not be cloned", object.Show(cl.t, v))
}

func (cl cloner) clone(v lang.Value) lang.Value {
	t := cl.t
	if !v.Is(object.KindObject) {
		if object.IsObject(v) || v.Is(lang.KindSymbol) {
			return cl.refuse(v)
		}
		return v
	}
	if earlier := object.CollectionOf(t, cl.copies.Get()).ValueOf(t, v); !earlier.IsNil() {
		return earlier
	}
	outer, original := native.Descend(t), object.Hold(t, object.Of(t, v))
	made := object.Hold(t, object.Of(t, cl.start(original)))
	object.CollectionOf(t, cl.copies.Get()).Assign(t, original.Value(), made.Value())
	cl.fill(original, made)
	native.Ascend(t, outer)
	result := made.Value()
	original.Release()
	return result
}

// start returns the copy of an object, without any values that could lead back to that.
func (cl cloner) start(original object.Held) lang.Value {
	switch t, o := cl.t, original.Object(); o.Class() {
	case object.ClassObject, object.ClassRawJSON, object.ClassArguments, object.ClassMappedArguments:
		return object.NewPlain(t, 0).Self()
	case object.ClassArray:
		array := object.Hold(t, object.NewArray(t))
		object.SetName(t, array.Value(), object.NameLength, lang.Small(o.Length()))
		return array.Done().Self()
	case object.ClassBoolean, object.ClassNumber, object.ClassString, object.ClassBigInt:
		return object.ToObject(t, o.Reserved(0)).Self()
	case object.ClassDate:
		return dates.New(t, dates.Time(o))
	case object.ClassRegExp:
		return regexps.Clone(t, o)
	case object.ClassMap:
		return collections.NewMap(t).Self()
	case object.ClassSet:
		return collections.NewSet(t).Self()
	case object.ClassError:
		return startError(t, original)
	case object.ClassArrayBuffer:
		return cl.buffer(original)
	case object.ClassSharedArrayBuffer:
		return o.Self()
	case object.ClassTypedArray, object.ClassDataView:
		return cl.view(original)
	}
	return cl.refuse(original.Value())
}

var errorKinds = map[string]object.Intrinsic{
	"EvalError": object.EvalError, "RangeError": object.RangeError, "ReferenceError": object.ReferenceError,
	"SyntaxError": object.SyntaxError, "TypeError": object.TypeError, "URIError": object.URIError,
}

func startError(t *lang.Thread, original object.Held) lang.Value {
	kind := object.Error
	if name := object.GetName(t, original.Value(), object.NameName); name.In(object.StringKinds) {
		if known, ok := errorKinds[object.Brief(t, name)]; ok {
			kind = known
		}
	}
	return object.NewErrorObject(t, kind.Object(t), 2).Self()
}

func (cl cloner) buffer(original object.Held) lang.Value {
	t, source, limit := cl.t, object.Buffer{Object: original.Object()}, buffers.FixedLength
	if source.IsDetached() {
		return cl.refuse(original.Value())
	}
	if v := source.Reserved(object.BufferLimit); !v.IsNil() {
		limit = v.Small()
	}
	made := buffers.NewArrayBuffer(t, source.Len(), limit)
	t.Copy(made.Contents(), object.Buffer{Object: original.Object()}.Contents())
	return made.Self()
}

func (cl cloner) view(original object.Held) lang.Value {
	t, source := cl.t, object.View{Object: original.Object()}
	if !source.InBounds() {
		return cl.refuse(original.Value())
	}
	class, ty, offset, count := source.Class(), source.Type(), source.Offset(), source.Len()
	if source.IsTracking() {
		count = object.Tracking
	}
	buffer := object.Buffer{Object: object.Of(t, cl.clone(source.Buffer().Self()))}
	if class == object.ClassDataView {
		return buffers.NewDataView(t, buffer, offset, count)
	}
	return buffers.NewView(t, ty, buffer, offset, count)
}

func (cl cloner) fill(original, made object.Held) {
	switch t := cl.t; made.Object().Class() {
	case object.ClassObject, object.ClassArray:
		object.EachKey(t, original, func(key func() object.Key) {
			if d, ok := original.Object().GetOwn(t, key()); ok && d.Attributes&object.Hidden == 0 && !key().IsSymbol(t) {
				v := cl.clone(object.Get(t, original.Value(), key()))
				made.Object().PutComputed(t, key(), v)
			}
		})
	case object.ClassMap, object.ClassSet:
		cl.fillCollection(original, made)
	case object.ClassError:
		if stack := original.Object().Stack(t); stack.In(object.StringKinds) {
			made.Object().SetStack(stack)
		}
		for _, name := range [...]object.Name{object.NameMessage, object.NameCause} {
			if v, a := original.Object().Own(t, name.Key(t)); !v.Is(lang.KindAbsent) && a&object.IsAccessor == 0 {
				if name == object.NameMessage {
					v = object.ToStringValue(t, v)
				}
				v = cl.clone(v)
				made.Object().PutName(t, name, v, object.Hidden)
			}
		}
	}
}

// fillCollection lists the entries first, as a getter within one may change the others.
func (cl cloner) fillCollection(original, made object.Held) {
	t := cl.t
	entries := object.Hold(t, object.NewArray(t))
	collections.Walk(t, object.Collection{Object: original.Object()}, func(key, v lang.Value) {
		entries.Object().Push(t, key)
		entries.Object().Push(t, v)
	})
	for i := 0; i < entries.Object().Length(); i += 2 {
		key := t.Keep(cl.clone(entries.Object().Element(i)))
		v := cl.clone(entries.Object().Element(i + 1))
		object.Collection{Object: made.Object()}.Assign(t, key.Release(), v)
		t.Work(1)
		t.Safepoint()
	}
	entries.Release()
}
