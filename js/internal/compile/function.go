package compile

import (
	"strings"
	"sync"

	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/js/internal/syntax"
	"github.com/porcini-vm/porcini/lang"
)

// A function is a root under construction.
type function struct {
	*program
	b    *lang.Builder
	node *syntax.Function
	// self is the closure that has the captures. On a fiber that is not the running one.
	self     lang.Operand
	helpers  map[string]lang.Operand
	captures map[*syntax.Variable]int
	// registers is by Variable.Index, and bound says which registers belong to a variable.
	registers []lang.Operand
	bound     []bool
	paged     map[*syntax.Variable]slot

	handler  lang.HandlerID
	controls []*control
	// blank is never written. As an operand that must be a register, it saves moving undefined to one.
	blank lang.Operand
	// disposer has the resources of the innermost scope that has any.
	disposer lang.Operand
	// completion has the value of the last statement of a script or an eval.
	completion lang.Operand
	// A constructor returns by way of its epilogue, with the value in result.
	epilogue          lang.Label
	result, newTarget lang.Operand
	// chainEnd is where an optional chain goes when it is cut short.
	chainEnd lang.Label
	awaits   bool
	classes  int // that the code at hand is in
	pos      syntax.Pos
	spine    []syntax.Expr  // a stack of the nodes that wait for their leftmost operand
	pending  []lang.Operand // a stack of the lists being evaluated
	err      error
}

// none stands for no register. The running function's is never a destination.
const none = lang.Callee

func (p *program) newFunction(node *syntax.Function, params int, variadic bool) *function {
	f := &function{
		program: p, node: node, handler: lang.NoHandler, pos: -1,
		b:         builders.Get().(*lang.Builder),
		registers: make([]lang.Operand, node.Variables),
		captures:  make(map[*syntax.Variable]int, len(node.Captures)),
	}
	f.b.Reset(&ops.Language, node.Name, p.tree.Name, params, variadic)
	f.b.SetMeter(p.meter)
	for i, v := range node.Captures {
		f.captures[v] = firstCapture + i
	}
	f.blank = f.b.NewRegister()
	f.setBound(f.blank, true)
	f.at(node)
	return f
}

// builders keeps the memory that building needs, apart from that of large functions.
var builders = sync.Pool{New: func() any { return new(lang.Builder) }}

const maxPooledCode = 1 << 14

// firstCapture follows the place for the function's properties.
const firstCapture = 1

func (f *function) finish() (*lang.Root, error) {
	root, err := f.b.Finish()
	if f.b.Len() <= maxPooledCode {
		f.b.Reset(&ops.Language, "", "", 0, false) // Its constants keep the tree alive.
		builders.Put(f.b)
	}
	if f.err != nil {
		return nil, f.err
	}
	if err == nil {
		root.Data = f.code(f.node)
	}
	return root, err
}

func (p *program) compile(node *syntax.Function) (*lang.Root, error) {
	if node.Async || node.Generator {
		return p.compileStub(node)
	}
	f := p.startFunction(node)
	f.body()
	return f.finish()
}

// compileStub makes the root that hands the body of a generator or an async function to a fiber.
func (p *program) compileStub(node *syntax.Function) (*lang.Root, error) {
	f := p.startFunction(node)
	f.self = f.b.NewRegister()
	f.b.Emit(ops.OpGetCapture, f.self, lang.Callee, f.small(firstCapture))
	f.body()
	body, err := f.finish()
	if err != nil {
		return nil, err
	}
	starter := f.starter()
	f = p.newFunction(node, 0, true)
	raw, method := f.b.NewRegister(), f.b.NewRegister()
	f.b.Emit(ops.OpNewClosure, raw, f.b.Function(body), f.blank, lang.Callee)
	f.b.Emit(ops.OpMethod, method, lang.Callee)
	f.callHelper(raw, starter, method, raw, f.b.Rest())
	f.b.Return(raw)
	return f.finish()
}

// startsLate reports whether nothing can tell if a generator takes its arguments only when it is first resumed.
func startsLate(node *syntax.Function) bool { return node.Simple && !node.Async }

// starter names the helper that runs the body f. The library's own functions may await through others.
func (f *function) starter() string {
	switch node := f.node; {
	case startsLate(node):
		return "lateGenerator"
	case !node.Async:
		return "generator"
	case node.Generator:
		return "asyncGenerator"
	case f.awaits || f.builtin:
		return "asyncFunction"
	}
	return "promptFunction"
}

