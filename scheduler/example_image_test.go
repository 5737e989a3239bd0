package scheduler_test

import (
	"bytes"
	"fmt"
	"image"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// An entity holds the name of its image, and a local component the image itself.
func Example_images() {
	images := map[string]*image.RGBA{"bud": image.NewRGBA(image.Rect(0, 0, 8, 8)), "rose": image.NewRGBA(image.Rect(0, 0, 16, 16))}
	w := ecs.NewWorld()
	view := scheduler.New(w, scheduler.Local())
	defer view.Close()

	type Sprite struct{ Name string }
	type Texture struct{ *image.RGBA }
	check(ecs.Register[Sprite](w, ecs.Tracked()))
	check(ecs.Register[Texture](w, ecs.Local()))

	changed := ecs.NewQuery1(w, ecs.Read[Sprite](), ecs.Changed[Sprite](), ecs.IncludeDisabled())
	check(view.Add(scheduler.System{Name: "dress", Stage: scheduler.PreUpdate, Uses: []ecs.Access{changed}, Run: func(job *scheduler.Job) error {
		changed.Each(job, func(e ecs.Entity, s *Sprite) { commands.Add(job.Commands(), e, Texture{images[s.Name]}) })
		return nil
	}}))

	show := func(what string, e ecs.Entity) {
		check(view.Run(scheduler.Frame{}))
		texture, _ := ecs.Get[Texture](w, e)
		fmt.Println(what, texture.Bounds().Dx())
	}
	plant := ecs.Spawn1(w, Sprite{"bud"})
	show("spawned", plant)
	prefab, err := ecs.NewPrefab(w, plant)
	check(err)
	instance := ecs.Instantiate(w, prefab)
	show("instance", instance)

	var undo ecs.Snapshot
	var file bytes.Buffer
	check(w.Snapshot(&undo))
	w.Despawn(instance)
	ecs.Mut[Sprite](w, plant).Name = "rose"
	show("changed", plant)
	check(w.Save(&file))
	check(w.Restore(&undo))
	show("change undone", plant)
	show("despawn undone", instance)
	check(w.Load(&file))
	show("loaded", plant)
	// Output:
	// spawned 8
	// instance 8
	// changed 16
	// change undone 8
	// despawn undone 8
	// loaded 16
}
