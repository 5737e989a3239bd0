package replica

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

type (
	position struct{ X, Y float32 }
	marker   struct{}
	shield   struct{ Up bool }
	secret   struct{ Text string }
	cargo    struct{ Bytes []byte }
	aim      struct {
		At     ecs.Entity
		Others []ecs.Entity
	}
	likes   struct{ Because ecs.Entity }
	heldBy  struct{}
	weather struct {
		Wind  int
		Focus ecs.Entity
		Notes string
	}
	private struct{ N int }
)

func testSchema() *Schema {
	schema := NewSchema()
	Component[position](schema)
	Component[marker](schema)
	Component[shield](schema)
	Component[secret](schema, OwnerOnly())
	Component[cargo](schema)
	Component[aim](schema)
	Relation[likes](schema)
	Relation[heldBy](schema)
	Resource[weather](schema)
	return schema
}

func newTestWorld() *ecs.World {
	w := ecs.NewWorld()
	check(ecs.Register[marker](w, ecs.Tracked(), ecs.Sparse()))
	check(ecs.Register[shield](w, ecs.Tracked(), ecs.Toggled()))
	check(ecs.Register[heldBy](w, ecs.Tracked(), ecs.DespawnWithTarget()))
	check(ecs.Register[private](w))
	return w
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

// listOf returns a view that follows a slice.
func listOf(es *[]ecs.Entity) iter.Seq[ecs.Entity] {
	return func(yield func(ecs.Entity) bool) { slices.Values(*es)(yield) }
}

// A pair is a server and one client.
type pair struct {
	world, copy *ecs.World
	server      *Server
	peer        *Peer
	client      *Client
	size        int
}

func newPair(schema *Schema, view iter.Seq[ecs.Entity]) *pair {
	p := &pair{world: newTestWorld(), copy: newTestWorld(), size: 1200}
	p.server, p.client = must(NewServer(p.world, schema)), must(NewClient(p.copy, schema))
	p.peer = p.server.Connect(view)
	return p
}

// packets ends a frame, and returns its packets without delivering them.
func (p *pair) packets() (all [][]byte) {
	check(p.server.Update())
	for packet := range p.peer.Packets(p.size) {
		all = append(all, slices.Clone(packet))
	}
	return all
}

func (p *pair) deliver(packets [][]byte) (bytes int) {
	for _, packet := range packets {
		check(p.client.Receive(packet))
		bytes += len(packet)
	}
	return bytes
}

// sync runs some frames over a perfect network, and returns the bytes that the server has sent.
func (p *pair) sync(frames int) (bytes int) {
	for range frames {
		bytes += p.deliver(p.packets())
		check(p.peer.Receive(p.client.Ack()))
	}
	return bytes
}

func (p *pair) local(e ecs.Entity) ecs.Entity {
	local, _ := p.client.Entity(e)
	return local
}

// onClient returns the client's T of one of the server's entities, or zero.
func onClient[T any](p *pair, e ecs.Entity) T {
	v, _ := ecs.Get[T](p.copy, p.local(e))
	return v
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func expectError(t *testing.T, err, kind error, words string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) || !strings.Contains(err.Error(), words) {
		t.Fatalf("got the error %v, want %v with %q", err, kind, words)
	}
}

func expectMistake(t *testing.T, words string, call func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if got := fmt.Sprint(recover()); !strings.Contains(got, words) || !strings.Contains(got, "_test.go") {
			t.Errorf("got the panic %q, want %q and the call site", got, words)
		}
	}()
	call()
}
