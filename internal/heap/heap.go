// Package heap holds guest objects outside Go's heap, in one region per context.
//
// A region is at most 4 GiB, so that a reference is a 32-bit offset:
//
//	side tables | control | fixed | image | pinned →    ← old | survivor | survivor | eden
//	                      ^ base
//
// The pinned space holds what never moves: large objects, shapes, bytecode and
// stacks. It is swept. The old space is compacted towards its end. The young
// generation is copied. Below the base lie the card table, the first-object
// table and two areas that the heap only reserves, for arguments and for the
// state that machine code shares with Go.
//
// The invariants, which Verify checks:
//   - Every space is a sequence of objects, each of which starts with a header.
//   - Every reference points at the start of an object of the kind in its tag.
//   - No object on a clean card refers to a young object. A stack counts as
//     lying on the card of its header.
//   - Objects move only in Collect. Allocation never collects: it takes more
//     space and calls Config.Request.
//   - An object is young, or on dirty cards, until the first collection after
//     its allocation, so that initializing it needs no barrier.
//   - The gap between the pinned and the old space can take every young object.
//
// value.go, header.go and ref.go define values and objects, and text.go names them; heap.go and
// pinned.go allocate; scavenge.go, nursery.go, mark.go and compact.go collect, with the tables
// in cards.go and the owner's references through visitor.go; weak.go clears weak entries,
// and track.go tells of deaths; verify.go is the checker;
// policy.go decides when and how much, and haste.go how much when time is short;
// image.go freezes a heap for others to start from. region*.go, pages*.go and written*.go
// deal with the system. wordsize.go and byteorder.go refuse platforms that cannot run this.
package heap

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"
	"unsafe"
)

// Areas at fixed distances from the base of every region.
const (
	// ControlSize bytes right below the base belong to the heap's owner, apart
	// from the two allocation words at their end.
	ControlSize    = 1024
	AllocTopOffset = -16
	AllocEndOffset = -8

	// MaxArguments values at ArgumentsOffset belong to the heap's owner. They start and end with a page.
	MaxArguments    = 1 << 20
	ArgumentsOffset = -4096 - MaxArguments*Word

	maxCards    = 1 << (32 - CardShift)
	CardsOffset = ArgumentsOffset - maxCards

	// The first FixedSize bytes are never scanned or freed. The first
	// NullSize of them stay zero.
	NullSize  = 128
	FixedSize = 17 * CardSize
)

// MaxLimit is the most memory that one heap can be allowed.
const MaxLimit = 3584 << 20

const (
	maxRegion = 1<<32 - hugePage
	hugePage  = 2 << 20
	// largeObject is the size above which an object that misses the allocation
	// fast path is pinned, to save copying it.
	largeObject = 512 << 10
)

// ErrMemoryLimit says that live objects need more than the heap's limit.
// Allocation panics with it when a request cannot be met at all.
var ErrMemoryLimit = errors.New("memory limit exceeded")

// ErrNoSpace says that the system has refused what a new heap needs for its limit.
var ErrNoSpace = errors.New("lower the memory limit")

// Roots is what a heap needs from its owner in order to collect.
type Roots interface {
	// VisitRoots presents every reference from outside the region, once.
	VisitRoots(v *Visitor)
	// VisitStack presents every reference in the FormatStack object at off, once.
	VisitStack(v *Visitor, off uint32)
}

// Config describes a heap.
type Config struct {
	Limit uint64 // bytes of live objects; at most MaxLimit
	// Image, unless nil, is what the heap starts with.
	Image *Image
	Roots Roots
	// Marked, unless nil, is called when a full collection knows what is dead. It may store, but not allocate.
	// It must take the dead objects out of the pools of live code.
	Marked func(isDead func(off uint32) bool)
	// Request asks for a call of Collect at the next safepoint.
	Request func()
	// TimeLeft, unless nil, returns how soon the owner may have to stop. Zero says that it has to now.
	TimeLeft func() time.Duration
	// Stress asks for collections very often, and verifies the heap around them.
	Stress bool
}

