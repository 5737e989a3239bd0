package core

import (
	"fmt"
	"slices"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/structure"
	"github.com/weft-ecs/weft/internal/value"
)

// readAudit is the state with which an Audit finds writes to what was declared as read.
type readAudit struct {
	watched []watchedValues
	// rows are the entities of the system's queries, and rowCopies holds them all as they were.
	rows      [][]ID
	rowCopies []ID
	// withheld are the types that the system reads through a query and may also write by entity.
	// It gets that right only when it asks for it, because until then a change can only be a mistake.
	withheld []*structure.Type
	// written are those of the watched values that have changed.
	written []watchedValues
}

// watchedValues are values that lie side by side and must not change.
type watchedValues struct {
	t     *structure.Type
	use   use
	first mem.Cell
	n     int
	// id is the entity, if there is just one.
	id  ID
	sum uint64
}

func (v *watchedValues) fingerprint() uint64 { return v.t.Kind.Plan.Fingerprint(v.first.Ptr, v.n) }

func (a *Audit) watchReads() {
	g := a.grant
	a.written = a.written[:0]
	if g.exclusive {
		return
	}
	for _, c := range g.claims {
		if c.query != nil && c.query.writesType(c.t) {
			continue // A filter on a type that its own query writes also claims to read it.
		}
		// Without a query, the system gets copies, which share only their slices and maps.
		if !c.write && c.t.Kind.Size > 0 && (c.query != nil || c.t.Kind.Plan.HasCollections() && g.onlyReads(c)) {
			a.watch(c)
		}
	}
	a.rowCopies = a.rowCopies[:0]
	for _, use := range g.queries {
		for walk := a.walks.Begin(use.query.selector, nil, 0); walk.Next(); {
			for _, span := range walk.Spans {
				ids := storage.Rows[ID](walk, span)
				a.rows, a.rowCopies = append(a.rows, ids), append(a.rowCopies, ids...)
			}
		}
	}
}

// onlyReads reports whether a claim without a query hands out values that the system may not write in the same way.
func (g *Grant) onlyReads(c claim) bool {
	sameButWrites := func(other claim) bool {
		return other.t == c.t && other.use == c.use && other.query == nil && other.write && !other.reduced
	}
	switch c.use {
	case asEvent:
		return true
	case asResource:
		return !slices.ContainsFunc(g.claims, sameButWrites)
	default:
		return g.byType[c.t.Number]&mayRead != 0 && !slices.ContainsFunc(g.claims, sameButWrites)
	}
}

func (a *Audit) watch(c claim) {
	byRow := c.use == asComponent && a.awaitWrites(c.t) || c.t.Kind.Plan.HasCollections()
	for run := range a.runsOf(c) {
		step := run.n
		if byRow {
			step = 1
		}
		for i := 0; i < run.n; i += step {
			v := watchedValues{t: c.t, use: c.use, first: run.values.At(i), n: step}
			if step == 1 && run.ids != nil {
				v.id = run.ids[i]
			}
			v.sum = v.fingerprint()
			a.watched = append(a.watched, v)
		}
	}
}

// awaitWrites has the audit be told before the system first writes a component in a way that it has declared.
// It reports whether there is such a way.
func (a *Audit) awaitWrites(t *structure.Type) (writes bool) {
	g := a.grant
	for _, c := range g.claims {
		switch {
		case c.t != t || c.use != asComponent || !c.write:
			continue
		case c.query == nil:
			g.byType[t.Number] &^= mayWrite
			if !slices.Contains(a.withheld, t) {
				a.withheld = append(a.withheld, t)
			}
		case c.query != g.split: // The rows of a split query are none that the system reads otherwise.
			g.use(c.query).awaited = true
		}
		writes = true
	}
	return writes
}

// grantWrite gives the system a right to write by entity that was withheld, and reports whether it was.
func (a *Audit) grantWrite(t *structure.Type) bool {
	if a == nil || !slices.Contains(a.withheld, t) {
		return false
	}
	a.stopWatching(func(v watchedValues) bool { return v.t == t && v.use == asComponent })
	a.withheld = slices.DeleteFunc(a.withheld, func(other *structure.Type) bool { return other == t })
	a.grant.byType[t.Number] |= mayWrite
	return true
}

// grantQuery notes that the system is about to use a query that was awaited.
func (a *Audit) grantQuery(use *queryUse) {
	a.stopWatching(func(v watchedValues) bool {
		return v.use == asComponent && use.query.writesType(v.t) && use.query.selector.Covers(nil, v.id)
	})
	use.awaited = false
}

