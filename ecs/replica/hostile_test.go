package replica

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

// forgeAck returns a sound acknowledgement of any packets.
func forgeAck(p *pair, token uint32, arrived spans) []byte {
	b := binary.LittleEndian.AppendUint32(appendHeader(nil, kindAck, p.peer.id), p.server.manifest.hash)
	return seal(appendRanges(appendSized(binary.LittleEndian.AppendUint32(b, token), nil), arrived))
}

func TestASilentOrLyingClientCostsBoundedMemoryAndLearnsNothingHidden(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	answers := map[string]func(p *pair) []byte{
		"silent": func(p *pair) []byte { return nil },
		"all":    func(p *pair) []byte { return forgeAck(p, 1, spans{{1, p.peer.next}}) },
		"newest": func(p *pair) []byte { return forgeAck(p, 1, spans{{p.peer.next - 1, p.peer.next}}) },
		"random": func(p *pair) []byte {
			n := 1 + random.Uint64N(p.peer.next+5)
			return forgeAck(p, 1+random.Uint32N(50)/49, spans{{n, n + 1 + random.Uint64N(9)}})
		},
	}
	for name, answer := range answers {
		var view []ecs.Entity
		p := newPair(testSchema(), listOf(&view))
		p.size = 200
		onlooker := p.server.Connect(nil)
		hidden := cargo{bytes.Repeat([]byte("hidden"), 50)}
		for frame := range 600 {
			// An entity is seen for 30 frames, then has something to hide for one, and dies.
			view = append(view, ecs.Spawn3(p.world, position{}, secret{"hidden"}, cargo{make([]byte, frame%5*60)}))
			moveAll(p.world, view)
			var departed ecs.Entity
			if len(view) > 30 {
				departed, view = view[0], view[1:]
				check(ecs.Add(p.world, departed, hidden))
			}
			for _, packet := range p.packets() {
				if bytes.Contains(packet, []byte("hidden")) {
					t.Fatalf("%s: frame %d has what the client may not see", name, frame)
				}
			}
			for range onlooker.Packets(1200) {
				continue
			}
			p.world.Despawn(departed)
			if ack := answer(p); ack != nil {
				if err := p.peer.Receive(ack); err != nil {
					expectError(t, err, ErrCorrupt, "never sent")
				}
			}
			if entries := len(p.peer.flights) + len(p.peer.carried); len(p.peer.slots) > 32 || entries > 4500 {
				t.Fatalf("%s: frame %d: %d slots and %d entries", name, frame, len(p.peer.slots), entries)
			}
		}
		p.sync(8)
		expect(t, name+": entities once an honest client answers", p.copy.Len(), len(view))
	}
}

// sampleRun returns the packets of a few frames that use every kind of record, with fixed numbers for the random ones.
func sampleRun() (p *pair, packets, acks [][]byte) {
	var view []ecs.Entity
	p = newPair(testSchema(), listOf(&view))
	p.size, p.peer.id = 120, 0x5e551011
	a := ecs.Spawn3(p.world, position{1, 2}, marker{}, secret{"key"})
	b := ecs.Spawn3(p.world, shield{true}, aim{a, []ecs.Entity{a}}, cargo{bytes.Repeat([]byte{7}, 150)})
	c := ecs.Spawn1(p.world, position{})
	p.peer.SetOwned(slices.Values([]ecs.Entity{a}))
	frames := []func(){
		func() {
			view = []ecs.Entity{a, b, c}
			check(errors.Join(ecs.SetParent(p.world, b, a), ecs.Relate(p.world, a, b, likes{c}), ecs.Relate(p.world, c, a, heldBy{})))
			ecs.SetResource(p.world, weather{3, b, "gale"})
		},
		func() {
			moveAll(p.world, view[:1])
			check(errors.Join(ecs.Remove[marker](p.world, a), ecs.SetEnabled[shield](p.world, b, false), p.world.SetEntityEnabled(a, false)))
		},
		func() { view = view[:2] },
	}
	for _, frame := range frames {
		frame()
		sent := p.packets()
		p.deliver(sent)
		p.client.token = 0x70ce
		packets, acks = append(packets, sent...), append(acks, p.client.Ack())
		check(p.peer.Receive(acks[len(acks)-1]))
	}
	return p, packets, acks
}

