package main

import (
	"errors"
	"net/netip"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

const (
	interval = time.Second / 60
	window   = 8 // an input must be fewer frames late than this
)

// A room is one world and its players. Only inputs is for other goroutines.
type room struct {
	// inputs is a channel and not a scheduler.Inbox, because it is read between frames.
	inputs chan arrival

	world     *ecs.World
	scheduler *scheduler.Scheduler
	before    [window]ecs.Snapshot // by frame number, as is moves
	moves     [window]moves
	version   ecs.Version
	players   [seats]arrival // the last word from each
	packet    []byte
	rollbacks int
}

type arrival struct {
	input
	from netip.AddrPort
}

func newRoom() (*room, error) {
	r := &room{inputs: make(chan arrival, 4*seats), world: ecs.NewWorld()}
	r.scheduler = scheduler.New(r.world, scheduler.Workers(1))
	return r, setup(r.world, r.scheduler)
}

// readInputs files the waiting inputs, and returns the first frame that must be run.
func (r *room) readInputs(now uint64) (from uint64) {
	from, r.moves[now%window] = now, moves{}
	for range len(r.inputs) {
		in := <-r.inputs
		r.players[in.Seat] = in
		if in.Frame <= now && now-in.Frame < window && r.moves[in.Frame%window][in.Seat] != in.Move {
			r.moves[in.Frame%window][in.Seat], from = in.Move, min(from, in.Frame)
		}
	}
	return from
}

// tick runs the next frame, after replaying those for which an input has come late.
func (r *room) tick() error {
	now := r.scheduler.FrameNumber()
	from := r.readInputs(now)
	if from < now {
		r.rollbacks++
		if err := r.world.Restore(&r.before[from%window]); err != nil {
			return err
		}
	}
	for frame := from; frame <= now; frame++ {
		if err := r.world.Snapshot(&r.before[frame%window]); err != nil {
			return err
		}
		ecs.SetResource(r.world, r.moves[frame%window])
		if err := r.scheduler.Run(scheduler.Frame{Delta: interval}); err != nil {
			return err
		}
	}
	r.version = r.world.NextVersion()
	return nil
}

// delta returns what has changed since a version that a client has confirmed. It is valid until the next call.
func (r *room) delta(confirmed ecs.Version) ([]byte, error) {
	r.packet = appendHeader(r.packet[:0], header{Frame: r.scheduler.FrameNumber() - 1, Base: confirmed, Version: r.version})
	err := ecs.ChangesSince[position](r.world, confirmed, func(e ecs.Entity, _ ecs.Change) {
		p, present := ecs.Get[position](r.world, e)
		r.packet = appendUpdate(r.packet, update{Entity: e.Bits(), Position: p, Present: present})
	})
	if errors.Is(err, ecs.ErrVersion) {
		return r.delta(0)
	}
	return r.packet, err
}
