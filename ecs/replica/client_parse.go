package replica

import (
	"math"

	"github.com/weft-ecs/weft/internal/entity"
)

// A moment is when a record was made: the number of its packet, or of that with its first piece, and the server's version.
type moment struct{ number, version uint64 }

// parsed is the packet that is being received. It is checked in full before anything changes.
type parsed struct {
	packet  moment
	records []record
	parts   []receivedPart
}

type record struct {
	op     op
	slot   uint32
	moment moment
	id     entity.ID
	// parts are positions in the packet's parts.
	parts span
	// piece is for opPiece. One that completes its record is replaced by that.
	piece piece
}

type receivedPart struct {
	codec *codec
	state state
	data  []byte
}

func (c *Client) parse(in reader) error {
	c.packet = moment{in.Number(maxCount - 1), in.Number(maxCount)}
	if c.packet.number == 0 || c.packet.version == 0 {
		in.Fail("it has no number")
	}
	clear(c.records)
	clear(c.parts)
	c.records, c.parts = c.records[:0], c.parts[:0]
	pieces := 0
	for r := (record{}); in.More(); {
		o, slot := in.op(r.slot)
		if r = (record{op: o, slot: slot, moment: c.packet}); o != opPiece {
			c.parseRecord(&in, &r)
		} else if pieces++; pieces == 1 {
			c.parsePiece(&in, &r)
		} else {
			in.Fail("it has two pieces")
		}
		c.records = append(c.records, r)
	}
	return in.Err
}

func (c *Client) parsePiece(in *reader, r *record) {
	r.moment.number -= in.Number(r.moment.number - 1)
	r.moment.version -= in.Number(r.moment.version - 1)
	if r.piece = in.piece(maxRecord); in.Err != nil {
		return
	}
	var earlier *assembly
	if at := c.places[r.slot]; at != nil {
		earlier = at.assembly
	}
	text, complete := earlier.assembling(r.moment.number, r.piece).completedBy(r.piece)
	if !complete {
		return
	}
	whole := newReader(text)
	if r.op, _ = whole.op(0); r.op == opPiece {
		whole.Fail("a piece holds a piece")
	}
	c.parseRecord(&whole, r)
	if err := whole.Close(); err != nil {
		in.FailWith(err)
	}
}

// parseRecord reads what follows the op of a record that is no piece.
func (c *Client) parseRecord(in *reader, r *record) {
	// The numbers of the parts rise, within those that the slot can have.
	least, end := uint64(0), uint64(len(c.codecs)-len(c.resources))
	if uint64(r.slot) < uint64(len(c.resources)) {
		if least, end = end+uint64(r.slot), end+uint64(r.slot)+1; r.op != opChange {
			in.Fail("a resource enters or leaves")
		}
	}
	switch r.op {
	case opLeave:
		return
	case opEnter:
		if r.id = in.id(); r.id.Generation() == 0 {
			in.Fail("an entity has no generation")
		}
	}
	r.parts.start = uint64(len(c.parts))
	for last := false; !last && in.Err == nil; {
		tag := in.Number(math.MaxUint32)
		number, s := tag>>1/uint64(states), state(tag>>1%uint64(states))
		if number < least || number >= end {
			in.Fail("a part is out of place")
			break
		}
		c.parts = append(c.parts, parsePart(in, c.codecs[number], s))
		last, least = tag&lastPart != 0, number+1
	}
	r.parts.end = uint64(len(c.parts))
}

func parsePart(in *reader, c *codec, s state) receivedPart {
	p := receivedPart{codec: c, state: s}
	if s == stateRemoved && c.role == roleHead || s == stateDisabled && c.role > roleComponent {
		in.Fail("a part is in a state that it cannot have")
	}
	if s == stateRemoved {
		return p
	}
	if p.data = in.sized(c.partSize()); in.Err == nil {
		if err := c.check(p.data); err != nil {
			in.FailWith(err)
		}
	}
	return p
}

// check returns an error unless data is that of a part.
func (c *codec) check(data []byte) (err error) {
	in := newReader(data)
	switch c.role {
	case roleHead:
		in.id()
		return in.Close()
	case roleRelation:
		for in.More() && err == nil {
			in.id()
			if link := in.sized(c.size); in.Err == nil {
				_, err = c.decode(link)
			}
		}
		if err == nil {
			err = in.Err
		}
	default:
		_, err = c.decode(data)
	}
	return err
}
