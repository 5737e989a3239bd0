// Package systems holds the systems that most simulations need.
//
// Each function returns a [scheduler.System] that declares its own access and works without the
// others. Change its Name, Stage or ordering as you like, and add it to a scheduler of the same
// world. Where a function takes filters, they narrow the entities that the system works on.
//
// All state lives in the world, so snapshots and saves hold it, and no result depends on the
// number of workers or on [scheduler.AutoGrain]. Frames in steady state allocate nothing.
//
// # From task to function
//
//   - Move things: [Accelerate2] and [Move2], or [Accelerate3] and [Move3].
//   - Despawn after a while: [Lifetime], [Expire].
//   - Do something later, or again and again: [Timer], [Countdown], [Alarm].
//   - Carry children along with their parents: [Propagate], [Transform2], [Transform3], [Global], [Place2], [Place3].
//   - Find what is near: [BuildGrid], [Grid.Within], [Grid.Nearest].
//   - Learn what touches: [Collider], [DetectOverlaps], [Overlap].
//   - Search in 3D, in a space that wraps around, or in cells: package [github.com/weft-ecs/weft/systems/space].
//   - Settle who gets what several want: [Contest].
//   - Give one entity a behavior: [Script], [Behavior], [RunScripts].
//   - Use vector instructions on your own components: package [github.com/weft-ecs/weft/systems/vector].
package systems
