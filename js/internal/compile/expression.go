package compile

import (
	"math"
	"math/big"

	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/js/internal/syntax"
	"github.com/porcini-vm/porcini/lang"
)

// globalConstant returns the value of a global that nothing can change or hide.
func globalConstant(name string) (lang.Value, bool) {
	switch name {
	case "undefined":
		return lang.Nil(), true
	case "NaN":
		return object.Number(math.NaN()), true
	case "Infinity":
		return object.Number(math.Inf(1)), true
	}
	return lang.Nil(), false
}

// immediate returns the value of x, if that is a constant and no object on the heap.
func immediate(x syntax.Expr) (lang.Value, bool) {
	if n, ok := number(x); ok {
		return object.Number(n), true
	}
	switch x := x.(type) {
	case *syntax.Keyword:
		if x.Token == syntax.Null {
			return lang.Null(), true
		}
		return lang.Bool(x.Token == syntax.True), true
	case *syntax.Ident:
		if x.Variable == nil && x.Dynamic == nil {
			return globalConstant(x.Name.Text)
		}
	case *syntax.Unary:
		if n, ok := number(x.X); ok && x.Op == syntax.Void {
			return lang.Nil(), true
		} else if ok && x.Op == syntax.Not {
			return lang.Bool(n == 0), true
		}
	}
	return lang.Nil(), false
}

func number(x syntax.Expr) (float64, bool) {
	sign := 1.0
	if minus, ok := x.(*syntax.Unary); ok && minus.Op == syntax.Minus {
		x, sign = minus.X, -1
	}
	if n, ok := x.(*syntax.Number); ok {
		return sign * n.Value, true
	}
	return 0, false
}

// constant returns x as a constant operand, or none.
func (f *function) constant(x syntax.Expr) lang.Operand {
	switch x := x.(type) {
	case *syntax.String:
		return f.text(x.Value)
	case *syntax.BigInt:
		return f.bigInt(x)
	case *syntax.TemplateObject:
		return f.templateObject(x)
	}
	if value, ok := immediate(x); ok {
		return f.b.Const(value)
	}
	return none
}

// maxBigIntDigits keeps the conversion of a literal, which cannot be interrupted, short.
const maxBigIntDigits = 1 << 18

func (f *function) bigInt(x *syntax.BigInt) lang.Operand {
	n := new(big.Int)
	if len(x.Digits) > maxBigIntDigits {
		f.throwError(object.RangeError, "Maximum BigInt size exceeded")
	} else {
		n.SetString(x.Digits, 0)
	}
	return ops.BigInt(f.b, n)
}

// operand evaluates x, and returns a constant, a variable's register or a new one. The caller releases registers.
func (f *function) operand(x syntax.Expr) lang.Operand { return f.operandIn(none, x) }

// operandIn is operand that uses scratch, if it needs a register and that is one.
func (f *function) operandIn(scratch lang.Operand, x syntax.Expr) lang.Operand {
	switch x := x.(type) {
	case *syntax.Ident:
		if x.Dynamic == nil {
			return f.readVariable(x, scratch, false)
		}
	case *syntax.Assign:
		return f.assign(x)
	case *syntax.Update:
		return f.update(x, true)
	}
	if c := f.constant(x); c != none {
		return c
	}
	if scratch == none {
		scratch = f.b.NewRegister()
	}
	f.into(scratch, x)
	return scratch
}

// held is operand for a value that is used later. Unless stable, variables may change by then.
func (f *function) held(x syntax.Expr, stable bool) lang.Operand {
	value := f.operand(x)
	if id, ok := x.(*syntax.Ident); ok && id.Variable != nil && !id.Variable.Reassigned {
		return value
	}
	return f.hold(value, stable)
}

func (f *function) hold(value lang.Operand, stable bool) lang.Operand {
	if stable || !f.isBound(value) {
		return value
	}
	r := f.b.NewRegister()
	f.b.Move(r, value)
	return r
}

// maxInspected bounds the nodes that the compiler looks at to decide something about an expression.
const maxInspected = 32

// mayAssign reports whether evaluating one of xs might change a variable that is in a register.
func mayAssign(xs ...syntax.Expr) bool {
	budget := maxInspected
	return !onlyReads(&budget, xs...)
}

func onlyReads(budget *int, xs ...syntax.Expr) bool {
	for _, x := range xs {
		if *budget--; *budget < 0 || !nodeOnlyReads(budget, x) {
			return false
		}
	}
	return true
}

func nodeOnlyReads(budget *int, x syntax.Expr) bool {
	switch x := x.(type) {
	case nil, *syntax.Ident, *syntax.Number, *syntax.String, *syntax.Keyword, *syntax.BigInt, *syntax.RegExp, *syntax.Function:
		return true
	case *syntax.Member:
		return onlyReads(budget, x.Object)
	case *syntax.PrivateMember:
		return onlyReads(budget, x.Object)
	case *syntax.Index:
		return onlyReads(budget, x.Object, x.Key)
	case *syntax.Unary:
		return onlyReads(budget, x.X)
	case *syntax.Binary:
		return onlyReads(budget, x.X, x.Y)
	case *syntax.Conditional:
		return onlyReads(budget, x.Test, x.Then, x.Else)
	case *syntax.Call:
		return onlyReads(budget, x.Callee) && onlyReads(budget, x.Args...)
	case *syntax.New:
		return onlyReads(budget, x.Callee) && onlyReads(budget, x.Args...)
	case *syntax.Array:
		return onlyReads(budget, x.Elements...)
	}
	return false
}

