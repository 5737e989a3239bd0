//go:build unix

package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestCtrlCStillReportsAndSaves(t *testing.T) {
	file := filepath.Join(t.TempDir(), "save")
	succeed(t, "run nbody --frames 0 --save", file)
	// The note about --seed shows that the process is ready for the signal.
	cmd := exec.CommandContext(t.Context(), os.Args[0], "run", "--json", "--frames=2000000000", "--seed=1", "--load", file, "--save", file)
	var stdout bytes.Buffer
	cmd.Env, cmd.Stdout = append(os.Environ(), asProgram+"=1"), &stdout
	pipe, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	stderr := bufio.NewReader(pipe)
	_, err = stderr.ReadString('\n')
	must(t, err)
	time.Sleep(20 * time.Millisecond)
	must(t, cmd.Process.Signal(os.Interrupt))
	rest, _ := io.ReadAll(stderr)
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitInterrupted {
		t.Fatalf("%v: %s", err, rest)
	}
	wantParts(t, string(rest), "interrupted after")
	stopped, loaded := decode[runResult](t, stdout.String()), runJSON(t, "--frames 0 --load", file)
	if stopped.Checksum != loaded.Checksum || stopped.Frames != loaded.FramesInAll {
		t.Errorf("stopped at %+v, but saved %+v", stopped, loaded)
	}
}

func TestServeShowsTheSceneOnLoopbackUntilStopped(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	stdout, pipe := io.Pipe()
	status := make(chan int, 1)
	go func() {
		defer pipe.Close()
		status <- execute(ctx, []string{"serve", "nbody", "--port=0"}, pipe, io.Discard)
	}()
	line, err := bufio.NewReader(stdout).ReadString('\n')
	must(t, err)
	address, err := url.Parse(strings.TrimSpace(line))
	if must(t, err); address.Hostname() != "127.0.0.1" {
		t.Fatalf("listens on %s", address)
	}
	host := address.Host
	body := func(method, path, form string) string {
		request, err := http.NewRequest(method, address.String()+path, strings.NewReader(form))
		must(t, err)
		request.Host = host
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		defer response.Body.Close()
		text, err := io.ReadAll(response.Body)
		must(t, err)
		return string(text)
	}
	body(http.MethodPost, "control", "action=step")
	wantParts(t, body(http.MethodGet, "state", ""), `"title":"nbody"`, `"paused":true`, "gravitate", `"budget":256000000`)
	host = "other.example"
	wantParts(t, body(http.MethodGet, "entities", ""), `host name "other.example" is refused`)
	wantRefusal(t, weftIn(ctx, "serve nbody --port "+address.Port()), exitFailure, "choose another --port")
	if stop(); <-status != 0 {
		t.Error("stopping counts as a failure")
	}
}

func TestTheCPUProfileIsOneForPprof(t *testing.T) {
	file := filepath.Join(t.TempDir(), "cpu.prof")
	succeed(t, "run nbody --cpuprofile", file)
	f, err := os.Open(file)
	must(t, err)
	defer f.Close()
	unpacked, err := gzip.NewReader(f)
	must(t, err)
	profile, err := io.ReadAll(unpacked)
	must(t, err)
	wantParts(t, string(profile), "cpu", "nanoseconds")
}

func TestSavingKeepsLinksPermissionsAndPipes(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("private", nil, 0o600))
	must(t, os.Symlink("private", "link"))
	must(t, syscall.Mkfifo("pipe", 0o600))
	piped := make(chan []byte)
	go func() {
		content, _ := os.ReadFile("pipe")
		piped <- content
	}()
	succeed(t, "run nbody --save link")
	succeed(t, "run nbody --save pipe")
	saved, err := os.ReadFile("private")
	if must(t, err); len(saved) == 0 || !bytes.Equal(saved, <-piped) {
		t.Error("the link's target and the pipe did not get the same save")
	}
	for name, want := range map[string]string{"private": "-rw-------", "link": "L", "pipe": "p"} {
		info, err := os.Lstat(name)
		if must(t, err); !strings.HasPrefix(fmt.Sprint(info.Mode()), want) {
			t.Errorf("%s is now %v", name, info.Mode())
		}
	}
}

func TestSavingKeepsPermissionsThatTheUmaskLacks(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o027))
	wantMode := func(want os.FileMode) {
		t.Helper()
		succeed(t, "run nbody --frames 1 --save save")
		info, err := os.Stat("save")
		must(t, err)
		if info.Mode() != want {
			t.Errorf("the save is %v, want %v", info.Mode(), want)
		}
	}
	wantMode(0o640)
	for _, mode := range []os.FileMode{0o664, 0o444} {
		must(t, os.Chmod("save", mode))
		wantMode(mode)
	}
}

func TestSavingFollowsDanglingLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("deep/dir", 0o700))
	for link, target := range map[string]string{
		"shortcut": "deep/dir", "first": "shortcut/second", "deep/dir/second": "../save", "circle": "circle", "lost": "nowhere/save",
	} {
		must(t, os.Symlink(target, link))
	}
	wantRefusal(t, weftIn(t.Context(), "run nbody --save first --trace deep/save"), exitUsage, "overwrite the file of --save")
	wantRefusal(t, weftIn(t.Context(), "run nbody --save circle"), exitUsage, "form a circle")
	wantRefusal(t, weftIn(t.Context(), "run nbody --save lost"), exitUsage, "cannot write in nowhere")
	saved := runJSON(t, "nbody --frames 1 --save first")
	if loaded := runJSON(t, "--frames 0 --load deep/save"); loaded.Checksum != saved.Checksum {
		t.Errorf("saved %+v, loaded %+v", saved, loaded)
	}
	_, err := os.Readlink("first")
	must(t, err)
}

func TestARunRemovesAbandonedTemporaryFilesAndNoOthers(t *testing.T) {
	t.Chdir(t.TempDir())
	abandoned, err := createTemporary(".", 0o600)
	must(t, err)
	must(t, abandoned.Close()) // as a kill would
	must(t, os.WriteFile(".weft-notes.tmp", nil, 0o600))
	must(t, replaceFile("slow", func(io.Writer) error {
		succeed(t, "run nbody --frames 1 --save quick") // while this file is being written
		return nil
	}))
	left, err := filepath.Glob("*")
	must(t, err)
	if got := strings.Join(left, " "); got != ".weft-notes.tmp quick slow" {
		t.Errorf("the directory holds %s", got)
	}
}

func TestTheBarAppearsOnlyInLongRunsAndIsRemoved(t *testing.T) {
	var screen strings.Builder
	p := newProgress(&screen, "boids", 10)
	p.started = time.Now().Add(-time.Hour)
	p.advance()
	p.terminal, p.started = &screen, time.Now().Add(time.Hour)
	if p.advance(); screen.Len() > 0 {
		t.Errorf("drawn too early, or without a terminal: %q", &screen)
	}
	p.started = time.Now().Add(-time.Hour)
	p.advance()
	p.end()
	wantParts(t, screen.String(), "boids", "3/10", "\r\x1b[K")
}

func TestTheLibraryLinksNothingThatOnlyTheProgramNeeds(t *testing.T) {
	list := func(patterns ...string) string {
		cmd := exec.Command("go", append([]string{"list", "-deps"}, patterns...)...)
		cmd.Dir, cmd.Stderr = filepath.Join("..", ".."), os.Stderr
		out, err := cmd.Output()
		must(t, err)
		return string(out)
	}
	extras := regexp.MustCompile(`.*(spf13|progressbar|x/term|chromedp|internal/scenes|internal/operations).*`)
	if found := extras.FindAllString(list("./ecs/...", "./commands/...", "./scheduler/...", "./systems/..."), -1); found != nil {
		t.Errorf("the library imports %v", found)
	}
	if strings.Contains(list("./ecs", "./commands", "./scheduler", "./systems"), "net/http") {
		t.Error("net/http is linked without the inspector")
	}
	if !extras.MatchString(list("./cmd/weft")) {
		t.Error("the pattern no longer matches what the program needs")
	}
}

func TestAClosedPipeIsAnErrorOfShowAndDiff(t *testing.T) {
	a, b := filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "b")
	succeed(t, "run nbody --frames 1 --save", a)
	succeed(t, "run nbody --frames 2 --save", b)
	for status, args := range map[int][]string{exitFailure: {"show", a}, exitTrouble: {"diff", a, b}} {
		reader, writer, err := os.Pipe()
		must(t, err)
		must(t, reader.Close())
		var stderr bytes.Buffer
		cmd := exec.CommandContext(t.Context(), os.Args[0], args...)
		cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), asProgram+"=1"), writer, &stderr
		_ = cmd.Run()
		must(t, writer.Close())
		wantRefusal(t, outcome{cmd.ProcessState.ExitCode(), "", stderr.String()}, status, "broken pipe")
	}
}
