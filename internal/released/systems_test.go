package released

import (
	"errors"
	"fmt"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

var errPlanned = errors.New("the system fails as planned")

// A plan says which commands a system records in the next frame.
type plan struct {
	ops     []op
	pattern int
	rarity  int  // One row in so many gets commands. Zero means none.
	jobs    int  // One job in so many records commands.
	strays  bool // Each job also records commands for entities outside its rows.
}

func (p *program) runFrame() string {
	r := &p.random
	var all []op
	for _, next := range p.plans {
		*next = plan{ops: p.chooseOps(r, 1+r.below(3)), pattern: r.below(patterns), jobs: 1, strays: r.oneIn(4)}
		next.rarity = pick(r, 0, 1, 1, 2, 5, 5, 30, 300)
		if o := p.chooseSweep(r); o.limit() == unlimited && r.oneIn(5) {
			*next = plan{ops: []op{o}, pattern: r.below(2), rarity: 1, jobs: 2}
		}
		if next.rarity != 0 {
			all = append(all, next.ops...)
		}
	}
	delta := time.Duration(4+r.below(18)) * time.Millisecond
	p.results.skips.outcome(p.scheduler.Run(scheduler.Frame{Delta: delta}))
	p.results.skips.skips(p.scheduler.Skipped())
	p.results.jobs.word(p.jobSum.Swap(0))
	return fmt.Sprintf("a frame with commands from %q", all)
}

func (p *program) addSystems(r *random) {
	makers := []func(*random) scheduler.System{p.newWalker}
	for range r.below(4) {
		makers = append(makers, p.newWalker)
	}
	if p.has(events) || p.has(removals) {
		makers = append(makers, p.newListener)
	}
	if p.has(reducers) {
		makers = append(makers, p.newReducing, p.newLooping)
	}
	if p.has(exclusive) {
		makers = append(makers, p.newExclusive)
	}
	shuffle(r, makers)
	for i, newSystem := range makers {
		system := newSystem(r)
		system.Name = fmt.Sprintf("%s %d", system.Name, i)
		if p.has(stages) {
			system.Stage = pick(r, scheduler.PreUpdate, scheduler.Fixed, scheduler.Update, scheduler.Update, scheduler.PostUpdate)
			system.Every = pick(r, 0, 0, 0, 2)
		}
		check(p.scheduler.Add(system))
	}
}

// noted returns a system's function. It gives body a digest and a generator that belong to the job.
func (p *program) noted(body func(job *scheduler.Job, d *digest, r *random) error) func(*scheduler.Job) error {
	return func(job *scheduler.Job) error {
		r := random{job.Rand(ecs.Entity{}).Uint64()}
		d := digest(r.next())
		d.count(job.Index())
		d.count(job.Count())
		d.word(job.FrameNumber())
		d.word(job.StepNumber())
		err := body(job, &d, &r)
		p.jobSum.Add(mix(uint64(d)))
		return err
	}
}

func (p *program) grain(r *random) int {
	if p.size < 1000 {
		return pick(r, 0, 3, 16, 100)
	}
	return pick(r, 0, 0, 50, 256, 700, 1024, 1024, 2048)
}

// newWalker returns a system that walks a query, sends events, and records commands for its rows.
func (p *program) newWalker(r *random) scheduler.System {
	v, next := p.newVisit(r, r.oneIn(2), true), new(plan)
	p.plans = append(p.plans, next)
	system := scheduler.System{Name: "walk", Uses: []ecs.Access{v.query}}
	if !r.oneIn(4) {
		system.Split, system.Grain = v.query, p.grain(r)
	}
	sends, fails := p.has(events), p.has(failures) && r.oneIn(2)
	if sends {
		system.Uses = append(system.Uses, p.sender)
	}
	system.Run = p.noted(func(job *scheduler.Job, d *digest, r *random) error {
		rows := v.walk(job, d, r)
		for _, e := range rows {
			n := job.Rand(e).Uint64()
			d.word(n)
			if sends && n%8 == 0 {
				p.sender.Send(job, signal{e, n})
			}
		}
		if next.rarity != 0 && r.oneIn(next.jobs) {
			rec := recorder{program: p, random: r, list: job.Commands()}
			rows = rows[:min(len(rows), 3*p.size)]
			rec.some(next.pattern, thin(r, rows, next.rarity), next.ops)
			if next.strays {
				rec.mixed(p.scattered(r, r.below(8)), next.ops)
			}
		}
		if fails && job.Index() == 0 && r.oneIn(4) {
			return errPlanned
		}
		return nil
	})
	return system
}

func (p *program) newListener(r *random) scheduler.System {
	rs := p.newReaders(r)
	return scheduler.System{Name: "listen", Uses: rs.uses(), Run: p.noted(func(job *scheduler.Job, d *digest, _ *random) error {
		rs.read(job, d)
		return nil
	})}
}

// newReducing returns a split system whose reductions show in the checksum. The blend depends on the order of combining.
func (p *program) newReducing(r *random) scheduler.System {
	v := p.newVisit(r, false, true)
	sum, all := scheduler.NewSum[total](p.world), scheduler.NewAppend[trail](p.world)
	blender := scheduler.NewReducer(p.world, func(a, b blend) blend { return blend(mix(uint64(a))) + b })
	return scheduler.System{
		Name: "reduce", Split: v.query, Grain: p.grain(r), Uses: []ecs.Access{sum, all, blender},
		Run: p.noted(func(job *scheduler.Job, d *digest, r *random) error {
			for _, e := range thin(r, v.walk(job, d, r), 3) {
				sum.Add(job, total(e.Bits()))
				all.Add(job, e)
				blender.Add(job, blend(r.next()))
			}
			return nil
		}),
	}
}

// newLooping returns a system that notes the pieces of two parallel loops, and their random numbers.
func (p *program) newLooping(r *random) scheduler.System {
	grain := p.grain(r)
	return scheduler.System{Name: "loop", Run: p.noted(func(job *scheduler.Job, _ *digest, _ *random) error {
		for range 2 {
			job.Parallel(len(p.known), grain, func(piece *scheduler.Job, lo, hi int) {
				d := digest(piece.Rand(ecs.Entity{}).Uint64())
				d.word(piece.Rand(p.known[lo]).Uint64())
				d.count(hi)
				p.jobSum.Add(mix(uint64(d)))
			})
		}
		return nil
	})}
}

// newExclusive returns a system that changes the world directly, while the commands of earlier systems wait.
// It has no cursor in a program that rewinds, since the first release could lose those.
func (p *program) newExclusive(r *random) scheduler.System {
	v := p.newVisit(r, r.oneIn(2), !p.has(rewinding))
	return scheduler.System{Name: "exclusive", Exclusive: true, Run: p.noted(func(job *scheduler.Job, d *digest, r *random) error {
		v.walk(job, d, r)
		p.survey()
		pick(r, p.callSingly, p.callBatch, p.applyList)()
		return nil
	})}
}
