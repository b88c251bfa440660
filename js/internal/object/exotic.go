package object

import (
	"github.com/porcini-vm/porcini/lang"
)

func init() {
	Exotics[ClassString], Exotics[ClassMappedArguments] = stringMethods{}, argumentsMethods{}
}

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

// NewArguments makes an arguments object of the values that pack packs. Callee is undefined in strict code.
func NewArguments(t *lang.Thread, pack, callee lang.Value) Object {
	s := ArgumentsShape.Shape(t)
	if callee.IsNil() {
		s, callee = StrictArgumentsShape.Shape(t), Thrower.Value(t)
	}
	o := Allocate(t, s, Of(t, ObjectPrototype.Value(t)), 3)
	o.InitProperty(0, lang.Small(t.Count(pack)))
	o.InitProperty(1, ArrayValues.Value(t))
	o.InitProperty(2, callee)
	o.SetElements(ElementsOf(t, pack))
	return o
}

// ArgumentsLength returns the length of o, if that is an object from NewArguments which has all of its elements in Elements and inherits none.
func (o Object) ArgumentsLength(t *lang.Thread) (int, bool) {
	if s := o.Shape(); s != ArgumentsShape.Shape(t) && s != StrictArgumentsShape.Shape(t) {
		return 0, false
	}
	length := o.Reserved(0)
	return length.Small(), length.Is(lang.KindSmall) && uint(length.Small()) <= uint(o.Elements().Len()) &&
		o.Parent() == Of(t, ObjectPrototype.Value(t)) && hasPlainElements(t)
}

// ElementsOf returns the values that pack packs.
func ElementsOf(t *lang.Thread, pack lang.Value) lang.Array {
	n := t.Count(pack)
	if n == 0 {
		return lang.Array{Ref: t.Null()}
	}
	a := lang.Array{Ref: t.NewValues(lang.KindArray, n)}
	if !pack.Is(lang.KindPack) {
		a.Init(0, pack)
		return a
	}
	for i := 0; i < n; i++ {
		a.Init(i, lang.Pack{Ref: t.Follow(pack)}.At(i))
	}
	return a
}

// NewMappedArguments makes an arguments object whose first elements are the parameters in cells. Those that are nil are not.
// Its Elements have holes for the parameters, so that no operation reads them directly.
func NewMappedArguments(t *lang.Thread, pack, callee lang.Value, cells []lang.Value) Object {
	n := t.Count(pack)
	cells = cells[:min(len(cells), n)]
	o := NewWithRoom(t, ClassMappedArguments, ObjectPrototype.Object(t), 3, NewKeys(t, cells).Value())
	o.SetElements(ElementsOf(t, pack))
	for i, cell := range cells {
		if !cell.IsNil() {
			o.Elements().Init(i, lang.Absent())
		}
	}
	o.PutName(t, NameLength, lang.Small(n), Hidden)
	o.PutName(t, NameCallee, callee, Hidden)
	o.PutName(t, SymbolIterator, ArrayValues.Value(t), Hidden)
	return o
}

// storeParameters gives each parameter an entry in the table of o, for its attributes, unless they have those.
func storeParameters(t *lang.Thread, o Object) Object {
	if !o.Has(Sparse) {
		o.MakeDictionary(t)
		o.addTraits(t, Sparse)
		for i, cell := range (lang.Array{Ref: t.Follow(o.Reserved(0))}).Slice() {
			if !cell.IsNil() {
				o.putInTable(t, Key{lang.Small(i)}, lang.Nil(), 0)
			}
		}
	}
	return o
}

// argumentsMethods keep the elements of an arguments object and the parameters of its function the same.
type argumentsMethods struct{ Ordinary }

func parameter(t *lang.Thread, o Object, key Key) (cell lang.Cell, unmap func(), ok bool) {
	cells := lang.Array{Ref: t.Follow(o.Reserved(0))}
	if !key.IsIndex() || key.Index() >= cells.Len() || cells.At(key.Index()).IsNil() {
		return cell, nil, false
	}
	return lang.Cell{Ref: t.Follow(cells.At(key.Index()))}, func() { cells.Set(key.Index(), lang.Nil()) }, true
}

func (m argumentsMethods) GetOwn(t *lang.Thread, o Object, key Key) (Descriptor, bool) {
	d, exists := m.Ordinary.GetOwn(t, o, key)
	if cell, _, ok := parameter(t, o, key); ok {
		return Data(cell.Get(t), d.Attributes), true
	}
	return d, exists
}

func (argumentsMethods) OwnKeys(t *lang.Thread, o Object) Keys {
	return storeParameters(t, o).StoredKeys(t, 0)
}

func (argumentsMethods) DefineOwn(t *lang.Thread, o Object, key Key, d Descriptor) bool {
	cell, unmap, mapped := parameter(t, storeParameters(t, o), key)
	locks := d.Has&HasWritable != 0 && d.Attributes&ReadOnly != 0
	if mapped && locks && d.Has&HasValue == 0 {
		d.Value, d.Has = cell.Get(t), d.Has|HasValue
	}
	if !mapped {
		return o.defineStored(t, key, d)
	}
	//rootcheck:safe a mapped key is there already, so nothing grows
	if !o.defineStored(t, key, d) {
		return false
	}
	if d.Has&HasValue != 0 {
		cell.Set(t, d.Value)
	}
	if locks || d.IsAccessor() {
		unmap()
	}
	return true
}

func (m argumentsMethods) Delete(t *lang.Thread, o Object, key Key) bool {
	deleted := m.Ordinary.Delete(t, storeParameters(t, o), key)
	if _, unmap, mapped := parameter(t, o, key); mapped && deleted {
		unmap()
	}
	return deleted
}
