package persist

import (
	"reflect"
	"testing"
)

// Goroutines may compare their worlds with one reference at once.
func TestDiffDoesNotWriteToTheCounters(t *testing.T) {
	w := newWorld()
	*w.Counters.Claim("frame", true) = 1
	before := w.Counters
	if d, err := Diff(w, newWorld()); err != nil || d == nil || d.Name != "frame" {
		t.Errorf("Diff returns %v, %v", d, err)
	}
	if !reflect.DeepEqual(before, w.Counters) {
		t.Error("the counters have been written")
	}
}
