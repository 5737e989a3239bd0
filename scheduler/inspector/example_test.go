package inspector_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/inspector"
)

type Position struct{ X, Y float64 }

func Example() {
	w := ecs.NewWorld()
	ecs.Spawn1(w, Position{X: 3, Y: 4})
	s := scheduler.New(w)
	defer s.Close()

	placed := ecs.NewQuery1(w, ecs.Read[Position]())
	in, err := inspector.New(w, s, inspector.Options{
		Title:   "arena",
		Control: true,
		Plot: func(limit int, dot func(e ecs.Entity, x, y, size float64, rgb uint32)) {
			placed.EachWhile(w, func(e ecs.Entity, p *Position) bool {
				dot(e, p.X, p.Y, 0.5, 0x5ccfe6)
				limit--
				return limit > 0
			})
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/debug/weft/", in)

	// A real program serves mux. This one makes one request, and stops.
	ctx, stop := context.WithCancel(context.Background())
	answer := httptest.NewRecorder()
	go func() {
		defer stop()
		mux.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/debug/weft/values?id=0v1", nil))
	}()

	err = scheduler.Ticker{Interval: time.Second / 60}.Run(ctx, func(frame scheduler.Frame) error {
		if !in.Poll() {
			return nil // paused
		}
		return s.Run(frame)
	})
	fmt.Println(err)
	fmt.Println(answer.Body)
	// Output:
	// context canceled
	// [{"id":"0v1","values":[{"name":"github.com/weft-ecs/weft/scheduler/inspector_test.Position","text":"{X:3 Y:4}"}],"valueCount":1}]
}
