// Code generated from internal/generate/arity_test.tmpl. DO NOT EDIT.

package ecs_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

type (
	termA int
	termB int
	termC int
	termD int
	termE int
	termF int
	termG int
	termH int
)

func TestArity1(t *testing.T) {
	w, list := ecs.NewWorld(), new(commands.List)
	must(t, ecs.Register[termB](w, ecs.Sparse()))
	q := ecs.NewQuery1(w, ecs.Write[termA]())
	const perEntity = 0 + 1

	first := ecs.Spawn1(w, termA(0))
	only, a, err := q.Single(w)
	must(t, err)
	expect(t, "the single match", only, first)
	expect(t, "its values", int(*a)+1, perEntity)

	es := make([]ecs.Entity, 3)
	ecs.Spawn1(w, termA(0))
	commands.Spawn1(list, termA(0))
	commands.SpawnBatch1(list, es, termA(0))
	must(t, list.Apply(w))
	ecs.SpawnBatch1(w, es, termA(0))

	var ok bool
	a, ok = q.Get(w, es[0])
	expect(t, "a match by Get", ok, true)
	expect(t, "its values", int(*a)+1, perEntity)
	a, ok = q.Get(w, w.Spawn())
	expect(t, "another entity by Get", ok || a != nil, false)

	// Without a sparse term, Get takes its quick way. Without its last term, a walk has one that is absent.
	plain := ecs.NewWorld()
	whole, partial := ecs.Spawn1(plain, termA(0)), make([]ecs.Entity, 3)
	ecs.SpawnBatch1(plain, partial, termA(0))
	must(t, ecs.RemoveBatch[termA](plain, partial))
	required := ecs.NewQuery1(plain, ecs.Read[termA]())
	a, ok = required.Get(plain, whole)
	expect(t, "a match by Get", ok && int(*a)+1 == perEntity, true)
	a, ok = required.Get(plain, partial[0])
	expect(t, "a partial match by Get", ok || a != nil, false)
	present := 0
	ecs.NewQuery1(plain, ecs.Optional(ecs.Read[termA]())).Each(plain, func(_ ecs.Entity, a *termA) {
		present += countIf(a, 0)
	})
	expect(t, "the optional values", present, 4*1-3)

	sum := 0
	q.Each(w, func(_ ecs.Entity, a *termA) { sum += int(*a) + 1 })
	expect(t, "the sum by Each", sum, 9*perEntity)

	sum = 0
	q.EachWhile(w, func(_ ecs.Entity, a *termA) bool { sum += int(*a) + 1; return sum < 4*perEntity })
	expect(t, "the sum by EachWhile", sum, 4*perEntity)

	sum = 0
	q.EachOf(w, slices.Values(es), func(_ ecs.Entity, a *termA) { sum += int(*a) + 1 })
	expect(t, "the sum by EachOf", sum, 3*perEntity)

	sum = 0
	ascending := func(x, y *termA) int { return cmp.Compare(*x, *y) }
	q.EachSorted(w, ascending, func(_ ecs.Entity, a *termA) { sum += int(*a) + 1 })
	expect(t, "the sum by EachSorted", sum, 9*perEntity)

	sum = 0
	q.Chunks(w, func(es []ecs.Entity, a []termA) { sum += len(es) * (int(a[len(es)-1]) + 1) })
	expect(t, "the sum by Chunks", sum, 9*perEntity)
}

