package rollback_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/lossy"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/rollback"
)

func TestAPlayerWhoHearsNothingStallsAtTheWindow(t *testing.T) {
	for window, want := range map[int]uint64{0: 8, 1: 1, 20: 20} {
		m := newMatch(t, 1, lossy.Faults{Loss: 1}, rollback.Config{Players: 2, Delay: 3, Window: window})
		m.run(30)
		expect(t, "the figures", m.nodes[0].Stats(), rollback.Stats{Frames: want, Stalls: 30 - want})
		m.network.Faults.Loss = 0
		m.run(30)
		m.check(29)
	}
}

func TestNoTickIsLostWhileTheWindowCoversTheLatency(t *testing.T) {
	for _, faults := range []lossy.Faults{{}, {Delay: 7}, {Loss: 0.05, Delay: 2, Jitter: 3}} {
		m := newMatch(t, 1, faults, rollback.Config{Players: 3, Delay: 1})
		m.run(200)
		for _, n := range m.nodes {
			expect(t, fmt.Sprintf("the frames with %+v", faults), n.Stats().Frames, 200)
		}
	}
}

func TestRightGuessesAndTimelyInputsNeedNoRollback(t *testing.T) {
	delayed := newMatch(t, 1, lossy.Faults{Delay: 3}, rollback.Config{Players: 2, Delay: 4})
	steady := newMatch(t, 1, lossy.Faults{Delay: 5}, rollback.Config{Players: 2})
	steady.restless, steady.nodes[1].held = 0, input{Move: 1}
	delayed.run(50)
	steady.run(50)
	expect(t, "the rollbacks with a delay", delayed.nodes[0].Stats().Rollbacks, 0)
	expect(t, "the rollbacks for one change", steady.nodes[0].Stats().Rollbacks, 1)
}

func TestCorrectEndsAMatchOnOneWorld(t *testing.T) {
	m := newMatch(t, 1, rough, rollback.Config{Players: 3, Delay: 2})
	for range 120 {
		m.run(1)
		for _, n := range m.nodes {
			n.rests = n.Stats().Frames == 50
		}
	}
	want := m.check(50)
	for _, n := range m.nodes {
		expect(t, "the world's checksum", checksumOf(t, n.world), want.checksums[50])
		expect(t, "the verified frames", n.Stats().Verified, 50)
	}
}

func TestClocksComeTogether(t *testing.T) {
	lead := func(m *match) int { return int(m.nodes[0].Stats().Frames) - int(m.nodes[1].Stats().Frames) }
	faults, config := lossy.Faults{Loss: 0.1, Delay: 3, Jitter: 2}, rollback.Config{Players: 3, Window: 20}
	t.Run("after a late start", func(t *testing.T) {
		m := newMatch(t, 1, faults, config)
		m.restless, m.nodes[1].off = 0.02, true
		m.run(12)
		m.nodes[1].off = false
		m.run(150)
		if lead(m) < -1 || lead(m) > 2 || m.nodes[1].Stats().Skips > 1 {
			t.Errorf("the lead is %d, and the late player has %+v", lead(m), m.nodes[1].Stats())
		}
	})
	t.Run("with a slow player", func(t *testing.T) {
		m := newMatch(t, 1, faults, config)
		m.restless = 0.02
		for tick := range 600 {
			m.nodes[1].off = tick%20 == 0
			if m.run(1); lead(m) < -1 || lead(m) > 4 {
				t.Fatalf("the lead is %d at tick %d", lead(m), tick)
			}
		}
		expect(t, "the slow player's frames", m.nodes[1].Stats().Frames, 570)
		expect(t, "the stalls", m.nodes[0].Stats().Stalls, 0)
	})
}

