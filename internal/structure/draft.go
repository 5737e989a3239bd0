package structure

import "github.com/weft-ecs/weft/internal/prefab"

// Package ecsjson reads and writes entities as drafts. This file has what it needs of a world for that.
type (
	// Draft is an entity as a file describes it.
	Draft = prefab.Draft
	// DraftValue is a component or a link of a draft.
	DraftValue = prefab.DraftValue
)

// Describe returns the draft of a live entity, in the memory of another.
func (w *World) Describe(id ID, spare Draft) Draft { return w.copier.Describe(id, spare) }

// FreezeForDrafts checks that a call may spawn drafts, and freezes the world while it makes them.
func (w *World) FreezeForDrafts(call string) Freeze {
	w.CheckOutsideStage(call) // No command does this, so the usual cure would mislead.
	w.checkMutable(call)
	return w.Freeze(call)
}

// SpawnDrafts spawns drafts whose IDs are from AppendNextIDs. Hooks fire when all stand, in the order of the drafts.
func (w *World) SpawnDrafts(drafts []Draft) {
	w.prepareDrafts(drafts)
	w.copier.SpawnDrafts(drafts)
	if w.hooks.onAdd > 0 {
		w.operate(func() {
			for i := range drafts {
				w.announceDraft(&drafts[i])
			}
		})
	}
}

// PrefabOfDrafts makes a prefab of drafts whose IDs are no entity's, and spawns nothing.
func (w *World) PrefabOfDrafts(drafts []Draft) (*Prefab, error) {
	w.prepareDrafts(drafts)
	return w.copier.PrefabOfDrafts(drafts)
}

// prepareDrafts gives the store the components and the hierarchy that drafts need.
func (w *World) prepareDrafts(drafts []Draft) {
	for i := range drafts {
		for _, c := range drafts[i].Components {
			w.ComponentOf(c.Type)
		}
		if drafts[i].Parent != 0 {
			w.ChildOf()
		}
	}
}

func (w *World) announceDraft(d *Draft) {
	for _, c := range d.Components {
		w.announceComponent(c.Type, d.ID)
	}
	for _, link := range d.Links {
		t := link.Type
		w.hooks.fire(t.OnAdd, d.ID, link.Target, t.Links.Value(t.Links.Find(d.ID, link.Target)))
	}
}