func TestArity2(t *testing.T) {
	w, list := ecs.NewWorld(), new(commands.List)
	must(t, ecs.Register[termB](w, ecs.Sparse()))
	q := ecs.NewQuery2(w, ecs.Write[termA](), ecs.Write[termB]())
	const perEntity = 0 + 1 + 1

	first := ecs.Spawn2(w, termA(0), termB(1))
	only, a, b, err := q.Single(w)
	must(t, err)
	expect(t, "the single match", only, first)
	expect(t, "its values", int(*a)+int(*b)+1, perEntity)

	es := make([]ecs.Entity, 3)
	ecs.Spawn2(w, termA(0), termB(1))
	commands.Spawn2(list, termA(0), termB(1))
	commands.SpawnBatch2(list, es, termA(0), termB(1))
	must(t, list.Apply(w))
	ecs.SpawnBatch2(w, es, termA(0), termB(1))

	var ok bool
	a, b, ok = q.Get(w, es[0])
	expect(t, "a match by Get", ok, true)
	expect(t, "its values", int(*a)+int(*b)+1, perEntity)
	a, b, ok = q.Get(w, w.Spawn())
	expect(t, "another entity by Get", ok || a != nil || b != nil, false)

	// Without a sparse term, Get takes its quick way. Without its last term, a walk has one that is absent.
	plain := ecs.NewWorld()
	whole, partial := ecs.Spawn2(plain, termA(0), termB(1)), make([]ecs.Entity, 3)
	ecs.SpawnBatch2(plain, partial, termA(0), termB(1))
	must(t, ecs.RemoveBatch[termB](plain, partial))
	required := ecs.NewQuery2(plain, ecs.Read[termA](), ecs.Read[termB]())
	a, b, ok = required.Get(plain, whole)
	expect(t, "a match by Get", ok && int(*a)+int(*b)+1 == perEntity, true)
	a, b, ok = required.Get(plain, partial[0])
	expect(t, "a partial match by Get", ok || a != nil || b != nil, false)
	present := 0
	ecs.NewQuery2(plain, ecs.Optional(ecs.Read[termA]()), ecs.Optional(ecs.Read[termB]())).Each(plain, func(_ ecs.Entity, a *termA, b *termB) {
		present += countIf(a, 0) + countIf(b, 1)
	})
	expect(t, "the optional values", present, 4*2-3)

	sum := 0
	q.Each(w, func(_ ecs.Entity, a *termA, b *termB) { sum += int(*a) + int(*b) + 1 })
	expect(t, "the sum by Each", sum, 9*perEntity)

	sum = 0
	q.EachWhile(w, func(_ ecs.Entity, a *termA, b *termB) bool { sum += int(*a) + int(*b) + 1; return sum < 4*perEntity })
	expect(t, "the sum by EachWhile", sum, 4*perEntity)

	sum = 0
	q.EachOf(w, slices.Values(es), func(_ ecs.Entity, a *termA, b *termB) { sum += int(*a) + int(*b) + 1 })
	expect(t, "the sum by EachOf", sum, 3*perEntity)

	sum = 0
	ascending := func(x, y *termA) int { return cmp.Compare(*x, *y) }
	q.EachSorted(w, ascending, func(_ ecs.Entity, a *termA, b *termB) { sum += int(*a) + int(*b) + 1 })
	expect(t, "the sum by EachSorted", sum, 9*perEntity)

	sum = 0
	q.Chunks(w, func(es []ecs.Entity, a []termA, b []termB) {
		sum += len(es) * (int(a[len(es)-1]) + int(b[len(es)-1]) + 1)
	})
	expect(t, "the sum by Chunks", sum, 9*perEntity)
}

func TestArity3(t *testing.T) {
	w, list := ecs.NewWorld(), new(commands.List)
	must(t, ecs.Register[termB](w, ecs.Sparse()))
	q := ecs.NewQuery3(w, ecs.Write[termA](), ecs.Write[termB](), ecs.Write[termC]())
	const perEntity = 0 + 1 + 2 + 1

	first := ecs.Spawn3(w, termA(0), termB(1), termC(2))
	only, a, b, c, err := q.Single(w)
	must(t, err)
	expect(t, "the single match", only, first)
	expect(t, "its values", int(*a)+int(*b)+int(*c)+1, perEntity)

	es := make([]ecs.Entity, 3)
	ecs.Spawn3(w, termA(0), termB(1), termC(2))
	commands.Spawn3(list, termA(0), termB(1), termC(2))
	commands.SpawnBatch3(list, es, termA(0), termB(1), termC(2))
	must(t, list.Apply(w))
	ecs.SpawnBatch3(w, es, termA(0), termB(1), termC(2))

	var ok bool
	a, b, c, ok = q.Get(w, es[0])
	expect(t, "a match by Get", ok, true)
	expect(t, "its values", int(*a)+int(*b)+int(*c)+1, perEntity)
	a, b, c, ok = q.Get(w, w.Spawn())
	expect(t, "another entity by Get", ok || a != nil || b != nil || c != nil, false)

	// Without a sparse term, Get takes its quick way. Without its last term, a walk has one that is absent.
	plain := ecs.NewWorld()
	whole, partial := ecs.Spawn3(plain, termA(0), termB(1), termC(2)), make([]ecs.Entity, 3)
	ecs.SpawnBatch3(plain, partial, termA(0), termB(1), termC(2))
	must(t, ecs.RemoveBatch[termC](plain, partial))
	required := ecs.NewQuery3(plain, ecs.Read[termA](), ecs.Read[termB](), ecs.Read[termC]())
	a, b, c, ok = required.Get(plain, whole)
	expect(t, "a match by Get", ok && int(*a)+int(*b)+int(*c)+1 == perEntity, true)
	a, b, c, ok = required.Get(plain, partial[0])
	expect(t, "a partial match by Get", ok || a != nil || b != nil || c != nil, false)
	present := 0
	ecs.NewQuery3(plain, ecs.Optional(ecs.Read[termA]()), ecs.Optional(ecs.Read[termB]()), ecs.Optional(ecs.Read[termC]())).Each(plain, func(_ ecs.Entity, a *termA, b *termB, c *termC) {
		present += countIf(a, 0) + countIf(b, 1) + countIf(c, 2)
	})
	expect(t, "the optional values", present, 4*3-3)

	sum := 0
	q.Each(w, func(_ ecs.Entity, a *termA, b *termB, c *termC) { sum += int(*a) + int(*b) + int(*c) + 1 })
	expect(t, "the sum by Each", sum, 9*perEntity)

	sum = 0
	q.EachWhile(w, func(_ ecs.Entity, a *termA, b *termB, c *termC) bool {
		sum += int(*a) + int(*b) + int(*c) + 1
		return sum < 4*perEntity
	})
	expect(t, "the sum by EachWhile", sum, 4*perEntity)

	sum = 0
	q.EachOf(w, slices.Values(es), func(_ ecs.Entity, a *termA, b *termB, c *termC) { sum += int(*a) + int(*b) + int(*c) + 1 })
	expect(t, "the sum by EachOf", sum, 3*perEntity)

	sum = 0
	ascending := func(x, y *termA) int { return cmp.Compare(*x, *y) }
	q.EachSorted(w, ascending, func(_ ecs.Entity, a *termA, b *termB, c *termC) { sum += int(*a) + int(*b) + int(*c) + 1 })
	expect(t, "the sum by EachSorted", sum, 9*perEntity)

	sum = 0
	q.Chunks(w, func(es []ecs.Entity, a []termA, b []termB, c []termC) {
		sum += len(es) * (int(a[len(es)-1]) + int(b[len(es)-1]) + int(c[len(es)-1]) + 1)
	})
	expect(t, "the sum by Chunks", sum, 9*perEntity)
}

