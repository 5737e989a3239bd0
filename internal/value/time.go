package value

import (
	"encoding/binary"
	"io/fs"
	"time"
)

// appendTime encodes the instant and the offset from UTC, but no monotonic reading.
func appendTime(buf []byte, t time.Time, withNames bool) []byte {
	zone, offset := t.Zone()
	buf = binary.LittleEndian.AppendUint64(buf, uint64(t.Unix()))
	buf = binary.LittleEndian.AppendUint32(buf, uint32(t.Nanosecond()))
	buf = binary.LittleEndian.AppendUint32(buf, uint32(offset))
	if withNames {
		buf = appendString(appendString(buf, t.Location().String()), zone)
	}
	return buf
}

// parseInstant is the inverse of appendTime without names. It also returns the nanoseconds, which may be too many.
func parseInstant(buf [timeSize]byte) (t time.Time, offset int, nanos uint32) {
	seconds, nanos := binary.LittleEndian.Uint64(buf[:]), binary.LittleEndian.Uint32(buf[8:])
	return time.Unix(int64(seconds), int64(nanos)), int(int32(binary.LittleEndian.Uint32(buf[12:]))), nanos
}

func (d *Decoder) time() time.Time {
	var buf [timeSize]byte
	d.Fill(buf[:])
	t, offset, nanos := parseInstant(buf)
	location, zone := d.Text(), d.Text()
	if nanos >= 1e9 {
		d.Corrupt("a time has %d nanoseconds", nanos)
	}
	if d.kept != nil {
		return t
	}
	if rules := d.zones.find(location); rules != nil {
		if name, here := t.In(rules).Zone(); name == zone && here == offset {
			return t.In(rules)
		}
	}
	return t.In(time.FixedZone(zone, offset))
}

// zones keeps the locations that a save has named. Those that are unknown here are nil.
type zones map[string]*time.Location

// maxZones bounds the look-ups that a save can cause. The time zone database has fewer names.
const maxZones = 1000

func (z zones) find(name string) *time.Location {
	rules, asked := z[name]
	if !asked && len(z) < maxZones && fs.ValidPath(name) {
		rules, _ = time.LoadLocation(name)
		z[name] = rules
	}
	return rules
}
