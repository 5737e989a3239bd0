package replay_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/structure"
	"github.com/weft-ecs/weft/scheduler"
)

type (
	base    struct{ N, M, O int32 }
	plain   struct{ N, M int64 }
	tag     struct{}
	tracked struct{ N [5]int32 }
	toggled struct{ N int32 }
	boxed   struct{ N *int32 }
	wide    struct{ N [2048]int32 } // Eight of these fill a chunk.
	rider   struct{ Mount ecs.Entity }
	rare    struct{ N int32 }
	rareRef struct{ Mount ecs.Entity }
	sprite  struct{ N int32 }
	hooked  struct{ N int32 }
	likes   struct{ N int32 }
	leader  struct{ Who ecs.Entity }
)

// A feature is something that only some programs use, since a world without it takes other paths.
type feature int

const (
	always feature = iota
	sparseTypes
	wideRows
	references
	hooks
	failures
	links
	flags
	strays
	placeholders
	prefabs
	removals
	versions
	locals
	features
)

// A kind is a component type.
type kind struct {
	feature feature
	options []ecs.ComponentOption
	setUp   func(p *program, k *kind)
	add     func(list *commands.List, e ecs.Entity, n int32, ref ecs.Entity)
	remove  func(list *commands.List, e ecs.Entity)
}

func kindOf[T any](f feature, make func(n int32, ref ecs.Entity) T, options ...ecs.ComponentOption) *kind {
	return &kind{
		feature: f, options: options, setUp: setUpKind[T], remove: commands.Remove[T],
		add: func(list *commands.List, e ecs.Entity, n int32, ref ecs.Entity) { commands.Add(list, e, make(n, ref)) },
	}
}

var kinds = []*kind{
	kindOf(always, func(n int32, _ ecs.Entity) base { return base{n, 1, n} }),
	kindOf(always, func(n int32, _ ecs.Entity) plain { return plain{2, int64(n)} }),
	kindOf(always, func(int32, ecs.Entity) tag { return tag{} }, ecs.Tracked()),
	kindOf(always, func(n int32, _ ecs.Entity) tracked { return tracked{[5]int32{4: n}} }, ecs.Tracked()),
	kindOf(always, func(n int32, _ ecs.Entity) toggled { return toggled{n} }, ecs.Tracked(), ecs.Toggled()),
	kindOf(always, func(n int32, _ ecs.Entity) boxed { return boxed{&n} }, ecs.Transient()),
	kindOf(wideRows, func(n int32, _ ecs.Entity) wide { return wide{[2048]int32{2047: n}} }),
	kindOf(references, func(_ int32, ref ecs.Entity) rider { return rider{ref} }),
	kindOf(sparseTypes, func(n int32, _ ecs.Entity) rare { return rare{n} }, ecs.Sparse(), ecs.Tracked()),
	kindOf(sparseTypes, func(_ int32, ref ecs.Entity) rareRef { return rareRef{ref} }, ecs.Sparse()),
	kindOf(locals, func(n int32, _ ecs.Entity) sprite { return sprite{n} }, ecs.Local()),
	kindOf(hooks, func(n int32, _ ecs.Entity) hooked { return hooked{n} }),
}

// A program is a world and systems that follow from a seed. It notes all that can be seen of them.
type program struct {
	world     *ecs.World
	inner     *structure.World
	scheduler *scheduler.Scheduler
	random    *rand.Rand
	has       [features]bool
	size      int
	kinds     []*kind
	prefab    *ecs.Prefab
	observers []func()
	plans     []*plan
	known     []ecs.Entity // These are the entities of this frame and of earlier ones.
	notes     []note
}

type note struct {
	subject string
	words   []uint64
}

func (p *program) about(format string, args ...any) {
	p.notes = append(p.notes, note{subject: fmt.Sprintf(format, args...)})
}