func TestArity4(t *testing.T) {
	w, list := ecs.NewWorld(), new(commands.List)
	must(t, ecs.Register[termB](w, ecs.Sparse()))
	q := ecs.NewQuery4(w, ecs.Write[termA](), ecs.Write[termB](), ecs.Write[termC](), ecs.Write[termD]())
	const perEntity = 0 + 1 + 2 + 3 + 1

	first := ecs.Spawn4(w, termA(0), termB(1), termC(2), termD(3))
	only, a, b, c, d, err := q.Single(w)
	must(t, err)
	expect(t, "the single match", only, first)
	expect(t, "its values", int(*a)+int(*b)+int(*c)+int(*d)+1, perEntity)

	es := make([]ecs.Entity, 3)
	ecs.Spawn4(w, termA(0), termB(1), termC(2), termD(3))
	commands.Spawn4(list, termA(0), termB(1), termC(2), termD(3))
	commands.SpawnBatch4(list, es, termA(0), termB(1), termC(2), termD(3))
	must(t, list.Apply(w))
	ecs.SpawnBatch4(w, es, termA(0), termB(1), termC(2), termD(3))

	var ok bool
	a, b, c, d, ok = q.Get(w, es[0])
	expect(t, "a match by Get", ok, true)
	expect(t, "its values", int(*a)+int(*b)+int(*c)+int(*d)+1, perEntity)
	a, b, c, d, ok = q.Get(w, w.Spawn())
	expect(t, "another entity by Get", ok || a != nil || b != nil || c != nil || d != nil, false)

	// Without a sparse term, Get takes its quick way. Without its last term, a walk has one that is absent.
	plain := ecs.NewWorld()
	whole, partial := ecs.Spawn4(plain, termA(0), termB(1), termC(2), termD(3)), make([]ecs.Entity, 3)
	ecs.SpawnBatch4(plain, partial, termA(0), termB(1), termC(2), termD(3))
	must(t, ecs.RemoveBatch[termD](plain, partial))
	required := ecs.NewQuery4(plain, ecs.Read[termA](), ecs.Read[termB](), ecs.Read[termC](), ecs.Read[termD]())
	a, b, c, d, ok = required.Get(plain, whole)
	expect(t, "a match by Get", ok && int(*a)+int(*b)+int(*c)+int(*d)+1 == perEntity, true)
	a, b, c, d, ok = required.Get(plain, partial[0])
	expect(t, "a partial match by Get", ok || a != nil || b != nil || c != nil || d != nil, false)
	present := 0
	ecs.NewQuery4(plain, ecs.Optional(ecs.Read[termA]()), ecs.Optional(ecs.Read[termB]()), ecs.Optional(ecs.Read[termC]()), ecs.Optional(ecs.Read[termD]())).Each(plain, func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD) {
		present += countIf(a, 0) + countIf(b, 1) + countIf(c, 2) + countIf(d, 3)
	})
	expect(t, "the optional values", present, 4*4-3)

	sum := 0
	q.Each(w, func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD) {
		sum += int(*a) + int(*b) + int(*c) + int(*d) + 1
	})
	expect(t, "the sum by Each", sum, 9*perEntity)

	sum = 0
	q.EachWhile(w, func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD) bool {
		sum += int(*a) + int(*b) + int(*c) + int(*d) + 1
		return sum < 4*perEntity
	})
	expect(t, "the sum by EachWhile", sum, 4*perEntity)

	sum = 0
	q.EachOf(w, slices.Values(es), func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD) {
		sum += int(*a) + int(*b) + int(*c) + int(*d) + 1
	})
	expect(t, "the sum by EachOf", sum, 3*perEntity)

	sum = 0
	ascending := func(x, y *termA) int { return cmp.Compare(*x, *y) }
	q.EachSorted(w, ascending, func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD) {
		sum += int(*a) + int(*b) + int(*c) + int(*d) + 1
	})
	expect(t, "the sum by EachSorted", sum, 9*perEntity)

	sum = 0
	q.Chunks(w, func(es []ecs.Entity, a []termA, b []termB, c []termC, d []termD) {
		sum += len(es) * (int(a[len(es)-1]) + int(b[len(es)-1]) + int(c[len(es)-1]) + int(d[len(es)-1]) + 1)
	})
	expect(t, "the sum by Chunks", sum, 9*perEntity)
}

