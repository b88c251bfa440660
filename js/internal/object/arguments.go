package object

import "github.com/porcini-vm/porcini/lang"

func init() { Exotics[ClassMappedArguments] = argumentsMethods{} }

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

// ArgumentsLength returns the length of o, if that is an arguments object for which Argument tells all below that.
func (o Object) ArgumentsLength(t *lang.Thread) (int, bool) {
	var length lang.Value
	switch s := o.Shape(); {
	case s == ArgumentsShape.Shape(t) || s == StrictArgumentsShape.Shape(t):
		length = o.Reserved(0)
	case s == MappedArgumentsShape.Shape(t):
		length = o.Reserved(1 + argumentCells)
	default:
		return 0, false
	}
	return length.Small(), length.Is(lang.KindSmall) && uint(length.Small()) <= uint(o.Elements().Len()) &&
		o.Parent() == Of(t, ObjectPrototype.Value(t)) && hasPlainElements(t)
}

// Argument is Element, but reads the parameter that a mapped arguments object has at i.
func (o Object) Argument(t *lang.Thread, i int) lang.Value {
	if o.Class() == ClassMappedArguments {
		if cells := o.cells(t); uint(i) < uint(cells.Len()) && !cells.At(i).IsNil() {
			return lang.Cell{Ref: t.Follow(cells.At(i))}.Get(t)
		}
	}
	return o.Element(i)
}

// argumentCells is the internal slot with a cell or nil for each parameter.
const argumentCells = 0

func (o Object) cells(t *lang.Thread) lang.Array {
	return lang.Array{Ref: t.Follow(o.Reserved(argumentCells))}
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
func NewMappedArguments(t *lang.Thread, pack, callee lang.Value, cells lang.List) Object {
	n, elements, mapped := t.Count(pack), ElementsOf(t, pack), lang.Array{Ref: t.NewValues(lang.KindArray, cells.Len())}
	for i := 0; i < cells.Len(); i++ {
		if mapped.Init(i, lang.Nil()); i < n && !cells.At(i).IsNil() {
			mapped.Init(i, cells.At(i))
			elements.Init(i, lang.Absent())
		}
	}
	o := Allocate(t, MappedArgumentsShape.Shape(t), Of(t, ObjectPrototype.Value(t)), 4)
	o.InitProperty(argumentCells, mapped.Value())
	o.InitProperty(1, lang.Small(n))
	o.InitProperty(2, callee)
	o.InitProperty(3, ArrayValues.Value(t))
	o.SetElements(elements)
	return o
}

// storeParameters gives each parameter an entry in the table of o, for its attributes, unless they have those.
func storeParameters(t *lang.Thread, o Object) Object {
	if !o.Has(Sparse) {
		o.MakeDictionary(t)
		o.addTraits(t, Sparse)
		for i, cell := range o.cells(t).Slice() {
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
	cells := o.cells(t)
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
