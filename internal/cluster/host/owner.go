package host

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/journal"
	"github.com/weft-ecs/weft/internal/cluster/link"
	"github.com/weft-ecs/weft/internal/cluster/shard"
	"github.com/weft-ecs/weft/internal/cluster/wire"
	"github.com/weft-ecs/weft/internal/engine"
)

var (
	errReleased = errors.New("the shard has been released")
	errGoexit   = errors.New("a world's code has called runtime.Goexit")
)

// An owner is one claim of a shard. One goroutine runs its worlds, and others do all that waits for the engine.
type owner struct {
	*keeper
	// ctx ends, with the reason as its cause, when the writer has.
	ctx     context.Context
	helpers sync.WaitGroup
	writer  *journal.Writer
	claim   journal.Stored
	state   *shard.State
	// progress is the writer's, as far as this goroutine has acted on it.
	progress journal.Progress

	mailbox mailbox
	intake  *link.Intake
	windows map[string]*link.Window

	ticks
	checkpoints
	departure
	hangWatch

	problems, refusals limiter
}

// own runs a shard that has been claimed after a head, until it is released or lost.
func (k *keeper) own(writer *journal.Writer, head *journal.Stored, adopt bool) {
	ctx, end := context.WithCancelCause(k.alive)
	o := &owner{keeper: k, ctx: ctx, writer: writer, progress: writer.Take(), windows: map[string]*link.Window{}}
	o.claim = o.progress.Head
	o.state = shard.New(shard.Config{Settings: k.settings, Key: k.key, Region: k.region, Epoch: o.claim.Epoch, Kinds: k.Kinds, Lenient: adopt})
	k.expose(o.state)
	defer k.expose(nil)
	// A shard that has failed somewhere is not sent there again unasked.
	fixed := adopt || head.Pinned && head.Next == k.id || head.Failure != ""
	k.hold(wire.Holding{Key: k.key, Sequence: o.claim.Sequence, Worlds: head.Worlds, Fixed: fixed}, o.claim.Epoch)
	k.Meter.update(func(m *Metrics) { m.Claims++ })
	k.logger.Info("claimed", "epoch", o.claim.Epoch, "from", head.Host, "released", head.Phase == wire.Released)

	o.helpers.Go(func() {
		err := writer.Run(ctx, k.heartbeat(), journal.Hooks{Before: o.listRegions, After: o.noteCommit})
		if err == nil {
			err = errReleased
			k.publish(engine.Hosts, wire.HostsKey, wire.OrderFormat.Encode(wire.Order{Verb: wire.Look, Shard: k.key}))
		}
		k.hold(wire.Holding{}, 0)
		end(err)
	})
	failure := errGoexit
	o.helpers.Go(func() {
		defer func() {
			if errors.Is(failure, errGoexit) {
				end(failure) // What the frame has done so far must not be committed.
			}
		}()
		failure = o.work(adopt)
	})
	o.helpers.Wait()
	o.helpers.Go(o.state.Close) // Close may end its goroutine too.
	o.helpers.Wait()
	o.noteEnd(failure)
}

// work recovers the shard and runs it. If that fails, it releases the shard as it found it.
func (o *owner) work(adopt bool) (failure error) {
	unsubscribe, failure := o.cluster.Driver.Subscribe(o.topic(engine.Shards, o.key), o.mailbox.open())
	if failure == nil {
		defer unsubscribe()
		failure = o.recover(adopt)
	}
	if failure == nil {
		o.rest = 0
		o.run()
		return nil
	}
	if o.ctx.Err() != nil || o.serving.Err() != nil && errors.Is(failure, context.Canceled) {
		failure = nil // The recovery was called off.
	}
	o.writer.Release(func(r *wire.Record) {
		if failure != nil {
			r.Failure, r.FailedEpoch = wire.Shorten(failure.Error()), r.Epoch
		}
	})
	return failure
}

func (o *owner) recover(adopt bool) error {
	ctx, cancel := context.WithCancel(o.ctx)
	defer cancel()
	if o.claim.Build == "" {
		// Otherwise a drain waits for the replay and its checkpoint, since this may be the last host of the build.
		defer context.AfterFunc(o.serving, cancel)()
	}
	start, pointer := time.Now(), o.claim.Checkpoint
	if pointer != (wire.Pointer{}) {
		data, err := o.journal.Download(ctx, pointer)
		if err != nil {
			return err
		}
		if err := o.state.Load(data); err != nil {
			return err
		}
	}
	first := o.state.Frame
	err := o.journal.Each(ctx, pointer.After, o.claim.Sequence, func(stored *journal.Stored) error {
		return o.state.Replay(ctx, &stored.Record)
	})
	if err != nil {
		return err
	}
	var adopted wire.Pointer
	if adopt {
		// Nobody else could repeat this replay, so its result must be stored before anything builds on it.
		data, err := o.state.Save()
		if err != nil {
			return err
		}
		if adopted, err = o.journal.Upload(ctx, data, o.claim.Sequence); err != nil {
			return err
		}
	}
	o.writer.Start(o.Build, adopted)
	frames, took := o.state.Frame-first, time.Since(start)
	o.Meter.update(func(m *Metrics) {
		m.Replays++
		m.ReplayedFrames += frames
		m.ReplayTime += took
	})
	o.logger.Info("running", "epoch", o.claim.Epoch, "worlds", len(o.state.Rooms()), "replayed", frames, "took", took)
	return nil
}

// listRegions lists the regions that a record creates, so that no host can miss one whose client has been sent on.
func (o *owner) listRegions(ctx context.Context, record *wire.Record) error {
	for i := range record.Entries {
		if e := &record.Entries[i]; e.Refusal.Code == wire.Redirect && e.Message.Op == wire.Create {
			if err := o.regions.Add(ctx, e.Message.To); err != nil {
				return err
			}
			journal.Signal(o.readRegions)
			journal.Signal(o.announceNow)
		}
	}
	return nil
}

func (o *owner) noteCommit(stored *journal.Stored, size, retries int, took time.Duration) {
	o.mu.Lock()
	o.held.Sequence, o.held.Worlds = stored.Sequence, stored.Worlds
	o.mu.Unlock()
	o.Meter.commit(size, retries, took)
	o.watchForHang()
}

func (k *keeper) hold(held wire.Holding, epoch uint64) {
	k.mu.Lock()
	k.held, k.epoch = held, epoch
	k.mu.Unlock()
	journal.Signal(k.announceNow)
}

func (o *owner) noteEnd(failure error) {
	cause := context.Cause(o.ctx)
	switch {
	// A recovery may fail just because a later owner has trimmed the journal, and then the release does too.
	case failure != nil && (errors.Is(cause, errReleased) || errors.Is(cause, errGoexit)):
		o.rest = min(max(2*o.rest, firstRest), maxRest)
		o.restUntil = time.Now().Add(o.rest)
		o.Meter.update(func(m *Metrics) { m.Failures++ })
		o.logger.Error("cannot run the shard", "error", failure, "retry", o.rest)
	case errors.Is(cause, errReleased):
		o.Meter.update(func(m *Metrics) { m.Releases++ })
		o.logger.Info("released", "next", o.writer.Take().Head.Next)
	default:
		o.Meter.update(func(m *Metrics) { m.Losses++ })
		o.logger.Warn("lost", "error", cause)
		if errors.Is(cause, engine.ErrClosed) {
			o.noteTrouble(cause)
		}
	}
}
