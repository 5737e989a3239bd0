// Package prefab copies families of entities. It checks nothing and fires no hook: package structure does both.
//
//   - copier.go: the parts of a world that copying needs, and its working memory.
//   - prefab.go: a family outside the world, and capturing one.
//   - build.go, link_order.go: making a copy, and giving its links the order of the original's.
//   - draft.go: entities as a file describes them.
package prefab
