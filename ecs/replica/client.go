package replica

import (
	"encoding/binary"
	"slices"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/misuse"
)

// Client fills a world with what a [Peer] sends. The world may hold other entities too, and the replicated ones other types.
// Its hooks fire as components and links come and go.
//
// What the program writes to a replicated value stays until the server next sends that value.
// A replicated entity that the program despawns comes back when it next changes.
type Client struct {
	public    *ecs.World
	world     *core.World
	codecs    codecs
	relations codecs
	resources codecs
	hash      uint32

	// session is the one that the client follows, or zero. token is new for each, and a peer must name it to replace that.
	session, token uint32
	// version is the newest that a packet had.
	version uint64
	// arrived are the packets to be confirmed. confirming has the end of those at each of the last calls of Ack.
	arrived    spans
	confirming [8]uint64
	// acks is the memory that acknowledgements are cut from, and ack the one that is being written.
	acks, ack []byte

	// foreign is the manifest of a server with another schema while it arrives, and then difference says how that differs.
	foreign    *assembly
	difference string

	parsed
	holdings
	showing
}

// NewClient returns a client that fills w. The schema's types that w knows keep their options. It registers the others
// as [ecs.Tracked], and the components among them as [ecs.Toggled]. One that is not toggled is absent while it is disabled
// on the server. A type that a save would refuse gives [ecs.ErrOpaque].
func NewClient(w *ecs.World, schema *Schema) (*Client, error) {
	all, err := newCodecs(w, schema, ecs.Tracked(), ecs.Toggled())
	if err != nil {
		return nil, err
	}
	c := &Client{
		public: w, world: core.ScopeOf(w).World(), hash: all.manifest().hash, token: nonce(),
		codecs: all, relations: all.only(roleRelation), resources: all.only(roleResource),
		holdings: holdings{places: map[uint32]*place{}, byServer: map[entity.ID]*holding{}, byLocal: map[ecs.Entity]*holding{}},
		showing:  showing{referrers: map[entity.ID]map[*heldPart]struct{}{}},
	}
	c.translate = c.toLocal
	return c, nil
}

// Receive applies a packet from [Peer.Packets], and keeps none of its memory. One that is stale or repeated is no error.
// The errors are [ErrCorrupt] and [ErrSchema], and leave the world as it was.
// Call it between frames, or from an exclusive system. If a hook panics, the packet counts as lost, and later ones complete its work.
//
// If the packets come from another peer than before, such as that of a restarted server, the client first makes sure
// by a round trip that they are not late ones. It then despawns all that it had been sent, and starts afresh.
// So to move to another server or world, keep the client, and send its acknowledgements to the new peer alone.
func (c *Client) Receive(packet []byte) error {
	if !c.world.Mutable() {
		panic(misuse.Mistake("Client.Receive changes the world's structure, which is frozen in a system, a query or a hook: " +
			"call it between frames, or from an exclusive system"))
	}
	k, session, in := unseal(packet)
	hash := c.hash
	if k == kindHello || k == kindOpening {
		hash = in.Word()
	}
	if k > kindData || session == 0 {
		in.Fail("it is not from a server")
	}
	switch {
	case in.Err != nil:
		return in.Err
	case k == kindHello:
		return c.receiveHello(in, session, hash)
	case hash != c.hash:
		return c.refusal(hash)
	case session == c.session || c.session == 0 && k == kindOpening:
		return c.receiveData(in, session)
	}
	return nil
}

func (c *Client) receiveHello(in reader, session, hash uint32) error {
	invited, p := in.Word(), in.piece(maxManifest)
	if err := in.Close(); err != nil {
		return err
	}
	if hash == c.hash {
		if session != c.session && (c.session == 0 || invited == c.token) {
			c.follow(session)
		}
		return nil
	}
	if err := c.refusal(hash); err != nil {
		return err
	}
	foreign := c.foreign.assembling(uint64(hash), p)
	var difference string
	if theirs, complete := foreign.completedBy(p); complete {
		var err error
		if difference, err = c.codecs.difference(theirs); err != nil {
			return err
		}
	}
	foreign.add(p)
	c.foreign, c.difference = foreign, difference[:min(len(difference), maxDifference)]
	return c.refusal(hash)
}

