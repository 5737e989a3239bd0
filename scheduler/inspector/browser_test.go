//go:build !js

package inspector

import (
	"context"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

func TestInABrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("a browser takes too long for -short")
	}
	window := newWindow(t)
	for _, c := range []struct {
		name string
		test func(*testing.T, context.Context)
	}{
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
		{"a user looks around and takes control", testControl},
		{"a read-only page offers no control", testReadOnly},
		{"the slider steps back", testSteppingBack},
		{"a user edits an entity", testEditing},
		{"markup stays text", testMarkup},
		{"a read that fails says why", testFailedReads},
		{"a slow edit is sent once and its failure is told", testSlowEdit},
		{"a search ends those that it overtakes", testOvertakenSearches},
		{"the keyboard is enough", testKeyboard},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(t, window) })
	}
}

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

// newWindow starts a browser that resolves no name but those of this machine. All cases share its window, since each new one takes a process.
func newWindow(t *testing.T) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(findBrowser(t)), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	must(t, chromedp.Do(ctx, chromedp.EmulateViewport(1280, 720)))
	return ctx
}
