// Package value works on Go values in raw memory, unexported fields included.
//
// [Of] compiles a type once into a [Plan], which compares, copies, hashes,
// encodes and decodes values of that type. Pointers, functions, channels and
// interfaces are opaque: no plan looks behind them. [Plan.With] derives a plan
// that follows one world's rules for the types that hold them.
//
// Every unsafe.Pointer that this package is given must address a live value of
// the plan's type, or as many consecutive values as the call's count says.
package value

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/weft-ecs/weft/internal/entity"
)

type kind uint8

const (
	kindOpaque kind = iota
	kindBool
	kindNumber
	kindString
	kindTime
	kindInterned
	kindArray
	kindStruct
	kindSlice
	kindMap
)

// A Plan is what is known about one type. It never changes once Of returns it.
type Plan struct {
	typ  reflect.Type
	size uintptr
	kind kind
	// size64 is the size on amd64.
	size64 uint64
	// fields lists a struct's fields, without the blank ones.
	fields []field
	// key is the plan of a map's keys.
	key *Plan
	// elem is the plan of what an array, a slice, a map or an Interned holds.
	elem *Plan
	// interner makes values of an Interned type, and zero is what its zero value holds.
	interner interner
	zero     unsafe.Pointer
	// chained is set for an Interned whose value holds another of its type. Its zero value does so too, and so ends a walk.
	// endless is set if no marshaler stands in for that other. It is then copied and hashed, but otherwise opaque.
	chained, endless bool

	// marshals is set if the type has opaque parts and binary marshalling of
	// its own, which then stands in for them.
	marshals bool

	// dense is set if the type has neither pointers nor padding.
	dense bool
	// These are the answers of HasPointers, Comparable, HasEntities, Flat and Opaque.
	pointers, comparable, entities, flat bool
	opaque                               error
	// uncopyable is the answer of Uncopyable, and collections that of HasCollections.
	uncopyable  error
	collections bool
	// marshalsWithin is set if the type or a part of it marshals itself, and recursive if one contains its own type.
	marshalsWithin, recursive bool
	described                 *description

	// base is the plan from Of that With has made this one from, and rule is what With was told of this very type.
	base *Plan
	rule Rule
	// transient is set if a rule leaves a part out, custom if one does that or clones a part,
	// and translates if one replaces the entities in a part.
	transient, custom, translates bool

	// words cover the numbers and bools of a comparable type, and onlyWords is set if it has nothing else to compare.
	words     []Word
	onlyWords bool

	// compiled is set once the fields below it are filled in.
	compiled bool
	// steps cover all that is encoded, and entitySteps the parts that hold entities.
	steps, entitySteps []step
	// verbatim is set if a value's memory is its encoding.
	verbatim bool
}

type field struct {
	name   string
	offset uintptr
	plan   *Plan
}

// marshaler is the pointer to a type with binary marshalling.
type marshaler interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

var (
	// plans maps each reflect.Type to its *Plan.
	plans     sync.Map
	compiling sync.Mutex

	entityType = reflect.TypeFor[entity.ID]()
	timeType   = reflect.TypeFor[time.Time]()
)

// Of returns the plan of t. Goroutines may call it at once.
func Of(t reflect.Type) *Plan {
	if p, ok := plans.Load(t); ok {
		return p.(*Plan)
	}
	compiling.Lock()
	defer compiling.Unlock()
	// A recursive type is a cycle of plans, so each pass ends before the next begins.
	fresh := map[reflect.Type]*Plan{}
	root := link(t, fresh)
	for _, p := range fresh {
		p.chained = p.kind == kindInterned && p.elem.Contains(p)
		p.endless = p.chained && p.holdsItself(func(q *Plan) bool { return HasOwn[marshaler](q.typ) })
	}
	for _, p := range fresh {
		p.marshals = p.marshalsOpaque() || HasOwn[marshaler](p.typ) && p.holdsItself((*Plan).marshalsOpaque)
	}
	for _, p := range fresh {
		p.classify()
	}
	for _, p := range fresh {
		p.compile()
	}
	for _, p := range fresh {
		p.findWords()
	}
	for t, p := range fresh {
		plans.Store(t, p)
	}
	return root
}

