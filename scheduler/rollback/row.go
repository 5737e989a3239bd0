package rollback

import (
	"encoding/binary"
	"errors"

	"github.com/weft-ecs/weft/internal/scan"
)

// A row is all that one frame gets from the players: for each a varint length and the encoded input.
// The length is zero for one who has left. A confirmed row ends with the world's checksum after the frame.

const (
	checksumSize = 8
	maxRow       = maxPlayers*(2+maxInput) + checksumSize
)

var (
	le = binary.LittleEndian

	errRow = errors.New("a frame's inputs do not fit their lengths")
)

func appendInput(row, input []byte) []byte {
	return append(binary.AppendUvarint(row, uint64(len(input))), input...)
}

// cutInput returns the first input of a row, and what follows.
func cutInput(row []byte) (input, rest []byte, err error) {
	in := scan.New(row, errRow)
	input = in.Bytes(in.Number(maxInput))
	return input, in.Rest, in.Err
}

// cutChecksum takes apart a confirmed row, which must be long enough.
func cutChecksum(confirmed []byte) (row []byte, checksum uint64) {
	n := len(confirmed) - checksumSize
	return confirmed[:n], le.Uint64(confirmed[n:])
}
