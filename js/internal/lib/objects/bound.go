package objects

import (
	"slices"

	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
)

// boundRoots has the code for no bound argument, for one, and for more.
var boundRoots = [...]*lang.Root{
	script["boundWithNone"], script["boundWithOne"],
	native.NewRoot(object.Code{Name: "boundWithMany", Internal: true}, callBound),
}

func init() {
	for _, root := range boundRoots {
		root.Data.(*object.Code).Bound = true
	}
	native.Helper("constructBound", func(c native.Call) lang.Value {
		return constructBound(c.T, object.AsFunction(c.T, c.Arg(0)), c.Arg(1), c.Rest(2))
	})
}

func bind(c native.Call) lang.Value {
	t, given := c.T, len(c.Rest(1))
	if !object.IsCallable(c.This()) {
		return object.Throw(t, object.TypeError, "Bind must be called on a function")
	}
	newBound := func() object.Function {
		return object.AsFunction(t, object.NewFunction(t, boundRoots[min(given, len(boundRoots)-1)], c.This(), c.Arg(0), t.Pack(c.Rest(1)...)))
	}
	if target := object.AsFunction(t, c.This()); c.This().Is(lang.KindMethod) && target.IsBare() && !object.IsBound(t, target) {
		return newBound().Value()
	}
	prototype := object.Hold(t, c.ThisObject().Prototype(t))
	length := boundLength(c, given)
	name := object.GetName(t, c.This(), object.NameName)
	if !name.In(object.StringKinds) {
		name = t.EmptyString().Value()
	}
	return newBound().DescribeBound(t, object.IsConstructor(t, c.This()), prototype.Object(), length, name).Value()
}

func boundLength(c native.Call, given int) float64 {
	if length, _ := c.ThisObject().Own(c.T, object.NameLength.Key(c.T)); length.Is(lang.KindSmall) {
		return float64(max(length.Small()-given, 0))
	}
	if object.HasOwn(c.T, c.ThisObject(), object.NameLength.Key(c.T)) {
		if length := object.GetName(c.T, c.This(), object.NameLength); length.In(object.NumberKinds) {
			return max(object.ToInteger(c.T, length)-float64(given), 0)
		}
	}
	return 0
}

// allArguments returns those that are bound to f, followed by args.
func allArguments(t *lang.Thread, f object.Function, args []lang.Value) []lang.Value {
	all := slices.Concat(object.Values(t, f.Capture(object.BoundArguments)), args)
	if t.Work(len(all) / 16); len(all) > object.MaxArguments {
		object.Throw(t, object.RangeError, "Maximum call stack size exceeded")
	}
	return all
}

func callBound(c native.Call) lang.Value {
	f := c.Callee()
	if target := c.NewTarget(); !target.IsNil() {
		return constructBound(c.T, f, target, c.Rest(0))
	}
	return object.TailCall(c.T, f.Capture(object.BoundTarget), f.Capture(object.BoundThis), allArguments(c.T, f, c.Rest(0))...)
}

func constructBound(t *lang.Thread, f object.Function, newTarget lang.Value, args []lang.Value) lang.Value {
	target := f.Capture(object.BoundTarget)
	if newTarget == f.Value() {
		newTarget = target
	}
	return tailConstruct(t, target, newTarget, allArguments(t, f, args))
}
