package model

import (
	"errors"
	"slices"

	"github.com/weft-ecs/weft/ecs"
)

// version is what the model knew when a version was taken.
type version struct {
	clock, despawned int
	lost             [len(kinds)]int
}

// versions are those that can be asked about.
type versions struct {
	latest ecs.Version
	keep   int
	kept   map[ecs.Version]version
	// rewound is the latest before a restore. Package ecs tests what becomes of those.
	rewound ecs.Version
}

func (vs *versions) forget() {
	for v := range vs.kept {
		if int(vs.latest-v) > vs.keep {
			delete(vs.kept, v)
		}
	}
}

func (r *run) nextVersion() {
	vs, m := &r.versions, r.model
	if r.muted["versions"] {
		return
	}
	if r.oneIn(10) {
		vs.keep = r.rand.IntN(6)
		r.note("KeepVersions(%d)", vs.keep)
		for _, s := range r.subjects {
			s.w.KeepVersions(vs.keep)
		}
		vs.forget()
		return
	}
	vs.latest++
	r.note("NextVersion %d", vs.latest)
	for _, s := range r.subjects {
		same(r, "NextVersion", s.w.NextVersion(), vs.latest)
	}
	v := version{clock: m.clock, despawned: len(m.despawned)}
	for i, lost := range m.lost {
		v.lost[i] = len(lost)
	}
	vs.kept[vs.latest] = v
	vs.forget()
}

func (r *run) askForChanges() {
	m, k := r.model, r.drawKind(tracked)
	asked := ecs.Version(max(0, int(r.versions.latest)+1-r.rand.IntN(6)))
	if asked > 0 && asked <= r.versions.rewound {
		return
	}
	r.note("ChangesSince[%v](%d)", k, asked)
	v, known := r.versions.kept[asked]
	if asked == 0 {
		v.despawned, v.lost[k.index], known = len(m.despawned), len(m.lost[k.index]), true
	}
	want := map[ecs.Change][]ecs.Entity{}
	for _, e := range slices.Compact(sorted(m.lost[k.index][v.lost[k.index]:])) {
		if !m.alive(e) || !m.entities[e].held[k.index].has {
			want[ecs.WasRemoved] = append(want[ecs.WasRemoved], e)
		}
	}
	for _, e := range m.live {
		if h := m.entities[e].held[k.index]; h.has && h.added > v.clock {
			want[ecs.WasAdded] = append(want[ecs.WasAdded], e)
		} else if h.has && h.changed > v.clock {
			want[ecs.WasChanged] = append(want[ecs.WasChanged], e)
		}
	}
	var orders [2][]ecs.Entity
	for i, s := range r.subjects {
		got := map[ecs.Change][]ecs.Entity{}
		err := k.changesSince(s.w, asked, func(e ecs.Entity, change ecs.Change) {
			got[change], orders[i] = append(got[change], e), append(orders[i], e)
		})
		var despawns []ecs.Entity
		despawnsErr := ecs.DespawnedSince(s.w, asked, func(e ecs.Entity) { despawns = append(despawns, e) })
		same(r, "ChangesSince refusing the version", errors.Is(err, ecs.ErrVersion), !known)
		same(r, "DespawnedSince refusing the version", errors.Is(despawnsErr, ecs.ErrVersion), !known)
		if !known {
			continue
		}
		sameList(r, "DespawnedSince", despawns, m.despawned[v.despawned:])
		for _, change := range []ecs.Change{ecs.WasRemoved, ecs.WasAdded, ecs.WasChanged} {
			sameList(r, "the entities "+change.String(), sorted(got[change]), sorted(want[change]))
		}
	}
	sameList(r, "the twin's order of changes", orders[1], orders[0])
}

func (r *run) readRemovals() {
	for _, k := range r.watched {
		if r.oneIn(2) {
			r.note("removals of %v", k)
			for _, s := range r.subjects {
				sameList(r, "the removals", slices.Collect(s.removals[k.index].Read(s.w)), r.model.removals[k.index])
			}
			r.model.removals[k.index] = nil
		}
	}
}

func (r *run) sendAndRead() {
	m := r.model
	for range r.rand.IntN(6) {
		v := val{N: r.rand.Int32N(1000)}
		for i, s := range r.subjects {
			s.writer.Send(s.w, event(v))
			m.events[i] = append(m.events[i], v) // there are as many readers as worlds
		}
	}
	reader, most := r.rand.IntN(len(m.events)), 1+r.rand.IntN(eventLimit)
	r.note("reader %d reads up to %d events", reader, most)
	missed := max(0, len(m.events[reader])-eventLimit)
	kept := m.events[reader][missed:]
	most = min(most, len(kept))
	for _, s := range r.subjects {
		var got []val
		for v := range s.readers[reader].Read(s.w) {
			if got = append(got, val(v)); len(got) == most {
				break
			}
		}
		sameList(r, "the events", got, kept[:most])
		same(r, "Missed", s.readers[reader].Missed(s.w), missed)
	}
	m.events[reader] = kept[most:]
}
