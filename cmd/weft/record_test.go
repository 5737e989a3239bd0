package main

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/internal/scenes"
)

// recorded runs a command line with --record, and returns its result and the file's lines as fields.
func recorded(t *testing.T, line string, more ...string) (runResult, [][]string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "out.csv")
	result := runJSON(t, line, append(more, "--record", file)...)
	f, err := os.Open(file)
	must(t, err)
	defer f.Close()
	rows, err := csv.NewReader(f).ReadAll()
	must(t, err)
	return result, rows
}

func TestRecordWritesEveryEntityAndChangesNoChecksum(t *testing.T) {
	for _, scene := range scenes.All() {
		flags := fmt.Sprintf("%s --seed 7 --frames 60 --entities %d", scene.Name, min(scene.Entities, 100))
		result, rows := recorded(t, flags+" --every 30 --workers 3")
		if plain := runJSON(t, flags); plain.Checksum != result.Checksum {
			t.Errorf("%s ends on %s, but with --record on %s", scene.Name, plain.Checksum, result.Checksum)
		}
		if header := strings.Join(rows[0], ","); !strings.HasPrefix(header, "frame,entity,run,Position") {
			t.Errorf("%s has the columns %s", scene.Name, header)
		}
		counts := map[string]int{}
		for _, row := range rows[1:] {
			counts["frame "+row[0]+" of run "+row[2]]++
		}
		if len(counts) != 3 || counts["frame 0 of run 7"] == 0 || counts["frame 60 of run 7"] != result.Entities {
			t.Errorf("%s ends with %d entities, and has the rows %v", scene.Name, result.Entities, counts)
		}
	}
}

func TestALoadedRunRecordsTheRestOfAnUnbrokenOne(t *testing.T) {
	save := filepath.Join(t.TempDir(), "save")
	_, whole := recorded(t, "nbody --frames 10 --every 4")
	_, first := recorded(t, "nbody --frames 5 --every 4 --save", save)
	_, second := recorded(t, "--frames 5 --every 4 --load", save)
	if both := append(first, second[1:]...); len(whole) != 1+3*5 || !slices.EqualFunc(both, whole, slices.Equal) {
		t.Errorf("got %v, want %v", both, whole)
	}
}

func TestMistakesWithRecord(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, part := range map[string]string{
		"--every 2":                "add --record",
		"--record a.csv --every 0": "bad --every",
		"--record a.Parquet":       "writes CSV",
		"--record no/a.csv":        "cannot write in",
		"--record a --save a":      "would overwrite",
		"--record a --load a":      "would overwrite",
	} {
		wantRefusal(t, weftIn(t.Context(), "run nbody "+line), exitUsage, part)
	}
}

func TestAFullDiskStopsTheRecordedRunWhichStillSaves(t *testing.T) {
	const full = "/dev/full"
	if _, err := os.Stat(full); err != nil {
		t.Skip(err)
	}
	save := filepath.Join(t.TempDir(), "save")
	o := weftIn(t.Context(), "run nbody --json --frames 2000000000 --record", full, "--save", save)
	if o.status != exitFailure || o.stderr != "weft: cannot write /dev/full: no space left on device\n" {
		t.Errorf("%+v", o)
	}
	if stopped, loaded := decode[runResult](t, o.stdout), runJSON(t, "--frames 0 --load", save); stopped.Checksum != loaded.Checksum {
		t.Errorf("stopped at %+v, but saved %+v", stopped, loaded)
	}
}
