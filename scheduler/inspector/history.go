package inspector

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/persist"
)

const (
	defaultHistoryBytes = 256_000_000
	maxFrames           = 600
	// leastFrames is how many frames make a history. As many again are unpacked for viewing, and count against the budget.
	leastFrames = 2
)

// A history is the last frames, while the page has them recorded. Its last frame is the present.
//
// An earlier frame is shown from a world of its own, so that looking back leaves the program's world alone.
type history struct {
	budget    int
	recording bool
	problem   string // problem says why recording has stopped.
	frames    []*frame
	serial    uint64
	unpacked  [leastFrames]unpacked // The one that was used last comes first.
}

type frame struct {
	serial   uint64 // serial names it in requests, since a program's rollbacks repeat frame numbers.
	number   uint64
	entities int
	snapshot ecs.Snapshot
	dots     []byte
	bytes    int
}

type unpacked struct {
	serial uint64
	view   view
}

// historyState is what the page's slider shows. The frames' serial numbers are consecutive.
type historyState struct {
	Recording bool   `json:"recording"`
	Frames    int    `json:"frames"`
	Last      uint64 `json:"last"`
	Bytes     int    `json:"bytes"`
	Budget    int    `json:"budget"`
	Problem   string `json:"problem,omitzero"`
}

func (h *history) state() historyState {
	return historyState{h.recording, len(h.frames), h.serial, h.bytes(), h.budget, h.problem}
}

func (h *history) bytes() int {
	sum, largest := 0, 0
	for _, f := range h.frames {
		sum, largest = sum+f.bytes, max(largest, f.bytes)
	}
	return sum + len(h.unpacked)*largest
}

// stop ends the recording and frees its memory.
func (h *history) stop() { *h = history{budget: h.budget, serial: h.serial} }

func (h *history) checkFits(frameBytes int) error {
	if needed := (leastFrames + len(h.unpacked)) * frameBytes; needed > h.budget || needed < 0 {
		return fmt.Errorf("a frame of this world takes %s, and the budget of %s must hold %d: raise HistoryBytes in the inspector's Options, or --history of weft serve",
			megabytes(frameBytes), megabytes(h.budget), leastFrames+len(h.unpacked))
	}
	return nil
}

func megabytes(bytes int) string { return fmt.Sprintf("%.4g MB", float64(bytes)/1e6) }

func (in *Inspector) startRecording() error {
	h := &in.history
	if h.recording {
		return nil
	}
	// A world that is far too large is refused without copying it.
	least := 0
	for _, u := range in.present.core.Usages() {
		if !u.Type.Transient() {
			least += u.Count * int(u.Type.Kind.Size)
		}
	}
	h.recording, h.problem = true, ""
	if err := h.checkFits(least); err != nil {
		h.fail(err)
	} else {
		in.record()
	}
	if !h.recording {
		return refusal{http.StatusConflict, h.problem}
	}
	return nil
}

func (h *history) fail(err error) {
	h.stop()
	h.problem = "cannot record frames: " + err.Error()
}

// record adds the present as a new frame, in the memory of the oldest if there is no room for both.
func (in *Inspector) record() {
	h := &in.history
	var f *frame
	if n := len(h.frames); n == maxFrames || n >= leastFrames && h.bytes()+h.frames[n-1].bytes > h.budget {
		f = h.frames[0]
		h.frames = slices.Delete(h.frames, 0, 1)
	} else {
		f = new(frame)
	}
	h.serial++
	f.serial = h.serial
	h.frames = append(h.frames, f)
	in.retake()
}

// retake makes the last frame a copy of the present.
func (in *Inspector) retake() {
	h := &in.history
	f := h.frames[len(h.frames)-1]
	if err := in.present.Snapshot(&f.snapshot); err != nil {
		h.fail(err)
		return
	}
	f.number, f.entities = in.scheduler.FrameNumber(), in.present.Len()
	if in.options.Plot != nil {
		f.dots = in.appendDots(f.dots[:0])
	}
	f.bytes = persist.SnapshotOf(&f.snapshot).Bytes() + cap(f.dots)
	if err := h.checkFits(f.bytes); err != nil {
		h.fail(err)
		return
	}
	for h.bytes() > h.budget {
		h.frames = slices.Delete(h.frames, 0, 1)
	}
}

// find returns the position of the frame that a request names, which is the present if it names none.
// It is -1 for the present of a world that is not being recorded.
func (h *history) find(at string) (int, error) {
	if at == "" {
		return len(h.frames) - 1, nil
	}
	serial, err := strconv.ParseUint(at, 10, 64)
	i := slices.IndexFunc(h.frames, func(f *frame) bool { return f.serial == serial })
	if err != nil || i < 0 {
		return 0, refusal{http.StatusGone, fmt.Sprintf("there is no recorded frame %q: choose another", at)}
	}
	return i, nil
}

// earlier returns the frame that a request names, or nil if that is the present.
func (h *history) earlier(at string) (*frame, error) {
	i, err := h.find(at)
	if err != nil || i == len(h.frames)-1 {
		return nil, err
	}
	return h.frames[i], nil
}

// unpack returns a world that holds a frame. It stays good through the next call.
func (h *history) unpack(f *frame) (view, error) {
	u := &h.unpacked[0]
	if u.serial != f.serial {
		h.unpacked[0], h.unpacked[1] = h.unpacked[1], h.unpacked[0]
	}
	if u.serial != f.serial {
		if u.view.World == nil {
			u.view = newView(ecs.NewWorld(), true)
		}
		if err := u.view.Restore(&f.snapshot); err != nil {
			return view{}, err
		}
		u.serial = f.serial
	}
	return u.view, nil
}

// rewind takes the program's world back to an earlier frame, as its own call of Restore would, and forgets the later ones.
func (in *Inspector) rewind(at string) error {
	h := &in.history
	f, err := h.earlier(at)
	if err != nil || f == nil {
		return err
	}
	if err := in.present.Restore(&f.snapshot); err != nil {
		return err
	}
	h.frames = slices.Delete(h.frames, slices.Index(h.frames, f)+1, len(h.frames))
	// New serial numbers keep other pages from taking the frames to come for those that are gone.
	for _, kept := range h.frames {
		h.serial++
		kept.serial = h.serial
	}
	in.paused, in.steps = true, 0
	in.retake()
	return nil
}
