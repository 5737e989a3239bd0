package released

import (
	_ "embed"
	"strconv"
	"strings"
	"testing"
)

// Each line has a seed, and a digest for each checkpoint of its program.
//
//go:embed testdata/programs.txt
var programRecord string

const programCount = 400

func TestPrograms(t *testing.T) {
	record := parseRecord(programRecord)
	for seed := range uint64(programCount) {
		if (testing.Short() || raceDetector) && seed%7 != 0 {
			continue
		}
		name := strconv.FormatUint(seed, 10)
		t.Run(name, func(t *testing.T) {
			p := newProgram(t, seed)
			want := record[name]
			if len(want) != checkpoints {
				t.Fatalf("the record has %d checkpoints, want %d", len(want), checkpoints)
			}
			p.start()
			for i := range checkpoints {
				got, steps := p.runToCheckpoint()
				if got != want[i] {
					t.Fatalf("the results differ from the first release's: the digest is %s, want %s\nfeatures: %v\nworkers: %d\n"+
						"The first difference shows in these steps, and the package's doc says how to find it:\n%s",
						got, want[i], p.features, p.workers, strings.Join(steps, "\n"))
				}
			}
		})
	}
}

// parseRecord returns the other words of each line by its first word.
func parseRecord(text string) map[string][]string {
	record := map[string][]string{}
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		record[words[0]] = words[1:]
	}
	return record
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
