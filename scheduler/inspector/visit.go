package inspector

import (
	"context"
	"errors"
	"time"
)

// patience is how long a request waits for Poll.
const patience = 5 * time.Second

// A visit is a request's turn with the world. Work that can be cut short ends by its deadline.
type visit struct {
	work func(deadline time.Time) error
	done chan error
}

var (
	errNoPoll   = errors.New("weft: the world does not answer: a frame is taking very long, or the program does not call the inspector's Poll")
	errPanicked = errors.New("weft: the program panicked while it answered; see its output")
)

func (v *visit) run(deadline time.Time) {
	err := errPanicked
	defer func() { v.done <- err }()
	err = v.work(deadline)
}

// betweenFrames has Poll call work, and waits for its result.
func (in *Inspector) betweenFrames(ctx context.Context, work func(deadline time.Time) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	v := &visit{work, make(chan error, 1)}
	select {
	case in.visits <- v:
		return <-v.done
	case <-ctx.Done():
		return errNoPoll
	}
}
