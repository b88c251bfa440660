package ops

import (
	"math/big"

	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
)

// Text returns the string value of text, which is WTF-8, as an operand.
func Text(b *lang.Builder, text string) lang.Operand {
	if object.IsASCII(text) {
		return b.String(text)
	}
	return b.Lazy(func(t *thread) value { return object.NewString(t, text) })
}

// BigInt returns n, which has at most object.MaxBigBits, as an operand.
func BigInt(b *lang.Builder, n *big.Int) lang.Operand {
	return b.Lazy(func(t *thread) value { return object.NewBigInt(t, n) })
}

// Helper returns what object.DefineHelper has been given under name as an operand.
func Helper(b *lang.Builder, name string) lang.Operand {
	get := object.Helper(name)
	if get == nil {
		// Only code that reaches it fails, as calling a string does.
		return b.String("the missing helper " + name)
	}
	return b.Lazy(get)
}

// ObjectSite returns the first operand of a NewObject whose objects start with the given keys, all different and no indexes.
func ObjectSite(b *lang.Builder, keys []string) lang.Operand {
	return b.Lazy(func(t *thread) value { return object.Shapes.NewSite(t, keys...).Value() })
}

// KeyList returns the keys that CopyAll leaves out, which are no indexes, as an operand.
func KeyList(b *lang.Builder, names []string) lang.Operand {
	return b.Lazy(func(t *thread) value {
		keys := t.NewArray(len(names))
		for i, name := range names {
			keys.Init(i, object.NamedKey(t, name).Raw)
		}
		return keys.Value()
	})
}

// TemplateObject returns the first argument of a template's tag. A cooked string is nil if it has an invalid escape.
func TemplateObject(b *lang.Builder, cooked []*string, raw []string) lang.Operand {
	return b.Lazy(func(t *thread) value {
		strings, raws := object.NewArray(t), object.NewArray(t)
		for i, text := range cooked {
			v := lang.Nil()
			if text != nil {
				v = object.NewString(t, *text)
			}
			strings.Push(t, v)
			raws.Push(t, object.NewString(t, raw[i]))
		}
		strings.Put(t, object.NamedKey(t, "raw"), raws.Self(), object.Constant)
		strings.Freeze(t)
		raws.Freeze(t)
		return strings.Self()
	})
}

// TypeCode returns the operand of TypeofIs for the name of a type.
func TypeCode(name string) object.Type {
	ty := object.UndefinedType
	for ty <= object.FunctionType && ty.Name().Text() != name {
		ty++
	}
	return ty
}
