package rollback

import (
	"bytes"
	"encoding/binary"
	"time"

	"github.com/weft-ecs/weft/internal/scan"
	"github.com/zeebo/xxh3"
)

// A packet is a header, a status, any number of runs, and 4 bytes of a hash of all that. Numbers are varints.
//
//	header                  version, players, sender, receiver (a byte each), Delta, 4 bytes of a hash of the input's schema
//	status between players  serial, frames, seen and hasSeen, dropped, an acknowledgement of each player's inputs and of the checksums
//	status for a spectator  the oldest frame that the sender has
//	status of a spectator   an acknowledgement of the rows
//	run                     a track, the number of its first entry, entries, endOfRun
//	entry                   sameAgain, or its length plus one and its bytes
//
// An acknowledgement is the end of the sender's track. Packets are never stored, so peers must have the same version.

const (
	packetVersion = 1
	// packetSize leaves room for the headers of QUIC or DTLS within the 1,200 bytes that any route carries.
	packetSize = 1100
	// maxPacket is the size of one that holds the longest row.
	maxPacket = maxRow + 100
	sealSize  = 4

	spectatorCode = 0xff

	endOfRun  = 0
	sameAgain = 1

	// maxNumber is beyond any frame, and leaves room to add to it.
	maxNumber = 1 << 60
)

// A player's inputs are the track of its number. These are the others.
const (
	checksumTrack = maxPlayers + iota
	rowTrack
)

type header struct {
	players, from, to byte
	delta             time.Duration
	schema            uint32
}

func (h header) appendTo(out []byte) []byte {
	out = append(out, packetVersion, h.players, h.from, h.to)
	return le.AppendUint32(binary.AppendUvarint(out, uint64(h.delta)), h.schema)
}

// check names the first way in which a packet's header is not the expected one.
func (h header) check(want header) error {
	switch {
	case h.players != want.players:
		return refused("its sender has %d Players, and this session %d", h.players, want.players)
	case h.delta != want.delta:
		return refused("its sender has a Delta of %v, and this session %v", h.delta, want.delta)
	case h.schema != want.schema:
		return refused("its sender's type of input has other fields: run the same version of the game on all peers")
	case h.from != want.from:
		return refused("it is from %v, and was received as from %v", peerCode(h.from), peerCode(want.from))
	case h.to != want.to:
		return refused("it is for %v, and this is %v", peerCode(h.to), peerCode(want.to))
	}
	return nil
}

// A packet is one that has been parsed. Its entries point into the caller's bytes.
type packet struct {
	// These are from a player for a player. serial grows with each, and the next three are for the clock.
	serial, frames uint64
	seen           int64
	hasSeen        bool
	dropped        playerSet
	// oldest is for a spectator.
	oldest uint64
	// acks are by track.
	acks    [rowTrack + 1]uint64
	entries []entry
}

type entry struct {
	track  int
	number uint64
	data   []byte
}

func (p *packet) release() {
	clear(p.entries)
	*p = packet{entries: p.entries[:0]}
}

// appendStatus appends the header and the fields that go with it.
func (p *packet) appendStatus(out []byte, h header) []byte {
	out = h.appendTo(out)
	switch {
	case h.from == spectatorCode:
		return binary.AppendUvarint(out, p.acks[rowTrack])
	case h.to == spectatorCode:
		return binary.AppendUvarint(out, p.oldest)
	}
	var seen uint64
	if p.hasSeen {
		seen = uint64(p.seen + maxLead + 1)
	}
	for _, number := range [...]uint64{p.serial, p.frames, seen, uint64(p.dropped)} {
		out = binary.AppendUvarint(out, number)
	}
	for _, ack := range p.acks[:h.players] {
		out = binary.AppendUvarint(out, ack)
	}
	return binary.AppendUvarint(out, p.acks[checksumTrack])
}

