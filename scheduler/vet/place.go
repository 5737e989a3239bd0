package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A place is memory that an expression names: part of a Go variable or of what that refers to, or part of the world.
// A nil place is unknown.
type place struct {
	variable *types.Var
	owner    *frame   // owner is the frame of the variable.
	path     []string // path leads from the variable, through fields, indexes and indirection.
	own      bool     // own says that an index that may differ from job to job leads here.

	loan *loan // loan is set for the world's memory.

	// The rest is what is known of the value that the place holds.
	pointee  *place // The value points to pointee, or is a slice of it.
	original *place // The value is a copy of the one at original.
}

// A path has these steps, besides the names of fields and constant indexes.
const (
	indirection = "*"
	anyIndex    = "[]"
)

func isIndex(step string) bool { return strings.HasPrefix(step, "[") }

// A loan is a value of the world that a system has been handed.
type loan struct {
	typ      types.Type
	frame    *frame // frame is where it was handed out.
	writable bool
	copied   bool   // copied says that only its slices and maps are the world's.
	query    *tool  // query is set for a term.
	term     term   // term belongs to query.
	what     string // what names it, if it is neither a term nor a copy.
}

// child returns a part of p.
func (p *place) child(step string) *place {
	if p == nil {
		return nil
	}
	return &place{
		variable: p.variable, owner: p.owner, path: append(slices.Clip(p.path), step), own: p.own,
		loan: p.loan, original: p.original.child(step),
	}
}

// owned returns p as a place that may differ from job to job.
func (p *place) owned() *place {
	own := *p
	own.own = true
	return &own
}

// target returns the memory that the pointer, slice or map in p refers to.
func (w *walker) target(p *place, t types.Type) *place {
	switch {
	case p == nil:
		return nil
	case p.pointee != nil:
		return p.pointee
	case p.original != nil && !w.detached[p.variable]:
		return w.target(p.original, t)
	case p.loan != nil && is[*types.Pointer](t):
		return nil // The world does not own what a component points to.
	}
	target := p.child(indirection)
	target.original = nil
	return target
}

const maxNesting = 64

// placeOf returns the place of an expression. One that is not addressable gets a place that only knows its value.
func (w *walker) placeOf(v value) *place {
	if w.placing > maxNesting { // A function that only calls itself has no first argument.
		return nil
	}
	w.placing++
	defer func() { w.placing-- }()
	switch e := ast.Unparen(v.expr).(type) {
	case *ast.Ident:
		return w.variablePlace(w.variable(e), v.frame)
	case *ast.SelectorExpr:
		return w.fieldPlace(e, v.frame)
	case *ast.StarExpr:
		return w.targetOf(v.with(e.X))
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return pointingTo(w.placeOf(v.with(e.X)))
		}
	case *ast.IndexExpr:
		return w.elementPlace(v.with(e.X), v.with(e.Index))
	case *ast.SliceExpr:
		whole := w.contentsOf(v.with(e.X))
		if whole != nil && (e.Low != nil && !w.uniform(v.with(e.Low)) || e.High != nil && !w.uniform(v.with(e.High))) {
			whole = whole.owned()
		}
		if whole != nil && e.Low != nil { // Indexes into it are not those into the whole.
			whole = whole.child(w.privateIndex(e))
		}
		return pointingTo(whole)
	case *ast.CallExpr:
		return w.resultPlace(e, v)
	}
	return nil
}

func pointingTo(p *place) *place {
	if p == nil {
		return nil
	}
	return &place{pointee: p}
}

func copyOf(p *place) *place {
	if p == nil {
		return nil
	}
	return &place{original: p}
}

func (w *walker) targetOf(v value) *place { return w.target(w.placeOf(v), w.typeOf(v)) }

// contentsOf returns the place of the elements of an array, a slice or a map.
func (w *walker) contentsOf(v value) *place {
	if t := w.typeOf(v); !refers(t) {
		if is[*types.Array](t) {
			return w.placeOf(v)
		}
		return nil
	}
	return w.targetOf(v)
}

func (w *walker) variablePlace(v *types.Var, f *frame) *place {
	if v == nil || v.IsField() {
		return nil
	}
	owner := w.owner(v, f)
	if levelOf(owner) == inSetup && w.entered[w.homes[v]] {
		return nil // It belongs to a call in this job that is out of sight.
	}
	p := &place{variable: v, owner: owner}
	if !holdsReferences(v.Type()) && !is[*types.Interface](v.Type()) {
		return p
	}
	switch settings := w.settings[v]; {
	case w.params[v] && owner != nil && len(settings) == 0:
		p.pointee = owner.lent[v]
		if owner.method != nil && v == owner.signature.Recv() {
			p.original = w.receiverPlace(owner.receiver, owner.method)
		} else if arg, ok := owner.args[v]; ok {
			p.original = w.placeOf(arg)
		}
	case w.params[v] || len(settings) != 1:
	case settings[0].kind == declared:
		p.original = w.placeOf(value{settings[0].expr, settings[0].result, owner})
	case settings[0].kind == ranged && settings[0].result == 1:
		p.original = w.contentsOf(value{expr: settings[0].expr, frame: owner}).child(anyIndex)
	}
	return p
}

