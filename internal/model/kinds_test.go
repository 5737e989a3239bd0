package model

import (
	"fmt"
	"iter"
	"slices"
	"strconv"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

// val is what the model knows of a value. Each type stores it in its own way, and some drop a part.
type val struct {
	N   int32
	Ref ecs.Entity
}

// torn is the N of a value whose copies of N disagree.
const torn = -1

func whole(n int32, copies ...int32) val {
	if slices.ContainsFunc(copies, func(c int32) bool { return c != n }) {
		return val{N: torn}
	}
	return val{N: n}
}

type (
	plain  [4]int32
	small  int32
	tag    struct{}
	padded struct {
		Low byte
		N   int32
	}
	boxed struct {
		Text  string
		Slice []int32
	}
	large       [2048]int32 // 8 rows in a chunk
	medium      [512]int32  // 32 rows in a chunk
	pointing    val
	sparsePlain int32
	sparseTag   struct{}
	sparseLarge [2048]int32
	sparseList  struct {
		N    int32
		Refs []ecs.Entity
	}
	likes    val
	resource val
	event    val
)

type traits uint8

const (
	sparse traits = 1 << iota
	tracked
	toggled
	incomparable // a visit by a Write term counts as a change
)

func (t traits) options() (options []ecs.ComponentOption) {
	for trait, option := range map[traits]ecs.ComponentOption{sparse: ecs.Sparse(), tracked: ecs.Tracked(), toggled: ecs.Toggled()} {
		if t&trait != 0 {
			options = append(options, option)
		}
	}
	return options
}

// kind is a type that filters can name: a component, a relation or the hierarchy.
type kind struct {
	index int
	traits
	keep func(val) val // what a value reads back as

	register                                func(*ecs.World) error
	with, without, added, changed, disabled func() ecs.Filter
	has                                     func(ecs.Scope, ecs.Entity) bool
	reserve                                 func(*ecs.World, int)
	removals                                func(*ecs.World) *ecs.EventReader[ecs.Entity]
	changesSince                            func(ecs.Scope, ecs.Version, func(ecs.Entity, ecs.Change)) error

	unbox  func(any) val // of a T
	box    func(val) any
	hook   func(w *ecs.World, onAdd bool, fn func(e, target ecs.Entity, v val)) (cancel func())
	do     func(*ecs.World, command) outcome
	record func(*commands.List, command)

	// Components only.
	get         func(*ecs.World, ecs.Entity) (v val, has, enabled bool)
	lookup      func(*ecs.World, ecs.Entity) (val, bool)
	batch       func(*ecs.World, command, []ecs.Entity) error
	recordBatch func(*commands.List, command, []ecs.Entity)

	// Relations only.
	link             func(w *ecs.World, source, target ecs.Entity) (val, bool)
	targets, sources func(ecs.Scope, ecs.Entity) iter.Seq[ecs.Entity]
	// byPosition lists both with TargetAt and SourceAt. It is nil for a type that is used by name.
	byPosition func(ecs.Scope, ecs.Entity) (targets, sources []ecs.Entity)
}

func (k *kind) is(t traits) bool { return k.traits&t != 0 }

// String gives the names under which the kinds are registered, which sort as their indexes do.
func (k *kind) String() string { return fmt.Sprintf("kind%02d", k.index) }

// typed is a component's kind for code that knows its type.
type typed[T any] struct {
	*kind
	make func(val) T
	read func(*T) val
}

func newKind[T any](index int, t traits, options ...ecs.ComponentOption) *kind {
	k := &kind{
		index: index, traits: t, has: ecs.Has[T], reserve: ecs.Reserve[T],
		with: ecs.With[T], without: ecs.Without[T], added: ecs.Added[T], changed: ecs.Changed[T], disabled: ecs.WithDisabled[T],
		removals: ecs.NewRemovalReader[T], changesSince: ecs.ChangesSince[T],
	}
	options = slices.Concat(options, t.options(), []ecs.ComponentOption{ecs.Name(k.String())})
	k.register = func(w *ecs.World) error { return ecs.Register[T](w, options...) }
	return k
}

func component[T any](index int, t traits, build func(val) T, read func(*T) val, options ...ecs.ComponentOption) typed[T] {
	k := newKind[T](index, t, options...)
	k.keep = func(v val) val { made := build(v); return read(&made) }
	k.box = func(v val) any { return build(v) }
	k.unbox = func(v any) val { held := v.(T); return read(&held) }
	k.get = func(w *ecs.World, e ecs.Entity) (val, bool, bool) {
		if !ecs.Has[T](w, e) {
			return val{}, false, ecs.Enabled[T](w, e)
		}
		v, ok := ecs.Get[T](w, e)
		return read(&v), ok, ecs.Enabled[T](w, e)
	}
	k.lookup = func(w *ecs.World, e ecs.Entity) (val, bool) {
		if v, ok := ecs.NewLookup[T](w).Get(e); ok {
			return read(&v), true
		}
		return val{}, false
	}
	k.hook = func(w *ecs.World, onAdd bool, fn func(e, target ecs.Entity, v val)) func() {
		call := func(e ecs.Entity, v *T) { fn(e, none, read(v)) }
		if onAdd {
			return ecs.OnAdd(w, call)
		}
		return ecs.OnRemove(w, call)
	}
	k.do = func(w *ecs.World, c command) outcome {
		switch c.op {
		case opAdd:
			return failed(ecs.Add(w, c.e, build(c.v)))
		case opRemove:
			return failed(ecs.Remove[T](w, c.e))
		case opSetEnabled:
			return failed(ecs.SetEnabled[T](w, c.e, c.on))
		}
		p := ecs.Mut[T](w, c.e)
		if p != nil {
			*p = build(c.v)
		}
		return outcome{ok: p != nil}
	}
	k.record = func(list *commands.List, c command) {
		switch c.op {
		case opAdd:
			commands.Add(list, c.e, build(c.v))
		case opRemove:
			commands.Remove[T](list, c.e)
		default:
			commands.SetEnabled[T](list, c.e, c.on)
		}
	}
	k.batch = func(w *ecs.World, c command, es []ecs.Entity) error {
		if c.op == opAdd {
			return ecs.AddBatch(w, es, build(c.v))
		}
		return ecs.RemoveBatch[T](w, es)
	}
	k.recordBatch = func(list *commands.List, c command, es []ecs.Entity) {
		if c.op == opAdd {
			commands.AddBatch(list, es, build(c.v))
		} else {
			commands.RemoveBatch[T](list, es)
		}
	}
	return typed[T]{k, build, read}
}

type valLike interface {
	~struct {
		N   int32
		Ref ecs.Entity
	}
}

func relation[R valLike](index int, t traits, policy ecs.ComponentOption) *kind {
	k := newKind[R](index, t, policy)
	k.targets, k.sources = ecs.Targets[R], ecs.Sources[R]
	k.byPosition = func(s ecs.Scope, e ecs.Entity) (targets, sources []ecs.Entity) {
		for i := range ecs.TargetCount[R](s, e) {
			targets = append(targets, ecs.TargetAt[R](s, e, i))
		}
		for i := range ecs.SourceCount[R](s, e) {
			sources = append(sources, ecs.SourceAt[R](s, e, i))
		}
		return targets, sources
	}
	k.box = func(v val) any { return R(v) }
	k.unbox = func(v any) val { return val(v.(R)) }
	k.link = func(w *ecs.World, source, target ecs.Entity) (val, bool) {
		v, ok := ecs.GetRelation[R](w, source, target)
		return val(v), ok
	}
	k.hook = func(w *ecs.World, onAdd bool, fn func(e, target ecs.Entity, v val)) func() {
		call := func(source, target ecs.Entity, v *R) { fn(source, target, val(*v)) }
		if onAdd {
			return ecs.OnRelate(w, call)
		}
		return ecs.OnUnrelate(w, call)
	}
	k.do = func(w *ecs.World, c command) outcome {
		switch c.op {
		case opRelate:
			return failed(ecs.Relate(w, c.e, c.other, R(c.v)))
		case opUnrelate:
			return failed(ecs.Unrelate[R](w, c.e, c.other))
		}
		p := ecs.MutRelation[R](w, c.e, c.other)
		if p != nil {
			*p = R(c.v)
		}
		return outcome{ok: p != nil}
	}
	k.record = func(list *commands.List, c command) {
		if c.op == opRelate {
			commands.Relate(list, c.e, c.other, R(c.v))
		} else {
			commands.Unrelate[R](list, c.e, c.other)
		}
	}
	return k
}

func ends[T ~[2048]int32](v val) (big T) {
	big[0], big[len(big)-1] = v.N, v.N
	return big
}

func readEnds[T ~[2048]int32](big *T) val { return whole((*big)[0], (*big)[len(*big)-1]) }

var (
	kPlain = component(0, 0, func(v val) plain { return plain{v.N, v.N, v.N, v.N} },
		func(p *plain) val { return whole(p[0], p[1:]...) })
	kSmall = component(1, 0, func(v val) small { return small(v.N) }, func(s *small) val { return val{N: int32(*s)} })
	kTag   = component(2, tracked, func(val) tag { return tag{} }, func(*tag) val { return val{} })
	kPad   = component(3, tracked|toggled, func(v val) padded { return padded{byte(v.N), v.N} },
		func(p *padded) val { return whole(p.N, p.N&^0xFF|int32(p.Low)) })
	kBoxed = component(4, tracked|incomparable, func(v val) boxed { return boxed{strconv.Itoa(1000 + int(v.N)), []int32{v.N}} },
		func(b *boxed) val { n, _ := strconv.Atoi(b.Text); return whole(int32(n-1000), b.Slice...) }, ecs.CloneWith(cloneBoxed))
	kLarge  = component(5, 0, ends[large], readEnds[large])
	kMedium = component(6, tracked, func(v val) medium { return medium{0: v.N, 511: v.N} },
		func(m *medium) val { return whole(m[0], m[511]) })
	kPointing = component(7, toggled, func(v val) pointing { return pointing(v) }, func(p *pointing) val { return val(*p) })
	kShared   = component(8, 0, func(v val) ecs.Shared[int32] { return ecs.Share(v.N % 4) },
		func(s *ecs.Shared[int32]) val { return val{N: s.Value()} })
	kSparse = component(9, sparse, func(v val) sparsePlain { return sparsePlain(v.N) },
		func(s *sparsePlain) val { return val{N: int32(*s)} })
	kSparseTag   = component(10, sparse|toggled, func(val) sparseTag { return sparseTag{} }, func(*sparseTag) val { return val{} })
	kSparseLarge = component(11, sparse|tracked|toggled, ends[sparseLarge], readEnds[sparseLarge])
	kSparseList  = component(12, sparse|tracked|incomparable, func(v val) sparseList { return sparseList{v.N, []ecs.Entity{v.Ref}} },
		func(s *sparseList) val { return val{s.N, s.Refs[0]} })
	kDefined       = defined(13, tracked|incomparable, kSparseList.kind)
	kDefinedSparse = defined(14, sparse|tracked|toggled, kPointing.kind)
	kLikes         = relation[likes](15, tracked, ecs.Relation())
	kNeeds         = defined(16, 0, kLikes, ecs.DespawnWithTarget())
	kChildOf       = newKind[ecs.ChildOf](17, tracked)

	kinds = [...]*kind{
		kPlain.kind, kSmall.kind, kTag.kind, kPad.kind, kBoxed.kind, kLarge.kind, kMedium.kind, kPointing.kind, kShared.kind,
		kSparse.kind, kSparseTag.kind, kSparseLarge.kind, kSparseList.kind, kDefined, kDefinedSparse, kLikes, kNeeds, kChildOf,
	}
	components, relations = kinds[:15], kinds[15:17]
)

// shape is a list of components that can be spawned together, and be the terms of a query.
type shape struct {
	kinds       []*kind
	bundle      bundle
	spawn       func(*ecs.World, val) ecs.Entity
	spawnBatch  func(*ecs.World, []ecs.Entity, val)
	record      func(*commands.List, val) ecs.Entity
	recordBatch func(*commands.List, []ecs.Entity, val)
	query       func(*ecs.World, []termSpec, []ecs.Filter) walker
}

var shapes = []*shape{
	shape0(), shape1(kPlain), shape1(kSmall), shape1(kTag), shape1(kPad), shape1(kBoxed), shape1(kLarge), shape1(kMedium),
	shape1(kPointing), shape1(kShared), shape1(kSparse), shape1(kSparseTag), shape1(kSparseLarge), shape1(kSparseList),
	shape3(kPlain, kSmall, kTag), shape3(kPad, kPlain, kSparse), shape3(kLarge, kBoxed, kPointing),
	shape3(kMedium, kPad, kPlain), shape3(kSparse, kSparseTag, kSparseList), shape3(kSparseLarge, kLarge, kPad),
	shape3(kSparseList, kMedium, kShared), shape3(kTag, kSparseLarge, kSparse),
}

func shape0() *shape {
	s := &shape{
		spawn:  func(w *ecs.World, _ val) ecs.Entity { return w.Spawn() },
		record: func(list *commands.List, _ val) ecs.Entity { return list.Spawn() },
		query:  walker0,
		bundle: newBundle(func(val) struct{} { return struct{}{} }),
	}
	s.spawnBatch = func(w *ecs.World, out []ecs.Entity, _ val) {
		for i := range out {
			out[i] = w.Spawn()
		}
	}
	s.recordBatch = func(list *commands.List, out []ecs.Entity, _ val) {
		for i := range out {
			out[i] = list.Spawn()
		}
	}
	return s
}

func shape1[A any](a typed[A]) *shape {
	return &shape{
		kinds:       []*kind{a.kind},
		bundle:      newBundle(func(v val) bundle1[A] { return bundle1[A]{a.make(v)} }),
		spawn:       func(w *ecs.World, v val) ecs.Entity { return ecs.Spawn1(w, a.make(v)) },
		spawnBatch:  func(w *ecs.World, out []ecs.Entity, v val) { ecs.SpawnBatch1(w, out, a.make(v)) },
		record:      func(list *commands.List, v val) ecs.Entity { return commands.Spawn1(list, a.make(v)) },
		recordBatch: func(list *commands.List, out []ecs.Entity, v val) { commands.SpawnBatch1(list, out, a.make(v)) },
		query: func(w *ecs.World, terms []termSpec, filters []ecs.Filter) walker {
			return walker1(w, a, terms, filters)
		},
	}
}

func shape3[A, B, C any](a typed[A], b typed[B], c typed[C]) *shape {
	return &shape{
		kinds:  []*kind{a.kind, b.kind, c.kind},
		bundle: newBundle(func(v val) bundle3[A, B, C] { return bundle3[A, B, C]{a.make(v), b.make(v), c.make(v)} }),
		spawn:  func(w *ecs.World, v val) ecs.Entity { return ecs.Spawn3(w, a.make(v), b.make(v), c.make(v)) },
		spawnBatch: func(w *ecs.World, out []ecs.Entity, v val) {
			ecs.SpawnBatch3(w, out, a.make(v), b.make(v), c.make(v))
		},
		record: func(list *commands.List, v val) ecs.Entity {
			return commands.Spawn3(list, a.make(v), b.make(v), c.make(v))
		},
		recordBatch: func(list *commands.List, out []ecs.Entity, v val) {
			commands.SpawnBatch3(list, out, a.make(v), b.make(v), c.make(v))
		},
		query: func(w *ecs.World, terms []termSpec, filters []ecs.Filter) walker {
			return walker3(w, a, b, c, terms, filters)
		},
	}
}
