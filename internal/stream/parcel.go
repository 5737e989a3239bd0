package stream

import (
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"
)

// A parcel is small and in memory, so its container is a header, the content, and one hash of both.

// ParcelVersion is the version of the parcels written, and the newest one read.
const ParcelVersion = 1

const (
	parcelMagic      = "\x89WFP"
	parcelHeaderSize = len(parcelMagic) + 1
)

// BeginParcel appends the header of a parcel.
func BeginParcel(dst []byte) []byte { return append(append(dst, parcelMagic...), ParcelVersion) }

// EndParcel completes the parcel that begins at an index of dst.
func EndParcel(dst []byte, start int) []byte { return le.AppendUint64(dst, xxh3.Hash(dst[start:])) }

// OpenParcel returns the verified content of a parcel.
func OpenParcel(parcel []byte) (content []byte, err error) {
	end := len(parcel) - hashSize
	switch start := parcel[:min(len(parcel), len(parcelMagic))]; {
	case len(parcel) == 0:
		return nil, fmt.Errorf("%w: the input is empty", ErrNotSave)
	case !strings.HasPrefix(parcelMagic, string(start)):
		return nil, fmt.Errorf("%w: %s", ErrNotSave, Foreign(parcel))
	case len(parcel) >= parcelHeaderSize && parcel[len(parcelMagic)] > ParcelVersion:
		return nil, newerVersion(uint32(parcel[len(parcelMagic)]), ParcelVersion)
	case end < parcelHeaderSize || parcel[len(parcelMagic)] == 0 || xxh3.Hash(parcel[:end]) != le.Uint64(parcel[end:]):
		return nil, fmt.Errorf("%w: it is cut short, has more after its end, or fails its integrity check", ErrCorrupt)
	}
	return parcel[parcelHeaderSize:end], nil
}
