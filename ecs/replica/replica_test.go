package replica

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/lossy"
	"github.com/weft-ecs/weft/scheduler"
)

func spawnMany(w *ecs.World, n int) (all []ecs.Entity) {
	for i := range n {
		all = append(all, ecs.Spawn2(w, position{Y: float32(i)}, shield{}))
	}
	return all
}

func moveAll(w *ecs.World, all []ecs.Entity) {
	for _, e := range all {
		ecs.Mut[position](w, e).X++
	}
}

func TestAChangeTakesFewBytesAndAnIdleWorldAlmostNone(t *testing.T) {
	p := newPair(testSchema(), nil)
	all := spawnMany(p.world, 5000)
	p.sync(1)
	expect(t, "entities after one frame", p.copy.Len(), len(all))
	p.sync(1)
	for _, stride := range []int{1, 10, 100} {
		moved := 0
		for i := 0; i < len(all); i, moved = i+stride, moved+1 {
			moveAll(p.world, all[i:i+1])
		}
		if beyond := float64(p.sync(1))/float64(moved) - 8; beyond > 3.5 {
			t.Errorf("one in %d moves: each takes %.2f bytes beyond its value, with the headers", stride, beyond)
		}
	}
	p.sync(1)
	for _, e := range all {
		ecs.Mut[position](p.world, e) // This marks it, and changes nothing.
	}
	if bytes := p.sync(80); bytes > 160 {
		t.Errorf("80 idle frames take %d bytes", bytes)
	}
	expect(t, "the frame", p.client.Frame(), 86)
	frame, _ := p.client.FrameOf(p.local(all[1]))
	expect(t, "the frame of an entity that has moved once", frame, 3)
}

// counted marshals itself, which its pointer calls for. It counts that, and fails if it is negative.
type counted struct {
	N      int8
	Unsent *int
}

var (
	marshalled  int
	errNegative = errors.New("negative")
)

func (c counted) MarshalBinary() ([]byte, error) {
	if marshalled++; c.N < 0 {
		return nil, errNegative
	}
	return []byte{byte(c.N)}, nil
}

func (c *counted) UnmarshalBinary(data []byte) error {
	if len(data) != 1 || data[0] > 100 {
		return errNegative
	}
	c.N = int8(data[0])
	return nil
}

func TestAValueIsEncodedOnceAndOnlyIfItIsSeen(t *testing.T) {
	schema, view := NewSchema(), []ecs.Entity{}
	Component[counted](schema)
	p := newPair(schema, listOf(&view))
	seen, unseen := ecs.Spawn1(p.world, counted{}), ecs.Spawn1(p.world, counted{})
	view = append(view, seen)
	others := []*Peer{p.server.Connect(listOf(&view)), p.server.Connect(listOf(&view))}
	for frame := int8(1); frame < 4; frame++ {
		marshalled = 0
		ecs.Mut[counted](p.world, seen).N, ecs.Mut[counted](p.world, unseen).N = frame, frame
		p.sync(1)
		for _, peer := range others {
			for range peer.Packets(1200) {
				continue
			}
		}
		expect(t, "encodings", marshalled, 1)
		expect(t, "the value", onClient[counted](p, seen).N, frame)
	}
}

func TestAnEntityThatCannotBeEncodedWaitsAndHarmsNoOther(t *testing.T) {
	schema := testSchema()
	Component[counted](schema)
	p := newPair(schema, nil)
	bad, good, doomed := ecs.Spawn2(p.world, position{}, counted{}), ecs.Spawn1(p.world, position{}), ecs.Spawn1(p.world, position{})
	p.sync(2)
	ecs.Mut[counted](p.world, bad).N = -1
	moveAll(p.world, []ecs.Entity{bad, good})
	p.world.Despawn(doomed)
	late := ecs.Spawn2(p.world, position{X: 7}, counted{N: -1}) // It gets the slot of doomed.
	for range 3 {
		expectError(t, p.server.Update(), errNegative, "cannot replicate entity")
		for packet := range p.peer.Packets(p.size) {
			check(p.client.Receive(packet))
		}
		check(p.peer.Receive(p.client.Ack()))
	}
	expect(t, "the broken entity", onClient[position](p, bad), position{})
	expect(t, "the other", onClient[position](p, good), position{X: 1})
	expect(t, "entities", p.copy.Len(), 2)

	ecs.Mut[counted](p.world, bad).N, ecs.Mut[counted](p.world, late).N = 0, 0
	p.sync(1)
	expect(t, "the mended entity", onClient[position](p, bad), position{X: 1})
	expect(t, "the one that began broken", onClient[position](p, late), position{X: 7})
}

