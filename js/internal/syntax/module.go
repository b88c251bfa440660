package syntax

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A Module says what a module imports and exports.
type Module struct {
	// Requests are the distinct modules that it names, in the order of the text.
	Requests []Request
	Imports  []Import
	Exports  []Export
	// Stars are the requests of export * without a name.
	Stars []int
	// Self is for the value that stands for the module.
	Self *Variable
}

// A Request names a module. Its attributes are sorted by key.
type Request struct {
	Pos        Pos
	Specifier  string
	Attributes []Attribute
}

// An Attribute is an item of a with clause.
type Attribute struct{ Key, Value string }

// An Import is the export Name of a requested module, or else its Namespace.
type Import struct {
	Pos       Pos
	Request   int
	Name      string
	Namespace bool
	// Variable is nil where the import is only exported again.
	Variable *Variable
}

// An Export gives a Name to a Variable of the module itself, or else to what comes From another.
type Export struct {
	Name     string
	Variable *Variable
	From     *Import
	// local names the variable, until the end of the module tells whether that is an import.
	local *Ident
}

// bytesPerEntry is about what a request, an import or an export takes beyond its tokens.
const bytesPerEntry = 128

// A moduleParser has what the items of a module share.
type moduleParser struct {
	*parser
	*Module
	requests map[string]int
	exported map[string]bool
}

func (p *parser) moduleItems() []Stmt {
	m := moduleParser{p, p.program.Module, map[string]int{}, map[string]bool{}}
	m.Self = p.hidden(p.names.intern(moduleName), 0)
	list := p.nodes.Open()
	for p.tok.kind != tokEOF {
		if s := m.moduleItem(); s != nil {
			p.nodes.Push(s)
		}
	}
	m.resolveExports()
	return p.nodes.Close(list)
}

func (m moduleParser) moduleItem() Stmt {
	if m.accept(tokExport) {
		return m.exportDeclaration()
	}
	if m.tok.kind == tokImport {
		if ahead := m.peek().kind; ahead != tokLeftParen && ahead != tokDot {
			m.next()
			m.importDeclaration()
			return nil
		}
	}
	return m.item()
}

func (m moduleParser) resolveExports() {
	imports := make(map[*Variable]*Import, len(m.Imports))
	for i, entry := range m.Imports {
		imports[entry.Variable] = &m.Imports[i]
	}
	for i := range m.Exports {
		export := &m.Exports[i]
		id := export.local
		if export.local = nil; id == nil {
			continue
		}
		v := m.scope.Lookup(id.Name)
		if v == nil {
			m.fail(id.Pos, "Export '%s' is not defined in module", id.Name.Text)
		}
		if entry, ok := imports[v]; ok {
			export.From = entry
			continue
		}
		export.Variable, v.Exported = v, true
		v.share()
	}
}

func (m moduleParser) importDeclaration() {
	first := len(m.Imports)
	if m.tok.kind != tokString {
		m.importClause()
		m.expectWord(wordFrom)
	}
	request := m.request()
	for i := first; i < len(m.Imports); i++ {
		m.Imports[i].Request = request
	}
}

func (m moduleParser) importClause() {
	if m.tok.kind == tokName {
		if m.importAs(Import{Name: "default"}); !m.accept(tokComma) {
			return
		}
	}
	if m.accept(Times) {
		m.expectWord(wordAs)
		m.importAs(Import{Namespace: true})
		return
	}
	for m.expect(tokLeftBrace); m.more(tokRightBrace); m.separator(tokRightBrace) {
		var name string
		if m.tok.kind == tokName && m.peek().word != wordAs {
			name = m.tok.name.Text
		} else {
			name = m.exportName()
			m.expectWord(wordAs)
		}
		m.importAs(Import{Name: name})
	}
}

func (m moduleParser) importAs(entry Import) {
	id := m.bind(m.identifier(), Imported)
	entry.Pos, entry.Variable = id.Pos, id.Variable
	id.Variable.share()
	m.Imports = append(m.Imports, entry)
	m.countEntry()
}

func (m moduleParser) stringLiteral() string {
	m.require(tokString)
	return m.literal().(*String).Value
}

func (m moduleParser) nameOrString() string {
	if m.tok.kind == tokString {
		return m.stringLiteral()
	}
	return m.propertyName().Text
}

func (m moduleParser) exportName() string {
	pos, name := m.tok.start, m.nameOrString()
	if !utf8.ValidString(name) {
		m.fail(pos, "Invalid module export name: contains unpaired surrogate")
	}
	return name
}

