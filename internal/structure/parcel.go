package structure

import (
	"github.com/weft-ecs/weft/internal/links"
)

// Package persist packs and unpacks parcels. This file has what it needs of a world for that, and their commands.

// CheckRoots returns ErrDead unless all roots of a call are alive.
func (w *World) CheckRoots(call string, roots []ID) error {
	if n := w.Store.AlivePrefix(roots); n < len(roots) {
		return notAlive(call, roots[n])
	}
	return nil
}

// CheckUnpack panics unless the structure may change right now.
func (w *World) CheckUnpack() { w.checkMutable("Unpack") }

// CountArrivals panics if n more entities make a cascade of hooks too long.
func (w *World) CountArrivals(n int) { w.hooks.countItems("Unpack", n) }

// AnnounceArrivals fires the hooks of new entities, one after the other: of the components by name, and then of the links.
func (w *World) AnnounceArrivals(ids []ID) {
	if w.hooks.onAdd == 0 {
		return
	}
	w.operate(func() {
		var few [16]*Type
		for _, id := range ids {
			for _, t := range w.copier.AppendTypes(few[:0], id) {
				w.announceComponent(t, id)
			}
			for _, t := range w.Types.Relations() {
				for n := t.Links.First(links.Outgoing, id); n != 0 && t.OnAdd != nil; n = t.Links.Next(links.Outgoing, n) {
					w.hooks.fire(t.OnAdd, id, t.Links.Link(n).Target(), t.Links.Value(n))
				}
			}
		}
	})
}

// A parcelStep is one of the commands of a Pack or an Unpack. There is one for each root, since a command
// resolves one entity and has one placeholder.
type parcelStep func(w *World, root ID) (spawned ID, err error)

func applyParcelStep(w *World, c command) (ID, error) { return c.extra.(parcelStep)(w, c.other) }

// Pack records a call of pack with some roots, in which placeholders are then replaced.
func (b *Buffer) Pack(roots []ID, pack func(w *World, roots []ID)) {
	var resolved []ID
	n := len(roots)
	step := parcelStep(func(w *World, root ID) (ID, error) {
		resolved = append(resolved, root)
		if len(resolved) >= n {
			pack(w, resolved[:n])
		}
		return 0, nil
	})
	if n == 0 {
		roots = []ID{0}
	}
	for _, root := range roots {
		b.note(opPack, 0)
		b.others, b.extras = append(b.others, root), append(b.extras, step)
	}
}

// Unpack records a call of unpack, which returns n roots unless it fails. It returns their placeholders.
func (b *Buffer) Unpack(n int, unpack func(w *World) ([]ID, error)) (placeholders []ID) {
	var roots []ID
	called := false
	step := parcelStep(func(w *World, _ ID) (root ID, err error) {
		if !called {
			called = true
			roots, err = unpack(w)
		}
		if len(roots) > 0 {
			root, roots = roots[0], roots[1:]
		}
		return root, err
	})
	for range max(n, 1) {
		placeholders = append(placeholders, b.placeholder())
		b.note(opUnpack, placeholders[len(placeholders)-1])
		b.extras = append(b.extras, step)
	}
	return placeholders[:n]
}
