package vm

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"unsafe"

	"github.com/porcini-vm/porcini/internal/bytecode"
	"github.com/porcini-vm/porcini/internal/code"
	"github.com/porcini-vm/porcini/internal/heap"
)

// A Freezer is a Go value in a Host, or a Thread's State, that threads cannot share. Its type is comparable.
type Freezer interface {
	// Freeze returns what the value is in an image, or why it cannot be in one. It must not reach a safepoint.
	Freeze(t *Thread) (Frozen, error)
}

// A Frozen is immutable. A thread that is made from its image thaws it when it first needs the value.
type Frozen interface {
	Thaw(t *Thread) any
}

// An Image is a frozen Thread: its heap, profiles and machine code. It is
// immutable, and any goroutine may make threads from it.
//
//rootcheck:safe the objects of an image never move
type Image struct {
	heap *heap.Image
	seating
	flavor Flavor
	stubs  [code.NumStubs]uintptr

	states    [bytecode.Seats]any
	mainFiber Value
	epoch     uint32
	lastHash  uint32

	handles   legacy[any]
	roots     legacy[*Root]
	codes     legacy[*compiled]
	shared    map[*Root]uint32
	installed []placement // by address

	frozenHosts int
}

// A placement says where the machine code with a handle starts.
type placement struct {
	address uintptr
	handle  uint32
}

// A Flavor is what a Config changes about units and machine code. Threads of different flavors cannot share those as they are.
type Flavor struct {
	interpreted, eager, stressed, watched, counting bool
	// dropped says that an image has lost its machine code and its stubs.
	dropped bool
}

// Watched reports whether a tool follows the thread, and must hear of each of its units.
func (f Flavor) Watched() bool { return f.watched }

// Flavor returns that of a thread with c.
func (c *Config) Flavor() Flavor {
	tools := &c.Tools
	watched := tools.Count != nil || tools.Sampler != nil || tools.Installed != nil
	return Flavor{c.JIT == Off, c.JIT == Eager, c.StressDeopt, watched, c.MaxSteps > 0 && c.JIT != Off, false}
}

var errRunning = errors.New("a context cannot be frozen while it runs")

// FindGarbage collects the whole heap, and leaves the finalizers waiting.
func FindGarbage(t *Thread) { t.collect(true) }

// FinalizeGarbage runs the finalizers that wait, even while they are paused.
func FinalizeGarbage(t *Thread) {
	paused := t.paused
	t.paused = false
	t.runFinalizers()
	t.paused = paused
}

// Freeze returns an image of t, which goes on as before. It runs no guest code: finalizers that wait are left to t.
func Freeze(t *Thread) (*Image, error) { return t.freeze(nil) }

func (t *Thread) freeze(edit func(base unsafe.Pointer)) (image *Image, err error) {
	if len(t.entries) > 0 {
		return nil, errRunning
	}
	// An image has no hook: the language sets it again in each thread.
	if hook := t.hook; hook != nil {
		t.SetHook(nil)
		defer t.SetHook(hook)
	}
	t.worker.Wait()
	if err := t.guard(t.settle); err != nil {
		return nil, err
	}
	image = &Image{
		seating: t.seating, flavor: t.config.Flavor(), stubs: t.ctl.Stubs, mainFiber: t.mainFiber,
		epoch: t.ctl.Epoch, lastHash: t.lastHash, roots: t.roots.all(), codes: t.codes.all(), shared: map[*Root]uint32{},
	}
	if t.image != nil {
		maps.Copy(image.shared, t.image.shared)
	}
	maps.Copy(image.shared, t.shared)
	if err := t.freezeGoValues(image); err != nil {
		return nil, err
	}
	image.shareCode()
	image.heap, err = t.heap.Freeze(func(base unsafe.Pointer) {
		t.wipeStacks(base)
		t.wipeBuffers(base)
		if edit != nil {
			edit(base)
		}
	})
	return image, err
}

// settle finishes what is under way, and pins all objects.
func (t *Thread) settle() {
	t.installFinished()
	t.compileWarm()
	// A clone that hashed one of these would need its own copy of the page.
	t.EmptyString().Hash()
	for c := range 256 {
		t.ByteString(byte(c)).Hash()
	}
	t.collect(true)
	t.parkStack()
	if err := t.heap.Settle(); err != nil {
		t.Abort(err)
	}
}

// compileWarm compiles the functions that are half way to hot, wait for the allowance or have frugal code. Otherwise each clone would.
func (t *Thread) compileWarm() {
	mode := t.config.JIT
	if mode != Background && mode != Synchronous {
		return
	}
	t.config.JIT = Synchronous
	defer func() {
		if t.config.JIT != Off {
			t.config.JIT = mode
		}
	}()
	for _, c := range t.installed {
		if c.frugal && t.isValid(c) {
			t.upgrade(c)
		}
	}
	for _, off := range t.heap.Objects(heap.KindFunction) {
		f := Function{t.at(off)}
		unit := f.unit()
		isWarm := t.rootOf(unit).code != nil && *t.heat(unit) <= retryHeat
		if isWarm && t.value(unit+bytecode.UnitCode).IsNil() && t.mayCompile(unit) {
			t.compile(f, -1, nil)
		}
	}
}

