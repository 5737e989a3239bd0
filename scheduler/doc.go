// Package scheduler runs systems on a world, on every core, with the result of running
// them one after another.
//
// Each [System] declares what it touches. Two that conflict, because one writes what the
// other reads or writes, run in canonical order: the order of [Scheduler.Add], but for
// After and Before. Any others may overlap. Values, entity ids, events, mail, reductions and
// random numbers never depend on the number of workers or on timing.
//
// Undeclared access to the world fails at once. Two mistakes get past that: writing through
// the pointer of a Read term, and Go variables that systems share. Test with [Checked] and
// package schedtest, which find both.
//
// # Running
//
//   - Make a scheduler and run frames: [New], [Scheduler.Add], [Scheduler.Run], [Scheduler.Close].
//   - Hold a tick rate: [Ticker].
//   - Step many worlds on a few goroutines: [Pool], [Share].
//   - Run what only this process has, such as a menu: [Local].
//   - Test one system: [RunOnce].
//   - Handle failures: [SystemError], [PanicError], [Scheduler.Skipped].
//
// # Deciding what runs when
//
//   - Order, groups, conditions, exclusive and pinned systems: the fields of [System].
//   - Conditions: [HasEvents], [HasMatches], [Not], [And], [Or], and for a group [Scheduler.SetCondition].
//   - A menu, playing, paused: [AddState], [SetState], [InState], [OnEnter], [OnExit], [DespawnOnExit], [State].
//   - A fixed time step: [Fixed], [FixedStep], [MaxSteps], [Job.Alpha], [Scheduler.Alpha].
//   - Stages of your own, and drawing: [Scheduler.AddStage], [Scheduler.RunStage].
//   - Between frames: [Scheduler.SetEnabled], [Scheduler.Remove].
//
// # Inside a system
//
//   - Spawn, despawn, add and remove: [Job.Commands].
//   - Save, or switch systems, once the frame is over: [Job.AfterFrame].
//   - Spread one system over all cores: System.Split, or [Job.Parallel]; [AutoGrain] sizes their jobs.
//   - Affect other entities from a split system: [NewMailWriter], [NewMailReader].
//   - Sum or collect over its jobs: [NewSum], [NewMin], [NewMax], [NewAppend], [NewReducer].
//   - Random numbers: [Job.Rand], [Seed]. With keys of your own: [Job.Stream]. See also [Scheduler.Stream], [Scheduler.SetSeed], [DistinctRand].
//   - Temporary memory: [Scratch].
//   - Messages from other goroutines: [Inbox].
//
// # Looking at it
//
//   - Who waits for whom, and why: [Scheduler.Graph], [Graph.DOT], [Graph.Mermaid].
//   - Where the time goes: [Scheduler.SetProfiling], [Scheduler.Timeline], [Graph.SerialShare], [Graph.ProjectedSpeedup].
package scheduler
