package repotest

import (
	"strings"
	"testing"
)

// Those who use no cluster, metrics, Parquet files or analyzer must not pay for them in their binary.
func TestTheCoreLinksNoOptionalDependency(t *testing.T) {
	optional := []string{"github.com/nats-io/", "prometheus", "parquet", "golang.org/x/tools"}
	packages := goTool(t, "list", "-deps", "-f", "{{.ImportPath}}", "./ecs", "./commands", "./scheduler", "./systems", "./cmd/weft")
	if !strings.Contains(packages, "github.com/spf13/cobra\n") {
		t.Fatalf("the list lacks a known dependency:\n%s", packages)
	}
	for path := range strings.FieldsSeq(packages) {
		for _, name := range optional {
			if strings.Contains(path, name) {
				t.Errorf("the core packages or the program link %s", path)
			}
		}
	}
}
