//go:build unix

package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// markInUse locks a temporary file until it is closed or the process dies.
// Where there are no locks, removeUnlessInUse gets none either.
func markInUse(f *os.File) { _ = unix.Flock(int(f.Fd()), unix.LOCK_EX) }

func removeUnlessInUse(name string) {
	f, err := os.Open(name)
	if err != nil {
		return
	}
	defer f.Close()
	if err := unix.Flock(int(f.Fd()), unix.LOCK_SH|unix.LOCK_NB); err == nil {
		_ = os.Remove(name)
	}
}

// copyPermissions gives f the old file's permissions, and its group and owner where this user may.
func copyPermissions(f *os.File, old fs.FileInfo) error {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = f.Chown(-1, int(stat.Gid))
		_ = f.Chown(int(stat.Uid), -1)
	}
	info, err := f.Stat()
	if err != nil || info.Mode() == old.Mode() { // A file system with fixed modes may refuse any Chmod.
		return err
	}
	return f.Chmod(old.Mode())
}

// commit renames f while it is still locked, and makes the new name outlast a power cut.
func commit(f *os.File, path string) error {
	if err := os.Rename(f.Name(), path); err != nil {
		return err
	}
	dir, err := os.Open(filepath.Dir(path))
	if err == nil {
		err = errors.Join(dir.Sync(), dir.Close())
	}
	// A directory cannot be synced if the user may not read it, or on some file systems.
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		return nil
	}
	return err
}
