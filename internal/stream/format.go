// Package stream is the container of a save: a header, then blocks that each
// carry a hash of the file so far. A Reader hands out only verified bytes.
// The simpler container of a parcel is in parcel.go, and kinds.go tells the kinds of file apart.
package stream

import (
	"encoding/binary"
	"errors"
)

// Version is the format version written, and the newest one read.
const Version = 1

const (
	magic      = "\x89WEFT\r\n\x1a"
	headerSize = len(magic) + 4
	// blockSize is the payload of every block but the last, which is shorter.
	blockSize  = 64 << 10
	lengthSize = 4
	hashSize   = 8
)

// These errors are the ways in which a file can be unreadable.
var (
	ErrNotSave = errors.New("weft: not a Weft save")
	ErrVersion = errors.New("weft: the save is of a newer format")
	ErrCorrupt = errors.New("weft: the save is damaged")
)

var le = binary.LittleEndian
