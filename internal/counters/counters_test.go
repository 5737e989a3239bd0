package counters

import (
	"slices"
	"testing"
)

func expectCounters(t *testing.T, s *Set, unclaimed int, want ...Counter) {
	t.Helper()
	if got := slices.Collect(s.Sorted()); !slices.Equal(got, want) || s.Unclaimed() != unclaimed {
		t.Errorf("got %v with %d unclaimed, want %v with %d", got, s.Unclaimed(), want, unclaimed)
	}
}

func TestAStateKeepsAddressesAndLeavesNothingOfTheOneBefore(t *testing.T) {
	var s Set
	b, c := s.Claim("b", true), s.Claim("c", false)
	*c = 3
	expectCounters(t, &s, 0, Counter{"c", 3, false})

	s.Replace([]Counter{{"a", 1, false}, {"b", 2, true}}, false)
	s.DropRevived()
	expectCounters(t, &s, 1, Counter{"a", 1, false}, Counter{"b", 2, true})
	if *b != 2 || *c != 0 || !s.IsUnclaimed("a") || !slices.Equal(s.UnclaimedUnder(""), []string{"a"}) {
		t.Errorf("b is %d, c is %d, and %q are unclaimed", *b, *c, s.UnclaimedUnder(""))
	}

	s.Replace(nil, false)
	expectCounters(t, &s, 0)
}

func TestWhatARollbackRevivesGoesAgainUnlessItIsClaimed(t *testing.T) {
	var s Set
	*s.Claim("gone", false), *s.Claim("back", false) = 1, 2
	state := slices.Collect(s.Sorted())
	if s.Delete("gone") != 1 || s.Delete("back") != 2 || !s.Replace(state, true) {
		t.Fatal("the counters were not deleted and revived")
	}
	s.Claim("back", false)
	s.DropRevived()
	expectCounters(t, &s, 0, Counter{"back", 2, false})
}