// A Heap is one region and its collectors. It serves one goroutine at a time.
type Heap struct {
	mapping
	config Config
	cards  CardTable
	first  firstObjectTable

	// imageEnd is where the objects end that are never collected: the fixed ones, and those of an image.
	imageEnd uint32
	pinned   pinnedSpace
	old      space // filled downwards from its end
	from     space
	to       space
	eden     space // its top is in the control area
	young    uint32
	// uncommitted is the part of the gap that has no memory, on a system that does not overcommit.
	uncommitted space
	// oldWaste is the bytes of free blocks in the old space.
	oldWaste uint32

	policy
	tracking
	scavenger
	marker
	stats Stats
}

// A mapping is what a heap hands on to the next one in its region.
type mapping struct {
	base   unsafe.Pointer
	region region
	size   uint64
	// forgotten frees the region of a heap that is never closed.
	forgotten runtime.Cleanup
}

// A space is a range of the region, filled up to top.
type space struct{ start, top, end uint32 }

// New reserves a region.
func New(config Config) (*Heap, error) {
	config.Limit = min(config.Limit, MaxLimit)
	// The second half of eden takes what is allocated until the next safepoint.
	eden := uint32(roundUp(2*greatestEden(config.Limit), hugePage))
	survivor := eden / 4
	youngSize := eden + 2*survivor
	// Objects may take twice the limit until a collection, and large ones leave as much again in holes.
	size := min(roundUp(4*config.Limit+2*uint64(youngSize), hugePage), maxRegion)
	firstSize := CardTableSize(size) * 4
	h, err := obtain(config.Image, -CardsOffset+firstSize, size)
	if err != nil {
		return nil, fmt.Errorf("cannot reserve %d MiB of address space, %w: %w", size>>20, ErrNoSpace, err)
	}
	h.config, h.cards = config, cardsAt(h.base)
	h.tracked = h.room[:0]
	h.first = unsafe.Slice((*uint32)(unsafe.Add(h.base, CardsOffset-firstSize)), firstSize/4)
	h.young = uint32(size) - youngSize
	if h.imageEnd = FixedSize; config.Image != nil {
		image := config.Image
		h.imageEnd, h.external = uint32(len(image.Bytes())), int64(image.Used)
		h.finalizable, h.weakHashes, h.lastSerial = slices.Clone(image.Finalizable), image.WeakEntries, image.LastSerial
	}
	h.pinned.top = h.imageEnd
	h.old = space{top: h.young, end: h.young}
	h.from = space{h.young, h.young, h.young + survivor}
	h.to = space{h.from.end, h.from.end, h.from.end + survivor}
	h.eden = space{start: h.to.end, end: uint32(size)}
	if !h.commitStart() {
		return nil, errors.Join(fmt.Errorf("cannot commit %d MiB of memory, %w", youngSize>>20, ErrNoSpace), h.free())
	}
	h.initPolicy()
	h.resetEden()
	return h, nil
}

// Close gives the region back. Neither h nor any reference into it may be used afterwards.
func (h *Heap) Close() error {
	if h.recycle() {
		return nil
	}
	return h.free()
}

func (h *Heap) free() error {
	h.forgotten.Stop()
	return h.region.free()
}

// Base returns the address that offsets count from.
func (h *Heap) Base() unsafe.Pointer { return h.base }

// Limit returns the most that live objects may take.
func (h *Heap) Limit() uint64 { return h.config.Limit }

// Used returns the bytes in objects, live or not yet collected, and in what
// AddExternal has counted.
func (h *Heap) Used() uint64 { return h.tenured() + uint64(h.youngUsed()) }

// Dirty marks the card at off.
func (h *Heap) Dirty(off uint32) { h.cards.Dirty(CardIndex(off)) }

func (h *Heap) tenured() uint64 {
	return uint64(h.pinned.used) + uint64(h.old.end-h.old.top-h.oldWaste) + uint64(h.external) + uint64(len(h.finalizable))*Word
}

