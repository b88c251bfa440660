package heap

import (
	"errors"
	"os"
	"runtime"
	"slices"
	"sync"
	"unsafe"
)

// An image is the start of a region, shared copy-on-write by the heaps that are
// made from it. Its objects are never moved or freed, and only those on cards
// that have been written since can refer to anything else. So no collection
// looks at any others.

// cardRemembered marks a card of the image that may refer to old or pinned objects, but to no young ones.
const cardRemembered = 2

// ImageAlignment divides the size of an image, and where a file has one its offset. No system has larger pages.
const ImageAlignment = 64 << 10

const (
	// spareRegions bounds the regions that an Image keeps for reuse.
	spareRegions = 32
	// usualArguments is how much of the argument area is wiped in a region that is reused. No guest can read beyond its own arguments.
	usualArguments = 256
)

// ImageInfo is what belongs to an image besides its bytes.
type ImageInfo struct {
	First       []uint32 // the first-object table
	Finalizable []Value
	Top         uint32 // where the objects end
	Used        uint64 // bytes of objects, and of Go's heap
	WeakEntries bool
	LastSerial  uint32
	Eden        uint32 // its size if the heap was busy, or zero
}

// An Image is a frozen heap. Any goroutine may make heaps from it.
type Image struct {
	ImageInfo
	// stored says that it comes from a file, and so serves a process's one heap rather than thousands.
	stored bool
	// shared is apart so that it can be released once the Image is unreachable.
	shared *sharedPages
}

type sharedPages struct {
	pages
	// model is a copy to compare regions with. Reading one page at two addresses took 1.6 times as long on an AMD EPYC.
	model   []byte
	copying sync.Once

	mutex sync.Mutex
	// spare has closed heaps whose regions are as new. They do not refer to the Image.
	spare []*Heap
}

func newImage(info ImageInfo, p pages) *Image {
	image := &Image{ImageInfo: info, shared: &sharedPages{pages: p}}
	runtime.AddCleanup(image, func(s *sharedPages) {
		// Nobody is left to hear of an error.
		for _, h := range s.spare {
			_ = h.free()
		}
		_ = s.close()
	}, image.shared)
	return image
}

// Bytes returns the contents of the image, which are valid while it is reachable.
func (i *Image) Bytes() []byte { return i.shared.data }

// ImageEnd returns the offset up to which objects are in an image, or zero if there is none.
func (h *Heap) ImageEnd() uint32 {
	if h.config.Image == nil {
		return 0
	}
	return h.imageEnd
}

// Settle collects the whole heap and pins all that lives, so that the heap is one run of objects from the base on.
func (h *Heap) Settle() error {
	if _, err := h.Collect(true); err != nil {
		return err
	}
	start, size := h.pinned.top, h.old.end-h.old.top
	if !h.commitGap(size, 0) {
		return ErrMemoryLimit
	}
	h.shift = h.old.top - start
	v := &Visitor{heap: h, mode: visitUpdate}
	h.updateOutsideOld(v)
	h.objects(h.old.top, h.old.end, func(off uint32) { h.update(v, off) })
	h.shift = 0
	copy(h.bytes(start, start+size), h.bytes(h.old.top, h.old.end))
	h.objects(start, start+size, func(off uint32) { h.first.record(off, off+h.header(off).size()) })
	h.region.release(h.bytes(max(h.old.top, start+size), h.old.end))
	h.pinned.top, h.pinned.used, h.old.top = start+size, h.pinned.used+size-h.oldWaste, h.old.end
	h.oldWaste = 0
	return nil
}

