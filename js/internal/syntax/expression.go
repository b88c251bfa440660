package syntax

func (p *parser) expression() Expr { return p.sequence(p.assignment()) }

func (p *parser) sequence(first Expr) Expr {
	if p.tok.kind != tokComma {
		return first
	}
	at, list := p.here(), p.nodes.Open()
	p.nodes.Push(first)
	for p.accept(tokComma) {
		p.nodes.Push(p.assignment())
	}
	return &Sequence{at, p.nodes.Close(list)}
}

// enclosed parses an expression and the bracket that closes it.
func (p *parser) enclosed(closing Token) Expr {
	noIn := p.allowIn()
	x := p.expression()
	p.noIn = noIn
	p.expect(closing)
	return x
}

func (p *parser) assignment() Expr {
	outer := p.setAside()
	x := p.assignmentOrPattern()
	p.settle(outer)
	return x
}

// setAside returns the pending fault, and starts afresh.
func (p *parser) setAside() (outer fault) {
	outer, p.pending = p.pending, fault{}
	return outer
}

// settle says that what was read since setAside is no pattern.
func (p *parser) settle(outer fault) {
	if p.pending.message != "" {
		p.fail(p.pending.pos, "%s", p.pending.message)
	}
	p.pending = outer
}

func (p *parser) suspect(pos Pos, message string) {
	if p.pending.message == "" {
		p.pending = fault{pos, message}
	}
}

// assignmentOrPattern leaves a fault pending if the result is a literal that is valid only as a pattern.
func (p *parser) assignmentOrPattern() Expr {
	if p.atYield() {
		return p.yieldExpression()
	}
	p.descend()
	outer := p.setAside()
	x := p.binary(0)
	if p.isTest(x) {
		x = p.conditional(x)
	}
	x = p.assigned(x)
	if p.pending.message == "" || !isPattern(x) {
		p.settle(outer)
	} else if outer.message != "" {
		p.pending = outer
	}
	p.nesting--
	return x
}

// assigned parses the assignment to x, if one follows.
func (p *parser) assigned(x Expr) Expr {
	switch p.tok.kind {
	case Equals:
		if isPattern(x) {
			p.pending = fault{}
		}
		p.assignable(x, false)
		x = p.assignTo(x, Equals)
	case tokCompound:
		p.simpleTarget(x, !p.tok.word.IsLogical())
		x = p.assignTo(x, p.tok.word)
	}
	return x
}

func (p *parser) assignTo(target Expr, op Token) *Assign {
	at := p.step()
	value := p.assignment()
	if op == Equals || op.IsLogical() {
		nameAfter(target, value)
	}
	return p.assigns.Add(Assign{at, op, target, value})
}

func (p *parser) atYield() bool { return p.tok.word == wordYield && p.yield }

func (p *parser) yieldExpression() Expr {
	p.descend()
	y := &Yield{At: p.step()}
	p.lastYield = p.lastEnd
	switch p.tok.kind {
	case tokRightParen, tokRightBracket, tokComma, tokColon, In:
	default:
		if !p.atEnd() {
			y.Delegate = p.accept(Times)
			y.X = p.assignment()
		}
	}
	p.nesting--
	return y
}

// isBareArrow reports whether x is an arrow function, which is no operand without parentheses.
func isBareArrow(x Expr) bool {
	f, ok := x.(*Function)
	return ok && f.Kind == ArrowFunction && !f.Parenthesized
}

// operand returns x, which an operator is about to take.
func (p *parser) operand(x Expr) Expr {
	if isBareArrow(x) {
		p.fail(x.Where().Pos, "Malformed arrow function parameter list")
	}
	return x
}

// isTest reports whether x, which was just read, starts a conditional expression.
func (p *parser) isTest(x Expr) bool { return p.tok.kind == tokQuestion && !isBareArrow(x) }

// conditional parses what follows a test, with all the conditionals that are chained to it.
func (p *parser) conditional(x Expr) (first Expr) {
	for last, links := &first, 1; ; links++ {
		p.checkChain(links)
		at, noIn := p.step(), p.allowIn()
		link := p.conditionals.Add(Conditional{At: at, Test: x, Then: p.assignment()})
		p.noIn = noIn
		p.expect(tokColon)
		if *last, last = link, &link.Else; p.atYield() {
			*last = p.yieldExpression()
			return first
		}
		outer := p.setAside()
		x = p.binary(0)
		more := p.isTest(x)
		if !more {
			*last = p.assigned(x)
		}
		if p.settle(outer); !more {
			return first
		}
	}
}

// binary parses the operators that bind more tightly than limit.
func (p *parser) binary(limit uint8) Expr {
	var x Expr
	if p.tok.kind == tokPrivate && limit < relationalPrecedence && !p.noIn {
		name := p.privateName()
		p.expect(In)
		x = &PrivateIn{name.At, name, p.operand(p.binary(relationalPrecedence))}
	} else {
		x = p.unary()
	}
	for links := 0; ; links++ {
		p.checkChain(links)
		op := p.tok.kind
		level := precedence[op]
		if level <= limit || op == In && p.noIn || isBareArrow(x) {
			return x
		}
		if op == Power {
			p.checkBase(x)
			level--
		}
		p.descend()
		at := p.step()
		y := p.operand(p.binary(level))
		p.nesting--
		if op == Coalesce && (isBareAndOr(x) || isBareAndOr(y)) {
			p.fail(at.Pos, "'??' cannot be mixed with '||' or '&&' without parentheses")
		}
		x = p.binaries.Add(Binary{at, op, x, y})
	}
}

