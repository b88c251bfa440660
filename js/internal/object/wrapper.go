package object

import "github.com/porcini-vm/porcini/lang"

func init() { Exotics[ClassString] = stringMethods{} }

// NewStringObject wraps the string s.
func NewStringObject(t *lang.Thread, prototype Object, s lang.Value) Object {
	o := NewWithRoom(t, ClassString, prototype, 1, s)
	o.PutName(t, NameLength, lang.Small(StringLength(t, s)), Constant)
	return o
}

// stringMethods give a String object a property for each of its units.
type stringMethods struct{ Ordinary }

func unitProperty(t *lang.Thread, o Object, key Key) (Descriptor, bool) {
	if s := o.Reserved(0); key.IsIndex() && key.Index() < StringLength(t, s) {
		return Data(Unit(t, Flat(t, s).At(key.Index())), ReadOnly|Fixed), true
	}
	return Descriptor{}, false
}

func (m stringMethods) GetOwn(t *lang.Thread, o Object, key Key) (Descriptor, bool) {
	if d, ok := unitProperty(t, o, key); ok {
		return d, true
	}
	return m.Ordinary.GetOwn(t, o, key)
}

func (stringMethods) DefineOwn(t *lang.Thread, o Object, key Key, d Descriptor) bool {
	if old, ok := unitProperty(t, o, key); ok {
		return d.IsCompatible(t, old)
	}
	return o.defineStored(t, key, d)
}

func (m stringMethods) Delete(t *lang.Thread, o Object, key Key) bool {
	_, isUnit := unitProperty(t, o, key)
	return !isUnit && m.Ordinary.Delete(t, o, key)
}

func (stringMethods) OwnKeys(t *lang.Thread, o Object) Keys {
	return o.ListKeys(t, StringLength(t, o.Reserved(0)))
}
