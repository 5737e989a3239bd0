package mem

import (
	"encoding/binary"
	"math/bits"

	"github.com/weft-ecs/weft/internal/entity"
)

// MaxSetRows is the most rows of a RowSet.
const MaxSetRows = 1024

// Span is the rows Lo to Hi-1 of one of some lists. Those of a RowSet are of list 0.
type Span struct {
	Lo, Hi uint16
	List   uint32
}

// RowSet has a bit for each of some rows. Tests clear bits without branching on
// what they find, so rows that match at random cost no mispredictions.
type RowSet struct {
	words [MaxSetRows / 64]uint64
	rows  int
	full  bool // full says that all rows are in the set, whatever words holds.
}

// Reset makes the set that of all of some rows, at least one.
func (r *RowSet) Reset(rows int) { r.rows, r.full = rows, true }

// open returns the words, for the caller to clear bits in.
func (r *RowSet) open() []uint64 {
	words := r.words[:(r.rows+63)/64]
	if r.full {
		for i := range words {
			words[i] = ^uint64(0)
		}
		words[len(words)-1] >>= -r.rows & 63
		r.full = false
	}
	return words
}

// Full reports whether no test has been applied since Reset.
func (r *RowSet) Full() bool { return r.full }

// Clear removes all rows.
func (r *RowSet) Clear() { clear(r.open()) }

// Empty reports whether no row is left.
func (r *RowSet) Empty() bool {
	if r.full {
		return false
	}
	for _, word := range r.open() {
		if word != 0 {
			return false
		}
	}
	return true
}

// Keep removes the rows that do not pass. It asks only about rows that are in the set.
func (r *RowSet) Keep(pass func(row int) bool) {
	func() { // The closure is inlined together with pass, as the loops of queries are.
		words := r.open()
		for i, word := range words {
			var kept uint64
			if word == ^uint64(0) {
				for row := i*64 + 63; row >= i*64; row-- {
					kept = kept<<1 | bit(pass(row))
				}
				word = 0
			}
			for ; word != 0; word &= word - 1 {
				kept |= word & -word & -bit(pass(i*64+bits.TrailingZeros64(word)))
			}
			words[i] = kept
		}
	}()
}

// wordAt returns the 64 bits of some words from a bit on. Those past their end are zero.
func wordAt(words []uint64, first uint) uint64 {
	word := words[first/64] >> (first % 64)
	if first%64 != 0 && first/64+1 < uint(len(words)) {
		word |= words[first/64+1] << (64 - first%64)
	}
	return word
}

// DropMarked removes the rows whose entity's index is in a set. It asks only about those with a bit in marks, counted from first.
func (r *RowSet) DropMarked(marks []uint64, first int, ids []entity.ID, indexes Bitset) {
	words := r.open()
	for i, word := range words {
		if suspects := word & wordAt(marks, uint(first+i*64)); suspects != 0 {
			words[i] = word &^ among(suspects, ids[i*64:], indexes)
		}
	}
}

// among returns those of some rows whose entity's index is in a set. It is quick if nearly all are.
// Inlined, its loop would not keep its variables in registers.
//
//go:noinline
func among(rows uint64, ids []entity.ID, indexes Bitset) uint64 {
	for rest := rows; rest != 0; rest &= rest - 1 {
		if !indexes.Has(uint32(ids[bits.TrailingZeros64(rest)])) {
			rows &^= rest & -rest
		}
	}
	return rows
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

// KeepFlagged keeps the rows whose byte, 0 or 1, equals want. It reads only the bytes of rows in the set.
func (r *RowSet) KeepFlagged(flags []byte, want byte) {
	const gather = 0x0102040810204080 // Multiplying by it moves the low bit of byte i to bit 56+i.
	words := r.open()
	for i, word := range words {
		var set uint64
		if word == ^uint64(0) {
			for j, eight := 0, flags[i*64:][:64]; j < 64; j += 8 {
				set |= binary.LittleEndian.Uint64(eight[j:]) * gather >> 56 << j
			}
		} else {
			for rest := word; rest != 0; rest &= rest - 1 {
				j := bits.TrailingZeros64(rest)
				set |= uint64(flags[i*64+j]) << j
			}
		}
		words[i] = word & (set ^ (uint64(want) - 1))
	}
}

// unitSpans makes each row a span of its own.
var unitSpans = func() (spans [MaxSetRows]Span) {
	for i := range spans {
		spans[i] = Span{Lo: uint16(i), Hi: uint16(i + 1)}
	}
	return spans
}()

// UnitSpans returns a span for each of the first n rows. The caller must not change them.
func UnitSpans(n int) []Span { return unitSpans[:n] }

// Fragmented reports whether the rows' runs are so short that spans of one row, whose loops are predictable, are faster.
func (r *RowSet) Fragmented() bool {
	const shortRun, fewRuns = 6, 8
	rows, runs := 0, 0
	for _, word := range r.open() {
		rows += bits.OnesCount64(word)
		runs += bits.OnesCount64(word &^ (word << 1))
	}
	return runs > fewRuns && rows < shortRun*runs
}

// SingleRows returns a span for each row, in a buffer that has room for all.
func (r *RowSet) SingleRows(buffer []Span) []Span {
	buffer, n := buffer[:cap(buffer)], 0
	for i, word := range r.open() {
		for units := (*[64]Span)(unitSpans[i*64:]); word != 0; word &= word - 1 {
			buffer[n] = units[bits.TrailingZeros64(word)&63]
			n++
		}
	}
	return buffer[:n]
}

// AppendRuns appends a span for each run of rows.
func (r *RowSet) AppendRuns(out []Span) []Span {
	var inside uint64 // It is 1 while a run is open.
	var lo uint16
	for i, word := range r.open() {
		for edges := word ^ (word<<1 | inside); edges != 0; edges &= edges - 1 {
			row := uint16(i*64 + bits.TrailingZeros64(edges))
			inside ^= 1
			if inside == 1 {
				lo = row
			} else {
				out = append(out, Span{Lo: lo, Hi: row})
			}
		}
	}
	if inside == 1 {
		out = append(out, Span{Lo: lo, Hi: uint16(r.rows)})
	}
	return out
}
