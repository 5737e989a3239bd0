//go:build !js && !race

package inspector

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/scenes"
	"github.com/weft-ecs/weft/scheduler"
)

// The tests here check that what the page says is so.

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

func testFinding(t *testing.T, browser context.Context) {
	b := open(browser, newBattle(t))
	for _, shown := range []string{"Timer", "Timer[stun]", "Script", "Global", "ChildOf", "disabled", "target"} {
		b.paste("#search", shown)
		b.await(`text("#place").startsWith("Page 1") && all(".row").every((row) => row.textContent.includes(%q))`, shown)
	}
	id, target := evaluate[string](b, `text(".row .id")`), evaluate[string](b, `text(".row").match(/target→(\S+)/)[1]`)
	b.click(".row .id")
	b.await(`text("#detail").includes("Parent")`)
	const copied = `getSelection().selectAllChildren(all(%q)[0]); getSelection().toString().replaceAll("\n", " ")`
	for _, text := range []string{
		evaluate[string](b, fmt.Sprintf(copied, ".row")), evaluate[string](b, fmt.Sprintf(copied, "#detail")), "target " + target,
	} {
		b.paste("#search", text)
		b.await(`text("#place").startsWith("Page 1") && all(".row .id").some((e) => e.textContent === %q)`, id)
	}
}

func testRestart(t *testing.T, browser context.Context) {
	first, second := newRig(t, Options{}), newRig(t, Options{})
	e := ecs.Spawn1(first.world, label{"first"})
	ecs.SpawnBatch1(second.world, make([]ecs.Entity, 3), label{"second"})
	second.in.paused = true // It then has no times of its own to chart.
	second.keepRunning()
	b := open(browser, first)
	b.click(".row .id")
	b.await(`text("#detail").includes("first") && text("#peak")`)
	address := evaluate[string](b, `location.href`)

	const isNew = `text("#notice").includes("new run") && text("#notice").includes("%v") && !text("#selected") && text("#count") === "3" &&
		all(".row").length === 3 && !text("main").includes("first") && !text("#detail").includes("second") && !text("#peak")`
	b.shown.Store(second.in)
	b.await(isNew, e)
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address))
	b.await(isNew, e)
}

func testListFollows(t *testing.T, browser context.Context) {
	r := newRig(t, Options{Control: true})
	must(t, r.scheduler.Add(scheduler.System{Name: "grow", Exclusive: true, Run: func(*scheduler.Job) error {
		r.world.Spawn()
		return nil
	}}))
	b := open(browser, r)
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
	b.do(chromedp.SendKeys(chromedp.ID("search"), "\r"))
	b.await(`text("#place").startsWith("Searching") && all(".row").length === 0`)
	b.shown.Store(r.in)
	b.awaitRows(two)
}

func testSilence(t *testing.T, browser context.Context) {
	r := newRig(t, Options{Control: true})
	b := open(browser, r)
	b.await(`text("#status") === "Running"`)
	b.shown.Store(nil)
	evaluate[bool](b, `all(".switch")[0].click(); true`)
	b.await(`text("#status") === "No answer" && text("#problem").includes("suspended") && all(".switch:checked:disabled").length === 2`)
	b.shown.Store(r.in)
	b.await(`text("#status") === "Running" && all("#problem[hidden]").length`)

	b.server.Close()
	b.await(`text("#status") === "No answer" && text("#problem").includes("Trying again")`)
	b.click("#pause")
	b.await(`text("#notice").startsWith("Could not pause")`)
}

func testLabels(t *testing.T, browser context.Context) {
	type (
		mine   struct{ N int }
		theirs struct{ N int }
		Frame  struct{ N int }
	)
	r := newRig(t, Options{})
	must(t, errors.Join(ecs.Register[mine](r.world, ecs.Name("player.health")), ecs.Register[theirs](r.world, ecs.Name("enemy.health"))))
	e := ecs.Spawn4(r.world, mine{}, theirs{}, Frame{}, scheduler.Frame{})
	ecs.Spawn2(r.world, theirs{}, Frame{})
	b := open(browser, r)
	b.inspect(e)
	for _, selector := range []string{".row b", "#detail b", "#components .link", "#with option"} {
		b.await(`["player.health", "enemy.health", "inspector.Frame", "scheduler.Frame"].every((name) => all(%q).some((e) => e.textContent === name))`, selector)
	}
	b.find("player.health", e)
	b.find("scheduler.Frame", e)
}

