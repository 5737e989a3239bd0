package repotest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// goTool runs the go command in the repository's root and returns all that it prints.
func goTool(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir = root
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

// A callback that is not inlined makes a query about twice as slow, and nothing else would show it.
func TestCallbacksAreInlined(t *testing.T) {
	const path = "ecs/arity_gen_test.go"
	report := goTool(t, "test", "-c", "-o", os.DevNull, "-vet=off", "-gcflags=-m", "./ecs")
	source, err := os.ReadFile(filepath.Join(root, path))
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for i, line := range strings.Split(string(source), "\n") {
		if !strings.HasPrefix(line, "\tq.") {
			continue
		}
		checked++
		at := regexp.QuoteMeta(fmt.Sprintf("%s:%d:", filepath.Base(path), i+1))
		callback := regexp.MustCompile(at + `\d+: can inline (\S+)`).FindStringSubmatch(report)
		if callback == nil || !regexp.MustCompile(at+`\d+: inlining call to `+regexp.QuoteMeta(callback[1])+`\s`).MatchString(report) {
			t.Errorf("the callback at %s:%d is not inlined", path, i+1)
		}
	}
	if want := 8*5 + 4; checked != want {
		t.Errorf("checked %d callbacks, want %d", checked, want)
	}
}

// The program in testdata imports only public packages, as a user's does. See ecs/inlining.go.
func TestHotPathsMakeNoCallsInAUsersPackage(t *testing.T) {
	assembly := goTool(t, "build", "-o", os.DevNull, "-gcflags=-S", "./internal/repotest/testdata/user")
	call := regexp.MustCompile(`\tCALL\t\S*weft/(?:\w+/)*\w+\.(\S*?)[\[(][^*]`)
	for function, allowed := range map[string]string{
		"each":   "(*query).begin (*Walk).Next",
		"chunks": "(*query).begin (*Walk).Next",
		"lookup": "NewLookup (*Scope).closedMistake",
		"get":    "otherScope component",
	} {
		body := regexp.MustCompile(`(?s)\nmain\.` + function + ` STEXT.*?\n\S`).FindString("\n" + assembly)
		calls := call.FindAllStringSubmatch(body, -1)
		if len(calls) == 0 {
			t.Errorf("found no calls in %s", function)
		}
		for _, match := range calls {
			if !strings.Contains(" "+allowed+" ", " "+match[1]+" ") {
				t.Errorf("%s calls %s, and should only call %s", function, match[1], allowed)
			}
		}
	}
}

func TestPackagesImportOneWay(t *testing.T) {
	const module = "github.com/weft-ecs/weft/"
	layers := []string{"internal/storage", "internal/core", "ecs", "commands", "scheduler", "systems", "cmd/weft"}
	for i, layer := range layers {
		imports := "\n" + goTool(t, "list", "-deps", "./"+layer)
		for _, higher := range layers[i+1:] {
			if strings.Contains(imports, "\n"+module+higher+"\n") {
				t.Errorf("%s depends on %s", layer, higher)
			}
		}
	}
}

func TestUnsafeStaysInStorageAndKernels(t *testing.T) {
	for path, code := range files(t, ".go") {
		path = strings.TrimPrefix(filepath.ToSlash(path), root+"/")
		allowed := regexp.MustCompile(`^internal/(storage|mem|value)/`).MatchString(path) || strings.HasPrefix(path, "systems/vector/") || strings.HasSuffix(path, "_test.go")
		if !allowed && strings.Contains(code, "\"unsafe\"\n") {
			t.Errorf("%s imports unsafe", path)
		}
	}
}
