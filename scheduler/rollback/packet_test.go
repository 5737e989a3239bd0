package rollback_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/weft-ecs/weft/internal/lossy"
	"github.com/weft-ecs/weft/scheduler/rollback"
)

func sealed(content []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clip(content), uint32(xxh3.Hash(content)))
}

func unsealed(packet []byte) []byte { return slices.Clone(packet[:len(packet)-4]) }

func TestADamagedPacketIsRefusedAndChangesNothing(t *testing.T) {
	m := newMatch(t, 1, lossy.Faults{Delay: 3}, rollback.Config{Players: 2})
	m.run(20)
	packet := slices.Clone(m.nodes[1].Packet(0))
	for i := range packet {
		flipped := slices.Clone(packet)
		flipped[i] ^= 1 << (i % 8)
		expectError(t, m.nodes[0].Receive(1, flipped), rollback.ErrPacket, "")
		expectError(t, m.nodes[0].Receive(1, packet[:i]), rollback.ErrPacket, "")
	}
	// Each of these follows runs that are sound. A run is a track, a first number, entries and a zero.
	for words, run := range map[string][]byte{
		"malformed":           {1, 30, 1, 0},
		"not its sender's":    {0, 30, 4, 1, 1, 1, 0},
		"checksum of 2 bytes": {8, 30, 3, 1, 1, 0},
		"input for frame 30":  {1, 30, 3, 1, 1, 0},
	} {
		before := slices.Clone(m.nodes[0].Packet(1))
		expectError(t, m.nodes[0].Receive(1, sealed(append(unsealed(packet), run...))), rollback.ErrPacket, words)
		expect(t, "whether the answer is the same", bytes.Equal(withoutSerial(before), withoutSerial(m.nodes[0].Packet(1))), true)
	}
	m.run(20)
	must(t, m.nodes[0].Receive(1, packet))
	m.run(20)
	m.check(50)
}

func TestALatePacketTakesBackNoAcknowledgement(t *testing.T) {
	m := newMatch(t, 1, lossy.Faults{Delay: 1}, rollback.Config{Players: 2})
	m.run(5)
	late := slices.Clone(m.nodes[1].Packet(0))
	m.run(20)
	before := withoutSerial(m.nodes[0].Packet(1))
	must(t, m.nodes[0].Receive(1, late))
	expect(t, "whether the answer is the same", bytes.Equal(before, withoutSerial(m.nodes[0].Packet(1))), true)
}

// withoutSerial is for an early packet between players, whose serial number is the byte after the header.
func withoutSerial(packet []byte) []byte { return slices.Delete(unsealed(packet), 12, 13) }

func TestAPacketOfAnotherMatchOrPeerIsRefusedWithTheReason(t *testing.T) {
	m := newMatch(t, 1, lossy.Faults{}, rollback.Config{Players: 3})
	own, other := m.nodes[0], m.nodes[1]
	expectError(t, own.Receive(2, other.Packet(0)), rollback.ErrPacket, "from player 1, and was received as from player 2")
	expectError(t, own.Receive(1, other.Packet(2)), rollback.ErrPacket, "for player 2")
	expectError(t, own.Receive(1, other.Packet(3)), rollback.ErrPacket, "for a spectator")
	expectError(t, own.Receive(1, sealed(append([]byte{2}, unsealed(other.Packet(0))[1:]...))), rollback.ErrPacket, "version 2")

	g := newGame(t, 3)
	for words, config := range map[string]rollback.Config{"4 Players": {Players: 4, Local: 1, Delta: delta}, "Delta of 0s": {Players: 3, Local: 1}} {
		stranger, err := rollback.NewSession[input](g.world, g.scheduler, config)
		must(t, err)
		expectError(t, own.Receive(1, stranger.Packet(0)), rollback.ErrPacket, words)
	}
	stranger, err := rollback.NewSession[struct{ Move int16 }](g.world, g.scheduler, rollback.Config{Players: 3, Local: 1, Delta: delta})
	must(t, err)
	expectError(t, own.Receive(1, stranger.Packet(0)), rollback.ErrPacket, "type of input")

	m.run(10)
	expectError(t, m.newNode(0, rollback.Config{}).Receive(1, other.Packet(0)), rollback.ErrPacket, "another match")
}

// Whatever a sound hash vouches for, a session refuses it or carries on.
func TestNoChangedByteMakesASessionPanic(t *testing.T) {
	for _, route := range [][2]int{{1, 0}, {0, 3}, {3, 0}} {
		m := newMatch(t, 1, lossy.Faults{Delay: 1}, rollback.Config{Players: 3})
		m.addSpectator(0)
		m.run(8)
		must(t, m.nodes[1].Drop(2))
		from, to := route[0], m.nodes[route[1]]
		content, refusals := unsealed(m.nodes[from].Packet(to.address)), 0
		m.tolerate(endsTheMatch)
		for i := range content {
			for _, b := range []byte{0, 1, 2, 9, 0x7f, 0xff} {
				for _, forged := range [][]byte{slices.Replace(slices.Clone(content), i, i+1, b), append(content[:i:i], b)} {
					if err := to.Receive(from, sealed(forged)); err != nil {
						expectError(t, err, rollback.ErrPacket, "")
						refusals++
					}
				}
			}
			m.advance(to)
			to.Packet(from)
		}
		expect(t, "whether most are refused", refusals > 6*len(content), true)
	}
}

// endsTheMatch reports whether an error is one of those that another peer's lie may cause.
func endsTheMatch(err error) bool {
	return isDesync(err) || errors.Is(err, rollback.ErrDropped) || errors.Is(err, rollback.ErrBehind)
}

// The fuzzer's bytes get a right hash, or they would all fail there.
func FuzzReceive(f *testing.F) {
	routes := [][2]int{{1, 0}, {0, 3}, {3, 0}}
	start := func(t testing.TB) *match {
		m := newMatch(t, 1, lossy.Faults{Delay: 1}, rollback.Config{Players: 3, Window: 3, History: 16})
		m.addSpectator(0)
		m.run(6)
		return m
	}
	m := start(f)
	for range 2 {
		for i, route := range routes {
			f.Add(uint8(i), unsealed(m.nodes[route[0]].Packet(route[1])))
		}
		must(f, m.nodes[1].Drop(2))
	}
	f.Fuzz(func(t *testing.T, route uint8, content []byte) {
		m := start(t)
		from, to := routes[int(route)%len(routes)][0], m.nodes[routes[int(route)%len(routes)][1]]
		if err := to.Receive(from, sealed(content)); err != nil {
			expectError(t, err, rollback.ErrPacket, "")
			m.run(8)
			m.check(6)
			return
		}
		m.tolerate(endsTheMatch)
		m.lies = true
		m.run(8)
	})
}