func TestADesyncNamesItsFirstFrameWhichBothPeersCanSave(t *testing.T) {
	for seed := range seeds(24) {
		m := randomMatch(t, seed, 2+int(seed%2))
		m.tolerate(isDesync)
		wrong := seed * 3 % 17
		m.nodes[1].during = func(job *scheduler.Job) error {
			if job.FrameNumber() >= wrong {
				ecs.MutResource[tally](job).Absent[0] += 7
			}
			return nil
		}
		m.run(250)

		var saved [2]*ecs.World
		for i, n := range m.nodes[:2] {
			desync, ok := errors.AsType[*rollback.DesyncError](n.err)
			if !ok || desync.Frames != wrong+1 || i == 0 && desync.Player != 1 || !strings.Contains(n.err.Error(), fmt.Sprint("in frame ", wrong, ",")) {
				t.Fatalf("seed %d: peer %d has %v, want a desync in frame %d", seed, i, n.err, wrong)
			}
			expect(t, "whether a change between frames is blamed", strings.Contains(n.err.Error(), outside), false)
			var file bytes.Buffer
			before := checksumOf(t, n.world)
			cancel := ecs.OnRestore(n.world, func() { t.Error("saving has restored the world") })
			must(t, n.Save(&file))
			cancel()
			expect(t, "the checksum after saving", checksumOf(t, n.world), before)
			saved[i] = newGame(t, m.players).world
			must(t, saved[i].Load(&file))
			expect(t, "the save's checksum", checksumOf(t, saved[i]), desync.Here)
		}
		difference, err := ecs.Diff(saved[0], saved[1])
		must(t, err)
		expect(t, "the difference", difference.Field+" "+difference.A+" "+difference.B, "Absent[0] 0 7")

		m.nodes[1].off = true
		must(t, m.nodes[0].Drop(1))
		m.run(150)
		m.check(wrong + 10)
	}
}

const outside = "changed the world outside the session"

func TestADesyncBlamesAChangeBetweenFramesOnThePeerThatMadeIt(t *testing.T) {
	changes := []func(*ecs.World){
		func(w *ecs.World) { ecs.Spawn1(w, spark{Life: 1000}) },
		func(w *ecs.World) { ecs.MutResource[tally](w).Absent[0]++ },
		func(w *ecs.World) { ecs.NewQuery1(w, ecs.Write[ship]()).Each(w, func(_ ecs.Entity, s *ship) { s.X++ }) },
	}
	for seed := range seeds(24) {
		m := randomMatch(t, seed, 2)
		m.tolerate(isDesync)
		m.run(5 + int(seed))
		// A rollback may undo any one change.
		for range 250 {
			changes[seed%3](m.nodes[1].world)
			m.run(1)
		}
		for i, n := range m.nodes[:2] {
			if !isDesync(n.err) || strings.Contains(n.err.Error(), outside) != (i == 1) {
				t.Fatalf("seed %d: peer %d has %v", seed, i, n.err)
			}
		}
	}
}

func TestWorldsThatDifferAtTheStartAreADesync(t *testing.T) {
	m := newMatch(t, 1, rough, rollback.Config{Players: 2})
	m.tolerate(isDesync)
	ecs.Spawn1(m.nodes[0].world, ship{})
	m.run(20)
	for _, n := range m.nodes {
		if n.err == nil || !strings.Contains(n.err.Error(), "before the first frame") {
			t.Fatalf("got %v", n.err)
		}
		must(t, n.Save(io.Discard))
	}
}

func TestASpectatorsDesyncIsItsOwn(t *testing.T) {
	m := newMatch(t, 1, rough, rollback.Config{Players: 2})
	spectator := m.addSpectator(1)
	spectator.toleratesIt = isDesync
	spectator.during = func(job *scheduler.Job) error {
		ecs.MutResource[tally](job).Shots[0] += int32(job.FrameNumber() / 9)
		return nil
	}
	m.run(80)
	desync, _ := errors.AsType[*rollback.DesyncError](spectator.err)
	spectator.off = true
	want := rollback.DesyncError{Player: 1, Frames: 10, Here: checksumOf(t, spectator.world), There: m.check(40).checksums[10]}
	expect(t, "the desync", *desync, want)
}

func TestAFailingSystemIsReportedAndTheMatchGoesOn(t *testing.T) {
	m, failure, told := newMatch(t, 1, rough, rollback.Config{Players: 2}), errors.New("no fuel"), 0
	for _, n := range m.nodes {
		n.during = func(job *scheduler.Job) error {
			if job.FrameNumber() == 5 {
				return failure
			}
			return nil
		}
	}
	m.tolerate(func(err error) bool {
		expectError(t, err, failure, "frame 5")
		told++
		return true
	})
	m.run(60)
	if verified := m.nodes[0].Stats().Verified; told < 2 || verified < 30 {
		t.Errorf("%d errors and %d verified frames", told, verified)
	}
}

