// The analyzer starts no goroutine, so the race detector would only make these tests slow.
//go:build !race

package vet_test

import (
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/weft-ecs/weft/scheduler/vet"
)

// The programs in testdata are packages of this module, and so use the real API.
const testdata = "./scheduler/vet/testdata/"

func moduleRoot(t *testing.T) string {
	t.Helper()
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestWrongProgramsAreReportedAndRightOnesAreNot(t *testing.T) {
	analysistest.Run(t, moduleRoot(t), vet.Analyzer, testdata+"wrong", testdata+"right")
}

func TestFixes(t *testing.T) {
	analysistest.RunWithSuggestedFixes(t, moduleRoot(t), vet.Analyzer, testdata+"fixes")
}

func TestCallbacksThatAreNotInlined(t *testing.T) {
	setInline := func(value string) {
		if err := vet.Analyzer.Flags.Set("inline", value); err != nil {
			t.Fatal(err)
		}
	}
	setInline("true")
	defer setInline("false")
	analysistest.Run(t, moduleRoot(t), vet.Analyzer, testdata+"inline")
}
