package heap

import "slices"

// tracking lists the objects whose death someone wants to hear of. Only a full
// collection finds finalizable ones dead. The entries before an "old" index are tenured.
type tracking struct {
	finalizable    []Value
	oldFinalizable int
	// accepted is the number of finalizable objects that ForgetFinalizable leaves.
	accepted      int
	finalizeQueue []Value
	tracked       []trackedObject
	oldTracked    int
	weakHashes    bool
	lastSerial    uint32
	// room is where tracked starts out, so that a short-lived heap allocates none.
	room [8]trackedObject
}

type trackedObject struct {
	object Value
	owner  Releaser
	number uint32
	serial uint32 // see Serial
}

// Track arranges for release to be called, during a collection, once object is
// dead. It must not touch the heap's objects.
func (h *Heap) Track(object Value, release func()) {
	h.TrackNumbered(object, 0, releaseFunc(release))
}

// A Releaser hears of the deaths of objects by their numbers.
type Releaser interface{ Release(number uint32) }

type releaseFunc func()

func (f releaseFunc) Release(uint32) { f() }

// TrackNumbered is Track with an owner that serves many objects.
func (h *Heap) TrackNumbered(object Value, number uint32, owner Releaser) {
	h.tracked = append(h.tracked, trackedObject{object: object, owner: owner, number: number})
}

// serialCost is what Go holds for an object with a Serial.
const serialCost = 64

// Serial returns a number that stays with an object which has no room for one, and that others do not get.
// It searches all tracked objects, and returns how many that were.
func (h *Heap) Serial(object Value) (serial uint32, searched int) {
	for _, t := range slices.Backward(h.tracked) {
		if t.object == object && t.serial != 0 {
			return t.serial, len(h.tracked)
		}
	}
	h.lastSerial++
	h.AddExternal(serialCost)
	h.tracked = append(h.tracked, trackedObject{object, releaseFunc(func() { h.AddExternal(-serialCost) }), 0, h.lastSerial})
	return h.lastSerial, len(h.tracked)
}

// SetFinalizable arranges for object to be kept and handed to NextFinalizable
// when it becomes unreachable. Until then, further calls do nothing.
func (h *Heap) SetFinalizable(object Value) {
	if hd := h.header(Offset(object)); *hd&flagFinalizable == 0 {
		*hd |= flagFinalizable
		h.finalizable, h.patience = append(h.finalizable, object), 0
	}
}

// UsesWeakEntries says that a guest can see objects die, so that full
// collections must come even when nothing is promoted.
func (h *Heap) UsesWeakEntries() { h.weakHashes, h.patience = true, 0 }

// HasFinalizable reports whether NextFinalizable has an object.
func (h *Heap) HasFinalizable() bool { return len(h.finalizeQueue) > 0 }

// Finalizables returns the number of finalizable objects, dead or alive.
func (h *Heap) Finalizables() int { return len(h.finalizable) + len(h.finalizeQueue) }

// NextFinalizable removes the next object that awaits its finalizer. Objects
// that die together come in the reverse order of SetFinalizable.
func (h *Heap) NextFinalizable() Value {
	object := h.finalizeQueue[0]
	h.finalizeQueue = h.finalizeQueue[1:]
	*h.header(Offset(object)) &^= flagFinalizable
	return object
}

// FinalizeAll queues every finalizable object, dead or alive.
func (h *Heap) FinalizeAll() {
	slices.Reverse(h.finalizable)
	h.finalizeQueue = append(h.finalizeQueue, h.finalizable...)
	h.finalizable, h.oldFinalizable, h.accepted = nil, 0, 0
}

// AcceptFinalizable exempts from ForgetFinalizable the objects that are finalizable now, for as long as they live.
func (h *Heap) AcceptFinalizable() { h.accepted = len(h.finalizable) }

// ForgetFinalizable undoes SetFinalizable for the objects that are queued or have not been accepted.
func (h *Heap) ForgetFinalizable() {
	for _, objects := range [][]Value{h.finalizeQueue, h.finalizable[h.accepted:]} {
		for _, object := range objects {
			*h.header(Offset(object)) &^= flagFinalizable
		}
	}
	h.finalizeQueue, h.finalizable, h.oldFinalizable = nil, h.finalizable[:h.accepted], min(h.oldFinalizable, h.accepted)
}

func (h *Heap) visitYoungTracked(v *Visitor) {
	h.visitTracked(v, h.oldFinalizable, len(h.tracked))
	for h.oldFinalizable < len(h.finalizable) && Offset(h.finalizable[h.oldFinalizable]) < h.young {
		h.oldFinalizable++
	}
}

// dropDeadYoung ends a young collection: it releases the tracked objects that were not copied.
func (h *Heap) dropDeadYoung(v *Visitor) {
	alive := h.tracked[:h.oldTracked]
	for _, t := range h.tracked[h.oldTracked:] {
		if v.IsYoung(t.object) && h.header(Offset(t.object)).format() != formatMoved {
			t.owner.Release(t.number)
			continue
		}
		alive = append(alive, t)
		v.Value(&alive[len(alive)-1].object)
	}
	clear(h.tracked[len(alive):])
	h.tracked = alive
	for h.oldTracked < len(h.tracked) && Offset(h.tracked[h.oldTracked].object) < h.young {
		h.oldTracked++
	}
}

func (h *Heap) visitTracked(v *Visitor, fromFinalizable, fromTracked int) {
	v.Values(h.finalizeQueue)
	v.Values(h.finalizable[fromFinalizable:])
	for i := fromTracked; i < len(h.tracked); i++ {
		v.Value(&h.tracked[i].object)
	}
}

func (h *Heap) queueFinalizers(v *Visitor) {
	queued := len(h.finalizeQueue)
	for i, object := range slices.Backward(h.finalizable) {
		if h.isDead(object) {
			if i < h.accepted {
				h.accepted--
			}
			h.finalizeQueue, h.patience = append(h.finalizeQueue, object), 0
		}
	}
	h.finalizable = slices.DeleteFunc(h.finalizable, h.isDead)
	h.oldFinalizable = len(h.finalizable)
	v.Values(h.finalizeQueue[queued:])
}

func (h *Heap) dropDeadTracked() {
	h.tracked = slices.DeleteFunc(h.tracked, func(t trackedObject) bool {
		dead := h.isDead(t.object)
		if dead {
			t.owner.Release(t.number)
		}
		return dead
	})
	h.oldTracked = len(h.tracked)
}