func TestArity5(t *testing.T) {
	w, list := ecs.NewWorld(), new(commands.List)
	must(t, ecs.Register[termB](w, ecs.Sparse()))
	q := ecs.NewQuery5(w, ecs.Write[termA](), ecs.Write[termB](), ecs.Write[termC](), ecs.Write[termD](), ecs.Write[termE]())
	const perEntity = 0 + 1 + 2 + 3 + 4 + 1

	first := ecs.Spawn5(w, termA(0), termB(1), termC(2), termD(3), termE(4))
	only, a, b, c, d, e, err := q.Single(w)
	must(t, err)
	expect(t, "the single match", only, first)
	expect(t, "its values", int(*a)+int(*b)+int(*c)+int(*d)+int(*e)+1, perEntity)

	es := make([]ecs.Entity, 3)
	ecs.Spawn5(w, termA(0), termB(1), termC(2), termD(3), termE(4))
	commands.Spawn5(list, termA(0), termB(1), termC(2), termD(3), termE(4))
	commands.SpawnBatch5(list, es, termA(0), termB(1), termC(2), termD(3), termE(4))
	must(t, list.Apply(w))
	ecs.SpawnBatch5(w, es, termA(0), termB(1), termC(2), termD(3), termE(4))

	var ok bool
	a, b, c, d, e, ok = q.Get(w, es[0])
	expect(t, "a match by Get", ok, true)
	expect(t, "its values", int(*a)+int(*b)+int(*c)+int(*d)+int(*e)+1, perEntity)
	a, b, c, d, e, ok = q.Get(w, w.Spawn())
	expect(t, "another entity by Get", ok || a != nil || b != nil || c != nil || d != nil || e != nil, false)

	// Without a sparse term, Get takes its quick way. Without its last term, a walk has one that is absent.
	plain := ecs.NewWorld()
	whole, partial := ecs.Spawn5(plain, termA(0), termB(1), termC(2), termD(3), termE(4)), make([]ecs.Entity, 3)
	ecs.SpawnBatch5(plain, partial, termA(0), termB(1), termC(2), termD(3), termE(4))
	must(t, ecs.RemoveBatch[termE](plain, partial))
	required := ecs.NewQuery5(plain, ecs.Read[termA](), ecs.Read[termB](), ecs.Read[termC](), ecs.Read[termD](), ecs.Read[termE]())
	a, b, c, d, e, ok = required.Get(plain, whole)
	expect(t, "a match by Get", ok && int(*a)+int(*b)+int(*c)+int(*d)+int(*e)+1 == perEntity, true)
	a, b, c, d, e, ok = required.Get(plain, partial[0])
	expect(t, "a partial match by Get", ok || a != nil || b != nil || c != nil || d != nil || e != nil, false)
	present := 0
	ecs.NewQuery5(plain, ecs.Optional(ecs.Read[termA]()), ecs.Optional(ecs.Read[termB]()), ecs.Optional(ecs.Read[termC]()), ecs.Optional(ecs.Read[termD]()), ecs.Optional(ecs.Read[termE]())).Each(plain, func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD, e *termE) {
		present += countIf(a, 0) + countIf(b, 1) + countIf(c, 2) + countIf(d, 3) + countIf(e, 4)
	})
	expect(t, "the optional values", present, 4*5-3)

	sum := 0
	q.Each(w, func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD, e *termE) {
		sum += int(*a) + int(*b) + int(*c) + int(*d) + int(*e) + 1
	})
	expect(t, "the sum by Each", sum, 9*perEntity)

	sum = 0
	q.EachWhile(w, func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD, e *termE) bool {
		sum += int(*a) + int(*b) + int(*c) + int(*d) + int(*e) + 1
		return sum < 4*perEntity
	})
	expect(t, "the sum by EachWhile", sum, 4*perEntity)

	sum = 0
	q.EachOf(w, slices.Values(es), func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD, e *termE) {
		sum += int(*a) + int(*b) + int(*c) + int(*d) + int(*e) + 1
	})
	expect(t, "the sum by EachOf", sum, 3*perEntity)

	sum = 0
	ascending := func(x, y *termA) int { return cmp.Compare(*x, *y) }
	q.EachSorted(w, ascending, func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD, e *termE) {
		sum += int(*a) + int(*b) + int(*c) + int(*d) + int(*e) + 1
	})
	expect(t, "the sum by EachSorted", sum, 9*perEntity)

	sum = 0
	q.Chunks(w, func(es []ecs.Entity, a []termA, b []termB, c []termC, d []termD, e []termE) {
		sum += len(es) * (int(a[len(es)-1]) + int(b[len(es)-1]) + int(c[len(es)-1]) + int(d[len(es)-1]) + int(e[len(es)-1]) + 1)
	})
	expect(t, "the sum by Chunks", sum, 9*perEntity)
}

