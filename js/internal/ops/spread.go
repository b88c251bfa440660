package ops

import (
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/shape"
)

// A copyCache is for spreading an object of one shape into one of another, which has room for all the keys.
type copyCache struct {
	Source, Before, After shape.Shape
	Size                  int
	// Moves has a slot of the source and then one of the target, for each key.
	Moves lang.Array
}

// maxCopiedKeys bounds the keys of each object of a copyCache.
const maxCopiedKeys = 32

func findCopy(t *thread, target, source object.Object, excluded value) (copyCache, bool) {
	c := copyCache{Source: source.Shape(), Before: target.Shape(), After: target.Shape()}
	for _, s := range []shape.Shape{c.Source, c.Before} {
		if s.Has(shape.Dictionary|object.ClassMask) || s.Count() > maxCopiedKeys {
			return c, false
		}
	}
	var moves []value
	for key, a := range c.Source.Keys(t) {
		if a&object.IsAccessor != 0 {
			return c, false
		}
		if a&object.Hidden != 0 || object.KeysOf(t, excluded).Contains(t, named(key.Value())) {
			continue
		}
		if c.After.Find(t, key) == 0 {
			c.After = object.Shapes.Extend(t, c.After, key, 0, shape.SizeFor(2*maxCopiedKeys))
		}
		to := c.After.Property(t, key)
		if to.Attributes() != 0 {
			return c, false
		}
		moves = append(moves, lang.Small(int(c.Source.Find(t, key))), lang.Small(int(to.Slot())))
	}
	c.Size, c.Moves = shape.SizeFor(c.After.Count()), t.NewArrayOf(moves, len(moves), lang.Nil())
	return c, c.After.LastSlot() >= 0
}

// CopyAll gives target the enumerable own properties of source, apart from the excluded keys, which are KeyList or undefined.
//
//porcini:op CopyAll fill=findCopy limit=4
func copyShaped(c copyCache, target, source object.Object, _ value) bool {
	if source.Shape() != c.Source || source.Elements().Len() != 0 || target.Shape() != c.Before || target.Size() < c.Size {
		return false
	}
	for i := 0; i < c.Moves.Len(); i += 2 {
		from, to := shape.Slot(c.Moves.At(i).Small()), shape.Slot(c.Moves.At(i+1).Small())
		target.Store(lang.AliasSlot, int(to), source.At(from))
	}
	target.Adopt(c.After)
	return true
}

//porcini:op CopyAll
func copyNothing(_, source, _ value) bool { return source.In(simpleKinds) }

//porcini:op CopyAll static=excluded
//porcini:boundary
func copyAny(t *thread, target, source, excluded value) lang.Tail {
	if !source.In(object.NullishKinds) {
		object.CopyProperties(t, object.Of(t, target), object.ToObject(t, source), object.KeysOf(t, excluded))
	}
	return lang.Done(lang.Nil())
}

// CopyComputed is CopyAll with a primitive for each excluded key.
//
//porcini:op CopyComputed
//porcini:boundary
func copyComputed(t *thread, target, source value, excluded lang.List) lang.Tail {
	keys := object.NewKeys(t, excluded.Slice())
	for i, key := range excluded.Slice() {
		keys.Init(i, object.PrimitiveToKey(t, key).Raw)
	}
	return copyAny(t, target, source, keys.Value())
}
