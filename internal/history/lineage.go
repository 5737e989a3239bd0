package history

import (
	"slices"

	"github.com/weft-ecs/weft/internal/storage"
)

// maxBranches bounds the memory of a world that keeps rolling back and takes no versions.
const maxBranches = 1024

// lineage tells which of a store's own snapshots its present state descends from.
// Snapshots have serial numbers, from 1.
type lineage struct {
	taken     uint64   // This is the latest snapshot.
	floor     uint64   // Snapshots up to this one count as unrelated.
	abandoned []branch // They are in rising order.
}

// A branch is the snapshots that a restore has left behind: those after the restored one, up to the latest at that time.
type branch struct {
	restored, upTo uint64
	tick           storage.Tick // The restore happened at this tick.
}

func (l *lineage) forget() {
	l.floor, l.abandoned = l.taken, l.abandoned[:0]
}

// lastEqual returns the latest tick at which the store held what a snapshot holds, given the tick at which that was taken.
// It returns false if the present state does not descend from the snapshot.
func (l *lineage) lastEqual(serial uint64, taken storage.Tick) (storage.Tick, bool) {
	for _, b := range slices.Backward(l.abandoned) {
		switch {
		case b.restored == serial:
			return b.tick, true
		case b.restored < serial:
			return taken, serial > b.upTo
		}
	}
	return taken, serial > l.floor
}

// goBack abandons all snapshots after one. It forgets the branches that ended by the oldest tick of interest.
func (l *lineage) goBack(serial uint64, now, oldest storage.Tick) {
	l.abandoned = slices.DeleteFunc(l.abandoned, func(b branch) bool { return b.restored >= serial })
	for len(l.abandoned) > 0 && (l.abandoned[0].tick <= oldest || len(l.abandoned) >= maxBranches) {
		l.floor = l.abandoned[0].upTo
		l.abandoned = slices.Delete(l.abandoned, 0, 1)
	}
	l.abandoned = append(l.abandoned, branch{serial, l.taken, now})
}