func TestArity6(t *testing.T) {
	w, list := ecs.NewWorld(), new(commands.List)
	must(t, ecs.Register[termB](w, ecs.Sparse()))
	q := ecs.NewQuery6(w, ecs.Write[termA](), ecs.Write[termB](), ecs.Write[termC](), ecs.Write[termD](), ecs.Write[termE](), ecs.Write[termF]())
	const perEntity = 0 + 1 + 2 + 3 + 4 + 5 + 1

	first := ecs.Spawn6(w, termA(0), termB(1), termC(2), termD(3), termE(4), termF(5))
	only, a, b, c, d, e, f, err := q.Single(w)
	must(t, err)
	expect(t, "the single match", only, first)
	expect(t, "its values", int(*a)+int(*b)+int(*c)+int(*d)+int(*e)+int(*f)+1, perEntity)

	es := make([]ecs.Entity, 3)
	ecs.Spawn6(w, termA(0), termB(1), termC(2), termD(3), termE(4), termF(5))
	commands.Spawn6(list, termA(0), termB(1), termC(2), termD(3), termE(4), termF(5))
	commands.SpawnBatch6(list, es, termA(0), termB(1), termC(2), termD(3), termE(4), termF(5))
	must(t, list.Apply(w))
	ecs.SpawnBatch6(w, es, termA(0), termB(1), termC(2), termD(3), termE(4), termF(5))

	var ok bool
	a, b, c, d, e, f, ok = q.Get(w, es[0])
	expect(t, "a match by Get", ok, true)
	expect(t, "its values", int(*a)+int(*b)+int(*c)+int(*d)+int(*e)+int(*f)+1, perEntity)
	a, b, c, d, e, f, ok = q.Get(w, w.Spawn())
	expect(t, "another entity by Get", ok || a != nil || b != nil || c != nil || d != nil || e != nil || f != nil, false)

	// Without a sparse term, Get takes its quick way. Without its last term, a walk has one that is absent.
	plain := ecs.NewWorld()
	whole, partial := ecs.Spawn6(plain, termA(0), termB(1), termC(2), termD(3), termE(4), termF(5)), make([]ecs.Entity, 3)
	ecs.SpawnBatch6(plain, partial, termA(0), termB(1), termC(2), termD(3), termE(4), termF(5))
	must(t, ecs.RemoveBatch[termF](plain, partial))
	required := ecs.NewQuery6(plain, ecs.Read[termA](), ecs.Read[termB](), ecs.Read[termC](), ecs.Read[termD](), ecs.Read[termE](), ecs.Read[termF]())
	a, b, c, d, e, f, ok = required.Get(plain, whole)
	expect(t, "a match by Get", ok && int(*a)+int(*b)+int(*c)+int(*d)+int(*e)+int(*f)+1 == perEntity, true)
	a, b, c, d, e, f, ok = required.Get(plain, partial[0])
	expect(t, "a partial match by Get", ok || a != nil || b != nil || c != nil || d != nil || e != nil || f != nil, false)
	present := 0
	ecs.NewQuery6(plain, ecs.Optional(ecs.Read[termA]()), ecs.Optional(ecs.Read[termB]()), ecs.Optional(ecs.Read[termC]()), ecs.Optional(ecs.Read[termD]()), ecs.Optional(ecs.Read[termE]()), ecs.Optional(ecs.Read[termF]())).Each(plain, func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD, e *termE, f *termF) {
		present += countIf(a, 0) + countIf(b, 1) + countIf(c, 2) + countIf(d, 3) + countIf(e, 4) + countIf(f, 5)
	})
	expect(t, "the optional values", present, 4*6-3)

	sum := 0
	q.Each(w, func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD, e *termE, f *termF) {
		sum += int(*a) + int(*b) + int(*c) + int(*d) + int(*e) + int(*f) + 1
	})
	expect(t, "the sum by Each", sum, 9*perEntity)

	sum = 0
	q.EachWhile(w, func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD, e *termE, f *termF) bool {
		sum += int(*a) + int(*b) + int(*c) + int(*d) + int(*e) + int(*f) + 1
		return sum < 4*perEntity
	})
	expect(t, "the sum by EachWhile", sum, 4*perEntity)

	sum = 0
	q.EachOf(w, slices.Values(es), func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD, e *termE, f *termF) {
		sum += int(*a) + int(*b) + int(*c) + int(*d) + int(*e) + int(*f) + 1
	})
	expect(t, "the sum by EachOf", sum, 3*perEntity)

	sum = 0
	ascending := func(x, y *termA) int { return cmp.Compare(*x, *y) }
	q.EachSorted(w, ascending, func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD, e *termE, f *termF) {
		sum += int(*a) + int(*b) + int(*c) + int(*d) + int(*e) + int(*f) + 1
	})
	expect(t, "the sum by EachSorted", sum, 9*perEntity)

	sum = 0
	q.Chunks(w, func(es []ecs.Entity, a []termA, b []termB, c []termC, d []termD, e []termE, f []termF) {
		sum += len(es) * (int(a[len(es)-1]) + int(b[len(es)-1]) + int(c[len(es)-1]) + int(d[len(es)-1]) + int(e[len(es)-1]) + int(f[len(es)-1]) + 1)
	})
	expect(t, "the sum by Chunks", sum, 9*perEntity)
}

