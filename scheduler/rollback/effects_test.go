package rollback_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/internal/lossy"
	"github.com/weft-ecs/weft/scheduler/rollback"
)

// Player 0 runs four frames on guesses, and then hears what player 1 did in them. A script has a letter for each frame, and x fires.
func TestEffectsAreToldOnce(t *testing.T) {
	for _, c := range []struct{ name, own, other, want string }{
		{"one that runs again", ".x...", "..x..", "predicted 1@1, predicted 2@2, confirmed 1@1, confirmed 2@2"},
		{"wrong guesses", ".....", "xx...", "predicted 1@0, confirmed 1@0, predicted 2@1, predicted 3@2, predicted 4@3, predicted 5@4, " +
			"canceled 3@2, canceled 4@3, canceled 5@4, confirmed 2@1"},
		{"those that move", ".....", "x..xx", "predicted 1@0, confirmed 1@0, predicted 2@1, predicted 3@2, predicted 4@3, predicted 5@4, " +
			"canceled 4@3, canceled 5@4, confirmed 2@3, confirmed 3@4"},
	} {
		m := newMatch(t, 1, lossy.Faults{}, rollback.Config{Players: 2})
		own, other := m.nodes[0], m.nodes[1]
		for frame := range c.own {
			_, err := other.Advance(input{Fire: c.other[frame] == 'x'})
			must(t, err)
			if frame == 0 {
				must(t, own.Receive(1, other.Packet(0)))
			}
			_, err = own.Advance(input{Fire: c.own[frame] == 'x'})
			must(t, err)
		}
		must(t, own.Receive(1, other.Packet(0)))
		must(t, own.Correct())
		var told []string
		for _, e := range own.effects {
			told = append(told, fmt.Sprintf("%v %d@%d", e.Status, e.ID, e.Frame))
		}
		expect(t, c.name, strings.Join(told, ", "), c.want)
	}
}
