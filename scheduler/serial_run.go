package scheduler

// A serialRun is the fast path for plain systems, which run one job every time and have nothing
// to do before or after it. It runs a row of them under one deferred call, and touches only their jobs.
type serialRun struct {
	sched *Scheduler
	jobs  []*Job // Each step of the plan has a job, or nil if its system is not plain.
}

func (sys *system) findPlain() {
	if sys.Every > 1 || sys.If.Test != nil || sys.started != nil || len(sys.reducers) > 0 || sys.mail != nil {
		return
	}
	if scope := sys.grant.PlainScope(); scope != nil {
		sys.plain, sys.jobs = true, []*Job{newJob(sys, scope, 0)}
	}
}

func newSerialRun(systems []*system) *serialRun {
	r := &serialRun{sched: systems[0].sched, jobs: make([]*Job, len(systems))}
	for i, sys := range systems {
		if sys.plain {
			r.jobs[i] = sys.jobs[0]
		}
	}
	return r
}

// RunSerial calls the jobs from *next up to end, for the executor. A profiler needs them one by one.
func (r *serialRun) RunSerial(next *int, end int) {
	if r.sched.profiler == nil {
		r.sched.callJobs(0, r.jobs[:end], next)
	}
}
