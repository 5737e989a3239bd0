package operations

import "testing"

func TestEveryStoreDoesTheWorkOfTheBaseline(t *testing.T) {
	const n = 3000
	want := map[string]float64{
		"query-1": 2 * n, "query-2": 6 * n, "get": n, "lookup": n, "add": n, "spawn": n, "batch-spawn": n,
	}
	for _, o := range All() {
		trial := o.New(n)
		for range 2 {
			trial.Prepare()
			trial.Run()
		}
		if got := trial.Check(); got != want[o.Name] {
			t.Errorf("%s in the %s store gives %v, want %v", o.Name, o.Store, got, want[o.Name])
		}
	}
}