func TestAResourceThatCannotBeEncodedWaits(t *testing.T) {
	schema := NewSchema()
	Resource[counted](schema)
	p := newPair(schema, nil)
	p.sync(1)
	ecs.SetResource(p.world, counted{N: 1})
	p.packets() // They are lost.
	ecs.SetResource(p.world, counted{N: -1})
	expectError(t, p.server.Update(), errNegative, "the resource replica.counted")
	ecs.SetResource(p.world, counted{N: 1})
	p.sync(1)
	expect(t, "the resource", *ecs.MutResource[counted](p.copy), counted{N: 1})
}

func TestAViewMayChangeInAnyWay(t *testing.T) {
	var view []ecs.Entity
	p := newPair(testSchema(), listOf(&view))
	all, random := spawnMany(p.world, 300), rand.New(rand.NewPCG(5, 6))
	for range 300 {
		before, n := slices.Clone(view), random.IntN(1<<random.IntN(8))
		switch at := random.IntN(len(view) + 1); random.IntN(4) {
		case 0:
			view = slices.Insert(view, at, all[random.IntN(len(all)-n):][:n]...)
		case 1:
			view = slices.Delete(view, at, min(at+n, len(view)))
		case 2:
			slices.Reverse(view[at:min(at+n, len(view))])
		default:
			view = slices.Compact(slices.SortedFunc(slices.Values(view), ecs.Entity.Compare))
		}
		locals := map[ecs.Entity]ecs.Entity{}
		for _, e := range before {
			locals[e] = p.local(e)
		}
		p.sync(1)
		for _, e := range all {
			expect(t, "on the client", !p.local(e).IsZero(), slices.Contains(view, e))
			if earlier, stays := locals[e]; stays && slices.Contains(view, e) {
				expect(t, "an entity that stays", p.local(e), earlier)
			}
		}
	}
}

func TestAnEntityPastTheLimitIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes 200 MB")
	}
	p := newPair(testSchema(), nil)
	p.sync(1)
	ecs.Spawn1(p.world, cargo{make([]byte, maxEntity)})
	expectError(t, p.server.Update(), nil, "over 64 MiB")
}

func TestABudgetIsSpentByPriorityAndStarvesNothing(t *testing.T) {
	p := newPair(testSchema(), nil)
	all := spawnMany(p.world, 200)
	large := ecs.Spawn1(p.world, cargo{make([]byte, 3000)})
	p.sync(2)
	p.peer.SetBudget(300)
	p.peer.SetPriority(func(e ecs.Entity) int {
		if i := slices.Index(all, e); i >= 0 && i < 20 {
			return 4
		}
		return -5
	})
	updates := make([]int, len(all))
	for frame := range 300 {
		moveAll(p.world, all)
		ecs.SetResource(p.world, weather{Wind: frame})
		ecs.Mut[cargo](p.world, large).Bytes[0] = 1
		if bytes := p.sync(1); bytes > 300 || bytes < 250 {
			t.Fatalf("frame %d takes %d bytes of 300", frame, bytes)
		}
		for i, e := range all {
			if onClient[position](p, e).X == float32(frame+1) {
				updates[i]++
			}
		}
	}
	urgent, others := slices.Min(updates[:20]), slices.Min(updates[20:])
	if others < 20 || urgent < 3*others || urgent > 5*others {
		t.Errorf("each urgent entity was sent at least %d times, and each other %d", urgent, others)
	}
	expect(t, "the large entity", onClient[cargo](p, large).Bytes[0], 1)
	if w, _ := ecs.GetResource[weather](p.copy); w.Wind < 290 {
		t.Errorf("the resource is from frame %d", w.Wind)
	}
}

func TestALoopThatStopsEarlyStarvesNothing(t *testing.T) {
	p := newPair(testSchema(), nil)
	all := spawnMany(p.world, 100)
	for range 60 {
		moveAll(p.world, all)
		check(p.server.Update())
		for packet := range p.peer.Packets(100) {
			check(p.client.Receive(packet))
			check(p.peer.Receive(p.client.Ack()))
			break
		}
	}
	for _, e := range all {
		if x := onClient[position](p, e).X; x < 30 {
			t.Fatalf("%v is at frame %v of 60", e, x)
		}
	}
}

