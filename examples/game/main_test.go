package main

import (
	"path/filepath"
	"testing"
	"time"
)

// The hero gains 1.5 in each frame of 15 ms, although the steps are of 20 ms.
func Example() {
	main()
	// Output:
	//        | hills 0.00 cloud 0.00 hero 0.00
	//        | hills 0.00 cloud -0.10 hero 1.00
	//        | hills 0.00 cloud -0.25 hero 2.50
	// escape | hills 0.00 cloud -0.25 hero 2.50
	// save   | hills 0.00 cloud -0.25 hero 2.50
	// escape | hills 0.00 cloud -0.40 hero 4.00
	//        | hills 0.00 cloud -0.55 hero 5.50
	// escape | hills 0.00 cloud -0.55 hero 5.50
	// load   | hills 0.00 cloud -0.25 hero 2.50
	// escape | hills 0.00 cloud -0.40 hero 4.00
}

func TestANewGameGoesOnFromASave(t *testing.T) {
	path := filepath.Join(t.TempDir(), "slot")
	lastScreen := func(keys ...string) string {
		var screen textScreen
		g, err := newGame(&screen, path)
		if err != nil {
			t.Fatal(err)
		}
		defer g.play.Close()
		for _, key := range keys {
			screen.present()
			if err := g.frame(33*time.Millisecond, key); err != nil {
				t.Fatal(err)
			}
		}
		return screen.present()
	}
	want := lastScreen("", "", "escape", "save", "escape", "")
	if got := lastScreen("escape", "load", "escape", ""); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
