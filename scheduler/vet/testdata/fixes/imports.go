package fixes

import (
	. "github.com/weft-ecs/weft/ecs"
	sched "github.com/weft-ecs/weft/scheduler"
	ready "github.com/weft-ecs/weft/systems"
)

var renamed = sched.System{Name: "renamed", Run: func(j *sched.Job) error {
	type local struct{}
	Get[local](j, Entity{})           // want `reads local`
	Get[ready.Position2](j, Entity{}) // want `reads systems.Position2`
	return nil
}}
