package rollback_test

import (
	"bytes"
	"fmt"
	"log"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/rollback"
)

type (
	Input struct{ Fire bool }
	Shot  struct{ Player int }
)

func setup() (*ecs.World, *scheduler.Scheduler) {
	w := ecs.NewWorld()
	s := scheduler.New(w)
	shots := ecs.NewEventWriter[Shot](w)
	check(s.Add(scheduler.System{
		Name: "shoot",
		Uses: []ecs.Access{shots, ecs.ReadResource[rollback.Inputs[Input]]()},
		Run: func(job *scheduler.Job) error {
			inputs, _ := ecs.GetResource[rollback.Inputs[Input]](job)
			for player, input := range inputs {
				if input.Fire {
					shots.Send(job, Shot{player})
				}
			}
			return nil
		},
	}))
	return w, s
}

func join(w *ecs.World, s *scheduler.Scheduler, local int) *rollback.Session[Input] {
	session, err := rollback.NewSession[Input](w, s, rollback.Config{Players: 2, Local: local, Delta: time.Second / 60, Delay: 1})
	check(err)
	return session
}

// tick stands for a game's loop, with channels for its transport.
func tick(session *rollback.Session[Input], other int, input Input, arrived <-chan []byte, send chan<- []byte) {
	for len(arrived) > 0 {
		if err := session.Receive(other, <-arrived); err != nil {
			log.Print(err) // The session is unchanged.
		}
	}
	_, err := session.Advance(input)
	send <- bytes.Clone(session.Packet(other))
	check(err)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Player 1 fires once. Player 0 guesses that it keeps firing, and takes that back.
func Example() {
	var sessions [2]*rollback.Session[Input]
	for player := range sessions {
		w, s := setup()
		defer s.Close()
		sessions[player] = join(w, s, player)
	}
	session := sessions[0]
	rollback.OnEffect(session, func(e rollback.Effect[Shot]) {
		fmt.Println("shot", e.ID, "in frame", e.Frame, e.Status)
	})
	var file bytes.Buffer
	check(session.Record(&file))

	toFirst, toSecond := make(chan []byte, 8), make(chan []byte, 8)
	for now := range 4 {
		arrived := toFirst
		if now == 1 || now == 2 {
			arrived = nil // The network is slow.
		}
		tick(sessions[1], 0, Input{Fire: now == 0}, toSecond, toFirst)
		tick(sessions[0], 1, Input{}, arrived, toSecond)
	}

	w, s := setup()
	defer s.Close()
	replay, err := rollback.OpenReplay[Input](w, s, &file)
	for ran := true; ran && err == nil; {
		ran, err = replay.Advance()
	}
	check(err)
	frames, checksum := replay.Confirmed()
	_, live := session.Confirmed()
	fmt.Println(frames, checksum == live)
	// Output:
	// shot 1 in frame 1 predicted
	// shot 1 in frame 1 confirmed
	// shot 2 in frame 2 predicted
	// shot 2 in frame 2 canceled
	// 4 true
}
