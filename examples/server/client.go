package main

import (
	"context"
	"encoding/binary"
	"errors"
	"net"
	"os"
	"time"
)

// A view is what a client knows of its room.
type view struct {
	header
	positions map[uint64]position
}

// apply takes in a packet from the server, unless a newer one has overtaken it.
func (v *view) apply(packet []byte) error {
	var h header
	n, err := binary.Decode(packet, order, &h)
	if err != nil || h.Version <= v.Version {
		return err
	}
	updates := make([]update, (len(packet)-n)/binary.Size(update{}))
	if _, err := binary.Decode(packet[n:], order, updates); err != nil {
		return err
	}
	if v.header = h; h.Base == 0 {
		v.positions = map[uint64]position{}
	}
	for _, u := range updates {
		if u.Present {
			v.positions[u.Entity] = u.Position
		} else {
			delete(v.positions, u.Entity)
		}
	}
	return nil
}

// play is a bot that plays until it has seen a frame. It moves in the frame that it saw last, so it is always late.
func play(ctx context.Context, server net.Addr, in input, lastFrame uint64) error {
	conn, err := new(net.Dialer).DialContext(ctx, "udp", server.String())
	if err != nil {
		return err
	}
	defer conn.Close()
	packet := make([]byte, 4096)
	for v := new(view); v.Frame < lastFrame && ctx.Err() == nil; {
		in.Frame, in.Confirmed = v.Frame, v.Version
		if err := errors.Join(binary.Write(conn, order, in), conn.SetReadDeadline(time.Now().Add(4*interval))); err != nil {
			return err
		}
		n, err := conn.Read(packet)
		if err == nil {
			err = v.apply(packet[:n])
		}
		if err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
			return err
		}
	}
	return nil
}
