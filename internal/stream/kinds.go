package stream

import (
	"bytes"
	"fmt"
)

// ReplayMagic starts a replay, whose format is package rollback's.
const ReplayMagic = "\x89WEFR\r\n\x1a"

// Identify says which of Weft's binary files has a start, and what reads it, for the error of a reader that
// wanted another kind. It returns "" for any other start.
func Identify(start []byte) string {
	switch {
	case bytes.HasPrefix(start, []byte(magic)):
		return "it is a save of a whole world, which Load reads"
	case bytes.HasPrefix(start, []byte(parcelMagic)):
		return "it is a parcel, which ecs.Unpack reads"
	case bytes.HasPrefix(start, []byte(ReplayMagic)):
		return "it is a replay, which rollback.OpenReplay plays"
	}
	return ""
}

// Foreign says what a file is that lacks the magic number which its reader wants.
func Foreign(start []byte) string {
	if kind := Identify(start); kind != "" {
		return kind
	}
	return fmt.Sprintf("it starts with %q", start[:min(len(start), headerSize)])
}
