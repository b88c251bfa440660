package object

import "github.com/porcini-vm/porcini/lang"

// The captures of a bound function. The arguments are a pack.
const (
	BoundTarget = 1 + iota
	BoundThis
	BoundArguments
)

var boundWord = NewName("bound ")

// IsBound reports whether f is a bound function.
func IsBound(t *lang.Thread, f Function) bool { return f.Code(t).Bound }

// DescribeBound gives the bound function f its object, with the name of its target.
// That can wait if the target is bare and not bound itself, as its code then tells how it was.
func (f Function) DescribeBound(t *lang.Thread, constructs bool, prototype Object, length float64, name lang.Value) Object {
	kind := Method
	if constructs {
		kind = Constructor
	}
	o := f.NewHolder(t, ClassFunction, kind, prototype)
	o.PutName(t, NameLength, Number(length), ReadOnly|Hidden)
	o.PutName(t, NameName, Concat(t, boundWord.Value(t), name), ReadOnly|Hidden)
	return o
}

func (f Function) describeLate(t *lang.Thread) Object {
	target := AsFunction(t, f.Capture(BoundTarget)).Code(t)
	length := max(target.Length-t.Count(f.Capture(BoundArguments)), 0)
	return f.DescribeBound(t, target.Kind.IsConstructor(), functionPrototypes[target.Kind].Object(t), float64(length), NewString(t, target.Name))
}
