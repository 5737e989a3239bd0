package right

import (
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/vet/testdata/parts"
)

func importedMethods(w *ecs.World, wall *parts.Armor, counter *parts.Counter) System {
	q := ecs.NewQuery1(w, ecs.Read[parts.Armor]())
	return System{Split: q, Run: func(job *Job) error {
		q.Each(job, func(_ ecs.Entity, a *parts.Armor) {
			if own := *a; !a.Broken() {
				own.Dent(1)
			}
		})
		wall.Mend(job.Index())
		counter.Add()
		return nil
	}}
}

// The options of a fighter decide what it touches.
type fighter struct {
	shielded bool
	style    int
	onHit    func(*Job)
	allies   *ecs.Query0
}

func (f *fighter) run(job *Job) error {
	if f.onHit != nil {
		f.onHit(job)
	}
	if f.allies != nil {
		f.allies.Count(job)
	}
	if mask := 1; mask&2 == 2 {
		return nil
	}
	switch f.style {
	case 1:
		ecs.Get[Position](job, e)
	}
	if !f.shielded {
		return nil
	}
	ecs.Get[Bag](job, e)
	return nil
}

func fighters(w *ecs.World) []System {
	plain, fancy := &fighter{}, &fighter{shielded: true, style: 1, onHit: func(job *Job) { ecs.Get[Health](job, e) }}
	fancy.allies = ecs.NewQuery0(w)
	uses := Uses{fancy.allies, ecs.Read[Position](), ecs.Read[Bag](), ecs.Read[Health]()}
	return []System{{Run: plain.run}, {Uses: uses, Run: fancy.run}}
}

type visitor struct{ visit func() }

func closuresOfAJob(w *ecs.World) System {
	return System{Split: ecs.NewQuery0(w), Run: func(*Job) error {
		var v visitor
		n := 0
		v.visit = func() { n++ }
		v.visit()
		return nil
	}}
}

func takingTurns(s *scheduler.Scheduler, paused bool) {
	n := 0
	run := func(*Job) error { n++; return nil }
	_ = s.Add(System{Name: "menu", Run: run}, System{Name: "walk", Groups: []string{"play"}, Run: run})
	_, _ = s.SetEnabled("menu", paused), s.SetEnabled("play", !paused)
}
