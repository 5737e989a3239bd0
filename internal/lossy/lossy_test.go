package lossy

import (
	"slices"
	"testing"
)

// deliveries sends the numbers below 200 from node 0 to node 1, one for each tick, and returns those that arrive.
func deliveries(n *Network) (got []byte) {
	for i := range 300 {
		if i < 200 {
			n.Send(0, 1, []byte{byte(i)})
		}
		for _, data := range n.Receive(1) {
			got = append(got, data[0])
		}
		n.Tick()
	}
	return got
}

func TestEachFaultShows(t *testing.T) {
	if got := deliveries(New(1, Faults{Delay: 3})); len(got) != 200 || !slices.IsSorted(got) {
		t.Errorf("a delay alone gave %v", got)
	}
	if got := deliveries(New(1, Faults{Loss: 0.5})); len(got) < 70 || len(got) > 130 {
		t.Errorf("%d of 200 packets survived a loss of half", len(got))
	}
	if got := deliveries(New(1, Faults{Repeat: 1})); len(got) != 400 {
		t.Errorf("200 repeated packets gave %d", len(got))
	}
	if got := deliveries(New(1, Faults{Jitter: 5})); len(got) != 200 || slices.IsSorted(got) {
		t.Errorf("jitter gave %v", got)
	}
}

func TestTheSeedDecides(t *testing.T) {
	faults := Faults{Loss: 0.2, Repeat: 0.2, Delay: 1, Jitter: 4}
	first := deliveries(New(1, faults))
	if !slices.Equal(first, deliveries(New(1, faults))) || slices.Equal(first, deliveries(New(2, faults))) {
		t.Error("the deliveries do not follow from the seed")
	}
}

func TestAPacketIsCopiedAndTakesItsDelay(t *testing.T) {
	n, data := New(1, Faults{Delay: 2}), []byte{7}
	n.Send(4, 1, data)
	data[0] = 8
	var arrivals []int
	for tick := range 4 {
		for from, got := range n.Receive(1) {
			arrivals = append(arrivals, tick, from, int(got[0]))
		}
		n.Tick()
	}
	if !slices.Equal(arrivals, []int{2, 4, 7}) {
		t.Errorf("tick, sender and content are %v", arrivals)
	}
}

func TestCutAndMend(t *testing.T) {
	n := New(1, Faults{})
	n.Cut(0, 1)
	if got := deliveries(n); len(got) != 0 {
		t.Errorf("%d packets passed a cut", len(got))
	}
	n.Mend(0, 1)
	n.Cut(1, 0)
	if got := deliveries(n); len(got) != 200 {
		t.Errorf("%d of 200 packets passed against a cut", len(got))
	}
}
