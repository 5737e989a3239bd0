//go:build !js

package inspector

import (
	"context"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/weft-ecs/weft/ecs"
)

func testKeyboard(t *testing.T, window context.Context) {
	r, e, _ := newGearRig(t)
	ecs.SpawnBatch1(r.world, make([]ecs.Entity, 3*pageSize), label{})
	b := open(window, r)
	b.press(`all(".row")[0]`, " ")
	b.await(`text("#selected") === "%v" && text("#status") === "Paused"`, e)

	const editing = `document.activeElement.id === "editor-value"`
	const closedOn = `all("#editor[hidden]").length && document.activeElement.textContent.startsWith(%q)`
	b.press(`all("#detail .field")[0]`, "\r")
	b.await(editing)
	b.do(chromedp.KeyEvent("7\r"))
	b.await(closedOn, "Count:7")
	b.do(chromedp.KeyEvent(" "))
	b.await(editing)
	b.do(chromedp.KeyEvent(kb.Escape))
	b.await(closedOn, "Count:7")
	b.press(`all("#detail .field").find((e) => e.textContent.startsWith("Socket:"))`, "\r")
	b.await(`text("#editor-error").includes("pointer")`)
	b.do(chromedp.KeyEvent(kb.Escape))
	b.await(closedOn, "Socket:")

	// The button keeps the focus while the next page is on its way.
	b.await(`text("#place").startsWith("Page 1")`)
	b.shown.Store(nil)
	b.press(`all("#next")[0]`, "\r\r")
	b.await(`text("#place").startsWith("Searching") && !all("#next")[0].disabled`)
	b.shown.Store(r.in)
	b.await(`text("#place").startsWith("Page 2")`)
	b.do(chromedp.KeyEvent("\r"))
	b.await(`text("#place").startsWith("Page 3")`)

	b.press(`all(".edge")[0]`, "")
	b.await(`text("#reason").includes("move writes place")`)
}
