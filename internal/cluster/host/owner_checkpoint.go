package host

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/wire"
)

const (
	// earlyCheckpoint is the size of a journal after which a checkpoint is made before its time, unless the last one was larger.
	earlyCheckpoint = 32 << 20
	// repeatPatience is how long a release waits for a region to repeat its frames, which no other build could do.
	repeatPatience = 3 * time.Second
)

// checkpoints is the owner's state for making them.
type checkpoints struct {
	checkpointAt time.Time
	// journaled is the size of the messages that no stored checkpoint holds. At earlyAt, the next is due.
	journaled, earlyAt int
	// uploaded gets the result of the upload that is under way. It is nil if there is none.
	uploaded     chan upload
	cancelUpload context.CancelFunc
	trimmed      wire.Pointer
}

// An upload is the result of making a checkpoint at a position, when so much was journaled.
type upload struct {
	pointer   wire.Pointer
	position  uint64
	journaled int
	err       error
}

// scheduleFirstCheckpoint keeps shards that were claimed together from saving together.
func (o *owner) scheduleFirstCheckpoint() {
	o.checkpointAt, o.earlyAt = time.Now().Add(o.Checkpoint-rand.N(o.Checkpoint)), earlyCheckpoint
}

func (o *owner) checkpointIfDue() {
	now := time.Now()
	if o.uploaded == nil && (!now.Before(o.checkpointAt) || o.journaled >= o.earlyAt) {
		o.checkpointAt, o.earlyAt = now.Add(o.Checkpoint), o.journaled+earlyCheckpoint
		o.state.ExpireSessions(o.intake.Forget)
		o.startCheckpoint()
	}
}

// startCheckpoint saves the state into memory, and stores that while frames go on.
func (o *owner) startCheckpoint() {
	o.handToWriter()
	result, after := upload{position: o.state.Position, journaled: o.journaled}, o.progress.Head.Sequence
	uploaded := make(chan upload, 1)
	ctx, cancel := context.WithCancel(o.ctx)
	o.uploaded, o.cancelUpload = uploaded, cancel
	data, err := o.state.Save()
	o.helpers.Go(func() {
		defer cancel()
		if result.err = err; err == nil {
			result.pointer, result.err = o.journal.Upload(ctx, data, after)
		}
		uploaded <- result
	})
}

func (o *owner) finishCheckpoint(result upload) {
	o.uploaded = nil
	if result.err == nil {
		o.writer.Point(result.pointer, result.position)
		o.journaled -= result.journaled
		o.earlyAt = int(min(max(earlyCheckpoint, result.pointer.Length), uint64(o.Bounds.Journal/2)))
		o.Meter.update(func(m *Metrics) {
			m.Checkpoints++
			m.CheckpointBytes += result.pointer.Length
		})
	} else if o.ctx.Err() == nil {
		o.Meter.update(func(m *Metrics) { m.FailedCheckpoints++ })
		o.logger.Error("cannot make a checkpoint", "error", result.err)
	}
	if o.leaving {
		o.release(result.err == nil)
	}
}

// trim drops what the committed checkpoint replaces. If that fails, the next one does it.
func (o *owner) trim() {
	pointer := o.progress.Head.Checkpoint
	if pointer == o.trimmed || o.ctx.Err() != nil {
		return
	}
	o.trimmed = pointer
	o.helpers.Go(func() {
		if err := o.journal.Trim(o.ctx, pointer); err != nil && o.ctx.Err() == nil {
			o.problems.log(o.logger, slog.LevelWarn, "cannot trim the journal", "error", err)
		}
	})
}

// departure is the owner's state for its release.
type departure struct {
	destination *handover // This is nil until a release is asked for.
	leaveBy     time.Time
	leaving     bool // Frames have stopped.
}

// leave asks for the release.
func (o *owner) leave(to handover) {
	if o.destination == nil && to.epoch == o.claim.Epoch {
		o.destination, o.leaveBy = &to, time.Now().Add(repeatPatience)
	}
}

// leaveIfDue stops the frames, and makes the checkpoint with which the shard is released.
func (o *owner) leaveIfDue() {
	if o.destination == nil || o.repeating() && time.Now().Before(o.leaveBy) {
		return
	}
	o.leaving = true
	if o.uploaded != nil {
		o.cancelUpload()
	}
	o.startCheckpoint()
}

// release commits the last record. With a checkpoint of everything, and no frame left to repeat, any build may go on.
func (o *owner) release(saved bool) {
	to, repeating := *o.destination, o.repeating()
	o.writer.Release(func(r *wire.Record) {
		r.Next, r.Pinned, r.Failure, r.FailedEpoch = to.next, to.pinned, "", 0
		r.Horizon = max(o.claim.Horizon, r.Frame)
		if saved && !repeating {
			r.Build = ""
		}
	})
}
