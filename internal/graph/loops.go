package graph

import "time"

// Loops adds up the measured times of parallel loops.
type Loops struct {
	Pieces int
	// Wall goes by the clock of the worker that started each loop, and Work is that of the pieces on all workers.
	Wall, Work time.Duration
	// Undivided is the part of Work in loops that had only one piece.
	Undivided time.Duration

	perPiece time.Duration // This is the sum of the other loops' mean times for a piece.
}

// Add counts one loop.
func (l *Loops) Add(wall time.Duration, pieces int, work time.Duration) {
	one := Loops{Pieces: pieces, Wall: wall, Work: work}
	if pieces > 1 {
		one.perPiece = work / time.Duration(pieces)
	} else {
		one.Undivided = work
	}
	l.Merge(one)
}

// Merge counts other loops.
func (l *Loops) Merge(other Loops) {
	l.Pieces += other.Pieces
	l.Wall += other.Wall
	l.Work += other.Work
	l.Undivided += other.Undivided
	l.perPiece += other.perPiece
}

// Split divides a stretch of one worker's time, which holds the loops, into serial and parallel work.
func (l *Loops) Split(stretch time.Duration) (serial, parallel Work) {
	if rest := stretch - l.Wall + l.Undivided; rest > 0 {
		serial = Work{Time: rest, Jobs: 1}
	}
	return serial, Work{Time: l.Work - l.Undivided, Jobs: l.Width()}
}

// Width returns the mean number of pieces in the loops that had several, weighted by time, or 0 if none had.
func (l *Loops) Width() int {
	if l.perPiece == 0 {
		return 0
	}
	return int((l.Work - l.Undivided + l.perPiece/2) / l.perPiece)
}
