package record_test

import (
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/systems/record"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRecorder(t testing.TB, w *ecs.World, table record.Table, config record.Config) *record.Recorder {
	t.Helper()
	r, err := record.New(w, table, config)
	must(t, err)
	return r
}

// recordOnce returns the CSV of a world's frame 0.
func recordOnce(t *testing.T, w *ecs.World, config record.Config) string {
	t.Helper()
	var out strings.Builder
	table := record.CSV(&out)
	must(t, newRecorder(t, w, table, config).Record(0))
	must(t, table.Close())
	return out.String()
}

func resources(all ...ecs.Access) record.Config { return record.Config{Resources: all} }

func wantLines(t *testing.T, got string, lines ...string) {
	t.Helper()
	if want := strings.Join(lines, "\n") + "\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func panicOf(f func()) (err error) {
	defer func() { err, _ = recover().(error) }()
	f()
	return nil
}
