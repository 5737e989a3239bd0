package rollback

// trackLength is how many inputs or checksums of one player a session can hold.
// Peers within the limits of Config are never that far apart.
const trackLength = 1024

// A track is the recent part of a numbered list of byte strings, such as one player's inputs by frame.
// Entries may arrive in any order. It has all from first up to end, and perhaps some beyond a gap.
type track struct {
	first, end uint64
	slots      []slot
}

type slot struct {
	next uint64 // This is the number after the entry's, and so zero in an unused slot.
	data []byte
}

// newTrack returns a track that needs no more memory for entries of the usual size.
func newTrack(length, usualSize int) track {
	t := track{slots: make([]slot, length)}
	memory := make([]byte, length*usualSize)
	for i := range t.slots {
		t.slots[i].data = memory[i*usualSize:][:0:usualSize]
	}
	return t
}

func (t *track) slot(number uint64) *slot { return &t.slots[number%uint64(len(t.slots))] }

// at returns an entry from first up to end. It is good until that is forgotten.
func (t *track) at(number uint64) []byte { return t.slot(number).data }

// wants reports whether the track lacks an entry and has room for it.
func (t *track) wants(number uint64) bool {
	return number >= t.end && number-t.first < uint64(len(t.slots)) && t.slot(number).next != number+1
}

// put stores a copy of an entry, if the track wants it.
func (t *track) put(number uint64, data []byte) {
	if !t.wants(number) {
		return
	}
	s := t.slot(number)
	s.next, s.data = number+1, append(s.data[:0], data...)
	for t.slot(t.end).next == t.end+1 {
		t.end++
	}
}

// push adds the next entry, in place of the oldest if the track is full.
func (t *track) push(data []byte) {
	if t.end-t.first == uint64(len(t.slots)) {
		t.first++
	}
	t.put(t.end, data)
}

// forget makes room by giving up the entries before a number.
func (t *track) forget(before uint64) { t.first = max(t.first, min(before, t.end)) }