// Keeping the last frame's inputs is how a game finds the moment at which a button is pressed.
func TestASystemMayKeepTheInputsForOneFrame(t *testing.T) {
	type previous []input
	m := newMatch(t, 1, rough, rollback.Config{Players: 2})
	for _, n := range m.nodes {
		uses := []ecs.Access{ecs.ReadResource[rollback.Inputs[input]](), ecs.WriteResource[previous](), ecs.WriteResource[tally]()}
		must(t, n.scheduler.Add(scheduler.System{Name: "presses", Uses: uses, Run: func(job *scheduler.Job) error {
			now, _ := ecs.GetResource[rollback.Inputs[input]](job)
			if before, ok := ecs.GetResource[previous](job); ok && before[0] != now[0] {
				ecs.MutResource[tally](job).Shots[0] += 100
			}
			ecs.SetResource(job, previous(now))
			return nil
		}}))
	}
	m.run(80)
	if counts, _ := ecs.GetResource[tally](m.nodes[0].world); counts.Shots[0] < 500 || m.nodes[0].Stats().Verified < 40 {
		t.Errorf("%+v and %+v", counts, m.nodes[0].Stats())
	}
}

// The last inputs of the player who leaves take several packets to pass on.
func TestLargeInputsTakeTurnsInPackets(t *testing.T) {
	network := lossy.New(1, rough)
	sessions := make([]*rollback.Session[[]byte], 3)
	for player := range sessions {
		w := ecs.NewWorld()
		s := scheduler.New(w, scheduler.Workers(1))
		defer s.Close()
		var err error
		sessions[player], err = rollback.NewSession[[]byte](w, s, rollback.Config{Players: 3, Local: player})
		must(t, err)
	}
	_, err := sessions[0].Advance(make([]byte, 1000))
	expectError(t, err, scheduler.ErrInvalid, "may take 1000")
	for tick := range 400 {
		switch tick {
		case 50:
			network.Cut(2, 0)
		case 100:
			sessions = sessions[:2]
			must(t, sessions[0].Drop(2))
		}
		for player, session := range sessions {
			for from, packet := range network.Receive(player) {
				must(t, session.Receive(from, packet))
			}
			_, err := session.Advance(bytes.Repeat([]byte{byte(tick)}, []int{998, 700, 5}[tick%3]))
			must(t, err)
			for _, to := range []int{(player + 1) % 3, (player + 2) % 3} {
				packet := session.Packet(to)
				expect(t, "whether a packet fits", len(packet) <= 1100, true)
				network.Send(player, to, packet)
			}
		}
		network.Tick()
	}
	if stats := sessions[0].Stats(); stats.Verified < 100 {
		t.Errorf("%+v", stats)
	}
}

func TestAMatchThatAPlayerHasLeftStartsAgainFromItsSave(t *testing.T) {
	g, two := newGame(t, 2), rollback.Config{Players: 2}
	session, err := rollback.NewSession[input](g.world, g.scheduler, two)
	must(t, err)
	must(t, session.Drop(1))
	for range 5 {
		_, err = session.Advance(input{Move: 1})
		must(t, err)
	}
	var file bytes.Buffer
	must(t, session.Save(&file))

	g = newGame(t, 2)
	g.world.Seal()
	must(t, g.world.Load(&file))
	session, err = rollback.NewSession[input](g.world, g.scheduler, two)
	must(t, err)
	_, err = session.Advance(input{})
	must(t, err)
	counts, _ := ecs.GetResource[tally](g.world)
	expect(t, "the frames", g.scheduler.FrameNumber(), 6)
	expect(t, "those without player 1", counts.Absent[1], 5)
}

