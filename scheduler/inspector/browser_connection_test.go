//go:build !js

package inspector

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/weft-ecs/weft/ecs"
)

func testRestart(t *testing.T, window context.Context) {
	first, second := newRig(t, Options{}), newRig(t, Options{})
	e := ecs.Spawn1(first.world, label{"first"})
	ecs.SpawnBatch1(second.world, make([]ecs.Entity, 3), label{"second"})
	second.in.paused = true // It then has no times of its own to chart.
	second.keepRunning()
	b := open(window, first)
	b.click(".row .id")
	b.await(`text("#detail").includes("first") && text("#peak") && location.hash.includes("run=")`)
	address := evaluate[string](b, `location.href`)

	const isNew = `text("#notice").includes("new run") && text("#notice").includes("%v") && !text("#selected") && text("#count") === "3" &&
		all(".row").length === 3 && !text("main").includes("first") && !text("#detail").includes("second") && !text("#peak")`
	b.shown.Store(second.in)
	b.await(isNew, e)
	b.load(chromedp.Navigate("about:blank"))
	b.load(chromedp.Navigate(address))
	b.await(isNew, e)
}

func testSilence(t *testing.T, window context.Context) {
	r := newRig(t, Options{Control: true})
	b := open(window, r)
	b.await(`text("#status") === "Running"`)
	b.shown.Store(nil)
	evaluate[bool](b, `all(".switch")[0].click(); true`)
	b.await(`text("#status") === "No answer" && text("#problem").includes("suspended") && all(".switch:checked:disabled").length === 2`)
	b.shown.Store(r.in)
	b.await(`text("#status") === "Running" && all("#problem[hidden]").length`)

	// The server hangs up but keeps its port, which another program might otherwise get.
	b.mock(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "state", "memory", "entities", "values", "control")
	evaluate[bool](b, `all(".switch")[1].click(); true`)
	b.await(`text("#status") === "No answer" && text("#problem").includes("Trying again")`)
	b.click("#pause")
	b.await(`text("#notice").startsWith("Could not pause") && all(".switch")[1].checked`)
}

func testForeignHost(t *testing.T, window context.Context) {
	b := open(window, newRig(t, Options{HostsOnly: true}))
	b.await(`text("#resources").includes("Frames:")`)
	for _, path := range []string{"", "memory"} {
		b.load(chromedp.Navigate(strings.Replace(b.server.URL, "127.0.0.1", "other.localhost", 1) + "/debug/weft/" + path))
		b.await(`text("body").includes('"other.localhost" is refused') && !text("body").includes("Frames")`)
	}
}
