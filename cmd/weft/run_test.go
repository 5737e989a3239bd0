package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/weft-ecs/weft/internal/scenes"
)

type runResult struct {
	Checksum         string
	Entities, Frames int
	FramesInAll      int `json:"frames_in_all"`
	Energy           float64
	Systems          []struct{ Name string }
}

func runJSON(t *testing.T, line string, more ...string) runResult {
	t.Helper()
	return decode[runResult](t, succeed(t, "run --json "+line, more...))
}

func TestRunPrintsTimesAndTheChecksum(t *testing.T) {
	const flags = "--entities 1_000 --frames 5 --workers 2"
	r := runJSON(t, flags)
	if r.Entities != 1000 || r.Frames != 5 || len(r.Checksum) != 16 || len(r.Systems) < 5 {
		t.Errorf("%+v", r)
	}
	wantParts(t, succeed(t, "run "+flags), "particles: 5 frames on 2 workers", "median", "99th percentile", r.Systems[0].Name, "1,000", r.Checksum)
}

func TestTheChecksumFollowsTheSeedAndNotTheWorkers(t *testing.T) {
	sum := func(flags string) string { return runJSON(t, "--entities 10000 --frames 10 "+flags).Checksum }
	if one, eight, other := sum("--workers 1"), sum("--workers 8"), sum("--workers 1 --seed 2"); one != eight || one == other {
		t.Errorf("one worker %s, eight %s, another seed %s", one, eight, other)
	}
}

func TestNBodyReportsThePublishedEnergies(t *testing.T) {
	for frames, want := range map[string]float64{"0": -0.169075164, "1000": -0.169087605} {
		if got := runJSON(t, "nbody --frames "+frames).Energy; math.Abs(got-want) > 1e-9 {
			t.Errorf("after %s frames: %v", frames, got)
		}
		wantParts(t, succeed(t, "run nbody --frames "+frames), fmt.Sprint(want))
	}
}

func TestALoadedRunEndsAsAnUnbrokenOne(t *testing.T) {
	for _, scene := range scenes.All() {
		file := filepath.Join(t.TempDir(), "world.weft")
		flags := fmt.Sprintf("%s --seed 7 --entities %d", scene.Name, min(scene.Entities, 300))
		runJSON(t, flags+" --frames 100 --save", file)
		runJSON(t, "--frames 50 --workers 3", "--load", file, "--save", file)
		resumed, whole := runJSON(t, "--frames 50 --load", file), runJSON(t, flags+" --frames 200")
		if resumed.Checksum != whole.Checksum || resumed.FramesInAll != 200 {
			t.Errorf("%s: resumed %+v, whole %+v", scene.Name, resumed, whole)
		}
	}
}

func TestLoadExplainsWhatItCannotUse(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "run nbody --frames 1 --save good")
	wantRefusal(t, weftIn(t.Context(), "run boids --load good"), exitUsage, "holds the scene nbody")
	o := weftIn(t.Context(), "run nbody --load good --seed 3 --frames 1")
	wantParts(t, o.stderr, "--seed is ignored")
	wantParts(t, o.stdout, "frames in all")

	good, err := os.ReadFile("good")
	must(t, err)
	for name, content := range map[string][]byte{"empty": nil, "short": good[:len(good)/2], "text": []byte("Dear diary, today I ran.")} {
		must(t, os.WriteFile(name, content, 0o600))
		wantRefusal(t, weftIn(t.Context(), "run --save good --load "+name), exitFailure, "cannot load "+name)
	}
	if after, _ := os.ReadFile("good"); string(after) != string(good) {
		t.Error("a run that failed changed the save")
	}
}

func TestAFailedWriteKeepsTheOldFile(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "save")
	must(t, os.WriteFile(file, []byte("old"), 0o600))
	out, err := checkOutput(file)
	must(t, err)
	full := errors.New("the disk is full")
	err = out.write(func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<20))
		return errors.Join(err, full)
	})
	content, _ := os.ReadFile(file)
	if files, _ := os.ReadDir(dir); !errors.Is(err, full) || string(content) != "old" || len(files) != 1 {
		t.Errorf("%v, with %d bytes in the file and %v in its directory", err, len(content), files)
	}
}

func TestTheTraceHoldsEachSystemsJobs(t *testing.T) {
	file := filepath.Join(t.TempDir(), "trace.json")
	succeed(t, "run nbody --frames 3 --trace", file)
	text, err := os.ReadFile(file)
	must(t, err)
	jobs := 0
	for _, event := range decode[struct{ TraceEvents []struct{ Name string } }](t, string(text)).TraceEvents {
		if event.Name == "gravitate" {
			jobs++
		}
	}
	if jobs != 3 {
		t.Errorf("%d jobs in %s", jobs, text)
	}
}

func TestPercentilesAreNearestRanks(t *testing.T) {
	var times frameTimes
	for d := time.Duration(200); d > 0; d-- {
		times.add(d)
	}
	if median, p99 := times.percentile(50), times.percentile(99); median != 100 || p99 != 198 || times.longest != 200 {
		t.Errorf("median %d, 99th %d, longest %d", median, p99, times.longest)
	}
}

func TestALongRunKeepsASampleOfAllItsFrames(t *testing.T) {
	var times frameTimes
	for i := range 3 * maxSamples {
		times.add(time.Duration(i / maxSamples))
	}
	if len(times.samples) != maxSamples || times.percentile(50) != 1 {
		t.Errorf("%d samples, with the median %d", len(times.samples), times.percentile(50))
	}
}

func TestTimesHaveThreeDigits(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0: "0 ns", 42: "42 ns", 1234: "1.23 µs", 99_960: "100 µs", 999_600: "1.00 ms", 12_340_000: "12.3 ms", time.Hour: "3600 s",
	} {
		if got := brief(d); got != want {
			t.Errorf("%d ns: %s, want %s", d, got, want)
		}
	}
}
