package vm

import "github.com/porcini-vm/porcini/internal/heap"

// A Host is a guest object that stands for a Go value, with some guest values beside it.
type Host struct{ Ref }

const (
	hostHandle = 8
	hostFields = 16
	// hostCost is what a handle counts against the memory limit.
	hostCost = 64
)

// Kind makes Host an operand type.
func (Host) Kind() heap.Kind { return heap.KindHost }

// Value boxes h.
func (h Host) Value() Value { return h.Box(heap.KindHost) }

// NewHost wraps x in an object with the given number of fields, all nil.
func (t *Thread) NewHost(x any, fields int) Host {
	h := Host{t.NewRecord(heap.KindHost, hostFields+fields*heap.Word, t.Null())}
	for i := range fields {
		h.Init(heap.AliasSlot, hostFields+i*heap.Word, heap.Nil())
	}
	handle := t.handles.add(x)
	h.Store64(heap.Immutable, hostHandle, uint64(handle))
	t.heap.AddExternal(hostCost)
	t.heap.TrackNumbered(h.Value(), handle, (*hosts)(t))
	return h
}

// hosts is a Thread as the owner of its Go values.
type hosts Thread

// Release forgets the value of a Host that has died.
func (h *hosts) Release(handle uint32) {
	t := (*Thread)(h)
	t.handles.remove(handle)
	t.heap.AddExternal(-hostCost)
}

// Accompany counts size bytes of Go's heap against the memory limit while object
// lives. Then it calls released, during a collection, so that must not use t.
func (t *Thread) Accompany(object Value, size int, released func()) {
	t.heap.AddExternal(size)
	t.heap.Track(object, func() {
		t.heap.AddExternal(-size)
		released()
	})
}

// Get returns the Go value.
func (h Host) Get(t *Thread) any { return t.hostValue(h.Load32(heap.Immutable, hostHandle)) }

// Field returns guest value i.
func (h Host) Field(i int) Value { return h.Load(heap.AliasSlot, hostFields+i*heap.Word) }

// SetField replaces guest value i.
func (h Host) SetField(i int, v Value) { h.Store(heap.AliasSlot, hostFields+i*heap.Word, v) }

// Fields returns the number of guest values.
func (h Host) Fields() int {
	return int(h.Load32(heap.Immutable, 0)>>heap.SizeShift) - hostFields/heap.Word
}

// InitField is SetField for a Host made since the last safepoint.
func (h Host) InitField(i int, v Value) { h.Init(heap.AliasSlot, hostFields+i*heap.Word, v) }

// FixedField is Field for one that has not changed since InitField.
func (h Host) FixedField(i int) Value { return h.Load(heap.Immutable, hostFields+i*heap.Word) }
