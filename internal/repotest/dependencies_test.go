package repotest

import (
	"strings"
	"testing"
)

// Those who use no cluster, metrics, Parquet files or analyzer must not pay for them in their binary.
func TestOptionalDependenciesStayInTheirPackages(t *testing.T) {
	optional := []string{"github.com/nats-io/", "prometheus", "parquet", "quic-go", "golang.org/x/tools"}
	for _, test := range []struct {
		packages string
		known    string // shows that the list is one of dependencies
		banned   []string
	}{
		{"./ecs ./commands ./scheduler ./systems ./cmd/weft", "github.com/spf13/cobra", optional},
		{"./scheduler/cluster", "github.com/weft-ecs/weft/internal/engine", optional},
		{"./scheduler/cluster/jetstream", "github.com/nats-io/nats.go", []string{"nats-server", "prometheus"}},
	} {
		linked := goTool(t, append([]string{"list", "-deps"}, strings.Fields(test.packages)...)...)
		if !strings.Contains(linked, test.known+"\n") {
			t.Errorf("the dependencies of %s lack %s:\n%s", test.packages, test.known, linked)
		}
		for path := range strings.FieldsSeq(linked) {
			for _, name := range test.banned {
				if strings.Contains(path, name) {
					t.Errorf("%s: %s is linked", test.packages, path)
				}
			}
		}
	}
}