func TestALoopThatReceivesEndsAlsoIfNoPacketArrives(t *testing.T) {
	for _, schema := range []*Schema{testSchema(), NewSchema()} {
		p := newPair(testSchema(), nil)
		spawnMany(p.world, 100)
		deaf := must(NewClient(newTestWorld(), schema))
		check(p.server.Update())
		packets := 0
		for range p.peer.Packets(100) {
			check(p.peer.Receive(deaf.Ack()))
			if packets++; packets == 1000 {
				t.Fatal("the loop does not end")
			}
		}
		p.sync(2)
		expect(t, "the entities of a client that listens", p.copy.Len(), 100)
	}
}

func TestALargeEntityThatAlwaysChangesArrivesWhole(t *testing.T) {
	p := newPair(testSchema(), nil)
	e := ecs.Spawn2(p.world, position{}, cargo{})
	net := lossy.New(1, lossy.Faults{Loss: 0.3, Repeat: 0.1, Delay: 1, Jitter: 3})
	states := map[float32]bool{}
	for frame := range 200 {
		check(ecs.Add(p.world, e, position{X: float32(frame)}))
		check(ecs.Add(p.world, e, cargo{bytes.Repeat([]byte{byte(frame)}, 50_000)}))
		p.size = 300 + frame%3*400
		for _, packet := range p.packets() {
			net.Send(0, 1, packet)
		}
		for _, packet := range net.Receive(1) {
			check(p.client.Receive(packet))
		}
		if x := onClient[position](p, e).X; !p.local(e).IsZero() {
			states[x] = true
			expect(t, "bytes of the position's frame", bytes.Count(onClient[cargo](p, e).Bytes, []byte{byte(x)}), 50_000)
		}
		net.Send(1, 0, p.client.Ack())
		for _, ack := range net.Receive(0) {
			check(p.peer.Receive(ack))
		}
		net.Tick()
	}
	if len(states) < 3 {
		t.Errorf("the client has seen %d states", len(states))
	}
}

func TestAFramesPacketsApplyInAnyOrder(t *testing.T) {
	var view []ecs.Entity
	p := newPair(testSchema(), listOf(&view))
	all := spawnMany(p.world, 600)
	p.size = 64
	for frame := range 3 {
		view = all[frame*200:][:200-frame*50]
		packets := p.packets()
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(packets), func(i, j int) { packets[i], packets[j] = packets[j], packets[i] })
		p.deliver(packets)
		expect(t, "entities", p.copy.Len(), len(view))
		expect(t, "the last", onClient[position](p, view[len(view)-1]).Y, float32(frame*150+199))
		check(p.peer.Receive(p.client.Ack()))
	}
}

func TestASlowLinkCarriesEachChangeOnce(t *testing.T) {
	p := newPair(testSchema(), nil)
	all := spawnMany(p.world, 300)
	net := lossy.New(1, lossy.Faults{Delay: 40})
	run := func(frames int) (bytes int) {
		for range frames {
			for _, packet := range p.packets() {
				net.Send(0, 1, packet)
				bytes += len(packet)
			}
			for _, packet := range net.Receive(1) {
				check(p.client.Receive(packet))
			}
			net.Send(1, 0, p.client.Ack())
			for _, ack := range net.Receive(0) {
				check(p.peer.Receive(ack))
			}
			net.Tick()
		}
		return bytes
	}
	run(200)
	moveAll(p.world, all)
	if bytes := run(200); bytes > 300*10+200*14 {
		t.Errorf("one change of 300 entities takes %d bytes", bytes)
	}
	expect(t, "the position", onClient[position](p, all[299]), position{1, 299})
}

func TestALatePacketDoesNotBringBackAnOlderState(t *testing.T) {
	var view []ecs.Entity
	p := newPair(testSchema(), listOf(&view))
	all := spawnMany(p.world, 2)
	p.sync(1)
	view = all[:1]
	late := p.packets()
	view = nil
	p.packets()
	view = all[1:] // It takes the first slot.
	p.packets()
	moveAll(p.world, all)
	view = all
	p.deliver(p.packets())
	expect(t, "the position", onClient[position](p, all[0]).X, 1)
	view = all[1:]
	p.deliver(p.packets())
	p.deliver(late)
	expect(t, "the entity that has left", p.local(all[0]), ecs.Entity{})
}

