package repotest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/weft-ecs/weft/"

// goTool runs the go command in the repository's root and returns all that it prints.
func goTool(t *testing.T, args ...string) string {
	t.Helper()
	files(t, ".go") // go test reuses a result unless a file that the test itself has read changes.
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
	// Only the file and its helpers are compiled, since all tests of the package take most of a minute.
	report := goTool(t, "test", "-c", "-o", os.DevNull, "-vet=off", "-gcflags=-m", path, "ecs/helpers_test.go", "ecs/norace_test.go")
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

// hotPaths says, for each function of the program in testdata/user, which of Weft's functions it may call.
// A name has no package or receiver. A hot one is listed once for each function of that name.
var hotPaths = []struct {
	function string
	hot      string // These run for each entity or batch. The calls of a generic one are checked too.
	cold     string // These run only for a first use, for growth, for a rare case or for a mistake.
}{
	{"each", "begin Next", ""},
	{"chunks", "begin Next", ""},
	{"lookup", "", "NewLookup closedMistake"},
	{"queryGet", "Locate", "otherScope Get"},
	{"get", "", "otherScope Component Mistake"},
	{"mut", "MarkChanged", "otherScope Component Mistake"},
	{"has", "", "otherScope HasUnknown Mistake"},
	{"setEnabled", "SetEnabled SetEnabled", "otherScope flipAnother"},
	{"enabled", "Enabled Enabled", "otherScope"},
	{"add", "Add Insert", "addAnother notAlive"},
	{"remove", "Remove Remove", "removeAnother notAlive"},
	{"spawn1", "Spawn1 Spawn cell", "recallBundle SpawnBatch announceParts"},
	{"spawn2", "Spawn2 Spawn cell", "recallBundle SpawnBatch announceParts"},
	{"spawnBundle", "SpawnBundle spawnSingle", "recallBundle SpawnBatch"},
	{"addBundle", "AddBundle beginAddBundle addSingle", ""},
	{"removeBundle", "RemoveBundle RemoveBundle", ""},
	{"instantiateWith", "InstantiateWith InstantiateWith beginInstantiateWith instantiateWithSingle", ""},
	{"despawn", "Despawn", ""},
	{"send", "Send Send sentOne", "undeclaredOutbox Grow"},
	{"recordAdd", "Add RecordAdd", "openColumn Grow"},
	{"recordRemove", "Remove RecordRemove", "openColumn"},
	{"recordSpawn2", "Spawn2 RecordSpawn", "takeTag openColumn Grow"},
	{"recordSpawnBundle", "SpawnBundle RecordSpawn", "takeTag openColumn Grow"},
	{"recordAddBundle", "AddBundle record", ""},
	{"recordDespawn", "Despawn", ""},
}

const hotPathAdvice = `Each call costs a user's loop time, and nothing else would show it.
  - If it was inlined before, make it small again: go build -gcflags=-m=2 prints its cost.
  - If it is small, its body does not reach the user's package: use its public caller in ecs/inlining.go or commands/inlining.go.
  - If it was renamed, or the call is meant to be there, change the row of hotPaths in this file.`

// The program in testdata imports only public packages, as a user's does, so Weft's generic code is compiled there.
func TestHotPathsMakeNoCallsInAUsersPackage(t *testing.T) {
	calls := callsByFunction(goTool(t, "build", "-o", os.DevNull, "-gcflags=-S", "./internal/repotest/testdata/user"))
	for _, path := range hotPaths {
		hot, cold := strings.Fields(path.hot), strings.Fields(path.cold)
		start := "main." + path.function
		if len(calls[start]) == 0 {
			t.Errorf("found no call in %s: check that the function exists, and that callsByFunction understands the compiler's output", start)
		}
		seen := map[string]bool{}
		for callers := []string{start}; len(callers) > 0; callers = callers[1:] {
			for _, callee := range calls[callers[0]] {
				if seen[callee] {
					continue
				}
				seen[callee] = true
				full := withoutTypeArguments(callee)
				name := full[strings.LastIndex(full, ".")+1:]
				if i := slices.Index(hot, name); i >= 0 {
					hot, callers = slices.Delete(hot, i, i+1), append(callers, callee)
				} else if !slices.Contains(cold, name) {
					t.Errorf("%s: %s calls %s", path.function, withoutTypeArguments(callers[0]), full)
				}
			}
		}
	}
	if t.Failed() {
		t.Log(hotPathAdvice)
	}
}

// callsByFunction returns, for each function in the compiler's assembly listing, the functions of this module that it calls.
func callsByFunction(assembly string) map[string][]string {
	calls := map[string][]string{}
	var function string
	for line := range strings.Lines(assembly) {
		if name, _, found := strings.Cut(line, " STEXT"); found {
			function = name
		} else if _, target, found := strings.Cut(line, "\tCALL\t"); found && strings.HasPrefix(target, module) {
			calls[function] = append(calls[function], strings.TrimSuffix(target, "(SB)\n"))
		}
	}
	return calls
}

var typeArguments = regexp.MustCompile(`\[.*\]`)

func withoutTypeArguments(symbol string) string {
	return strings.TrimPrefix(typeArguments.ReplaceAllString(symbol, ""), module)
}

func TestPackagesImportOneWay(t *testing.T) {
	layers := []string{"internal/value", "internal/mem", "internal/storage", "internal/links", "internal/history", "internal/events",
		"internal/replay", "internal/registry", "internal/prefab", "internal/structure", "internal/core", "internal/persist", "ecs", "commands", "scheduler", "systems", "cmd/weft"}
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
		allowed := regexp.MustCompile(`^internal/(storage|mem|value)/|^systems/vector/|^ecs/query_gen\.go$|^scheduler/vet/testdata/right/assertions\.go$`).MatchString(path) || strings.HasSuffix(path, "_test.go")
		if !allowed && strings.Contains(code, "\"unsafe\"\n") {
			t.Errorf("%s imports unsafe", path)
		}
	}
}
