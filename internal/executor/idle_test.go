package executor

import (
	"testing"
	"time"
)

func TestAHelperSpinsLongerOnlyWhileItIsSoonNeededAgain(t *testing.T) {
	var s spinPolicy
	for i, step := range []struct{ gap, want time.Duration }{
		{time.Second, helperSpin},
		{2 * helperSpin, helperSpin},
		{2 * helperSpin, longHelperSpin},
		{2 * helperSpin, longHelperSpin},
		{15 * time.Millisecond, helperSpin},
		{2 * helperSpin, helperSpin},
	} {
		s.idleSince += step.gap
		s.woken(s.idleSince + step.gap)
		if s.limit() != step.want {
			t.Errorf("after call %d the helper spins %v, want %v", i, s.limit(), step.want)
		}
	}
}