func TestArity7(t *testing.T) {
	w, list := ecs.NewWorld(), new(commands.List)
	must(t, ecs.Register[termB](w, ecs.Sparse()))
	q := ecs.NewQuery7(w, ecs.Write[termA](), ecs.Write[termB](), ecs.Write[termC](), ecs.Write[termD](), ecs.Write[termE](), ecs.Write[termF](), ecs.Write[termG]())
	const perEntity = 0 + 1 + 2 + 3 + 4 + 5 + 6 + 1

	first := ecs.Spawn7(w, termA(0), termB(1), termC(2), termD(3), termE(4), termF(5), termG(6))
	only, a, b, c, d, e, f, g, err := q.Single(w)
	must(t, err)
	expect(t, "the single match", only, first)
	expect(t, "its values", int(*a)+int(*b)+int(*c)+int(*d)+int(*e)+int(*f)+int(*g)+1, perEntity)

	es := make([]ecs.Entity, 3)
	ecs.Spawn7(w, termA(0), termB(1), termC(2), termD(3), termE(4), termF(5), termG(6))
	commands.Spawn7(list, termA(0), termB(1), termC(2), termD(3), termE(4), termF(5), termG(6))
	commands.SpawnBatch7(list, es, termA(0), termB(1), termC(2), termD(3), termE(4), termF(5), termG(6))
	must(t, list.Apply(w))
	ecs.SpawnBatch7(w, es, termA(0), termB(1), termC(2), termD(3), termE(4), termF(5), termG(6))

	var ok bool
	a, b, c, d, e, f, g, ok = q.Get(w, es[0])
	expect(t, "a match by Get", ok, true)
	expect(t, "its values", int(*a)+int(*b)+int(*c)+int(*d)+int(*e)+int(*f)+int(*g)+1, perEntity)
	a, b, c, d, e, f, g, ok = q.Get(w, w.Spawn())
	expect(t, "another entity by Get", ok || a != nil || b != nil || c != nil || d != nil || e != nil || f != nil || g != nil, false)

	// Without a sparse term, Get takes its quick way. Without its last term, a walk has one that is absent.
	plain := ecs.NewWorld()
	whole, partial := ecs.Spawn7(plain, termA(0), termB(1), termC(2), termD(3), termE(4), termF(5), termG(6)), make([]ecs.Entity, 3)
	ecs.SpawnBatch7(plain, partial, termA(0), termB(1), termC(2), termD(3), termE(4), termF(5), termG(6))
	must(t, ecs.RemoveBatch[termG](plain, partial))
	required := ecs.NewQuery7(plain, ecs.Read[termA](), ecs.Read[termB](), ecs.Read[termC](), ecs.Read[termD](), ecs.Read[termE](), ecs.Read[termF](), ecs.Read[termG]())
	a, b, c, d, e, f, g, ok = required.Get(plain, whole)
	expect(t, "a match by Get", ok && int(*a)+int(*b)+int(*c)+int(*d)+int(*e)+int(*f)+int(*g)+1 == perEntity, true)
	a, b, c, d, e, f, g, ok = required.Get(plain, partial[0])
	expect(t, "a partial match by Get", ok || a != nil || b != nil || c != nil || d != nil || e != nil || f != nil || g != nil, false)
	present := 0
	ecs.NewQuery7(plain, ecs.Optional(ecs.Read[termA]()), ecs.Optional(ecs.Read[termB]()), ecs.Optional(ecs.Read[termC]()), ecs.Optional(ecs.Read[termD]()), ecs.Optional(ecs.Read[termE]()), ecs.Optional(ecs.Read[termF]()), ecs.Optional(ecs.Read[termG]())).Each(plain, func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD, e *termE, f *termF, g *termG) {
		present += countIf(a, 0) + countIf(b, 1) + countIf(c, 2) + countIf(d, 3) + countIf(e, 4) + countIf(f, 5) + countIf(g, 6)
	})
	expect(t, "the optional values", present, 4*7-3)

	sum := 0
	q.Each(w, func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD, e *termE, f *termF, g *termG) {
		sum += int(*a) + int(*b) + int(*c) + int(*d) + int(*e) + int(*f) + int(*g) + 1
	})
	expect(t, "the sum by Each", sum, 9*perEntity)

	sum = 0
	q.EachWhile(w, func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD, e *termE, f *termF, g *termG) bool {
		sum += int(*a) + int(*b) + int(*c) + int(*d) + int(*e) + int(*f) + int(*g) + 1
		return sum < 4*perEntity
	})
	expect(t, "the sum by EachWhile", sum, 4*perEntity)

	sum = 0
	q.EachOf(w, slices.Values(es), func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD, e *termE, f *termF, g *termG) {
		sum += int(*a) + int(*b) + int(*c) + int(*d) + int(*e) + int(*f) + int(*g) + 1
	})
	expect(t, "the sum by EachOf", sum, 3*perEntity)

	sum = 0
	ascending := func(x, y *termA) int { return cmp.Compare(*x, *y) }
	q.EachSorted(w, ascending, func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD, e *termE, f *termF, g *termG) {
		sum += int(*a) + int(*b) + int(*c) + int(*d) + int(*e) + int(*f) + int(*g) + 1
	})
	expect(t, "the sum by EachSorted", sum, 9*perEntity)

	sum = 0
	q.Chunks(w, func(es []ecs.Entity, a []termA, b []termB, c []termC, d []termD, e []termE, f []termF, g []termG) {
		sum += len(es) * (int(a[len(es)-1]) + int(b[len(es)-1]) + int(c[len(es)-1]) + int(d[len(es)-1]) + int(e[len(es)-1]) + int(f[len(es)-1]) + int(g[len(es)-1]) + 1)
	})
	expect(t, "the sum by Chunks", sum, 9*perEntity)
}

