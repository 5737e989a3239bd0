package clusterkinds

import (
	"strings"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/cluster/audit"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

// The fault tests pass when the audit is silent, so these show that it is not always.

func TestTheAuditNoticesEachFault(t *testing.T) {
	for _, test := range []struct {
		name   string
		orders []uint64 // as obeyed in the frames 10, 11 and so on
		badges []uint32
		want   string
	}{
		{"no fault", []uint64{1, 2}, []uint32{0, 1}, ""},
		{"a lost order", []uint64{1}, []uint32{0, 1}, "has obeyed"},
		{"a repeated order", []uint64{1, 2, 2}, []uint32{0, 1}, "has obeyed"},
		{"swapped orders", []uint64{2, 1}, []uint32{0, 1}, "has obeyed"},
		{"a lost entity", []uint64{1, 2}, []uint32{0}, "1 of 2 entities are in no room"},
		{"a doubled entity", []uint64{1, 2}, []uint32{0, 1, 1}, "is in room-1 and in room-1"},
		{"a stranger", []uint64{1, 2}, []uint32{0, 1, 2}, "have 3"},
	} {
		w, l := ecs.NewWorld(), ledger{Accounts: map[string]account{}}
		for i, number := range test.orders {
			l.enter("player", order{Number: number}, uint64(10+i))
		}
		ecs.SetResource(w, l)
		for _, number := range test.badges {
			ecs.Spawn1(w, badge{Number: number})
		}
		c := census{sender: "player", accounts: map[string]account{}, places: map[badge]string{}}
		c.visit(&cluster.World{ID: RoomID(1), ECS: w})
		players := Players{rooms: []string{RoomID(1)}, entities: 2, acknowledged: []account{{Orders: 2, Frames: 10 + 11}}}
		if err := players.compare(&c); (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s gave %v", test.name, err)
		}
		if players.acknowledged[0].Frames += 5; players.compare(&c) == nil {
			t.Errorf("%s: a wrong frame in a receipt was not noticed", test.name)
		}
	}
}

func TestAFieldThatDiffersOrNeverRanIsNoticed(t *testing.T) {
	for frame, want := range map[uint64]string{0: "has run no frame", 3: "in one process"} {
		report := &audit.Report{Worlds: map[string]audit.World{RegionID(1, 2): {Frame: frame}, RegionID(2, 2): {Frame: frame}}}
		if err := CheckField(report, 2, 10, time.Second); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("at frame %d: %v", frame, err)
		}
	}
}

func TestWrongIdsAndArgumentsAreRefused(t *testing.T) {
	for _, id := range []string{"field", "field-0-of-2", "field-3-of-2", "field-01-of-2", "field-1-of-2x"} {
		if _, err := sidesOf(id); err == nil {
			t.Errorf("%q is taken for a region", id)
		}
	}
	for _, args := range []string{"", "-1", "many", "2000001"} {
		if populate(&cluster.World{Args: []byte(args)}) == nil {
			t.Errorf("%q is taken for a number of entities", args)
		}
	}
}