func testFilters(t *testing.T, browser context.Context) {
	r := newRig(t, Options{})
	w := r.world
	plain, marked, both, bare := ecs.Spawn1(w, label{}), ecs.Spawn2(w, label{}, rare{}), ecs.Spawn2(w, label{}, place{}), w.Spawn()
	b := open(browser, r)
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

func testSwitches(t *testing.T, browser context.Context) {
	b := open(browser, newRig(t, Options{Control: true}))
	b.click(".system .name")
	b.click(".system .number:last-child")
	b.do(chromedp.KeyEvent(" "))
	b.await(`text("#status") === "Paused" && all(".switch:checked").length === 2`)
	b.click(".switch")
	b.await(`all(".switch:checked").length === 1`)
	b.click("#step")
	b.do(chromedp.KeyEvent(" "))
	b.await(`text("#status") === "Running" && all(".switch:checked").length === 1`)
}

func testSmallWindow(t *testing.T, browser context.Context) {
	r := newBattle(t)
	e := r.world.Spawn()
	must(t, ecs.Add(r.world, e, label{"the dot"}))
	r.in.options.Bounds, r.in.options.Plot = nil, func(_ int, dot dotFunc) { dot(e, 0, 0, 1, 0xff8000) }
	b := open(browser, r)
	const atCentre = `((c) => c.getContext("2d").getImageData(c.width / 2, c.height / 2, 1, 1).data[0] === 255)(all("#scene")[0])`
	b.await(atCentre + ` && all(".switch").length === 17 && all(".switch").every(inSight) && !text("#systems + .more")`)
	b.click("#scene")
	b.await(`text("#detail").includes("the dot") && inSight(all("#detail .field")[0]) && scrollY === 0`)
	evaluate[bool](b, `all("#scene")[0].dispatchEvent(new PointerEvent("pointermove", {buttons: 1, movementX: 300}))`)
	b.await("!" + atCentre)
	x, y := b.aim(`all("#scene")[0]`)
	b.do(chromedp.MouseClickXY(x+200, y), chromedp.MouseClickXY(x+200, y, chromedp.ClickCount(2)))
	b.await(atCentre + ` && scrollY === 0`)

	b.click(".row .id")
	b.await(`text("#detail").includes("tank") && inSight(all("#detail .value")[0])`)
	r.asProgram(func() (err error) {
		for i := range 20 {
			err = errors.Join(err, r.scheduler.Add(scheduler.System{Name: fmt.Sprint("extra", i), Run: func(*scheduler.Job) error { return nil }}))
		}
		return err
	})
	b.await(`text("#system-count").startsWith("37") && /^\d+ more below/.test(text("#systems + .more"))`)
}

func testNothingCut(t *testing.T, browser context.Context) {
	type story struct {
		Text  string
		After float64
	}
	r := newBattle(t)
	parent, children := ecs.Spawn1(r.world, story{strings.Repeat("long ", 1000), 1234567.890625}), make([]ecs.Entity, 70)
	ecs.SpawnBatch1(r.world, children, label{})
	for _, child := range children {
		must(t, ecs.SetParent(r.world, child, parent))
	}
	b := open(browser, r)
	b.find("story", parent)
	b.click(".row .id")
	const whole = `text(".row").includes("After:1234567.890625") && all(".row")[0].scrollWidth === all(".row")[0].clientWidth &&
		inSight(all("#detail .field").find((e) => e.textContent === "After:1234567.890625"))`
	b.await(whole)
	b.find(evaluate[string](b, `text(".row")`), parent)
	b.find("story", parent)
	b.do(chromedp.Reload())
	b.await(whole + ` && all("#search")[0].value === "story" && all(".row").length === 1`)
	b.click(`[aria-label="Next children"]`)
	b.await(`text("#detail .pager").startsWith("65–70 of 70") && text("#detail").includes("%v")`, children[69])

	b.await(`all(".edge title").some((e) => e.textContent.includes("Countdown[stun] sends Alarm[stun]")) && !all(".edge title").some((e) => /[./]/.test(e.textContent))`)
	b.await(`all(".edge").every((edge) => edge.dispatchEvent(new PointerEvent("pointerover", {bubbles: true})) &&
		text("#reason") === edge.firstChild.textContent && all("#reason")[0].scrollWidth === all("#reason")[0].clientWidth)`)
}

// The browser itself takes any name under localhost for the loopback address.
func testForeignHost(t *testing.T, browser context.Context) {
	b := open(browser, newRig(t, Options{HostsOnly: true}))
	b.await(`text("#resources").includes("Frames:")`)
	for _, path := range []string{"", "memory"} {
		b.do(chromedp.Navigate(strings.Replace(b.server.URL, "127.0.0.1", "other.localhost", 1) + "/debug/weft/" + path))
		b.await(`text("body").includes('"other.localhost" is refused') && !text("body").includes("Frames")`)
	}
}

func testManyWorkers(t *testing.T, browser context.Context) {
	r := newRig(t, Options{})
	r.in.paused = true
	for worker := range 64 {
		r.in.meter.last.timeline = append(r.in.meter.last.timeline, span{scheduler.JobSpan, worker, "move", 1, 0, time.Millisecond})
	}
	b := open(browser, r)
	b.await(`text("#key") === "move" && all("#timeline-panel")[0].offsetHeight < innerHeight - all("header")[0].offsetHeight`)
	x, y := b.aim(`(all("#timeline")[0].scrollIntoView({block: "center"}), all("#timeline")[0])`)
	lastLane := evaluate[float64](b, `all("#timeline")[0].getBoundingClientRect().bottom - 22`)
	b.do(chromedp.MouseEvent(chromedp.MouseMoved, x, lastLane))
	b.await(`text("#span").includes("on worker 63")`)
	b.do(chromedp.MouseEvent(chromedp.MousePressed, x, y, chromedp.ButtonLeft), chromedp.MouseEvent(chromedp.MouseMoved, x+100, y, chromedp.ButtonLeft),
		chromedp.MouseEvent(chromedp.MouseReleased, x+100, y, chromedp.ButtonLeft))
	b.await(`text("#span").includes("zoomed")`)
}
