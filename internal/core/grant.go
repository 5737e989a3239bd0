package core

import (
	"fmt"
	"hash/fnv"
	"reflect"
	"slices"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
)

// ticksPerRun is the number of ticks that one run of a system has for itself.
// It uses one more after each walk with a cursor, so that it sees its own later writes next time.
const ticksPerRun = 256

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
	timed     bool // it touches a tracked component
	toggles   bool // it writes a toggled component

	queries []queryUse
	split   *Query
	byType  []rights
	claims  []claim
	readers []readerUse
	sends   []*Channel
	cursors []cursor

	keyHash uint64
	runs    *uint64

	rank   int
	tick   storage.Tick
	jobs   int
	scopes []*Scope
	parts  []storage.Range
	walks  storage.Walks // for cutting jobs
}

// queryUse is a query in a grant.
type queryUse struct {
	query   *Query
	cursor  int   // in Grant.cursors, if the query has one
	guarded uint8 // the terms that the system has no way to write
}

// readerUse is an event reader in a grant.
type readerUse struct {
	reader *Reader
	cursor int
}

// cursor is how far a system has seen changes or events. It lives in a counter of the world.
type cursor struct {
	name string
	at   *uint64
}

// NewGrant checks what a system declares. On failure, the world keeps no trace of the system.
func (w *World) NewGrant(r Request) (*Grant, error) {
	g := &Grant{world: w, name: r.Name, key: r.Key, exclusive: r.Exclusive}
	if err := g.declareAll(r); err != nil {
		return nil, err
	}
	if err := g.checkSplit(); err != nil {
		return nil, err
	}
	for i := range g.queries {
		g.queries[i].guarded = g.unwritableTerms(g.queries[i].query)
	}
	for i := range g.cursors {
		g.cursors[i].at = g.counter(g.cursors[i].name)
	}
	for _, use := range g.readers {
		use.reader.bind(g.cursors[use.cursor].at)
	}
	hash := fnv.New64a()
	hash.Write([]byte(r.Key))
	g.keyHash, g.runs = hash.Sum64(), g.counter("runs")
	return g, nil
}

// counter returns one of the system's counters in the world.
func (g *Grant) counter(name string) *uint64 { return g.world.Counter("system/"+g.key+"/"+name, false) }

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

// CheckWorld returns an error unless something that the system declares belongs to its world.
func (g *Grant) CheckWorld(owner *World, what string) error {
	if owner != g.world {
		return fmt.Errorf("weft: system %q declares %s of another world: make it on the scheduler's world", g.name, what)
	}
	return nil
}

// WriteResource lets the system read, change, set and remove a resource.
func (g *Grant) WriteResource(t *Type) {
	g.allow(t, mayReadResource|mayWriteResource)
	g.claim(claim{t: t, role: asResource, write: true})
}

func (g *Grant) allow(t *Type, r rights) {
	for len(g.byType) <= t.number {
		g.byType = append(g.byType, 0)
	}
	g.byType[t.number] |= r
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

// newCursor adds a cursor, whose name stays the same when unrelated declarations come or go.
func (g *Grant) newCursor(subject string) int {
	name := subject
	for n := 2; slices.ContainsFunc(g.cursors, func(c cursor) bool { return c.name == name }); n++ {
		name = fmt.Sprintf("%s#%d", subject, n)
	}
	g.cursors = append(g.cursors, cursor{name: name})
	return len(g.cursors) - 1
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

// Confirm says that the system has been added. Events then no longer wait for
// the world's cursors of its readers, unless those are in use.
func (g *Grant) Confirm() {
	for _, use := range g.readers {
		if r := use.reader; !r.direct {
			r.channel.unsubscribe(r.cursor)
		}
	}
}

// Release ends the grant, so that events no longer wait for its system.
func (g *Grant) Release() {
	for _, use := range g.readers {
		use.reader.channel.unsubscribe(g.cursors[use.cursor].at)
	}
}

// Prepare begins a run of a system whose predecessors have ended, and returns the number of its jobs.
// Rank is its canonical position in the stage.
func (g *Grant) Prepare(rank, grain int) (jobs int) {
	*g.runs++
	g.rank, g.jobs = rank, 1
	if g.timed {
		g.takeTicks()
	}
	for _, use := range g.readers {
		use.reader.channel.publish()
	}
	if g.split != nil {
		var since storage.Tick
		if g.split.hasCursor {
			since = storage.Tick(*g.cursors[g.use(g.split).cursor].at)
		}
		g.parts = g.split.selector.Cut(g.parts[:0], grain, since, &g.walks)
		g.jobs = len(g.parts)
	}
	for len(g.scopes) < g.jobs {
		g.scopes = append(g.scopes, g.newScope())
	}
	for i, s := range g.scopes[:g.jobs] {
		s.tick = g.tick
		if g.split != nil {
			s.part = g.parts[i]
		}
	}
	return g.jobs
}

// takeTicks gives the run ticks that depend on its rank, and not on when it starts.
func (g *Grant) takeTicks() {
	w := g.world
	if g.exclusive {
		return
	}
	g.tick = w.Store.Clock + 1 + storage.Tick(g.rank)*ticksPerRun
	end := uint64(g.tick + ticksPerRun)
	for old := w.stageEnd.Load(); old < end && !w.stageEnd.CompareAndSwap(old, end); {
		old = w.stageEnd.Load()
	}
}

func (g *Grant) newScope() *Scope {
	s := &Scope{world: g.world, grant: g, exclusive: g.exclusive, byType: g.byType, moved: make([]uint64, len(g.cursors))}
	for _, c := range g.sends {
		s.outboxes = append(s.outboxes, mem.Vector{Kind: c.Items.Kind})
	}
	return s
}

// Scope returns the scope of a job, which is the same in every run. Prepare must have made it.
func (g *Grant) Scope(job int) *Scope { return g.scopes[job] }

// Finish ends a run. If it succeeded, the cursors move and the events are sent; if not, neither.
func (g *Grant) Finish(ok bool) {
	if len(g.cursors) > 0 {
		g.finishCursors(ok)
	}
	for i, c := range g.sends {
		if ok {
			c.enqueue(sender{g, i})
			continue
		}
		for _, s := range g.scopes[:g.jobs] {
			s.outboxes[i].Truncate(0)
		}
	}
}

func (g *Grant) finishCursors(ok bool) {
	if ok && g.jobs == 0 && g.split.hasCursor {
		*g.cursors[g.use(g.split).cursor].at = uint64(g.tick)
	}
	for _, s := range g.scopes[:g.jobs] {
		for i, to := range s.moved {
			if ok && to > *g.cursors[i].at {
				*g.cursors[i].at = to
			}
		}
		clear(s.moved)
	}
}