// The sample is never recorded again: other bytes need another formatVersion.
func TestTheWireFormatStays(t *testing.T) {
	p, packets, acks := sampleRun()
	var got strings.Builder
	for _, packet := range append(packets, acks...) {
		got.WriteString(hex.EncodeToString(packet) + "\n")
	}
	frozen := strings.Fields(string(must(os.ReadFile("testdata/format1.hex"))))
	if !slices.Equal(strings.Fields(got.String()), frozen) {
		t.Errorf("the packets are now\n%s", got.String())
	}
	w := newTestWorld()
	client := must(NewClient(w, testSchema()))
	for _, line := range frozen[:len(frozen)-len(acks)] {
		check(client.Receive(must(hex.DecodeString(line))))
	}
	expect(t, "entities", w.Len(), 2)
	expect(t, "the difference", must(ecs.Diff(w, p.copy)), nil)

	newer := slices.Clone(packets[0][:len(packets[0])-checksumSize])
	newer[0] += 1 << 4
	expectError(t, client.Receive(seal(newer)), ErrSchema, "wire format 2")
}

func TestDamageIsAnError(t *testing.T) {
	p, packets, acks := sampleRun()
	try := func(receive func([]byte) error, own, others [][]byte) {
		for _, packet := range own {
			for i := range packet {
				flipped := slices.Clone(packet)
				flipped[i] ^= 1 << (i % 8)
				expectError(t, receive(flipped), ErrCorrupt, "")
				expectError(t, receive(packet[:i]), ErrCorrupt, "")
			}
			check(receive(packet))
		}
		for _, packet := range others {
			expectError(t, receive(packet), ErrCorrupt, "")
		}
	}
	try(p.client.Receive, packets, acks)
	try(p.peer.Receive, acks, packets)
}

func TestASoundChecksumDoesNotLetNonsenseIn(t *testing.T) {
	const entitySlot, shieldTag, likesTag = 2 << opBits, 6 * 6, 8 * 6
	// Each follows a sound record, which must not be applied. Slot 0 is the resource.
	sound := []byte{entitySlot | byte(opEnter), 5, 1, lastPart, 2, 0, 0}
	cases := map[string][]byte{
		"a slot is out of range":      {3<<opBits | byte(opLeave)},
		"a resource enters or leaves": {1<<opBits | byte(opLeave)},
		"has no generation":           {entitySlot | byte(opEnter), 6, 0, lastPart, 2, 0, 0},
		"a part is out of place":      {entitySlot, shieldTag, 1, shieldTag | lastPart, 1},
		"that it cannot have":         {entitySlot, 4 | lastPart},
		"value of replica.shield":     {entitySlot, shieldTag | lastPart, 2},
		"ends early":                  {entitySlot, likesTag | lastPart, 3, 5, 1, 0},
		"data follows":                {entitySlot, lastPart, 3, 0, 0, 0},
		"outside its whole":           {entitySlot | byte(opPiece), 0, 0, 2, 2, 1, 0},
		"a piece holds a piece":       {entitySlot | byte(opPiece), 0, 0, 1, 0, 1, byte(opPiece)},
		"two pieces":                  {entitySlot | byte(opPiece), 0, 0, 9, 0, 1, 0, byte(opPiece)},
	}
	p := newPair(testSchema(), nil)
	p.sync(1)
	start := append(append(appendHeader(nil, kindData, p.peer.id), 9, 9), sound...)
	for want, record := range cases {
		expectError(t, p.client.Receive(seal(slices.Concat(start, record))), ErrCorrupt, want)
		expect(t, "entities", p.copy.Len(), 0)
	}
	check(p.client.Receive(seal(start)))
	expect(t, "entities", p.copy.Len(), 1)
}

