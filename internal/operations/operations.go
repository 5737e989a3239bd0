// Package operations defines the basic operations that Weft is timed on, in both stores and
// in plain Go. Package bench and "weft bench" run them.
package operations

import "github.com/weft-ecs/weft/ecs"

// Trial is one operation, set up for a number of entities. Only Run is timed.
// Prepare, which is never nil, must be called before each Run.
type Trial struct {
	Prepare, Run func()
	// Check returns a number that the last Run has determined, which is the same in every store.
	Check func() float64
}

// Operation is something that is done once to each of n entities.
type Operation struct {
	Name string
	// Store is "table", "sparse" or, for the baseline without Weft, "plain".
	Store string
	New   func(n int) Trial
}

// The components are 16 bytes each.
type (
	position struct{ X, Y float64 }
	velocity struct{ X, Y float64 }
	health   struct{ X, Y float64 }
)

// All returns each operation in the table store, the sparse store and plain Go, in that order.
func All() (all []Operation) {
	for _, o := range []struct {
		name  string
		weft  func(*fixture) Trial
		plain func(n int) Trial
	}{
		{"query-1", query1, plainQuery1},
		{"query-2", query2, plainQuery2},
		{"get", get, plainGet},
		{"lookup", lookup, plainGet},
		{"add", add, plainAdd},
		{"remove", remove, plainRemove},
		{"spawn", spawn, plainSpawn},
		{"despawn", despawn, plainDespawn},
		{"batch-spawn", batchSpawn, plainSpawn},
		{"batch-add-remove", batchAddRemove, plainAddRemove},
		{"batch-despawn", batchDespawn, plainDespawn},
		{"commands-add-remove", commandsAddRemove, plainAddRemove},
	} {
		all = append(all,
			Operation{o.name, "table", func(n int) Trial { return o.weft(newFixture(n)) }},
			Operation{o.name, "sparse", func(n int) Trial { return o.weft(newFixture(n, ecs.Sparse())) }},
			Operation{o.name, "plain", o.plain})
	}
	return all
}

func nothing() {}
