package savetool

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/value"
)

// unsigned returns a number of up to 8 bytes.
func unsigned(encoded []byte) uint64 {
	var word [8]byte
	copy(word[:], encoded)
	return binary.LittleEndian.Uint64(word[:])
}

func signed(encoded []byte) int64 {
	unused := 64 - 8*len(encoded)
	return int64(unsigned(encoded)) << unused >> unused
}

func isSigned(kind string) bool   { return strings.HasPrefix(kind, "int") }
func isUnsigned(kind string) bool { return strings.HasPrefix(kind, "uint") }
func isFloat(kind string) bool    { return strings.HasPrefix(kind, "float") }
func isComplex(kind string) bool  { return strings.HasPrefix(kind, "complex") }

func float(encoded []byte) float64 {
	if len(encoded) == 4 {
		return float64(math.Float32frombits(uint32(unsigned(encoded))))
	}
	return math.Float64frombits(unsigned(encoded))
}

// appendFloat appends the fewest digits that tell a float from all others of its size.
func appendFloat(text, encoded []byte) []byte {
	f, format := float(encoded), byte('g')
	if size := math.Abs(f); size >= 1e-4 && size < 1e21 {
		format = 'f'
	}
	return strconv.AppendFloat(text, f, format, -1, 8*len(encoded))
}

// appendLeaf appends a value that has no parts and is no string.
func appendLeaf(text []byte, v value.Saved) []byte {
	switch kind, encoded := v.Kind(), v.Bytes(); {
	case isFloat(kind):
		return appendFloat(text, encoded)
	case isSigned(kind):
		return strconv.AppendInt(text, signed(encoded), 10)
	case isUnsigned(kind):
		return strconv.AppendUint(text, unsigned(encoded), 10)
	case isComplex(kind):
		half := len(encoded) / 2
		return append(text, strconv.FormatComplex(complex(float(encoded[:half]), float(encoded[half:])), 'g', -1, 8*len(encoded))...)
	case kind == value.ShapeBool:
		return strconv.AppendBool(text, encoded[0] == 1)
	case kind == value.ShapeEntity:
		return append(text, entity.ID(unsigned(encoded)).String()...)
	case kind == value.ShapeTime:
		return appendTime(text, v)
	default:
		return hex.AppendEncode(text, encoded)
	}
}

// appendTime appends a time as RFC 3339 has it, but for an offset that has seconds.
func appendTime(text []byte, v value.Saved) []byte {
	t, _ := v.Time()
	_, offset := t.Zone()
	if offset%60 == 0 {
		return t.AppendFormat(text, time.RFC3339Nano)
	}
	// Package time misprints a negative offset of less than a minute.
	sign, seconds := "+", int64(offset)
	if seconds < 0 {
		sign, seconds = "-", -seconds
	}
	return fmt.Appendf(t.AppendFormat(text, "2006-01-02T15:04:05.999999999"), "%s%02d:%02d:%02d", sign, seconds/3600, seconds/60%60, seconds%60)
}
