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
// The manual's page on types by name and level files has all keys, the form of each kind of value, and the limits.
package ecsjson
