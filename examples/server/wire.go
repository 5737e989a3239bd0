package main

import (
	"encoding/binary"

	"github.com/weft-ecs/weft/ecs"
)

// Packets are these structs as encoding/binary lays them out.
type (
	// An input is a client's packet.
	input struct {
		Room      uint16
		Seat      uint8
		Move      int8
		Frame     uint64 // that the move is for
		Confirmed ecs.Version
	}

	// A header and any number of updates are the server's packet.
	header struct {
		Frame         uint64
		Base, Version ecs.Version
	}
	update struct {
		Entity   uint64
		Position position
		Present  bool
	}
)

var order = binary.LittleEndian

// appendHeader and appendUpdate do what binary.Append does, without allocating.
func appendHeader(b []byte, h header) []byte {
	return order.AppendUint64(order.AppendUint64(order.AppendUint64(b, h.Frame), uint64(h.Base)), uint64(h.Version))
}

func appendUpdate(b []byte, u update) []byte {
	b = order.AppendUint32(order.AppendUint32(order.AppendUint64(b, u.Entity), uint32(u.Position.X)), uint32(u.Position.Y))
	if u.Present {
		return append(b, 1)
	}
	return append(b, 0)
}