// receiverPlace returns a place that holds a method's receiver.
func (w *walker) receiverPlace(receiver value, method *types.Selection) *place {
	steps := method.Index()
	p, t := w.descend(w.placeOf(receiver), w.typeOf(receiver), steps[:len(steps)-1])
	switch has, wants := is[*types.Pointer](t), is[*types.Pointer](method.Obj().(*types.Func).Signature().Recv().Type()); {
	case wants && !has:
		return pointingTo(p)
	case has && !wants:
		return w.target(p, t)
	}
	return p
}

func (w *walker) fieldPlace(e *ast.SelectorExpr, f *frame) *place {
	selection := w.info.Selections[e]
	if selection == nil {
		return w.variablePlace(w.variable(e), nil) // It belongs to another package.
	}
	if selection.Kind() != types.FieldVal {
		return nil
	}
	whole := value{expr: e.X, frame: f}
	p, t := w.descend(w.placeOf(whole), w.typeOf(whole), selection.Index())
	if p != nil && p.variable != nil && levelOf(p.owner) == inSetup && refers(t) {
		// Two structs may have been given the same pointer.
		if element, ok := w.element(whole.with(e)); ok {
			if original := w.placeOf(element); original != nil {
				p.original = original
			}
		}
	}
	return p
}

// descend selects a field of a field and so on, by their numbers.
func (w *walker) descend(p *place, t types.Type, fields []int) (*place, types.Type) {
	for _, i := range fields {
		if is[*types.Pointer](t) {
			p, t = w.target(p, t), t.Underlying().(*types.Pointer).Elem()
		}
		if !is[*types.Struct](t) {
			return nil, t
		}
		field := t.Underlying().(*types.Struct).Field(i)
		p, t = p.child(field.Name()), field.Type()
	}
	return p, t
}

func (w *walker) elementPlace(whole, index value) *place {
	contents := w.contentsOf(whole)
	if contents == nil {
		return nil
	}
	step := anyIndex
	uniform := w.uniform(index)
	if c := w.constant(index); c != nil {
		step = "[" + c.ExactString() + "]"
	} else if uniform && !w.isRangeKey(index) {
		step = w.privateIndex(index.expr)
	}
	element := contents.child(step)
	element.own = element.own || !uniform
	if !is[*types.Map](w.typeOf(whole)) {
		return element
	}
	// All keys share the map, though not what their values point to.
	slot := contents.child(anyIndex)
	slot.original = element
	return slot
}

// privateIndex returns a step for an unknown index that may have been set aside for this system.
func (w *walker) privateIndex(at ast.Node) string { return fmt.Sprintf("[%d %p]", at.Pos(), w.sys) }

// uniform reports whether an index is certainly the same in all jobs, or all pieces.
func (w *walker) uniform(index value) bool {
	if w.constant(index) != nil {
		return true
	}
	index = w.origin(index)
	v := w.variable(index.expr)
	if _, plain := index.expr.(*ast.Ident); !plain || v == nil {
		return false
	}
	owner := w.owner(v, index.frame)
	if levelOf(owner) < w.level {
		return true
	}
	if !w.isRangeKey(index) {
		return false
	}
	over := value{expr: w.settings[v][0].expr, frame: owner}
	if t := w.typeOf(over); is[*types.Basic](t) {
		return w.constant(over) != nil
	}
	contents := w.contentsOf(over)
	return contents != nil && contents.variable != nil && !contents.own && levelOf(contents.owner) == inSetup
}

func (w *walker) isRangeKey(v value) bool {
	v = w.origin(v)
	variable := w.variable(v.expr)
	settings := w.settings[variable]
	return len(settings) == 1 && settings[0].kind == ranged && settings[0].result == 0 && levelOf(w.owner(variable, v.frame)) > inSetup
}

// resultPlace returns a place that holds the result of a call.
func (w *walker) resultPlace(call *ast.CallExpr, v value) *place {
	name := w.callName(call)
	if w.info.Types[call.Fun].IsType() || name == "systems/vector.View.Of" {
		return copyOf(w.placeOf(v.with(call.Args[0])))
	}
	if p := w.lentResult(call, name, v); p != nil {
		return p
	}
	if results, ok := w.sources(v); ok && len(results) == 1 && holdsReferences(w.typeOf(v)) {
		return copyOf(w.placeOf(results[0]))
	}
	return nil
}
