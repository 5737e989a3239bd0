package scheduler

import (
	"context"
	"slices"

	"go.uber.org/atomic"

	"github.com/weft-ecs/weft/internal/core"
)

// A system is a System that has been added. It is the executor's task: Begin, Run and End
// take it through one run.
type system struct {
	sched     *Scheduler
	grant     *core.Grant
	jobs      []*Job // The first count jobs belong to this run.
	count     int
	rank      int  // rank is its place in the stage's canonical order.
	gated     bool // A gated system may be skipped.
	plain     bool // The runs of a plain system need no beginning and no end; see serialRun.
	disabled  bool
	prepared  bool // prepared says that its grant awaits Finish.
	tested    bool // tested says that its condition's grant awaits Finish.
	failed    atomic.Bool
	recording atomic.Bool // recording says that one of its jobs has asked for its commands.
	reducers  []*reduction
	mail      *systemMail // mail is nil unless it can send or read mail.

	System
	stage   *stage
	ifGrant *core.Grant
	ifJob   *Job
	inboxes []mailbox
	started *uint64 // started is in the world, and nil unless it runs at startup or in a transition.
	salt    uint64  // salt keys its random numbers.
	err     error   // err is a failure outside its jobs.
	checks  *checks // checks is nil unless the scheduler is checked.
	times   systemTimes
	labels  context.Context // labels are for pprof.

	gate     *gate   // gate is nil unless the system stands for a group's condition.
	gates    []*gate // gates are those of its groups.
	failedIn uint64  // failedIn is the serial number of the last run of its stage in which it failed.
}

func (sys *system) setEnabled(on bool) {
	sys.disabled = !on
	sys.gated = sys.disabled || sys.Every > 1 || sys.If.Test != nil || sys.started != nil || len(sys.gates) > 0
	if sys.plain {
		sys.jobs[0].disabled, sys.count = !on, 1
	}
}

// pending reports whether the system is enabled and is not a startup system that has run.
func (sys *system) pending() bool {
	return !sys.disabled && (sys.started == nil || *sys.started == 0)
}

// Begin cuts the system's jobs, unless it is skipped.
func (sys *system) Begin(worker int) int {
	if p := sys.sched.profiler; p != nil && !sys.brief() {
		defer p.addOverhead(sys, p.now())
	}
	if sys.gated && !sys.shouldRun(worker) {
		return 0
	}
	if sys.plain {
		sys.prepared = true
		return 1
	}
	if sys.Exclusive {
		sys.sched.schedule.EndStage()
	}
	sys.count, sys.prepared = sys.prepare(), true
	for i := len(sys.jobs); i < sys.count; i++ {
		sys.jobs = append(sys.jobs, newJob(sys, sys.grant.Scope(i), i))
	}
	for _, r := range sys.reducers {
		r.begin(sys.count)
	}
	if sys.mail != nil {
		sys.beginMail(worker)
	}
	if sys.checks != nil {
		sys.checks.run.Begin()
	}
	return sys.count
}

func (sys *system) prepare() (jobs int) { return sys.grant.Prepare(2*sys.rank+1, sys.Grain) }

func (sys *system) shouldRun(worker int) bool {
	sys.count = 0
	if sys.gate != nil {
		sys.gate.decide(worker)
		return false
	}
	if !sys.due() || slices.ContainsFunc(sys.gates, (*gate).closed) {
		return false
	}
	return sys.If.Test == nil || sys.testCondition(worker)
}

// due reports whether the system runs now if its conditions let it.
func (sys *system) due() bool {
	return sys.pending() && (sys.Every <= 1 || sys.sched.now.tick()%uint64(sys.Every) == 0)
}

// justFailed reports whether the system has failed in the stage that has just ended.
func (sys *system) justFailed() bool { return sys.failedIn == sys.sched.now.serial }

func (sys *system) testCondition(worker int) (passed bool) {
	sys.ifGrant.Prepare(2*sys.rank, sys.Grain) // It stands just before the system, so that it sees what that changes.
	sys.tested = true
	if sys.ifJob == nil {
		job := newJob(sys, sys.ifGrant.Scope(0), 0)
		job.role, job.run = deciding, test
		sys.ifJob = job
	}
	sys.ifJob.passed = false
	if sys.checks != nil {
		sys.checks.condition.Begin()
	}
	if sys.mail != nil {
		sys.openMail(&sys.mail.condition, worker)
		sys.ifJob.views = sys.mail.condition.views
	}
	if sys.checks != nil || sys.mail != nil {
		defer func() { passed = sys.endCondition() && passed }()
	}
	sys.ifJob.call(worker)
	return sys.ifJob.passed
}

// endCondition ends the condition's reading of mail and its audit. It returns false if the checked mode finds that the system has failed.
func (sys *system) endCondition() bool {
	if sys.mail != nil {
		sys.closeMail(&sys.mail.condition)
	}
	return sys.checks == nil || sys.checkReads(sys.checks.condition)
}

func test(job *Job) error {
	job.passed = job.sys.If.Test(job)
	return nil
}

// Run runs one job.
func (sys *system) Run(worker, job int) {
	if p := sys.sched.profiler; p != nil {
		p.call(sys.jobs[job], worker)
		return
	}
	sys.jobs[job].call(worker)
}

// End keeps or drops what the run has produced, but for its commands.
func (sys *system) End(worker int) {
	if p := sys.sched.profiler; p != nil && !sys.brief() {
		defer p.addOverhead(sys, p.now())
	}
	if sys.checks != nil && sys.prepared {
		sys.checkReads(sys.checks.run)
	}
	if sys.mail != nil && sys.prepared {
		sys.endMail()
	}
	if len(sys.reducers) > 0 && sys.prepared && !sys.failed.Load() {
		sys.reduce()
	} else {
		sys.finish()
	}
}

func (sys *system) finish() {
	if sys.checks != nil && sys.prepared {
		sys.checkPlaceholders()
	}
	ok := !sys.failed.Load()
	if sys.tested {
		sys.tested = false
		sys.ifGrant.Finish(ok)
	}
	if !sys.prepared {
		return
	}
	sys.prepared = false
	sys.grant.Finish(ok)
	if ok && sys.ifGrant != nil {
		sys.ifGrant.CatchUp(sys.grant)
	}
	if sys.mail != nil {
		sys.postMail(ok)
	}
	if ok && sys.started != nil {
		*sys.started = 1
	}
	if sys.sched.profiler != nil {
		sys.times.runs++
		sys.times.jobs += sys.count
	}
}

// reduce stores the results of the system's reducers, all or none, and finishes.
func (sys *system) reduce() {
	defer sys.finish()
	contain(func() {
		for _, r := range sys.reducers {
			r.fold()
		}
		for _, r := range sys.reducers {
			r.store()
		}
	}, sys.fail)
}

func (sys *system) fail(err error) {
	sys.err = err
	sys.raise(&sys.failed)
}

// raise sets one of the system's flags, which the stage looks at when it has ended.
// The loads keep jobs from writing a cache line that all of them read.
func (sys *system) raise(flag *atomic.Bool) {
	if !flag.Load() {
		flag.Store(true)
		if !sys.stage.needsApply.Load() {
			sys.stage.needsApply.Store(true)
		}
	}
}
