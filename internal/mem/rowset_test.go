package mem

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/internal/entity"
)

func rowsInSpans(spans []Span) (rows []int) {
	for _, span := range spans {
		for row := span.Lo; row < span.Hi; row++ {
			rows = append(rows, int(row))
		}
	}
	return rows
}

func TestRowSetAgainstAList(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for round := range 600 {
		n := []int{1, 63, 64, 65, 128, MaxSetRows, 1 + random.IntN(MaxSetRows)}[round%7]
		var set RowSet
		set.Reset(n)
		want := rowsInSpans([]Span{{Hi: uint16(n)}})
		for range random.IntN(4) {
			drops, percent := make([]byte, n), []int{0, 1, 50, 99, 100}[random.IntN(5)]
			for row := range drops {
				drops[row] = byte(bit(random.IntN(100) < percent))
			}
			dropRows(t, random, &set, want, drops)
			want = slices.DeleteFunc(want, func(row int) bool { return drops[row] == 1 })
		}

		if set.Empty() != (len(want) == 0) {
			t.Fatalf("round %d: empty is %v with %d rows", round, set.Empty(), len(want))
		}
		singles, runs := set.SingleRows(make([]Span, n)), set.AppendRuns(nil)
		if len(singles) != len(want) || !slices.Equal(rowsInSpans(singles), want) || !slices.Equal(rowsInSpans(runs), want) {
			t.Fatalf("round %d: got %v and %v, want the rows %v", round, singles, runs, want)
		}
		for i := 1; i < len(runs); i++ {
			if runs[i-1].Hi == runs[i].Lo {
				t.Fatalf("round %d: the runs %v and %v are one", round, runs[i-1], runs[i])
			}
		}
	}
}

// dropRows removes the rows whose byte is 1 from a set, in one of the ways that it has.
func dropRows(t *testing.T, random *rand.Rand, set *RowSet, inSet []int, drops []byte) {
	t.Helper()
	switch random.IntN(4) {
	case 0:
		set.Keep(func(row int) bool {
			if _, found := slices.BinarySearch(inSet, row); !found {
				t.Fatalf("keep asks about row %d, which is not in the set", row)
			}
			return drops[row] == 0
		})
	case 1:
		set.KeepFlagged(drops, 0)
	case 2:
		stays := make([]byte, len(drops))
		for row := range drops {
			stays[row] = 1 - drops[row]
		}
		set.KeepFlagged(stays, 1)
	case 3:
		first, ids := random.IntN(MaxSetRows-len(drops)+1), make([]entity.ID, len(drops))
		marks, indexes := make(Bitset, MaxSetRows/64), Bitset{}
		for row := range drops {
			ids[row] = entity.New(uint32(3*row), 1)
			if drops[row] == 1 {
				indexes.Add(ids[row].Index())
				marks.Add(uint32(first + row))
			}
			marks.Add(random.Uint32N(MaxSetRows)) // A mark may be out of date.
		}
		set.DropMarked(marks, first, ids, indexes)
	}
}
