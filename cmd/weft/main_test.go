package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// asProgram, in the environment, makes the test binary behave as weft.
const asProgram = "WEFT_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	os.Exit(m.Run())
}

type outcome struct {
	status         int
	stdout, stderr string
}

// weftIn runs a command line, whose words are followed by more that may hold spaces.
func weftIn(ctx context.Context, line string, more ...string) outcome {
	var stdout, stderr bytes.Buffer
	status := execute(ctx, append(strings.Fields(line), more...), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

// succeed returns the output of a command that must have nothing to complain of.
func succeed(t *testing.T, line string, more ...string) string {
	t.Helper()
	o := weftIn(t.Context(), line, more...)
	if o.status != 0 || o.stderr != "" {
		t.Fatalf("weft %s %v: %+v", line, more, o)
	}
	return o.stdout
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func decode[T any](t *testing.T, text string) (v T) {
	t.Helper()
	must(t, json.Unmarshal([]byte(text), &v))
	return v
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

// wantRefusal checks for a status, no results, and one line that says why.
func wantRefusal(t *testing.T, o outcome, status int, part string) {
	t.Helper()
	if o.status != status || o.stdout != "" || strings.Count(o.stderr, "\n") != 1 || strings.LastIndex(o.stderr, "weft: ") != 0 {
		t.Errorf("want status %d and one line, got %+v", status, o)
	}
	wantParts(t, o.stderr, part)
}

func TestAMistakeGetsOneLineAndStatusTwo(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, part := range map[string]string{
		"rnu --frames 3":                      `did you mean "run"?`,
		"boids":                               `"weft run boids"`,
		"run --fames 3":                       "unknown flag: --fames",
		"run --frames":                        "needs an argument",
		"run --frames -1":                     `bad --frames "-1": want a whole number from 0`,
		"run --frames 1.5":                    "--frames",
		"run --entities 0":                    "from 1 to 20,000,000",
		"run --entities 99999999999999999999": "--entities",
		"run --workers 0":                     "--workers",
		"run --workers 5000":                  "from 1 to 4,096",
		"run --seed x":                        "--seed",
		"run --json=maybe":                    "true or false",
		"run bodies":                          "want one of particles, boids",
		"run boids battle":                    `unexpected argument "battle"`,
		"run nbody --entities 6":              "always has 5",
		"run battle --entities 1":             "battle takes",
		"run --save=":                         "name of a file",
		"run --save .":                        "directory",
		"run --trace nowhere/t.json":          "cannot write in nowhere",
		"run --save a --cpuprofile ./a":       "overwrite the file of --save",
		"run --load a --trace a":              "overwrite the file of --load",
		"run --load missing":                  `bad --load "missing"`,
		"run --load .":                        "regular file",
		"bench --procs 1,,2":                  "commas",
		"bench --frames 0":                    "--frames",
		"bench bodies":                        "unknown scene",
		"graph --format svg":                  "dot or mermaid",
		"graph bodies":                        "unknown scene",
		"serve --port 70000":                  "65,535",
		"serve bodies":                        "unknown scene",
		"show":                                "takes 1 save (FILE), not 0",
		"diff a":                              "takes 2 saves (A B), not 1",
		"diff a b --max 0":                    "--max",
		"list all":                            `"all"`,
		"completion nosuch":                   `unknown command "nosuch"`,
		"completion nosuch --help":            `unknown command "nosuch"`,
		"completion bash more":                `"more"`,
		"help completion nosuch":              `unknown command "nosuch"`,
		"help run more":                       `unknown command "more"`,
		"nosuch --help":                       `unknown command "nosuch"`,
		"--help nosuch":                       `unknown command "nosuch"`,
		"--version nosuch":                    `unknown command "nosuch"`,
		"nosuch --version":                    `unknown command "nosuch"`,
		"help bodies":                         `unknown command "bodies"`,
	} {
		t.Run(line, func(t *testing.T) { wantRefusal(t, weftIn(t.Context(), line), exitUsage, part) })
	}
	if left, _ := filepath.Glob("*"); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestEachCommandHasHelpWithExamples(t *testing.T) {
	overview := succeed(t, "")
	for _, cmd := range newRoot().Commands() {
		wantParts(t, overview, cmd.Short)
		wantParts(t, succeed(t, cmd.Name()+" --help"), "Examples:\n  weft "+cmd.Name())
		wantParts(t, succeed(t, "--help "+cmd.Name()), "Examples:\n  weft "+cmd.Name())
		wantParts(t, succeed(t, "help "+cmd.Name()), "Examples:\n  weft "+cmd.Name())
	}
}

func TestCompletionWritesScriptsAndCompletes(t *testing.T) {
	wantParts(t, succeed(t, "completion"), "bash", "zsh")
	wantParts(t, succeed(t, "completion bash"), "__start_weft")
	wantParts(t, weftIn(t.Context(), "__complete run b").stdout, "boids", "battle")
}

func TestVersionNamesTheToolchain(t *testing.T) {
	wantParts(t, succeed(t, "--version"), "weft ", runtime.Version())
}

func TestListNamesEveryScene(t *testing.T) {
	wantParts(t, succeed(t, "list"), "particles", "boids", "battle", "nbody", "100,000")
}

func TestGraphPrintsBothNotations(t *testing.T) {
	wantParts(t, succeed(t, "graph nbody"), "digraph", "gravitate writes", "->")
	wantParts(t, succeed(t, "graph boids --entities 2000 --format mermaid --frames 5"), "flowchart", ":::critical")
}

func TestBenchTimesOperationsAndScenes(t *testing.T) {
	before := runtime.GOMAXPROCS(0)
	b := decode[benchmark](t, succeed(t, "bench --entities 300 --frames 3 --procs 1,3 --json particles nbody"))
	if len(b.Operations) < 24 || len(b.Scenes) != 4 || b.Scenes[0].Speedup != 1 || b.Scenes[1].Procs != 3 || b.Scenes[2].Entities != 5 {
		t.Errorf("%+v", b)
	}
	text := succeed(t, fmt.Sprint("bench --entities 300 --frames 3 --procs 1,", runtime.NumCPU()+1))
	wantParts(t, text, "batch-spawn", "plain Go", "boids", "1.00x", b.Scenes[0].Checksum, "* More than", "serial share", "projected on 16 cores")
	if after := runtime.GOMAXPROCS(0); after != before {
		t.Errorf("GOMAXPROCS went from %d to %d", before, after)
	}
}

func TestBenchRunsEveryFrameAndGivesEachRunItsSerialShare(t *testing.T) {
	const flags = " particles --entities 300 --frames 23 --json" // two whole turns and a part
	runs := decode[struct{ Scenes []map[string]any }](t, succeed(t, "bench --procs 1,2"+flags)).Scenes
	want := decode[runResult](t, succeed(t, "run"+flags)).Checksum
	for _, run := range runs {
		share, _ := run["serial_share"].(float64)
		on16, _ := run["projected_speedup_16"].(float64)
		on64, _ := run["projected_speedup_64"].(float64)
		if run["checksum"] != want || share <= 0 || share > 1 || on16 < 1 || on64 < on16 {
			t.Errorf("want the checksum %s, a share and projections, got %v", want, run)
		}
	}
	if len(runs) != 2 {
		t.Errorf("%d runs", len(runs))
	}
}

func TestBenchFailsOnUnequalChecksums(t *testing.T) {
	runs := []sceneTiming{{Procs: 1, Median: 30, Checksum: "aa"}, {Procs: 2, Median: 20, Checksum: "aa"}, {Procs: 4, Checksum: "bb"}}
	if must(t, compare(runs[:2])); runs[1].Speedup != 1.5 {
		t.Errorf("speed-up %v", runs[1].Speedup)
	}
	wantParts(t, fmt.Sprint(compare(runs)), "aa with 1 worker", "bb with 4")
}

func TestAnInterruptedMeasurementPrintsNothing(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	for _, line := range []string{"bench --entities 10", "graph nbody --frames 5"} {
		wantRefusal(t, weftIn(ctx, line), exitInterrupted, "interrupted")
	}
}
