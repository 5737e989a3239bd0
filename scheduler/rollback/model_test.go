package rollback_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/internal/lossy"
	"github.com/weft-ecs/weft/scheduler/rollback"
)

var rough = lossy.Faults{Loss: 0.2, Repeat: 0.1, Delay: 2, Jitter: 4}

// randomMatch gives each player a Delay and a Window of its own.
func randomMatch(t *testing.T, seed uint64, players int) *match {
	random := rand.New(rand.NewPCG(seed, 2))
	faults := lossy.Faults{Loss: random.Float64() * 0.4, Repeat: 0.1, Delay: random.IntN(4), Jitter: random.IntN(6)}
	m := newMatch(t, seed, faults, rollback.Config{Players: players})
	for player := range m.nodes {
		m.nodes[player] = m.newNode(player, rollback.Config{Local: player, Delay: random.IntN(4), Window: 1 + random.IntN(10)})
	}
	return m
}

func TestPeersConfirmWhatAPlainLoopComputes(t *testing.T) {
	for seed := range seeds(28) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := randomMatch(t, seed, 2+int(seed%7))
			m.addSpectator(0)
			m.run(60)
			m.network.Cut(0, 1)
			m.addSpectator(1)
			m.run(30)
			m.network.Mend(0, 1)
			m.run(100)
			m.check(10)
		})
	}
}

// Up to all but one go, by crashing or by being dropped alive, also while the others have yet to agree on an earlier one.
func TestPlayersLeaveInOneFrameForAll(t *testing.T) {
	for seed := range seeds(100) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := randomMatch(t, seed, 3+int(seed%4))
			order := m.random.Perm(m.players)
			going := 1 + m.random.IntN(m.players-1)
			leavers, stayers := order[:going], order[going:]
			m.addSpectator(stayers[0])
			m.tolerate(func(err error) bool { return errors.Is(err, rollback.ErrDropped) })
			m.run(m.random.IntN(20))
			for i, leaver := range leavers {
				for _, to := range m.random.Perm(m.players)[1:] {
					m.network.Cut(leaver, to)
					m.run(m.random.IntN(3))
				}
				m.nodes[leaver].off = m.random.IntN(2) == 0
				if next := order[i+1]; m.random.IntN(2) == 0 {
					must(t, m.nodes[next].Drop(leaver))
					m.run(m.random.IntN(5))
				}
				must(t, m.nodes[stayers[m.random.IntN(len(stayers))]].Drop(leaver))
			}
			m.network.Faults = lossy.Faults{Delay: 1}
			m.run(70)

			leftAt := m.nodes[stayers[0]].leftAt()
			for _, leaver := range leavers {
				m.nodes[leaver].off = true
			}
			for player, frame := range leftAt {
				expect(t, fmt.Sprint("whether player ", player, " has left"), frame >= 0, slices.Contains(leavers, player))
			}
			m.check(uint64(slices.Max(leftAt)) + 1)
		})
	}
}

func TestAPlayerLeavesAfterTheMostThatAnyoneHasHeard(t *testing.T) {
	m := newMatch(t, 1, lossy.Faults{}, rollback.Config{Players: 3})
	m.restless = 1
	m.run(10)
	m.network.Cut(2, 0)
	m.run(5)
	m.nodes[2].off = true
	m.run(20)
	first, _ := m.nodes[0].Confirmed()
	second, _ := m.nodes[1].Confirmed()
	expect(t, "the confirmed frames", [2]uint64{first, second}, [2]uint64{10, 15})

	must(t, m.nodes[0].Drop(2))
	must(t, m.nodes[0].Drop(2))
	m.run(20)
	expect(t, "the frame", m.nodes[0].leftAt()[2], 15)
	m.check(30)
}

// Player 1 alone has the last inputs of player 0, and goes when it has passed them to player 2 but not to 3.
func TestInputsOutliveThePlayerWhoPassedThemOn(t *testing.T) {
	m := newMatch(t, 1, lossy.Faults{}, rollback.Config{Players: 4})
	m.restless = 1
	m.run(10)
	m.network.Cut(0, 2)
	m.network.Cut(0, 3)
	m.run(4)
	m.nodes[0].off = true
	m.network.Cut(1, 3)
	m.network.Cut(2, 3)
	must(t, m.nodes[1].Drop(0))
	m.run(3)
	m.nodes[1].off = true
	must(t, m.nodes[3].Drop(1))
	m.network.Mend(2, 3)
	m.run(30)
	expect(t, "the frames", [4]int(m.nodes[3].leftAt()), [4]int{14, 17, -1, -1})
	m.check(30)
}

func TestAPlayerWhoNeverCameLeavesInFrameZero(t *testing.T) {
	m := newMatch(t, 1, rough, rollback.Config{Players: 2, Delay: 2})
	m.nodes[1].off = true
	m.run(20)
	must(t, m.nodes[0].Drop(1))
	m.run(20)
	expect(t, "the frame", m.nodes[0].leftAt()[1], 0)
	m.check(28)
}

func TestADroppedPlayerIsToldAndMayGoOnAlone(t *testing.T) {
	m := newMatch(t, 1, rough, rollback.Config{Players: 2})
	m.nodes[1].toleratesIt = func(err error) bool { return errors.Is(err, rollback.ErrDropped) }
	m.run(20)
	must(t, m.nodes[0].Drop(1))
	m.run(20)
	expectError(t, m.nodes[1].err, rollback.ErrDropped, "by player 0")
	must(t, m.nodes[1].Drop(0))
	m.run(20)
	must(t, m.nodes[1].err)
	for _, alone := range m.nodes {
		m.nodes[0].off, m.nodes[1].off, alone.off = true, true, false
		m.check(30)
	}
}

func TestASpectatorGoesOnWithAnotherHostWhenItsOwnIsDropped(t *testing.T) {
	m := newMatch(t, 1, lossy.Faults{}, rollback.Config{Players: 3})
	spectator := m.addSpectator(0)
	m.restless = 1
	m.run(10)
	// The host confirms frames with inputs of its own that will never count.
	m.network.Cut(0, 1)
	m.network.Cut(0, 2)
	m.run(10)
	m.nodes[0].off, spectator.host = true, 1
	must(t, m.nodes[1].Drop(0))
	m.run(30)
	m.check(35)
}

func TestALateSpectatorCatchesUpOverALongRoute(t *testing.T) {
	m := newMatch(t, 1, lossy.Faults{}, rollback.Config{Players: 2, Delay: 1, Window: 30})
	m.restless = 0.02
	m.run(1500)
	m.network.Faults = lossy.Faults{Loss: 0.2, Delay: 20, Jitter: 4}
	m.nodes[0].rests, m.nodes[1].rests = true, true
	m.addSpectator(1)
	m.run(650)
	m.check(1499)
}

func TestASpectatorBeyondTheHistoryIsToldAndHoldsNobodyUp(t *testing.T) {
	m := newMatch(t, 1, lossy.Faults{}, rollback.Config{Players: 2, History: 20})
	spectator := m.addSpectator(0)
	spectator.toleratesIt = func(err error) bool { return errors.Is(err, rollback.ErrBehind) }
	m.run(10)
	m.network.Cut(0, 2)
	m.run(60)
	m.network.Mend(0, 2)
	m.run(5)
	expectError(t, spectator.err, rollback.ErrBehind, "History")
	spectator.off = true
	m.check(74)
}