// HasPointers reports whether the type holds anything that the collector traces, strings included.
func (p *Plan) HasPointers() bool { return p.pointers }

// Comparable reports whether the type consists of numbers, bools, strings and Interned values alone.
func (p *Plan) Comparable() bool { return p.comparable }

// HasEntities reports whether MapEntities can find an entity in a value of the type.
func (p *Plan) HasEntities() bool { return p.entities }

// Flat reports whether assignment copies a value fully. Strings, times and
// Interned values cannot change, so sharing their memory counts as a copy.
func (p *Plan) Flat() bool { return p.flat }

// Opaque returns an error that names the type's first pointer, function, channel
// or interface, or nil. Those inside a type with its own binary marshalling do not count.
func (p *Plan) Opaque() error { return p.opaque }

// Uncopyable is Opaque without the parts that a rule covers.
func (p *Plan) Uncopyable() error { return p.uncopyable }

// HasCollections reports whether the type holds a slice or a map, which assignment shares.
func (p *Plan) HasCollections() bool { return p.collections }

// link makes the plans of t and its parts, with only their structure filled in.
func link(t reflect.Type, fresh map[reflect.Type]*Plan) *Plan {
	if p, ok := plans.Load(t); ok {
		return p.(*Plan)
	}
	if p := fresh[t]; p != nil {
		return p
	}
	p := &Plan{typ: t, size: t.Size()}
	fresh[t] = p
	switch k := t.Kind(); {
	case k == reflect.Bool:
		p.kind = kindBool
	case isNumber(k):
		p.kind = kindNumber
	case k == reflect.String:
		p.kind = kindString
	case k == reflect.Array:
		p.kind, p.elem = kindArray, link(t.Elem(), fresh)
	case k == reflect.Slice:
		p.kind, p.elem = kindSlice, link(t.Elem(), fresh)
	case k == reflect.Map:
		p.kind, p.key, p.elem = kindMap, link(t.Key(), fresh), link(t.Elem(), fresh)
	case k != reflect.Struct:
		p.kind = kindOpaque
	case t.ConvertibleTo(timeType):
		p.kind = kindTime
	case t.PkgPath() == reflect.TypeFor[Plan]().PkgPath() && strings.HasPrefix(t.Name(), "Interned["):
		p.kind, p.interner = kindInterned, reflect.Zero(t).Interface().(interner)
		p.elem = link(p.interner.heldType(), fresh)
		p.zero = p.elem.alloc()
	default:
		p.kind = kindStruct
		for f := range t.Fields() {
			if f.Name != "_" {
				p.fields = append(p.fields, field{f.Name, f.Offset, link(f.Type, fresh)})
			}
		}
	}
	return p
}

func isNumber(k reflect.Kind) bool { return k >= reflect.Int && k <= reflect.Complex128 }

// unwrapped returns the plan of the only field of a struct that wraps an entity
// id or an Interned, and otherwise p. The wrapper's field has no public name,
// so it must appear in no path and no save.
func (p *Plan) unwrapped() *Plan {
	if len(p.fields) == 1 && p.fields[0].offset == 0 && !p.marshals {
		if inner := p.fields[0].plan; inner.typ == entityType || inner.kind == kindInterned {
			return inner
		}
	}
	return p
}

// parts returns the plans directly inside p, each named by its step in a path.
func (p *Plan) parts() []field {
	switch p.kind {
	case kindStruct:
		if inner := p.unwrapped(); inner != p {
			return []field{{plan: inner}}
		}
		parts := make([]field, len(p.fields))
		for i, f := range p.fields {
			parts[i] = field{name: "." + f.name, plan: f.plan}
		}
		return parts
	case kindMap:
		return []field{{name: "[key]", plan: p.key}, {name: "[]", plan: p.elem}}
	case kindInterned:
		return []field{{plan: p.elem}}
	case kindSlice, kindArray:
		if p.size > 0 {
			return []field{{name: "[]", plan: p.elem}}
		}
	}
	return nil
}