func (t *Thread) freezeGoValues(image *Image) (err error) {
	freeze := func(x any) (any, error) {
		f, ok := x.(Freezer)
		if !ok {
			return x, nil
		}
		frozen, err := f.Freeze(t)
		if err != nil {
			return nil, fmt.Errorf("cannot freeze %s: %w", t.locate(x), err)
		}
		return frozen, nil
	}
	image.handles = t.handles.all()
	for i, x := range image.handles.items {
		if f, ok := x.(*frozenHost); ok {
			if x = f.Frozen; t.hasThawed(f) {
				x = t.thawed[f.index]
			}
		}
		if x, err = freeze(x); err != nil {
			return err
		}
		image.handles.items[i] = image.hostFor(x)
	}
	for seat, state := range t.State {
		if image.states[seat], err = freeze(state); err != nil {
			return err
		}
	}
	return nil
}

// shareCode lets machine code live until no thread or image can run it.
func (image *Image) shareCode() {
	for handle, c := range image.codes.items {
		if c == nil || c.executable == nil {
			continue
		}
		image.installed = append(image.installed, placement{c.executable.Address(), uint32(handle)})
		if !c.shared {
			c.shared = true
			// Nobody is left to hear of an error.
			runtime.AddCleanup(c, func(e *code.Executable) { _ = e.Free() }, c.executable)
		}
	}
	slices.SortFunc(image.installed, func(a, b placement) int { return comparePlacement(a, b.address) })
}

// wipeStacks clears, in the copy of the heap at base, what frames that have returned left behind.
func (t *Thread) wipeStacks(base unsafe.Pointer) {
	for _, fiber := range t.heap.Objects(heap.KindFiber) {
		if stack := (Fiber{t.at(fiber)}).stack(); stack != 0 {
			const fields = code.StackEpoch + 4
			clear(heap.At(base, stack).Bytes(fields, int(*t.half(stack + code.StackSP)-stack)-fields))
		}
	}
}

// wipeBuffers clears, in the copy of the heap at base, the room that strings have for appending.
func (t *Thread) wipeBuffers(base unsafe.Pointer) {
	wiped := map[String]bool{}
	for _, off := range t.heap.Objects(heap.KindString) {
		s := String{heap.At(base, off)}
		if buffer := (String{s.Data()}); buffer != s && !wiped[buffer] {
			wiped[buffer] = true
			clear(buffer.Ref.Bytes(StringData+buffer.Len(), Length(buffer.Ref)-heap.Word-buffer.Len()))
		}
	}
}

// Size returns the bytes that a thread made from image has in use at first.
func (image *Image) Size() uint64 { return image.heap.Used }

// NewThread makes a context that starts as the frozen one was.
func (image *Image) NewThread(config Config) (*Thread, error) {
	if image.heap.Used > config.MaxMemory {
		return nil, fmt.Errorf("%w: the snapshot takes %d bytes", heap.ErrMemoryLimit, image.heap.Used)
	}
	t, err := newThread(&config, image)
	if err != nil {
		return nil, err
	}
	t.seating, t.lastHash, t.ctl.Epoch = image.seating, image.lastHash, image.epoch
	t.handles.legacy, t.roots.legacy, t.codes.legacy = image.handles, image.roots, image.codes
	t.mainFiber, t.ctl.Fiber = image.mainFiber, image.mainFiber
	stack := t.Fiber().stack()
	t.useStack(stack, *t.half(stack + code.StackSP))
	// Suspended frames return to the image's stubs, even where this thread makes no machine code of its own.
	if image.stubs[0] != 0 {
		t.ctl.Stubs = image.stubs
	}
	if t.State = image.states; t.config.Flavor() != image.flavor || t.config.Flavor().watched {
		if err := t.guard(t.adapt); err != nil {
			return nil, errors.Join(err, Close(t))
		}
	}
	for seat, state := range t.State {
		if frozen, ok := state.(Frozen); ok {
			t.State[seat] = frozen.Thaw(t)
		}
	}
	return t, nil
}

// adapt makes the units of the image fit this thread's flavor and stubs. It visits each of them.
func (t *Thread) adapt() {
	t.discardAll("")
	for _, unit := range t.heap.Objects(heap.KindUnit) {
		if t.resetEntry(unit); t.rootOf(unit).code != nil {
			*t.heat(unit), *t.half(unit + bytecode.UnitFailures) = t.initialHeat(), 0
			t.setTraps(unit)
		}
	}
}

// A frozenHost is what the table of an image has in place of a Freezer.
type frozenHost struct {
	Frozen
	index int // in Thread.thawed
}

// hostFor returns what the table of image has for x.
func (image *Image) hostFor(x any) any {
	frozen, ok := x.(Frozen)
	if !ok {
		return x
	}
	image.frozenHosts++
	return &frozenHost{frozen, image.frozenHosts - 1}
}

// hostValue returns the Go value with the given handle.
func (t *Thread) hostValue(handle uint32) any {
	if x, ok := t.handles.own(handle); ok {
		return x
	}
	x := t.handles.get(handle)
	if f, ok := x.(*frozenHost); ok {
		return t.thaw(f)
	}
	return x
}

func (t *Thread) hasThawed(f *frozenHost) bool {
	return f.index < len(t.thawed) && t.thawed[f.index] != nil
}

func (t *Thread) thaw(f *frozenHost) any {
	if !t.hasThawed(f) {
		x := f.Thaw(t)
		t.thawed = append(t.thawed, make([]any, max(f.index+1-len(t.thawed), 0))...)
		t.thawed[f.index] = x
	}
	return t.thawed[f.index]
}