// Freeze copies the heap, which has not allocated since Settle. Edit, unless nil, may change the copy first.
func (h *Heap) Freeze(edit func(base unsafe.Pointer)) (*Image, error) {
	top := h.pinned.top
	size := uint32(roundUp(uint64(top)+Word, ImageAlignment))
	info := ImageInfo{
		First: make([]uint32, CardTableSize(uint64(size))), Finalizable: slices.Clone(h.finalizable),
		Top: top, Used: h.tenured(), WeakEntries: h.weakHashes, LastSerial: h.lastSerial,
	}
	if h.hugePages {
		info.Eden = h.edenSize
	}
	p, err := sharePages(int(size), func(data []byte) {
		copy(data, h.bytes(0, FixedSize))
		// What is dead may be what the host keeps secret, so it stays behind.
		h.objects(FixedSize, top, func(off uint32) {
			hd := *h.header(off)
			end := off + hd.size()
			if firstObjectTable(info.First).record(off, end); hd.format() == formatFree {
				end = off + Word
			}
			copy(data[off:], h.bytes(off, end))
		})
		*(*header)(unsafe.Pointer(&data[top])) = freeHeader(size - top)
		firstObjectTable(info.First).record(top, size)
		if edit != nil {
			edit(unsafe.Pointer(&data[0]))
		}
	})
	if err != nil {
		return nil, err
	}
	return newImage(info, p), nil
}

// obtain returns a heap that has only a region of the given size, which starts with the image if there is one.
func obtain(image *Image, below int, size uint64) (*Heap, error) {
	if image != nil {
		if h := image.shared.take(size); h != nil {
			return h, nil
		}
	}
	r, base, err := reserve(below, int(size))
	if err != nil {
		return nil, err
	}
	if image != nil {
		if err := image.shared.mapAt(base); err != nil {
			return nil, errors.Join(err, r.free())
		}
	}
	h := &Heap{mapping: mapping{base: base, region: r, size: size}}
	// Nobody is left to hear of an error.
	h.forgotten = runtime.AddCleanup(h, func(r region) { _ = r.free() }, r)
	return h, nil
}

func (s *sharedPages) take(size uint64) *Heap {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for i, h := range slices.Backward(s.spare) {
		if h.size == size {
			s.spare = slices.Delete(s.spare, i, i+1)
			return h
		}
	}
	return nil
}

// recycle wipes the region of a heap that has done little, and keeps it for
// the next. Stale marks in its card table only cost that one a look.
func (h *Heap) recycle() bool {
	image := h.config.Image
	if image == nil || h.hugePages || h.stats.Young+h.stats.Full > 0 || h.old.top != h.old.end || h.Used()-image.Used > minEden {
		return false
	}
	s := image.shared
	clear(h.bytes(h.imageEnd, h.pinned.top))
	clear(h.bytes(h.eden.start, uint32(*h.allocTop())))
	clear(unsafe.Slice((*byte)(unsafe.Add(h.base, -ControlSize)), ControlSize))
	clear(unsafe.Slice((*Value)(unsafe.Add(h.base, ArgumentsOffset)), usualArguments))
	if !s.revert(h.bytes(0, uint32(roundUp(uint64(image.Top), uint64(os.Getpagesize()))))) {
		return false
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.spare) == spareRegions {
		return false
	}
	kept := h.mapping
	*h = Heap{}
	h.mapping = kept
	s.spare = append(s.spare, h)
	return true
}

// firstObject returns the object that covers the first byte of a card outside the young generation.
func (h *Heap) firstObject(card int) uint32 {
	if image := h.config.Image; image != nil && card < len(image.First) {
		return image.First[card]
	}
	return h.first[card]
}

// visitImage visits the references on the cards of the image that have been written.
func (h *Heap) visitImage(v *Visitor) {
	whole := uint32(0) // the last object that was visited as a whole
	for card := range h.cards.marked(cardRemembered, CardIndex(FixedSize), CardIndex(h.imageEnd)) {
		low := uint32(card) << CardShift
		for off := h.firstObject(card); off < low+CardSize; off += h.header(off).size() {
			if hd := *h.header(off); !v.Full() || hd.kind() != KindHash || hd&(FlagWeakKeys|FlagWeakValues) == 0 {
				v.part(off, low, low+CardSize)
			} else if off != whole {
				whole = off
				h.markHash(h.allEntries(off))
			}
		}
	}
}
