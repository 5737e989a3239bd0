package scheduler

// A lineup is the fast path for plain systems, which run one job every time and have nothing
// to do before or after it. It runs a row of them under one deferred call, and touches only their jobs.
type lineup struct {
	sched *Scheduler
	jobs  []*Job // by step of the plan; nil for a system that is not plain
}

func (sys *system) findPlain() {
	if sys.Every > 1 || sys.If.Test != nil || sys.started != nil || len(sys.reducers) > 0 {
		return
	}
	if scope := sys.grant.PlainScope(); scope != nil {
		sys.plain, sys.jobs = true, []*Job{newJob(sys, scope, 0)}
	}
}

func newLineup(systems []*system) *lineup {
	l := &lineup{sched: systems[0].sched, jobs: make([]*Job, len(systems))}
	for i, sys := range systems {
		if sys.plain {
			l.jobs[i] = sys.jobs[0]
		}
	}
	return l
}

// Sprint does what Job.call does, for each job up to the first that is disabled or does not return.
func (l *lineup) Sprint(next *int, end int) {
	if l.sched.profiler != nil {
		return
	}
	returned := false
	defer func() {
		if !returned {
			job := l.jobs[*next-1]
			job.fail(interruption(recover()))
			job.close()
		}
	}()
	frame, space := l.sched.now.Frame, l.sched.workspace(0)
	for _, job := range l.jobs[*next:end] {
		if !job.sprints {
			break
		}
		*next++
		job.open(frame, space)
		if err := job.run(job); err != nil {
			job.fail(err)
		}
		job.close()
	}
	returned = true
}
