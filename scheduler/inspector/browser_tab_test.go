//go:build !js

package inspector

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/weft-ecs/weft/ecs"
)

// A tab is a page in a headless browser, and the server that it talks to.
type tab struct {
	*testing.T
	ctx    context.Context
	server *httptest.Server
	// shown is the program behind the server. While it is nil, requests wait, as for one that is suspended.
	shown *atomic.Pointer[Inspector]
	// mocks has the handlers that answer in the program's place, by the last element of a path.
	mocks *sync.Map
}

// open keeps a rig running, shows it under a prefix, and waits until the page has heard from it.
func open(window context.Context, r *rig) tab {
	r.keepRunning()
	b := tab{T: r.T, ctx: window, shown: new(atomic.Pointer[Inspector]), mocks: new(sync.Map)}
	b.shown.Store(r.in)
	mux := http.NewServeMux()
	mux.HandleFunc("/debug/weft/", func(w http.ResponseWriter, request *http.Request) {
		if mock, ok := b.mocks.Load(path.Base(request.URL.Path)); ok {
			mock.(http.HandlerFunc)(w, request)
			return
		}
		for ; request.Context().Err() == nil; time.Sleep(10 * time.Millisecond) {
			if in := b.shown.Load(); in != nil {
				in.ServeHTTP(w, request)
				return
			}
		}
	})
	b.server = httptest.NewServer(mux)
	r.Cleanup(func() {
		b.server.CloseClientConnections()
		b.server.Close()
	})
	console := chromedp.Console(window)
	r.Cleanup(func() {
		b.shown.Store(r.in)
		b.wantNoException(console)
		b.load(chromedp.Navigate("about:blank"))
	})
	b.load(chromedp.Navigate(b.server.URL + "/debug/weft"))
	b.await(`["#count", "#bytes"].every((s) => /\d/.test(text(s)))`)
	return b
}

// load navigates, and waits for the new document. The action alone also returns when the old one changes its address.
func (b tab) load(navigation chromedp.Action[chromedp.Void]) {
	b.Helper()
	evaluate[bool](b, `window.left = true`)
	b.do(navigation)
	b.await(`!window.left && document.readyState === "complete"`)
	// The page gives up on a request after ten seconds, which a busy machine may take.
	evaluate[bool](b, `AbortSignal.timeout = () => new AbortController().signal; true`)
}

// mock has a handler answer the requests for some of the page's paths.
func (b tab) mock(handler http.HandlerFunc, names ...string) {
	for _, name := range names {
		b.mocks.Store(name, handler)
	}
}

// wantNoException reads the console up to now. The browser also logs each refusal there, which some tests ask for.
func (b tab) wantNoException(console iter.Seq2[chromedp.ConsoleMessage, error]) {
	evaluate[bool](b, `console.log("end"); true`)
	for message, err := range console {
		if must(b.T, err); message.Text == "end" {
			return
		}
		if message.IsException() || message.Type == "error" && !strings.HasPrefix(message.Text, "Failed to load resource") {
			b.Errorf("the console says: %v", message)
		}
	}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	must(b.T, chromedp.Do(b.ctx, steps...))
}

// aim waits for an element, brings it into sight, and returns its middle. From then on, clicks elsewhere have no effect.
func (b tab) aim(element string) (x, y float64) {
	b.Helper()
	b.await(`((e) => e && !e.disabled && (inSight(e) || void e.scrollIntoView({block: "center"})) && guard(e))(%s)`, element)
	at := evaluate[[2]float64](b, "middle(aimed)")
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
	// A panel that fills meanwhile can move the element away from under the pointer.
	b.repeat(`hit`, func() {
		b.do(chromedp.MouseClickXY(b.aim(fmt.Sprintf("all(%q).find((e) => e.textContent.startsWith(%q))", selector, text))))
	})
}

// press waits until an element has taken the focus, and presses some keys.
func (b tab) press(element, keys string) {
	b.Helper()
	b.await(`((e) => e && (e.focus(), e === document.activeElement))(%s)`, element)
	b.do(chromedp.KeyEvent(keys))
}

// paste replaces the text of an input.
func (b tab) paste(selector, text string) {
	b.Helper()
	evaluate[bool](b, fmt.Sprintf(`const e = all(%q)[0]; e.focus(); e.select(); document.execCommand("insertText", false, %q)`, selector, text))
}

// copy returns what selecting all of an element would put into an input.
func (b tab) copy(selector string) string {
	b.Helper()
	return evaluate[string](b, fmt.Sprintf(`getSelection().selectAllChildren(all(%q)[0]);
		const copied = getSelection().toString(); getSelection().empty(); copied.replaceAll("\n", " ")`, selector))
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
	const inSight = (e) => Boolean(e?.contains(document.elementFromPoint(...middle(e))));
	const guard = (e) => {
		if (!window.aimed) addEventListener("click", (event) => {
			if (!event.isTrusted || event.detail === 0) return;
			window.hit = aimed.contains(event.target);
			if (!hit) event.stopPropagation(), event.preventDefault();
		}, true);
		return Object.assign(window, {aimed: e, hit: false});
	};`

func tryToEvaluate[T any](b tab, expression string) (T, error) {
	return chromedp.Run(b.ctx, chromedp.Evaluate[T]("{"+prelude+expression+"}"))
}

func evaluate[T any](b tab, expression string) T {
	b.Helper()
	v, err := tryToEvaluate[T](b, expression)
	must(b.T, err)
	return v
}

// await waits until a condition holds in the page.
func (b tab) await(format string, args ...any) {
	b.Helper()
	b.repeat(fmt.Sprintf(format, args...), func() {})
}

// repeat does something until a condition holds in the page. An error only means that it does not hold yet,
// since the document may be changing, or lack an element.
func (b tab) repeat(condition string, action func()) {
	b.Helper()
	b.eventually(func() error {
		action()
		holds, err := tryToEvaluate[bool](b, "Boolean("+condition+")")
		if !holds {
			return errors.Join(fmt.Errorf("never true: %s", condition), err)
		}
		return nil
	})
}

// eventually waits until a check passes.
func (b tab) eventually(check func() error) {
	b.Helper()
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		// The clock is read first, so that a stall cannot use up the last try.
		late := time.Since(start) > time.Minute || b.ctx.Err() != nil
		err := check()
		if err == nil {
			return
		}
		if late {
			shown, _ := tryToEvaluate[string](b, "document.body.innerText")
			b.Fatalf("%v\nThe page says:\n%s", err, shown)
		}
	}
}
