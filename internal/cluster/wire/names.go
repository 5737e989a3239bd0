package wire

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// DefaultCluster is the name of a cluster that was given none.
const DefaultCluster = "weft"

// The keys of the logs that are not shards, and of the topic to which all hosts listen.
const (
	SettingsKey = "settings"
	RegionsKey  = "regions"
	HostsKey    = "all"
)

// The names of senders that are no worlds begin with these.
const (
	reserved       = "weft:"
	ClientPrefix   = reserved + "client:"
	ReturnedPrefix = reserved + "returned:"
)

// MaxName is the most bytes in an id, a kind's name, a build or an address.
const MaxName = 256

var (
	keyPattern     = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)
	shardPattern   = regexp.MustCompile(`^(s(0|[1-9]\d{0,3})|r[0-9a-f]{32})$`)
	sessionPattern = regexp.MustCompile(`^c[0-9a-f]{16}-\d{1,20}$`)
)

// IsKey reports whether a text may be part of a subject.
func IsKey(text string) bool { return keyPattern.MatchString(text) }

// CheckCluster returns an error unless a cluster may have that name.
func CheckCluster(name string) error {
	if !IsKey(name) {
		return fmt.Errorf("%w cluster name %.80q: use 1 to 64 of the characters A-Z, a-z, 0-9, - and _", ErrInvalid, name)
	}
	return nil
}

// CheckName returns an error, which calls the name what, unless it is a short line of text.
func CheckName(what, name string) error {
	switch {
	case name == "":
		return fmt.Errorf("%w %s: it is empty", ErrInvalid, what)
	case len(name) > MaxName:
		return fmt.Errorf("%w %s %.40q: it has %d bytes, and may have %d", ErrInvalid, what, name, len(name), MaxName)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("%w %s %q: use UTF-8 text without control characters", ErrInvalid, what, name)
	}
	return nil
}

// CheckID returns an error unless a world may have that id.
func CheckID(id string) error {
	if strings.HasPrefix(id, reserved) {
		return fmt.Errorf("%w world id %.80q: those that begin with %q name other senders", ErrInvalid, id, reserved)
	}
	return CheckName("world id", id)
}

// ShardKey returns the key of a shard of rooms.
func ShardKey(number int) string { return "s" + strconv.Itoa(number) }

// Home returns the key of the shard that holds the world with an id, or that knows it to be a region.
func (s Settings) Home(id string) string {
	hash := sha256.Sum256([]byte(id))
	return ShardKey(int(binary.LittleEndian.Uint64(hash[:]) % uint64(s.Shards)))
}

// RegionKey returns the key of a region's own shard.
func RegionKey(id string) string {
	hash := sha256.Sum256([]byte(id))
	return "r" + hex.EncodeToString(hash[:16])
}

// IsRegion reports whether the key of a shard or a session is that of a region.
func IsRegion(key string) bool { return strings.HasPrefix(key, "r") }

// IsSession reports whether the key of a shard or a session is that of a session.
func IsSession(key string) bool { return strings.HasPrefix(key, "c") }

// SessionKey returns the key of one of a client's sessions.
func SessionKey(client string, number uint64) string {
	return "c" + client + "-" + strconv.FormatUint(number, 10)
}

// ClientOf returns the id of a session's client.
func ClientOf(session string) string {
	client, _, _ := strings.Cut(strings.TrimPrefix(session, "c"), "-")
	return client
}

// NewToken returns a random number that no other process has.
func NewToken() uint64 {
	var random [8]byte
	_, _ = rand.Read(random[:]) // It never fails.
	return binary.LittleEndian.Uint64(random[:])
}

// NewID returns the id of a new host or client.
func NewID() string { return fmt.Sprintf("%016x", NewToken()) }
