package graph

import (
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestOrderTakesTheLowestNodeThatIsFree(t *testing.T) {
	order, cycle := Order([][]int{{2}, {}, {}, {}, {0, 0}})
	if want := []int{1, 2, 0, 3, 4}; !slices.Equal(order, want) || cycle != nil {
		t.Errorf("order %v, cycle %v; want %v", order, cycle, want)
	}
}

func TestOrderReportsOnlyTheNodesOnACycle(t *testing.T) {
	for _, c := range []struct {
		preds [][]int
		want  []int
	}{
		{[][]int{{2}, {4, 3}, {1}, {2}, {}}, []int{1, 2, 3}},
		{[][]int{{}, {1}}, []int{1}},
	} {
		if order, cycle := Order(c.preds); order != nil || !slices.Equal(cycle, c.want) {
			t.Errorf("Order(%v) = %v, %v; want the cycle %v", c.preds, order, cycle, c.want)
		}
	}
}

func TestLinkerGivesTheTransitiveReduction(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		touches := rapid.SliceOfN(rapid.MapOfN(rapid.IntRange(0, 5), rapid.SampledFrom([]Mode{Read, Send, Write}), 0, 3), 1, 80).Draw(t, "touches")
		conflict := func(a, b int) bool {
			for key, mode := range touches[a] {
				if other, shared := touches[b][key]; shared && (mode != other || mode == Write) && (a+b)%5 != 0 {
					return true
				}
			}
			return false
		}
		var linker Linker[int]
		reaches := make([]map[int]bool, len(touches))
		for n := range touches {
			var after, want []int
			if n > 0 {
				after = rapid.SliceOfN(rapid.IntRange(0, n-1), 0, 2).Draw(t, "after")
			}
			reaches[n] = map[int]bool{}
			for p := range n {
				if conflict(p, n) || slices.Contains(after, p) {
					want = append(want, p)
					maps.Copy(reaches[n], reaches[p])
				}
			}
			want = slices.DeleteFunc(want, func(p int) bool { return reaches[n][p] })
			for _, p := range want {
				reaches[n][p] = true
			}
			got := linker.Add(maps.All(touches[n]), after, func(p int) bool { return conflict(p, n) })
			if !slices.Equal(got, want) {
				t.Fatalf("node %d follows %v, want %v", n, got, want)
			}
		}
	})
}

func TestLinkerDoesNotCompareSendersWithEachOther(t *testing.T) {
	var linker Linker[int]
	asked := 0
	conflicts := func(int) bool { asked++; return true }
	for range 100 {
		linker.Add(maps.All(map[int]Mode{0: Send}), nil, conflicts)
	}
	if preds := linker.Add(maps.All(map[int]Mode{0: Read}), nil, conflicts); len(preds) != 100 || asked != 100 {
		t.Errorf("the reader follows %d senders after %d questions, want 100 and 100", len(preds), asked)
	}
}

var diamond = [][]int{{}, {0}, {0}, {1, 2}}

func TestCriticalPathIsTheLongestChain(t *testing.T) {
	path, length := CriticalPath(diamond, []Work{{1, 1}, {20, 10}, {5, 1}, {1, 1}})
	if !slices.Equal(path, []int{0, 2, 3}) || length != 7 {
		t.Errorf("path %v of length %d, want [0 2 3] of 7", path, length)
	}
	if path, _ := CriticalPath(diamond, make([]Work, 4)); path != nil {
		t.Errorf("path %v without any times", path)
	}
}

func TestMakespanShrinksToTheCriticalPath(t *testing.T) {
	work := []Work{{10, 1}, {80, 8}, {20, 1}, {0, 0}}
	for cores, want := range map[int]time.Duration{1: 110, 2: 70, 4: 50, 64: 30} {
		if got := Makespan(diamond, work, cores); got != want {
			t.Errorf("%d cores take %d, want %d", cores, got, want)
		}
	}
}
