package main

import (
	"bytes"
	"context"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weft-ecs/weft/internal/localcluster"
)

func TestMain(m *testing.M) {
	if localcluster.IsChild() {
		main()
	}
	// No test may reach the servers of whoever runs it.
	for _, variable := range []string{"NATS_URL", "NATS_USER", "NATS_PASSWORD", "NATS_CREDS"} {
		os.Unsetenv(variable)
	}
	os.Exit(m.Run())
}

// withPatience bounds the wait for what must happen.
func withPatience(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	return ctx
}

// brief reports whether tests should start few servers. The race detector makes those many times slower.
func brief() bool {
	info, _ := debug.ReadBuildInfo()
	return testing.Short() || slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type outcome struct {
	status         int
	stdout, stderr string
}

// run runs a command line, whose words are followed by more that may hold spaces.
func run(ctx context.Context, line string, more ...string) outcome {
	var stdout, stderr bytes.Buffer
	status := execute(ctx, append(strings.Fields(line), more...), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

func succeed(t *testing.T, line string, more ...string) string {
	t.Helper()
	o := run(withPatience(t), line, more...)
	if o.status != 0 {
		t.Fatalf("%s: %+v", line, o)
	}
	return o.stdout
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

// wantRefusal checks for a status, no results, and a message that says why.
func wantRefusal(t *testing.T, status int, part, line string, more ...string) {
	t.Helper()
	o := run(withPatience(t), line, more...)
	if o.status != status || o.stdout != "" {
		t.Errorf("%s: want status %d, got %+v", line, status, o)
	}
	wantParts(t, o.stderr, "weft-cluster: ", part)
}

func TestMistakesOnTheCommandLine(t *testing.T) {
	for line, part := range map[string]string{
		"stats":                        "status",
		"help stats":                   "unknown command",
		"completion csh":               "unknown command",
		"status":                       "--nats or NATS_URL",
		"host":                         "--nats or NATS_URL",
		"status more":                  "unknown command",
		"status --timeout 0":           "--timeout must",
		"move room-1":                  "accepts 2",
		"drain":                        "accepts 1",
		"host --lease 3":               "--lease",
		"host --log loud":              "--log",
		"demo --rooms 0":               "--rooms must",
		"demo --entities -1":           "--entities must",
		"demo --for 0s":                "--for must",
		"play --rooms 1000 --rate 1e3": "--rate",
		"play --rate 1000000":          "--rate must be from 1 to 10000",
	} {
		wantRefusal(t, exitUsage, part, line)
	}
}

func TestAnErrorCannotSteerTheTerminal(t *testing.T) {
	wantRefusal(t, exitUsage, `--\x1b[2J`, "status --\x1b[2J")
	wantRefusal(t, exitUsage, `--\x9b2J`, "status --\x9b2J")
}

func TestAHostDoesNotWaitForAPortThatCannotBe(t *testing.T) {
	wantRefusal(t, exitFailure, "invalid port", "host --nats 127.0.0.1:422200")
}

func TestTheHelpShowsNoPassword(t *testing.T) {
	t.Setenv("NATS_PASSWORD", "sesame")
	if help := succeed(t, "host --help"); strings.Contains(help, "sesame") || !strings.Contains(help, "NATS_PASSWORD") {
		t.Error(help)
	}
}

func TestTheDemoLosesNothingAndLeavesNothing(t *testing.T) {
	if brief() {
		t.Skip("the demo starts six processes")
	}
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	wantParts(t, succeed(t, "demo --rooms 20 --for 1s"), "Killing host-", "640 entities are each in one room", "Nothing was lost.")
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("the demo left %v, %v", left, err)
	}
}
