package ops

import (
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/shape"
)

// hasTrap reports whether o is a proxy whose handler stores a function for the trap, and whether key is a string as it stands.
func hasTrap(t *thread, o object.Object, trap object.Name, key lang.String) bool {
	if o.Class() != object.ClassProxy || !o.Reserved(object.ProxyHandler).Is(object.KindObject) {
		return false
	}
	f, ok := lookUp(t, object.Of(t, o.Reserved(object.ProxyHandler)), trap.String(t))
	return ok && f.Is(lang.KindMethod) && isASCII(key)
}

//porcini:leaf fold
func isASCII(key lang.String) bool { return object.IsASCII(key.View()) }

func getByTrap(t *thread, o object.Object, key lang.String) (lang.Tail, bool) {
	if !hasTrap(t, o, object.NameGet, key) {
		return lang.Tail{}, false
	}
	return t.Invoke2(object.AsFunction(t, object.CallGetTrap.Value(t)).Raw(), o.Self(), key.Value()), true
}

//porcini:op SetProp
func setByTrap(t *thread, o object.Object, key lang.String, v, strict value) (lang.Tail, bool) {
	if !hasTrap(t, o, object.NameSet, key) {
		return lang.Tail{}, false
	}
	f := object.CallSetTrap.Value(t)
	if isTrue(strict) {
		f = object.CallSetTrapStrictly.Value(t)
	}
	return t.Invoke3(object.AsFunction(t, f).Raw(), o.Self(), key.Value(), v), true
}

// CheckTrapped needs to check nothing about a property of the target that is absent or can be deleted.
//
//porcini:inline CheckTrapped
func mayBeAnything(t *thread, _ value, target object.Object, key lang.String, _, _ value) (value, bool) {
	s := target.Shape()
	switch {
	case s.Has(object.Exotic | object.SealedElements | object.FixedLength | object.Sparse):
		return lang.Nil(), false
	case s.Has(shape.Dictionary):
		return lang.Nil(), target.Notes().IsNull()
	}
	table := s.Table(t)
	e := table.FindString(key, key.Hash())
	return lang.Nil(), e == 0 || shape.PropertyOf(table.Value(e)).Attributes()&object.Fixed == 0
}
