package replay

import (
	"testing"
	"time"
)

func TestTheFasterWayOfApplyingIsUsedNearlyAlways(t *testing.T) {
	const runs = 10_000
	var c Choice
	for _, inOrderIsFaster := range []bool{true, false, true} {
		slow := 0
		for run := range runs {
			inOrder, timed := c.Next()
			elapsed := time.Duration(100 + 900*(run%2)) // Two kinds of frame take turns.
			if inOrder != inOrderIsFaster {
				elapsed += elapsed / 4
				if run > mostPeriod+leastPeriod {
					slow++
				}
			}
			if run%11 == 0 {
				elapsed *= 50 // The thread was interrupted.
			}
			if timed {
				c.Record(inOrder, elapsed, 1, 2)
			}
		}
		if slow == 0 || slow > runs/100 {
			t.Errorf("with in order faster = %v, %d runs took the slower way: want a few, to notice a change", inOrderIsFaster, slow)
		}
	}
}
