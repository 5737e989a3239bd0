// Package misuse is the one kind of panic that Weft raises for a mistake in the calling program.
package misuse

import (
	"fmt"
	"hash/fnv"
	"path"
	"runtime"
	"slices"
	"strings"
)

// A mistake prints as one line: the message, and the place in the user's code that made the call.
type mistake struct {
	cause error
	site  string // This is empty if no code of the user's was on the stack.
}

func (m mistake) Error() string {
	if m.site == "" {
		return m.cause.Error()
	}
	return fmt.Sprintf("%v (at %s)", m.cause, m.site)
}

func (m mistake) Unwrap() error { return m.cause }

// Mistake returns the value to panic with. The format is that of [fmt.Errorf], and must give the cure.
// Call it at the moment of the panic, because it notes the call site.
func Mistake(format string, args ...any) error {
	return mistake{fmt.Errorf("weft: "+format, args...), callSite()}
}

// IsMistake reports whether a panic's value came from Mistake.
func IsMistake(recovered any) bool {
	_, is := recovered.(mistake)
	return is
}

// Catch turns a panic with a Mistake into an error, when it is deferred. Other panics go on.
func Catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case mistake:
		*err = r.cause
	default:
		panic(r)
	}
}

var (
	// programs are the module's directories that use the library as a user's code does.
	programs = []string{"cmd/", "examples/", "internal/scenes/"}
	// plumbing are the packages whose functions can stand between a user's code and the library's.
	plumbing = []string{"runtime.", "slices.", "maps.", "iter.", "github.com/panjf2000/ants/"}
)

// callSite returns the innermost place on the stack that is in the user's code, or "".
func callSite() string {
	frame, found := userFrame()
	if !found {
		return ""
	}
	return fmt.Sprintf("%s:%d", frame.File, frame.Line)
}

// SiteHash returns a hash of the innermost place on the stack that is in the user's code.
// It is the same in every build of that code, on every platform.
func SiteHash() uint64 {
	frame, _ := userFrame()
	hash := fnv.New64a()
	fmt.Fprintf(hash, "%s:%d", path.Base(frame.File), frame.Line)
	return hash.Sum64()
}

// userFrame tells the library's code by its files, because an inlined closure has its caller's name.
func userFrame() (frame runtime.Frame, found bool) {
	var callers [64]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers[:])])
	self, more := frames.Next()
	module := path.Dir(path.Dir(path.Dir(self.File))) + "/"
	for more {
		frame, more = frames.Next()
		file, inModule := strings.CutPrefix(frame.File, module)
		inLibrary := inModule && !strings.HasSuffix(file, "_test.go") && !hasAnyPrefix(file, programs)
		if !inLibrary && !hasAnyPrefix(frame.Function, plumbing) {
			return frame, true
		}
	}
	return runtime.Frame{}, false
}

func hasAnyPrefix(s string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}