func (q *Query) writesType(t *structure.Type) bool {
	return slices.ContainsFunc(q.mentions, func(m mention) bool { return m.t == t && m.write })
}

// stopWatching looks at some of the watched values for the last time.
func (a *Audit) stopWatching(which func(watchedValues) bool) {
	var writable []value.Region
	a.watched = slices.DeleteFunc(a.watched, func(v watchedValues) bool {
		if !which(v) {
			return false
		}
		if v.fingerprint() == v.sum {
			return true
		}
		// A slice or a map may also belong to a value that the system has every right to write.
		if writable == nil {
			writable = a.writableRegions()
		}
		if !value.Overlap(writable, v.t.Kind.Plan.AppendRegions(nil, v.first.Ptr)) {
			a.written = append(a.written, v)
		}
		return true
	})
}

// writableRegions returns the memory of the slices and maps that the system has had a right to write so far, sorted and not nil.
func (a *Audit) writableRegions() []value.Region {
	regions := []value.Region{}
	for _, c := range a.grant.claims {
		if !c.write || c.reduced || c.use == asEvent || !c.t.Kind.Plan.HasCollections() || a.awaits(c) {
			continue
		}
		for run := range a.runsOf(c) {
			for i := range run.n {
				regions = c.t.Kind.Plan.AppendRegions(regions, run.values.At(i).Ptr)
			}
		}
	}
	return value.Merged(regions)
}

// awaits reports whether the system has not yet used a claim to write.
func (a *Audit) awaits(c claim) bool {
	if c.query != nil {
		return a.grant.use(c.query).awaited
	}
	return c.use == asComponent && slices.Contains(a.withheld, c.t)
}

// A Suspicion is a change that happened while a system ran, and that another which read the same could have made too.
type Suspicion struct {
	// Subject is the same for the suspicions of all systems about one thing.
	Subject *structure.Type
	Err     error
	// Undo, if not nil, must be called once no system runs.
	Undo func()
}

// CheckReads ends the watch over what the system reads. It returns an error if the system has surely written some of it,
// given that it did not overlap with others as SharedMemory says.
func (a *Audit) CheckReads() (suspicions []Suspicion, err error) {
	g := a.grant
	a.stopWatching(func(watchedValues) bool { return true })
	for _, t := range a.withheld {
		g.byType[t.Number] |= mayWrite
	}
	a.withheld = a.withheld[:0]
	for i := range g.queries {
		g.queries[i].awaited = false
	}
	for _, v := range a.written {
		switch {
		case v.t.Kind.Plan.HasCollections():
			if err == nil {
				err = v.mistake(g.name)
			}
		case !slices.ContainsFunc(suspicions, func(s Suspicion) bool { return s.Subject == v.t }):
			suspicions = append(suspicions, Suspicion{Subject: v.t, Err: v.mistake(g.name)})
		}
	}
	return a.checkRows(suspicions), err
}

func (v *watchedValues) mistake(system string) error {
	t := v.t.Kind
	switch {
	case v.use == asEvent:
		return fmt.Errorf("weft: system %q wrote into a slice or map of an event %v, which other readers share: change a copy", system, t)
	case v.use == asResource:
		return fmt.Errorf("weft: system %q wrote into a slice or map of the resource %v, which it only reads: "+
			"declare %s, or change a copy", system, t, t.Declaration("WriteResource"))
	case v.id == 0:
		return fmt.Errorf("weft: system %q wrote a %v that it was given to read: write it through %s, or change a copy", system, t, t.Declaration("Write"))
	}
	return fmt.Errorf("weft: system %q wrote the %v of entity %v, which it was given to read: "+
		"write it through %s, or change a copy", system, t, v.id, t.Declaration("Write"))
}

// checkRows adds a suspicion if the entities of a chunk have changed. The world could not go on with them.
func (a *Audit) checkRows(suspicions []Suspicion) []Suspicion {
	rows, copies := a.rows, a.rowCopies
	a.rows = a.rows[:0]
	rest, intact := copies, true
	for _, ids := range rows {
		intact = intact && slices.Equal(ids, rest[:len(ids)])
		rest = rest[len(ids):]
	}
	if intact {
		return suspicions
	}
	a.rows, a.rowCopies = nil, nil
	return append(suspicions, Suspicion{
		Err: fmt.Errorf("weft: system %q wrote into the slice of entities that Chunks gave it, which is the world's own: change a copy", a.grant.name),
		Undo: func() {
			for _, ids := range rows {
				copies = copies[copy(ids, copies):]
			}
		},
	})
}
