package core

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"reflect"

	"github.com/weft-ecs/weft/internal/events"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/structure"
)

// Request is what a system declares.
type Request struct {
	Name string
	// Key is unique in the world, and the same in every process. The system's cursors are kept under it.
	Key       string
	Uses      []Access
	Split     Access
	Exclusive bool
}

// Grant is what a system may do in a world, and the state of its current run.
type Grant struct {
	world     *World
	name, key string
	exclusive bool
	timed     bool // The system touches a tracked component.
	toggles   bool // The system writes a toggled component.

	queries []queryUse
	split   *Query
	byType  []rights // The index is a type's number.
	claims  []claim
	sends   []*outlet
	cursors []cursor

	schedule *Schedule
	lease    *events.Lease
	keyHash  uint64
	runs     *uint64

	// These belong to the current run.
	rank   int
	tick   storage.Tick
	jobs   int
	scopes []*Scope
	parts  []storage.Range
	walks  storage.Walks // These serve to cut the jobs.

	savepoint   *savepoint // This is nil unless a run has had one.
	onSavepoint func()
	audit       *Audit // This is nil unless the system is checked.
}

// queryUse is a query in a grant.
type queryUse struct {
	query   *Query
	cursor  int   // This is an index of Grant.cursors, if the query has a cursor.
	guarded uint8 // This has a bit for each term that the system has no way to write.
	awaited bool  // The audit wants to know when the query is first used.
}

// NewGrant checks what a system declares. The world keeps no trace of the system until Activate.
func (s *Schedule) NewGrant(r Request) (*Grant, error) {
	g := &Grant{world: s.world, name: r.Name, key: r.Key, exclusive: r.Exclusive, schedule: s, lease: events.NewLease(s.lease)}
	if err := g.declareAll(r); err != nil {
		return nil, err
	}
	if err := cmp.Or(g.checkLocalClaims(), g.checkSplit()); err != nil {
		return nil, err
	}
	for i := range g.queries {
		g.queries[i].guarded = g.unwritableTerms(g.queries[i].query)
	}
	hash := fnv.New64a()
	hash.Write([]byte(r.Key))
	g.keyHash = hash.Sum64()
	return g, nil
}

func (g *Grant) declareAll(r Request) error {
	g.world.CheckOutsideStage("adding a system")
	for i, access := range r.Uses {
		if err := g.declare(access, fmt.Sprintf("Uses[%d]", i)); err != nil {
			return err
		}
	}
	if r.Split == nil {
		return nil
	}
	if err := g.declare(r.Split, "Split"); err != nil {
		return err
	}
	g.split = r.Split.declaration().query
	return nil
}

func (g *Grant) declare(access Access, field string) (err error) {
	var mistaken error
	defer func() {
		if mistaken != nil {
			err = fmt.Errorf("%w (in %s of system %q)", mistaken, field, g.name)
		}
	}()
	defer misuse.Catch(&mistaken)
	v := reflect.ValueOf(access)
	if access == nil || v.Kind() == reflect.Pointer && v.IsNil() || access.declaration().declare == nil {
		return fmt.Errorf("weft: system %q: %s is nil or a zero value: make the query or term before the system", g.name, field)
	}
	return access.declaration().declare(g)
}

// checkWorld returns an error unless something that the system declares belongs to its world.
func (g *Grant) checkWorld(owner *World, what string) error {
	if owner != g.world {
		return fmt.Errorf("weft: system %q declares %s of another world: make it on the scheduler's world", g.name, what)
	}
	return nil
}

func (g *Grant) allow(t *structure.Type, r rights) {
	for len(g.byType) <= t.Number {
		g.byType = append(g.byType, 0)
	}
	g.byType[t.Number] |= r
}

// mention declares the types that a query or a bare filter names.
func (g *Grant) mention(all mentions, q *Query) {
	for _, m := range all {
		g.allow(m.t, mayAsk)
		if m.read {
			g.claim(claim{t: m.t, write: m.write, query: q})
		}
	}
}

// use returns the grant's entry for a query, or nil.
func (g *Grant) use(q *Query) *queryUse {
	for i := range g.queries {
		if g.queries[i].query == q {
			return &g.queries[i]
		}
	}
	return nil
}
