package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/schedtest"
)

func Example() {
	main()
	// Output: 94 sparks
}

func Example_undeclared() {
	w := ecs.NewWorld()
	forgetful := rise(w)
	forgetful.Uses = nil
	ecs.Spawn2(w, position{}, spark{})
	err := scheduler.RunOnce(w, forgetful, scheduler.Frame{})
	fmt.Println(strings.Contains(err.Error(), "add ecs.ReadResource[main.updraft]() to its Uses"))
	// Output: true
}

func TestScheduleHasOneResult(t *testing.T) {
	if err := schedtest.Check(schedtest.Config{Setup: setup, Rollbacks: true}); err != nil {
		t.Fatal(err)
	}
}
