package stream

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/weft-ecs/weft/internal/value"
)

func wrap(t *testing.T, payload []byte) []byte {
	t.Helper()
	var file bytes.Buffer
	w := NewWriter(&file)
	_, err := w.Write(payload)
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func readAll(file []byte, n int) error {
	r := value.NewDecoder(NewReader(bytes.NewReader(file)))
	r.Skip(uint64(n))
	return r.Close()
}

func TestItemsMayStraddleBlocks(t *testing.T) {
	for lead := blockSize - 16; lead <= blockSize+1; lead++ {
		first := bytes.Repeat([]byte{7}, lead)
		payload := append(binary.AppendUvarint(bytes.Clone(first), 1<<60), "\x05hello"...)
		src := bytes.NewBuffer(append(wrap(t, payload), "after"...))
		r := value.NewDecoder(NewReader(iotest.HalfReader(src)))
		if !bytes.Equal(r.Bytes(uint64(lead)), first) || r.Uint() != 1<<60 || r.Text() != "hello" || r.Close() != nil {
			t.Fatalf("after %d bytes: %v", lead, r.Err())
		}
		if src.String() != "after" {
			t.Fatalf("the reader left %q", src)
		}
	}
}

func TestEveryCutAndFlipIsFound(t *testing.T) {
	file := wrap(t, []byte("payload"))
	for i := range file {
		if err := readAll(file[:i], 7); i > 0 && !errors.Is(err, ErrCorrupt) || err == nil {
			t.Errorf("cut at %d: %v", i, err)
		}
		for bit := range 8 {
			flipped := bytes.Clone(file)
			flipped[i] ^= 1 << bit
			want := ErrCorrupt
			if i < len(magic) {
				want = ErrNotSave
			} else if i < headerSize && flipped[len(magic)] != 0 {
				want = ErrVersion
			}
			if err := readAll(flipped, 7); !errors.Is(err, want) {
				t.Errorf("bit %d of byte %d: got %v, want %v", bit, i, err, want)
			}
		}
	}
}

func TestARepeatedBlockIsFound(t *testing.T) {
	file := wrap(t, make([]byte, 2*blockSize))
	const size = lengthSize + blockSize + hashSize
	copy(file[headerSize+size:], file[headerSize:headerSize+size])
	if err := readAll(file, 2*blockSize); !errors.Is(err, ErrCorrupt) {
		t.Error(err)
	}
}

func TestContentMustMatchWhatIsRead(t *testing.T) {
	file := wrap(t, bytes.Repeat([]byte{0xff}, 100))
	for name, read := range map[string]func(*value.Decoder){
		"too little":    func(r *value.Decoder) { r.Skip(99) },
		"too much":      func(r *value.Decoder) { r.Fill(make([]byte, 101)) },
		"long varint":   func(r *value.Decoder) { r.Count(1); r.Skip(90) },
		"huge claim":    func(r *value.Decoder) { r.Claim(1<<30, 1<<40); r.Skip(100) },
		"claims add up": func(r *value.Decoder) { r.Claim(60, 1); r.Claim(30, 2); r.Skip(100) },
	} {
		r := value.NewDecoder(NewReader(bytes.NewReader(file)))
		read(r)
		if !errors.Is(r.Close(), ErrCorrupt) {
			t.Errorf("%s: %v", name, r.Err())
		}
	}
}

type shortWriter struct{}

func (shortWriter) Write(p []byte) (int, error) { return len(p) - 1, nil }

func TestFailuresOfTheMediumAreReturned(t *testing.T) {
	if err := NewWriter(shortWriter{}).Close(); !errors.Is(err, io.ErrShortWrite) {
		t.Error(err)
	}
	broken := io.MultiReader(strings.NewReader(magic), iotest.ErrReader(io.ErrClosedPipe))
	if _, err := NewReader(broken).Next(); !errors.Is(err, io.ErrClosedPipe) || errors.Is(err, ErrCorrupt) {
		t.Error(err)
	}
}