// refusal returns the error for another schema, or nil while the client cannot name the difference.
func (c *Client) refusal(hash uint32) error {
	if c.difference == "" || c.foreign.id != uint64(hash) {
		c.difference = "" // One that is left over from another server would keep this one from sending its manifest.
		return nil
	}
	return schemaError(c.difference)
}

// follow drops all that earlier sessions have sent.
func (c *Client) follow(session uint32) {
	c.dropAll()
	c.session, c.token, c.version = session, nonce(), 0
	c.arrived, c.confirming = nil, [len(c.confirming)]uint64{}
	c.foreign, c.difference = nil, ""
}

func (c *Client) receiveData(in reader, session uint32) error {
	if err := c.parse(in); err != nil {
		return err
	}
	if c.session == 0 {
		c.follow(session)
	}
	if c.tooLate() {
		return nil
	}
	c.version = max(c.version, c.packet.version)
	c.file()
	c.show()
	if c.arrived = c.arrived.with(span{c.packet.number, c.packet.number + 1}); len(c.arrived) > maxRanges {
		c.arrived = slices.Delete(c.arrived, 0, 1)
	}
	return nil
}

// Ack returns what to pass to [Peer.Receive]. Send one about once a frame, also while nothing arrives.
// It is never empty, usually takes about 20 bytes and at most 1,200, and is the caller's to keep.
func (c *Client) Ack() []byte {
	const (
		maxAck   = 1200
		slabSize = 8 << 10
	)
	b := binary.LittleEndian.AppendUint32(appendHeader(c.ack[:0], kindAck, c.session), c.hash)
	b = appendSized(binary.LittleEndian.AppendUint32(b, c.token), []byte(c.difference))
	header := len(b)
	for b = appendRanges(b, c.arrived); len(b)+checksumSize > maxAck; {
		c.arrived = slices.Delete(c.arrived, 0, len(c.arrived)/2)
		b = appendRanges(b[:header], c.arrived)
	}
	c.ack = seal(b)

	// A range is repeated a few times, against loss.
	if len(c.arrived) > 0 {
		c.arrived = slices.Delete(c.arrived, 0, min(c.arrived.reaching(c.confirming[0]), len(c.arrived)-1))
		copy(c.confirming[:], c.confirming[1:])
		c.confirming[len(c.confirming)-1] = c.arrived[len(c.arrived)-1].end
	}
	if len(c.acks) < len(c.ack) {
		c.acks = make([]byte, slabSize)
	}
	n := copy(c.acks, c.ack)
	b, c.acks = c.acks[:n:n], c.acks[n:]
	return b
}

func appendRanges(b []byte, all spans) []byte {
	var end uint64
	for _, s := range all {
		b, end = binary.AppendUvarint(binary.AppendUvarint(b, s.start-end-1), s.end-s.start-1), s.end
	}
	return b
}

// Entity returns the client's copy of one of the server's entities, or false if it has none.
func (c *Client) Entity(onServer ecs.Entity) (ecs.Entity, bool) {
	if h := c.byServer[idOf(onServer)]; h != nil && c.public.Alive(h.local) {
		return h.local, true
	}
	return ecs.Entity{}, false
}

// OnServer is the inverse of [Client.Entity], for naming an entity to the server.
func (c *Client) OnServer(e ecs.Entity) (ecs.Entity, bool) {
	if h := c.byLocal[e]; h != nil {
		return entityOf(h.id), true
	}
	return ecs.Entity{}, false
}

// Frame returns the newest of the server's frames that the client has heard of, as the number of calls of [Server.Update].
// A rollback or a Load does not turn it back. A new server counts from 0 again.
func (c *Client) Frame() uint64 { return max(c.version, 1) - 1 }

// FrameOf returns the server's frame in which the state of one of the client's entities was sent, or false if that
// is not replicated. It is behind [Client.Frame] if the entity has not changed since, or if newer state is still on its way.
func (c *Client) FrameOf(e ecs.Entity) (uint64, bool) {
	if h := c.byLocal[e]; h != nil {
		return h.moment.version - 1, true
	}
	return 0, false
}
