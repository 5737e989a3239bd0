package savetool_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/persist"
	"github.com/weft-ecs/weft/internal/savetool"
	"github.com/weft-ecs/weft/internal/stream"
)

// readContent reads a save that passes the integrity check, whatever its content.
func readContent(content []byte) (*savetool.Save, error) {
	var file bytes.Buffer
	w := stream.NewWriter(&file)
	_, _ = w.Write(content)
	_ = w.Close()
	return savetool.Read(&file)
}

type shape map[string]any

func structOf(shapes ...int) shape {
	fields := make([]shape, len(shapes))
	for i, number := range shapes {
		fields[i] = shape{"name": "F" + strconv.Itoa(i), "shape": number}
	}
	return shape{"kind": "struct", "fields": fields}
}

func appendText(to, text []byte) []byte {
	return append(binary.AppendUvarint(to, uint64(len(text))), text...)
}

// forged reads a save without entities that has one resource.
func forged(t *testing.T, schema []shape, encoded []byte) (*savetool.Save, error) {
	described, err := cbor.Marshal(schema)
	must(t, err)
	content := appendText([]byte{1, 0, 0, 0, 0, 0, 1, 1, 'r'}, described)
	return readContent(append(append(content, encoded...), 0, 0))
}

func TestTypesThatMultiplyTakeLittleText(t *testing.T) {
	const levels = 45
	var empties, shares []shape
	encoded := []byte{1}
	for i := range levels {
		empties = append(empties, structOf(i+2, i+2))
		shares = append(shares, structOf(2*i+1, 2*i+1), shape{"kind": "shared", "elem": 2*i + 2})
		encoded = append(appendText([]byte{0}, encoded), 1)
	}
	empties = append(append([]shape{structOf(1, levels+2)}, empties...), structOf(), shape{"kind": "bool"})
	for _, c := range []struct {
		schema  []shape
		encoded []byte
	}{
		{empties, []byte{1}},
		{append(shares, shape{"kind": "bool"}), encoded},
		{[]shape{structOf(1, 3), {"kind": "array", "len": uint64(1 << 63), "elem": 2}, structOf(), {"kind": "bool"}}, []byte{1}},
	} {
		a, err := forged(t, c.schema, c.encoded)
		must(t, err)
		// A shape that nothing uses keeps the bytes from being compared as they are.
		b, err := forged(t, append(c.schema, structOf()), c.encoded)
		must(t, err)
		if text, got := shown(t, a), differences(t, a, b); len(text) > 20_000 || got != nil {
			t.Errorf("got %d bytes of JSON, and %q", len(text), got)
		}
	}
}

func TestTextOutOfProportionIsRefused(t *testing.T) {
	const n = 20_000
	wide := structOf(append(make([]int, n), 3)...)
	for _, field := range wide["fields"].([]shape)[:n] {
		field["shape"] = 2
	}
	schema := []shape{{"kind": "array", "len": 10 * n, "elem": 1}, wide, structOf(), {"kind": "bool"}}
	a, err := forged(t, schema, make([]byte, 10*n))
	must(t, err)
	b, err := forged(t, append(schema, structOf()), make([]byte, 10*n))
	must(t, err)
	// This leaves only the text that any save may have, and keeps the test short.
	a.Size, b.Size = 0, 0
	if err := a.Show(io.Discard); err == nil || !strings.Contains(err.Error(), "1024 times") {
		t.Errorf("Show: %v", err)
	}
	if err := savetool.Diff(a, b, func(persist.Difference) bool { return true }); err == nil {
		t.Error("Diff went on to the end")
	}
}

func TestValuesAreCheckedWithoutTheirTypes(t *testing.T) {
	tall := []shape{{"kind": "slice", "elem": 1}}
	for i := range 90 {
		tall = append(tall, structOf((i+2)%91))
	}
	for part, c := range map[string]struct {
		schema  []shape
		encoded []byte
	}{
		"a bool is 2":    {[]shape{structOf(1), {"kind": "array", "len": 2, "elem": 2}, {"kind": "bool"}}, []byte{1, 2}},
		"a bool is 3":    {[]shape{{"kind": "shared", "elem": 1}, {"kind": "bool"}}, []byte{0, 1, 3}},
		"data follows":   {[]shape{{"kind": "shared", "elem": 1}, {"kind": "bool"}}, []byte{0, 2, 1, 1}},
		"shared value 1": {[]shape{{"kind": "shared", "elem": 1}, {"kind": "bool"}}, []byte{1}},
		"more than it":   {[]shape{{"kind": "slice", "elem": 1}, structOf()}, binary.AppendUvarint(nil, 1<<30)},
		"nested":         {tall, append(bytes.Repeat([]byte{2}, 9000), 0)},
	} {
		if _, err := forged(t, c.schema, c.encoded); !errors.Is(err, ecs.ErrCorrupt) || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want %q", err, part)
		}
	}
}

func soundContent(t testing.TB) []byte {
	g := newGame(t, "here", ecs.Tracked())
	g.play(5, 80)
	content, err := stream.ReadAll(bytes.NewReader(fileOf(t, g.World)))
	must(t, err)
	return content
}

// useAnything prints and compares a save if it can be read.
func useAnything(t *testing.T, sound *savetool.Save, content []byte) {
	s, err := readContent(content)
	if err != nil {
		return
	}
	shown(t, s)
	differences(t, s, sound)
	differences(t, sound, s)
	if got := differences(t, s, s); got != nil {
		t.Errorf("a save differs from itself: %q", got)
	}
}

func TestNoSingleChangeToASaveBreaksTheTools(t *testing.T) {
	content := soundContent(t)
	sound, err := readContent(content)
	must(t, err)
	for i := range content {
		changed := bytes.Clone(content)
		changed[i] ^= 1 + byte(i%3)
		useAnything(t, sound, changed)
		if _, err := readContent(content[:i]); !errors.Is(err, ecs.ErrCorrupt) {
			t.Fatalf("cut at %d: %v", i, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(soundContent(f))
	sound, err := readContent(soundContent(f))
	must(f, err)
	f.Fuzz(func(t *testing.T, content []byte) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		useAnything(t, sound, content)
		runtime.ReadMemStats(&after)
		if n := after.TotalAlloc - before.TotalAlloc; n > 32<<20+10_000*uint64(len(content)) {
			t.Errorf("%d bytes of content took %d bytes of memory", len(content), n)
		}
	})
}
