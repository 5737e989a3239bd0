//go:build !js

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
	"github.com/weft-ecs/weft/scheduler"
)

func testSmallWindow(t *testing.T, window context.Context) {
	r := newBattle(t)
	e := r.world.Spawn()
	must(t, ecs.Add(r.world, e, label{"the dot"}))
	r.in.options.Bounds, r.in.options.Plot = nil, func(_ int, dot dotFunc) { dot(e, 0, 0, 1, 0xff8000) }
	b := open(window, r)
	const atCentre = `((c) => c.getContext("2d").getImageData(c.width / 2, c.height / 2, 1, 1).data[0] === 255)(all("#scene")[0])`
	b.await(atCentre + ` && all(".switch").length === 17 && all(".switch").every(inSight) && !text("#systems + .more")`)
	b.click("#scene")
	b.await(`text("#detail").includes("the dot") && inSight(all("#detail .field")[0]) && scrollY === 0`)
	evaluate[bool](b, `all("#scene")[0].dispatchEvent(new PointerEvent("pointermove", {buttons: 1, movementX: 300}))`)
	b.await("!" + atCentre)
	b.repeat(atCentre+` && scrollY === 0`, func() {
		x, y := b.aim(`all("#scene")[0]`)
		b.do(chromedp.MouseClickXY(x+200, y), chromedp.MouseClickXY(x+200, y, chromedp.ClickCount(2)))
	})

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

func testNothingCut(t *testing.T, window context.Context) {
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
	b := open(window, r)
	b.find("story", parent)
	b.click(".row .id")
	const whole = `text(".row").includes("After:1234567.890625") && all(".row")[0].scrollWidth === all(".row")[0].clientWidth &&
		inSight(all("#detail .field").find((e) => e.textContent === "After:1234567.890625"))`
	b.await(whole)
	b.find(evaluate[string](b, `text(".row")`), parent)
	// Typing must not change the address more often than browsers allow.
	changes := evaluate[int](b, `(() => {
		let changes = 0;
		const replace = history.replaceState, search = all("#search")[0];
		history.replaceState = (...args) => (changes++, replace.apply(history, args));
		for (search.value of ["s", "st", "sto", "stor", "story"]) search.dispatchEvent(new Event("input"));
		return changes;
	})()`)
	if changes > 1 {
		t.Errorf("five quick keys changed the address %d times", changes)
	}
	// The address lags, and may still be that of the first search for the same word.
	b.await(`((kept) => kept.get("search") === "story" && kept.has("entity"))(new URLSearchParams(location.hash.slice(1)))`)
	b.load(chromedp.Reload())
	b.await(whole + ` && all("#search")[0].value === "story" && all(".row").length === 1`)
	b.click(`[aria-label="Next children"]`)
	b.await(`text("#detail .pager").startsWith("65–70 of 70") && text("#detail").includes("%v")`, children[69])

	b.await(`all(".edge title").some((e) => e.textContent.includes("Countdown[stun] sends Alarm[stun]")) && !all(".edge title").some((e) => /[./]/.test(e.textContent))`)
	b.await(`all(".edge").every((edge) => edge.dispatchEvent(new PointerEvent("pointerover", {bubbles: true})) &&
		text("#reason") === edge.firstChild.textContent && all("#reason")[0].scrollWidth === all("#reason")[0].clientWidth)`)
}

func testManyWorkers(t *testing.T, window context.Context) {
	r := newRig(t, Options{})
	r.in.paused = true
	for worker := range 64 {
		r.in.meter.last.timeline = append(r.in.meter.last.timeline, span{scheduler.JobSpan, worker, "move", 1, 0, time.Millisecond})
	}
	b := open(window, r)
	b.await(`text("#key") === "move" && all("#timeline-panel")[0].offsetHeight < innerHeight - all("header")[0].offsetHeight`)
	const timeline = `(all("#timeline")[0].scrollIntoView({block: "center"}), all("#timeline")[0])`
	b.repeat(`text("#span").includes("on worker 63")`, func() {
		x, _ := b.aim(timeline)
		lastLane := evaluate[float64](b, `aimed.getBoundingClientRect().bottom - 22`)
		b.do(chromedp.MouseEvent(chromedp.MouseMoved, x, lastLane))
	})
	b.repeat(`text("#span").includes("zoomed")`, func() {
		x, y := b.aim(timeline)
		b.do(chromedp.MouseEvent(chromedp.MousePressed, x, y, chromedp.ButtonLeft), chromedp.MouseEvent(chromedp.MouseMoved, x+100, y, chromedp.ButtonLeft),
			chromedp.MouseEvent(chromedp.MouseReleased, x+100, y, chromedp.ButtonLeft))
	})
}
