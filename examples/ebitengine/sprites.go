package main

import (
	"image"
	"image/color"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
)

// A drawing has a word for each row, and a letter of the palette for each dot.
const (
	hero  = "..yyyy.. yyyyyyyy ..fkfk.. ..ffff.. .bbbbbb. f.bbbb.f ..k..k.. .kk..kk."
	slime = "...pp... ..pppp.. .pppppp. pwkppwkp pppppppp ppkkkkpp .pppppp."
)

var (
	drawings = map[string]string{
		"hero": hero, "hurt hero": strings.NewReplacer("y", "w", "b", "w").Replace(hero),
		"slime": slime, "angry slime": strings.ReplaceAll(slime, "p", "r"),
		"gem":     ".cwcc. cwcccb cccccb .cccb. ..cb..",
		"spark":   "y",
		"grass":   "g...g .g.g. .ggg.",
		"flower":  ".w. wyw .w. .g.",
		"unknown": "pkpk kpkp pkpk kpkp",
	}
	palette = map[rune]color.RGBA{
		'k': {0x22, 0x20, 0x34, 0xff}, 'w': {0xff, 0xff, 0xff, 0xff}, 'f': {0xf2, 0xc5, 0x9b, 0xff},
		'r': {0xe0, 0x48, 0x48, 0xff}, 'b': {0x3f, 0x6f, 0xd8, 0xff}, 'p': {0xb0, 0x6a, 0xe0, 0xff},
		'c': {0x66, 0xe4, 0xf0, 0xff}, 'y': {0xfb, 0xe8, 0x50, 0xff}, 'g': {0x6a, 0xb0, 0x50, 0xff},
	}
)

// paintSprites returns the image of each drawing, with two by two pixels for a dot.
func paintSprites() map[string]*ebiten.Image {
	images := map[string]*ebiten.Image{}
	for name, drawing := range drawings {
		rows := strings.Fields(drawing)
		pixels := image.NewRGBA(image.Rect(0, 0, 2*len(rows[0]), 2*len(rows)))
		for y := range pixels.Rect.Dy() {
			for x := range pixels.Rect.Dx() {
				pixels.SetRGBA(x, y, palette[rune(rows[y/2][x/2])])
			}
		}
		images[name] = ebiten.NewImageFromImage(pixels)
	}
	return images
}
