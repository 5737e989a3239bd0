package systems_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

func TestEntitiesLastExactlyTheirLifetime(t *testing.T) {
	w := ecs.NewWorld()
	for _, left := range []time.Duration{math.MinInt64, 0, 10, 11, 20, 21, math.MaxInt64} {
		ecs.Spawn1(w, systems.Lifetime{Left: left})
	}
	step := schedule(t, w, systems.Expire(w))
	for frame, want := range []int{4, 2, 1, 1} {
		if step(10); w.Len() != want {
			t.Errorf("frame %d leaves %d, want %d", frame, w.Len(), want)
		}
	}
}

func TestTimersRingOnTimeWithoutDrift(t *testing.T) {
	type bell struct{}
	type timer = systems.Timer[bell]
	for start, want := range map[timer][]int64{
		{}:                               {0, 0, 0, 0, 0},
		{Left: -5, Period: -5}:           {0, 0, 0, 0, 0},
		{Left: 20}:                       {0, 1, 0, 0, 0},
		{Left: 21}:                       {0, 0, 1, 0, 0},
		{Period: 25}:                     {0, 0, 1, 0, 1},
		{Period: 4}:                      {2, 3, 2, 3, 2},
		{Left: 1, Period: 20}:            {1, 0, 1, 0, 1},
		{Left: 1, Period: math.MaxInt64}: {1, 0, 0, 0, 0},
	} {
		w := ecs.NewWorld()
		e := ecs.Spawn2(w, start, systems.Timer[int]{Period: 1})
		alarms := ecs.NewEventReader[systems.Alarm[bell]](w)
		step := schedule(t, w, systems.Countdown[bell](w), systems.Countdown[int](w))
		got := make([]int64, len(want))
		for frame := range got {
			step(0)
			step(10)
			for alarm := range alarms.Read(w) {
				if alarm.Entity == e {
					got[frame] += alarm.Rings
				}
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%+v rang %v, want %v", start, got, want)
		}
	}
}

func TestAutoGrainChangesNoResultOfExpire(t *testing.T) {
	var orders [2][]ecs.Entity
	for i, option := range []scheduler.Option{{}, scheduler.AutoGrain()} {
		w := ecs.NewWorld()
		ecs.SpawnBatch1(w, make([]ecs.Entity, 1024), systems.Lifetime{})
		ecs.SpawnBatch1(w, make([]ecs.Entity, 3000), systems.Lifetime{Left: time.Hour})
		s := scheduler.New(w, option)
		check(s.Add(systems.Expire(w)))
		check(s.Run(scheduler.Frame{}))
		s.Close()
		ecs.NewQuery0(w).Each(w, func(e ecs.Entity) { orders[i] = append(orders[i], e) })
	}
	if !slices.Equal(orders[0], orders[1]) {
		t.Error("the order of rows differs")
	}
}
