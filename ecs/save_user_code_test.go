package ecs_test

import (
	"bytes"
	"errors"
	"io"
	"runtime"
	"strconv"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// intrusion, if set, is what a trap's user code does once it has been called so many times.
var intrusion struct {
	after int
	do    func()
}

func intrude() {
	intrusion.after--
	if do := intrusion.do; do != nil && intrusion.after < 0 {
		intrusion.do = nil
		do()
	}
}

type (
	marshalled struct{ p *byte }
	cloned     struct{ inner marshalled }
	trapReader struct{ io.Reader }
	trapWriter struct{}
)

func (m marshalled) MarshalBinary() ([]byte, error) {
	intrude()
	return []byte{*m.p}, nil
}

func (m *marshalled) UnmarshalBinary(data []byte) error {
	intrude()
	m.p = new(data[0])
	return nil
}

func (r trapReader) Read(p []byte) (int, error) {
	intrude()
	return r.Reader.Read(p)
}

func (trapWriter) Write(p []byte) (int, error) {
	intrude()
	return len(p), nil
}

// A trap is a world with user code in each place where copying and saving can call some, with a twin that is left alone.
type trap struct {
	w, twin  *ecs.World
	snapshot ecs.Snapshot
	save     []byte
}

func trappedWorld(t *testing.T) *ecs.World {
	w := ecs.NewWorld()
	must(t, ecs.Register[cloned](w, ecs.CloneWith(func(c cloned) cloned {
		intrude()
		return cloned{marshalled{new(*c.inner.p)}}
	})))
	for i := range byte(2) {
		ecs.Spawn3(w, marshalled{new(i)}, cloned{marshalled{new(i)}}, numA{int(i)})
	}
	ecs.SetResource(w, map[int]marshalled{1: {new(byte(9))}})
	return w
}

func newTrap(t *testing.T) *trap {
	tr := &trap{w: trappedWorld(t), twin: trappedWorld(t)}
	old := trappedWorld(t)
	must(t, ecs.Register[numC](old, ecs.Name("old")))
	ecs.Spawn1(old, numC{})
	ecs.Migrate(tr.w, "old", func(old numC) (numB, error) {
		intrude()
		return numB(old), nil
	})
	var save bytes.Buffer
	must(t, errors.Join(old.Save(&save), tr.w.Snapshot(&tr.snapshot)))
	tr.save = save.Bytes()
	for _, w := range []*ecs.World{tr.w, tr.twin} {
		ecs.Spawn1(w, numA{5})
	}
	return tr
}

var trappedCalls = map[string]func(*trap) error{
	"Snapshot": func(tr *trap) error { return tr.w.Snapshot(&tr.snapshot) },
	"Restore":  func(tr *trap) error { return tr.w.Restore(&tr.snapshot) },
	"Save":     func(tr *trap) error { return tr.w.Save(trapWriter{}) },
	"Load":     func(tr *trap) error { return tr.w.Load(trapReader{bytes.NewReader(tr.save)}) },
	"Checksum": func(tr *trap) error { _, err := tr.w.Checksum(); return err },
	"Diff":     func(tr *trap) error { _, err := ecs.Diff(tr.twin, tr.w); return err },
}

// atEachIntrusion makes each call once for every time that it runs user code, which then does something else too.
// It passes on whether the call returned.
func atEachIntrusion(t *testing.T, do func(*testing.T, *trap), verify func(t *testing.T, tr *trap, name string, returned bool)) {
	for name, call := range trappedCalls {
		t.Run(name, func(t *testing.T) {
			for after := 0; ; after++ {
				tr, returned, done := newTrap(t), false, make(chan struct{})
				intrusion.after, intrusion.do = after, func() { do(t, tr) }
				go func() {
					defer close(done)
					panicOf(func() { returned = call(tr) == nil })
				}()
				<-done
				if intrusion.do != nil {
					intrusion.do = nil
					expect(t, "whether user code ran", after > 0, true)
					return
				}
				verify(t, tr, name, returned)
			}
		})
	}
}

func expectUnharmed(t *testing.T, tr *trap, name string, returned bool) {
	expect(t, "whether the call returned", returned, false)
	expectSameState(t, tr.w, tr.twin)
	if name == "Snapshot" {
		expectError(t, tr.w.Restore(&tr.snapshot), ecs.ErrEmptySnapshot)
	}
	expect(t, "the next entity", tr.w.Spawn(), tr.twin.Spawn())
	var save bytes.Buffer
	must(t, errors.Join(tr.w.Snapshot(&tr.snapshot), tr.w.Restore(&tr.snapshot), tr.w.Save(&save), tr.w.Load(&save)))
	expectSameState(t, tr.w, tr.twin)
}

func TestUserCodeThatPanicsLeavesTheWorldAsItWas(t *testing.T) {
	atEachIntrusion(t, func(*testing.T, *trap) { panic("in user code") }, expectUnharmed)
}

func TestUserCodeThatExitsLeavesTheWorldAsItWas(t *testing.T) {
	atEachIntrusion(t, func(*testing.T, *trap) { runtime.Goexit() }, expectUnharmed)
}

func TestUserCodeCannotChangeTheStructureMeanwhile(t *testing.T) {
	atEachIntrusion(t, func(_ *testing.T, tr *trap) {
		tr.w.Recover()
		tr.w.Despawn(sampleEntity(0))
	}, expectUnharmed)

	tr := newTrap(t)
	intrusion.after, intrusion.do = 0, tr.w.Shrink
	expectMessage(t, panicOf(func() { _ = tr.w.Save(trapWriter{}) }), "Shrink", "while Save runs")
}

func TestUserCodeMayReadTheWorldButNotReplaceIt(t *testing.T) {
	atEachIntrusion(t, func(t *testing.T, tr *trap) {
		if valueOf[numA](tr.w, sampleEntity(1)) != 1 || ecs.NewQuery1(tr.w, ecs.Read[numA]()).Count(tr.w) != 3 {
			t.Error("the world cannot be read")
		}
		_, _ = tr.w.Checksum() // Inside a checksum this is an error, and elsewhere it must do no harm.
		idle := scheduler.System{Name: "idle", Run: func(*scheduler.Job) error { return nil }}
		for i, err := range []error{
			tr.w.Snapshot(new(ecs.Snapshot)), tr.w.Restore(&tr.snapshot), tr.w.Save(io.Discard), tr.w.Load(bytes.NewReader(tr.save)),
			scheduler.RunOnce(tr.w, idle, scheduler.Frame{}),
		} {
			if err == nil {
				t.Errorf("call %d was accepted", i)
			}
		}
	}, func(t *testing.T, tr *trap, name string, returned bool) {
		expect(t, "whether the call returned", returned, true)
		undisturbed := newTrap(t)
		must(t, trappedCalls[name](undisturbed))
		expectSameState(t, tr.w, undisturbed.w)
	})
}

func TestUserCodeMayBeTheFirstToUseAType(t *testing.T) {
	copies := map[string]func(from, to *ecs.World) error{
		"Snapshot": func(from, to *ecs.World) error {
			var s ecs.Snapshot
			return errors.Join(from.Snapshot(&s), to.Restore(&s))
		},
		"Save": func(from, to *ecs.World) error {
			var save bytes.Buffer
			return errors.Join(from.Save(&save), to.Load(&save))
		},
		"Checksum": func(from, _ *ecs.World) error {
			first, err := from.Checksum()
			if second, _ := from.Checksum(); first != second {
				return errors.New("the checksums differ")
			}
			return err
		},
	}
	// The world's lists of types have room for another at some of these lengths.
	for others := range 5 {
		for name, transfer := range copies {
			from, to := ecs.NewWorld(), ecs.NewWorld()
			for _, w := range []*ecs.World{to, from} {
				ecs.SetResource(w, marshalled{new(byte(1))})
				for i := range others {
					must(t, define(t, w, "~"+strconv.Itoa(i), intType).SetResource(w, i))
				}
			}
			intrusion.after, intrusion.do = 0, func() { define(t, from, "a", intType) }
			if err := transfer(from, to); err != nil {
				t.Fatalf("%s with %d other types: %v", name, others, err)
			}
			expect(t, "whether user code ran", intrusion.do == nil, true)
			expectSameState(t, from, to)
		}
	}
}