func isBareAndOr(x Expr) bool {
	b, ok := x.(*Binary)
	return ok && !b.Parenthesized && (b.Op == And || b.Op == Or)
}

func (p *parser) checkBase(x Expr) {
	switch x.(type) {
	case *Unary, *Await:
		if !x.Where().Parenthesized {
			p.fail(p.tok.start, "A unary operator before '**' needs parentheses")
		}
	}
}

func (p *parser) unary() Expr {
	switch op := p.tok.kind; op {
	case Not, BitNot, Plus, Minus, Typeof, Void, Delete:
		at, x := p.prefixed()
		if op == Delete {
			p.checkDelete(x)
		}
		return p.unaries.Add(Unary{at, op, x})
	case Increment, Decrement:
		at, x := p.prefixed()
		p.simpleTarget(x, true)
		return &Update{at, op, true, x}
	}
	if p.tok.word == wordAwait && p.await {
		p.lastAwait = p.tok.end
		at, x := p.prefixed()
		return &Await{at, x}
	}
	start, isAwait := p.tok.start, p.tok.word == wordAwait
	x := p.primary()
	if isBareArrow(x) {
		return x
	}
	if isAwait && p.startsOperand() {
		p.fail(start, "await is only valid in async functions and the top level bodies of modules")
	}
	x = p.suffixes(x, true)
	if op := p.tok.kind; (op == Increment || op == Decrement) && !p.tok.newline {
		p.simpleTarget(x, true)
		return &Update{p.step(), op, false, x}
	}
	return x
}

// startsOperand reports whether the token is one that often follows await, and can follow no identifier.
func (p *parser) startsOperand() bool {
	kind := p.tok.kind
	return !p.tok.newline && (kind == tokName && p.tok.word != wordOf || kind == tokNumber || kind == tokString || kind == tokNew || kind == tokThis || kind == tokImport)
}

// prefixed consumes a prefix operator, and parses its operand.
func (p *parser) prefixed() (At, Expr) {
	p.descend()
	at := p.step()
	x := p.operand(p.unary())
	p.nesting--
	return at, x
}

func (p *parser) checkDelete(x Expr) {
	p.countRead(x, -1)
	if chain, ok := x.(*Chain); ok {
		x = chain.X
	}
	switch x := x.(type) {
	case *Ident:
		if p.strict && !x.IsKeyword() {
			p.fail(x.Pos, "Delete of an unqualified identifier in strict mode")
		}
	case *PrivateMember:
		p.fail(x.Pos, "Private fields can not be deleted")
	}
}

// suffixes parses the members, templates and, if allowed, calls that follow x.
func (p *parser) suffixes(x Expr, calls bool) Expr {
	chained := false
	for links := 0; ; links++ {
		p.checkChain(links)
		switch p.tok.kind {
		case tokDot:
			p.next()
			x = p.member(x)
			p.countRead(x, 1)
		case tokLeftBracket:
			at := p.step()
			x = p.indexes.Add(Index{at, x, p.enclosed(tokRightBracket)})
			p.countRead(x, 1)
		case tokLeftParen:
			if !calls {
				return x
			}
			x = p.call(x, p.arguments())
		case tokQuestionDot:
			if !calls {
				p.fail(p.tok.start, "Invalid optional chain from new expression")
			}
			p.countRead(x, -1)
			x, chained = &Optional{p.step(), x}, true
			if p.tok.kind != tokLeftBracket && p.tok.kind != tokLeftParen {
				x = p.member(x)
			}
		case tokBackquote:
			if chained {
				p.fail(p.tok.start, "Invalid tagged template on optional chain")
			}
			p.countRead(x, -1)
			t := p.template(true)
			x = &Call{At: t.At, Callee: x, Args: append([]Expr{&TemplateObject{t.At, t.Parts}}, t.Exprs...)}
		default:
			if chained {
				return &Chain{At{Pos: x.Where().Pos}, x}
			}
			return x
		}
	}
}

func (p *parser) member(object Expr) Expr {
	at := p.here()
	if p.tok.kind == tokPrivate {
		return &PrivateMember{at, object, p.privateName()}
	}
	return p.members.Add(Member{at, object, p.propertyName()})
}

func (p *parser) privateName() *Ident {
	name := p.tok.name
	return p.refer(p.step(), name)
}

func (p *parser) call(callee Expr, args []Expr) *Call {
	p.countRead(callee, -1)
	call := p.calls.Add(Call{At: At{Pos: callee.Where().Pos}, Callee: callee, Args: args})
	if id, ok := callee.(*Ident); ok && id.Name.word == wordEval {
		call.Eval = p.evalSite()
	} else if ok && len(args) == 1 && id.Name.Text == "require" {
		p.noteLoad(id, args[0])
	}
	return call
}

func (p *parser) arguments() []Expr {
	outer := p.setAside()
	args, _ := p.coverList()
	p.settle(outer)
	return args
}

// coverList parses what may be arguments or parameters, with the parentheses.
func (p *parser) coverList() (items []Expr, trailingComma bool) {
	p.expect(tokLeftParen)
	list, noIn := p.nodes.Open(), p.allowIn()
	for p.more(tokRightParen) {
		p.nodes.Push(p.element())
		trailingComma = p.separator(tokRightParen)
	}
	p.noIn = noIn
	return p.nodes.Close(list), trailingComma
}

func (p *parser) element() Expr {
	if p.tok.kind == tokEllipsis {
		return &Spread{p.step(), p.assignmentOrPattern()}
	}
	return p.assignmentOrPattern()
}
