package main

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// An output is a file that is written whole or not at all.
type output struct {
	path   string      // with links followed
	before fs.FileInfo // nil if there was no such file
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
	if target, err := filepath.EvalSymlinks(path); err == nil {
		out.path = target
	}
	probe, err := out.createTemporary()
	if err != nil {
		return nil, fmt.Errorf("cannot write in %s: %w", filepath.Dir(out.path), withoutPath(err))
	}
	return out, errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// isStream reports whether the output is a device or a pipe, which must not be replaced.
func (o *output) isStream() bool { return o.before != nil && !o.before.Mode().IsRegular() }

func (o *output) createTemporary() (*os.File, error) {
	mode := fs.FileMode(0o666)
	if o.before != nil {
		mode = o.before.Mode().Perm()
	}
	name := filepath.Join(filepath.Dir(o.path), ".weft-"+rand.Text()[:10]+".tmp")
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
}

// write gives the file what fill writes. If that fails, or the machine does, the old file stays.
func (o *output) write(fill func(io.Writer) error) error {
	write := o.replace
	if o.isStream() {
		write = o.stream
	}
	if err := write(fill); err != nil {
		return fmt.Errorf("cannot write %s: %w", o.path, withoutPath(err))
	}
	return nil
}

func (o *output) replace(fill func(io.Writer) error) error {
	f, err := o.createTemporary()
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	if err := errors.Join(buffered(f, fill), f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), o.path)
}

func (o *output) stream(fill func(io.Writer) error) error {
	f, err := os.OpenFile(o.path, os.O_WRONLY, 0)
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
	absA, errA := filepath.Abs(a)
	absB, errB := filepath.Abs(b)
	return errA == nil && errB == nil && absA == absB
}

// withoutPath returns the cause of a failed file operation, for a message that names the file itself.
func withoutPath(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}
