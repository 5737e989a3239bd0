package ecs

import (
	"fmt"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/structure"
)

// TypeTerm is a [Term] of a [Type], and like that an [Access].
type TypeTerm struct{ term }

// Read is [Read].
func (t Type) Read() TypeTerm { return TypeTerm{core.NewTerm(structure.RefTo(t.entry()), false)} }

// Write is [Write].
func (t Type) Write() TypeTerm { return TypeTerm{core.NewTerm(structure.RefTo(t.entry()), true)} }

// Optional is [Optional]. The term's [Column] is empty where entities lack it.
func (t TypeTerm) Optional() TypeTerm { return TypeTerm{core.OptionalTerm(t.term)} }

func (t Type) filter(kind core.FilterKind) Filter {
	return Filter{core.NewFilter(kind, structure.RefTo(t.entry()))}
}

// With is [With]. Like the other filters of a type, it serves any query.
func (t Type) With() Filter { return t.filter(core.With) }

// Without is [Without].
func (t Type) Without() Filter { return t.filter(core.Without) }

// Added is [Added].
func (t Type) Added() Filter { return t.filter(core.Added) }

// Changed is [Changed].
func (t Type) Changed() Filter { return t.filter(core.Changed) }

// WithDisabled is [WithDisabled].
func (t Type) WithDisabled() Filter { return t.filter(core.WithDisabled) }

// ReadResource is [ReadResource].
func (t Type) ReadResource() Access { return core.DeclareResource(structure.RefTo(t.entry()), false) }

// WriteResource is [WriteResource].
func (t Type) WriteResource() Access { return core.DeclareResource(structure.RefTo(t.entry()), true) }

// TypeQuery is a [Query] whose terms are chosen at run time. A system can declare it, or be split by it, like any other.
type TypeQuery struct {
	query
	columns []mem.Column
}

// NewTypeQuery makes a query with up to eight terms. What is a mistake for [NewQuery1], such as
// two terms of one type or [Type.Changed] of a type that is not tracked, is an error here, because a script can cause it.
func NewTypeQuery(w *World, terms []TypeTerm, filters ...Filter) (q *TypeQuery, err error) {
	w.core.CheckOutsideStage("NewTypeQuery")
	if len(terms) > storage.MaxTerms {
		return nil, fmt.Errorf("weft: a query has %d terms, and can have %d: "+
			"make the others With filters, and reach them by entity", len(terms), storage.MaxTerms)
	}
	defer misuse.Catch(&err)
	coreTerms := make([]core.Term, len(terms))
	for i, t := range terms {
		coreTerms[i] = t.term
	}
	made := newQuery(w, filters, coreTerms...)
	return &TypeQuery{made, made.core.Columns()}, nil
}

// Chunks calls fn for each run of matches that lie side by side, as [Query1.Chunks] does, with a column for each term.
// Do not change the two slices. They and the columns are good until fn returns.
func (q *TypeQuery) Chunks(scope Scope, fn func([]Entity, []Column)) {
	func() { // The compiler inlines a closure that is called once, and fn into it.
		walk, columns := q.begin(scope)
		for walk.Next() {
			for j := 0; j < len(walk.Spans); j++ { //nolint:intrange // A walk that Recover has ended has no more spans.
				entities := entitiesOf(walk, walk.Spans[j])
				for i := range columns {
					start, c := walk.Values(i, j).Ptr, &columns[i].column
					c.Ptr, c.Len = start, storage.LenAt(start, len(entities))
				}
				fn(entities, columns)
			}
		}
		giveBack(scope, columns)
	}()
}

// begin starts a walk, and borrows its columns from the scope, because jobs share the query.
//
//go:noinline
func (q *TypeQuery) begin(scope Scope) (*storage.Walk, []Column) {
	s := scopeOf(scope)
	walk := q.core.Begin(s)
	columns := core.SpareOf[Column](s).Take()
	for _, empty := range q.columns {
		columns = append(columns, Column{empty})
	}
	return walk, columns
}

//go:noinline
func giveBack(scope Scope, columns []Column) {
	clear(columns)
	core.SpareOf[Column](scopeOf(scope)).Give(columns)
}
