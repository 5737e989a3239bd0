package scheduler

import (
	"hash/fnv"
	"math/rand/v2"

	"github.com/weft-ecs/weft/ecs"
)

// Rand returns the random numbers that belong to an entity in this run of the system.
// They depend only on the world's [Seed], the frame number (inside the fixed step, the step
// number), the system's name and e, so neither workers nor Grain change them.
// The zero Entity gives numbers that belong to the job, and differ with its Index.
// Each piece of each parallel loop, at any depth, has its own.
//
// Each call starts e's numbers from the beginning, and takes over the generator that the
// job's last call returned: call Rand once per entity, and draw all that it needs.
// For several generators at once, or keys of your own, use [Job.Stream].
// It costs one round of hashing and does not allocate. The numbers are not for cryptography.
func (j *Job) Rand(e ecs.Entity) *rand.Rand {
	if !j.hasGenerator() {
		j.keyGenerator()
	}
	g := j.space.random
	if e == (ecs.Entity{}) {
		g.state = g.ownKey
	} else {
		g.state = mix(g.key ^ e.Bits())
	}
	return &g.rand
}

// A generator is a workspace's source of the numbers of Rand.
type generator struct {
	splitMix
	key, ownKey uint64     // key is for entities, and ownKey for the job.
	call        uint64     // call is the job that the keys are for.
	loops       uint64     // loops counts the loops that its piece has started.
	inner       *generator // inner serves the pieces of those loops.
	rand        rand.Rand
	_           [64]byte // This keeps other workers' generators off the cache line.
}

func newGenerator() *generator {
	g := new(generator)
	g.rand = *rand.New(&g.splitMix)
	return g
}

const golden = 0x9e3779b97f4a7c15

// splitMix is SplitMix64, whose whole state is one word and so costs nothing to seed.
type splitMix struct{ state uint64 }

func (s *splitMix) Uint64() uint64 {
	s.state += golden
	return mix(s.state)
}

func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func absorb(key, word uint64) uint64 { return mix(key+golden) ^ word }

// hasGenerator reports whether the job is running and its worker's generator has its keys.
func (j *Job) hasGenerator() bool {
	return j.space != nil && j.space.random != nil && j.space.random.call == j.space.calls
}

func (j *Job) keyGenerator() {
	j.mustRun("Rand")
	if j.space.random == nil {
		j.space.random = newGenerator()
	}
	g, s := j.space.random, j.sys.sched
	g.call, g.loops = j.space.calls, 0
	key := s.distinguish(absorb(absorb(*s.seed, j.sys.salt), s.now.tick()))
	if j.role == deciding {
		key = absorb(key, uint64(deciding))
	}
	g.key = mix(key)
	if j.role == looping {
		key = absorb(key, j.loop.salt)
	}
	g.ownKey = mix(absorb(key, uint64(j.index)))
}

// startInnerLoop counts a loop inside the piece that g is for.
func (g *generator) startInnerLoop() {
	g.loops++
	if g.inner == nil {
		g.inner = newGenerator()
	}
}

// forInnerPiece returns the generator for a piece of that loop, and leaves g's numbers as they are.
func (g *generator) forInnerPiece(index int) *generator {
	inner := g.inner
	inner.call, inner.loops, inner.key = g.call, 0, g.key
	inner.ownKey = mix(absorb(absorb(g.ownKey, g.loops), uint64(index)))
	return inner
}

func hashName(name string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(name))
	return h.Sum64()
}
