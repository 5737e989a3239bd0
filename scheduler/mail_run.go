package scheduler

import (
	"fmt"
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/executor"
	"github.com/weft-ecs/weft/internal/mail"
	"github.com/weft-ecs/weft/internal/structure"
)

// systemMail is the mail of one system. Its outboxes are in its jobs.
type systemMail struct {
	sends, reads   []*mailRoute // These are the ones that it declares.
	run, condition reading
}

// A reading is the mail that a system's function, or its condition, can look up.
type reading struct {
	routes []*mailRoute
	views  []mail.AnyView // There is one for each route.
}

// A mailLooper lends the workers to the grouping of a system's mail.
type mailLooper system

func (l *mailLooper) Loop(worker, pieces int, body executor.Body, cost *executor.Cost) {
	l.sched.runOwnLoop((*system)(l), worker, pieces, body, cost)
}

// beginMail gives the jobs of a run their outboxes and views.
func (sys *system) beginMail(worker int) {
	m := sys.mail
	if sys.Exclusive { // It may read any mail, even in a piece of a loop, where it is too late to group.
		for _, route := range sys.sched.routes {
			if route.span == sys.stage.mailSpan() && !slices.Contains(m.run.routes, route) {
				m.run.routes = append(m.run.routes, route)
			}
		}
	}
	if sys.count == 0 {
		return
	}
	sys.openMail(&m.run, worker)
	for _, job := range sys.jobs[:sys.count] {
		job.views = m.run.views
		for i := len(job.outboxes); i < len(m.sends); i++ {
			job.outboxes = append(job.outboxes, m.sends[i].NewOutbox())
		}
	}
}

func (sys *system) openMail(r *reading, worker int) {
	for _, route := range r.routes[len(r.views):] {
		r.views = append(r.views, route.NewView())
	}
	for _, view := range r.views {
		view.Open((*mailLooper)(sys), worker, sys.sched.checked)
	}
}

// closeMail ends a reading. In the checked mode, it fails a system that has written to what it read.
func (sys *system) closeMail(r *reading) {
	for _, view := range r.views {
		if key, written := view.Close(); written && !sys.failed.Load() {
			sys.fail(fmt.Errorf("weft: system %q wrote to the mail of %v under key %d, which is read-only: change a copy of what For returns",
				sys.Name, view.Kind().Type, key))
		}
	}
}

// endMail follows a run's jobs, and may fail the system.
func (sys *system) endMail() {
	sys.closeMail(&sys.mail.run)
	if !sys.sched.checked {
		return
	}
	for _, job := range sys.jobs[:sys.count] {
		for _, outbox := range job.outboxes {
			if !sys.failed.Load() && job.hasPlaceholder(outbox) {
				sys.fail(fmt.Errorf("weft: system %q put a placeholder in mail of %v, where it is never replaced: %w: "+
					"record the value with commands.Add", sys.Name, outbox.Kind().Type, structure.ErrPlaceholder))
			}
		}
	}
}

// hasPlaceholder looks for one in an outbox. A key can be any number, so only the job's own placeholders count there.
func (j *Job) hasPlaceholder(outbox mail.AnyOutbox) (found bool) {
	kind := outbox.Kind()
	mayHoldList := kind.Plan.Opaque() != nil // A list's placeholders are still good in that list.
	note := func(id entity.ID) entity.ID {
		found = found || id.IsPlaceholder() && (!mayHoldList || structure.OfJob(id))
		return id
	}
	for key, value := range outbox.Letters() {
		if kind.Plan.HasEntities() {
			kind.MapEntities(value, note)
		}
		found = found || j.recording && structure.BufferOf(j.list).HasIssued(entity.ID(key))
	}
	return found
}

// saveMail is the mail's part of a savepoint, which only a system of one job has.
func (sys *system) saveMail() {
	for _, outbox := range sys.jobs[0].outboxes {
		outbox.Savepoint()
	}
}

func (sys *system) postMail(succeeded bool) {
	for _, job := range sys.jobs[:sys.count] {
		for _, outbox := range job.outboxes {
			outbox.Post(mail.Order{Stage: sys.sched.now.serial, System: sys.rank, Job: job.index}, succeeded)
		}
	}
}

// dropMail drops the mail of a fixed step or a transition or, for EachFrame, all.
func (s *Scheduler) dropMail(span Cadence) {
	for _, route := range s.routes {
		if route.span == span || span == EachFrame {
			route.Empty()
		}
	}
}
