package ecs_test

import (
	"maps"
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

func TestARestoreChangesNoLocalValueThatStays(t *testing.T) {
	w := localWorld(t)
	gains, edits, loses := ecs.Spawn1(w, soldier{}), ecs.Spawn1(w, picture{}), ecs.Spawn1(w, picture{})
	first := w.NextVersion()
	var before ecs.Snapshot
	w.NextVersion()
	must(t, w.Snapshot(&before))
	must(t, ecs.Add(w, gains, picture{}))
	ecs.Mut[picture](w, edits).Image = new(int)
	must(t, ecs.Remove[picture](w, loses))
	goes := ecs.Spawn1(w, picture{})
	last := w.NextVersion()
	must(t, w.Restore(&before))

	for version, want := range map[ecs.Version]map[ecs.Entity]ecs.Change{
		first: {gains: ecs.WasAdded, edits: ecs.WasChanged, loses: ecs.WasRemoved, goes: ecs.WasRemoved},
		last:  {goes: ecs.WasRemoved},
	} {
		got := map[ecs.Entity]ecs.Change{}
		must(t, ecs.ChangesSince[picture](w, version, func(e ecs.Entity, c ecs.Change) { got[e] = c }))
		if !maps.Equal(got, want) {
			t.Errorf("the changes since version %d are %v, want %v", version, got, want)
		}
	}
}
