package ecsjson_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/ecs/ecsjson"
)

type (
	Health   struct{ Points, Most int }
	Turret   struct{ Reload time.Duration }
	Target   struct{ Entity ecs.Entity }
	Name     string
	DockedAt struct{ Bay int }
	Weather  struct{ Wind float64 }
)

func register(w *ecs.World) error {
	return errors.Join(
		ecs.Register[Health](w), ecs.Register[Turret](w, ecs.Toggled()), ecs.Register[Target](w, ecs.Sparse()),
		ecs.Register[Name](w), ecs.Register[DockedAt](w, ecs.Relation()), ecs.Register[Weather](w),
	)
}

func ExampleSpawn() {
	w := ecs.NewWorld()
	if err := register(w); err != nil {
		log.Fatal(err)
	}
	file, err := os.Open("testdata/level.json")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()

	level, err := ecsjson.Spawn(w, file)
	if err != nil {
		log.Fatal(err)
	}
	boss, _ := ecs.Get[Health](w, level.Entities["boss"])
	recruit, _ := ecs.Get[Health](w, ecs.Instantiate(w, level.Prefabs["tank"]))
	fmt.Println(boss, recruit) // {7 2500} {10 10}

	_, err = ecsjson.Spawn(w, strings.NewReader(`{"entities": [{"components": {"Health": {"Pionts": 7}}}]}`))
	fmt.Println(err)
	// Output:
	// {7 2500} {10 10}
	// weft: ecsjson.Spawn: line 1: entities[0].components.Health.Pionts: unknown field "Pionts": the nearest is "Points"
}

func ExampleWrite() {
	w := ecs.NewWorld()
	tank := ecs.Spawn1(w, Health{7, 10})
	turret := ecs.Spawn2(w, Turret{1500 * time.Millisecond}, Target{tank})
	ecs.SetResource(w, Weather{3})
	if err := errors.Join(ecs.SetParent(w, turret, tank), ecs.Relate(w, w.Spawn(), tank, DockedAt{4}), ecsjson.Write(os.Stdout, w)); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {
	//   "entities": [
	//     {
	//       "id": "e1",
	//       "components": {
	//         "Health": {"Points": 7, "Most": 10}
	//       },
	//       "children": [
	//         {
	//           "components": {
	//             "Target": {"Entity": "e1"},
	//             "Turret": {"Reload": "1.5s"}
	//           }
	//         }
	//       ]
	//     },
	//     {
	//       "links": [
	//         {"relation": "DockedAt", "target": "e1", "value": {"Bay": 4}}
	//       ]
	//     }
	//   ],
	//   "resources": {
	//     "Weather": {"Wind": 3}
	//   }
	// }
}
