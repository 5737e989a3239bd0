package released

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

// step does one random thing and says what that was. So do the methods that it chooses from.
func (p *program) step() string {
	if len(p.known) < p.size/2 {
		return p.populate()
	}
	steps := []func() string{
		p.callSingly, p.callSingly, p.callBatch, p.callBatch, p.callBatch, p.sweepChunks, p.sweepChunks,
		p.applyList, p.applyList, p.applyList, p.runFrame, p.runFrame, p.runFrame, p.runFrame, p.tidy,
	}
	allow := func(f feature, more ...func() string) {
		if p.has(f) {
			steps = append(steps, more...)
		}
	}
	allow(prefabs, p.copyFamilies, p.copyFamilies)
	allow(hierarchy, p.growTrees)
	allow(hooks, p.changeHooks)
	allow(rewinding, p.rollBack, p.rollBack, p.load)
	return pick(&p.random, steps...)()
}

// populate fills one to three archetypes.
func (p *program) populate() string {
	r := &p.random
	kinds := pick(r, 1, 1, 2, 3)
	for range kinds {
		o := p.chooseOp(r)
		for !o.spawns() || !o.hasBatch() || o.limit() != unlimited {
			o = p.chooseOp(r)
		}
		o.component.callBatch(p, o, make([]ecs.Entity, p.size/kinds+r.below(8)), p.partner(r), r.next())
	}
	return "populate"
}

// opAndTargets chooses an op, and entities for it. For a spawn only their number matters.
func (p *program) opAndTargets(needsBatch bool) (op, []ecs.Entity) {
	r := &p.random
	o := p.chooseOp(r)
	for needsBatch && !o.hasBatch() || o.spawns() && p.crowded() {
		o = p.chooseOp(r)
	}
	es := p.targets(r)
	if o.verb == remove && r.oneIn(2) {
		es = p.disturb(r, p.rowsOf(r, o.component))
	}
	return o, es[:min(len(es), o.limit())]
}

func (p *program) callSingly() string {
	r := &p.random
	o, es := p.opAndTargets(false)
	ops := append([]op{o}, p.chooseOps(r, r.below(3))...)
	es = es[:min(len(es), 1200)]
	for _, e := range es {
		p.call(pick(r, ops...), e, p.partner(r), r.next())
		if p.has(events) && r.oneIn(20) {
			p.sender.Send(p.world, signal{e, r.next()})
		}
	}
	return fmt.Sprintf("%d single calls of %q", len(es), ops)
}

func (p *program) callBatch() string {
	o, es := p.opAndTargets(true)
	p.callMany(o, es)
	return fmt.Sprintf("a batch of %d: %q", len(es), o)
}

func (p *program) callMany(o op, es []ecs.Entity) {
	if o.verb == despawn {
		p.results.calls.count(p.world.DespawnBatch(es))
	} else {
		o.component.callBatch(p, o, es, p.partner(&p.random), p.random.next())
	}
}

// sweepChunks applies one op to the rows of whole chunks, which leaves another order than single calls do.
func (p *program) sweepChunks() string {
	r := &p.random
	o, es := p.chooseSweep(r), p.wholeChunks(r)
	es = es[:min(len(es), o.limit())]
	if r.oneIn(2) {
		p.callMany(o, es)
		return fmt.Sprintf("a batch of %d in whole chunks: %q", len(es), o)
	}
	rec := recorder{program: p, random: r, list: &p.list}
	rec.mixed(p.scattered(r, pick(r, 0, 0, 3, 300)), p.chooseOps(r, 2))
	rec.some(r.below(2), es, []op{o})
	rec.mixed(p.scattered(r, pick(r, 0, 3, 300)), p.chooseOps(r, 2))
	p.apply()
	return fmt.Sprintf("a list with %d commands on whole chunks: %q", len(es), o)
}

func (p *program) applyList() string {
	r := &p.random
	rec := recorder{program: p, random: r, list: &p.list}
	var all []op
	for range pick(r, 1, 1, 2, 3, 5) {
		o, es := p.opAndTargets(false)
		ops := append([]op{o}, p.chooseOps(r, r.below(3))...)
		rec.some(r.below(patterns), es, ops)
		all = append(all, ops...)
	}
	if p.has(placeholders) && r.oneIn(4) { // The placeholder of another list is refused.
		var other commands.List
		commands.Add(&p.list, other.Spawn(), health(1))
		commands.Add(&p.list, p.anyEntity(r), aim{other.Spawn()})
		rec.each([]ecs.Entity{commands.Spawn1(&p.list, aim{other.Spawn()})}, op{verb: despawn})
	}
	n := p.list.Len()
	p.apply()
	return fmt.Sprintf("a list of %d commands from %q", n, all)
}

