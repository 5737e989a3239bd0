package persist

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/stream"
)

// maxMembers bounds the entities in a parcel, and its roots.
const maxMembers = 1 << 24

// A member is an entity of a parcel. Each comes after its parent and its older siblings.
type member struct {
	// up is the distance back to its parent, or 0 if it has none in the parcel.
	up int
	// components counts its entries in a list that has the components of each member in turn.
	components int
	disabled   bool
}

// A memberPair is the numbers of a link's source and target.
type memberPair struct{ source, target uint32 }

// Pack appends a parcel of some entities and their descendants to dst. After an error it returns dst.
func (p *State) Pack(w *core.World, dst []byte, roots []entity.ID) ([]byte, error) {
	if w.InStage() {
		panic(misuse.Mistake("Pack cannot be called while systems run: record it with commands.Pack, or make the system exclusive"))
	}
	// A marshaler that packs would be called for that parcel too, without end.
	if outer := w.FrozenBy(); outer == "Pack" || outer == "Checksum" || outer == "Diff" {
		return dst, nestedCallError("Pack", outer)
	}
	if err := w.CheckRoots("Pack", roots); err != nil {
		return dst, err
	}
	defer w.Thaw(w.Freeze("Pack"))
	packer := take(&p.packer)
	parcel, err := packer.pack(w, dst, roots)
	p.packer = packer
	if err != nil {
		return dst, failed("Pack", err)
	}
	return parcel, nil
}

// Unpack spawns the entities of a parcel, and returns a copy for each root that Pack was given.
// All of it is read and checked first, and all of the user's code but hooks runs before anything changes.
func (p *State) Unpack(w *core.World, parcel []byte) ([]entity.ID, error) {
	w.CheckUnpack()
	content, err := stream.OpenParcel(parcel)
	if err != nil {
		return nil, parcelError{err}
	}
	u := take(&p.unpacker)
	if err := u.read(p, w, content); err != nil {
		u.release()
		p.unpacker = u
		return nil, parcelError{err}
	}
	w.CountArrivals(len(u.members))
	roots := u.build(w)
	u.release()
	w.AnnounceArrivals(u.copies)
	p.unpacker = u
	return roots, nil
}

// CountRoots returns the number of roots that Unpack returns for a parcel, unless that fails. It finds damage, but no forgery.
func CountRoots(parcel []byte) (int, error) {
	content, err := stream.OpenParcel(parcel)
	if err != nil {
		return 0, parcelError{err}
	}
	n, size := binary.Uvarint(content)
	if size <= 0 || n > uint64(min(len(content), maxMembers)) {
		return 0, parcelError{fmt.Errorf("%w: it announces %d roots", stream.ErrCorrupt, n)}
	}
	return int(n), nil
}

// A parcelError is an error of the save's reader, which speaks of a parcel instead.
type parcelError struct{ cause error }

var ofParcels = strings.NewReplacer("weft: the save ", "weft: the parcel ", "weft: not a Weft save", "weft: not a Weft parcel")

func (e parcelError) Error() string { return ofParcels.Replace(e.cause.Error()) }

func (e parcelError) Unwrap() error { return e.cause }
