package inspector

import (
	"fmt"
	"math"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
)

type (
	gear struct {
		Count  uint8
		Serial uint64
		Weight float32
		Odd    []float64
		Wait   time.Duration
		Owner  ecs.Entity
		At     place
		secret string
		Socket *int
		Plugs  []plug
	}
	plug struct {
		Name   string
		Socket *int
	}
)

// newGearRig returns a paused rig, and in it entity 0v1 with a gear whose owner, 1v1, is dead.
func newGearRig(t *testing.T) (*rig, ecs.Entity, gear) {
	var g gear
	var e ecs.Entity
	r := newRecordingRig(t, Options{}, func(w *ecs.World) {
		must(t, ecs.Register[gear](w, ecs.Tracked(), ecs.Toggled(), ecs.Aliased()))
		must(t, ecs.Register[likes](w, ecs.Relation()))
		e = w.Spawn()
		g = gear{Count: 1, Owner: w.Spawn(), secret: "kept", Socket: new(int), Plugs: []plug{{"a", new(int)}}}
		must(t, ecs.Add(w, e, g))
		w.Despawn(g.Owner)
	})
	return r, e, g
}

func withValue(form, value string) string { return form + "&value=" + url.QueryEscape(value) }

func TestAnEditSetsOneFieldAndIsAChange(t *testing.T) {
	r, e, want := newGearRig(t)
	w := r.world
	must(t, ecs.SetEnabled[gear](w, e, false))
	version := w.NextVersion()
	for field, value := range map[string]string{
		"Serial": "18446744073709551615", "Wait": `"1.5s"`, "At&field=Y": "0.1", "Odd": `[1, "-Inf"]`, "Owner": `"1v1"`,
	} {
		r.post(withValue("action=set&id=0v1&type=gear&field="+field, value))
	}
	want.Serial, want.Wait, want.At.Y, want.Odd = math.MaxUint64, 1500*time.Millisecond, 0.1, []float64{1, math.Inf(-1)}
	if got, _ := ecs.Get[gear](w, e); !reflect.DeepEqual(got, want) || got.Socket != want.Socket || ecs.Enabled[gear](w, e) {
		t.Errorf("got %+v, want %+v and still disabled", got, want)
	}
	var changed []ecs.Entity
	must(t, ecs.ChangesSince[gear](w, version, func(e ecs.Entity, _ ecs.Change) { changed = append(changed, e) }))
	if !slices.Equal(changed, []ecs.Entity{e}) {
		t.Errorf("changed: %v", changed)
	}
	r.post(withValue("action=set&id=0v1&type=gear&field=secret", `"told"`))
	for field, want := range map[string]string{"Serial": `"18446744073709551615"`, "secret": `"told"`} {
		if got := get[string](r, "json?id=0v1&type=gear&field="+field); got != want {
			t.Errorf("%s is offered as %s", field, got)
		}
	}
	r.step(nil)
	if row := get[[]entity](r, "values?id=0v1&"+r.back(1))[0]; !reflect.DeepEqual(row.Values, get[[]entity](r, "values?id=0v1")[0].Values) {
		t.Errorf("the recorded frame lacks the edits: %+v", row)
	}
}

func TestEditsFireHooksAsCallsDo(t *testing.T) {
	r, e, _ := newGearRig(t)
	w := r.world
	var log []string
	ecs.OnAdd(w, func(_ ecs.Entity, l *label) { log = append(log, "add "+l.Text) })
	ecs.OnRemove(w, func(_ ecs.Entity, l *label) { log = append(log, "remove "+l.Text) })
	child := ecs.Spawn1(w, label{"child"})
	must(t, ecs.SetParent(w, child, e))
	link := fmt.Sprint("&id=0v1&type=likes&target=", child)

	r.post(withValue("action=add&id=0v1&type=label", get[string](r, "json?zero&type=label")))
	r.post(withValue("action=set&id=0v1&type=label", `{"Text": "b"}`))
	r.post("action=remove&id=0v1&type=label")
	r.post(withValue("action=set&type=score&field=Frames", "40"))
	r.post(withValue("action=add"+link, `{}`))
	r.post(withValue("action=set&field=Much"+link, "3"))
	liked, _ := ecs.GetRelation[likes](w, e, child)
	r.post("action=remove" + link)
	_, stillLiked := ecs.GetRelation[likes](w, e, child)
	r.post("action=despawn&id=0v1")
	s, _ := ecs.GetResource[score](w)
	if !slices.Equal(log, []string{"add child", "add ", "remove b", "remove child"}) || liked.Much != 3 || stillLiked || s.Frames != 40 || w.Len() != 0 {
		t.Errorf("hooks %q, link %v and then %v, resource %v, %d entities", log, liked, stillLiked, s, w.Len())
	}
}

