//go:build !js

package inspector

import (
	"context"
	"errors"
	"reflect"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

func testReadOnly(t *testing.T, window context.Context) {
	b := open(window, newRig(t, Options{}))
	b.await(`text("#status") === "Running, read-only" && text("#place").startsWith("No match")`)
	b.await(`all("#record[hidden], #pause[hidden], #step[hidden], #scene-panel[hidden], .switch:disabled").length === 6`)
}

func testControl(t *testing.T, window context.Context) {
	var centre ecs.Entity
	r := newRig(t, Options{Control: true, Plot: func(_ int, dot dotFunc) { dot(centre, 5, 5, 1, 0xff8000) }})
	ecs.SpawnBatch1(r.world, make([]ecs.Entity, 1000), place{})
	needle := ecs.Spawn1(r.world, label{"needle"})
	centre = ecs.Spawn1(r.world, label{"the centre"})
	must(t, ecs.SetParent(r.world, needle, centre))
	must(t, r.scheduler.Add(scheduler.System{Name: "last", After: []string{"count"}, Run: func(*scheduler.Job) error { return nil }}))
	b := open(window, r)

	b.await(`text("#count") === "1,002" && all(".node").length === 3 && all(".edge").length === 2 && all(".node.critical").length > 0`)
	b.await(`text("#busy").includes("busy") && all("#archetypes tbody tr").length === 2 && text("#resources").includes("Frames:")`)
	b.await(`((c) => c.getContext("2d").getImageData(c.width / 2, c.height / 2, 1, 1).data.join())(all("#scene")[0]) === "255,128,0,255"`)

	b.click("#pause")
	b.await(`text("#status") === "Paused"`)
	frame := evaluate[int](b, `number("#frame")`)
	b.click(`.switch[aria-label="count"]`)
	b.await(`all(".node.off").length === 1`)
	b.click("#step")
	b.await(`number("#frame") === %d`, frame+1)

	b.await(`all(".row").length === %d`, pageSize)
	first := evaluate[string](b, `text(".row .id")`)
	b.click("#next")
	b.await(`text("#place").startsWith("Page 2") && text(".row .id") !== %q`, first)
	b.press(`all("#search")[0]`, "needle")
	b.await(`all(".row").length === 1 && text(".row .id") === "%v"`, needle)
	b.click("#scene")
	b.await(`text("#detail").includes("the centre") && all("#detail.off").length === 0`)
	b.clickOn("#detail .link", needle.String())
	b.await(`text("#detail").includes("needle")`)

	b.click("#pause")
	b.await(`text("#status") === "Running" && number("#frame") > %d`, frame+1)
}

func testSwitches(t *testing.T, window context.Context) {
	b := open(window, newRig(t, Options{Control: true}))
	b.click(".system .name")
	b.click(".system .number:last-child")
	b.do(chromedp.KeyEvent(" "))
	b.await(`text("#status") === "Paused" && all(".switch:checked").length === 2`)
	b.click(".switch")
	b.await(`all(".switch:checked").length === 1`)
	b.do(chromedp.KeyEvent(" "))
	b.await(`text("#status") === "Running" && all(".switch:checked").length === 1`)
	b.click("#step")
	b.await(`text("#status") === "Paused"`)
	b.do(chromedp.KeyEvent(". "))
	b.await(`text("#status") === "Running"`)
}

func testSteppingBack(t *testing.T, window context.Context) {
	r := newRig(t, Options{Control: true})
	e := ecs.Spawn1(r.world, place{})
	b := open(window, r)
	b.inspect(e)
	b.do(chromedp.KeyEvent(","))
	b.await(`text("#notice").includes("Press Record")`)
	b.click("#record")
	b.await(`all("#slider")[0].max >= 10 && text("#kept").endsWith("of 256 MB")`)

	// The place's X is the frame's number.
	const shows = `number("#frame") === %d && text(".changed") === "X:%[1]d was %d" && text(".row").includes("{X:%[1]d ")`
	b.click("#slider")
	b.await(`text("#status") === "Looking back"`)
	b.click("#present")
	b.await(`text("#status") === "Paused"`)
	present := evaluate[int](b, `number("#frame")`)
	b.await(shows, present, present-1)
	b.do(chromedp.KeyEvent(",,,"))
	b.await(shows+` && text("#when") === "3 frames back"`, present-3, present-4)
	b.click("#step")
	b.await(shows, present-2, present-3)
	b.find(b.copy("#detail"), e)
	b.find("", e)

	b.click("#rewind")
	b.await(shows+` && text("#status") === "Paused"`, present-2, present-3)
	b.click("#step")
	b.await(shows, present-1, present-2)
	b.click("#back")
	b.await(`text("#status") === "Looking back"`)
	b.click("#pause")
	b.await(`text("#status") === "Running" && number("#frame") > %d`, present)

	type wired struct{ Socket *int }
	r.asProgram(func() error { return ecs.Add(r.world, e, wired{}) })
	b.await(`text("#notice").includes("Recording has stopped") && text("#notice").includes("Socket") && all("#frames[hidden]").length`)
}

func testEditing(t *testing.T, window context.Context) {
	r, e, _ := newGearRig(t)
	b := open(window, r)
	b.await(`text("#status") === "Paused" && text("#resources")`)
	b.inspect(e)
	b.clickOn("#detail .field", "Serial:")
	b.await(`document.activeElement.id === "editor-value" && document.activeElement.value === "0"`)
	b.do(chromedp.KeyEvent("-1\r"))
	b.await(`text("#editor-error").includes("out of the range of uint64")`)
	b.paste("#editor-value", "18446744073709551615")
	b.click("#editor-apply")
	b.await(`text("#detail").includes("Serial:18446744073709551615") && text("#detail").includes('secret:"kept"') && all("#editor[hidden]").length`)

	b.click("#add")
	b.do(chromedp.KeyEvent("l"))
	b.await(`all("#editor-value")[0].value.includes("Text") && !all("#editor-value")[0].hidden`)
	b.paste("#editor-value", `{"Text": "two  spaces"}`)
	b.click("#editor-apply")
	b.await(`["#detail", ".row"].every((s) => all(s)[0].innerText.includes("two  spaces"))`)
	b.click(`[aria-label="Remove gear"]`)
	b.click("#editor-apply")
	b.await(`!text("#detail").includes("Serial") && all("#editor[hidden]").length`)
	b.click("#despawn")
	b.click("#editor-apply")
	b.await(`text("#count") === "0" && text("#place").startsWith("No match")`)
}

func testMarkup(t *testing.T, window context.Context) {
	const markup = `</title></textarea></option><img src=x class=injected>&amp;`
	r := newRig(t, Options{Title: markup, Control: true})
	name := func(of string) string { return of + markup }
	held, err := ecs.Define(r.world, name("held"), reflect.TypeFor[label]())
	must(t, err)
	_, err = ecs.Define(r.world, name("lacking"), reflect.TypeFor[int]())
	must(t, err)
	e := r.world.Spawn()
	must(t, errors.Join(held.Add(e, label{markup}), held.SetResource(r.world, label{markup})))
	must(t, r.scheduler.Add(scheduler.System{Name: name("system"), After: []string{"count"}, Run: func(*scheduler.Job) error { return nil }}))
	b := open(window, r)
	b.find(markup, e)
	b.click(".row .id")
	showsIn := func(selectors ...string) {
		t.Helper()
		for _, selector := range selectors {
			b.await(`text(%q).includes(%q) && all(".injected").length === 0`, selector, markup)
		}
	}
	showsIn("title", "#title", "#systems", "#graph", "#key", ".row", "#with", "#detail b", "#detail .text", "#archetypes", "#components", "#resources")
	b.click("#add")
	showsIn("#editor-type")
	b.click("#detail .field")
	b.await(`document.activeElement.id === "editor-value" && JSON.parse(document.activeElement.value) === %q`, markup)
	b.do(chromedp.KeyEvent("?\r"))
	showsIn("#editor-title", "#editor-error")
}
