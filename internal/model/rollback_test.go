package model

import (
	"bytes"

	"github.com/weft-ecs/weft/ecs"
)

// save is one moment of the model and of both worlds.
type save struct {
	state     state
	checksum  uint64
	snapshots [2]ecs.Snapshot
	files     [2]bytes.Buffer
}

func (r *run) must(err error) {
	if err != nil {
		r.fail("%v", err)
	}
}

// checksum returns that of the worlds, which must agree.
func (r *run) checksum() uint64 {
	var sums [2]uint64
	for i, s := range r.subjects {
		var err error
		sums[i], err = s.w.Checksum()
		r.must(err)
	}
	same(r, "the twin's checksum", sums[1], sums[0])
	return sums[0]
}

func (r *run) compareTwins() {
	r.note("Diff and Checksum")
	difference, err := ecs.Diff(r.subjects[0].w, r.subjects[1].w)
	r.must(err)
	same(r, "the difference between the twins", difference, nil)
	r.checksum()
}

func (r *run) takeSnapshot() {
	slot := r.rand.IntN(len(r.saves))
	r.note("snapshot and save %d", slot)
	if r.saves[slot] == nil {
		r.saves[slot] = new(save)
	}
	saved := r.saves[slot]
	saved.state, saved.checksum = r.model.clone(), r.checksum()
	for i, s := range r.subjects {
		saved.files[i].Reset()
		r.must(s.w.Snapshot(&saved.snapshots[i]))
		r.must(s.w.Save(&saved.files[i]))
	}
}

// rollBack returns each world to a saved moment, by a snapshot or a file of either world.
func (r *run) rollBack() {
	slot := r.rand.IntN(len(r.saves))
	saved := r.saves[slot]
	if saved == nil {
		return
	}
	for i, s := range r.subjects {
		if from := r.rand.IntN(len(r.subjects)); r.oneIn(3) {
			r.note("world %d loads save %d of world %d", i, slot, from)
			r.must(s.w.Load(bytes.NewReader(saved.files[from].Bytes())))
		} else {
			r.note("world %d restores snapshot %d of world %d", i, slot, from)
			r.must(s.w.Restore(&saved.snapshots[from]))
		}
	}
	r.model.state = saved.state.clone()
	clear(r.versions.kept)
	r.versions.rewound = r.versions.latest
	for _, q := range r.queries {
		q.since = 0
	}
	same(r, "the checksum after rolling back", r.checksum(), saved.checksum)
}