// A new host loads a save, and its world counts its versions from 1 again.
func TestAClientFollowsANewServerAndNoLatePacketOfAnOldOne(t *testing.T) {
	p := newPair(testSchema(), nil)
	all := spawnMany(p.world, 3)
	var save bytes.Buffer
	check(p.world.Save(&save))
	own := ecs.Spawn1(p.copy, position{X: -1})
	ecs.SetResource(p.world, weather{Wind: 1})
	p.sync(3)
	var late [][]byte
	for host := range 3 {
		moveAll(p.world, all)
		late = append(late, p.packets()...)
		check(p.peer.Receive(p.client.Ack()))
		late = append(late, p.packets()...)

		p.world = newTestWorld()
		p.server = must(NewServer(p.world, testSchema()))
		p.peer = p.server.Connect(nil)
		check(p.world.Load(bytes.NewReader(save.Bytes())))
		ecs.Mut[position](p.world, all[0]).Y = float32(100 + host)
		if host == 1 {
			continue // The client never hears of this one in time.
		}
		p.sync(2)
		p.deliver(late)
		expect(t, "the position", onClient[position](p, all[0]), position{Y: float32(100 + host)})
		expect(t, "entities", p.copy.Len(), 4)
		expect(t, "the frame", p.client.Frame(), 2)
		expect(t, "the old resource", ecs.MutResource[weather](p.copy), nil)
	}
	expect(t, "the client's own entity", p.copy.Alive(own), true)
}

func TestAClientMovesToTheWorldThatItAnswersWhileTheOldOneStillSends(t *testing.T) {
	old, p := newPair(testSchema(), nil), newPair(testSchema(), nil)
	left := spawnMany(old.world, 3)
	old.sync(3)
	arrived := ecs.Spawn1(p.world, position{Y: 7})
	p.client, p.copy = old.client, old.copy
	for frame := range 20 {
		moveAll(old.world, left)
		p.sync(1)
		p.deliver(old.packets())
		if frame >= 3 {
			expect(t, "entities", p.copy.Len(), 1)
			expect(t, "the position", onClient[position](p, arrived), position{Y: 7})
		}
	}
}

func TestALoadSendsOnlyWhatDiffers(t *testing.T) {
	p := newPair(testSchema(), nil)
	all := spawnMany(p.world, 500)
	var save bytes.Buffer
	check(p.world.Save(&save))
	moveAll(p.world, all[:1])
	p.sync(2)
	local := p.local(all[0])
	check(p.world.Load(&save))
	if bytes := p.sync(1); bytes > 30 {
		t.Errorf("it takes %d bytes", bytes)
	}
	expect(t, "the entity", p.local(all[0]), local)
	expect(t, "its position", onClient[position](p, all[0]), position{})
}

func TestTheWorldMayChangeBetweenUpdateAndPackets(t *testing.T) {
	var view []ecs.Entity
	p := newPair(testSchema(), listOf(&view))
	old := ecs.Spawn1(p.world, position{X: 1})
	other := p.server.Connect(slices.Values([]ecs.Entity{old}))
	check(p.server.Update())
	for range other.Packets(p.size) {
		continue
	}
	p.world.Despawn(old)
	view = []ecs.Entity{ecs.Spawn1(p.world, position{X: 2}), ecs.Spawn1(p.world, position{X: 3})} // The first has the index of old.
	for packet := range p.peer.Packets(p.size) {
		check(p.client.Receive(packet))
	}
	moveAll(p.world, view)
	p.sync(1)
	expect(t, "the first", onClient[position](p, view[0]).X, 3)
	expect(t, "the second", onClient[position](p, view[1]).X, 4)
}

func TestHooksOnTheClientSeeOnlyWhatComesAndGoes(t *testing.T) {
	var view []ecs.Entity
	p := newPair(testSchema(), listOf(&view))
	all := spawnMany(p.world, 4)
	for _, target := range all[1:] {
		check(ecs.Relate(p.world, all[0], target, heldBy{}))
	}
	check(ecs.SetParent(p.world, all[0], all[1]))
	var related, unrelated int
	var left []ecs.Entity
	ecs.OnRelate(p.copy, func(_, _ ecs.Entity, _ *heldBy) { related++ })
	ecs.OnUnrelate(p.copy, func(_, _ ecs.Entity, _ *heldBy) { unrelated++ })
	ecs.OnRemove(p.copy, func(e ecs.Entity, _ *position) {
		onServer, _ := p.client.OnServer(e)
		left = append(left, onServer)
	})
	view = []ecs.Entity{all[0], all[2], all[3]}
	p.sync(1)
	view = all
	p.sync(1)
	expect(t, "the first target", ecs.TargetAt[heldBy](p.copy, p.local(all[0]), 0), p.local(all[1]))
	expect(t, "hooks", [2]int{related, unrelated}, [2]int{3, 0})

	sprite := p.copy.Spawn()
	check(ecs.SetParent(p.copy, sprite, p.local(all[1])))
	view = []ecs.Entity{all[0], all[2], all[3]}
	p.sync(1)
	expect(t, "only the parent has left", slices.Equal(left, all[1:2]), true)
	expect(t, "the client's own child", p.copy.Alive(sprite), false)
}

