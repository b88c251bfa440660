package compile

import (
	"fmt"
	"strings"
	"sync"

	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/js/internal/syntax"
	"github.com/porcini-vm/porcini/lang"
)

// Builtin compiles one function declaration of the library, and calls it name. That is strict code without
// globals. It is a constructor only if it uses new.target, and then gets a new object only if it uses this.
// A free name in it starts with a dollar sign:
//
//   - $call(f, thisValue, ...args) calls f, and $switch(fiber, value) continues a fiber.
//   - $apply(raw, pack) calls a raw function with this and the arguments in a pack. $again(thisValue) is a tail call of the running one.
//   - $absent is the value of a hole, and $callee the running function as the framework calls it.
//   - $pack has the arguments for the rest parameter, as a pack. It can be spread as the last argument of a call, as can $PackOf(list).
//   - $argumentCount is the number of arguments.
//   - $Name(args...), with a capital, is that operation. A branch yields a boolean, and a literal is a constant.
//   - Any other $name is the helper of that name.
func Builtin(name, source string) (*lang.Root, error) {
	p, err := parse(name, Options{Strict: true}, func(o syntax.Options) (*syntax.Program, error) {
		o.Fold = false // It runs at once.
		return syntax.ParseScript(source, o)
	})
	if err != nil {
		return nil, err
	}
	p.builtin = true
	node := p.tree.Functions[1]
	node.Name = name
	return p.compile(node)
}

const argumentCount = "$argumentCount"

func (f *function) failf(at syntax.Node, format string, args ...any) {
	if f.err == nil {
		line, _ := f.tree.Position(at.Where().Pos)
		f.err = fmt.Errorf("%s:%d: %s", f.tree.Name, line, fmt.Sprintf(format, args...))
	}
}

// intrinsic returns the value of a free name.
func (f *function) intrinsic(id *syntax.Ident) lang.Operand {
	switch name := id.Name.Text; {
	case name == "$absent":
		return f.absent()
	case name == "$callee":
		return lang.Callee
	case name == "$pack" && f.node.HasRest():
		return f.restPack()
	case name == argumentCount:
		r := f.b.NewRegister()
		f.b.Emit(ops.OpArrayOf, r, f.b.Rest())
		f.b.Emit(ops.OpGetProp, r, r, f.b.String("length"))
		return r
	case name[0] == '$' && object.Helper(name[1:]) != nil:
		return f.helper(name[1:])
	}
	f.failf(id, "%s is no variable and no helper", id.Name.Text)
	return f.undefined()
}

func (f *function) restPack() lang.Operand {
	if f.skippedArguments() == 0 {
		return f.b.Rest()
	}
	r := f.restArray()
	f.b.Emit(ops.OpPackOf, r, r)
	return r
}

// freeName returns the name that x is, if the library's code does not declare it.
func (f *function) freeName(x syntax.Expr) string {
	if id, ok := x.(*syntax.Ident); ok && f.builtin && id.Variable == nil {
		return id.Name.Text
	}
	return ""
}

// symbolName returns the key of the well-known symbol that x is, as in $symbolIterator.
func (f *function) symbolName(x syntax.Expr) (string, bool) {
	name, ok := strings.CutPrefix(f.freeName(x), "$symbol")
	for n := object.SymbolAsyncDispose; ok && n <= object.SymbolUnscopables; n++ {
		if strings.EqualFold(n.Text()[len(object.WellKnown):], name) {
			return n.Text(), true
		}
	}
	return "", false
}

func (f *function) isPack(spread syntax.Expr) bool {
	x := spread.(*syntax.Spread).X
	if call, ok := x.(*syntax.Call); ok {
		return f.freeName(call.Callee) == "$PackOf"
	}
	return f.freeName(x) == "$pack"
}

func isOperation(name string) bool {
	return len(name) > 1 && name[0] == '$' && 'A' <= name[1] && name[1] <= 'Z'
}

func (f *function) isSpecialCall(x syntax.Expr) bool {
	call, ok := x.(*syntax.Call)
	if !ok {
		return false
	}
	name := f.freeName(call.Callee)
	return name == "$call" || name == "$switch" || name == "$apply" || name == "$again" || isOperation(name)
}

var opcodes = sync.OnceValue(func() map[string]lang.Opcode {
	byName, set := map[string]lang.Opcode{}, ops.Language.Operations.Set.Ops
	for i := len(set) - 1; i >= 0; i-- { // A variant follows the operation that has its name.
		if !set[i].Inline {
			byName[set[i].Name] = lang.Opcode(i)
		}
	}
	return byName
})

func (f *function) specialCall(dst lang.Operand, x *syntax.Call) {
	switch name := f.freeName(x.Callee); {
	case isOperation(name):
		if opcode, ok := opcodes()[name[1:]]; !ok {
			f.failf(x, "there is no operation %s", name[1:])
		} else if ops.Language.Operations.Set.Ops[opcode].Branch {
			f.truth(dst, func(otherwise lang.Label) { f.branchOperation(x, false, otherwise) })
		} else {
			f.operation(dst, opcode, x)
		}
	case name == "$again" && len(x.Args) == 1:
		f.b.Call(lang.TailCall, dst, lang.Callee, f.operand(x.Args[0]))
	case len(x.Args) < 2:
		f.failf(x, "%s takes two arguments or more", name)
	case name == "$apply":
		f.b.Call(lang.SpreadLast, dst, f.held(x.Args[0], !mayAssign(x.Args[1])), f.operand(x.Args[1]))
	case name == "$switch":
		f.b.Switch(dst, f.held(x.Args[0], !mayAssign(x.Args[1])), f.operand(x.Args[1]))
	default:
		stable := !mayAssign(x.Args[1:]...)
		f.call(dst, &syntax.Call{At: x.At, Callee: x.Args[0], Args: x.Args[2:]}, f.held(x.Args[0], stable), f.held(x.Args[1], stable))
	}
}

// operands returns the results and the operands of an operation. The first result goes to dst, if that is a register.
func (f *function) operands(dst lang.Operand, opcode lang.Opcode, x *syntax.Call) []lang.Operand {
	op, start := &ops.Language.Operations.Set.Ops[opcode], len(f.pending)
	for i := range op.Results {
		if i > 0 || dst == none {
			dst = f.b.NewRegister()
		}
		f.push(dst)
	}
	f.list(x.Args)
	args := f.pop(start)
	for i, arg := range x.Args {
		if s, ok := arg.(*syntax.String); ok && op.IsStatic(i) {
			args[op.Results+i] = f.b.String(s.Value)
		}
	}
	return args
}

func (f *function) operation(dst lang.Operand, opcode lang.Opcode, x *syntax.Call) {
	f.b.Emit(opcode, f.operands(dst, opcode, x)...)
	if ops.Language.Operations.Set.Ops[opcode].Results == 0 {
		f.b.Move(dst, f.undefined())
	}
}

// branchOperation is branch, if x is an operation that yields a condition.
func (f *function) branchOperation(x *syntax.Call, on bool, target lang.Label) bool {
	name, _ := strings.CutPrefix(f.freeName(x.Callee), "$")
	opcode, ok := opcodes()[name]
	if ok = ok && name != "" && ops.Language.Operations.Set.Ops[opcode].Branch; ok {
		f.b.Branch(opcode, on, target, f.operands(none, opcode, x)...)
	}
	return ok
}
