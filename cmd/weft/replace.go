package main

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// temporaryName matches the names that createTemporary gives.
var temporaryName = regexp.MustCompile(`^\.weft-[A-Z2-7]{10}\.tmp$`)

// replaceFile gives path what fill writes, by way of a temporary file, and keeps its permissions.
func replaceFile(path string, fill func(io.Writer) error) error {
	dir, mode := filepath.Dir(path), fs.FileMode(0o666)
	before, _ := os.Stat(path)
	if before != nil {
		mode = 0o600 // Nobody else may open it until it has the old file's owner and permissions.
	}
	f, err := createTemporary(dir, mode)
	if err != nil {
		return err
	}
	defer discard(f)
	if before != nil {
		if err := copyPermissions(f, before); err != nil {
			return err
		}
	}
	if err := errors.Join(buffered(f, fill), f.Sync()); err != nil {
		return err
	}
	return commit(f, path)
}

// createTemporary makes a file in dir that removeAbandoned leaves alone while it is open.
func createTemporary(dir string, mode fs.FileMode) (*os.File, error) {
	for {
		name := filepath.Join(dir, ".weft-"+rand.Text()[:10]+".tmp")
		f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
			return nil, err
		}
		markInUse(f)
		if _, err := os.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
			return f, nil
		}
		discard(f) // Another process removed it before it was marked.
	}
}

// discard closes and removes a temporary file, unless commit has done so.
func discard(f *os.File) {
	_ = f.Close()
	_ = os.Remove(f.Name())
}

// removeAbandoned removes the temporary files that killed processes have left in dir, as far as it may.
func removeAbandoned(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Type().IsRegular() && temporaryName.MatchString(entry.Name()) {
			removeUnlessInUse(filepath.Join(dir, entry.Name()))
		}
	}
}
