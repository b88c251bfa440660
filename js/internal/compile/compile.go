// Package compile turns JavaScript into bytecode. A function is compiled when it is first called, from its text.
// No tree stays, unless a direct eval needs it.
//
//   - compile.go, module.go, builtin.go and eval.go have the entry points for scripts, modules, the
//     library's own JavaScript, and code that a script evaluates. transcribe.go stores the last in an executable.
//   - function.go builds a function, prologue.go its this and its parameters, and scope.go its variables; page.go has those that are too many.
//   - toplevel.go and binding.go have the declarations and names that only a run can resolve.
//   - statement.go, loop.go and control.go have the statements and the ways out of them.
//   - expression.go, operator.go, condition.go, reference.go, call.go, literal.go and class.go have the
//     expressions, pattern.go destructuring, and iterator.go the iteration protocol.
//
// # Registers
//
// A variable has one register, which holds its cell if it has one. No call can change a variable without a
// cell, so its register serves as an operand, unless an assignment may come before the use. Any other register
// is scratch. An expression may use a scratch destination for its intermediate values, but writes a variable
// only as its last step.
package compile

import (
	"cmp"

	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/regex"
	"github.com/porcini-vm/porcini/js/internal/syntax"
	"github.com/porcini-vm/porcini/lang"
)

// Options are the same for each kind of source. The zero value will do.
type Options struct {
	// Strict makes a script strict without a directive.
	Strict bool
	// Referrer is what import() resolves against, if not the name of the source.
	Referrer string
	// Meter hears of the memory that the tree and the code take.
	Meter syntax.Meter
}

// A program is what the functions of one text share.
type program struct {
	tree     *syntax.Program
	referrer string
	// params are those of a Body.
	params   []string
	detached bool
	// builtin says that the text is part of the library.
	builtin bool
	// size is about the bytes that the code keeps alive, apart from its own.
	size int
	// meter is set until the outermost function is compiled.
	meter syntax.Meter
	// cells are the captures of a module's outermost functions.
	cells map[*syntax.Variable]int
	// unfolded has the roots of the functions that came with their trees. Code that is emitted twice shares them.
	unfolded map[*syntax.Function]*lang.Root
}

// parse reads a text with one of the entry points of package syntax.
func parse(name string, o Options, read func(syntax.Options) (*syntax.Program, error)) (p *program, err error) {
	p = &program{referrer: cmp.Or(o.Referrer, name), meter: o.Meter}
	meter := func(bytes int) {
		if p.size += bytes; o.Meter != nil {
			o.Meter(bytes)
		}
	}
	if p.tree, err = read(syntax.Options{Name: name, Strict: o.Strict, CheckRegExp: regex.Check, Meter: meter, Fold: true}); err != nil {
		return nil, err
	}
	if p.size += len(p.tree.Source); len(p.tree.EvalSites) == 0 {
		p.size = p.tree.Kept
	}
	return p, nil
}

// outermost compiles the function that the rest of a tree is in.
func (p *program) outermost(node *syntax.Function) (*lang.Root, error) {
	root, err := p.compile(node)
	if p.meter = nil; err != nil {
		return nil, err
	}
	root.Retains = p.size
	return root, nil
}

// Script returns the code of a script, for [Load]. Its result is the script's value.
// The error is a *syntax.Error, or else matches lang.ErrTooLarge.
func Script(name, src string, o Options) (*lang.Root, error) {
	p, err := parse(name, o, func(o syntax.Options) (*syntax.Program, error) { return syntax.ParseScript(src, o) })
	if err != nil {
		return nil, err
	}
	return p.outermost(p.tree.Main)
}

// Detached is like Script, but the declarations are those of an indirect eval.
func Detached(name, src string, o Options) (*lang.Root, error) {
	p, err := parse(name, o, func(o syntax.Options) (*syntax.Program, error) { return syntax.ParseEval(src, nil, o) })
	if err != nil {
		return nil, err
	}
	p.detached = true
	return p.outermost(p.tree.Main)
}

// Body is like Script, for a function with the given parameters and src for its body, such as a CommonJS module.
func Body(name, src string, params []string, o Options) (*lang.Root, error) {
	p, err := parse(name, o, func(o syntax.Options) (*syntax.Program, error) { return syntax.ParseBody(src, params, o) })
	if err != nil {
		return nil, err
	}
	p.params = params
	return p.outermost(p.tree.Functions[1])
}

// inner returns the root of a function within the one at hand.
func (p *program) inner(node *syntax.Function) *lang.Root {
	if node.IsFolded() {
		return p.lazy(node)
	}
	if root := p.unfolded[node]; root != nil {
		return root
	}
	root, err := p.compile(node)
	if err != nil {
		root = lang.NewLazy(node.Name, func() (*lang.Root, error) { return nil, err })
		root.Data = p.code(node)
	}
	if p.unfolded == nil {
		p.unfolded = map[*syntax.Function]*lang.Root{}
	}
	p.unfolded[node] = root
	return root
}

// lazy returns a root for a folded function, which keeps neither p nor its tree alive.
func (p *program) lazy(node *syntax.Function) *lang.Root {
	text, size := p.tree.Detach(node)
	referrer := p.referrer
	root := lang.NewLazy(node.Name, func() (*lang.Root, error) {
		tree, err := text.Parse()
		if err != nil {
			return nil, err
		}
		return (&program{tree: tree, referrer: referrer}).outermost(tree.Main)
	})
	root.Data = p.code(node)
	p.size += size
	return root
}

func (p *program) code(node *syntax.Function) *object.Code {
	code := &object.Code{Name: node.Name, Length: node.Length(), Kind: p.kindOf(node), Strict: node.Strict}
	if !p.builtin {
		code.Source, code.Class = p.tree.SourceOf(node), node.Class
	}
	return code
}

func (p *program) kindOf(node *syntax.Function) object.FunctionKind {
	switch {
	case node.Async && node.Generator:
		return object.AsyncGenerator
	case node.Async:
		return object.Async
	case node.Generator:
		return object.Generator
	case node.Kind == syntax.BaseConstructor, node.Kind == syntax.DerivedConstructor:
		return object.Constructor
	case node.Kind != syntax.PlainFunction, p.builtin && !node.UsesNewTarget():
		return object.Method
	case p.builtin:
		return object.Constructor
	case node.UsesNewTarget():
		return object.PlainWithTarget
	}
	return object.Plain
}
