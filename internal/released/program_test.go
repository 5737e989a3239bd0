package released

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

const (
	checkpoints        = 6
	stepsPerCheckpoint = 6
)

// A feature is something that only some programs use, since a world without it may take other paths.
type feature string

const (
	manyTypes    feature = "many types"
	wideTypes    feature = "wide types"
	padding      feature = "padding"
	pointers     feature = "pointers"
	sparse       feature = "sparse"
	tracking     feature = "tracking"
	toggling     feature = "toggling"
	disabling    feature = "disabling"
	deadTargets  feature = "dead targets"
	placeholders feature = "placeholders"
	hooks        feature = "hooks"
	links        feature = "links"
	hierarchy    feature = "hierarchy"
	transforms   feature = "transforms"
	prefabs      feature = "prefabs"
	events       feature = "events"
	removals     feature = "removals"
	reducers     feature = "reducers"
	stages       feature = "stages"
	exclusive    feature = "exclusive"
	failures     feature = "failures"
	versions     feature = "versions"
	rewinding    feature = "rewinding"
)

// A program is a sequence of random steps that follows from a seed.
type program struct {
	t        *testing.T
	seed     uint64
	random   random
	features []feature
	size     int // The number of entities stays near this.
	workers  int
	steps    int
	results  results
	jobSum   atomic.Uint64 // Jobs end in any order, so their digests are added up.

	// The last survey sets these, and jobs only read them.
	known, dead []ecs.Entity
	chunkStarts []int // These are indexes into known. The last is its length.

	list      commands.List
	reactions int // So many more hooks may change the world in this step.
	version   ecs.Version
	snapshot  *ecs.Snapshot
	save      []byte

	setup
}

// setup is what belongs to one world. A program that loads a save into a new world makes it again.
type setup struct {
	world      *ecs.World
	scheduler  *scheduler.Scheduler
	components []component
	verbs      []verb
	everything *ecs.Query0
	visits     []visit
	plans      []*plan
	prefabs    []*ecs.Prefab
	cancels    []func()
	sender     *ecs.EventWriter[signal]
	readers    readers
}

func newProgram(t *testing.T, seed uint64) *program {
	p := &program{t: t, seed: seed, random: random{mix(seed)}, workers: []int{1, 2, 3, 8}[seed%4]}
	r := &p.random
	p.size = pick(r, 10, 40, 200, 700, 1300, 2500, 2500, 3500, 4500)
	if r.oneIn(40) {
		p.size = 14000
	}
	percent := pick(r, 0, 5, 12, 25, 50, 50, 85)
	for _, f := range []feature{
		manyTypes, wideTypes, padding, pointers, sparse, tracking, toggling, disabling, deadTargets, placeholders, hooks,
		links, hierarchy, transforms, prefabs, events, removals, reducers, stages, exclusive, failures, versions, rewinding,
	} {
		if r.below(100) < percent {
			p.features = append(p.features, f)
		}
	}
	if !r.oneIn(3) {
		p.drop(padding)
	}
	if p.has(versions) && p.has(rewinding) { // The first release kept versions wrongly across rollbacks.
		p.drop(pick(r, versions, rewinding))
	}
	p.imply(transforms, hierarchy)
	p.imply(versions, tracking)
	return p
}

func (p *program) has(f feature) bool { return slices.Contains(p.features, f) }

func (p *program) drop(f feature) {
	p.features = slices.DeleteFunc(p.features, func(other feature) bool { return other == f })
}

func (p *program) imply(f, needed feature) {
	if p.has(f) && !p.has(needed) {
		p.features = append(p.features, needed)
	}
}

func (p *program) start() {
	p.setUp()
	p.t.Cleanup(func() { p.scheduler.Close() })
}

// setUp makes an empty world and its scheduler, in the same way each time.
func (p *program) setUp() {
	w, r := ecs.NewWorld(), &random{mix(^p.seed)}
	p.setup = setup{world: w, verbs: p.chooseVerbs()}
	p.scheduler = scheduler.New(w, scheduler.Workers(p.workers), scheduler.Seed(p.seed), scheduler.FixedStep(10*time.Millisecond))
	check(ecs.Register[signal](w, ecs.Name("signal")))
	check(ecs.Register[weather](w, ecs.Name("weather")))
	check(ecs.Register[total](w, ecs.Name("total")))
	check(ecs.Register[blend](w, ecs.Name("blend")))
	check(ecs.Register[trail](w, ecs.Name("trail")))
	p.addComponents(r)
	if !slices.ContainsFunc(p.components, func(c component) bool { return c.about().toggled }) {
		p.verbs = slices.DeleteFunc(p.verbs, func(v verb) bool { return v == toggle })
	}
	if p.has(links) {
		check(ecs.Register[likes](w, ecs.Name("likes"), ecs.Relation(), ecs.Tracked()))
		check(ecs.Register[dockedAt](w, ecs.Name("dockedAt"), ecs.DespawnWithTarget()))
	}
	if p.has(transforms) {
		p.addTransforms(r)
	}
	p.everything = ecs.NewQuery0(w, ecs.IncludeDisabled())
	for range 6 {
		p.visits = append(p.visits, p.newVisit(r, r.oneIn(3), true))
	}
	if p.has(events) {
		p.sender = ecs.NewEventWriter[signal](w)
	}
	p.readers = p.newReaders(r)
	if p.has(hooks) {
		for range 1 + r.below(3) {
			p.addHook(r)
		}
	}
	if p.has(versions) {
		w.KeepVersions(pick(r, 3, 256))
	}
	p.addSystems(r)
}

