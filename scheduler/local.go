package scheduler

import "github.com/weft-ecs/weft/internal/misuse"

// Local makes a scheduler that only this process runs, such as a menu's or a renderer's. It leaves no trace
// in what peers share: it takes no number from the schedulers without a [Name], and its frame number and cursors
// are in no snapshot, save or checksum.
//
// Its systems may read anything, but write, add, remove and send only [ecs.Local] types. They cannot spawn or despawn,
// and the scheduler cannot have a [Seed]. After a restore or a load they see everything as changed,
// and get the events that are sent from then on, those of replayed frames too.
func Local() Option { return Option{func(c *config) { c.local = true }} }

func (c *config) checkLocal() {
	if c.local && c.seeded {
		panic(misuse.Mistake("a Local scheduler cannot set the seed, which all peers share: give Seed to one that they all run"))
	}
}
