//go:build race

package released

const raceDetector = true