// opaquePart returns the first opaque part of p, named by its path, or nil.
// If ruled is set, it passes over the parts that have a rule.
func (p *Plan) opaquePart(seen map[*Plan]bool, ruled bool) *field {
	if ruled && p.rule.decides() {
		return nil
	}
	if p.kind == kindOpaque || !ruled && p.endless {
		return &field{plan: p}
	}
	seen[p] = true
	for _, part := range p.parts() {
		if seen[part.plan] || HasOwn[marshaler](part.plan.typ) {
			continue
		}
		if found := part.plan.opaquePart(seen, ruled); found != nil {
			found.name = part.name + found.name
			return found
		}
	}
	return nil
}

// marshalsOpaque reports whether the type has both opaque parts and binary marshalling.
func (p *Plan) marshalsOpaque() bool {
	return HasOwn[marshaler](p.typ) && p.opaquePart(map[*Plan]bool{}, false) != nil
}

// holdsItself reports whether each value of p holds another, which only an Interned makes possible.
// It does not look into the parts for which stop is true.
func (p *Plan) holdsItself(stop func(*Plan) bool) bool {
	seen := map[*Plan]bool{}
	var leadsBack func(part field) bool
	leadsBack = func(part field) bool {
		q := part.plan
		if seen[q] || q.kind == kindSlice || q.kind == kindMap {
			return false
		}
		seen[q] = true
		return q == p || !stop(q) && slices.ContainsFunc(q.parts(), leadsBack)
	}
	return slices.ContainsFunc(p.parts(), leadsBack)
}

// reaches reports whether match holds for p or for a part of it at any depth.
func (p *Plan) reaches(match func(*Plan) bool, seen map[*Plan]bool) bool {
	seen[p] = true
	if match(p) {
		return true
	}
	for _, part := range p.parts() {
		if !seen[part.plan] && part.plan.reaches(match, seen) {
			return true
		}
	}
	return false
}

func (p *Plan) classify() {
	p.pointers = traced(p.typ)
	p.size64, _ = layout64(p.typ)
	p.entities = p.reaches(func(q *Plan) bool { return q.typ == entityType || q.rule.MapEntities != nil }, map[*Plan]bool{})
	p.flat = !p.reaches(func(q *Plan) bool {
		return q.kind == kindSlice || q.kind == kindMap || q.kind == kindOpaque || q.rule.Transient
	}, map[*Plan]bool{})
	p.collections = p.reaches(func(q *Plan) bool { return q.kind == kindSlice || q.kind == kindMap }, map[*Plan]bool{})
	p.marshalsWithin = p.reaches(func(q *Plan) bool { return q.marshals }, map[*Plan]bool{})
	p.recursive = p.collections && p.hasCycle(map[*Plan]bool{})
	p.opaque, p.uncopyable = p.opaqueError(false), p.opaqueError(true)
	p.described = new(description)
}

// hasCycle reports whether p or a part of it contains its own type. Open says of each plan met so far whether it leads to p.
func (p *Plan) hasCycle(open map[*Plan]bool) bool {
	if leadsHere, met := open[p]; met {
		return leadsHere
	}
	open[p] = true
	found := slices.ContainsFunc(p.parts(), func(part field) bool { return part.plan.hasCycle(open) })
	open[p] = false
	return found
}

func (p *Plan) opaqueError(ruled bool) error {
	part := p.opaquePart(map[*Plan]bool{}, ruled)
	if part == nil || p.marshals {
		return nil
	}
	if part.plan.endless {
		return fmt.Errorf("%v%s is a shared %v, which holds another without end", p.typ, part.name, part.plan.elem.typ)
	}
	return fmt.Errorf("%v%s is %s (%v)", p.typ, part.name, opaqueNoun(part.plan.typ), part.plan.typ)
}

func opaqueNoun(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Func:
		return "a function"
	case reflect.Chan:
		return "a channel"
	case reflect.Interface:
		return "an interface"
	default:
		return "a pointer"
	}
}

// traced reports whether the collector looks into t. Blank fields count.
func traced(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() > 0 && traced(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if traced(f.Type) {
				return true
			}
		}
		return false
	default:
		return t.Kind() != reflect.Bool && !isNumber(t.Kind())
	}
}
