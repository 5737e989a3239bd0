package inspector

import (
	"encoding/binary"
	"math"
	"net/http"
	"time"

	"github.com/weft-ecs/weft/ecs"
)

const (
	maxDots  = 25_000
	dotBytes = 24
)

// serveDots sends the scene, little-endian: the bounds as four float64, all zero if there are
// none, then for each dot x, y and diameter as float32, the colour as uint32 and the entity's bits.
func (in *Inspector) serveDots(w http.ResponseWriter, r *http.Request) error {
	if in.options.Plot == nil {
		return refusal{http.StatusNotFound, "this inspector draws no scene: set Plot in its Options"}
	}
	le := binary.LittleEndian
	var bounds [4]float64
	body := make([]byte, 8*len(bounds), 8*len(bounds)+maxDots*dotBytes)
	err := in.betweenFrames(r.Context(), func(time.Time) error {
		if in.options.Bounds != nil {
			bounds[0], bounds[1], bounds[2], bounds[3] = in.options.Bounds()
		}
		in.options.Plot(maxDots, func(e ecs.Entity, x, y, size float64, rgb uint32) {
			if len(body) < cap(body) {
				body = le.AppendUint32(body, math.Float32bits(float32(x)))
				body = le.AppendUint32(body, math.Float32bits(float32(y)))
				body = le.AppendUint32(body, math.Float32bits(float32(size)))
				body = le.AppendUint32(body, rgb)
				body = le.AppendUint64(body, e.Bits())
			}
		})
		return nil
	})
	if err != nil {
		return err
	}
	for i, bound := range bounds {
		le.PutUint64(body[8*i:], math.Float64bits(bound))
	}
	send(w, "application/octet-stream", body)
	return nil
}
