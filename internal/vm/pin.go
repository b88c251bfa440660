package vm

import (
	"errors"
	"runtime"
	"slices"
	"weak"

	"github.com/porcini-vm/porcini/internal/heap"
)

// A Pin keeps a value alive for as long as Go can reach the Pin. The object may still move.
type Pin struct {
	slot uint32
	// Go would put a small object without pointers into one block with others, and free it only with those.
	_ *byte
}

// pins are the values that Pins keep. Go's collector tells which are still wanted.
type pins struct {
	slots table[pinSlot]
	// young has the slots that a young collection must visit.
	young []uint32
	// sweepAt is the size of the table at which it is next searched for dead Pins.
	sweepAt int
}

// A pinSlot is free if it is zero.
type pinSlot struct {
	value Value
	owner weak.Pointer[Pin]
}

const firstPinSweep = 256

// NewPin pins v, which is a reference.
func NewPin(t *Thread, v Value) *Pin {
	all := &t.pins
	if len(all.slots.free) == 0 && len(all.slots.items) >= max(all.sweepAt, firstPinSweep) {
		all.sweep()
	}
	p := &Pin{}
	p.slot = all.slots.add(pinSlot{v, weak.Make(p)})
	all.young = append(all.young, p.slot)
	return p
}

// Get returns the value, wherever it is now in the thread that has pinned it.
func (p *Pin) Get(t *Thread) Value { return t.pins.slots.items[p.slot].value }

// sweep frees the slots of the Pins that Go has collected, and reports whether there were any.
func (p *pins) sweep() bool {
	free := len(p.slots.free)
	for i, s := range p.slots.items {
		if heap.IsRef(s.value) && s.owner.Value() == nil {
			p.slots.remove(uint32(i))
		}
	}
	p.young = slices.DeleteFunc(p.young, func(i uint32) bool { return !heap.IsRef(p.slots.items[i].value) })
	p.sweepAt = len(p.slots.items) + len(p.slots.items)/2
	if freed := len(p.slots.free) - free; freed > len(p.slots.items)/4 {
		p.sweepAt = len(p.slots.items)
	}
	return len(p.slots.free) > free
}

// reclaim is sweep for a heap that is full. Pins are small, so Go's collector may have seen no reason to run.
func (p *pins) reclaim() bool {
	if len(p.slots.items) == len(p.slots.free) {
		return false
	}
	runtime.GC()
	return p.sweep()
}

func (p *pins) visit(v *heap.Visitor) {
	if !v.OnlyYoung() {
		for i := range p.slots.items {
			v.Value(&p.slots.items[i].value)
		}
		return
	}
	p.young = slices.DeleteFunc(p.young, func(i uint32) bool {
		v.Value(&p.slots.items[i].value)
		return !v.IsYoung(p.slots.items[i].value)
	})
}

// collectHeap is Heap.Collect, where what only forgotten Pins keep is garbage.
func (t *Thread) collectHeap(full bool) (heap.Collection, error) {
	if full || t.heap.FullIsDue() {
		t.pins.sweep()
	}
	c, err := t.heap.Collect(full)
	if errors.Is(err, heap.ErrMemoryLimit) && t.pins.reclaim() {
		t.parkStack()
		return t.heap.Collect(true)
	}
	return c, err
}
