// Package hashtable is a hash table on the guest heap that keeps its keys in
// the order in which they were added. Its look-ups and insertions translate to
// graphs, so operations can use them inline.
//
// Entries lie in one run, followed by the buckets, each of which starts a chain
// of entries. An entry is removed by setting its value to nil: it keeps its
// place, so that a traversal can go on, until the table is rebuilt. Such an entry
// does not keep its key alive. The null Table is empty and full.
//
// Strings and large integers are compared by content, and all other keys by
// their bits: a language that equates 1 and 1.0 converts its keys first.
package hashtable

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/porcini-vm/porcini/internal/heap"
	"github.com/porcini-vm/porcini/lang"
)

// A Table is a hash table of a fixed capacity.
type Table struct{ lang.Ref }

// An Entry is the place of a key in a Table, until that is rebuilt. Zero is none.
type Entry int

const (
	endOffset     = heap.HashEndOffset
	maskOffset    = 16 // 32 bits: the number of buckets, less one
	bucketsOffset = 20 // 32 bits: where the buckets start, and the entries end
	seedOffset    = 24

	// First is the first entry of a table.
	First Entry = heap.HashEntriesOffset
	// Step is the distance from one entry to the next.
	Step Entry = heap.HashEntrySize

	entryValue = 8
	entryNext  = 16
	entryHash  = 20

	minCapacity = 4
	// MaxCapacity bounds the entries of a table.
	MaxCapacity = 1 << 26
)

// Weakness says which parts of its entries a table does not keep alive.
type Weakness uint32

// With WeakKeys alone a value lives as long as its key does. Strings and numbers are never lost.
const (
	WeakKeys   Weakness = heap.FlagWeakKeys
	WeakValues Weakness = heap.FlagWeakValues
)

// seed differs between processes, so that no script can prepare numbers that collide.
var seed = rand.Uint64() >> 1

// New makes a table with room for capacity entries.
func New(t *lang.Thread, capacity int) Table {
	if capacity > MaxCapacity {
		t.Abort(lang.ErrMemoryLimit)
	}
	end, buckets := layout(capacity)
	return allocate(t, end, buckets)
}

// NewTight is New for a small table that is unlikely to grow. It has no room to spare, and half the buckets.
func NewTight(t *lang.Thread, capacity int) Table {
	return allocate(t, int(First)+capacity*int(Step), 1<<bits.Len(uint(max(capacity, 2)-1)))
}

func allocate(t *lang.Thread, end, buckets int) Table {
	h := Table{t.NewZeros(lang.KindHash, (end+4*buckets)/lang.Word-1)}
	h.Store32(lang.AliasHash, endOffset, uint32(First))
	h.Store32(lang.Immutable, maskOffset, uint32(buckets-1))
	h.Store32(lang.Immutable, bucketsOffset, uint32(end))
	h.Store64(lang.Immutable, seedOffset, seed)
	return h
}

// layout returns where the entries of a table with the given capacity end, and its number of buckets.
func layout(capacity int) (end, buckets int) {
	capacity = max(capacity, minCapacity)
	return int(First) + capacity*int(Step), 2 << bits.Len(uint(capacity-1))
}

func size(capacity int) int {
	end, buckets := layout(capacity)
	return end + 4*buckets
}

// Of returns the table that v refers to, or the null table if v is nil.
func Of(t *lang.Thread, v lang.Value) Table { return Table{t.Follow(v)} }

// Box makes a value of h, which is not null.
func (h Table) Box() lang.Value { return h.Ref.Box(lang.KindHash) }

// End returns the place after the last entry.
func (h Table) End() Entry { return Entry(h.Load32(lang.AliasHash, endOffset)) }

// IsFull reports whether there is no room for Add.
func (h Table) IsFull() bool { return h.End() == Entry(h.Load32(lang.Immutable, bucketsOffset)) }

// Key returns the key of e. It means nothing if the value is nil.
func (h Table) Key(e Entry) lang.Value { return h.Load(lang.AliasHash, int(e)) }

// Value returns the value of e.
func (h Table) Value(e Entry) lang.Value { return h.Load(lang.AliasElement, int(e)+entryValue) }

// SetValue replaces the value of e.
func (h Table) SetValue(e Entry, v lang.Value) { h.Store(lang.AliasElement, int(e)+entryValue, v) }

func (h Table) bucket(hash uint32) int {
	return int(h.Load32(lang.Immutable, bucketsOffset)) + int(hash&h.Load32(lang.Immutable, maskOffset))*4
}

func (h Table) chain(hash uint32) Entry { return Entry(h.Load32(lang.AliasHash, h.bucket(hash))) }
func (h Table) next(e Entry) Entry      { return Entry(h.Load32(lang.AliasHash, int(e)+entryNext)) }
func (h Table) hash(e Entry) uint32     { return h.Load32(lang.AliasHash, int(e)+entryHash) }

// HashInt returns the hash of an integer key of h.
func (h Table) HashInt(i int64) uint32 {
	const golden = 0x9E3779B97F4A7C15
	x := (uint64(i) + h.Load64(lang.Immutable, seedOffset)) * golden
	return uint32((x ^ x>>32) * golden >> 33)
}

// Hash returns the hash of any key of h.
func (h Table) Hash(t *lang.Thread, key lang.Value) uint32 {
	switch {
	case key.Is(lang.KindString):
		return lang.String{Ref: t.Follow(key)}.Hash()
	case key.In(lang.IntKinds):
		return h.HashInt(t.IntOf(key))
	case key.Is(lang.KindFloat):
		return h.HashInt(int64(math.Float64bits(key.Float())))
	}
	return HashIdentity(t, key)
}

