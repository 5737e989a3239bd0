package systems

import (
	"reflect"
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/scheduler"
)

// A pass goes in rounds, each of them a parallel loop. The first finds the roots. A piece descends until it
// has used up its budget, and leaves the families that it has not entered to the next round, as branches.
const (
	// piecesPerRound is about how many pieces a round with much work has.
	piecesPerRound = 128
	// spanRows is the fewest candidates that are worth a piece.
	spanRows = 256
	// maxBatch is the most branches in a piece.
	maxBatch = 64
	// A piece's budget, in entities, lies between these. It also bounds the depth of the recursion.
	minBudget, maxBudget = 512, 4096
	// A wide family is cut at the children whose row among all children is a multiple of cutSpacing.
	// It is prime, so that families whose children were attached in turns all have such rows.
	cutSpacing = 251
)

// A branch is the subtrees of a child and of its later siblings.
type branch struct {
	child     entity.ID
	inherited mem.Cell
	partial   bool // It is part of a wide family, and ends before the next cut.
}

// A walker is the state of one piece.
type walker struct {
	*propagator
	budget   int
	chunk    chunkColumns
	products [32]product
	waiting  int         // So many products have yet to be computed.
	left     [2][]branch // A round fills one list while it reads the other.
	lacking  []entity.ID // These lack a Global, and are under the piece's roots.
	path     []entity.ID
	spare    mem.Vector // This holds one Global.
}

// chunkColumns are the columns of one chunk. Those that it lacks have no address.
type chunkColumns struct {
	first                  storage.Place
	locals, globals, ticks mem.Values
}

// walk computes the subtrees of the roots among some rows and some more entities.
func (p *propagator) walk(job *scheduler.Job, rows []span, more []entity.ID) {
	p.candidates = mem.Resized(p.candidates, 0)
	p.cover.reset(p.store.Slots())
	p.source.reset(p.store.Slots())
	total := 0
	for _, s := range rows {
		total += p.addCandidates(s)
	}
	total += p.addCandidates(span{ids: more})

	n := len(p.candidates)
	grain := max(1, n/piecesPerRound, n/(total/spanRows+1))
	pieces := (n + grain - 1) / grain
	for _, w := range p.walkers {
		w.lacking = w.lacking[:0]
	}
	p.beginRound(pieces)
	job.Parallel(n, grain, p.fromRoots)
	for pieces = p.cutBatches(pieces); pieces > 0; pieces = p.cutBatches(pieces) {
		p.beginRound(pieces)
		job.Parallel(pieces, 1, p.fromBranches)
	}
}

func (p *propagator) addCandidates(s span) (rows int) {
	for lo := 0; lo < len(s.ids); lo += spanRows {
		hi := min(lo+spanRows, len(s.ids))
		part := span{ids: s.ids[lo:hi]}
		if s.ticks != nil {
			part.ticks = s.ticks[lo:hi]
		}
		p.candidates = append(p.candidates, part)
	}
	return len(s.ids)
}

func (p *propagator) beginRound(pieces int) {
	p.round = 1 - p.round
	for len(p.walkers) < pieces {
		p.walkers = append(p.walkers, &walker{propagator: p})
	}
}

// cutBatches divides the branches that so many pieces have left, and returns the number of batches.
func (p *propagator) cutBatches(pieces int) int {
	total := 0
	for _, w := range p.walkers[:pieces] {
		total += len(w.left[p.round])
	}
	size := min(total/piecesPerRound+1, maxBatch)
	p.batches = p.batches[:0]
	for _, w := range p.walkers[:pieces] {
		for batch := range slices.Chunk(w.left[p.round], size) {
			p.batches = append(p.batches, batch)
		}
	}
	return len(p.batches)
}

func (p *propagator) beginPiece(piece *scheduler.Job) *walker {
	w := p.walkers[piece.Index()]
	w.budget, w.waiting = min(max(p.children()/(2*piecesPerRound), minBudget), maxBudget), 0
	w.chunk, w.left[p.round] = chunkColumns{}, w.left[p.round][:0]
	return w
}

// children returns the number of entities that have a parent.
func (p *propagator) children() int { return p.hierarchy.Siblings.Set().Len() }

func (p *propagator) walkRoots(piece *scheduler.Job, lo, hi int) {
	w, since := p.beginPiece(piece), p.since
	for _, s := range p.candidates[lo:hi] {
		if s.ticks == nil {
			for _, id := range s.ids {
				w.tryRoot(id)
			}
		}
		for i := range s.ticks {
			if s.ticks[i].Changed > since {
				w.tryRoot(s.ids[i])
			}
		}
	}
	w.endPiece()
}

func (p *propagator) walkBranches(piece *scheduler.Job, i, _ int) {
	w := p.beginPiece(piece)
	for _, b := range p.batches[i] {
		w.walkBranch(b)
	}
	w.endPiece()
	clear(p.batches[i])
}

// tryRoot computes a candidate's subtree, unless an ancestor covers it.
func (w *walker) tryRoot(id entity.ID) {
	var inherited mem.Cell
	if parent := w.hierarchy.Parent(id); parent != entity.None {
		if w.dirty(parent) || w.cover.from(w.hierarchy, parent, &w.path) != 0 {
			return
		}
		if at := w.source.from(w.hierarchy, parent, &w.path); at != 0 {
			inherited = w.globals.Cell(storage.Place(at))
		}
	}
	if w.missing.paths.has(id) && !w.repairing {
		w.lacking = w.appendMissing(w.lacking, id)
	}
	w.walkSubtree(id, inherited)
}