func (p *program) addTransforms(r *random) {
	propagate := must(systems.Propagate[local](p.world))
	propagate.Stage = pick(r, scheduler.Update, scheduler.PostUpdate)
	check(p.scheduler.Add(propagate))
	locals := &typed[local]{traits{name: "transform", tracked: true, limit: unlimited}, newLocal, hashLocal}
	locals.join(p)
	p.components = append(p.components, locals) // It is twice as likely as the others.

	// Only Propagate writes a global transform, so it is not among the components that ops choose from.
	globals := &typed[global]{hash: func(g *global) uint64 { return hashLocal(&g.Value) }}
	p.visits = append(p.visits, globals.newVisit(p, r, false, []ecs.Filter{ecs.Changed[global]()}))
}

// newVisit makes a random query. With cursors, it may have Added and Changed filters.
func (p *program) newVisit(r *random, write, cursors bool) visit {
	// A filter may not contradict a term or another filter, and the first component may be a term of any query.
	c := pick(r, p.components...)
	others := slices.DeleteFunc(slices.Compact(slices.Clone(p.components[1:])), func(other component) bool { return other == c })
	shuffle(r, others)
	var filters []ecs.Filter
	switch r.below(8) {
	case 0, 1:
		filters = append(filters, others[0].filter(r, cursors))
	case 2:
		filters = append(filters, others[0].filter(r, cursors), others[1].filter(r, cursors))
	case 3:
		filters = append(filters, ecs.AnyOf(others[0].filter(r, cursors), others[1].filter(r, cursors)))
	case 4:
		if p.has(hierarchy) {
			filters = append(filters, pick(r, ecs.With[ecs.ChildOf](), ecs.Without[ecs.ChildOf]()))
		}
	case 5:
		if p.has(links) {
			filters = append(filters, pick(r, ecs.With[likes](), ecs.Without[dockedAt]()))
		}
	}
	if c.about().tracked && cursors && r.oneIn(2) {
		filters = append(filters, c.changeFilter(r))
	}
	if p.has(disabling) && r.oneIn(3) {
		filters = append(filters, ecs.IncludeDisabled())
	}
	return c.newVisit(p, r, write, filters)
}

// addHook adds a hook that notes its calls. Half of the hooks also change the world.
func (p *program) addHook(r *random) {
	name, reacts, reaction := r.next(), r.oneIn(2), p.chooseOp(r)
	note := func(e ecs.Entity, value uint64) {
		d := &p.results.hooks
		d.word(name)
		d.entity(e)
		d.word(value)
		d.count(p.world.Len())
		if reacts && p.reactions > 0 && p.random.oneIn(3) {
			p.reactions--
			p.react(reaction, e)
		}
	}
	noteLink := func(source, target ecs.Entity, v *likes) { note(source, target.Bits()^uint64(*v)) }
	switch onAdd := r.oneIn(2); {
	case !p.has(links) || !r.oneIn(3):
		p.cancels = append(p.cancels, pick(r, p.components...).hook(p.world, onAdd, note))
	case onAdd:
		p.cancels = append(p.cancels, ecs.OnRelate(p.world, noteLink))
	default:
		p.cancels = append(p.cancels, ecs.OnUnrelate(p.world, noteLink))
	}
}

// react changes the world from within a hook, mostly by applying an op to the hook's entity.
func (p *program) react(o op, e ecs.Entity) {
	r := &p.random
	switch way := r.below(10); {
	case way == 0 && o.limit() == unlimited:
		rec := recorder{program: p, random: r, list: new(commands.List)}
		rec.batch(append(p.scattered(r, 5), e), o)
		p.results.calls.outcome(rec.list.Apply(p.world))
	case way == 1 && o.limit() == unlimited && o.hasBatch():
		p.callMany(o, append(p.scattered(r, 5), e))
	case way == 2 && p.has(prefabs) && p.canCopy(e):
		p.clone(e)
	case way < 5:
		p.call(o, p.anyEntity(r), p.partner(r), r.next())
	default:
		p.call(o, e, p.partner(r), r.next())
	}
}

// runToCheckpoint returns the digest of all results so far, and what the steps since the last checkpoint did.
func (p *program) runToCheckpoint() (sum string, steps []string) {
	for i := range stepsPerCheckpoint {
		p.steps++
		p.reactions = 60
		steps = append(steps, fmt.Sprintf("step %d: %s", p.steps, p.step()))
		p.observe()
		if i == stepsPerCheckpoint-1 {
			p.observeThoroughly()
		}
		if testing.Verbose() {
			p.t.Logf("%s: %d entities, %+v", steps[i], len(p.known), p.results)
		}
	}
	return fmt.Sprintf("%016x", mix(uint64(p.results.sum()))), steps
}
