package commands

import "github.com/weft-ecs/weft/ecs"

// This passes on the bodies that recording needs inlined in the user's package, as ecs/inlining.go explains.
func inlineHotPaths(list *List, e ecs.Entity) { //nolint:unused // see above
	Add(list, Spawn1(list, 0), 0)
	Remove[int](list, e)
	AddBundle(list, SpawnBundle(list, struct{}{}), struct{}{})
	RemoveBundle[struct{}](list, InstantiateWith(list, nil, struct{}{}))
}