func (w *walker) walkSubtree(id entity.ID, inherited mem.Cell) {
	p := w.propagator
	if p.repairing && p.dirty(id) {
		return
	}
	at := p.store.Locate(p.locals, id)
	row := at % storage.MaxRows
	if at-row != w.chunk.first {
		w.enterChunk(at)
	}
	switch c := &w.chunk; {
	case c.locals.Ptr == nil:
	case p.repairing:
		inherited = w.repair(at, inherited)
	default:
		if c.ticks.Ptr != nil {
			mem.As[storage.Ticks](c.ticks.At(int(row))).Changed = p.now
		}
		next := &w.products[w.waiting]
		next.global, next.inherited, next.local = c.globals.At(int(row)), inherited, c.locals.At(int(row))
		inherited = next.global
		w.waiting++
		if w.waiting == len(w.products) {
			p.multiply(w.products[:])
			w.waiting = 0
		}
	}
	w.budget--

	families := p.hierarchy.Families
	switch family, isParent := storage.Value[links.Family](families, p.store.Locate(families, id)); {
	case !isParent:
	case w.budget > 0:
		w.walkBranch(branch{child: family.First, inherited: inherited})
	default:
		w.leave(branch{child: family.First, inherited: inherited})
	}
}

// enterChunk finds the columns of the chunk in which the walker is about to visit a row.
func (w *walker) enterChunk(at storage.Place) {
	first, size := at-at%storage.MaxRows, w.locals.Kind().Size
	w.chunk = chunkColumns{first: first}
	if !w.locals.Holds(at) {
		return
	}
	w.chunk.locals = mem.Values{Ptr: w.locals.Cell(first).Ptr, Stride: size}
	switch {
	case w.repairing:
	case w.globals.Holds(at):
		w.globals.MarkChanged(at, w.now) // This marks the chunk too, so its other rows need only their ticks.
		w.chunk.globals = mem.Values{Ptr: w.globals.Cell(first).Ptr, Stride: size}
		w.chunk.ticks = mem.Values{Ptr: mem.CellOf(w.globals.Ticks(first)).Ptr, Stride: storage.TicksKind.Size}
	default:
		w.chunk.globals = mem.Values{Ptr: w.missing.cell(first).Ptr, Stride: size}
	}
}

func (w *walker) leave(b branch) { w.left[w.round] = append(w.left[w.round], b) }

func (w *walker) walkBranch(b branch) {
	store, siblings := w.store, w.hierarchy.Siblings
	narrow := false
	for id := b.child; id != entity.None; {
		at := store.Locate(siblings, id)
		sibling, _ := storage.Value[links.Sibling](siblings, at)
		if at%storage.MaxRows%cutSpacing == 0 && id != b.child && !narrow {
			if b.partial {
				return
			}
			if w.startsWideFamily(id) {
				w.cutFamily(sibling.Parent, b.inherited)
				return
			}
			narrow = true
		}
		w.walkSubtree(id, b.inherited)
		id = sibling.Next
	}
}

// startsWideFamily reports whether a child has enough later siblings to pay for cutFamily.
func (p *propagator) startsWideFamily(id entity.ID) bool {
	for range max(p.children()/cutSpacing, cutSpacing) {
		id = p.hierarchy.NextSibling(id)
		if id == entity.None {
			return false
		}
	}
	return true
}

// cutFamily leaves a branch for each cut in a family but its first child. It looks at the rows
// that can be cuts, because following the list of siblings would be as serial as computing them.
func (w *walker) cutFamily(parent entity.ID, inherited mem.Cell) {
	siblings := w.hierarchy.Siblings
	for chunk := siblings.Set().FirstChunk(); chunk != nil; chunk = chunk.Next() {
		first, ids := chunk.Rows()
		for row := 0; row < len(ids); row += cutSpacing {
			sibling := mem.As[links.Sibling](siblings.Cell(first + storage.Place(row)))
			if sibling.Parent == parent && sibling.Prev != entity.None {
				w.leave(branch{child: ids[row], inherited: inherited, partial: true})
			}
		}
	}
}

// endPiece computes the products that wait, and lets go of the world's memory.
func (w *walker) endPiece() {
	w.chunk = chunkColumns{}
	if w.waiting > 0 {
		w.multiply(w.products[:w.waiting])
		w.waiting = 0
		clear(w.products[:])
	}
}

// repair writes the Global at a place if it is not what it should be, and returns it.
func (w *walker) repair(at storage.Place, inherited mem.Cell) mem.Cell {
	kind, global := w.globals.Kind(), w.globals.Cell(at)
	w.spare.Reset(kind)
	right := w.spare.Extend()
	w.products[0] = product{right, inherited, w.locals.Cell(at)}
	w.multiply(w.products[:1])
	w.products[0] = product{}
	if !sameValue(kind, global, right) {
		kind.Assign(global, right)
		w.globals.MarkChanged(at, w.now)
	}
	return global
}

// sameValue compares by content. Of what has none, such as a function, it can tell only a zero value from another.
func sameValue(kind *mem.Kind, a, b mem.Cell) bool {
	if kind.Plan.Comparable() {
		return kind.Plan.Equal(a.Ptr, b.Ptr)
	}
	isZero := func(c mem.Cell) bool { return reflect.NewAt(kind.Type, c.Ptr).Elem().IsZero() }
	return isZero(a) == isZero(b) && kind.Digest(0, a) == kind.Digest(0, b)
}
