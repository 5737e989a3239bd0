package systems

import (
	"cmp"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/mail"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/zeebo/xxh3"
)

// A Contest settles by lot who gets what several entities want: a sheep, an empty cell, one of three seats.
// Systems claim keys, and later systems ask how the claimants of a key are ranked. Every order is equally likely,
// and all who ask get the same answer. Claiming, ranking and asking all work in parallel.
//
// Claims are mail, and last as long as that does: see [scheduler.MailWriter]. Kind is any type of yours.
// All contests of one Kind share their claims, so give each purpose its own. The lots depend on its name, so keep that stable.
type Contest[Kind any] struct {
	writer scheduler.MailWriter[claim[Kind]]
	reader scheduler.MailReader[claim[Kind]]
	salt   uint64 // It keeps contests of different kinds independent.
}

// Unranked is the rank of an entity that has not claimed a key. It is behind all others.
const Unranked = math.MaxInt32

// The claims on a key are read in the order of their claimants, which a binary search finds.
type claim[Kind any] struct {
	claimant ecs.Entity
	ticket   uint64
	rank     int
	// ranked is the claimant whose rank is this claim's index.
	ranked ecs.Entity
}

// NewContest returns a contest for systems of w.
func NewContest[Kind any](w *ecs.World) *Contest[Kind] {
	return &Contest[Kind]{
		*scheduler.NewMailWriter[claim[Kind]](w), *scheduler.NewMailReader[claim[Kind]](w),
		xxh3.HashString(reflect.TypeFor[Kind]().String()),
	}
}

// Writer is what a system declares to call [Contest.Claim].
func (c *Contest[Kind]) Writer() ecs.Access { return &c.writer }

// Reader is what a system declares to call [Contest.Rank], [Contest.Count] and [Contest.Claimant].
func (c *Contest[Kind]) Reader() ecs.Access { return &c.reader }

// Claim enters e for a key, such as a cell's or another entity's Bits. Each call is one ticket in that key's lot.
//
// It draws one number from random, usually job.Rand(e), and hashes it with the key and Kind. So it does no harm
// if the same number has chosen what to claim, or has gone into another claim. The ranks do not depend on the order of claims.
func (c *Contest[Kind]) Claim(job *scheduler.Job, key uint64, e ecs.Entity, random *rand.Rand) {
	if random == nil {
		panic(misuse.Mistake("Contest.Claim was given no random numbers: pass job.Rand(e)"))
	}
	ticket := scramble(scramble(random.Uint64()^c.salt) + key)
	c.writer.Send(job, key, claim[Kind]{claimant: e, ticket: ticket, ranked: e})
}

// Rank returns the place of e among the claimants of a key, or [Unranked]. The winner has 0, so e gets one
// of n prizes if its rank is below n. Of several claims by e, the best counts. It takes logarithmic time.
func (c *Contest[Kind]) Rank(job *scheduler.Job, key uint64, e ecs.Entity) int {
	claims := c.reader.For(job, key)
	i, found := slices.BinarySearchFunc(claims, e.Bits(), func(c claim[Kind], bits uint64) int { return cmp.Compare(c.claimant.Bits(), bits) })
	if !found {
		return Unranked
	}
	return claims[i].rank
}

// Count returns the number of claims on a key.
func (c *Contest[Kind]) Count(job *scheduler.Job, key uint64) int { return len(c.reader.For(job, key)) }

// Claimant returns the entity whose claim on a key has a rank, or false if none has. The winner has rank 0.
func (c *Contest[Kind]) Claimant(job *scheduler.Job, key uint64, rank int) (ecs.Entity, bool) {
	claims := c.reader.For(job, key)
	if rank < 0 || rank >= len(claims) {
		return ecs.Entity{}, false
	}
	return claims[rank].ranked, true
}

// Arrange ranks the claims on one key, when mail is grouped.
func (claim[Kind]) Arrange(claims mail.Group[claim[Kind]]) {
	sortByTicket(claims)
	if redrawTies(claims) {
		sortByTicket(claims)
	}
	for i := range claims {
		claims[i].rank = i
	}
	slices.SortFunc(claims, func(a, b claim[Kind]) int {
		return cmp.Or(cmp.Compare(a.claimant.Bits(), b.claimant.Bits()), a.rank-b.rank)
	})
	for i := range claims {
		claims[claims[i].rank].ranked = claims[i].claimant
	}
}

func sortByTicket[Kind any](claims []claim[Kind]) {
	slices.SortFunc(claims, func(a, b claim[Kind]) int {
		if a.ticket == b.ticket {
			return cmp.Compare(a.claimant.Bits(), b.claimant.Bits())
		}
		return cmp.Compare(a.ticket, b.ticket)
	})
}

// redrawTies gives a ticket of its own to each sorted claim that has the same as the one before, and reports whether any had.
// Claims that were given one number are still owed a chance each.
func redrawTies[Kind any](claims []claim[Kind]) (redrawn bool) {
	tied := claims[0].ticket
	for i := 1; i < len(claims); i++ {
		if c := &claims[i]; c.ticket == tied {
			c.ticket, redrawn = scramble(claims[i-1].ticket), true
		} else {
			tied = c.ticket
		}
	}
	return redrawn
}
