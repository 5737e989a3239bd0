package scheduler

import (
	"reflect"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/mail"
	"github.com/weft-ecs/weft/internal/misuse"
)

// A MailWriter sends values of type V under keys, for later systems to look up with a [MailReader].
// That is how a split system affects other entities without a serial step: it sends under an entity's Bits,
// and a split system that writes those entities asks for the mail of each.
//
// Mail belongs to the fixed step, or else to the call of Run or RunStage, in which it was sent, and is gone
// after that. So steps and the rest of the frame do not see each other's, and no snapshot holds any.
// In a transition it stays within one run of [OnEnter] or [OnExit] and the stages next to it.
// It has no limit, and grouping it takes linear time whatever the keys. The mail of a system that fails is dropped.
//
// A writer is an [ecs.Access]: put it in Uses. All writers and readers of one type share their mail,
// so give each purpose a type of its own. Senders conflict with readers, and not with each other.
type MailWriter[V any] struct {
	declaration
	mailAccess
}

// A MailReader looks up what [MailWriter] has sent. It is an [ecs.Access], also for a [Condition].
// Run returns [ErrOrder] if systems declare a writer of V, and the mail of none can reach the reader.
// An exclusive system counts as a sender for that only if it lists the writer.
type MailReader[V any] struct {
	declaration
	mailAccess
}

// A mailAccess is a writer or a reader of any type.
type mailAccess struct {
	world  *core.World
	of     reflect.Type
	sends  bool
	newBag func() mail.AnyBag
}

func (a *mailAccess) mail() *mailAccess { return a }

// NewMailWriter returns a writer of the mail of type V, for systems of w.
func NewMailWriter[V any](w *ecs.World) *MailWriter[V] {
	return &MailWriter[V]{declareNothing(), newMailAccess[V](w, true)}
}

// NewMailReader returns a reader of the mail of type V, for systems of w.
func NewMailReader[V any](w *ecs.World) *MailReader[V] {
	return &MailReader[V]{declareNothing(), newMailAccess[V](w, false)}
}

// declareNothing is for an Access that the scheduler alone keeps track of.
func declareNothing() declaration { return core.Declare(func(*core.Grant) error { return nil }) }

func newMailAccess[V any](w *ecs.World, sends bool) mailAccess {
	if w == nil {
		panic(misuse.Mistake("a writer or reader of mail needs a world: make one with ecs.NewWorld"))
	}
	return mailAccess{core.ScopeOf(w).World(), reflect.TypeFor[V](), sends, mail.NewBag[V]}
}

// Send sends v under a key. It arrives when the job's system has succeeded. The copy is shallow,
// so what v points to must stay as it is. The pieces of a parallel loop cannot send.
func (w *MailWriter[V]) Send(job *Job, key uint64, v V) {
	if job != nil && job.space != nil && job.sys.sched.world == w.world {
		for _, candidate := range job.outboxes {
			if outbox, ok := candidate.(*mail.Outbox[V]); ok {
				outbox.Send(key, v)
				return
			}
		}
	}
	job.adoptOutbox(&w.mailAccess).(*mail.Outbox[V]).Send(key, v)
}

// For returns what earlier systems have sent under a key, in the order of a serial run:
// by system, then by job, then by call. It works in a parallel loop too.
// The slice is read-only, and good until the job ends.
func (r *MailReader[V]) For(job *Job, key uint64) []V {
	if job != nil && job.space != nil && job.sys.sched.world == r.world {
		for _, candidate := range job.views {
			if view, ok := candidate.(*mail.View[V]); ok {
				return view.For(key)
			}
		}
	}
	job.mustRun("MailReader.For")
	job.checkUndeclared(&r.mailAccess)
	return nil // An exclusive system has a view of all mail that there is.
}

// adoptOutbox gives the job of an exclusive system an outbox. For any other it panics.
func (j *Job) adoptOutbox(a *mailAccess) mail.AnyOutbox {
	j.mustWork("MailWriter.Send")
	j.checkUndeclared(a)
	outbox := j.sys.routeFor(a).NewOutbox()
	j.outboxes = append(j.outboxes, outbox)
	return outbox
}

// checkUndeclared panics unless a running job may use a writer or reader that it does not declare.
func (j *Job) checkUndeclared(a *mailAccess) {
	verb, tool := "reads", "reader"
	if a.sends {
		verb, tool = "sends", "writer"
	}
	owner := j
	if j.role == looping {
		owner = j.loop.owner
	}
	switch name := j.sys.Name; {
	case a.world != j.sys.sched.world:
		panic(misuse.Mistake("system %q uses a mail %s that is a zero value or of another world: make one with the scheduler's world", name, tool))
	case owner.role == deciding:
		panic(misuse.Mistake("the condition of system %q reads mail of %v without declaring it: add the reader to its If.Uses", name, a.of))
	case !j.sys.Exclusive:
		panic(misuse.Mistake("system %q %s mail of %v without declaring it: add the %s to its Uses", name, verb, a.of, tool))
	}
}
