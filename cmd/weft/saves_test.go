package main

import (
	"os"
	"strings"
	"testing"
)

func TestShowAndDiffReadWhatRunSaves(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "run battle --entities 50 --frames 6 --save a --workers 1")
	succeed(t, "run battle --entities 50 --frames 6 --save same --workers 3")
	later := runJSON(t, "battle --entities 50 --frames 7 --save later")
	if got := decode[struct{ Entities []any }](t, succeed(t, "show later")).Entities; len(got) != later.Entities {
		t.Errorf("it shows %d of %d entities", len(got), later.Entities)
	}
	if text := succeed(t, "diff a same"); text != "" {
		t.Error(text)
	}
	o := weftIn(t.Context(), "diff a later --max 3")
	if o.status != exitDifferent || strings.Count(o.stdout, " != ") != 3 || !strings.HasPrefix(o.stdout, "entity ") {
		t.Errorf("%+v", o)
	}
	wantParts(t, o.stderr, "raise --max")
}

func TestShowAndDiffRefuseWhatIsNoSave(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "run nbody --frames 1 --save sound")
	sound, err := os.ReadFile("sound")
	must(t, err)
	must(t, os.WriteFile("empty", nil, 0o600))
	must(t, os.WriteFile("foreign", []byte("\x1b[2J and so on"), 0o600))
	must(t, os.WriteFile("cut", sound[:len(sound)-1], 0o600))
	sound[len(sound)/2]++
	must(t, os.WriteFile("damaged", sound, 0o600))
	for name, part := range map[string]string{
		"empty": "is empty", "foreign": `starts with "\x1b`, "cut": "cut short", "damaged": "integrity check", "missing": `"missing"`, ".": `cannot read "."`,
	} {
		wantRefusal(t, weftIn(t.Context(), "show", name), exitFailure, part)
		wantRefusal(t, weftIn(t.Context(), "diff sound", name), exitTrouble, part)
		wantRefusal(t, weftIn(t.Context(), "diff", name, "sound"), exitTrouble, part)
	}
}
