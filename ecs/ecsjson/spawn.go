package ecsjson

import (
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/jsonvalue"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/stream"
	"github.com/weft-ecs/weft/internal/structure"
)

// Spawned is what a file has named.
type Spawned struct {
	// Entities has those of the file's entities that have an id, by that. Ids within prefabs belong to each instance, and are not here.
	Entities map[string]ecs.Entity
	// Prefabs has the file's prefabs by name, for [ecs.Instantiate]. No save holds them, but they stay good after a Load.
	Prefabs map[string]*ecs.Prefab
}

// Spawn reads a file to its end, adds its entities to a world in the order of the file, and sets its resources.
// Hooks fire when all of that stands. Making the prefabs uses up no entity id.
//
// The file is UTF-8, or UTF-16 with a byte order mark, and may have comments and trailing commas.
// An error in it gives the line and the path, and for an unknown name the nearest one. After any error the world is as it was.
//
// Spawn changes the world's structure, and cannot be called from a hook.
func Spawn(w *ecs.World, src io.Reader) (*Spawned, error) {
	if src == nil {
		panic(misuse.Mistake("ecsjson.Spawn was given a nil reader: pass a file or a buffer"))
	}
	world := structureOf(w)
	made, err := prepare(world, src)
	if err != nil {
		return nil, fmt.Errorf("weft: ecsjson.Spawn: %w", err)
	}
	for _, r := range made.resources {
		r.Type.Resource.Truncate(0)
		r.Type.Resource.Append(mem.Repeat(r.Value), 1)
	}
	world.SpawnDrafts(made.entities)
	return made.spawned, nil
}

func structureOf(w *ecs.World) *structure.World {
	if w == nil {
		panic(misuse.Mistake("the world is nil: make it with ecs.NewWorld"))
	}
	return &core.ScopeOf(w).World().World
}

// prepare does all that can fail. The world is frozen meanwhile, so that readers and unmarshalers cannot take the ids that it counts on.
func prepare(w *structure.World, src io.Reader) (*level, error) {
	defer w.Thaw(w.FreezeForDrafts("ecsjson.Spawn"))
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(src, unicode.BOMOverride(transform.Nop)), jsonvalue.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if kind := stream.Identify(text); kind != "" {
		return nil, fmt.Errorf("the file is not JSON: %s", kind)
	}
	root, err := jsonvalue.Parse(text)
	if err != nil {
		return nil, err
	}
	f, err := readFile(w, root)
	if err != nil {
		return nil, err
	}
	total, err := f.measure()
	if err != nil {
		return nil, err
	}
	return build(w, f, maxValueBytes-total.bytes)
}
