package ecs_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/stream"
)

var writeParcel = flag.String("write-parcel", "", "write a parcel that uses every feature to this `file`")

func sampleParcel(t *testing.T) []byte {
	w, es := newSampleGame(t).World, make([]ecs.Entity, 6)
	ecs.SpawnBatch1(w, es, sampleAt{1, 2})
	must(t, errors.Join(
		ecs.Add(w, es[0], soup()), ecs.Add(w, es[1], sampleTag{}), ecs.Add(w, es[1], sampleView{new(1)}),
		ecs.AddBatch(w, es[2:4], sampleFuse(30)), ecs.SetEnabled[sampleFuse](w, es[3], false), ecs.AddBatch(w, es[2:5], ecs.Share("stone")),
		ecs.SetParent(w, es[2], es[0]), ecs.SetParent(w, es[1], es[0]), ecs.SetParent(w, es[3], es[1]), w.SetEntityEnabled(es[4], false),
		ecs.Relate(w, es[3], es[4], sampleOwes{4}), ecs.Relate(w, es[0], es[4], sampleOwes{5}),
		ecs.Relate(w, es[0], es[5], sampleOwes{9}), ecs.Relate(w, es[0], es[3], sampleOwes{6}),
	))
	return parcelOf(t, w, es[0], es[4], es[1])
}

// The file must never be rewritten: it stands for the parcels that users already have.
func TestAVersion1ParcelOpensWhole(t *testing.T) {
	fresh := sampleParcel(t)
	if *writeParcel != "" {
		must(t, os.WriteFile(*writeParcel, fresh, 0o644))
	}
	kept, err := os.ReadFile("testdata/version1.parcel")
	must(t, err)
	expect(t, "whether this platform packs the same bytes", bytes.Equal(fresh, kept), true)

	w, e := newSampleGame(t).World, sampleEntity
	roots := unpacked(t, w, kept)
	wantSoup := soup()
	wantSoup.Friend = e(2)
	if got, _ := ecs.Get[sampleSoup](w, e(0)); !reflect.DeepEqual(got, wantSoup) {
		t.Errorf("got %+v, want %+v", got, wantSoup)
	}
	at, _ := ecs.Get[sampleAt](w, e(4))
	fuse, _ := ecs.Get[sampleFuse](w, e(3))
	material, _ := ecs.Get[ecs.Shared[string]](w, e(4))
	owes, _ := ecs.GetRelation[sampleOwes](w, e(0), e(3))
	for want, got := range map[string][]any{
		"[5 [0v1 4v1 2v1] [1v1 2v1 3v1]]": {w.Len(), roots, slices.Collect(ecs.Descendants(w, e(0)))},
		"[{1 2} true false stone]":        {at, ecs.Has[sampleTag](w, e(2)), ecs.Has[sampleView](w, e(2)), material.Value()},
		"[30 true false false]":           {fuse, ecs.Enabled[sampleFuse](w, e(1)), ecs.Enabled[sampleFuse](w, e(3)), ecs.EntityEnabled(w, e(4))},
		"[[4v1 3v1] [3v1 0v1] {6}]":       {slices.Collect(ecs.Targets[sampleOwes](w, e(0))), slices.Collect(ecs.Sources[sampleOwes](w, e(4))), owes},
	} {
		expect(t, "a part of the world", fmt.Sprint(got), want)
	}
}

func TestADamagedParcelChangesNothing(t *testing.T) {
	parcel, w := sampleParcel(t), newSampleGame(t).World
	refused := func(bad []byte, kind error, words ...string) {
		t.Helper()
		_, err := ecs.Unpack(w, bad)
		expectError(t, err, kind, append(words, "parcel")...)
	}
	refused(nil, ecs.ErrNotSave, "empty")
	refused(saveOf(t, w), ecs.ErrNotSave)
	refused(slices.Concat(parcel[:4], []byte{2}, parcel[5:]), ecs.ErrNewerSave, "version 2")
	refused(append(slices.Clone(parcel), 0), ecs.ErrCorrupt)
	for i := 5; i < len(parcel); i++ {
		changed := slices.Clone(parcel)
		changed[i] ^= 0x10
		refused(changed, ecs.ErrCorrupt)
		refused(parcel[:i-4], ecs.ErrCorrupt)
	}
	ids := make([]byte, 16)
	for word, content := range map[string][]byte{
		"the limit":         {0xff, 0xff, 0xff, 0xff, 0x01},
		"more than it":      {0, 0, 0xff, 0xff, 0x7f},
		"root 1 is missing": slices.Concat([]byte{1, 1, 0, 1, 0, 0, 0}, ids[:8], []byte{0}),
		"is no root":        slices.Concat([]byte{1, 0, 0, 2, 0, 0, 0, 0, 0, 0}, ids, []byte{0}),
		"impossible parent": slices.Concat([]byte{1, 0, 0, 1, 1, 0, 0}, ids[:8], []byte{0}),
		"contradict":        slices.Concat([]byte{1, 0, 0, 1, 0, 0, 0}, ids[:8], []byte{1, 1, 'r', 2, 0, 0, 0, 0, 0}),
	} {
		refused(sealedParcel(content), ecs.ErrCorrupt, word)
	}
	expect(t, "the next entity", w.Spawn(), sampleEntity(0))
}

