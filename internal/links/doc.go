// Package links keeps the links between the entities of a store: one hierarchy, and any number of relations.
// Their lists live in sparse components, so no link makes or moves a row of an archetype.
//
//   - hierarchy.go: parents and their ordered children.
//   - relation.go, relation_index.go: links with values, found by their two entities or listed by either.
//   - relation_ranks.go: an entity's number of links, and its k-th.
//   - loop.go: loops that see a list as it was at their start.
//   - validate.go: checks of lists that come from outside.
//
// The package fires no hook and checks no right. Its callers pass only live entities to the calls that change links.
package links
