package main

import (
	"bufio"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/schedtest"
)

// asProgram, in the environment, makes the test binary behave as the example.
const asProgram = "EPIDEMIC_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func curveOf(t *testing.T, seed uint64, workers int) []int {
	t.Helper()
	x := sweep{dir: t.TempDir(), towns: 20, days: 120, workers: workers}
	path := x.file(0.4, seed)
	must(t, writeWhole(path, func(w io.Writer) error { return x.simulate(w, 0.4, seed) }))
	curve, err := readCurve(path, x.days)
	must(t, err)
	return curve
}

func TestOnlyTheSeedDecidesTheCurve(t *testing.T) {
	want := curveOf(t, 1, 1)
	if got := curveOf(t, 1, 8); !slices.Equal(got, want) {
		t.Errorf("8 workers give %v, and 1 gives %v", got, want)
	}
	if slices.Equal(curveOf(t, 2, 1), want) {
		t.Error("two seeds give the same curve")
	}
}

// With two infections a case, the SIR equations put the peak at 15% of a well-mixed population.
func TestTheEpidemicPeaksAndDiesDown(t *testing.T) {
	curve := curveOf(t, 1, 0)
	if peak := slices.Max(curve); curve[0] != firstCases || peak < 2000 || peak > 3600 || curve[len(curve)-1] > firstCases {
		t.Errorf("got %v, want a peak of 10%% to 18%% of 20,000 that passes", curve)
	}
}

// filesIn returns the contents of a directory's files, by name.
func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		must(t, err)
		files[entry.Name()] = string(text)
	}
	return files
}

// killAfterOneRun starts the program, and kills it once it has finished a run.
func killAfterOneRun(t *testing.T, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0], args...)
	cmd.Env = append(os.Environ(), asProgram+"=1")
	progress, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	line, _ := bufio.NewReader(progress).ReadString('\n')
	must(t, cmd.Process.Kill())
	if err := cmd.Wait(); err == nil || !strings.HasPrefix(line, "wrote") {
		t.Fatalf("the program printed %q, and ended with %v", line, err)
	}
}

func TestAKilledSweepResumesToTheSameResults(t *testing.T) {
	x := sweep{dir: t.TempDir(), contacts: []float64{0.3, 0.6}, towns: 2, days: 60}
	for range 2 {
		// The program cannot end before the kill, however late that comes.
		killAfterOneRun(t, "-out", x.dir, "-contacts", "0.6, 0.3", "-towns=2", "-days=60", "-replicates=1000000")
	}
	finished, err := filepath.Glob(filepath.Join(x.dir, "*.csv"))
	must(t, err)
	x.replicates = len(finished) + 2
	// Wherever the kill has landed, the next run has half a file.
	must(t, os.WriteFile(x.file(0.6, 0)+".partial", []byte(strings.Repeat("1,2,", 10_000)), 0o666))

	var resumed, progress, undisturbed strings.Builder
	must(t, x.run(&resumed, &progress))
	if made, missing := strings.Count(progress.String(), "wrote"), 2*x.replicates-len(finished); made != missing {
		t.Errorf("%d runs were made, and %d were missing", made, missing)
	}
	got := filesIn(t, x.dir)
	x.dir, x.workers = t.TempDir(), 1
	must(t, x.run(&undisturbed, io.Discard))
	if want := filesIn(t, x.dir); !maps.Equal(got, want) || resumed.String() != undisturbed.String() {
		t.Errorf("got %d files and\n%swant %d and\n%s", len(got), &resumed, len(want), &undisturbed)
	}
}

func TestTheSummaryComesFromTheRunsOfItsOwnScenario(t *testing.T) {
	x := sweep{dir: t.TempDir(), contacts: []float64{0}, replicates: 2, towns: 1, days: 5}
	must(t, x.run(io.Discard, io.Discard))
	x.days++
	var summary strings.Builder
	must(t, x.run(&summary, io.Discard))
	if got := strings.Fields(summary.String()); len(filesIn(t, x.dir)) != 4 || !slices.Equal(got[6:], []string{"0", "2", "20", "20", "20"}) {
		t.Errorf("got %q, want two runs that peak at their first cases", got)
	}
	must(t, os.Truncate(x.file(0, 1), 0))
	if err := x.run(io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), "seed1.csv: want a column") {
		t.Errorf("got %v for an emptied file", err)
	}
}

func TestBadRatesAreRefused(t *testing.T) {
	for _, list := range []string{"", "0.3,", "0.3;0.4", "-1", "NaN", "Inf"} {
		if rates, err := parseRates(list); err == nil {
			t.Errorf("%q gave %v", list, rates)
		}
	}
}

func TestScheduleHasOneResult(t *testing.T) {
	twoTowns := func(w *ecs.World, s *scheduler.Scheduler) error {
		return setup(w, s, scenario{Contacts: 0.4, Towns: 2})
	}
	must(t, schedtest.Check(schedtest.Config{Setup: twoTowns, Frames: 10, Shuffles: 2, Rollbacks: true}))
}
