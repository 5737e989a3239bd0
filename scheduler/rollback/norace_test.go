//go:build !race

package rollback_test

const raceDetector = false
