//go:build !js

package slot

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestASaveReplacesTheLastAndLeavesNothingElse(t *testing.T) {
	dir := t.TempDir()
	s, taken := Slot(filepath.Join(dir, "game")), Slot(filepath.Join(dir, "folder"))
	if _, err := s.Read(); !errors.Is(err, ErrEmpty) {
		t.Errorf("reading an empty slot: %v", err)
	}
	if err := errors.Join(s.Write([]byte("the first")), s.Write([]byte("next")), os.Mkdir(string(taken), 0o700)); err != nil {
		t.Fatal(err)
	}
	if got, err := s.Read(); string(got) != "next" {
		t.Errorf("read %q and %v", got, err)
	}
	if taken.Write(nil) == nil {
		t.Error("a save has replaced a folder")
	}
	if entries, err := os.ReadDir(dir); len(entries) != 2 {
		t.Errorf("the folder holds %v: %v", entries, err)
	}
}
