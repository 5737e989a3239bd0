package embedded

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

const (
	lockFile = "weft.lock"
	nameFile = "weft.server"        // This holds the name of the server whose data is in the directory.
	alone    = "weft-without-peers" // This is the name of a server that has no peers.
)

// claimDirectory makes and locks a server's directory. The server itself would
// share it with another, and both would damage the files.
func claimDirectory(dir, name string) (unlock func() error, err error) {
	if dir == "" {
		return nil, errors.New("no directory was given") // The server would choose a temporary one.
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, lockFile))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, errors.New("another engine has the directory open; share that engine, or connect to it with Listen and package jetstream")
	}
	if err := checkOwner(dir, name); err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	return lock.Unlock, nil
}

// checkOwner refuses the data of another server. One that gains peers deletes
// the streams that they do not know, and one that loses them forks the journals.
func checkOwner(dir, name string) error {
	path := filepath.Join(dir, nameFile)
	owner, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if string(owner) == name {
		return nil
	}
	if len(owner) > 0 {
		return fmt.Errorf("the directory belongs to the server %q, and this is %q; give the same Peers as before, or another directory", owner, name)
	}
	return os.WriteFile(path, []byte(name), 0o600)
}
