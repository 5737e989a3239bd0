package ecs_test

import (
	"bytes"
	"errors"
	"net/netip"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

type nest struct {
	Inner   []nest
	Address netip.Addr
}

func nested(depth int) nest {
	n := nest{Address: netip.IPv6Loopback()}
	for range depth {
		n = nest{Inner: []nest{n}}
	}
	return n
}

func TestAllCallsAgreeOnTheDeepestValue(t *testing.T) {
	for depth, want := range map[int]error{10_000: nil, 10_001: ecs.ErrOpaque} {
		w := ecs.NewWorld()
		e := ecs.Spawn1(w, nested(depth))
		var save bytes.Buffer
		_, sumErr := w.Checksum()
		_, diffErr := ecs.Diff(w, w)
		_, prefabErr := ecs.NewPrefab(w, e)
		for i, err := range []error{sumErr, diffErr, prefabErr, w.Snapshot(new(ecs.Snapshot)), w.Save(&save)} {
			if !errors.Is(err, want) {
				t.Errorf("call %d at depth %d: got %v, want %v", i, depth, err, want)
			}
		}
		if want == nil {
			must(t, w.Load(&save))
		}
		expect(t, "the bytes left in the save", save.Len(), 0)
	}
}

type unmarshalable struct{ p *int }

func (unmarshalable) MarshalBinary() ([]byte, error) { return nil, errors.ErrUnsupported }
func (*unmarshalable) UnmarshalBinary([]byte) error  { return nil }

type tenLevels[T any] [1][1][1][1][1][1][1][1][1][1]T

type fiftyLevels[T any] = tenLevels[tenLevels[tenLevels[tenLevels[tenLevels[T]]]]]

func TestSaveWritesNothingOfAWorldThatItCannotSave(t *testing.T) {
	for want, add := range map[string]func(*ecs.World){
		"more than 100 levels": func(w *ecs.World) { ecs.SetResource(w, fiftyLevels[fiftyLevels[int]]{}) },
		"MarshalBinary":        func(w *ecs.World) { ecs.SetResource(w, map[int]unmarshalable{1: {new(1)}}) },
	} {
		w := ecs.NewWorld()
		spawnNumbered[numA](w, 10_000)
		add(w)
		var save bytes.Buffer
		expectMessage(t, w.Save(&save), want)
		expect(t, "the size of the save", save.Len(), 0)
	}
}

func TestLoadNamesAllUnknownTypes(t *testing.T) {
	w := testWorld(t)
	e := ecs.Spawn2(w, numA{}, numB{})
	must(t, ecs.Relate(w, e, e, linkLoose{}))
	ecs.SetResource(w, numC{})
	var save bytes.Buffer
	must(t, w.Save(&save))
	fresh := ecs.NewWorld()
	must(t, ecs.Register[numB](fresh))
	err := fresh.Load(&save)
	expectError(t, err, ecs.ErrMismatch, `.numA"`, `.numC"`, `.linkLoose"`)
	if strings.Contains(err.Error(), "numB") || fresh.Len() != 0 {
		t.Errorf("got %v, and %d entities", err, fresh.Len())
	}
}

func TestLoadDoesNotAskForTransientTypes(t *testing.T) {
	type sound struct{ N int }
	w := ecs.NewWorld()
	must(t, errors.Join(ecs.Register[window](w, ecs.Transient()), ecs.Register[sound](w, ecs.Transient()),
		ecs.Register[linkLoose](w, ecs.Transient(), ecs.Relation())))
	heard, closed := ecs.NewEventReader[sound](w), ecs.NewRemovalReader[window](w)
	e := ecs.Spawn2(w, numA{4}, window{})
	w.Despawn(ecs.Spawn1(w, window{}))
	must(t, ecs.Relate(w, e, e, linkLoose{}))
	ecs.NewEventWriter[sound](w).Send(w, sound{})
	expect(t, "the events read", lengthOf(heard.Read(w))+lengthOf(closed.Read(w)), 2)
	var save bytes.Buffer
	must(t, w.Save(&save))

	server := ecs.NewWorld()
	must(t, errors.Join(ecs.Register[numA](server), server.Load(&save)))
	expect(t, "the component", valueOf[numA](server, e), 4)

	// The readers' cursors are in the save, and must not make them miss what happens from now on.
	must(t, errors.Join(ecs.Register[sound](server, ecs.Transient()), ecs.Register[window](server, ecs.Transient())))
	heard, closed = ecs.NewEventReader[sound](server), ecs.NewRemovalReader[window](server)
	ecs.NewEventWriter[sound](server).Send(server, sound{})
	server.Despawn(ecs.Spawn1(server, window{}))
	expect(t, "the events read", lengthOf(heard.Read(server))+lengthOf(closed.Read(server)), 2)
}