// sealedParcel returns a parcel that passes the integrity check, whatever its content.
func sealedParcel(content []byte) []byte {
	return stream.EndParcel(append(stream.BeginParcel(nil), content...), 0)
}

// unpackAnything checks that content is either refused without a trace, or gives entities that work.
func unpackAnything(t *testing.T, s *sandbox, content []byte) (accepted bool) {
	sum := checksumOf(t, s.World)
	roots, err := ecs.Unpack(s.World, sealedParcel(content))
	if err != nil {
		if !errors.Is(err, ecs.ErrCorrupt) && !errors.Is(err, ecs.ErrMismatch) {
			t.Fatalf("an error of no known kind: %v", err)
		}
		expect(t, "the checksum", checksumOf(t, s.World), sum)
		return false
	}
	must(t, newSandbox(t).Load(bytes.NewReader(saveOf(t, s.World))))
	s.DespawnBatch(append(unpacked(t, s.World, parcelOf(t, s.World, roots...)), roots...))
	expect(t, "the number of entities left", s.Len(), 0)
	return true
}

func smallParcelContent(t testing.TB) []byte {
	s := newSandbox(t)
	must(t, s.Load(bytes.NewReader(sealed(smallContent(t)))))
	must(t, errors.Join(ecs.SetEnabled[sandSparse](s.World, sampleEntity(3), false), ecs.Relate(s.World, sampleEntity(1), sampleEntity(1), sandLink{})))
	content, err := stream.OpenParcel(parcelOf(t, s.World, s.entities()...))
	must(t, err)
	return content
}

func TestNoSingleChangeToAParcelBreaksTheWorld(t *testing.T) {
	content, s := smallParcelContent(t), newSandbox(t)
	for i := range content {
		changed := bytes.Clone(content)
		changed[i] ^= 1 + byte(i%3)
		unpackAnything(t, s, changed)
		expect(t, "whether a part is accepted", unpackAnything(t, s, content[:i]), false)
	}
	expect(t, "whether the sound parcel is accepted", unpackAnything(t, s, content), true)
}

func TestAllUsesOfASharedValueGetItsTranslation(t *testing.T) {
	w := ecs.NewWorld()
	e := w.Spawn()
	badge := ecs.Share(parcelBadge{e, strings.Repeat("x", 1000)})
	must(t, ecs.Add(w, e, slices.Repeat([]ecs.Shared[parcelBadge]{badge}, 1000)))
	copied := unpacked(t, w, parcelOf(t, w, e))[0]
	badges, _ := ecs.Get[[]ecs.Shared[parcelBadge]](w, copied)
	expectList(t, "the badges", slices.Compact(badges), ecs.Share(parcelBadge{copied, badge.Value().Text}))
}

func FuzzUnpack(f *testing.F) {
	f.Add([]byte{0, 0, 0, 0})
	f.Add(smallParcelContent(f))
	f.Fuzz(func(t *testing.T, content []byte) {
		if n := bytesAllocatedBy(func() { unpackAnything(t, newSandbox(t), content) }); n > 32<<20+10_000*uint64(len(content)) {
			t.Errorf("%d bytes of content took %d bytes of memory", len(content), n)
		}
	})
}

func TestASaveAndAParcelAreToldApart(t *testing.T) {
	w := ecs.NewWorld()
	var file bytes.Buffer
	parcel, err := ecs.Pack(w, nil, w.Spawn())
	must(t, errors.Join(err, w.Save(&file)))
	_, unpacking := ecs.Unpack(w, file.Bytes())
	for cure, err := range map[string]error{"which Load reads": unpacking, "which ecs.Unpack reads": w.Load(bytes.NewReader(parcel))} {
		if !errors.Is(err, ecs.ErrNotSave) || !strings.Contains(err.Error(), cure) {
			t.Errorf("the error is %v, want one with %q", err, cure)
		}
	}
}
