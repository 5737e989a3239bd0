package replica

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/scan"
)

// Errors that bytes from the other side can cause. Test for them with [errors.Is].
var (
	// ErrCorrupt means that a packet or an acknowledgement is damaged, or is none. It has changed nothing.
	ErrCorrupt = errors.New("weft: the packet is damaged")
	// ErrSchema means that the other side has another [Schema], or another version of the wire format.
	ErrSchema = errors.New("weft: the server and the client do not agree on a schema")
)

func corrupt(reason string) error { return fmt.Errorf("%w: %s", ErrCorrupt, reason) }

// docs/multiplayer.md has the layout, and these limits.
const (
	formatVersion = 1

	minPacket     = 48
	maxEntity     = 64 << 20 // This bounds the encoded values of one entity, or one resource.
	maxRecord     = maxEntity + 32
	maxManifest   = 1 << 20
	maxRanges     = 200
	maxDifference = 400
	maxCount      = 1 << 62 // This bounds sequence numbers and versions, so that their sums cannot overflow.

	checksumSize = 4
)

// A kind is the low half of a packet's first byte. The high half is formatVersion.
type kind uint8

const (
	kindHello   kind = iota // This offers a session to a client, and carries a piece of the manifest.
	kindOpening             // This is kindData with the schema's hash, until the client has answered.
	kindData
	kindAck
)

// An op says what a record does to its slot.
type op uint8

const (
	opChange op = iota // The parts replace those of the same numbers.
	opEnter            // The slot now holds this entity, with just these parts.
	opLeave
	opPiece // This is a piece of a record that is too large for a packet.

	opBits = 2
)

// A state is that of one part of an entity: its head, a component, or its links of one relation.
type state uint8

const (
	stateEnabled state = iota
	stateDisabled
	stateRemoved
	states

	// lastPart is the bit in the tag of a record's last part.
	lastPart = 1
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// nonce returns a number that tells sessions or clients apart, also across processes. It is never zero, and no secret.
func nonce() uint32 { return rand.Uint32N(math.MaxUint32) + 1 }

func appendHeader(b []byte, k kind, session uint32) []byte {
	return binary.LittleEndian.AppendUint32(append(b, formatVersion<<4|byte(k)), session)
}

// seal appends a packet's checksum.
func seal(packet []byte) []byte {
	return binary.LittleEndian.AppendUint32(packet, crc32.Checksum(packet, castagnoli))
}

// unseal checks a packet, and reads what appendHeader wrote.
func unseal(packet []byte) (k kind, session uint32, in reader) {
	end := len(packet) - checksumSize
	in = newReader(nil)
	switch {
	case end < 1 || crc32.Checksum(packet[:end], castagnoli) != binary.LittleEndian.Uint32(packet[end:]):
		in.Fail("its checksum is wrong")
	case packet[0]>>4 != formatVersion:
		in.FailWith(fmt.Errorf("%w: the other side has wire format %d and this one has %d: build both with one version of Weft",
			ErrSchema, packet[0]>>4, formatVersion))
	default:
		in.Rest = packet[1:end]
		k, session = kind(packet[0]&15), in.Word()
	}
	return k, session, in
}

// appendOp starts a record, whose slot lies some steps from that of the record before.
func appendOp(b []byte, o op, steps int64) []byte {
	return binary.AppendUvarint(b, uint64(steps<<1^steps>>63)<<opBits|uint64(o))
}

func appendTag(b []byte, c *codec, s state) []byte {
	return binary.AppendUvarint(b, (uint64(c.number)*uint64(states)+uint64(s))<<1)
}

func appendID(b []byte, id entity.ID) []byte {
	return binary.AppendUvarint(binary.AppendUvarint(b, uint64(id.Index())), uint64(id.Generation()))
}

func appendSized(b, data []byte) []byte {
	return append(binary.AppendUvarint(b, uint64(len(data))), data...)
}

// appendData appends data, after its length unless the reader knows that.
func appendData(b, data []byte, size int) []byte {
	if size == varying {
		return appendSized(b, data)
	}
	return append(b, data...)
}

// A reader reads hostile bytes in this package's format.
type reader struct{ scan.Reader }

func newReader(data []byte) reader { return reader{scan.New(data, ErrCorrupt)} }

// sized is the inverse of appendData.
func (in *reader) sized(size int) []byte {
	if size == varying {
		return in.Bytes(in.Number(maxRecord))
	}
	return in.Bytes(uint64(size))
}

func (in *reader) id() entity.ID {
	return entity.New(uint32(in.Number(math.MaxUint32)), uint32(in.Number(entity.MaxGeneration)))
}

// op is the inverse of appendOp. It takes the slot of the record before.
func (in *reader) op(previous uint32) (o op, slot uint32) {
	u := in.Number(maxCount)
	o, u = op(u&(1<<opBits-1)), u>>opBits
	next := int64(previous) + (int64(u>>1) ^ -int64(u&1))
	if next < 0 || next > math.MaxUint32 {
		in.Fail("a slot is out of range")
	}
	return o, uint32(next)
}
