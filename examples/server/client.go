package main

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/ecs/replica"
	"github.com/weft-ecs/weft/scheduler"
)

// window is the number of moves that a client may be ahead of the server.
const window = 16

// An input starts each datagram of a client, and the acknowledgement follows. It repeats all moves that the server
// has yet to make, so a lost one costs nothing.
type input struct {
	First uint32
	Moves [window]int8
}

// predict returns where a ship will be after the moves that the server has yet to make.
func predict(p position, pending []int8) position {
	for _, move := range pending {
		p = p.moved(move)
	}
	return p
}

// play is a bot that sails to the right. Its ship answers each move at once, without waiting for the server.
func play(out io.Writer, server *link, count int) error {
	w := ecs.NewWorld()
	client, err := replica.NewClient(w, newSchema())
	if err != nil {
		return err
	}
	own := ecs.NewQuery2(w, ecs.Read[position](), ecs.Read[helm]()) // Only its own ship has a helm here.
	var (
		moves       []int8
		shown       position // This is where a game would draw the ship.
		corrections int
	)
	err = scheduler.Ticker{Interval: interval}.Run(server.conn.Context(), func(scheduler.Frame) error {
		for range len(server.in) {
			if err := client.Receive(<-server.in); err != nil {
				return err
			}
		}
		var in input
		own.Each(w, func(_ ecs.Entity, p *position, h *helm) {
			if now := predict(*p, moves[h.Moves:]); now != shown {
				shown, corrections = now, corrections+1
			}
			if len(moves) < min(count, int(h.Moves)+window) {
				moves, shown = append(moves, 1), shown.moved(1)
			}
			in.First = h.Moves
			copy(in.Moves[:], moves[h.Moves:])
		})
		if int(in.First) == count {
			return io.EOF
		}
		datagram, err := binary.Append(nil, binary.LittleEndian, in)
		server.send(append(datagram, client.Ack()...))
		return err
	})
	if !errors.Is(err, io.EOF) {
		return errors.Join(err, context.Cause(server.conn.Context()))
	}
	_, err = fmt.Fprintf(out, "at %d after %d moves and %d corrections, with %d entities in sight\n", shown.X, count, corrections, w.Len())
	return err
}
