package scheduler

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/weft-ecs/weft/internal/core"
)

// checks is what the checked mode keeps for one system.
type checks struct {
	run, condition *core.Audit
	// suspicions wait for the end of the stage, when it is known who else has the same.
	suspicions []core.Suspicion
}

func newChecks(sys *system) *checks {
	c := &checks{run: sys.grant.NewAudit()}
	if sys.ifGrant != nil {
		c.condition = sys.ifGrant.NewAudit()
	}
	return c
}

// checkReads ends one of the system's audits, and reports whether the system has still not failed.
func (sys *system) checkReads(audit *core.Audit) bool {
	suspicions, err := audit.CheckReads()
	if err != nil && !sys.failed.Load() {
		sys.fail(err)
	}
	if len(suspicions) > 0 {
		sys.checks.suspicions = append(sys.checks.suspicions, suspicions...)
		sys.stage.needsApply.Store(true)
	}
	return !sys.failed.Load()
}

func (sys *system) checkPlaceholders() {
	if sys.failed.Load() {
		return
	}
	if err := sys.checks.run.CheckPlaceholders(); err != nil {
		sys.fail(err)
	}
}

// judgeSuspicions fails the systems under suspicion when a stage has ended. One is cleared
// if another under the same suspicion has failed already, as one does that is caught in a loop.
func (st *stage) judgeSuspicions() {
	suspects := slices.DeleteFunc(slices.Clone(st.order), func(sys *system) bool { return len(sys.checks.suspicions) == 0 })
	verdicts := make([]error, len(suspects))
	for i, sys := range suspects {
		for _, suspicion := range sys.checks.suspicions {
			if verdicts[i] == nil {
				verdicts[i] = verdict(sys, suspicion, suspects)
			}
		}
	}
	// An earlier system's copy of what it undoes is more likely to be from before the damage, so it goes last.
	for i, sys := range slices.Backward(suspects) {
		for _, suspicion := range sys.checks.suspicions {
			if suspicion.Undo != nil {
				suspicion.Undo()
			}
		}
		sys.checks.suspicions = nil
		if verdicts[i] != nil {
			sys.fail(verdicts[i])
		}
	}
}

func verdict(sys *system, suspicion core.Suspicion, suspects []*system) error {
	var others []string
	for _, other := range suspects {
		if !slices.ContainsFunc(other.checks.suspicions, func(s core.Suspicion) bool { return s.Subject == suspicion.Subject }) {
			continue
		}
		if other.failed.Load() {
			return nil
		}
		if other != sys {
			others = append(others, fmt.Sprintf("%q", other.Name))
		}
	}
	if others == nil {
		return suspicion.Err
	}
	return fmt.Errorf("%w (or it was %s, which may have run at the same time: scheduler.Workers(1) tells them apart)",
		suspicion.Err, strings.Join(others, " or "))
}

// separateSharers returns preds with more edges, by which a system that only reads
// some slices or maps overlaps with no other system that may have the same ones.
func separateSharers(order []*system, preds [][]int) [][]int {
	lastReader, writersSince := map[reflect.Type]int{}, map[reflect.Type][]int{}
	separated := make([][]int, len(order))
	for rank, sys := range order {
		after := slices.Clone(preds[rank])
		for _, g := range sys.grants() {
			for element, onlyReads := range g.SharedMemory() {
				if reader, ok := lastReader[element]; ok {
					after = append(after, reader)
				}
				if onlyReads {
					after = append(after, writersSince[element]...)
					lastReader[element], writersSince[element] = rank, nil
				} else {
					writersSince[element] = append(writersSince[element], rank)
				}
			}
		}
		slices.Sort(after)
		separated[rank] = slices.DeleteFunc(slices.Compact(after), func(earlier int) bool { return earlier == rank })
	}
	return separated
}
