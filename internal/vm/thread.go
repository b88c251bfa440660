// Package vm runs bytecode: it owns guest stacks, calls between the tiers,
// exceptions, safepoints, tiering and deoptimization. It knows no language.
// Package lang exports the part of it that language authors use.
//
// A guest stack holds two sorts of frames, and the first word tells them apart.
// Machine code's frames start with a return address. All others start with a
// negative word (see bytecode.FrameTypeShift), and hold only values. No frame
// refers to another, so a stack can move.
//
// Control passes between the tiers in one loop, drive (drive.go). The generated
// interpreter calls it for whatever it cannot do alone (interp.go), and it
// enters machine code, which calls back through serve (machine.go).
//
//	thread.go, keep.go     the Thread, and Go's references into its heap; anchor.go has those that graphs can read
//	language.go            the languages that share it
//	visit.go, pin.go       the host's calls, and the values that it holds between them; outermost.go has the quickest
//	objects.go, string.go  the objects that the framework defines; hash.go has the hashes of strings
//	host.go, table.go      Go values in the heap, and the numbers that stand for them
//	entry.go, call.go      calls from Go, and of bytecode or machine code
//	native.go, tail.go     calls of Go functions, and how those and operations ask for one
//	root.go, load.go       functions, before and after they are loaded; lazy.go has those without code yet
//	stack.go, frames.go    stacks, and walking them
//	throw.go, fiber.go     exceptions and coroutines
//	learn.go, probe.go     how sites specialize
//	safepoint.go           the budget; collect.go and finalize.go have what waits for it
//	cancel.go, steps.go    how a run is stopped; bulk.go has long work that can be
//	tier.go, deopt.go      into machine code and out of it
//	image.go, store.go     snapshots, in memory and in a file; stored.go maps that, and transcribe.go has its Go values
//	assumption.go          what machine code may rely on
//	forget.go              how call sites and machine code let go of what has died
//	codecache.go           a context's machine code; compiler.go answers what the compiler asks
//	allowance.go           the time for compiling; stays.go measures it, and upgrade.go makes up for haste
//	tools.go, hook.go      what tools and debuggers hear of, with trace.go, count.go and sample.go
package vm

import (
	"errors"
	"sync"
	"time"
	"unsafe"

	"github.com/porcini-vm/porcini/internal/bytecode"
	"github.com/porcini-vm/porcini/internal/code"
	"github.com/porcini-vm/porcini/internal/grant"
	"github.com/porcini-vm/porcini/internal/heap"
)

type (
	// Value is short for heap.Value.
	Value = heap.Value
	// Ref is short for heap.Ref.
	Ref = heap.Ref
)

// A Mode says when functions are compiled.
type Mode uint8

// The modes.
const (
	// Background compiles hot code on another goroutine.
	Background Mode = iota
	// Off only interprets.
	Off
	// Eager compiles at once, after a call or two.
	Eager
	// Synchronous compiles the same code as Background, but waits for it.
	Synchronous
)

// Config describes a Thread.
type Config struct {
	MaxMemory   uint64
	MaxSteps    uint64 // for each run; zero for no limit
	JIT         Mode
	StressGC    bool
	StressDeopt bool
	Tools       Tools
	Grants      grant.Set
}

// The indexes of SetGlobal. Each language has NumGlobals, from that times its seat.
const (
	NumGlobals = 64
	// BridgeGlobal is for package hostvalue.
	BridgeGlobal = bytecode.Seats * NumGlobals
)

// The globals end the fixed part of the heap, so that an image has them.
const (
	allGlobals  = BridgeGlobal + 1
	firstGlobal = heap.FixedSize - allGlobals*heap.Word
	_           = uint(firstGlobal - anchorsEnd)
)

// A Thread is one context's heap and stacks. It serves one goroutine at a time.
type Thread struct {
	base   unsafe.Pointer
	ctl    *code.Control
	args   *[heap.MaxArguments]Value
	heap   *heap.Heap
	config Config

	// State has, at the seat of each language, what that keeps in Go.
	State [bytecode.Seats]any
	// Bridge is for package hostvalue.
	Bridge any
	// Unflushed is set by a language that has buffered output, and cleared by its Flush.
	Unflushed bool

	kept    []Value
	pins    pins
	targets []callTarget
	handles table[any]
	roots   table[*Root]
	shared  map[*Root]uint32 // the units that NewFunction has made
	// plainLoader serves the roots that retain nothing.
	plainLoader loader
	// lazyLoaders has the loaders of the lazy units that have not been called.
	lazyLoaders table[*loader]
	mainFiber   Value
	image       *Image // that it was made from, or nil
	thawed      []any  // the image's frozen Go values that it has needed, by their index

	exception  Value
	entries    []entry
	maxEntries int
	// liveArgs is the number of arguments that wait in the argument area for a frame, or -1.
	liveArgs int
	maxStack int
	// nativeEnd is the end of the running stack whenever a native function runs. Machine code does not keep it so.
	nativeEnd unsafe.Pointer
	// observed says that a hook or a sampler wants to hear of native calls.
	observed bool
	lastHash uint32

	seating
	safepoints
	tiers
	hooks
	probing
	bound
	pending action // what drive does once machine code has left
	stats   Stats

	// room is where lists and loaders start out, so that a short-lived thread allocates none.
	room struct {
		kept    [8]Value
		entries [2]entry
		targets [4]callTarget
		roots   [8]*Root
		loaders [3]loader
		lazy    [4]*loader
	}
}

