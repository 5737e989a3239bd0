package wire

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/weft-ecs/weft/internal/engine"
	"github.com/weft-ecs/weft/internal/value"
)

// A specimen is a value of one format, with the means to read others.
type specimen struct {
	encoded []byte
	// matches reports whether data decodes to the value, and recode encodes what data decodes to.
	matches func(data []byte) bool
	recode  func(data []byte) ([]byte, error)
}

func specimenOf[T any](f Format[T], v T) specimen {
	return specimen{
		f.Encode(v),
		func(data []byte) bool {
			got, err := f.Decode(data)
			return err == nil && reflect.DeepEqual(got, v)
		},
		func(data []byte) ([]byte, error) {
			got, err := f.Decode(data)
			return f.Encode(got), err
		},
	}
}

func specimens() []specimen {
	const session = "c0123456789abcdef-1"
	input := Message{Input, false, "", "room", value.Intern(TypeInfo{"main.Move", "schema"}), []byte{1, 2}}
	piece := Message{Input, true, "a", "b", input.Type, []byte{3}}
	results := []Result{{1, 2, Refusal{NoWorld, "gone"}}}
	border := Border{7, []Message{piece}}
	return []specimen{
		specimenOf(SettingsFormat, Settings{16, time.Second / 60}),
		specimenOf(RegionFormat, Region{"north"}),
		specimenOf(RecordFormat, Record{
			1, 2, 3, Running, "host", "address", time.Second, "build", true, 4, 5, 6, 7, Pointer{8, 9, 10, 11, 12}, "next", true, "failure", 13,
			[]Entry{{2, Received, session, 14, 15, input, Refusal{}}, {3, Received, "s1", 16, 0, piece, Refusal{Full, "full"}}, {Frame: 4, Event: Sampled, Name: "room", Number: 17}},
		}),
		specimenOf(ChunkFormat, Chunk{1, 2, []byte{3}}),
		specimenOf(CheckpointFormat, Checkpoint{
			1, 2, 3, []SavedWorld{{"room", "kind", []byte{4}, []string{"main.Move"}, []byte{5}}}, []string{"north"},
			[]Sender{{session, 6, 7, 8, []byte{9}, results}}, []SavedOutbox{{"s1", 10, []Message{piece}}}, []SavedBorders{{"south", []Border{border}}},
		}),
		specimenOf(BorderFormat, border),
		specimenOf(BatchFormat, Batch{session, 1, 2, 3, 4, []Message{input, input}}),
		specimenOf(AckFormat, Ack{"s0", session, 1, 2, true, 3, results, true, 4, 5}),
		specimenOf(PresenceFormat, Presence{"host", "address", "build", 1, true, false, 2, []Holding{{"s0", 3, 4, true}}}),
		specimenOf(OrderFormat, Order{Move, "client", 1, "host", "s0", "room", 2}),
		specimenOf(LocationFormat, Location{1, "s0", Redirect, "host", "address", 2}),
	}
}

// Hosts of two releases talk to each other in an upgrade, so what is only sent is frozen too.
func TestVersion1IsFrozen(t *testing.T) {
	text, err := os.ReadFile("testdata/version1.hex")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Fields(string(text))
	for i, s := range specimens() {
		frozen, err := hex.DecodeString(lines[i])
		if err != nil || !bytes.Equal(frozen, s.encoded) || !s.matches(frozen) {
			t.Errorf("format %c is now %x", s.encoded[1], s.encoded)
		}
	}
	if got := fmt.Sprint(Settings{Shards: 1000}.Home("abc"), " ", RegionKey("abc")); got != "s874 rba7816bf8f01cfea414140de5dae2223" {
		t.Errorf("the keys of an id are %s", got)
	}
}

func TestWhatIsCutShortOrTooLongIsRefused(t *testing.T) {
	for _, s := range specimens() {
		for n := range len(s.encoded) + 2 {
			if _, err := s.recode(append(s.encoded, 0)[:n]); errors.Is(err, ErrFormat) == (n == len(s.encoded)) {
				t.Errorf("%d of the %d bytes of format %c give the error %v", n, len(s.encoded), s.encoded[1], err)
			}
		}
	}
}

func TestSizesAreUpperBounds(t *testing.T) {
	long := func(n int) string { return strings.Repeat("x", n) }
	largest := Entry{Name: long(64), Refusal: Refusal{Text: Shorten(long(5000))}, Message: Message{
		From: ReturnedPrefix + long(MaxName), To: long(MaxName), Type: KindType(long(maxTypeSize)), Data: make([]byte, MaxInput),
	}}
	empty := len(RecordFormat.Encode(Record{}))
	for _, e := range []Entry{{}, largest} {
		if size := len(RecordFormat.Encode(Record{Entries: []Entry{e}})) - empty; size > e.Size() || e.Size() > engine.MaxData*3/4 {
			t.Errorf("an entry of %d bytes has the size %d", size, e.Size())
		}
	}
}

func FuzzDecode(f *testing.F) {
	all := specimens()
	for _, s := range all {
		f.Add(s.encoded)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, s := range all {
			once, err := s.recode(data)
			if err != nil {
				continue
			}
			if twice, err := s.recode(once); err != nil || !bytes.Equal(once, twice) {
				t.Errorf("%x is read and written as %x, and that as %x: %v", data, once, twice, err)
			}
		}
	})
}
