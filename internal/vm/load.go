package vm

import (
	"github.com/porcini-vm/porcini/internal/bytecode"
	"github.com/porcini-vm/porcini/internal/heap"
)

// A loader copies a root, and those within it, into a context.
type loader struct {
	t *Thread
	// retains is counted as long as any of the units lives.
	retains, units int
	// outer has loaded the lazy root that this one's stands for. It counts this one among its units.
	outer *loader
}

func (t *Thread) load(r *Root) uint32 { return t.loadWithin(nil, r) }

func (t *Thread) loadWithin(outer *loader, r *Root) uint32 {
	l := &t.plainLoader
	if r.Retains > 0 || outer != nil {
		l = t.newLoader()
		*l = loader{t: t, retains: r.Retains, outer: outer}
	}
	if outer != nil {
		outer.units++
	}
	t.heap.AddExternal(l.retains)
	var room [64]uint32
	return l.unit(r, &stringSet{offsets: room[:]})
}

func (t *Thread) newLoader() *loader {
	for i := range t.room.loaders {
		if l := &t.room.loaders[i]; l.t == nil {
			return l
		}
	}
	return new(loader)
}

// Release forgets a unit that has died.
func (l *loader) Release(unit uint32) {
	t := l.t
	size := t.rootOf(unit).size()
	for ; l != nil; l = l.outer {
		if l.units--; l.units > 0 {
			break
		}
		size += l.retains
	}
	if t.rootOf(unit).lazy != nil {
		t.forgetLoader(unit)
	}
	t.unloaded(unit)
	t.roots.remove(*t.half(unit + bytecode.UnitRoot))
	t.heap.AddExternal(-size)
}

// size estimates the bytes that r's code takes in Go's heap.
func (r *Root) size() int {
	if r.code == nil {
		return 0
	}
	return r.code.Size()
}

// unit loads r. Strings has the one object for each distinct string so far.
func (l *loader) unit(r *Root, strings *stringSet) uint32 {
	t, f := l.t, r.code
	switch {
	case r.lazy != nil:
		unit := l.allocate(r, bytecode.LazyUnitSize, bytecode.UnitLazy)
		*t.value(unit + bytecode.UnitLoaded) = heap.Nil()
		l.noteLazy(unit)
		return unit
	case f == nil:
		unit := l.allocate(r, bytecode.NativeUnitSize, bytecode.UnitNative)
		*t.half(unit + bytecode.UnitMade) = manyClosures
		return unit
	}
	flags := f.Set.PlainFlags()
	if f.Variadic {
		flags |= bytecode.UnitVariadic
	}
	unit := l.allocate(r, bytecode.UnitStart+len(f.Code)*heap.Word, flags)
	fillNil(t.at(unit).Values(bytecode.UnitCode, (bytecode.UnitStart-bytecode.UnitCode)/heap.Word))
	frame := bytecode.FrameRegisters + f.Registers*heap.Word
	*t.half(unit + bytecode.UnitHeader) = f.Set.FrameHeader() | uint32(frame)
	t.at(unit).Store16(heap.Immutable, bytecode.UnitParams, uint16(f.Params))
	*t.heat(unit), *t.half(unit + bytecode.UnitFailures) = t.initialHeat(), 0
	l.fill(t.unitCode(unit), r, strings)
	t.loaded(unit)
	t.Charge(len(f.Code) / 8)
	return unit
}

// allocate makes a unit of r with the fields that all have. The caller writes the rest before it allocates again.
func (l *loader) allocate(r *Root, size int, flags uint16) uint32 {
	t := l.t
	unit := t.heap.AllocatePinned(size)
	ref := initHeader(t.at(unit), heap.Header(heap.KindUnit, heap.FormatValues, 0), uint32(size/heap.Word-1))
	clear(ref.Bytes(bytecode.UnitEntry, bytecode.NativeUnitSize-bytecode.UnitEntry))
	*t.half(unit + bytecode.UnitRoot), *t.unitFlags(unit) = t.roots.add(r), flags
	t.resetEntry(unit)
	l.units++
	t.heap.TrackNumbered(ref.Box(heap.KindUnit), unit, l)
	t.heap.AddExternal(r.size())
	return unit
}

// fill copies r's code to instrs, with its constants.
func (l *loader) fill(instrs []uint64, r *Root, strings *stringSet) {
	copy(instrs, r.code.Code)
	for pc, text := range r.code.Strings {
		instrs[pc] = heap.Bits(strings.intern(l.t, text).Value())
	}
	values := make([]Value, 0, 8)
	for _, c := range r.constants {
		if c.Root != nil {
			values = append(values, heap.Tag(heap.KindUnit, l.unit(c.Root, strings)))
		} else {
			values = append(values, c.Make(l.t))
		}
	}
	for _, use := range r.code.Constants {
		instrs[use.PC] = heap.Bits(values[use.Index])
	}
}

// LoadStatics does now what the first use of l's Statics would, so that an image spares its threads that. Of the lazy
// ones it takes those that the process has called so far, unless loading their code could change a count of steps.
func LoadStatics(t *Thread, l *Language) {
	if l.Statics == nil {
		return
	}
	for _, r := range l.Statics() {
		if r.lazy == nil {
			t.sharedUnit(r)
		} else if r.lazy.wanted.Load() && t.config.Flavor() == (Flavor{}) {
			t.loadLazy(t.sharedUnit(r))
		}
	}
}