func TestWrongArgumentsAreRefused(t *testing.T) {
	g := newGame(t, 2)
	for words, config := range map[string]rollback.Config{
		"Players is 1": {Players: 1}, "Players is 9": {Players: 9}, "Local is 2": {Players: 2, Local: 2}, "Local is -2": {Players: 2, Local: -2},
		"Delay is -1": {Players: 2, Delay: -1}, "Window is 129": {Players: 2, Window: 129}, "Delta is -1ns": {Players: 2, Delta: -1},
		"History is -1": {Players: 2, History: -1},
	} {
		_, err := rollback.NewSession[input](g.world, g.scheduler, config)
		expectError(t, err, scheduler.ErrInvalid, words)
	}
	two := rollback.Config{Players: 2}
	_, err := rollback.NewSession[input](nil, g.scheduler, two)
	expectError(t, err, scheduler.ErrInvalid, "nil")
	_, err = rollback.NewSession[input](ecs.NewWorld(), g.scheduler, two)
	expectError(t, err, scheduler.ErrInvalid, "not of this world")
	_, err = rollback.OpenReplay[input](g.world, new(scheduler.Scheduler), strings.NewReader(""))
	expectError(t, err, scheduler.ErrInvalid, "not of this world")
	menu := scheduler.New(g.world, scheduler.Local())
	defer menu.Close()
	_, err = rollback.NewSession[input](g.world, menu, two)
	expectError(t, err, scheduler.ErrInvalid, "it is Local")
	_, err = rollback.NewSession[struct{ Target *int }](g.world, g.scheduler, two)
	expectError(t, err, ecs.ErrOpaque, "Target")
	g.world.Seal()
	if _, err = rollback.NewSession[int8](g.world, g.scheduler, two); err == nil || !strings.Contains(err.Error(), "Seal") {
		t.Errorf("a sealed world: got %v", err)
	}

	session, err := rollback.NewSession[input](g.world, g.scheduler, two)
	must(t, err)
	for _, address := range []int{0, -1} {
		expectError(t, session.Drop(address), scheduler.ErrInvalid, "another player")
		expectError(t, session.Receive(address, nil), scheduler.ErrInvalid, "another player")
		expect(t, "the panic", strings.HasPrefix(panicOf(func() { session.Packet(address) }), "weft: invalid peer: Packet"), true)
	}
}

func TestASystemThatReadsInputsOfAnotherTypeIsToldTheRightOne(t *testing.T) {
	for _, reader := range []scheduler.System{{Uses: []ecs.Access{ecs.ReadResource[rollback.Inputs[ship]]()}}, {Exclusive: true}} {
		g := newGame(t, 2)
		session, err := rollback.NewSession[input](g.world, g.scheduler, rollback.Config{Players: 2})
		must(t, err)
		reader.Name, reader.Run = "aim", func(job *scheduler.Job) error {
			ecs.GetResource[rollback.Inputs[ship]](job)
			return nil
		}
		must(t, g.scheduler.Add(reader))
		_, err = session.Advance(input{})
		for _, words := range []string{`system "aim"`, "no rollback.Inputs[rollback_test.ship]", "read rollback.Inputs[rollback_test.input]", "session_test.go:"} {
			if !strings.Contains(fmt.Sprint(err), words) {
				t.Errorf("got %v, want an error with %q", err, words)
			}
		}
		_, found := ecs.GetResource[rollback.Inputs[ship]](g.world)
		expect(t, "whether they are found between frames", found, false)
	}
}

func TestCallsAtTheWrongTimeAreRefused(t *testing.T) {
	m := newMatch(t, 1, lossy.Faults{}, rollback.Config{Players: 2})
	n := m.nodes[0]
	var errs []error
	rollback.OnEffect(n.Session, func(rollback.Effect[burst]) { errs = append(errs, n.Correct()) })
	n.during = func(*scheduler.Job) error {
		_, err := n.Advance(input{})
		errs = append(errs, err, n.Drop(1), n.Receive(1, nil), n.Save(io.Discard), n.Record(io.Discard))
		return nil
	}
	_, err := n.Advance(input{Fire: true})
	must(t, err)
	expect(t, "the number of calls", len(errs), 6)
	for _, err := range errs {
		expectError(t, err, scheduler.ErrBusy, "")
	}
	late := panicOf(func() { rollback.OnEffect(n.Session, func(rollback.Effect[burst]) {}) })
	expect(t, "the panic", strings.Contains(late, "before the first Advance"), true)

	n.during = nil
	must(t, n.scheduler.Run(scheduler.Frame{}))
	_, err = n.Advance(input{})
	expectError(t, err, scheduler.ErrInvalid, "leave Run")

	m.nodes[1].scheduler.Close()
	ran, err := m.nodes[1].Advance(input{})
	expectError(t, err, scheduler.ErrClosed, "")
	expect(t, "whether a frame ran", ran, false)
}
