package wrong

import (
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/vet/testdata/parts"
)

func importedMethods(w *ecs.World, wall *parts.Armor) System {
	q := ecs.NewQuery1(w, ecs.Read[parts.Armor]())
	return System{Split: q, Uses: Uses{ecs.Read[parts.Armor]()}, Run: func(job *Job) error {
		q.Each(job, func(_ ecs.Entity, a *parts.Armor) {
			a.Dent(1)    // want `writes parts.Armor through a Read term`
			wall.Dent(1) // want `race to write wall.Points`
		})
		armor, _ := ecs.Get[parts.Armor](job, e)
		armor.Mend(0) // want `slice or map of parts.Armor`
		return nil
	}}
}

// An arena comes from a constructor, and adds its systems in a loop.
type arena struct {
	s   *scheduler.Scheduler
	log []string
}

func newArena() *arena { return &arena{s: scheduler.New(ecs.NewWorld())} }

func (a *arena) say(*Job) error {
	a.log = append(a.log, "") // want `system "one" writes a.log, which system "two" uses too`
	return nil
}

func play() {
	a := newArena()
	for _, sys := range []System{{Name: "one", Run: a.say}, {Name: "two", Run: a.say}} {
		sys.Every = 2
		_ = a.s.Add(sys)
	}
}
