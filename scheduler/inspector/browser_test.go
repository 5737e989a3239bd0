//go:build !js && !race

package inspector

import (
	"context"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

func TestInABrowser(t *testing.T) {
	browser := newBrowser(t)
	for _, c := range []struct {
		name string
		test func(*testing.T, context.Context)
	}{
		{"a user looks around and takes control", testControl},
		{"a read-only page offers no control", testReadOnly},
		{"whatever is shown can be found", testFinding},
		{"a restart is a new run", testRestart},
		{"the list follows the world", testListFollows},
		{"a silent program is not running", testSilence},
		{"types can be told apart", testLabels},
		{"filters are exact", testFilters},
		{"only a switch switches", testSwitches},
		{"a small window shows a dot, its values and all systems", testSmallWindow},
		{"nothing is cut off or lost", testNothingCut},
		{"a foreign host name gets nothing", testForeignHost},
		{"a timeline of 64 workers fits and zooms", testManyWorkers},
		{"the slider steps back", testSteppingBack},
		{"a user edits an entity", testEditing},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(t, browser) })
	}
}

func testReadOnly(t *testing.T, browser context.Context) {
	b := open(browser, newRig(t, Options{}))
	b.await(`text("#status") === "Running, read-only" && text("#place").startsWith("No match")`)
	b.await(`all("#record[hidden], #pause[hidden], #step[hidden], #scene-panel[hidden], .switch:disabled").length === 6`)
}

func testControl(t *testing.T, browser context.Context) {
	const markup = `<img src=x class=injected>`
	type hostile struct{ Text string }
	var centre ecs.Entity
	r := newRig(t, Options{Title: markup, Control: true, Plot: func(_ int, dot dotFunc) { dot(centre, 5, 5, 1, 0xff8000) }})
	ecs.SpawnBatch1(r.world, make([]ecs.Entity, 1000), place{})
	must(t, ecs.Register[hostile](r.world, ecs.Name(markup)))
	needle := ecs.Spawn1(r.world, hostile{"needle " + markup})
	centre = ecs.Spawn1(r.world, label{"the centre"})
	must(t, ecs.SetParent(r.world, needle, centre))
	must(t, r.scheduler.Add(scheduler.System{Name: markup, After: []string{"count"}, Run: func(*scheduler.Job) error { return nil }}))
	console := chromedp.Console(browser)
	b := open(browser, r)

	b.await(`text("#count") === "1,002" && all(".node").length === 3 && all(".edge").length === 2 && all(".node.critical").length > 0`)
	b.await(`text("#busy").includes("busy") && all("#archetypes tbody tr").length === 3 && text("#resources").includes("Frames:")`)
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
	b.do(chromedp.SendKeys(chromedp.ID("search"), "needle"))
	b.await(`all(".row").length === 1 && text(".row .id") === "%v"`, needle)
	b.click("#scene")
	b.await(`text("#detail").includes("the centre") && all("#detail.off").length === 0`)
	b.clickOn("#detail .link", needle.String())
	b.await(`text("#detail").includes("needle " + %q) && text("#title") === %[1]q && all(".injected").length === 0`, markup)

	b.click("#pause")
	b.await(`text("#status") === "Running" && number("#frame") > %d`, frame+1)

	evaluate[bool](b, `console.log("end"); true`)
	for message, err := range console {
		if must(t, err); message.Text == "end" {
			break
		}
		if message.IsException() || message.Type == "error" {
			t.Errorf("the console says: %v", message)
		}
	}
}

func testSteppingBack(t *testing.T, browser context.Context) {
	r := newRig(t, Options{Control: true})
	e := ecs.Spawn1(r.world, place{})
	b := open(browser, r)
	b.inspect(e)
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

func testEditing(t *testing.T, browser context.Context) {
	r, e, _ := newGearRig(t)
	b := open(browser, r)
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
	b.paste("#editor-value", `{"Text": "<i class=injected>"}`)
	b.click("#editor-apply")
	b.await(`text("#detail").includes("<i class=injected>") && all(".injected").length === 0`)
	b.click(`[aria-label="Remove gear"]`)
	b.click("#editor-apply")
	b.await(`!text("#detail").includes("Serial") && all("#editor[hidden]").length`)
	b.click("#despawn")
	b.click("#editor-apply")
	b.await(`text("#count") === "0" && text("#place").startsWith("No match")`)
}
