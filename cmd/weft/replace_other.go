//go:build !unix

package main

import (
	"io/fs"
	"os"
	"time"
)

// markInUse has nothing to do, since Windows does not remove a file that is open.
func markInUse(*os.File) {}

// removeUnlessInUse spares a recent file, whose writer may be between closing and renaming it.
func removeUnlessInUse(name string) {
	if info, err := os.Lstat(name); err == nil && time.Since(info.ModTime()) > time.Minute {
		_ = os.Remove(name)
	}
}

// copyPermissions has nothing to do, since a new file gets its permissions from its directory.
func copyPermissions(*os.File, fs.FileInfo) error { return nil }

// commit closes f first, since Windows does not rename a file that is open.
func commit(f *os.File, path string) error {
	if err := f.Close(); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}
