package compile

import (
	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/js/internal/syntax"
	"github.com/porcini-vm/porcini/lang"
)

// declareTopLevel carries out those declarations of a program that are not its own variables.
func (f *function) declareTopLevel(s *syntax.Scope) {
	switch {
	case f.node.Kind == syntax.ModuleCode:
		f.initializeModule(false)
	case f.tree.VarScope != nil:
		f.declareInCaller(s)
	default:
		f.declareGlobals(s)
	}
}

// unbound visits the variables that s declares for others, each with the last function that initializes it, or nil. Functions come first.
func (f *function) unbound(s *syntax.Scope, visit func(*syntax.Variable, *syntax.Function)) {
	last := map[*syntax.Variable]*syntax.FunctionDeclaration{}
	for _, d := range s.Functions {
		last[d.Variable] = d
	}
	mark := f.b.Mark()
	for _, d := range s.Functions {
		if d.Variable.Unbound && last[d.Variable] == d {
			visit(d.Variable, d.Function)
			f.b.Release(mark)
		}
	}
	for _, v := range s.Variables {
		if v.Unbound && last[v] == nil {
			visit(v, nil)
			f.b.Release(mark)
		}
	}
}

func declarationOf(v *syntax.Variable) globalDeclaration {
	switch {
	case v.Kind == syntax.Const:
		return globalConst
	case v.Kind != syntax.Var:
		return globalLet
	case v.IsFunction():
		return globalFunction
	case v.OnlyHoisted:
		return globalHoisted
	}
	return globalVar
}

// declareGlobals declares nothing, unless it can declare all.
func (f *function) declareGlobals(s *syntax.Scope) {
	var all, variables []byte
	f.unbound(s, func(v *syntax.Variable, node *syntax.Function) {
		if all = declarationOf(v).appendTo(all, v.Name.Text); node == nil {
			variables = declarationOf(v).appendTo(variables, v.Name.Text)
		}
	})
	if all == nil {
		return
	}
	deletable := f.boolean(f.node.Kind == syntax.EvalCode)
	if len(all) == len(variables) {
		f.callHelper(none, "checkAndDeclareGlobals", f.b.String(string(all)), deletable)
		return
	}
	f.callHelper(none, "checkGlobals", f.b.String(string(all)))
	f.unbound(s, func(v *syntax.Variable, node *syntax.Function) {
		if node != nil {
			f.callHelper(none, "declareFunction", f.b.String(v.Name.Text), f.operand(node), deletable)
		}
	})
	f.callHelper(none, "declareGlobals", f.b.String(string(variables)), deletable)
}

// declareInCaller gives the vars of a sloppy eval to the function that calls it.
func (f *function) declareInCaller(s *syntax.Scope) {
	f.unbound(s, func(v *syntax.Variable, node *syntax.Function) {
		if node != nil {
			f.setInCaller(v, f.operand(node))
		} else if v.Outer == nil {
			exists := f.b.NewLabel()
			f.b.Branch(ops.OpIn, true, exists, f.text(v.Name.Text), f.variable(f.tree.VarScope.Object, none))
			f.setInCaller(v, f.undefined())
			f.b.Bind(exists)
		}
	})
}

func (f *function) setInCaller(v *syntax.Variable, value lang.Operand) {
	if v.Outer != nil {
		f.setVariable(v.Outer, value)
	} else {
		f.perform(ops.OpDefineProp, f.variable(f.tree.VarScope.Object, none), f.b.String(v.Name.Text), value)
	}
}

// copyFunction assigns a function in a block to the var of its name.
func (f *function) copyFunction(d *syntax.FunctionDeclaration) {
	switch v, value := d.Hoisted, f.variable(d.Variable, none); {
	case !v.Unbound:
		f.setVariable(v, value)
	case f.tree.VarScope != nil:
		f.setInCaller(v, value)
	default:
		f.callHelper(none, "hoistGlobal", f.b.String(v.Name.Text), value)
	}
}
