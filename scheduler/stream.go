package scheduler

import (
	"math/rand/v2"

	"github.com/weft-ecs/weft/internal/misuse"
)

// A Stream is a source of random numbers that are keyed by your own numbers: a cell, a pair, an agent's id.
// Get one from [Job.Stream], or in set-up code from [Scheduler.Stream].
type Stream struct {
	source splitMix
	rand   rand.Rand
	key    uint64     // For set-up code, key is only the hash of the name.
	job    *Job       // job is nil for set-up code.
	sched  *Scheduler // sched is nil for a job.
	_      [16]byte   // This fills a cache line, to keep other workers' streams off it.
}

// Streams of one name have other numbers in each of these.
const (
	inSetUp uint64 = iota + 1
	inFrame
	inFixedStep
)

// Stream returns a stream whose numbers depend only on the world's [Seed], the frame number (inside the fixed step,
// the step number), the name, and the keys that [Stream.For] is given. They do not depend on the system, the job or any entity.
// So give each purpose a name of its own, and use one name in two systems only to get the same numbers in both.
//
// The stream is the job's until its function returns. Each call lends another, as [Scratch] does, and any number
// can be in use at once. Take it before the loop over rows. In steady state it does not allocate.
func (j *Job) Stream(name string) *Stream {
	j.mustRun("Stream")
	s := j.sys.sched
	when := inFrame
	if s.now.inStep {
		when = inFixedStep
	}
	stream := &Scratch[Stream](j, 1)[0]
	stream.rand, stream.job = *rand.New(&stream.source), j
	stream.key = s.distinguish(s.streamKey(hashName(name), when, s.now.tick()))
	return stream
}

// Stream returns a stream for set-up code, which runs between frames. Its numbers depend only on the name,
// and on the world's [Seed] and the frame number at each call of [Stream.For]. They are not those of a job's stream of that name.
func (s *Scheduler) Stream(name string) *Stream {
	stream := &Stream{key: hashName(name), sched: s}
	stream.rand = *rand.New(&stream.source)
	return stream
}

func (s *Scheduler) streamKey(name, when, tick uint64) uint64 {
	return absorb(absorb(absorb(*s.seed, name), when), tick)
}

// For returns the stream's numbers for some keys, whose order and number count. There may be none.
//
// Each call starts the numbers from the beginning, and takes over the generator that this stream's last call returned.
// To draw for two keys by turns, take two streams. It does not allocate. The numbers are not for cryptography.
func (st *Stream) For(keys ...uint64) *rand.Rand {
	key := st.key
	if st.sched != nil {
		key = st.setUpKey()
	} else if st.job == nil || st.job.space == nil {
		panic(st.mistake())
	}
	for _, k := range keys {
		key = absorb(key, k)
	}
	st.source.state = mix(key)
	return &st.rand
}

func (st *Stream) setUpKey() uint64 {
	s := st.sched
	if s.exec == nil {
		panic(misuse.Mistake("this stream's scheduler is a zero value: make it with scheduler.New"))
	}
	if state := s.state.Load(); state == busy || state == closing {
		panic(misuse.Mistake("a stream from Scheduler.Stream was used during a frame: in a system, take one with job.Stream"))
	}
	return s.distinguishScheduler(s.streamKey(st.key, inSetUp, *s.frames))
}

func (st *Stream) mistake() error {
	if st.job == nil {
		return misuse.Mistake("this Stream is a zero value: take one with job.Stream, or in set-up code with Scheduler.Stream")
	}
	return misuse.Mistake("a stream of system %q was used after its job had ended, or inside a parallel loop: "+
		"take one from the job or piece that the function in hand was given", st.job.sys.Name)
}
