package wire

import (
	"errors"
	"fmt"
	"strings"
)

// These are the limits of messages, in bytes unless they say otherwise.
const (
	MaxInput    = 512 << 10 // This is for a client's value or a world's arguments, which are never cut.
	MaxOutput   = 64 << 20  // This is for a world's value.
	PieceSize   = 256 << 10 // A shard cuts what is longer into pieces.
	MaxOpen     = 1 << 16   // This is the number of a client's messages that may await acknowledgement.
	maxTypeSize = 64 << 10
	maxText     = 1024
)

// An Op says what a message asks for.
type Op uint8

// These are the ops.
const (
	Create Op = iota + 1 // The type names a kind, and the data is the arguments.
	Delete
	Input    // The data is a value of the type.
	Exchange // The data is a [Border].
)

// A Message is what a client or a shard sends to a shard.
type Message struct {
	Op Op
	// More says that this is a piece, and that the next message continues its data.
	More bool
	// From is the id of the world that sent it, and empty for a client.
	From, To string
	Type     Type
	Data     []byte
}

// Size returns at least the length of the message's encoding, with that of an [Entry] around it but for its refusal.
func (m *Message) Size() int {
	info := m.Type.Value()
	return 112 + len(m.From) + len(m.To) + len(info.Name) + len(info.Schema) + len(m.Data)
}

func (m *Message) check() error {
	info := m.Type.Value()
	switch {
	case m.Op < Create || m.Op > Exchange:
		return fmt.Errorf("a message has op %d", m.Op)
	case len(m.To) > MaxName || len(m.From) > len(ReturnedPrefix)+MaxName:
		return errors.New("a message has too long an id")
	case len(m.Data) > MaxInput || len(info.Name)+len(info.Schema) > maxTypeSize:
		return errors.New("a message is too long")
	}
	return nil
}

// A Border is all that a region sends to one neighbor in one frame.
type Border struct {
	Frame    uint64
	Messages []Message
}

// These are the errors that package cluster exports.
var (
	ErrInvalid = errors.New("weft: invalid")
	ErrNoWorld = errors.New("weft: no such world")
	ErrExists  = errors.New("weft: the world exists")
	ErrSetup   = errors.New("weft: the world could not be set up")
	ErrFull    = errors.New("weft: too much is waiting")
	ErrExpired = errors.New("weft: the session has expired")
	ErrNoHost  = errors.New("weft: no such host")
	ErrClosed  = errors.New("weft: closed")
)

// A Code says why a message was refused.
type Code uint8

// These are the codes.
const (
	Accepted Code = iota
	Invalid
	NoWorld
	Exists
	SetupFailed
	Full
	Redirect // The world is a region, so the client must send the message to its own shard.
)

// errRedirect never reaches a caller.
var errRedirect = errors.New("weft: the world is a region")

var errorOfCode = [...]error{Invalid: ErrInvalid, NoWorld: ErrNoWorld, Exists: ErrExists, SetupFailed: ErrSetup, Full: ErrFull, Redirect: errRedirect}

// A Refusal is an error as it is stored and sent. The zero value means success.
type Refusal struct {
	Code Code
	Text string
}

// RefusalOf returns the refusal that stands for an error, which may be nil.
func RefusalOf(err error) Refusal {
	if err == nil {
		return Refusal{}
	}
	refusal := Refusal{Invalid, Shorten(err.Error())}
	// A failed set-up may wrap any of the others.
	for _, code := range []Code{SetupFailed, NoWorld, Exists, Full} {
		if errors.Is(err, errorOfCode[code]) {
			refusal.Code = code
			break
		}
	}
	return refusal
}

// Err is the inverse of [RefusalOf].
func (r Refusal) Err() error {
	if r.Code == Accepted {
		return nil
	}
	return refused{r}
}

type refused struct{ Refusal }

func (r refused) Error() string { return r.Text }

func (r refused) Unwrap() error {
	if int(r.Code) < len(errorOfCode) {
		return errorOfCode[r.Code]
	}
	return ErrInvalid
}

// Shorten cuts an error's text to what a record or an acknowledgement may hold.
func Shorten(text string) string {
	if len(text) <= maxText {
		return text
	}
	return strings.ToValidUTF8(text[:maxText-3], "") + "..."
}

// A Result is what became of a session's messages after those of the result before, up to the number Through.
type Result struct {
	Through uint64
	Frame   uint64 // This is the world's own frame, from which an input can be read.
	Refusal Refusal
}
