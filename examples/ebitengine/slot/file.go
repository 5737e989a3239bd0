//go:build !js

package slot

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file only once the new one is complete.
func (s Slot) Write(save []byte) error {
	file, err := os.CreateTemp(filepath.Dir(string(s)), filepath.Base(string(s))+".*")
	if err != nil {
		return err
	}
	_, err = file.Write(save)
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), string(s))
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

// Read returns what was last written, or ErrEmpty.
func (s Slot) Read() ([]byte, error) {
	save, err := os.ReadFile(string(s))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrEmpty
	}
	return save, err
}
