package strings

import (
	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/lang"
)

var iteratorPrototype, iteratorMethod, iteratorNext = object.NewIntrinsic(), object.NewIntrinsic(), object.NewIntrinsic()

func init() {
	native.Share("stringIteratorNext", iteratorNext)
	object.IteratesByPoint = func(t *lang.Thread) bool {
		iterators := iteratorPrototype.Object(t)
		closer, _, _ := iterators.Lookup(t, object.NameReturn.Key(t))
		return closer.IsNull() && iterators.Peek(t, object.NameNext) == iteratorNext.Value(t) &&
			object.StringPrototype.Object(t).Peek(t, object.SymbolIterator) == iteratorMethod.Value(t)
	}
}

var iteratorMembers = []native.Member{native.Method("next", 0, next, ops.OpNextCharacter).As(iteratorNext), native.Tag("String Iterator")}

func installIterator(t *lang.Thread) {
	native.InstallIterator(t, iteratorPrototype, iteratorMembers...)
}

func newIterator(c native.Call) lang.Value {
	coerce(c)
	return object.New(c.T, object.ClassStringIterator, iteratorPrototype.Object(c.T), this(c).Value(), lang.Small(0)).Self()
}

func next(c native.Call) lang.Value {
	result, _ := ops.NextCharacter(c.T, c.ThisOf(object.ClassStringIterator))
	return result
}
