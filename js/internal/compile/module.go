package compile

import (
	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/js/internal/syntax"
	"github.com/porcini-vm/porcini/lang"
)

// ModuleCode is a compiled module. Both its roots are for [Load], with the same captures:
// a value that stands for the module, and then its Cells, which start out absent.
type ModuleCode struct {
	*syntax.Module
	// Link initializes the functions and vars that are in cells. Body is an async function if HasAwait.
	Link, Body *lang.Root
	HasAwait   bool
	Cells      int

	text  *syntax.Text
	cells map[*syntax.Variable]int
}

// Position returns the line and the column of pos.
func (m *ModuleCode) Position(pos syntax.Pos) (line, column int) { return m.text.Position(pos) }

// Cell returns which of the cells has the variable of an import or an export.
func (m *ModuleCode) Cell(v *syntax.Variable) int { return m.cells[v] - firstCell }

// Module is like [Script] for a module.
func Module(name, src string, o Options) (*ModuleCode, error) {
	p, err := parse(name, o, func(o syntax.Options) (*syntax.Program, error) { return syntax.ParseModule(src, o) })
	if err != nil {
		return nil, err
	}
	main := p.tree.Main
	p.cells = moduleCells(main)
	m := &ModuleCode{Module: p.tree.Module, HasAwait: main.Async, Cells: len(p.cells), text: p.tree.Text, cells: p.cells}
	if m.Link, err = p.compileLink(); err != nil {
		return nil, err
	}
	if m.Body, err = p.outermost(main); err != nil {
		return nil, err
	}
	m.Link.Retains, m.Body.Retains = p.size/2, p.size/2
	return m, nil
}

// firstCell is the capture that follows the one for the module.
const firstCell = firstCapture + 1

// moduleCells returns the capture of each variable that has a cell.
func moduleCells(main *syntax.Function) map[*syntax.Variable]int {
	cells := map[*syntax.Variable]int{}
	for _, v := range main.Scope.Variables {
		if v.Captured {
			cells[v] = firstCell + len(cells)
		}
	}
	return cells
}

// initializeModule sets the variable for the module, if it is where f is in charge of.
func (f *function) initializeModule(inCell bool) {
	if self := f.tree.Module.Self; self.Used && self.Captured == inCell {
		f.initializeWith(self, ops.OpGetCapture, f.self, f.small(firstCapture))
	}
}

func (p *program) compileLink() (*lang.Root, error) {
	main := p.tree.Main
	f := p.startFunction(main)
	f.initializeModule(true)
	for _, v := range main.Scope.Variables {
		if v.Captured && (v.Kind == syntax.Var || v == main.This) {
			f.initialize(v, f.undefined())
		}
	}
	for _, d := range main.Scope.Functions {
		if d.Variable.Captured {
			f.define(d.Variable, d.Function)
		}
	}
	f.b.Return(f.undefined())
	return f.finish()
}