// oldObjects is like tenured, without what is in Go's heap.
func (h *Heap) oldObjects() uint64 { return h.tenured() - uint64(h.external) + uint64(h.imageEnd) }

func (h *Heap) youngUsed() uint32 {
	return uint32(*h.allocTop()) - h.eden.start + h.from.top - h.from.start
}

func (h *Heap) allocTop() *uint64 { return (*uint64)(unsafe.Add(h.base, AllocTopOffset)) }
func (h *Heap) allocEnd() *uint64 { return (*uint64)(unsafe.Add(h.base, AllocEndOffset)) }

func (h *Heap) header(off uint32) *header { return (*header)(unsafe.Add(h.base, off)) }
func (h *Heap) value(off uint32) *Value   { return (*Value)(unsafe.Add(h.base, off)) }
func (h *Heap) bare(off uint32) *uint32   { return (*uint32)(unsafe.Add(h.base, off)) }

func (h *Heap) bytes(start, end uint32) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(h.base, start)), end-start)
}

func roundUp(n, unit uint64) uint64 { return (n + unit - 1) / unit * unit }

// Allocate returns size bytes, a multiple of Word. The caller writes the
// header and every word that the collector scans before the next safepoint.
func (h *Heap) Allocate(size int) uint32 {
	top := *h.allocTop()
	if end := top + uint64(size); end <= *h.allocEnd() {
		*h.allocTop() = end
		return uint32(top)
	}
	return h.allocateSlow(size)
}

func (h *Heap) allocateSlow(size int) uint32 {
	if size >= largeObject {
		return h.AllocatePinned(size)
	}
	h.config.Request()
	top := *h.allocTop()
	if end := top + uint64(size); end <= uint64(h.eden.end) {
		*h.allocTop() = end
		*h.allocEnd() = min(end+edenStep, uint64(h.eden.end))
		return uint32(top)
	}
	h.checkRoom(0, size)
	off := h.allocateOld(uint32(size))
	h.cards.DirtyRange(off, off+uint32(size))
	return off
}

func (h *Heap) allocateOld(size uint32) uint32 {
	end := h.old.top
	off := end - size
	h.old.top = off
	if (off-1)>>CardShift != (end-1)>>CardShift {
		h.first.record(off, end)
	}
	return off
}

// hasRoom reports whether the gap can give size bytes and still take every young object.
func (h *Heap) hasRoom(size int) bool {
	need := uint64(size) + uint64(h.eden.end-h.eden.start) + uint64(h.from.end-h.from.start)
	return size >= 0 && uint64(size) <= h.config.Limit && need <= uint64(h.old.top-h.pinned.top) &&
		h.tenured()+uint64(size) <= 2*h.config.Limit+uint64(h.eden.end-h.eden.start)
}

// checkRoom panics unless the pinned and the old space can grow by so many bytes.
func (h *Heap) checkRoom(pinned, old int) {
	if !h.hasRoom(pinned+old) || !h.commitGap(uint32(pinned), uint32(old)) {
		h.fullWanted = true
		panic(ErrMemoryLimit)
	}
}

// Fits reports whether size more bytes would stay within the limit.
func (h *Heap) Fits(size int) bool {
	return h.Used()+uint64(size) <= h.config.Limit && h.hasRoom(size)
}

// DropFront makes an object of the values after the first n of the FormatValues object at off, where
// they lie, and returns it. What is left at off is garbage. It reports false for an object of an image.
func (h *Heap) DropFront(off uint32, n int) (uint32, bool) {
	if off < h.imageEnd {
		return off, false
	}
	hd, rest := *h.header(off), off+uint32(n)*Word
	*h.header(off) = header(Header(KindInternal, FormatBytes, 0)) | header(n-1)*Word<<32
	*h.header(rest) = hd - header(n)<<32
	// The cards of the rest may start from the garbage, while there is little of that.
	if off < h.young && off/droppedSpan != rest/droppedSpan {
		h.first.record(off, rest)
		h.first.record(rest, off+hd.size())
	}
	return rest, true
}

const droppedSpan = 8 * CardSize