func (p *program) apply() {
	p.results.skips.outcome(p.list.Apply(p.world))
	p.results.skips.skips(p.list.Skipped())
}

// tidy makes the calls that may change capacity and nothing else.
func (p *program) tidy() string {
	r := &p.random
	if r.oneIn(2) {
		p.world.Shrink()
		return "shrink"
	}
	p.world.ReserveEntities(p.amount(r))
	pick(r, p.components...).reserve(p.world, p.amount(r))
	return "reserve"
}

// growTrees makes many small families, each a chain or a bush.
func (p *program) growTrees() string {
	r := &p.random
	es := p.targets(r)
	for family := range slices.Chunk(es, 2+r.below(12)) {
		chain := r.oneIn(3)
		for i := 1; i < len(family); i++ {
			parent := family[r.below(i)]
			if chain {
				parent = family[i-1]
			}
			p.results.calls.outcome(ecs.SetParent(p.world, family[i], parent))
		}
		if p.has(links) && r.oneIn(2) {
			p.call(op{verb: like}, pick(r, family...), pick(r, family...), r.next())
		}
	}
	if p.has(transforms) {
		p.results.calls.outcome(ecs.AddBatch(p.world, thin(r, es, 1+r.below(2)), newLocal(r.next(), ecs.Entity{})))
	}
	return fmt.Sprintf("trees of %d entities", len(es))
}

func (p *program) copyFamilies() string {
	w, r := p.world, &p.random
	for _, e := range p.scattered(r, 12) {
		if parent := ecs.Parent(w, e); !parent.IsZero() {
			e = parent
		}
		if !p.canCopy(e) {
			continue
		}
		switch r.below(3) {
		case 0:
			p.clone(e)
		case 1:
			rec := recorder{program: p, random: r, list: &p.list}
			rec.each([]ecs.Entity{commands.Clone(&p.list, e)}, p.chooseOps(r, 2)...)
			p.apply()
		case 2:
			prefab, err := ecs.NewPrefab(w, e)
			p.results.calls.outcome(err)
			if err == nil {
				p.prefabs = append(p.prefabs, prefab)
				p.call(op{verb: instantiate}, e, e, r.next())
			}
		}
	}
	return "clones and prefabs"
}

func (p *program) clone(e ecs.Entity) {
	clone, err := ecs.Clone(p.world, e)
	p.results.calls.entity(clone)
	p.results.calls.outcome(err)
}

// canCopy reports whether a family is small, and no two of its members link to one target by one relation.
// The first release gave the copies of such links a wrong order.
func (p *program) canCopy(root ecs.Entity) bool {
	family := slices.AppendSeq([]ecs.Entity{root}, ecs.Descendants(p.world, root))
	if len(family) > 40 {
		return false
	}
	return !p.has(links) || !shareTarget[likes](p.world, family) && !shareTarget[dockedAt](p.world, family)
}

func shareTarget[R any](w *ecs.World, family []ecs.Entity) bool {
	seen := map[ecs.Entity]bool{}
	for _, e := range family {
		for target := range ecs.Targets[R](w, e) {
			if seen[target] {
				return true
			}
			seen[target] = true
		}
	}
	return false
}

func (p *program) changeHooks() string {
	if len(p.cancels) == 0 || p.random.oneIn(2) {
		p.addHook(&p.random)
		return "add a hook"
	}
	p.cancels[0]()
	p.cancels = p.cancels[1:]
	return "cancel a hook"
}

func (p *program) rollBack() string {
	if p.snapshot != nil && !p.random.oneIn(3) {
		check(p.world.Restore(p.snapshot))
		return "restore"
	}
	if p.snapshot == nil {
		p.snapshot = new(ecs.Snapshot)
	}
	check(p.world.Snapshot(p.snapshot))
	return "snapshot"
}

// load loads the present state or an earlier one, into the same world or a new one.
func (p *program) load() string {
	if p.save == nil || p.random.oneIn(2) {
		var file bytes.Buffer
		check(p.world.Save(&file))
		p.save = file.Bytes()
	}
	what := "load"
	if p.random.oneIn(2) {
		p.scheduler.Close()
		p.setUp()
		what = "load into a new world"
	}
	check(p.world.Load(bytes.NewReader(p.save)))
	return what
}
