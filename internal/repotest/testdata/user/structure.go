package main

import (
	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

//go:noinline
func add(w *ecs.World, e ecs.Entity) error { return ecs.Add(w, e, velocity{X: 1}) }

//go:noinline
func remove(w *ecs.World, e ecs.Entity) error { return ecs.Remove[velocity](w, e) }

//go:noinline
func mut(scope ecs.Scope, e ecs.Entity) { ecs.Mut[position](scope, e).X++ }

//go:noinline
func has(scope ecs.Scope, e ecs.Entity) bool { return ecs.Has[position](scope, e) }

//go:noinline
func setEnabled(scope ecs.Scope, e ecs.Entity) error { return ecs.SetEnabled[position](scope, e, true) }

//go:noinline
func enabled(scope ecs.Scope, e ecs.Entity) bool { return ecs.Enabled[position](scope, e) }

//go:noinline
func spawn1(w *ecs.World) ecs.Entity { return ecs.Spawn1(w, position{}) }

//go:noinline
func spawn2(w *ecs.World) ecs.Entity { return ecs.Spawn2(w, position{}, velocity{}) }

//go:noinline
func despawn(w *ecs.World, e ecs.Entity) bool { return w.Despawn(e) }

//go:noinline
func send(scope ecs.Scope, events *ecs.EventWriter[position]) { events.Send(scope, position{X: 1}) }

//go:noinline
func recordAdd(list *commands.List, e ecs.Entity) { commands.Add(list, e, velocity{X: 1}) }

//go:noinline
func recordRemove(list *commands.List, e ecs.Entity) { commands.Remove[velocity](list, e) }

//go:noinline
func recordSpawn2(list *commands.List) ecs.Entity {
	return commands.Spawn2(list, position{}, velocity{})
}

//go:noinline
func recordDespawn(list *commands.List, e ecs.Entity) { list.Despawn(e) }

type moving struct {
	position
	velocity
}

//go:noinline
func spawnBundle(w *ecs.World) ecs.Entity { return ecs.SpawnBundle(w, moving{}) }

//go:noinline
func addBundle(w *ecs.World, e ecs.Entity) error { return ecs.AddBundle(w, e, moving{}) }

//go:noinline
func removeBundle(w *ecs.World, e ecs.Entity) error { return ecs.RemoveBundle[moving](w, e) }

//go:noinline
func instantiateWith(w *ecs.World, p *ecs.Prefab) ecs.Entity {
	return ecs.InstantiateWith(w, p, moving{})
}

//go:noinline
func recordSpawnBundle(list *commands.List) ecs.Entity { return commands.SpawnBundle(list, moving{}) }

//go:noinline
func recordAddBundle(list *commands.List, e ecs.Entity) { commands.AddBundle(list, e, moving{}) }
