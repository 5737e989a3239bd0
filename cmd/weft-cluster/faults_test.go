//go:build unix

package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"testing"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/audit"
	"github.com/weft-ecs/weft/internal/clusterkinds"
)

var (
	faultRounds = flag.Int("faults", 0, "run so many rounds of TestManyFaults, each of which strikes every blow once")
	faultBlows  = flag.String("blows", "", "strike only the blows whose names match this regular expression")
	faultSeed   = flag.Uint64("seed", 1, "the seed of the first round")
)

// What a trial runs. The large room's checkpoint has several chunks.
const (
	trialInterval  = time.Second / 30
	trialRooms     = 24
	largeEntities  = 10_000
	trialRegions   = 3
	regionEntities = 200
	trialRate      = 10
)

var largeRoom = clusterkinds.RoomID(trialRooms + 1)

// A trial is a rig with a proxy on every link. Its seed decides the inputs and the faults, but not their timing.
type trial struct {
	*rig
	links  *links
	random *rand.Rand
}

func newTrial(t *testing.T, seed uint64, hostFlags ...string) *trial {
	links, begin := newLinks(t), time.Now()
	hostFlags = append(hostFlags, "--shards=6", "--checkpoint=2s", fmt.Sprint("--interval=", trialInterval))
	tr := &trial{newRig(t, links.via, seed, hostFlags...), links, rand.New(rand.NewPCG(seed, 1))}
	must(t, tr.players.AddRooms(tr.ctx, trialRooms, 32))
	must(t, tr.players.AddRooms(tr.ctx, 1, largeEntities))
	must(t, clusterkinds.CreateField(tr.ctx, tr.client, trialRegions, regionEntities))
	tr.awaitHosts(rigHosts)
	t.Logf("started in %v", since(begin))
	return tr
}

// A fault is a blow that is struck at a moment, in the middle of play.
type fault struct {
	blow   blow
	moment moment
}

func (tr *trial) inflict(f fault) {
	begin := time.Now()
	tr.t.Logf("%s %s", f.blow.name, f.moment.name)
	waits := tr.play(trialRate, func() {
		pause(tr.ctx, time.Duration(100+tr.random.IntN(400))*time.Millisecond)
		f.blow.strike(tr, f.moment.await(tr))
		tr.awaitHosts(rigHosts)
	})
	tr.t.Logf("    in %v, %v", since(begin), waits)
}

// audit runs one of the rig's audits, and checks the field too.
func (tr *trial) audit(run func() *audit.Report) *audit.Report {
	tr.t.Helper()
	begin := time.Now()
	report := run()
	must(tr.t, clusterkinds.CheckField(report, trialRegions, regionEntities, trialInterval))
	tr.t.Logf("    in %v, audited %d records, %d claims, %d checksums, %d checkpoints, %d inputs and %d messages", since(begin),
		report.Records, report.Claims, report.Checksums, report.Checkpoints, report.Inputs, report.Messages)
	return report
}

func since(begin time.Time) time.Duration { return time.Since(begin).Round(100 * time.Millisecond) }

func TestFaults(t *testing.T) {
	t.Parallel()
	sets := [][]fault{
		{{freezeHost, inHandover}, {killHost, inCheckpoint}, {cutHost, inTakeover}},
		{{killLeader, inCheckpoint}, {restartAll, inHandover}},
	}
	if brief() {
		sets = [][]fault{sets[0][:1]}
	}
	for i, faults := range sets {
		t.Run(fmt.Sprint("seed=", i+1), func(t *testing.T) {
			t.Parallel()
			tr := newTrial(t, uint64(i+1), "--keep-journals")
			for j, f := range faults {
				if j > 0 {
					tr.audit(tr.auditRunning)
				}
				tr.inflict(f)
			}
			tr.audit(tr.auditStopped)
		})
	}
}

// Rounds with an odd seed keep their journals, so that the audit replays them from frame 0.
// The others trim them, as hosts really do.
func TestManyFaults(t *testing.T) {
	if *faultRounds == 0 {
		t.Skip("this takes minutes; ask for it with -faults ROUNDS")
	}
	chosen, err := regexp.Compile(*faultBlows)
	must(t, err)
	for round := range uint64(*faultRounds) {
		seed := *faultSeed + round
		keep := seed%2 == 1
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			tr := newTrial(t, seed, fmt.Sprint("--keep-journals=", keep))
			for _, i := range tr.random.Perm(len(blows)) {
				if !chosen.MatchString(blows[i].name) {
					continue
				}
				// Four rounds meet every moment with every blow.
				tr.inflict(fault{blows[i], moments[(uint64(i)+seed)%uint64(len(moments))]})
			}
			if report := tr.audit(tr.auditStopped); keep != (report.Trimmed == 0) {
				t.Errorf("%d journals were trimmed", report.Trimmed)
			}
		})
	}
}
