//go:build !js

package inspector

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/weft-ecs/weft/ecs"
)

func refusing(reason string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, reason, http.StatusInternalServerError) }
}

func testFailedReads(t *testing.T, window context.Context) {
	r := newRig(t, Options{Plot: func(int, dotFunc) {}})
	e := ecs.Spawn1(r.world, label{})
	b := open(window, r)
	b.inspect(e)
	b.mock(refusing("no search"), "entities")
	b.paste("#search", "label")
	b.await(`text("#place").includes("no search")`)
	for _, name := range []string{"dots", "values", "memory"} {
		b.mock(refusing("no "+name), name)
		b.await(`text("#notice").includes("no %s")`, name)
	}

	// A proxy may give no reason.
	b.mock(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }, "state")
	b.await(`text("#status") === "No answer" && text("#problem").includes("502")`)
}

func testSlowEdit(t *testing.T, window context.Context) {
	r, e, _ := newGearRig(t)
	b := open(window, r)
	b.inspect(e)
	var edits atomic.Int32
	slow, answer := context.WithCancel(t.Context())
	defer answer()
	b.mock(func(w http.ResponseWriter, request *http.Request) {
		<-slow.Done()
		if request.FormValue("action") == "set" {
			edits.Add(1)
		}
		r.in.ServeHTTP(w, request)
	}, "control")
	b.clickOn("#detail .field", "Serial:")
	b.await(`document.activeElement.id === "editor-value"`)
	b.do(chromedp.KeyEvent("-1\r\r" + kb.Escape))

	// A key that is held down must not leave a queue of steps behind.
	frame := evaluate[int](b, `number("#frame")`)
	evaluate[bool](b, `for (const repeat of [false, true, true]) document.body.dispatchEvent(new KeyboardEvent("keydown", {key: ".", repeat, bubbles: true}))`)
	b.click("#record")
	answer()
	b.await(`text("#notice").includes("gear.Serial") && text("#notice").includes("out of the range") && text("#record") === "Record"`)
	b.await(`number("#frame") === %d`, frame+1)
	if n := edits.Load(); n != 1 {
		t.Errorf("the edit was sent %d times", n)
	}
}

// A browser has six connections to a server, so searches that nobody waits for would keep all panels waiting.
func testOvertakenSearches(t *testing.T, window context.Context) {
	r := newRig(t, Options{})
	e := ecs.Spawn1(r.world, label{"needle"})
	b := open(window, r)
	var waiting atomic.Int32
	b.mock(func(w http.ResponseWriter, request *http.Request) {
		if request.FormValue("search") == "needle" {
			r.in.ServeHTTP(w, request)
			return
		}
		waiting.Add(1)
		defer waiting.Add(-1)
		<-request.Context().Done()
	}, "entities")
	for i := range 8 {
		b.paste("#search", fmt.Sprint("hay", i))
	}
	b.find("needle", e)
	b.eventually(func() error {
		if n := waiting.Load(); n > 0 {
			return fmt.Errorf("%d searches still wait", n)
		}
		return nil
	})
}
