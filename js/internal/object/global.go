package object

import (
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/shape"
)

// Lexical returns the cell of a top-level let, const or class, or the null Cell, and whether it is constant.
func Lexical(t *lang.Thread, name Key) (cell lang.Cell, constant bool) {
	v, a := Lexicals.Object(t).Own(t, name)
	return lang.Cell{Ref: t.Follow(v)}, a&ReadOnly != 0
}

// CheckLexical throws unless a script may declare name with let, const or class.
func CheckLexical(t *lang.Thread, name Key) {
	if v, a := Global.Object(t).Own(t, name); !v.Is(lang.KindAbsent) && a&Fixed != 0 {
		redeclared(t, name)
	}
	CheckNoLexical(t, name)
}

// CheckNoLexical throws if a script has declared name with let, const or class.
func CheckNoLexical(t *lang.Thread, name Key) {
	if cell, _ := Lexical(t, name); !cell.IsNull() {
		redeclared(t, name)
	}
}

func redeclared(t *lang.Thread, name Key) {
	Throw(t, SyntaxError, "Identifier '%s' has already been declared", name.Show(t))
}

// DeclareLexical makes a top-level binding that is not initialized.
func DeclareLexical(t *lang.Thread, name Key, constant bool) {
	var a shape.Attributes
	if constant {
		a = ReadOnly
	}
	Lexicals.Object(t).Put(t, name, lang.NewCell(t, lang.Absent()).Value(), a)
}

// CanDeclareVar is CanDeclareGlobalVar or, for a function, CanDeclareGlobalFunction.
func CanDeclareVar(t *lang.Thread, name Key, function bool) bool {
	global := Global.Object(t)
	v, a := global.Own(t, name)
	if v.Is(lang.KindAbsent) {
		return !global.Has(NotExtensible)
	}
	return !function || a&Fixed == 0 || a == Fixed
}

// DeclareVar is CreateGlobalVarBinding or, if f is not undefined, CreateGlobalFunctionBinding. Eval code's are deletable.
func DeclareVar(t *lang.Thread, name Key, f lang.Value, deletable bool) {
	global := Global.Object(t)
	v, a := global.Own(t, name)
	exists := !v.Is(lang.KindAbsent)
	switch {
	case f.IsNil() && (exists || global.Has(NotExtensible)):
		return
	case exists && a&Fixed != 0:
	case deletable:
		a = 0
	default:
		a = Fixed
	}
	global.Put(t, name, f, a)
}

// GetGlobal reads a global variable. Quiet, as for typeof, makes undefined of one that does not exist.
func GetGlobal(t *lang.Thread, name Key, quiet bool) lang.Tail {
	if cell, _ := Lexical(t, name); !cell.IsNull() {
		if v := cell.Get(t); !v.Is(lang.KindAbsent) {
			return lang.Done(v)
		}
		return FailUninitialized(t, name)
	}
	if v := Global.Object(t).Named(t, name.Name(t)); !v.In(1<<lang.KindAbsent | 1<<KindAccessor) {
		return lang.Done(v)
	}
	kept := t.Keep(name.Raw)
	exists := Global.Object(t).HasProperty(t, name)
	if name = (Key{kept.Release()}); !exists && !quiet {
		return Fail(t, ReferenceError, "%s is not defined", name.Show(t))
	}
	return GetTail(t, Global.Value(t), name)
}

// SetGlobal assigns a global variable.
func SetGlobal(t *lang.Thread, name Key, v lang.Value, strict bool) lang.Tail {
	switch cell, constant := Lexical(t, name); {
	case cell.IsNull():
	case cell.Get(t).Is(lang.KindAbsent):
		return FailUninitialized(t, name)
	case constant:
		return Fail(t, TypeError, "Assignment to constant variable.")
	default:
		cell.Set(t, v)
		return lang.Done(v)
	}
	kept, keptValue := t.Keep(name.Raw), t.Keep(v)
	missing := strict && !Global.Object(t).HasProperty(t, name)
	v = keptValue.Get()
	if name = (Key{kept.Release()}); missing {
		return Fail(t, ReferenceError, "%s is not defined", name.Show(t))
	}
	return SetTail(t, Global.Value(t), name, v, strict, false)
}

// FailUninitialized ends a boundary that has found a variable in its temporal dead zone.
func FailUninitialized(t *lang.Thread, name Key) lang.Tail {
	if name.Name(t).View() == "this" {
		return Fail(t, ReferenceError, "Must call super constructor in derived class before accessing 'this' or returning from derived constructor")
	}
	return Fail(t, ReferenceError, "Cannot access '%s' before initialization", name.Show(t))
}