func TestArity8(t *testing.T) {
	w, list := ecs.NewWorld(), new(commands.List)
	must(t, ecs.Register[termB](w, ecs.Sparse()))
	q := ecs.NewQuery8(w, ecs.Write[termA](), ecs.Write[termB](), ecs.Write[termC](), ecs.Write[termD](), ecs.Write[termE](), ecs.Write[termF](), ecs.Write[termG](), ecs.Write[termH]())
	const perEntity = 0 + 1 + 2 + 3 + 4 + 5 + 6 + 7 + 1

	first := ecs.Spawn8(w, termA(0), termB(1), termC(2), termD(3), termE(4), termF(5), termG(6), termH(7))
	only, a, b, c, d, e, f, g, h, err := q.Single(w)
	must(t, err)
	expect(t, "the single match", only, first)
	expect(t, "its values", int(*a)+int(*b)+int(*c)+int(*d)+int(*e)+int(*f)+int(*g)+int(*h)+1, perEntity)

	es := make([]ecs.Entity, 3)
	ecs.Spawn8(w, termA(0), termB(1), termC(2), termD(3), termE(4), termF(5), termG(6), termH(7))
	commands.Spawn8(list, termA(0), termB(1), termC(2), termD(3), termE(4), termF(5), termG(6), termH(7))
	commands.SpawnBatch8(list, es, termA(0), termB(1), termC(2), termD(3), termE(4), termF(5), termG(6), termH(7))
	must(t, list.Apply(w))
	ecs.SpawnBatch8(w, es, termA(0), termB(1), termC(2), termD(3), termE(4), termF(5), termG(6), termH(7))

	var ok bool
	a, b, c, d, e, f, g, h, ok = q.Get(w, es[0])
	expect(t, "a match by Get", ok, true)
	expect(t, "its values", int(*a)+int(*b)+int(*c)+int(*d)+int(*e)+int(*f)+int(*g)+int(*h)+1, perEntity)
	a, b, c, d, e, f, g, h, ok = q.Get(w, w.Spawn())
	expect(t, "another entity by Get", ok || a != nil || b != nil || c != nil || d != nil || e != nil || f != nil || g != nil || h != nil, false)

	// Without a sparse term, Get takes its quick way. Without its last term, a walk has one that is absent.
	plain := ecs.NewWorld()
	whole, partial := ecs.Spawn8(plain, termA(0), termB(1), termC(2), termD(3), termE(4), termF(5), termG(6), termH(7)), make([]ecs.Entity, 3)
	ecs.SpawnBatch8(plain, partial, termA(0), termB(1), termC(2), termD(3), termE(4), termF(5), termG(6), termH(7))
	must(t, ecs.RemoveBatch[termH](plain, partial))
	required := ecs.NewQuery8(plain, ecs.Read[termA](), ecs.Read[termB](), ecs.Read[termC](), ecs.Read[termD](), ecs.Read[termE](), ecs.Read[termF](), ecs.Read[termG](), ecs.Read[termH]())
	a, b, c, d, e, f, g, h, ok = required.Get(plain, whole)
	expect(t, "a match by Get", ok && int(*a)+int(*b)+int(*c)+int(*d)+int(*e)+int(*f)+int(*g)+int(*h)+1 == perEntity, true)
	a, b, c, d, e, f, g, h, ok = required.Get(plain, partial[0])
	expect(t, "a partial match by Get", ok || a != nil || b != nil || c != nil || d != nil || e != nil || f != nil || g != nil || h != nil, false)
	present := 0
	ecs.NewQuery8(plain, ecs.Optional(ecs.Read[termA]()), ecs.Optional(ecs.Read[termB]()), ecs.Optional(ecs.Read[termC]()), ecs.Optional(ecs.Read[termD]()), ecs.Optional(ecs.Read[termE]()), ecs.Optional(ecs.Read[termF]()), ecs.Optional(ecs.Read[termG]()), ecs.Optional(ecs.Read[termH]())).Each(plain, func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD, e *termE, f *termF, g *termG, h *termH) {
		present += countIf(a, 0) + countIf(b, 1) + countIf(c, 2) + countIf(d, 3) + countIf(e, 4) + countIf(f, 5) + countIf(g, 6) + countIf(h, 7)
	})
	expect(t, "the optional values", present, 4*8-3)

	sum := 0
	q.Each(w, func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD, e *termE, f *termF, g *termG, h *termH) {
		sum += int(*a) + int(*b) + int(*c) + int(*d) + int(*e) + int(*f) + int(*g) + int(*h) + 1
	})
	expect(t, "the sum by Each", sum, 9*perEntity)

	sum = 0
	q.EachWhile(w, func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD, e *termE, f *termF, g *termG, h *termH) bool {
		sum += int(*a) + int(*b) + int(*c) + int(*d) + int(*e) + int(*f) + int(*g) + int(*h) + 1
		return sum < 4*perEntity
	})
	expect(t, "the sum by EachWhile", sum, 4*perEntity)

	sum = 0
	q.EachOf(w, slices.Values(es), func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD, e *termE, f *termF, g *termG, h *termH) {
		sum += int(*a) + int(*b) + int(*c) + int(*d) + int(*e) + int(*f) + int(*g) + int(*h) + 1
	})
	expect(t, "the sum by EachOf", sum, 3*perEntity)

	sum = 0
	ascending := func(x, y *termA) int { return cmp.Compare(*x, *y) }
	q.EachSorted(w, ascending, func(_ ecs.Entity, a *termA, b *termB, c *termC, d *termD, e *termE, f *termF, g *termG, h *termH) {
		sum += int(*a) + int(*b) + int(*c) + int(*d) + int(*e) + int(*f) + int(*g) + int(*h) + 1
	})
	expect(t, "the sum by EachSorted", sum, 9*perEntity)

	sum = 0
	q.Chunks(w, func(es []ecs.Entity, a []termA, b []termB, c []termC, d []termD, e []termE, f []termF, g []termG, h []termH) {
		sum += len(es) * (int(a[len(es)-1]) + int(b[len(es)-1]) + int(c[len(es)-1]) + int(d[len(es)-1]) + int(e[len(es)-1]) + int(f[len(es)-1]) + int(g[len(es)-1]) + int(h[len(es)-1]) + 1)
	})
	expect(t, "the sum by Chunks", sum, 9*perEntity)
}

// countIf returns 1 if p points to want, and otherwise 0.
func countIf[T ~int](p *T, want T) int {
	if p != nil && *p == want {
		return 1
	}
	return 0
}

func TestArity0(t *testing.T) {
	w := ecs.NewWorld()
	q := ecs.NewQuery0(w, ecs.With[termA]())
	first := ecs.Spawn1(w, termA(0))
	only, err := q.Single(w)
	must(t, err)
	expect(t, "the single match", only, first)
	es := []ecs.Entity{w.Spawn(), ecs.Spawn1(w, termA(0))}

	expect(t, "the matches by Get", [2]bool{q.Get(w, es[0]), q.Get(w, es[1])}, [2]bool{false, true})

	visits := 0
	q.Each(w, func(ecs.Entity) { visits++ })
	q.EachWhile(w, func(ecs.Entity) bool { visits += 10; return false })
	q.EachOf(w, slices.Values(es), func(ecs.Entity) { visits += 100 })
	q.Chunks(w, func(es []ecs.Entity) { visits += 1000 * len(es) })
	expect(t, "the visits", visits, 2112)
}
