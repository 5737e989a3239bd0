package host

import (
	"time"

	"github.com/weft-ecs/weft/internal/cluster/journal"
	"github.com/weft-ecs/weft/internal/cluster/link"
	"github.com/weft-ecs/weft/internal/cluster/wire"
)

const (
	// maxBacklog is the size of uncommitted entries at which a shard takes no input.
	maxBacklog = 8 << 20
	// maxUncommitted is the time without a commit after which it takes no input and runs no frame.
	maxUncommitted = 10 * time.Second
)

// Bounds are those of a shard that tests lower, since they take long to reach.
type Bounds struct {
	// Journal is the size of the messages after the checkpoint at which it takes only deletions.
	Journal int
	// Outbox is the size of unacknowledged messages at which it runs no frame, and of those for one region at which it passes on no more.
	Outbox int
	// Sessions is the number of known senders at which a new session waits until others have expired.
	Sessions int
}

// DefaultBounds are those that the manual gives.
var DefaultBounds = Bounds{Journal: 1 << 30, Outbox: 128 << 20, Sessions: 1 << 16}

const (
	// catchUp is the most overdue ticks that are run back to back. Beyond it, game time falls behind the clock.
	catchUp = 4
	// sampleShare keeps checksums below one part in so many of a shard's time.
	sampleShare = 50
)

// ticks is the owner's state for running frames.
type ticks struct {
	due, sampleAt time.Time
	stalled       bool // The frame that is due could not run.
	backlog       int
	worlds        int // This many are counted in the metrics.
}

// run is the owner's loop. It returns when the writer has ended.
func (o *owner) run() {
	o.state.GoLive(o)
	o.intake = link.NewIntake(o.key, o.claim.Epoch, o.state, o.state.Senders(), o.Bounds.Sessions)
	o.due = time.Now()
	o.scheduleFirstCheckpoint()
	o.Meter.update(func(m *Metrics) { m.Shards++ })
	defer o.Meter.update(func(m *Metrics) { m.Shards, m.Worlds = m.Shards-1, m.Worlds-o.worlds })
	timer := time.NewTimer(0)
	defer timer.Stop()
	for draining := o.serving.Done(); o.ctx.Err() == nil; {
		select {
		case <-o.ctx.Done():
		case <-timer.C:
		case <-o.mailbox.arrived:
		case <-o.writer.Committed:
		case result := <-o.uploaded:
			o.finishCheckpoint(result)
		case to := <-o.handOver:
			o.leave(to)
		case <-draining:
			draining = nil
			o.leave(handover{next: o.heir(o.key), epoch: o.claim.Epoch})
		}
		o.takeProgress()
		o.readMail()
		if !o.leaving && o.ctx.Err() == nil {
			o.tick()
			o.leaveIfDue()
			o.checkpointIfDue()
		}
		o.sendOutboxes()
		wait := link.ProbeInterval
		if !o.leaving && !o.stalled {
			wait = time.Until(o.due)
			if o.state.OutboxSize() > 0 {
				wait = min(wait, link.ProbeInterval)
			}
		}
		timer.Reset(wait)
	}
	o.takeProgress()
}

// tick applies the messages that wait and runs a frame, as far as those are due and within the bounds.
func (o *owner) tick() {
	start, interval := time.Now(), o.settings.Interval
	due, committing := !start.Before(o.due), start.Sub(o.progress.At) < maxUncommitted
	if !due && o.intake.Borders.Peek() == nil {
		return
	}
	if committing {
		o.backlog = o.writer.Backlog()
		o.apply(&o.intake.Borders)
		if due {
			o.apply(&o.intake.Deletions)
			o.apply(&o.intake.Inputs)
		}
	}
	waited := o.stalled
	able := committing && o.state.Ready() && o.state.OutboxSize() < o.Bounds.Outbox
	o.stalled = due && !able
	if due && able {
		o.state.Step()
		end := time.Now()
		o.noteFrame(end.Sub(start), !waited && end.Sub(o.due) > interval)
		if o.due = o.due.Add(interval); end.Sub(o.due) > catchUp*interval {
			o.due = end.Add(-catchUp * interval)
		}
		if !end.Before(o.sampleAt) {
			o.state.Sample()
			o.sampleAt = end.Add(max(o.heartbeat(), sampleShare*time.Since(end)))
		}
	}
	o.handToWriter()
}

func (o *owner) apply(queue *link.Queue) {
	applied := 0
	for e := queue.Peek(); e != nil && o.backlog < maxBacklog && o.admits(&e.Message); e = queue.Peek() {
		o.backlog += e.Size()
		o.journaled += e.Size()
		if e.Message.Op == wire.Input && !e.Message.More {
			applied++
		}
		o.state.Receive(queue.Pop())
	}
	if applied > 0 {
		o.Meter.update(func(m *Metrics) { m.Inputs += uint64(applied) })
	}
}

// admits reports whether a message may be applied now. A world can always be deleted.
func (o *owner) admits(m *wire.Message) bool {
	switch {
	case m.Op == wire.Delete:
		return true
	case o.journaled >= o.Bounds.Journal:
		return false
	// A shard that runs no frames still passes messages on to regions.
	case m.From != "" && o.state.Forwarding(m.To) >= o.Bounds.Outbox:
		return false
	}
	return m.Op == wire.Exchange || !o.repeating()
}

// repeating reports whether a region has yet to run frames of which a former owner may have told its neighbors.
// They must turn out the same, so no input may get into them.
func (o *owner) repeating() bool { return o.state.Lockstep() && o.state.Frame < o.claim.Horizon }

func (o *owner) handToWriter() {
	entries, urgent := o.state.TakeEntries()
	worlds := len(o.state.Rooms())
	o.writer.Add(journal.Update{Entries: entries, Frame: o.state.Frame, Worlds: worlds, Urgent: urgent, Lockstep: o.state.Lockstep()})
	if more := worlds - o.worlds; more != 0 {
		o.worlds = worlds
		o.Meter.update(func(m *Metrics) { m.Worlds += more })
	}
}

func (o *owner) noteFrame(took time.Duration, overrun bool) {
	frames := uint64(len(o.state.Rooms()))
	o.Meter.update(func(m *Metrics) {
		m.Frames += frames
		m.FrameTime += took
		if overrun {
			m.Overruns++
		}
	})
}
