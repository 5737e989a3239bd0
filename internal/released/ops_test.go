package released

import (
	"slices"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

// A verb is a kind of change, which a program can make directly or record as a command.
type verb string

const (
	spawnEmpty  verb = "spawn empty"
	spawnAlone  verb = "spawn with only"
	spawnPair   verb = "spawn with position and"
	spawnTriple verb = "spawn with position, velocity and"
	spawnPlaced verb = "spawn with both transforms"
	add         verb = "add"
	remove      verb = "remove"
	mutate      verb = "mutate"
	toggle      verb = "toggle"
	despawn     verb = "despawn"
	disable     verb = "disable or enable"
	setParent   verb = "set parent"
	like        verb = "relate by likes"
	unlike      verb = "unrelate by likes"
	dock        verb = "relate by dockedAt"
	dropGlobal  verb = "remove the global transform"
	instantiate verb = "instantiate"
	setWeather  verb = "set or remove the resource"
)

// An op is a verb, and its component if it takes one.
type op struct {
	verb      verb
	component component
}

func (o op) String() string {
	if o.component == nil {
		return string(o.verb)
	}
	return string(o.verb) + " " + o.component.about().name
}

func (o op) spawns() bool {
	return slices.Contains([]verb{spawnEmpty, spawnAlone, spawnPair, spawnTriple, spawnPlaced, instantiate}, o.verb)
}

func (o op) hasBatch() bool {
	return slices.Contains([]verb{spawnAlone, spawnPair, spawnTriple, add, remove, despawn}, o.verb)
}

// limit returns the most entities that the op is applied to at a time, which keeps the programs quick.
func (o op) limit() int {
	switch {
	case o.verb == instantiate || o.verb == setWeather:
		return 12
	case o.component != nil && o.verb != remove:
		return o.component.about().limit
	}
	return unlimited
}

// chooseVerbs lists the verbs that the features allow. A verb that is listed twice is twice as likely.
func (p *program) chooseVerbs() []verb {
	verbs := []verb{spawnEmpty, spawnAlone, spawnPair, spawnTriple, add, add, add, add, add, remove, remove, remove, despawn, despawn, mutate}
	allow := func(f feature, more ...verb) {
		if p.has(f) {
			verbs = append(verbs, more...)
		}
	}
	allow(toggling, toggle, toggle)
	allow(disabling, disable)
	allow(hierarchy, setParent, setParent, setParent)
	allow(links, like, like, unlike, dock)
	allow(transforms, spawnPlaced, dropGlobal)
	allow(prefabs, instantiate)
	allow(placeholders, setWeather)
	return verbs
}

func (p *program) chooseOp(r *random) op {
	for {
		v, c := pick(r, p.verbs...), pick(r, p.components...)
		switch v {
		case spawnPair, spawnTriple:
			if name := c.about().name; name != "position" && name != "velocity" {
				return op{v, c}
			}
		case toggle:
			if c.about().toggled {
				return op{v, c}
			}
		case spawnAlone, add, remove, mutate:
			return op{v, c}
		default:
			return op{verb: v}
		}
	}
}

// chooseOps returns some ops that may be applied to any number of entities.
func (p *program) chooseOps(r *random, n int) (ops []op) {
	for len(ops) < n {
		o := p.chooseOp(r)
		if o.limit() == unlimited && (!o.spawns() || !p.crowded()) {
			ops = append(ops, o)
		}
	}
	return ops
}

// chooseSweep returns an op that has a shortcut for whole chunks.
func (p *program) chooseSweep(r *random) op {
	if r.oneIn(2) {
		return op{verb: despawn}
	}
	return op{pick(r, add, remove), pick(r, p.components...)}
}

// call applies an op to e directly. Other is the parent, the target of a link, or the entity within a value.
func (p *program) call(o op, e, other ecs.Entity, n uint64) {
	w, d := p.world, &p.results.calls
	switch o.verb {
	case spawnEmpty:
		d.entity(w.Spawn())
	case spawnPlaced:
		d.entity(ecs.Spawn2(w, newLocal(n, other), global{}))
	case despawn:
		d.flag(w.Despawn(e))
	case disable:
		d.outcome(w.SetEntityEnabled(e, n%3 != 0))
	case setParent:
		d.outcome(ecs.SetParent(w, e, parentOrNone(other, n)))
	case like:
		if v := ecs.MutRelation[likes](w, e, other); v != nil && n%2 == 0 {
			*v++
		} else {
			d.outcome(ecs.Relate(w, e, other, likes(n)))
		}
	case unlike:
		d.outcome(ecs.Unrelate[likes](w, e, other))
	case dock:
		d.outcome(ecs.Relate(w, e, other, dockedAt(n)))
	case dropGlobal:
		d.outcome(ecs.Remove[global](w, e))
	case instantiate:
		if len(p.prefabs) > 0 {
			d.entity(ecs.Instantiate(w, p.prefabs[n%uint64(len(p.prefabs))]))
		}
	case setWeather:
		ecs.SetResource(w, weather{uint32(n), other})
	default:
		o.component.call(p, o, e, other, n)
	}
}

func parentOrNone(parent ecs.Entity, n uint64) ecs.Entity {
	if n%8 == 0 {
		return ecs.Entity{}
	}
	return parent
}

// record is call for a list. It returns the placeholder of a spawn, and otherwise zero.
func (p *program) record(list *commands.List, o op, e, other ecs.Entity, n uint64) (spawned ecs.Entity) {
	switch o.verb {
	case spawnEmpty:
		return list.Spawn()
	case spawnPlaced:
		return commands.Spawn2(list, newLocal(n, other), global{})
	case despawn:
		list.Despawn(e)
	case disable:
		list.SetEntityEnabled(e, n%3 != 0)
	case setParent:
		commands.SetParent(list, e, parentOrNone(other, n))
	case like:
		commands.Relate(list, e, other, likes(n))
	case unlike:
		commands.Unrelate[likes](list, e, other)
	case dock:
		commands.Relate(list, e, other, dockedAt(n))
	case dropGlobal:
		commands.Remove[global](list, e)
	case instantiate:
		if len(p.prefabs) > 0 {
			return commands.Instantiate(list, p.prefabs[n%uint64(len(p.prefabs))])
		}
	case setWeather:
		if n%4 == 0 {
			commands.RemoveResource[weather](list)
		} else {
			commands.SetResource(list, weather{uint32(n), other})
		}
	default:
		return o.component.record(list, o, e, other, n)
	}
	return ecs.Entity{}
}

// A recorder fills one list.
type recorder struct {
	program *program
	random  *random
	list    *commands.List
	spawned []ecs.Entity // These are the list's placeholders, in programs that use them.
}

// operands returns e or a placeholder, and a second entity.
func (rec *recorder) operands(e ecs.Entity) (subject, other ecs.Entity) {
	r := rec.random
	subject, other = e, rec.program.partner(r)
	if len(rec.spawned) > 0 && r.oneIn(3) {
		subject = pick(r, rec.spawned...)
	}
	if len(rec.spawned) > 0 && r.oneIn(3) {
		other = pick(r, rec.spawned...)
	}
	return subject, other
}

func (rec *recorder) keep(spawned ...ecs.Entity) {
	if rec.program.has(placeholders) {
		rec.spawned = append(rec.spawned, spawned...)
	}
}

// each records all ops for the first entity, then for the second, and so on.
func (rec *recorder) each(es []ecs.Entity, ops ...op) {
	for _, e := range es {
		for _, o := range ops {
			subject, other := rec.operands(e)
			if spawned := rec.program.record(rec.list, o, subject, other, rec.random.next()); !spawned.IsZero() {
				rec.keep(spawned)
			}
		}
	}
}

// mixed records one of the ops for each entity.
func (rec *recorder) mixed(es []ecs.Entity, ops []op) {
	for i := range es {
		rec.each(es[i:i+1], pick(rec.random, ops...))
	}
}

// batch records an op with one call, if it has such a form.
func (rec *recorder) batch(es []ecs.Entity, o op) {
	switch {
	case !o.hasBatch():
		rec.each(es, o)
	case o.verb == despawn:
		rec.list.DespawnBatch(es)
	default:
		es = slices.Clone(es)
		_, other := rec.operands(ecs.Entity{})
		o.component.recordBatch(rec.list, o, es, other, rec.random.next())
		if o.spawns() {
			rec.keep(es...)
		}
	}
}

// some records ops for some entities, in one of several patterns.
func (rec *recorder) some(pattern int, es []ecs.Entity, ops []op) {
	switch pattern {
	case 0:
		rec.batch(es, ops[0])
	case 1:
		rec.each(es, ops[0])
	case 2:
		rec.each(es, ops...)
	case 3:
		rec.mixed(es, ops)
	case 4:
		for _, o := range ops {
			rec.batch(es, o)
		}
	}
}

// patterns is the number of cases in recorder.some.
const patterns = 5
