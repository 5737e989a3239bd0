package replica

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"
)

// A manifest is a schema as bytes. Packets carry its hash, and a client with another hash reads it to name the difference.
type manifest struct {
	data []byte
	hash uint32
}

// A description is one type in a manifest.
type description struct {
	role  role
	name  string
	shape uint32
}

func (c *codec) describe() description { return description{c.role, c.entry.Name, c.shape} }

func (d description) compare(other description) int {
	return cmp.Or(cmp.Compare(d.role, other.role), strings.Compare(d.name, other.name))
}

func (cs codecs) manifest() manifest {
	var data []byte
	for _, c := range cs[1:] {
		data = appendSized(append(data, byte(c.role)), []byte(c.entry.Name))
		data = binary.LittleEndian.AppendUint32(data, c.shape)
	}
	return manifest{data, uint32(xxh3.Hash(data))}
}

// difference returns the first way in which a server's manifest differs from a client's codecs.
func (cs codecs) difference(theirs []byte) (string, error) {
	const onlyOn = "only the %s lists the %v %s"
	in, own := newReader(theirs), cs[1:]
	for ; in.More(); own = own[1:] {
		d := description{role(in.Number(uint64(roleResource))), string(in.sized(varying)), in.Word()}
		switch {
		case in.Err != nil:
			return "", in.Err
		case len(own) == 0 || d.compare(own[0].describe()) < 0:
			return fmt.Sprintf(onlyOn, "server", d.role, d.name), nil
		case d.compare(own[0].describe()) > 0:
			return fmt.Sprintf(onlyOn, "client", own[0].role, own[0].entry.Name), nil
		case d.shape != own[0].shape:
			return fmt.Sprintf("the %v %s has other fields on the server than on the client", d.role, d.name), nil
		}
	}
	if len(own) == 0 {
		return "", corrupt("its schema does not match its hash")
	}
	return fmt.Sprintf(onlyOn, "client", own[0].role, own[0].entry.Name), nil
}

// schemaError returns the error for a difference, which is quoted because it comes from the other side.
func schemaError(difference string) error {
	return fmt.Errorf("%w: %q: list the same types on both sides, and use ecs.Name where their packages differ", ErrSchema, difference)
}
