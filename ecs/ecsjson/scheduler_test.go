package ecsjson_test

import (
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/ecs/ecsjson"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
	"github.com/weft-ecs/weft/systems/space"
)

type mode string

func TestALevelFromAnEditorLeavesTheGamesStateAlone(t *testing.T) {
	editor := newWorld(t)
	tools := scheduler.New(editor, scheduler.Workers(1))
	defer tools.Close()
	must(t, scheduler.AddState(tools, mode("editing")))
	must(t, tools.Run(scheduler.Frame{}))
	scheduler.SetState(editor, mode("quitting"))
	ecs.SetResource(editor, Bag{Items: []string{"rope"}})
	level := written(t, editor)

	w := newWorld(t)
	s := scheduler.New(w, scheduler.Workers(1))
	defer s.Close()
	must(t, scheduler.AddState(s, mode("playing")))
	must(t, s.Add(scheduler.System{Name: "level", Stage: scheduler.OnEnter(mode("playing")), Exclusive: true, Run: func(*scheduler.Job) error {
		_, err := ecsjson.Spawn(w, strings.NewReader(level))
		return err
	}}))
	must(t, s.Run(scheduler.Frame{}))
	state, _ := ecs.GetResource[scheduler.State[mode]](w)
	bag, _ := ecs.GetResource[Bag](w)
	expect(t, "the state", state.Current, "playing")
	expect(t, "the level's resource", bag.Items, []string{"rope"})
}

func TestALevelHoldsRastersButNothingThatIsBuiltFromItsEntities(t *testing.T) {
	w, board := ecs.NewWorld(), space.Lattice{Width: 2, Height: 1}
	ecs.SetResource(w, board)
	ecs.SetResource(w, space.NewRaster[int8](board))
	for x := range 2 {
		ecs.Spawn3(w, systems.Position2{X: 1}, space.Cell{X: x}, systems.Collider{Radius: 1})
	}
	before := written(t, w)
	if !strings.Contains(before, `"Lattice": {`) || !strings.Contains(before, `"Raster[int8]": {`) {
		t.Errorf("the lattice or the raster is missing from %s", before)
	}

	s := scheduler.New(w, scheduler.Workers(1))
	defer s.Close()
	must(t, s.Add(
		systems.BuildGrid[systems.Collider](w, 2), systems.DetectOverlaps(w), space.BuildCells[systems.Collider](w, board, 1),
		space.BuildPoints[systems.Collider](w, space.Box[systems.Position2]{Size: systems.Position2{X: 4, Y: 4}}, 2),
	))
	must(t, s.Run(scheduler.Frame{}))
	expect(t, "the level after a frame", written(t, w), before)
}

func TestASystemThatSpawnsALevelIsToldToBeExclusive(t *testing.T) {
	w := newWorld(t)
	err := scheduler.RunOnce(w, scheduler.System{Name: "level", Run: func(*scheduler.Job) error {
		_, err := ecsjson.Spawn(w, strings.NewReader("{}"))
		return err
	}}, scheduler.Frame{})
	expectWords(t, err, "call it before Run, or from an exclusive system")
}

func TestASaveIsNotTakenForALevel(t *testing.T) {
	w := newWorld(t)
	var file strings.Builder
	must(t, w.Save(&file))
	_, err := ecsjson.Spawn(w, strings.NewReader(file.String()))
	expectWords(t, err, "which Load reads")
}