// request parses a specifier, its attributes and the end of the statement.
func (m moduleParser) request() int {
	r := Request{Pos: m.tok.start}
	r.Specifier = m.stringLiteral()
	if m.accept(tokWith) {
		for m.expect(tokLeftBrace); m.more(tokRightBrace); m.separator(tokRightBrace) {
			key := m.nameOrString()
			m.expect(tokColon)
			r.Attributes = append(r.Attributes, Attribute{key, m.stringLiteral()})
		}
	}
	m.semicolon()
	slices.SortFunc(r.Attributes, func(a, b Attribute) int { return strings.Compare(a.Key, b.Key) })
	parts := []string{r.Specifier}
	for i, a := range r.Attributes {
		if i > 0 && a.Key == r.Attributes[i-1].Key {
			m.fail(r.Pos, "Import attributes have the duplicate key '%s'", a.Key)
		}
		parts = append(parts, a.Key, a.Value)
	}
	key := strings.Join(parts, "\xff") // No string has that byte.
	if _, ok := m.requests[key]; !ok {
		m.requests[key] = len(m.Requests)
		m.Requests = append(m.Requests, r)
		m.countEntry()
	}
	return m.requests[key]
}

func (m moduleParser) export(pos Pos, export Export) {
	if m.exported[export.Name] {
		m.fail(pos, "Duplicate export of '%s'", export.Name)
	}
	m.exported[export.Name], m.Exports = true, append(m.Exports, export)
	m.countEntry()
}

// countEntry reports at once, as a list of exports is entered after its last token.
func (m moduleParser) countEntry() {
	m.kept += bytesPerEntry
	m.reportedTree += bytesPerEntry
	m.report(bytesPerEntry)
}

func (m moduleParser) exportDeclaration() Stmt {
	switch pos := m.tok.start; {
	case m.accept(Times):
		m.exportAll(pos)
		return nil
	case m.accept(tokLeftBrace):
		m.exportList()
		return nil
	case m.accept(tokDefault):
		s := m.defaultExport()
		declaredNames(s, func(id *Ident) { m.export(pos, Export{Name: "default", local: id}) })
		return s
	}
	kind, ok := m.declarationAhead(false)
	if ok && kind.IsUsing() || !ok && m.tok.kind != tokFunction && m.tok.kind != tokClass && !m.atAsyncFunction() {
		m.unexpected()
	}
	s := m.item()
	declaredNames(s, func(id *Ident) { m.export(id.Pos, Export{Name: id.Name.Text, local: id}) })
	return s
}

// declaredNames visits the names that a declaration or a pattern binds.
func declaredNames(n Node, visit func(*Ident)) {
	switch n := n.(type) {
	case *Ident:
		visit(n)
	case *FunctionDeclaration:
		visit(&Ident{At: n.At, Name: n.Variable.Name})
	case *Declaration:
		for _, d := range n.List {
			declaredNames(d.Target, visit)
		}
	case *Array:
		for _, element := range n.Elements {
			declaredNames(element, visit)
		}
	case *Object:
		for _, property := range n.Properties {
			declaredNames(property.Value, visit)
		}
	case *Assign:
		declaredNames(n.Target, visit)
	case *Spread:
		declaredNames(n.X, visit)
	}
}

func (m moduleParser) defaultExport() Stmt {
	switch {
	case m.tok.kind == tokFunction || m.atAsyncFunction():
		return m.functionDeclaration(true)
	case m.tok.kind == tokClass:
		return m.classDeclaration(true)
	}
	d := m.declareDefault(m.assignment())
	m.semicolon()
	return d
}

func (p *parser) declareDefault(value Expr) *Declaration {
	setName(value, "default")
	return p.declareWith(&Ident{At: At{Pos: value.Where().Pos}, Name: p.names.intern(defaultName)}, Const, value)
}

func (m moduleParser) exportAll(pos Pos) {
	if !m.acceptWord(wordAs) {
		m.expectWord(wordFrom)
		m.Stars = append(m.Stars, m.request())
		return
	}
	name := m.exportName()
	m.expectWord(wordFrom)
	m.export(pos, Export{Name: name, From: &Import{Pos: pos, Request: m.request(), Namespace: true}})
}

func (m moduleParser) exportList() {
	type specifier struct {
		first     token
		local, as string
	}
	var list []specifier
	for ; m.more(tokRightBrace); m.separator(tokRightBrace) {
		s := specifier{first: m.tok}
		s.local = m.exportName()
		if s.as = s.local; m.acceptWord(wordAs) {
			s.as = m.exportName()
		}
		list = append(list, s)
	}
	if m.acceptWord(wordFrom) {
		request := m.request()
		for _, s := range list {
			m.export(s.first.start, Export{Name: s.as, From: &Import{Pos: s.first.start, Request: request, Name: s.local}})
		}
		return
	}
	for _, s := range list {
		m.export(s.first.start, Export{Name: s.as, local: m.shorthand(s.first)})
	}
	m.semicolon()
}
