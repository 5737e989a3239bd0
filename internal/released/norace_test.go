//go:build !race

package released

const raceDetector = false
