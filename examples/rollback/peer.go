package main

import (
	"fmt"

	"github.com/weft-ecs/weft/ecs"
)

// window is how many frames a peer can go back.
const window = 16

// A peer plays its own inputs at once and guesses the other player's.
type peer struct {
	*game
	player int

	local, remote []Input // by frame; remote has those that have arrived
	used          [window]Inputs
	before        [window]ecs.Snapshot // the world at the start of each recent frame

	rollbacks, rerun int
}

// advance plays the next frame.
func (p *peer) advance(input Input) error {
	p.local = append(p.local, input)
	return p.play(len(p.local) - 1)
}

// play runs a frame with the best inputs known.
func (p *peer) play(frame int) error {
	if err := p.world.Snapshot(&p.before[frame%window]); err != nil {
		return err
	}
	p.used[frame%window] = p.inputs(frame)
	return p.step(p.inputs(frame))
}

// inputs guesses that the other player carries on as last heard.
func (p *peer) inputs(frame int) (inputs Inputs) {
	inputs[p.player] = p.local[frame]
	if len(p.remote) > 0 {
		inputs[1-p.player] = p.remote[min(frame, len(p.remote)-1)]
	}
	return inputs
}

// receive takes the other player's next input, and corrects the past if it was guessed wrongly.
func (p *peer) receive(input Input) error {
	p.remote = append(p.remote, input)
	frame := len(p.remote) - 1
	switch age := len(p.local) - frame; {
	case age > window:
		return fmt.Errorf("an input is %d frames late, and a peer can go back only %d", age, window)
	case age <= 0 || p.used[frame%window] == p.inputs(frame):
		return nil
	default:
		p.rollbacks, p.rerun = p.rollbacks+1, p.rerun+age
		return p.rollBack(frame)
	}
}

func (p *peer) rollBack(from int) error {
	if err := p.world.Restore(&p.before[from%window]); err != nil {
		return err
	}
	for frame := from; frame < len(p.local); frame++ {
		if err := p.play(frame); err != nil {
			return err
		}
	}
	return nil
}