// list evaluates xs onto the stack of pending operands.
func (f *function) list(xs []syntax.Expr) {
	lastAssigning := len(xs) - 1
	for lastAssigning > 0 && !mayAssign(xs[lastAssigning]) {
		lastAssigning--
	}
	for i, x := range xs {
		if x == nil {
			f.push(f.absent())
		} else {
			f.push(f.held(x, i >= lastAssigning))
		}
	}
}

func (f *function) push(operands ...lang.Operand) { f.pending = append(f.pending, operands...) }

// pop returns the pending operands from start on, which are valid until the next push.
func (f *function) pop(start int) []lang.Operand {
	operands := f.pending[start:]
	f.pending = f.pending[:start]
	return operands
}

// effect evaluates x and drops its value.
func (f *function) effect(x syntax.Expr) {
	mark := f.b.Mark()
	switch x := x.(type) {
	case *syntax.Update:
		f.update(x, false)
	case *syntax.Sequence:
		for _, item := range x.List {
			f.effect(item)
		}
	case *syntax.Binary:
		if x.Op != syntax.And && x.Op != syntax.Or {
			f.operand(x)
			break
		}
		done := f.b.NewLabel()
		f.branch(x.X, x.Op == syntax.Or, done)
		f.effect(x.Y)
		f.b.Bind(done)
	default:
		f.operand(x)
	}
	f.b.Release(mark)
}

// into evaluates x into dst. If that is a variable's register, it is written only in the last step.
func (f *function) into(dst lang.Operand, x syntax.Expr) {
	mark := f.b.Mark()
	if c := f.constant(x); c != none {
		f.b.Move(dst, c)
	} else {
		f.compute(dst, x)
	}
	f.b.Release(mark)
}

func (f *function) compute(dst lang.Operand, x syntax.Expr) {
	switch x := x.(type) {
	case *syntax.Ident:
		f.getName(dst, x, f.reference(x, true).base, false)
	case *syntax.Member, *syntax.Index, *syntax.PrivateMember, *syntax.Call, *syntax.Optional:
		f.links(dst, x, none)
	case *syntax.SuperMember:
		f.get(dst, f.reference(x, true))
	case *syntax.Chain:
		f.chain(dst, f.undefined(), func(r lang.Operand) { f.links(r, x.X, none) })
	case *syntax.Binary:
		f.binary(dst, x)
	case *syntax.PrivateIn:
		f.truth(dst, func(otherwise lang.Label) { f.branch(x, false, otherwise) })
	case *syntax.Unary:
		f.unary(dst, x)
	case *syntax.Assign, *syntax.Update:
		f.b.Move(dst, f.operand(x))
	case *syntax.Conditional:
		done := f.b.NewLabel()
		f.into(dst, f.choices(x, func(then syntax.Expr) {
			f.into(dst, then)
			f.jump(done)
		}))
		f.b.Bind(done)
	case *syntax.Sequence:
		last := len(x.List) - 1
		f.effect(&syntax.Sequence{List: x.List[:last]})
		f.into(dst, x.List[last])
	case *syntax.Function:
		f.closure(dst, x)
	case *syntax.Class:
		f.class(dst, x, none)
	case *syntax.Array:
		f.array(dst, x.Elements)
	case *syntax.Object:
		f.object(dst, x)
	case *syntax.Data:
		f.callHelper(dst, "parseData", f.b.String(x.JSON))
		f.size += len(x.JSON)
	case *syntax.Template:
		f.template(dst, x)
	case *syntax.RegExp:
		f.regExp(dst, x)
	case *syntax.New:
		f.construct(dst, x)
	case *syntax.SuperCall:
		f.superCall(dst, x)
	case *syntax.Await:
		value := f.operand(x.X)
		f.at(x)
		f.await(dst, value)
	case *syntax.Yield:
		f.yield(dst, x)
	case *syntax.ImportCall:
		f.importCall(dst, x)
	case *syntax.ImportMeta:
		f.callHelper(dst, "importMeta", f.operand(x.Module))
	}
}

func (f *function) await(dst, value lang.Operand) {
	f.awaits = true
	f.callHelper(dst, "await_", value)
}

func (f *function) yield(dst lang.Operand, x *syntax.Yield) {
	r, value, resumed := f.work(dst), f.undefined(), f.b.NewLabel()
	if x.X != nil {
		value = f.operandIn(r, x.X)
	}
	helpers := [2]string{"yield_", "delegate"}
	if f.node.Async {
		helpers = [2]string{"asyncYield", "asyncDelegate"}
	}
	if f.at(x); x.Delegate {
		f.callHelper(r, helpers[1], value)
	} else {
		f.callHelper(r, helpers[0], value)
	}
	f.b.Branch(ops.OpIsAbsent, false, resumed, r)
	f.callHelper(r, "returned")
	f.returnValue(r)
	f.b.Bind(resumed)
	f.b.Move(dst, r)
}

func (f *function) importCall(dst lang.Operand, x *syntax.ImportCall) {
	specifier, options := f.held(x.Specifier, !mayAssign(x.Options)), f.undefined()
	if x.Options != nil {
		options = f.operand(x.Options)
	}
	f.at(x)
	line, column := f.tree.Position(x.Pos)
	f.callHelper(dst, "importDynamic", f.text(f.referrer), f.small(line), f.small(column), specifier, options)
}