// HashIdentity returns the hash of a key that is neither a number nor a string.
func HashIdentity(t *lang.Thread, key lang.Value) uint32 {
	switch {
	case key.In(lang.RefKinds):
		return t.IdentityHash(t.Follow(key))
	case key.Is(lang.KindTrue):
		return 1
	}
	return 0
}

// FindSame returns the entry whose key has the bits of key, which has the given hash.
func (h Table) FindSame(key lang.Value, hash uint32) Entry {
	e := h.chain(hash)
	for e != 0 && h.Key(e) != key {
		e = h.next(e)
	}
	return e
}

// FindString returns the entry of key, which has the given hash.
func (h Table) FindString(key lang.String, hash uint32) Entry {
	for e := h.chain(hash); e != 0; e = h.next(e) {
		k := h.Key(e)
		if k == key.Value() || h.hash(e) == hash && k.Is(lang.KindString) && (lang.String{Ref: h.Follow(k)}).Equal(key) {
			return e
		}
	}
	return 0
}

// FindFunc returns the entry with the given hash whose key is the wanted one, for keys that a language compares by itself.
func (h Table) FindFunc(hash uint32, wanted func(key lang.Value) bool) Entry {
	e := h.chain(hash)
	for e != 0 && (h.hash(e) != hash || !wanted(h.Key(e))) {
		e = h.next(e)
	}
	return e
}

// Find returns the entry of any key.
func (h Table) Find(t *lang.Thread, key lang.Value) Entry {
	if h.IsNull() {
		return 0
	}
	hash := h.Hash(t, key)
	if key.Is(lang.KindString) {
		return h.FindString(lang.String{Ref: t.Follow(key)}, hash)
	}
	if !key.Is(lang.KindLong) {
		return h.FindSame(key, hash)
	}
	e := h.chain(hash)
	for e != 0 && (!h.Key(e).Is(lang.KindLong) || t.IntOf(h.Key(e)) != t.IntOf(key)) {
		e = h.next(e)
	}
	return e
}

// ValueOrNil is Value, for an entry that may be none.
func (h Table) ValueOrNil(e Entry) lang.Value {
	if e == 0 {
		return lang.Nil()
	}
	return h.Value(e)
}

// Get returns the value of key, or nil.
func (h Table) Get(t *lang.Thread, key lang.Value) lang.Value { return h.ValueOrNil(h.Find(t, key)) }

// Add appends a key that h does not have, with its hash. The table must not be full.
func (h Table) Add(key lang.Value, hash uint32, v lang.Value) {
	e, bucket := h.End(), h.bucket(hash)
	h.Store(lang.AliasHash, int(e), key)
	h.SetValue(e, v)
	h.Store32(lang.AliasHash, int(e)+entryNext, h.Load32(lang.AliasHash, bucket))
	h.Store32(lang.AliasHash, int(e)+entryHash, hash)
	h.Store32(lang.AliasHash, bucket, uint32(e))
	h.Store32(lang.AliasHash, endOffset, uint32(e+Step))
}

// Put sets the value of key. It returns the table to use from now on, which is a new one if h was full.
func (h Table) Put(t *lang.Thread, key, v lang.Value) Table {
	if e := h.Find(t, key); e != 0 {
		h.SetValue(e, v)
		return h
	}
	if v.IsNil() {
		return h
	}
	if h.IsFull() {
		h = h.Grown(t)
	}
	h.Add(key, h.Hash(t, key), v)
	return h
}

// Remove takes the key of e away too, so that it comes last if it is added again.
func (h Table) Remove(e Entry) {
	h.Store(lang.AliasHash, int(e), heap.FromBits(heap.DeadKeyBits))
	h.SetValue(e, lang.Nil())
}

// Count returns the number of entries that have a value, in linear time.
func (h Table) Count() int {
	n := 0
	for e := First; e < h.End(); e += Step {
		if !h.Value(e).IsNil() {
			n++
		}
	}
	return n
}

// Grown returns a table with the entries of h that have a value, and room for as many again.
func (h Table) Grown(t *lang.Thread) Table {
	grown := New(t, grownCapacity(h.Count()))
	grown.SetWeakness(h.Weakness())
	for e := First; e < h.End(); e += Step {
		if v := h.Value(e); !v.IsNil() {
			grown.Add(h.Key(e), h.hash(e), v)
			t.Charge(1)
		}
	}
	return grown
}

func grownCapacity(count int) int { return max(min(2*count, MaxCapacity), count+1) }

// Growth returns by how many bytes Grown would be larger than h, which is full. Unless that fits anyway, it counts the entries.
func (h Table) Growth(t *lang.Thread) int {
	growth := func(count int) int { return size(grownCapacity(count)) - size(h.Places()) }
	if most := growth(h.Places()); t.Fits(most) {
		return most
	}
	return growth(h.Count())
}

// Places returns the number of entries, with or without a value.
func (h Table) Places() int { return max(int(h.End()-First)/int(Step), 0) }

// AppendAll adds the entries of other in their order, even those without a value.
func (h Table) AppendAll(other Table) {
	for e := First; e < other.End(); e += Step {
		h.Add(other.Key(e), other.hash(e), other.Value(e))
	}
}

// Weakness returns what h does not keep alive.
func (h Table) Weakness() Weakness {
	return Weakness(h.Load32(lang.AliasHeader, 0)) & (WeakKeys | WeakValues)
}

// SetWeakness changes what h, which is not null, keeps alive. A weak table can lose
// entries at any safepoint, so only Go code may read it: machine code keeps what it has loaded.
func (h Table) SetWeakness(w Weakness) {
	h.Store32(lang.AliasHeader, 0, h.Load32(lang.AliasHeader, 0)&^uint32(WeakKeys|WeakValues)|uint32(w))
}
