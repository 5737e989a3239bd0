// Package ecsjson reads and writes entities, prefabs and resources as JSON that people edit.
//
//	{
//	  "prefabs": {"tank": {"components": {"Health": {"Points": 10, "Most": 10}}}},
//	  "entities": [
//	    {"id": "boss", "prefab": "tank", "components": {"Health": {"Points": 7}}},
//	    {"components": {"Target": {"Entity": "boss"}}, "links": [{"relation": "DockedAt", "target": "boss"}]}
//	  ],
//	  "resources": {"Weather": {"Wind": 3}}
//	}
//
// The world must know each type first: from [ecs.Register] or [ecs.Define], or from a query or a system that names it.
// A file is no save: it holds no ids, events or cursors. For those, see [ecs.World.Save].
//
// The manual's page docs/games.md has all keys and the form of each kind of value, and docs/limits.md the limits.
//
// # Files
//
//   - spawn.go: the steps of reading. file.go and types.go check keys and names, and limits.go measures the result.
//   - family.go places entities and their ids, and build.go reads their values, each prefab's under its instance's.
//   - write.go: the other direction. outline.go orders the entities and gives ids, resources.go chooses the resources,
//     and printer.go lays the text out.
package ecsjson
