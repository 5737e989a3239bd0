package replica

import (
	"encoding/binary"
	"math"
)

// A transfer is a record that is too large for a packet. It keeps the state that it began with until the client
// has confirmed every byte, or an entity that changes in each frame would never arrive.
type transfer struct {
	// id is the packet with its first piece, or zero before that.
	id, version uint64
	record      []byte
	// waiting are the bytes to be sent, from the last span to the first.
	waiting   []span
	confirmed spans
}

// maxPieceHeader is the room for a piece's op and five numbers. Even the smallest packet has more.
const maxPieceHeader = 22

func (p *Peer) beginTransfer(n uint32) {
	s := p.server
	var t *transfer
	if last := len(s.transfers) - 1; last >= 0 {
		t, s.transfers = s.transfers[last], s.transfers[:last]
	} else {
		t = new(transfer)
	}
	record, _ := p.slots[n].appendRecord(t.record[:0], 0, math.MaxInt)
	*t = transfer{version: s.version, record: record, waiting: append(t.waiting[:0], span{0, uint64(len(record))}), confirmed: t.confirmed[:0]}
	if p.transfers == nil {
		p.transfers = map[uint32]*transfer{}
	}
	p.transfers[n], p.slots[n].transferring = t, true
}

// endTransfer ends a slot's transfer, if it has one. The server keeps one for each peer, for its memory.
func (p *Peer) endTransfer(n uint32) {
	if !p.slots[n].transferring {
		return
	}
	if s := p.server; len(s.transfers) < s.peers {
		s.transfers = append(s.transfers, p.transfers[n])
	}
	delete(p.transfers, n)
	p.slots[n].transferring = false
}

// pending reports whether there is a piece to send. It drops those that were taken for lost and then confirmed.
func (t *transfer) pending() bool {
	for len(t.waiting) > 0 && t.confirmed.covers(t.waiting[len(t.waiting)-1]) {
		t.waiting = t.waiting[:len(t.waiting)-1]
	}
	return len(t.waiting) > 0
}

// appendPiece appends as much of the next span as there is room for, and notes that in sent.
func (t *transfer) appendPiece(b []byte, room int, sent *flight) []byte {
	if t.id == 0 {
		t.id = sent.number
	}
	next := &t.waiting[len(t.waiting)-1]
	b = binary.AppendUvarint(binary.AppendUvarint(b, sent.number-t.id), sent.version-t.version)
	b, sent.piece = appendPiece(b, t.record, *next, room)
	sent.transfer, next.start = t.id, sent.piece.end
	return b
}

// appendPiece appends as much of a span of a text as there is room for, and returns which part that was.
func appendPiece(b, text []byte, s span, room int) ([]byte, span) {
	const maxLengthSize = 4
	b = binary.AppendUvarint(binary.AppendUvarint(b, uint64(len(text))), s.start)
	s.end = min(s.end, s.start+uint64(max(room-len(b)-maxLengthSize, 0)))
	return appendSized(b, text[s.start:s.end]), s
}