func (p *packet) readStatus(in *scan.Reader, h header) {
	switch {
	case h.from == spectatorCode:
		p.acks[rowTrack] = in.Number(maxNumber)
		return
	case h.to == spectatorCode:
		p.oldest = in.Number(maxNumber)
		return
	}
	p.serial, p.frames = in.Number(maxNumber), in.Number(maxNumber)
	seen := in.Number(2*maxLead + 1)
	p.seen, p.hasSeen = int64(seen)-maxLead-1, seen > 0
	p.dropped = playerSet(in.Number(1<<h.players - 1))
	for player := range h.players {
		p.acks[player] = in.Number(maxNumber)
	}
	p.acks[checksumTrack] = in.Number(maxNumber)
}

var errMalformed = refused("it is malformed")

func seal(out []byte) []byte { return le.AppendUint32(out, uint32(xxh3.Hash(out))) }

// parse fills an empty packet. It checks the form of the bytes, and not what the entries mean.
func (p *packet) parse(data []byte, want header) error {
	if len(data) < 4+sealSize || len(data) > maxPacket {
		return refused("no packet has %d bytes", len(data))
	}
	content := data[:len(data)-sealSize]
	if le.Uint32(data[len(content):]) != uint32(xxh3.Hash(content)) {
		return refused("it is damaged or cut short, or is no packet of a session")
	}
	if content[0] != packetVersion {
		return refused("it has version %d, and this session %d: build all peers with the same Weft", content[0], packetVersion)
	}
	in := scan.New(content[4:], errMalformed)
	h := header{players: content[1], from: content[2], to: content[3], delta: time.Duration(in.Number(1<<63 - 1))}
	if h.schema = in.Word(); in.Err == nil {
		if err := h.check(want); err != nil {
			return err
		}
		p.readStatus(&in, h)
	}
	for in.More() {
		p.readRun(&in)
	}
	if h.from == spectatorCode && len(p.entries) > 0 {
		in.Fail("a spectator has sent entries")
	}
	return in.Err
}

func (p *packet) readRun(in *scan.Reader) {
	e := entry{track: int(in.Number(rowTrack)), number: in.Number(maxNumber)}
	for tag := in.Number(maxRow + 1); tag != endOfRun; tag = in.Number(maxRow + 1) {
		if tag != sameAgain {
			e.data = in.Bytes(tag - 1)
		}
		if e.data == nil {
			in.Fail("a run starts with a repeat")
			return
		}
		p.entries = append(p.entries, e)
		e.number++
	}
}

// A feed sends one track to one peer. Each packet repeats all that is not acknowledged if that fits.
// Otherwise packets take it in turns, so that a long way back does not hold up a backlog.
type feed struct {
	acked uint64
	// resume is where the last packet was full, or zero.
	resume uint64
}

// appendRun appends what is due of a track before end, and reports whether that was all.
// A packet that has no run yet, as alone says, gets an entry even if that is too long.
func (f *feed) appendRun(out []byte, id int, t *track, end uint64, alone bool) (_ []byte, whole bool) {
	from := max(f.acked, t.first)
	// The receiver has no room for entries that are too far past a gap.
	if f.resume > from && f.resume < min(end, from+trackLength/2) {
		from = f.resume
	}
	if f.resume = 0; from >= end {
		return out, true
	}
	before := len(out)
	out = binary.AppendUvarint(append(out, byte(id)), from)
	for number := from; number < end; number++ {
		fitting, data := len(out), t.at(number)
		if number > from && bytes.Equal(data, t.at(number-1)) {
			out = append(out, sameAgain)
		} else {
			out = append(binary.AppendUvarint(out, uint64(len(data)+1)), data...)
		}
		if len(out)+1+sealSize <= packetSize || alone && number == from {
			continue
		}
		if f.resume = number; number == from {
			return out[:before], false
		}
		return append(out[:fitting], endOfRun), false
	}
	return append(out, endOfRun), true
}
