package rollback

import (
	"math"
	"slices"
)

// Players have heard different amounts from one who goes, and each may have confirmed all that it has heard.
// So the player must leave after the most that anyone has. From the moment that a player drops another, it takes
// that one's inputs only from those who remain, and passes on what it has. Each packet says whom its sender has dropped,
// and how many of everyone's inputs it has.
//
// Once all who remain have dropped the same players and have the same number of one's inputs, none of them can get more,
// so that is the frame. If another player goes meanwhile, the sets differ again until all have dropped that one too.

// never is the leftAt of a player who is still there.
const never = math.MaxUint64

// A playerSet has a bit for each player.
type playerSet uint8

func (set playerSet) has(player int) bool { return set>>player&1 != 0 }

// Drop takes another player out of the match, for good. A session never does that by itself:
// the program decides, for example when it has heard nothing for some seconds.
//
// The other players learn of it from the next packets, and need not call Drop too. They all agree on the frame,
// which is the first for which none of them has the player's input. From then on that is zero, and [Left] is set.
// A player who is dropped and still gets packets is told [ErrDropped].
//
// Dropping a spectator frees what is kept for it. On a spectator, Drop does nothing: it follows its hosts.
func (s *Session[Input]) Drop(player int) error {
	if err := s.checkPeer("Drop", player); err != nil || s.spectating() {
		return err
	}
	if player >= s.players {
		delete(s.spectators, player)
	} else {
		s.drop(1 << player)
	}
	return nil
}

// drop stops listening to some players, and decides the frame of each dropped one on which all agree by now.
func (s *Session[Input]) drop(players playerSet) {
	s.dropped |= players
	s.others = slices.DeleteFunc(s.others, func(p *peer) bool { return players.has(p.player) })
	for player := range s.peers {
		if gone := &s.peers[player]; s.dropped.has(player) && gone.leftAt == never && s.allAgreeOn(player) {
			gone.leftAt = s.inputs[player].end
		}
	}
}

func (s *Session[Input]) allAgreeOn(player int) bool {
	for _, p := range s.others {
		if p.dropped != s.dropped || p.feeds[player].acked != s.inputs[player].end {
			return false
		}
	}
	return true
}
