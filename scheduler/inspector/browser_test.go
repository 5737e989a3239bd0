// The race build leaves this out: the browser's protocol takes longer to compile than all other tests.

//go:build !js && !race

package inspector

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

func findBrowser(t *testing.T) string {
	for _, name := range []string{
		os.Getenv("WEFT_BROWSER"), "chromium", "chromium-browser", "google-chrome", "chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	const missing = "found no browser to test the page in: install Chromium, or name one in WEFT_BROWSER"
	if os.Getenv("CI") != "" {
		t.Fatal(missing)
	}
	t.Skip(missing)
	return ""
}

// A tab is a page in a headless browser.
type tab struct {
	*testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(findBrowser(t)), chromedp.WindowSize(1400, 1600), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	must(t, chromedp.Do(ctx, chromedp.Navigate("about:blank")))
	return ctx
}

// open runs a rig until the test ends, and shows it under a prefix.
func open(browser context.Context, r *rig) (tab, *httptest.Server) {
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		r.until(stop)
	}()
	mux := http.NewServeMux()
	mux.Handle("/debug/weft/", r.in)
	server := httptest.NewServer(mux)
	r.Cleanup(func() {
		must(r.T, chromedp.Do(browser, chromedp.Navigate("about:blank")))
		server.Close()
		close(stop)
		<-stopped
	})
	b := tab{r.T, browser}
	b.do(chromedp.Navigate(server.URL + "/debug/weft"))
	return b, server
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	must(b.T, chromedp.Do(b.ctx, steps...))
}

func (b tab) click(selector string) {
	b.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

const prelude = `const all = (s) => [...document.querySelectorAll(s)], text = (s) => all(s)[0]?.textContent ?? "";`

func evaluate[T any](b tab, expression string) T {
	b.Helper()
	v, err := chromedp.Run(b.ctx, chromedp.Evaluate[T]("{"+prelude+expression+"}"))
	must(b.T, err)
	return v
}

// await waits until a condition holds in the page.
func (b tab) await(format string, args ...any) {
	b.Helper()
	condition := fmt.Sprintf(format, args...)
	for start := time.Now(); !evaluate[bool](b, "Boolean("+condition+")"); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			b.Fatalf("never true: %s\nThe page says:\n%s", condition, evaluate[string](b, "document.body.innerText"))
		}
	}
}

func TestInABrowser(t *testing.T) {
	browser := newBrowser(t)
	t.Run("a user looks around and takes control", func(t *testing.T) { testControl(t, browser) })
	t.Run("a read-only page offers no control and notices a lost server", func(t *testing.T) {
		b, server := open(browser, newRig(t, Options{}))
		b.await(`text("#status") === "Running, read-only" && text("#place").startsWith("No match")`)
		b.await(`all("#pause[hidden], #step[hidden], #scene-panel[hidden], .switch:disabled").length === 5`)
		server.Close()
		b.await(`text("#status") === "No answer" && text("#problem").includes("Trying again")`)
	})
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
	b, _ := open(browser, r)

	b.await(`text("#count") === "1,002" && all(".node").length === 3 && all(".edge").length === 2 && all(".node.critical").length > 0`)
	b.await(`text("#busy").includes("busy") && all("#archetypes tbody tr").length === 3 && text("#resources").includes("Frames:")`)
	b.await(`((c) => c.getContext("2d").getImageData(c.width / 2, c.height / 2, 1, 1).data.join())(all("#scene")[0]) === "255,128,0,255"`)

	b.click("#pause")
	b.await(`text("#status") === "Paused"`)
	frame := evaluate[int](b, `Number(text("#frame").replaceAll(",", ""))`)
	b.click(`.switch[aria-label="count"]`)
	b.await(`all(".node.off").length === 1`)
	b.click("#step")
	b.await(`text("#frame").replaceAll(",", "") === "%d"`, frame+1)

	b.await(`all(".row").length === %d`, pageSize)
	first := evaluate[string](b, `text(".row .id")`)
	b.click("#next")
	b.await(`text("#place").startsWith("Page 2") && text(".row .id") !== %q`, first)
	b.do(chromedp.SendKeys(chromedp.ID("search"), "needle"))
	b.await(`all(".row").length === 1 && text(".row .id") === "%v"`, needle)
	b.click("#scene")
	b.await(`text("#detail").includes("the centre") && all("#detail.off").length === 0`)
	b.click("#detail .link")
	b.await(`text("#detail").includes("needle " + %q) && text("#title") === %[1]q && all(".injected").length === 0`, markup)

	b.click("#pause")
	b.await(`text("#status") === "Running" && Number(text("#frame").replaceAll(",", "")) > %d`, frame+1)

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
