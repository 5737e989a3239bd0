package persist

import (
	"reflect"
	"testing"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/structure"
)

func TestTheSizeOfASnapshotLeavesOutWhatACloneHolds(t *testing.T) {
	type room struct{ Exits []room }
	type level struct {
		Start room
		Names map[string][]string
	}
	bytesWith := func(l level) int {
		w := newWorld()
		options := registry.Options{Clone: func(mem.Cell) {}, Settings: registry.Settings{CloneOf: reflect.TypeFor[room]()}}
		if err := w.Register(mem.TypeKey[room](), mem.KindOf[room](), options); err != nil {
			t.Fatal(err)
		}
		structure.Spawn1(&w.World, l)
		var s Snapshot
		if err := s.Take(w); err != nil {
			t.Fatal(err)
		}
		return s.Bytes()
	}
	rooms := make([]room, 3)
	for i := range rooms {
		rooms[i].Exits = rooms
	}
	got := bytesWith(level{rooms[0], map[string][]string{"key": {"a", "bc"}}}) - bytesWith(level{})
	text, slice := int(reflect.TypeFor[string]().Size()), int(reflect.TypeFor[[]string]().Size())
	if want := 2*(text+slice) + len("key") + 2*text + len("abc"); got != want {
		t.Errorf("the level takes %d bytes, want %d", got, want)
	}
}
