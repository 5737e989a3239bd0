package inspector

import (
	"encoding/binary"
	"math"
	"net/http"
	"time"

	"github.com/weft-ecs/weft/ecs"
)

const (
	maxDots     = 25_000
	boundsBytes = 32
	dotBytes    = 24
	sceneBytes  = boundsBytes + maxDots*dotBytes
)

func (in *Inspector) serveDots(w http.ResponseWriter, r *http.Request) error {
	if in.options.Plot == nil {
		return refusal{http.StatusNotFound, "this inspector draws no scene: set Plot in its Options"}
	}
	body := make([]byte, 0, sceneBytes)
	err := in.betweenFrames(r.Context(), func(time.Time) error {
		f, err := in.history.earlier(r.URL.Query().Get("at"))
		if f != nil {
			body = append(body, f.dots...)
		} else if err == nil {
			body = in.appendDots(body)
		}
		return err
	})
	if err == nil {
		send(w, "application/octet-stream", body)
	}
	return err
}

// appendDots fills an empty body with the scene, little-endian: the bounds as four float64, all zero if there are
// none, then for each dot x, y and diameter as float32, the colour as uint32 and the entity's bits.
func (in *Inspector) appendDots(body []byte) []byte {
	le := binary.LittleEndian
	var bounds [4]float64
	if in.options.Bounds != nil {
		bounds[0], bounds[1], bounds[2], bounds[3] = in.options.Bounds()
	}
	for _, bound := range bounds {
		body = le.AppendUint64(body, math.Float64bits(bound))
	}
	in.options.Plot(maxDots, func(e ecs.Entity, x, y, size float64, rgb uint32) {
		if len(body) < sceneBytes {
			body = le.AppendUint32(body, math.Float32bits(float32(x)))
			body = le.AppendUint32(body, math.Float32bits(float32(y)))
			body = le.AppendUint32(body, math.Float32bits(float32(size)))
			body = le.AppendUint32(body, rgb)
			body = le.AppendUint64(body, e.Bits())
		}
	})
	return body
}
