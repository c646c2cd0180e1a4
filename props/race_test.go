//go:build race

package props

func init() { raceDetector = true }
