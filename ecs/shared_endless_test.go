package ecs_test

import (
	"io"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

func TestASharedTypeThatHoldsItselfIsHashedButNotSaved(t *testing.T) {
	type node struct {
		Next  ecs.Shared[node]
		Value int
	}
	w := ecs.NewWorld()
	ecs.SetResource(w, node{Value: 1})
	ecs.Spawn1(w, node{Value: 2})
	if err := w.Snapshot(new(ecs.Snapshot)); err != nil {
		t.Error(err)
	}
	before, err := w.Checksum()
	if err != nil {
		t.Fatal(err)
	}
	ecs.SetResource(w, node{Next: ecs.Share(node{Value: 3}), Value: 1})
	if after, err := w.Checksum(); err != nil || after == before {
		t.Errorf("a longer list has the checksum %x, as before, or the error %v", after, err)
	}
	other := ecs.NewWorld()
	ecs.SetResource(other, node{Value: 1})
	if difference, err := ecs.Diff(w, other); difference == nil {
		t.Errorf("Diff finds nothing: %v", err)
	}
	if err := w.Save(io.Discard); err == nil || !strings.Contains(err.Error(), "without end") {
		t.Errorf("Save returns %v", err)
	}
}