// bound has the methods that a Thread hands to others. Binding each allocates, so they stay with one that is reused.
type bound struct {
	handler    code.Handler
	heapConfig heap.Config // only its functions
}

// spareThreads has threads that are zero but for what they have bound. Making one is a fifth of a short context's life.
var spareThreads = sync.Pool{New: func() any {
	t := new(Thread)
	t.bound = bound{
		handler:    t.newHandler(),
		heapConfig: heap.Config{Roots: (*roots)(t), Marked: t.forgetDead, Request: t.requestCollection, TimeLeft: t.timeLeft},
	}
	return t
}}

// Stats counts what a Thread has done.
type Stats struct {
	YoungCollections, FullCollections int
	Allocated                         uint64 // bytes
	Compilations, LoopCompilations    int
	LoopEntries                       int // from the interpreter into machine code
	Deoptimizations, Invalidations    int
	Steps                             uint64 // an estimate, unless they are limited
	Memory                            uint64 // bytes in use now
}

// NewThread makes a context for l.
func NewThread(l *Language, config Config) (*Thread, error) {
	t, err := newThread(&config, nil)
	if err != nil {
		return nil, err
	}
	t.seats[l.Seat()], t.first = l, l
	fillNil(t.globals()[:])
	t.initFixed()
	if err := t.guard(t.initMainFiber); err != nil {
		return nil, errors.Join(err, Close(t))
	}
	return t, nil
}

func newThread(config *Config, image *Image) (*Thread, error) {
	t := spareThreads.Get().(*Thread)
	t.image, t.config, t.liveArgs, t.plainLoader = image, *config, -1, loader{t: t}
	t.kept, t.entries, t.targets, t.roots.items = t.room.kept[:0], t.room.entries[:0], t.room.targets[:0], t.room.roots[:0]
	t.lazyLoaders.items = t.room.lazy[:0]
	heapConfig := t.heapConfig
	if heapConfig.Limit, heapConfig.Stress = config.MaxMemory, config.StressGC; image != nil {
		heapConfig.Image = image.heap
	}
	h, err := heap.New(heapConfig)
	if err != nil {
		return nil, err
	}
	t.heap, t.base = h, h.Base()
	t.ctl = code.ControlAt(t.base)
	t.args = (*[heap.MaxArguments]Value)(unsafe.Add(t.base, heap.ArgumentsOffset))
	t.maxStack = int(min(maxStack, h.Limit()/4))
	t.maxEntries = int(min(max(h.Limit()/entryCost, fewestEntries), mostEntries))
	t.ctl.MaxNesting = uint32(min(maxNesting, h.Limit()/nestingCost))
	t.observed = config.Tools.Sampler != nil
	t.initTiers()
	t.ctl.Steps = t.stepsPerRun()
	t.refill()
	return t, nil
}

// Close frees the memory of t, which must not be running. Nothing may use t afterwards, as it may be another context's.
func Close(t *Thread) error {
	t.unsetAlarm()
	err := errors.Join(t.closeTools(), t.closeTiers(), t.heap.Close())
	kept := t.bound
	*t = Thread{}
	t.bound = kept
	spareThreads.Put(t)
	return err
}

// StatsOf returns what t has done so far.
func StatsOf(t *Thread) Stats {
	s, h := t.stats, t.heap.Stats()
	s.Steps, s.Memory = t.stepsTaken(), t.heap.Used()
	s.YoungCollections, s.FullCollections, s.Allocated = h.Young, h.Full, h.Allocated
	return s
}

// Opened returns when t was made.
func (t *Thread) Opened() time.Time { return t.opened }

// Grants returns what the host lets the guest do.
func (t *Thread) Grants() *grant.Set { return &t.config.Grants }

// Global returns a value that the language keeps.
func (t *Thread) Global(i int) Value { return t.globals()[i] }

// SetGlobal keeps v alive under an index of the language's own.
func (t *Thread) SetGlobal(i int, v Value) { t.globals()[i] = v }

func (t *Thread) globals() *[allGlobals]Value { return (*[allGlobals]Value)(t.pointer(firstGlobal)) }

func (t *Thread) at(off uint32) Ref                 { return heap.At(t.base, off) }
func (t *Thread) pointer(off uint32) unsafe.Pointer { return unsafe.Add(t.base, off) }
func (t *Thread) word(off uint32) *uint64           { return (*uint64)(t.pointer(off)) }
func (t *Thread) half(off uint32) *uint32           { return (*uint32)(t.pointer(off)) }
func (t *Thread) value(off uint32) *Value           { return (*Value)(t.pointer(off)) }