func TestAnAckStaysShortWhateverIsLost(t *testing.T) {
	p := newPair(testSchema(), nil)
	p.sync(1)
	for n := range uint64(1000) {
		check(p.client.Receive(seal(append(binary.AppendUvarint(appendHeader(nil, kindData, p.peer.id), (n+1)<<50), 9))))
	}
	if size := len(p.client.Ack()); size > 1200 {
		t.Errorf("it takes %d bytes", size)
	}
	for range 10 {
		p.client.Ack()
	}
	if size := len(p.client.Ack()); size > 30 {
		t.Errorf("after some repeats it takes %d bytes", size)
	}
}

func TestAClaimTakesNoMemory(t *testing.T) {
	p := newPair(testSchema(), nil)
	p.sync(1)
	b := append(appendHeader(nil, kindData, p.peer.id), 9, 9)
	b = append(appendOp(b, opPiece, 1<<32-1), 0, 0)
	check(p.client.Receive(seal(append(binary.AppendUvarint(b, maxRecord), 0, 1, 42))))
	expect(t, "bytes kept", len(p.client.places[1<<32-1].assembly.pieces[0].data), 1)
	expectError(t, p.client.Receive(seal(append(binary.AppendUvarint(b, maxRecord+1), 0, 1, 42))), ErrCorrupt, "out of range")
}

// addSeeds adds each run of up to three packets, without their checksums and after their lengths.
func addSeeds(f *testing.F, packets [][]byte) {
	for i := range packets {
		var seed []byte
		for _, packet := range packets[i:min(i+3, len(packets))] {
			seed = appendSized(seed, packet[:len(packet)-checksumSize])
		}
		f.Add(seed, uint8(i))
	}
}

// eachSealed is the inverse of addSeeds. It gives each packet a sound checksum, so that the parser is reached.
func eachSealed(data []byte, fn func(packet []byte)) {
	for in := newReader(data); in.More(); {
		fn(seal(slices.Clone(in.sized(varying))))
	}
}

func FuzzPackets(f *testing.F) {
	_, packets, _ := sampleRun()
	addSeeds(f, packets)
	f.Fuzz(func(t *testing.T, data []byte, before uint8) {
		p := newPair(testSchema(), nil)
		p.deliver(packets[:int(before)%len(packets)])
		eachSealed(data, func(packet []byte) {
			checksum, session, arrived := must(p.copy.Checksum()), p.client.session, slices.Clone(p.client.arrived)
			if err := p.client.Receive(packet); err != nil {
				expect(t, "a known error", errors.Is(err, ErrCorrupt) || errors.Is(err, ErrSchema), true)
				expect(t, "the world after an error", must(p.copy.Checksum()), checksum)
				expect(t, "the client after an error", session == p.client.session && slices.Equal(arrived, p.client.arrived), true)
			}
			expect(t, "a short acknowledgement", len(p.client.Ack()) <= 1200, true)
		})
		// Whatever it was told, an honest server can take the client over.
		e := ecs.Spawn1(p.world, position{4, 5})
		p.sync(3)
		expect(t, "entities", p.copy.Len(), 1)
		expect(t, "the position", onClient[position](p, e), position{4, 5})
	})
}

func FuzzAcks(f *testing.F) {
	_, _, acks := sampleRun()
	addSeeds(f, acks)
	f.Fuzz(func(t *testing.T, data []byte, unconfirmed uint8) {
		p, _, _ := sampleRun()
		e := ecs.EntityFromBits(1 << 32)
		frame := func() {
			moveAll(p.world, []ecs.Entity{e})
			check(ecs.Add(p.world, e, cargo{make([]byte, 200+p.server.version)}))
			for _, packet := range p.packets() {
				expect(t, "a packet fits", len(packet) <= p.size, true)
			}
		}
		for range unconfirmed % 4 {
			frame()
		}
		eachSealed(data, func(ack []byte) {
			if err := p.peer.Receive(ack); err != nil {
				expect(t, "a known error", errors.Is(err, ErrCorrupt) || errors.Is(err, ErrSchema), true)
			}
			frame()
		})
		// Whatever it was told, the peer can serve an honest client that starts afresh.
		p.copy = newTestWorld()
		p.client = must(NewClient(p.copy, testSchema()))
		p.sync(8)
		want, _ := ecs.Get[position](p.world, e)
		expect(t, "the position", onClient[position](p, e), want)
		expect(t, "entities", p.copy.Len(), 2)
	})
}
