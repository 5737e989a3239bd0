package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// An output is a file that is written whole or not at all.
type output struct {
	path   string      // Links in path have been followed.
	before fs.FileInfo // before is nil if there was no such file.
}

// checkOutput finds out now whether a file can be written later, so that a long run is not lost.
func checkOutput(path string) (*output, error) {
	out := &output{path: path}
	out.before, _ = os.Stat(path)
	if out.before != nil && out.before.IsDir() {
		return nil, errors.New("it is a directory; name a file")
	}
	if out.isStream() {
		return out, nil
	}
	var err error
	if out.path, err = followLinks(path); err != nil {
		return nil, err
	}
	dir := filepath.Dir(out.path)
	removeAbandoned(dir)
	probe, err := createTemporary(dir, 0o600)
	if err != nil {
		return nil, cannotWriteIn(dir, err)
	}
	discard(probe)
	return out, nil
}

func cannotWriteIn(dir string, err error) error {
	return fmt.Errorf("cannot write in %s: %w", filepath.Clean(dir), withoutPath(err))
}

// maxLinks ends a circle of symbolic links.
const maxLinks = 255

// followLinks returns the file that opening path would reach, which need not exist yet.
// Paths are cleaned only once their directories have no links, since "link/.." is not ".".
func followLinks(path string) (string, error) {
	for range maxLinks {
		dir, name := filepath.Split(path)
		realDir, err := filepath.EvalSymlinks(cmp.Or(dir, "."))
		if err != nil {
			return "", cannotWriteIn(dir, err)
		}
		path = filepath.Join(realDir, name)
		info, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode()&fs.ModeSymlink == 0 {
			return path, nil
		}
		if path, err = os.Readlink(path); err != nil {
			return "", withoutPath(err)
		}
		if !filepath.IsAbs(path) {
			path = realDir + string(filepath.Separator) + path
		}
	}
	return "", errors.New("its symbolic links form a circle")
}

// isStream reports whether the output is a device or a pipe, which must not be replaced.
func (o *output) isStream() bool { return o.before != nil && !o.before.Mode().IsRegular() }

// write gives the file what fill writes. If that fails, or the machine does, the old file stays.
func (o *output) write(fill func(io.Writer) error) error {
	write := replaceFile
	if o.isStream() {
		write = writeStream
	}
	if err := write(o.path, fill); err != nil {
		return fmt.Errorf("cannot write %s: %w", o.path, withoutPath(err))
	}
	return nil
}

func writeStream(path string, fill func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(buffered(f, fill), f.Close())
}

func buffered(w io.Writer, fill func(io.Writer) error) error {
	b := bufio.NewWriterSize(w, 1<<16)
	if err := fill(b); err != nil {
		return err
	}
	return b.Flush()
}

// sameFile reports whether two names lead to one regular file, now or once it is written.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return infoA.Mode().IsRegular() && os.SameFile(infoA, infoB)
	}
	a, errA = followLinks(a)
	b, errB = followLinks(b)
	if errA != nil || errB != nil || filepath.Base(a) != filepath.Base(b) {
		return false
	}
	dirA, errA := os.Stat(filepath.Dir(a))
	dirB, errB := os.Stat(filepath.Dir(b))
	return errA == nil && errB == nil && os.SameFile(dirA, dirB)
}

// withoutPath returns the cause of a failed file operation, for a message that names the file itself.
func withoutPath(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}
