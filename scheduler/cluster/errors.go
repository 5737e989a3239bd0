package cluster

import "github.com/weft-ecs/weft/internal/cluster/wire"

// The errors of this package wrap these, for [errors.Is].
var (
	// ErrInvalid means that an id, a kind, a type, a size or a setting cannot be used as it is.
	ErrInvalid error
	// ErrNoWorld means that no world has the id.
	ErrNoWorld error
	// ErrExists means that a world has the id already.
	ErrExists error
	// ErrSetup means that a host could not make a world, or could not load or replay a shard.
	ErrSetup error
	// ErrFull means that an input was not taken, because too many wait for their acknowledgement or for the world's systems.
	ErrFull error
	// ErrExpired means that a client was out of a shard's reach for ten minutes. Its input may or may not have been applied.
	ErrExpired error
	// ErrNoHost means that no host with the id or the address answers, or that it is draining.
	ErrNoHost error
	// ErrClosed means that the client or the engine has been closed.
	ErrClosed error
)

func init() {
	ErrInvalid, ErrNoWorld, ErrExists, ErrSetup = wire.ErrInvalid, wire.ErrNoWorld, wire.ErrExists, wire.ErrSetup
	ErrFull, ErrExpired, ErrNoHost, ErrClosed = wire.ErrFull, wire.ErrExpired, wire.ErrNoHost, wire.ErrClosed
}
