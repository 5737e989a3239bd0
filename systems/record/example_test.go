package record_test

import (
	"log"
	"os"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems/record"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	type Wolf struct {
		Energy float64
		Prey   ecs.Entity
	}
	type Season string
	w := ecs.NewWorld()
	s := scheduler.New(w)
	defer s.Close()
	ecs.Spawn1(w, Wolf{Energy: 2.5, Prey: w.Spawn()})
	ecs.SetResource(w, Season("winter"))

	table := record.CSV(os.Stdout)
	recorder, err := record.New(w, table, record.Config{
		Query:     ecs.NewQuery1(w, ecs.Read[Wolf]()),
		Resources: []ecs.Access{ecs.ReadResource[Season]()},
		Every:     10,
		Run:       7,
	})
	check(err)
	check(s.Add(recorder.System()))
	for range 20 {
		check(s.Run(scheduler.Frame{}))
	}
	check(table.Close())
	// Output:
	// frame,entity,run,Wolf_Energy,Wolf_Prey,Season
	// 10,4294967297,7,2.5,4294967296,"winter"
	// 20,4294967297,7,2.5,4294967296,"winter"
}
