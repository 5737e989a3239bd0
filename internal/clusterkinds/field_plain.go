package clusterkinds

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/cluster/audit"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

// CheckField runs a field in a plain loop, and compares each region of an audit with that at the same frame.
func CheckField(report *audit.Report, regions, entities int, interval time.Duration) error {
	ids := regionIDs(regions)
	var post plainPost
	var worlds []*cluster.World
	var frames uint64
	for _, id := range ids {
		w := &cluster.World{ID: id, Args: entitiesArg(entities), ECS: ecs.NewWorld()}
		w.Scheduler = scheduler.New(w.ECS, fieldOptions(id, nil)...)
		defer w.Scheduler.Close()
		if err := setUpRegion(w, post.ports(id)); err != nil {
			return err
		}
		if report.Worlds[id].Frame == 0 {
			return fmt.Errorf("%s has run no frame", id)
		}
		worlds, frames = append(worlds, w), max(frames, report.Worlds[id].Frame)
	}
	for frame := uint64(1); frame <= frames; frame++ {
		post.arrived, post.sent = post.sent, map[string]map[string]border{}
		for _, w := range worlds {
			if err := w.Scheduler.Run(scheduler.Frame{Delta: interval}); err != nil {
				return err
			}
			if hosted := report.Worlds[w.ID]; hosted.Frame == frame {
				checksum, err := w.ECS.Checksum()
				if err != nil {
					return err
				}
				if checksum != hosted.Checksum {
					return fmt.Errorf("after %d frames %s has the checksum %x, but %x in one process", frame, w.ID, hosted.Checksum, checksum)
				}
			}
		}
	}
	return nil
}

// A plainPost hands each border to its region in the next frame. Its maps are by receiver, and then by sender.
type plainPost struct{ arrived, sent map[string]map[string]border }

func (p *plainPost) ports(id string) borderPorts {
	read := func(yield func(string, border) bool) {
		for _, sender := range slices.Sorted(maps.Keys(p.arrived[id])) {
			if !yield(sender, p.arrived[id][sender]) {
				return
			}
		}
	}
	return borderPorts{
		read: func(*scheduler.Job) iter.Seq2[string, border] { return read },
		send: func(_ *scheduler.Job, to string, b border) {
			if p.sent[to] == nil {
				p.sent[to] = map[string]border{}
			}
			p.sent[to][id] = b
		},
	}
}
