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
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/weft-ecs/weft/ecs"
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

// A tab is a page in a headless browser, and the server that it talks to.
type tab struct {
	*testing.T
	ctx    context.Context
	server *httptest.Server
	// shown is the program behind the server. While it is nil, requests wait, as for one that is suspended.
	shown *atomic.Pointer[Inspector]
}

func newBrowser(t *testing.T) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(findBrowser(t)), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	must(t, chromedp.Do(ctx, chromedp.Navigate("about:blank"), chromedp.EmulateViewport(1280, 720)))
	return ctx
}

// keepRunning runs a rig until the test ends. From then on, only asProgram may touch its world.
func (r *rig) keepRunning() {
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for ticks := time.Tick(10 * time.Millisecond); ; r.tick() {
			select {
			case <-stop:
				return
			case <-ticks:
			}
		}
	}()
	r.Cleanup(func() {
		close(stop)
		<-stopped
	})
}

// asProgram calls f between two frames of a rig that keeps running.
func (r *rig) asProgram(f func() error) {
	r.Helper()
	v := &visit{func(time.Time) error { return f() }, make(chan error, 1)}
	r.in.visits <- v
	must(r.T, <-v.done)
}

// open keeps a rig running, and shows it under a prefix.
func open(browser context.Context, r *rig) tab {
	r.keepRunning()
	b := tab{T: r.T, ctx: browser, shown: new(atomic.Pointer[Inspector])}
	b.shown.Store(r.in)
	mux := http.NewServeMux()
	mux.HandleFunc("/debug/weft/", func(w http.ResponseWriter, request *http.Request) {
		for ; request.Context().Err() == nil; time.Sleep(10 * time.Millisecond) {
			if in := b.shown.Load(); in != nil {
				in.ServeHTTP(w, request)
				return
			}
		}
	})
	b.server = httptest.NewServer(mux)
	r.Cleanup(func() {
		b.shown.Store(r.in)
		b.do(chromedp.Navigate("about:blank"))
		b.server.Close()
	})
	b.do(chromedp.Navigate(b.server.URL + "/debug/weft"))
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	must(b.T, chromedp.Do(b.ctx, steps...))
}

// aim waits for an element, brings it into sight, and returns its middle.
func (b tab) aim(element string) (x, y float64) {
	b.Helper()
	b.await(`((e) => e && !e.disabled && (inSight(e) || void e.scrollIntoView({block: "center"})))(%s)`, element)
	at := evaluate[[2]float64](b, "middle("+element+")")
	return at[0], at[1]
}

// click clicks the first element that fits a selector.
func (b tab) click(selector string) {
	b.Helper()
	b.clickOn(selector, "")
}

// clickOn clicks the first element that fits a selector and starts with a text.
func (b tab) clickOn(selector, text string) {
	b.Helper()
	b.do(chromedp.MouseClickXY(b.aim(fmt.Sprintf("all(%q).find((e) => e.textContent.startsWith(%q))", selector, text))))
}

// paste replaces the text of an input.
func (b tab) paste(selector, text string) {
	b.Helper()
	evaluate[bool](b, fmt.Sprintf(`const e = all(%q)[0]; e.focus(); e.select(); document.execCommand("insertText", false, %q)`, selector, text))
}

// find searches, and waits for exactly some entities.
func (b tab) find(text string, want ...ecs.Entity) {
	b.Helper()
	b.paste("#search", text)
	b.awaitRows(want...)
}

func (b tab) awaitRows(want ...ecs.Entity) {
	b.Helper()
	b.await(`"[" + all(".row .id").map((e) => e.textContent).join(" ") + "]" === "%v" && /^(Page|No match)/.test(text("#place"))`, want)
}

// inspect opens an entity by its id.
func (b tab) inspect(e ecs.Entity) {
	b.Helper()
	b.find(e.String(), e)
	b.click(".row .id")
	b.await(`text("#selected").startsWith("%v") && text("#detail")`, e)
}

const prelude = `const all = (s) => [...document.querySelectorAll(s)], text = (s) => all(s)[0]?.textContent ?? "";
	const number = (s) => Number(text(s).replaceAll(",", ""));
	const middle = (e) => ((r) => [r.x + r.width / 2, r.y + r.height / 2])(e.getBoundingClientRect());
	const inSight = (e) => Boolean(e?.contains(document.elementFromPoint(...middle(e))));`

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
