package executor

import (
	"testing"
	"time"
)

func TestAHelperLingersLongerOnlyWhileItIsSoonMissed(t *testing.T) {
	var s stay
	for i, step := range []struct{ gap, want time.Duration }{
		{time.Second, linger},
		{2 * linger, linger},
		{2 * linger, longLinger},
		{2 * linger, longLinger},
		{15 * time.Millisecond, linger},
		{2 * linger, linger},
	} {
		s.idleSince += step.gap
		if s.arrive(s.idleSince + step.gap); s.limit() != step.want {
			t.Errorf("after call %d the helper lingers %v, want %v", i, s.limit(), step.want)
		}
	}
}