func (p *program) note(words ...uint64) {
	last := &p.notes[len(p.notes)-1]
	last.words = append(last.words, words...)
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func pick[T any](r *rand.Rand, all ...T) T { return all[r.IntN(len(all))] }

func newProgram(seed uint64, mode structure.ReplayMode, options ...scheduler.Option) *program {
	w, r := ecs.NewWorld(), rand.New(rand.NewPCG(seed, 0))
	p := &program{world: w, inner: &core.ScopeOf(w).World().World, random: r, size: pick(r, 12, 60, 300, 300, 2500)}
	p.inner.Replays.Mode = mode
	percent := pick(r, 10, 35, 70)
	for f := range features {
		p.has[f] = f == always || r.IntN(100) < percent
	}
	if p.has[wideRows] {
		p.size = min(p.size, 100)
	}
	for _, k := range kinds {
		k.setUp(p, k)
		if p.has[k.feature] {
			p.kinds = append(p.kinds, k)
		}
	}
	must(ecs.Register[likes](w, ecs.Relation(), ecs.Tracked()))
	must(ecs.Register[leader](w))
	p.addHooks()
	for i := range p.size {
		if p.has[wideRows] {
			ecs.Spawn2(w, base{N: int32(i)}, wide{})
		} else {
			ecs.Spawn3(w, base{N: int32(i)}, tracked{}, toggled{})
		}
	}
	var err error
	p.prefab, err = ecs.NewPrefab(w, ecs.Spawn2(w, base{}, rare{7}))
	must(err)

	p.scheduler = scheduler.New(w, options...)
	for i := range 1 + r.IntN(4) {
		must(p.scheduler.Add(p.newSystem(fmt.Sprint("system ", i))))
	}
	return p
}

func setUpKind[T any](p *program, k *kind) {
	w := p.world
	must(ecs.Register[T](w, k.options...))
	t := structure.TypeFor[T](p.inner)
	c, store := p.inner.ComponentOf(t), &p.inner.Store
	queries := []*ecs.Query0{ecs.NewQuery0(w, ecs.With[T](), ecs.IncludeDisabled()), ecs.NewQuery0(w, ecs.With[T]())}
	if c.Tracked() {
		queries = append(queries, ecs.NewQuery0(w, ecs.Changed[T]()), ecs.NewQuery0(w, ecs.Added[T]()))
	}
	var lost *ecs.EventReader[ecs.Entity]
	if p.has[removals] && p.random.IntN(3) > 0 {
		lost = ecs.NewRemovalReader[T](w)
	}
	p.observers = append(p.observers, func() {
		for i, q := range queries {
			p.about("the rows and runs of query %d of %s", i, t.Name)
			q.Chunks(w, func(es []ecs.Entity) {
				p.note(uint64(len(es)))
				for _, e := range es {
					p.note(e.Bits())
				}
			})
		}
		p.about("the ticks and pointers of %s", t.Name)
		for _, e := range p.known {
			if at := store.PlaceOf(c, structure.ID(e.Bits())); at != 0 && c.Tracked() {
				p.note(uint64(c.Ticks(at).Added), uint64(c.Ticks(at).Changed))
			}
			if v, ok := ecs.Get[boxed](w, e); ok && t.Kind.Type == reflect.TypeFor[boxed]() {
				p.note(uint64(*v.N))
			}
		}
		p.about("the removals of %s", t.Name)
		if lost != nil {
			for e := range lost.Read(w) {
				p.note(e.Bits())
			}
		}
		if t.Past != nil {
			for _, entry := range t.Past.Removed.After(0) {
				p.note(uint64(entry.ID), uint64(entry.Tick))
			}
		}
	})
}

// addHooks adds hooks that look at the world, change it, and sometimes fail.
func (p *program) addHooks() {
	w := p.world
	if p.has[locals] && p.random.IntN(2) == 0 {
		ecs.OnRemove(w, func(e ecs.Entity, s *sprite) { p.note(e.Bits(), uint64(s.N), uint64(w.Len())) })
	}
	if !p.has[hooks] {
		return
	}
	hook := func(e ecs.Entity, h *hooked) {
		p.note(e.Bits(), uint64(h.N), uint64(w.Len()))
		switch n := h.N % 16; {
		case n < 3:
			ecs.Spawn1(w, base{N: h.N})
		case n < 6:
			w.Despawn(p.known[int(h.N)%len(p.known)])
		case n == 6 && p.has[failures]:
			panic("as planned")
		case n == 7 && p.has[failures]:
			runtime.Goexit()
		}
	}
	if which := p.random.IntN(3); which != 0 {
		ecs.OnAdd(w, hook)
		if which == 1 {
			return
		}
	}
	ecs.OnRemove(w, hook)
}

// An op records commands for an entity. The other is any entity, or a placeholder.
type op func(list *commands.List, e, other ecs.Entity, n int32) (spawned ecs.Entity)

func (p *program) newOp() op {
	r, none := p.random, ecs.Entity{}
	k, on := pick(r, p.kinds...), r.IntN(2) == 0
	changing := func(f func(list *commands.List, e, other ecs.Entity, n int32)) op {
		return func(list *commands.List, e, other ecs.Entity, n int32) ecs.Entity {
			f(list, e, other, n)
			return none
		}
	}
	add := changing(func(l *commands.List, e, other ecs.Entity, n int32) { k.add(l, e, n, other) })
	remove := changing(func(l *commands.List, e, _ ecs.Entity, _ int32) { k.remove(l, e) })
	despawn := changing(func(l *commands.List, e, _ ecs.Entity, _ int32) { l.Despawn(e) })
	all := []op{add, add, add, add, remove, remove, remove}
	if p.world.Len() > p.size/2 {
		all = append(all, despawn, despawn)
	}
	when := func(f feature, ops ...op) {
		if p.has[f] {
			all = append(all, ops...)
		}
	}
	if p.world.Len() < 3*p.size/2 {
		when(always, func(l *commands.List, _, _ ecs.Entity, n int32) ecs.Entity {
			return commands.Spawn3(l, base{N: n}, tracked{}, toggled{n})
		}, func(l *commands.List, _, _ ecs.Entity, n int32) ecs.Entity {
			return commands.Spawn3(l, boxed{&n}, tag{}, base{N: n})
		})
		when(wideRows, func(l *commands.List, _, _ ecs.Entity, n int32) ecs.Entity {
			return commands.Spawn2(l, base{N: n}, wide{[2048]int32{n}})
		})
		when(sparseTypes, func(l *commands.List, _, other ecs.Entity, n int32) ecs.Entity {
			return commands.Spawn3(l, rare{n}, base{N: n}, rareRef{other})
		})
		when(references, func(l *commands.List, _, other ecs.Entity, n int32) ecs.Entity {
			return commands.Spawn2(l, base{N: n}, rider{other})
		})
		when(prefabs, func(l *commands.List, _, _ ecs.Entity, _ int32) ecs.Entity { return commands.Instantiate(l, p.prefab) })
	}
	when(references, changing(func(l *commands.List, _, other ecs.Entity, _ int32) { commands.SetResource(l, leader{other}) }))
	when(flags,
		changing(func(l *commands.List, e, _ ecs.Entity, _ int32) { commands.SetEnabled[toggled](l, e, on) }),
		changing(func(l *commands.List, e, _ ecs.Entity, n int32) { l.SetEntityEnabled(e, n%3 == 0) }))
	when(links, pick(r,
		changing(func(l *commands.List, e, other ecs.Entity, _ int32) {
			commands.SetParent(l, e, pick(rand.New(rand.NewPCG(e.Bits(), 0)), other, none))
		}),
		changing(func(l *commands.List, e, other ecs.Entity, n int32) { commands.Relate(l, e, other, likes{n}) }),
		changing(func(l *commands.List, e, other ecs.Entity, _ int32) { commands.Unrelate[likes](l, e, other) })))
	return pick(r, all...)
}

// A plan says what a system records in the next frame.
type plan struct {
	ops      []op
	rarity   int  // One row in so many gets commands.
	byRow    bool // Each row gets all ops in turn, instead of each op all rows.
	shuffled bool
}

func (p *program) newSystem(name string) scheduler.System {
	next := new(plan)
	p.plans = append(p.plans, next)
	q := ecs.NewQuery0(p.world, ecs.IncludeDisabled(), pick(p.random, ecs.With[base](), ecs.With[base](), ecs.Without[tag]()))
	return scheduler.System{Name: name, Split: q, Grain: pick(p.random, 16, 100, 4096), Run: func(job *scheduler.Job) error {
		r := rand.New(rand.NewPCG(job.Rand(ecs.Entity{}).Uint64(), uint64(job.Index())))
		var rows []ecs.Entity
		q.Chunks(job, func(es []ecs.Entity) { rows = append(rows, es...) })
		rows = slices.DeleteFunc(rows, func(ecs.Entity) bool { return r.IntN(next.rarity) != 0 })
		if next.shuffled {
			r.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		}
		p.record(job.Commands(), r, next, rows)
		if p.has[failures] && r.IntN(40) == 0 {
			return errors.New("as planned")
		}
		return nil
	}}
}

func (p *program) record(list *commands.List, r *rand.Rand, next *plan, rows []ecs.Entity) {
	var spawned []ecs.Entity
	foreign := ecs.EntityFromBits(1<<63 | 1<<27)
	replace := func(e ecs.Entity) ecs.Entity {
		switch n := r.IntN(240); {
		case p.has[placeholders] && spawned != nil && n < 80:
			return spawned[max(len(spawned)-1-r.IntN(4), 0)]
		case !p.has[strays] || n < 220:
			return e
		case n < 237:
			return pick(r, p.known...)
		}
		return pick(r, foreign, ecs.Entity{}, ecs.EntityFromBits(pick(r, rows...).Bits()+1<<32)) // The last may come to life.
	}
	do := func(o op, e ecs.Entity) {
		if made := o(list, replace(e), replace(pick(r, rows...)), r.Int32N(1<<20)); !made.IsZero() {
			spawned = append(spawned, made)
		}
	}
	for i := range len(rows) * len(next.ops) {
		if next.byRow {
			do(next.ops[i%len(next.ops)], rows[i/len(next.ops)])
		} else {
			do(next.ops[i/len(rows)], rows[i%len(rows)])
		}
	}
}

// runFrame runs a frame with new plans, and returns what can be seen afterwards.
func (p *program) runFrame() []note {
	r, w := p.random, p.world
	for _, next := range p.plans {
		*next = plan{rarity: pick(r, 1, 1, 2, 5, 20), byRow: r.IntN(2) == 0, shuffled: r.IntN(3) == 0}
		for range pick(r, 1, 1, 2, 3, 5) {
			next.ops = append(next.ops, p.newOp())
		}
	}
	if p.has[versions] {
		w.NextVersion()
	}
	if r.IntN(10) == 0 {
		w.Shrink()
	}
	for w.Len() < p.size/4 {
		ecs.Spawn2(w, base{}, plain{})
	}
	p.survey()

	p.notes = nil
	p.about("the calls of hooks")
	ended := make(chan error)
	go func() {
		defer close(ended)
		ended <- p.scheduler.Run(scheduler.Frame{})
	}()
	err, returned := <-ended
	p.about("Run returned: %v, with %v", returned, firstLines(err))
	p.about("skipped: %v", p.scheduler.Skipped())
	p.survey()
	for _, observe := range p.observers {
		observe()
	}
	p.about("the log of despawns")
	for _, entry := range p.inner.History.Despawned.After(0) {
		p.note(uint64(entry.ID), uint64(entry.Tick))
	}
	sum, err := w.Checksum() // This covers values, links, flags and the free list.
	must(err)
	p.about("checksum %x, %d entities", sum, w.Len())
	return p.notes
}

func (p *program) survey() {
	p.known = p.known[:min(len(p.known), p.size/4)]
	ecs.NewQuery0(p.world, ecs.IncludeDisabled()).Chunks(p.world, func(es []ecs.Entity) { p.known = append(p.known, es...) })
}

// firstLines describes a frame's errors without the stacks of panics.
func firstLines(err error) (lines []string) {
	var panicked *scheduler.PanicError
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, one := range joined.Unwrap() {
			if errors.As(one, &panicked) {
				lines = append(lines, fmt.Sprint("a panic: ", panicked.Value))
			} else {
				lines = append(lines, one.Error())
			}
		}
	}
	return lines
}