func TestAnEntityThatTheClientDespawnsComesBackWhenItChanges(t *testing.T) {
	p := newPair(testSchema(), nil)
	e := ecs.Spawn2(p.world, position{}, shield{Up: true})
	hunter := ecs.Spawn1(p.world, aim{At: e})
	p.sync(1)
	p.copy.Despawn(p.local(e))
	expect(t, "the entity", p.local(e), ecs.Entity{})
	moveAll(p.world, []ecs.Entity{e})
	p.sync(1)
	expect(t, "what has not changed", onClient[shield](p, e).Up, true)
	expect(t, "a reference to it", onClient[aim](p, hunter).At, p.local(e))
}

func TestADisabledComponentIsAbsentWhereItHasNoFlag(t *testing.T) {
	for _, registered := range []bool{false, true} {
		p := newPair(testSchema(), nil)
		if p.copy = ecs.NewWorld(); registered {
			check(ecs.Register[shield](p.copy))
		}
		p.client = must(NewClient(p.copy, testSchema()))
		e := ecs.Spawn1(p.world, shield{Up: true})
		for _, on := range []bool{false, true, false} {
			check(ecs.SetEnabled[shield](p.world, e, on))
			p.sync(1)
			expect(t, "enabled", ecs.Enabled[shield](p.copy, p.local(e)), on)
			expect(t, "present", ecs.Has[shield](p.copy, p.local(e)), on || !registered)
		}
	}
}

func TestEntitiesAreTranslatedInMapsAndSharedValues(t *testing.T) {
	type threat map[ecs.Entity]int
	schema, view := NewSchema(), []ecs.Entity{}
	Component[threat](schema)
	Component[ecs.Shared[likes]](schema)
	p := newPair(schema, listOf(&view))
	p.copy.Spawn()
	a, b := p.world.Spawn(), p.world.Spawn()
	e := ecs.Spawn2(p.world, threat{a: 1, b: 2}, ecs.Share(likes{b}))
	view = []ecs.Entity{e}
	p.sync(1)
	expect(t, "the shared value", onClient[ecs.Shared[likes]](p, e), ecs.Share(likes{}))
	view = []ecs.Entity{e, a, b}
	p.sync(1)
	expect(t, "the threats", [2]int{onClient[threat](p, e)[p.local(a)], onClient[threat](p, e)[p.local(b)]}, [2]int{1, 2})
	expect(t, "the shared value", onClient[ecs.Shared[likes]](p, e), ecs.Share(likes{p.local(b)}))
}

// This is how a host of many worlds keeps a server: in a local resource, used after each frame.
func TestServingLeavesNoTraceInASealedWorld(t *testing.T) {
	type hosting struct{ peer *Peer }
	run := func(serve bool) uint64 {
		p := newPair(testSchema(), nil)
		check(ecs.Register[hosting](p.world, ecs.Local()))
		ecs.SetResource(p.world, hosting{p.peer})
		s := scheduler.New(p.world, scheduler.Workers(1))
		defer s.Close()
		movers := ecs.NewQuery1(p.world, ecs.Write[position]())
		check(s.Add(scheduler.System{Name: "move", Split: movers, Run: func(job *scheduler.Job) error {
			movers.Each(job, func(_ ecs.Entity, at *position) { at.X++ })
			return nil
		}}))
		all := spawnMany(p.world, 10)
		p.world.Seal()
		p.copy.Seal()
		for frame := range 5 {
			check(s.Run(scheduler.Frame{}))
			check(ecs.SetParent(p.world, all[frame+1], all[frame]))
			if serve {
				p.sync(1)
				expect(t, "the position", onClient[position](p, all[9]).X, float32(frame+1))
				expect(t, "the parent", ecs.Parent(p.copy, p.local(all[frame+1])), p.local(all[frame]))
			}
		}
		return must(p.world.Checksum())
	}
	expect(t, "the checksum", run(true), run(false))
}
