package executor

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/weft-ecs/weft/internal/graph"
)

// A Step places a task in a plan.
type Step struct {
	Task   Task
	After  []int // After lists the earlier steps that must have ended, in ascending order.
	Pinned bool  // A pinned step runs on the caller.
	Plain  bool  // The plan's SerialRunner can usually run a plain step.
}

// A SerialRunner runs a row of cheap tasks in one loop, since calling each three times through an
// interface would cost more than the task.
type SerialRunner interface {
	// RunSerial runs whole tasks on worker 0, from *next up to end, and advances *next before each.
	// It may stop early, and obeys the rules for a Task's methods.
	RunSerial(next *int, end int)
}

// A Plan is a graph of tasks, with what has been learnt of their costs. It belongs to one executor.
type Plan struct {
	nodes              []node
	serialRunner       SerialRunner
	ready, readyPinned bitset

	// Only the caller uses these fields.
	_       cacheLinePad
	at      int           // at is the first node that has not been run in order.
	shared  bool          // shared says that the nodes from at on are open to all workers.
	stale   bool          // stale says that gain and the nodes' serialRunEnd are out of date.
	gain    time.Duration // gain is the time that helpers could save the caller.
	sampler sampler
	trial   trial
	roots   []uint64

	_    cacheLinePad
	left atomic.Int32 // left counts the shared nodes that are not known to have ended.
	_    cacheLinePad
}

type phase uint8

const (
	waiting phase = iota
	begun
	ending
)

// A node belongs to one worker at a time, but for waits and the ranges of its batch.
//
// On 64-bit machines it fills two cache lines. What a run writes comes first, so that it
// shares no line with what is written in a neighbour, however the nodes are aligned.
type node struct {
	jobs, next    int
	cost          Cost
	waits         atomic.Int32
	phase         phase
	pinned, plain bool

	task         Task
	serialRunEnd int // serialRunEnd is the first node from this one on that is not both plain and cheap.
	index        int
	batch        *batch
	succs        []int
	preds        []int
}

// NewPlan returns the plan of the steps. The runner may be nil if none is plain.
func NewPlan(steps []Step, runner SerialRunner) *Plan {
	p := &Plan{
		serialRunner: runner,
		nodes:        make([]node, len(steps)),
		ready:        newBitset(len(steps)),
	}
	p.roots = make([]uint64, len(p.ready))
	if slices.ContainsFunc(steps, func(s Step) bool { return s.Pinned }) {
		p.readyPinned = newBitset(len(steps))
	}
	preds := make([][]int, len(steps))
	for i, step := range steps {
		preds[i] = step.After
	}
	for i, succs := range graph.Successors(preds) {
		n := &p.nodes[i]
		n.task, n.pinned, n.preds, n.succs = steps[i].Task, steps[i].Pinned, preds[i], succs
		n.index, n.plain, n.cost.perJob = i, steps[i].Plain, unknownCost
	}
	return p
}

func (n *node) begin(worker int) {
	n.phase, n.jobs = begun, 0
	n.jobs = n.task.Begin(worker)
}

// finish runs the jobs that are left and ends the task. It reports whether the
// estimate of its cost has changed in a way that matters.
func (n *node) finish(worker int) (changed bool) {
	if n.next < n.jobs {
		var start time.Duration
		timed := n.cost.due()
		if timed {
			start = Now()
		}
		for n.next < n.jobs {
			n.next++
			n.task.Run(worker, n.next-1)
		}
		if timed {
			changed = n.cost.record(Now()-start, n.jobs)
		}
	}
	if n.phase != ending {
		n.phase = ending
		n.task.End(worker)
	}
	n.phase, n.next = waiting, 0
	return changed
}

// estimate computes the plan's gain and its nodes' serialRunEnd from the tasks' costs.
func (p *Plan) estimate() {
	var all, longest time.Duration
	serialRunEnd := len(p.nodes)
	for i := len(p.nodes) - 1; i >= 0; i-- {
		n := &p.nodes[i]
		if !n.plain || n.cost.perJob > serialRunCost {
			serialRunEnd = i
		}
		n.serialRunEnd = serialRunEnd
		work := n.cost.gain(n.jobs)
		all += work
		if n.pinned {
			longest = max(longest, work)
		} else if n.jobs > 0 {
			longest = max(longest, n.cost.gain(1))
		}
	}
	p.gain, p.stale = all-longest, false
}

// publish marks as ready the nodes after p.at that wait for none from p.at on, and
// returns how many of them a helper may take.
func (p *Plan) publish() (ready int) {
	p.left.Store(int32(len(p.nodes) - p.at))
	clear(p.roots)
	for i := p.at + 1; i < len(p.nodes); i++ {
		n := &p.nodes[i]
		preds := n.preds
		for len(preds) > 0 && preds[0] < p.at {
			preds = preds[1:]
		}
		switch {
		case len(preds) > 0:
			n.waits.Store(int32(len(preds)))
		case n.pinned:
			p.readyPinned.set(i)
		default:
			p.roots[i/wordBits] |= 1 << (i % wordBits)
			ready++
		}
	}
	// The roots become ready only when every count is in place, since a helper may still be looking at this plan.
	for i, word := range p.roots {
		if word != 0 {
			p.ready[i].Or(word)
		}
	}
	return ready
}
