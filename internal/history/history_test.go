package history

import (
	"slices"
	"testing"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// A fixture is a store with one tracked component, whose history is kept as a world keeps it.
type fixture struct {
	*testing.T
	History
	store storage.Store
	walks storage.Walks
	c     *storage.Component
	past  *Component
}

type snapshot struct {
	image  storage.Image
	serial uint64
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t}
	f.Init()
	f.store.Init()
	f.c = f.store.NewComponent("c", mem.KindOf[int](), storage.Traits{Tracked: true})
	f.past = f.Track(&f.store, f.c)
	f.store.WatchRemovals(f.c, func(ids []entity.ID) { f.past.Removed.Add(ids[0], f.store.Clock) })
	return f
}

func (f *fixture) spawn() entity.ID {
	id, _ := f.store.Spawn(f.store.Archetype([]*storage.Component{f.c}))
	return id
}

func (f *fixture) version() uint64 {
	version := f.Next(f.store.Clock)
	f.store.Clock++
	return version
}

func (f *fixture) snapshot() *snapshot {
	s := &snapshot{serial: f.NoteSnapshot()}
	if err := f.store.Capture(&s.image); err != nil {
		f.Fatal(err)
	}
	return s
}

func (f *fixture) restore(s *snapshot) {
	var r storage.Restorer
	if err := r.Prepare(&s.image, true, func(c *storage.Component) *storage.Component { return c }); err != nil {
		f.Fatal(err)
	}
	f.Rewind(&f.store, &s.image, s.serial, &f.walks, func() { r.Commit(&f.store, &s.image) })
}

func (f *fixture) expectSince(version uint64, want Changes) {
	f.Helper()
	tick, ok := f.TickOf(version)
	got := f.past.Since(&f.store, tick, &f.walks, Changes{})
	if !ok || !slices.Equal(got.Removed, want.Removed) || !slices.Equal(got.Added, want.Added) || !slices.Equal(got.Changed, want.Changed) {
		f.Errorf("since version %d (known: %v): got %+v, want %+v", version, ok, got, want)
	}
}

func TestARestoreCountsAsTheOppositeOfWhatItUndoes(t *testing.T) {
	f := newFixture(t)
	changed, removed := f.spawn(), f.spawn()
	f.spawn()
	before := f.version()
	s := f.snapshot()
	f.store.Insert(f.c, changed)
	f.store.Remove(f.c, removed)
	added := f.spawn()
	f.expectSince(before, Changes{[]entity.ID{removed}, []entity.ID{added}, []entity.ID{changed}})

	mispredicted := f.version()
	f.restore(s)
	f.expectSince(mispredicted, Changes{[]entity.ID{added}, []entity.ID{removed}, []entity.ID{changed}})
	if tick, _ := f.TickOf(mispredicted); !f.RewoundSince(tick) || len(f.Despawned.After(tick)) != 1 {
		t.Errorf("the deaths since are %v", f.Despawned.After(tick))
	}

	corrected := f.version()
	f.restore(s)
	f.expectSince(corrected, Changes{})
}

func TestVersionsEndWithTheirLimitOrAnUnrelatedSnapshot(t *testing.T) {
	known := func(f *fixture, version uint64) bool {
		_, ok := f.TickOf(version)
		return ok
	}
	f := newFixture(t)
	f.Keep(1)
	first := f.version()
	tooOld := f.snapshot()
	second, third := f.version(), f.version()
	if known(f, first) || !known(f, second) || known(f, third+1) || !known(f, 0) {
		t.Error("other versions are kept than 0, the latest and the one before")
	}
	f.restore(tooOld)
	if known(f, third) {
		t.Error("a version has outlived a snapshot from before the oldest")
	}

	version := f.version()
	older, abandoned := f.snapshot(), f.snapshot()
	f.restore(older)
	if !known(f, version) {
		t.Error("a version has not outlived a rollback")
	}
	f.restore(abandoned)
	if known(f, version) {
		t.Error("a version has outlived a snapshot from frames that were undone")
	}
}

func TestTheLineageOfAWorldWithoutNewVersionsIsBounded(t *testing.T) {
	f := newFixture(t)
	version := f.version()
	for range 3 * maxBranches {
		f.restore(f.snapshot())
	}
	if _, ok := f.TickOf(version); !ok || len(f.lineage.abandoned) > maxBranches {
		t.Errorf("the version is known: %v; there are %d branches", ok, len(f.lineage.abandoned))
	}
}

func TestLastOfEachKeepsTheOrder(t *testing.T) {
	got := new(Deduper).LastOfEach([]Entry{{7, 1}, {5, 1}, {7, 2}, {6, 3}, {5, 4}})
	if want := []Entry{{7, 2}, {6, 3}, {5, 4}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
