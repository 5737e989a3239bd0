package main

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/examples/ebitengine/meadow"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

// texture is the image that an entity's Sprite names. It is local, so no save, snapshot or prefab meets its pointer.
type texture struct{ *ebiten.Image }

// canvas is a local resource: what to draw on, and how far time has run past the game's last step.
type canvas struct {
	*ebiten.Image
	alpha float64
}

// setUpView adds the drawing to a local scheduler.
func setUpView(w *ecs.World, s *scheduler.Scheduler) error {
	if err := errors.Join(ecs.Register[texture](w, ecs.Local()), ecs.Register[canvas](w, ecs.Local())); err != nil {
		return err
	}
	return s.Add(dress(w, paintSprites()), drawSprites(w), drawText())
}

// dress gives a texture to each sprite that is new or has changed. After a load that is all of them.
func dress(w *ecs.World, images map[string]*ebiten.Image) scheduler.System {
	changed := ecs.NewQuery1(w, ecs.Read[meadow.Sprite](), ecs.Changed[meadow.Sprite](), ecs.IncludeDisabled())
	return scheduler.System{Name: "dress", Stage: scheduler.PreUpdate, Uses: []ecs.Access{changed}, Run: func(job *scheduler.Job) error {
		changed.Each(job, func(e ecs.Entity, sprite *meadow.Sprite) {
			commands.Add(job.Commands(), e, texture{cmp.Or(images[sprite.Image], images["unknown"])})
		})
		return nil
	}}
}

func drawSprites(w *ecs.World) scheduler.System {
	sprites := ecs.NewQuery4(w, ecs.Read[meadow.Sprite](), ecs.Read[texture](), ecs.Read[meadow.Previous](), ecs.Read[systems.Position2]())
	byDepth := func(a, b *meadow.Sprite) int { return cmp.Compare(a.Depth, b.Depth) }
	uses := []ecs.Access{sprites, ecs.WriteResource[canvas]()}
	return scheduler.System{Name: "draw sprites", Pinned: true, Uses: uses, Run: func(job *scheduler.Job) error {
		c := ecs.MutResource[canvas](job)
		c.Fill(color.RGBA{0x3e, 0x7a, 0x48, 0xff})
		sprites.EachSorted(job, byDepth, func(_ ecs.Entity, _ *meadow.Sprite, t *texture, was *meadow.Previous, now *systems.Position2) {
			var options ebiten.DrawImageOptions
			options.GeoM.Translate(-float64(t.Bounds().Dx()/2), -float64(t.Bounds().Dy()/2))
			options.GeoM.Translate(was.X+c.alpha*(now.X-was.X), was.Y+c.alpha*(now.Y-was.Y))
			c.DrawImage(t.Image, &options)
		})
		return nil
	}}
}

var captions = map[meadow.Screen]string{
	meadow.Title: "MEADOW\nGather the gems, and mind the slimes.\n\nEnter: play   L: load\nArrows: walk   Esc: pause",
	meadow.Won:   "You have them all!\nEnter: play again",
	meadow.Lost:  "The slimes got you.\nEnter: play again   L: load",
}

func drawText() scheduler.System {
	uses := []ecs.Access{
		ecs.WriteResource[canvas](), ecs.WriteResource[meadow.Notice](), ecs.ReadResource[meadow.Score](),
		ecs.ReadResource[scheduler.State[meadow.Screen]](), ecs.ReadResource[scheduler.State[meadow.Paused]](),
	}
	return scheduler.System{Name: "draw text", Pinned: true, Uses: uses, Run: func(job *scheduler.Job) error {
		c := ecs.MutResource[canvas](job)
		if score, started := ecs.GetResource[meadow.Score](job); started {
			c.banner(0, fmt.Sprintf("Gems %d of %d     Lives %d", score.Gems, score.Goal, score.Lives))
		}
		screen, _ := ecs.GetResource[scheduler.State[meadow.Screen]](job)
		c.banner(90, captions[screen.Current])
		if paused, _ := ecs.GetResource[scheduler.State[meadow.Paused]](job); paused.Current {
			c.banner(90, "Paused\nEsc: go on   S: save   L: load")
		}
		if notice := ecs.MutResource[meadow.Notice](job); notice != nil && notice.Left > 0 {
			notice.Left -= job.Frame.Delta
			c.banner(meadow.Height-lineHeight, notice.Text)
		}
		return nil
	}}
}

const letterWidth, lineHeight = 6, 16

// banner draws centered lines on a dark band.
func (c *canvas) banner(y int, text string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		vector.DrawFilledRect(c.Image, 0, float32(y), meadow.Width, lineHeight, color.RGBA{A: 0x90}, false)
		ebitenutil.DebugPrintAt(c.Image, line, max(meadow.Width-letterWidth*len(line), 0)/2, y)
		y += lineHeight
	}
}