// packsArguments reports whether the function takes all its arguments as one pack.
func (p *program) packsArguments(node *syntax.Function) bool {
	return node.Arguments != nil || forwards(node) || p.builtin && strings.Contains(p.tree.SourceOf(node), argumentCount)
}

func forwards(node *syntax.Function) bool {
	if node.Kind != syntax.DerivedConstructor || len(node.Body) != 1 {
		return false
	}
	call, ok := node.Body[0].(*syntax.SuperCall)
	return ok && call.Forward
}

func (p *program) startFunction(node *syntax.Function) (f *function) {
	switch {
	case p.packsArguments(node):
		f = p.newFunction(node, 1, true)
	case node.HasRest():
		f = p.newFunction(node, len(node.Params), true)
	default:
		f = p.newFunction(node, 1+len(node.Params), false)
	}
	if node.Kind == syntax.ModuleCode {
		f.captures = p.cells
	}
	return f
}

func (f *function) body() {
	node := f.node
	f.reserve(node.Scope)
	if node.Kind == syntax.ScriptCode || node.Kind == syntax.EvalCode {
		f.completion = f.b.NewRegister()
	}
	f.prepare(node.Scope, true)
	if self := node.Self; self != nil {
		f.enter(self.Scope)
		f.initializeWith(self, ops.OpMethod, f.self)
	}
	f.receiver()
	f.argumentsObject()
	f.parameters()
	if node.BodyScope != node.Scope {
		f.reserve(node.BodyScope)
		f.prepare(node.BodyScope, false)
	}
	f.hoist(node.BodyScope)
	if node.Generator && !startsLate(node) {
		f.callHelper(none, "started")
	}
	f.disposing(node.BodyScope, func() { f.statements(node.Body) })
	if f.b.Reachable() {
		f.atPos(max(node.End-1, 0))
		if f.completion != none {
			f.returnValue(f.completion)
		} else {
			f.returnValue(f.blank)
		}
	}
	if f.result != none {
		f.constructorEpilogue()
	}
}

// closure makes a function.
func (f *function) closure(dst lang.Operand, node *syntax.Function) {
	mark := f.b.Mark()
	raw := f.work(dst)
	args := append(make([]lang.Operand, 0, 3+len(node.Captures)), raw, f.b.Function(f.inner(node)), f.blank)
	direct := min(len(node.Captures), directCaptures-firstCapture)
	for _, v := range node.Captures[:direct] {
		args = append(args, f.holder(v))
	}
	f.b.Emit(ops.OpNewClosure, append(args, f.newPages(node.Captures[direct:], f.holder)...)...)
	f.b.Emit(ops.OpMethod, dst, raw)
	f.b.Release(mark)
}

// at blames the instructions that follow on n.
func (f *function) at(n syntax.Node) { f.atPos(n.Where().Pos) }

func (f *function) atPos(pos syntax.Pos) {
	if pos != f.pos && !f.builtin {
		line, column := f.tree.Position(pos)
		f.pos = pos
		f.b.SetLine(line)
		f.b.SetColumn(column)
	}
}

func (f *function) small(i int) lang.Operand    { return f.b.Const(lang.Small(i)) }
func (f *function) boolean(b bool) lang.Operand { return f.b.Const(lang.Bool(b)) }
func (f *function) undefined() lang.Operand     { return f.b.Const(lang.Nil()) }
func (f *function) absent() lang.Operand        { return f.b.Const(lang.Absent()) }
func (f *function) text(s string) lang.Operand  { return ops.Text(f.b, s) }

// isStrict reports whether the code at hand is strict, which that in a class is within any function.
func (f *function) isStrict() bool { return f.node.Strict || f.classes > 0 }

func (f *function) strict() lang.Operand { return f.boolean(f.isStrict()) }

// throwError does not end the code for the builder, so that it can stand in an expression.
func (f *function) throwError(kind object.Intrinsic, message string) {
	f.perform(ops.OpFail, f.small(int(kind)), f.text(message))
}

func (f *function) number(n float64) lang.Operand { return f.b.Const(object.Number(n)) }

// perform adds an operation for its effect, and drops any result.
func (f *function) perform(op lang.Opcode, operands ...lang.Operand) {
	if ops.Language.Operations.Set.Ops[op].Results == 0 {
		f.b.Emit(op, operands...)
		return
	}
	r := f.b.NewRegister()
	f.b.Emit(op, append([]lang.Operand{r}, operands...)...)
	f.b.Release(r)
}
