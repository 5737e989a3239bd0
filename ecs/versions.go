package ecs

import "github.com/weft-ecs/weft/internal/core"

// Version names a past state of a world, so that a server can ask what each client has yet to learn.
// Version 0 is the empty world, and can always be asked about.
type Version uint64

// NextVersion names the present state: 1 at the first call, then 2, and so on. Call it once after each frame
// and give the result to all clients. From the first call on the world logs removals, which only further calls let it forget.
//
// Versions outlast a rollback: what [World.Restore] undoes counts as changed. They are forgotten by [World.Load], and by
// restoring a snapshot that is another world's, older than the oldest version, or from frames that were themselves undone.
// Their numbers are never used again.
// A new world that loads a save counts from 1 again, so never give it another world's version.
func (w *World) NextVersion() Version { return Version(w.core.NextVersion()) }

// KeepVersions sets how many versions before the latest can be asked about. The default is 256.
func (w *World) KeepVersions(n int) { w.core.KeepVersions(n) }

// Change is what happened to one entity's component.
type Change uint8

// The kinds of change.
const (
	// WasAdded means that the entity has gained the component, perhaps after losing an earlier one.
	WasAdded Change = iota + 1
	// WasChanged means that it had the component and that its value or an enable flag has changed.
	WasChanged
	// WasRemoved means that it has lost the component, perhaps one gained since the version, or has been despawned.
	WasRemoved
)

// String returns "added", "changed" or "removed".
func (c Change) String() string {
	switch c {
	case WasAdded:
		return "added"
	case WasChanged:
		return "changed"
	case WasRemoved:
		return "removed"
	}
	return "no change"
}

// ChangesSince calls fn for each entity whose [Tracked] T has been removed, added or changed since a version, once,
// disabled or not: first the removals, then the additions, then the changes. [Get] gives the values. For a [Relation]
// these are the sources whose links changed, and for [ChildOf] the entities whose parent did.
// The result brings a client up to date from that version or from any later one.
// Version 0 gives all that there is and no removals: the client replaces its state by that.
//
// A client ignores the removal of what it never had, since that may have come and gone. It lets an addition overwrite
// what it has, since a spawn that is replayed after a rollback is reported again.
//
// It returns [ErrVersion], and calls nothing, if the version is too old. A system declares [Read] or [Write] of T for it.
func ChangesSince[T any](scope Scope, v Version, fn func(Entity, Change)) error {
	return core.EachChange[T](scopeOf(scope), uint64(v), fn)
}

// DespawnedSince calls fn for each entity that has died since a version, also for those that were spawned after it.
// A rollback ends the entities whose spawn it undoes; one that then lives and dies again is reported once, at its last death.
// It returns [ErrVersion], and calls nothing, if the version is too old. A system declares nothing for it.
//
//go:noinline
func DespawnedSince(scope Scope, v Version, fn func(Entity)) error {
	return core.EachDespawn(scopeOf(scope), uint64(v), fn) // Inlining this would put the user's fn on the heap.
}
