//go:build !js

package inspector

import (
	"context"
	"errors"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/scenes"
	"github.com/weft-ecs/weft/scheduler"
)

func testFinding(t *testing.T, window context.Context) {
	b := open(window, newBattle(t))
	for _, shown := range []string{"Timer", "Timer[stun]", "Script", "Global", "ChildOf", "disabled", "target"} {
		b.paste("#search", shown)
		b.await(`text("#place").startsWith("Page 1") && all(".row").every((row) => row.textContent.includes(%q))`, shown)
	}
	id, target := evaluate[string](b, `text(".row .id")`), evaluate[string](b, `text(".row").match(/target→(\S+)/)[1]`)
	b.click(".row .id")
	b.await(`text("#detail").includes("Parent")`)
	for _, text := range []string{b.copy(".row"), b.copy("#detail"), "target " + target} {
		b.paste("#search", text)
		b.await(`text("#place").startsWith("Page 1") && all(".row .id").some((e) => e.textContent === %q)`, id)
	}
}

func testListFollows(t *testing.T, window context.Context) {
	r := newRig(t, Options{Control: true})
	must(t, r.scheduler.Add(scheduler.System{Name: "grow", Exclusive: true, Run: func(*scheduler.Job) error {
		r.world.Spawn()
		return nil
	}}))
	b := open(window, r)
	b.find("needle")
	evaluate[bool](b, `window.counts = new Set(); new MutationObserver(() => counts.add(text("#place").includes(text("#count") + " entit")))
		.observe(document.body, {subtree: true, characterData: true}); true`)
	var one, two ecs.Entity
	r.asProgram(func() error {
		one, two = ecs.Spawn1(r.world, label{"needle"}), ecs.Spawn1(r.world, label{"needle"})
		return nil
	})
	b.awaitRows(one, two)
	b.click("#pause")
	b.await(`text("#status") === "Paused"`)
	r.asProgram(func() error { return ecs.Add(r.world, one, label{"hay"}) })
	b.awaitRows(two)
	b.await(`[...counts].join() === "true"`)

	// Only a search that the user starts empties the list while it runs.
	b.shown.Store(nil)
	b.press(`all("#search")[0]`, "\r")
	b.await(`text("#place").startsWith("Searching") && all(".row").length === 0`)
	b.shown.Store(r.in)
	b.awaitRows(two)
}

func testLabels(t *testing.T, window context.Context) {
	type (
		mine   struct{ N int }
		theirs struct{ N int }
		Frame  struct{ N int }
	)
	r := newRig(t, Options{})
	must(t, errors.Join(ecs.Register[mine](r.world, ecs.Name("player.health")), ecs.Register[theirs](r.world, ecs.Name("enemy.health"))))
	e := ecs.Spawn4(r.world, mine{}, theirs{}, Frame{}, scheduler.Frame{})
	ecs.Spawn2(r.world, theirs{}, Frame{})
	b := open(window, r)
	b.inspect(e)
	for _, selector := range []string{".row b", "#detail b", "#components .link", "#with option"} {
		b.await(`["player.health", "enemy.health", "inspector.Frame", "scheduler.Frame"].every((name) => all(%q).some((e) => e.textContent === name))`, selector)
	}
	b.find("player.health", e)
	b.find("scheduler.Frame", e)
}

func testFilters(t *testing.T, window context.Context) {
	r := newRig(t, Options{})
	w := r.world
	plain, marked, both, bare := ecs.Spawn1(w, label{}), ecs.Spawn2(w, label{}, rare{}), ecs.Spawn2(w, label{}, place{}), w.Spawn()
	b := open(window, r)
	b.clickOn("#archetypes .link", "label")
	b.awaitRows(plain, marked)
	b.find(both.String())
	b.find(plain.String(), plain)
	b.find("", plain, marked)
	b.clickOn("#archetypes .link", "no components")
	b.awaitRows(bare)
	b.clickOn("#components .link", "label")
	b.awaitRows(plain, marked, both)
}

// newBattle returns a paused battle in which turrets have targets and some tanks are stunned.
func newBattle(t *testing.T) *rig {
	scene, _ := scenes.Find("battle")
	sim, err := scene.New(scenes.Config{Entities: 200, Options: []scheduler.Option{scheduler.Workers(1)}})
	must(t, err)
	t.Cleanup(sim.Close)
	for enabled := ecs.NewQuery0(sim.World); enabled.Count(sim.World) == sim.World.Len(); {
		must(t, sim.Step())
	}
	in, err := New(sim.World, sim.Scheduler, Options{Control: true, Plot: sim.Plot, Bounds: sim.Bounds})
	must(t, err)
	in.paused = true
	return &rig{t, sim.World, sim.Scheduler, in}
}