func TestABadEditIsToldWhyAndChangesNothing(t *testing.T) {
	r, e, want := newGearRig(t)
	r.step(nil)
	before, version := checksum(t, r.world), r.world.NextVersion()
	const set = "action=set&id=0v1&type=gear&field="
	for _, c := range [][3]string{
		{set + "Count", `"many"`, "expected a number"},
		{set + "Count", "256", "out of the range of uint8"},
		{set + "Count", "1.5", "whole number"},
		{set + "Count", "", "gear.Count"},
		{set + "Serial", "18446744073709551616", "out of the range"},
		{set + "Serial", "1e19", "all its digits"},
		{set + "Weight", "1e39", "out of the range"},
		{set + "Weight", `"NaN"`, "NaN is refused"},
		{set + "Weight", "NaN", "NaN"},
		{set + "Odd", `[1, "NaN"]`, "NaN is refused"},
		{set + "At", `{"X": 1, "Z": 2}`, `"Z"`},
		{set + "Owner", `"7v7"`, "7v7 is not alive"},
		{set + "Owner", `"placeholder-1"`, "not alive"},
		{set + "secret", `"` + strings.Repeat("x", maxEdited) + `"`, "limit of 256 KiB"},
		{set + "Socket", "null", "would lose"},
		{set + "Plugs", `[{"Name": "b"}]`, "would lose"},
		{set + "Count&field=Deeper", "1", "no field gear.Count.Deeper"},
		{set + "Count&" + r.back(1), "2", "earlier frame"},
		{"action=set&id=1v1&type=gear&field=Count", "2", "1v1 is not alive"},
		{"action=set&id=none&type=score&field=Frames", "2", "not alive"},
		{"action=set&id=0v1&type=label", "{}", "has no label"},
		{"action=set&type=label", "{}", "no resource label"},
		{"action=add&id=0v1&type=gear", "{}", "already"},
		{"action=add&id=0v1&type=label", `{"Text": 1}`, "a string"},
		{"action=add&id=0v1&type=likes", "{}", "is a relation"},
		{"action=add&id=0v1&type=label&target=0v1", "{}", "no relation"},
		{"action=add&id=0v1&type=ecs.ChildOf", "{}", "no type"},
		{"action=remove&id=0v1&type=label", "", "has no label"},
		{"action=remove&type=score", "", "pass an id"},
		{"action=despawn&id=1v1", "", "not alive"},
	} {
		answer := r.do(posts(withValue(c[0], c[1])))
		if wantAnswer(t, answer, answer.Code, c[2]); answer.Code/100 != 4 {
			t.Errorf("%q: status %d", c, answer.Code)
		}
	}
	must(t, ecs.ChangesSince[gear](r.world, version, func(e ecs.Entity, _ ecs.Change) { t.Errorf("%v counts as changed", e) }))
	if got, _ := ecs.Get[gear](r.world, e); !reflect.DeepEqual(got, want) || checksum(t, r.world) != before {
		t.Errorf("the world has changed: %+v", got)
	}
	readOnly := newRig(t, Options{})
	wantAnswer(t, readOnly.do(posts("action=set&type=score&value={}")), http.StatusForbidden, "read-only")
}
