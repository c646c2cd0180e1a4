//go:build !linux

package turns

import "time"

// Pin holds the calling goroutine to a core on Linux. Here it does nothing.
func Pin() (core int, unpin func()) { return AnyCore, func() {} }

// Rest sleeps for a moment on Linux. Here it does nothing.
func Rest() time.Duration { return 0 }

// Interleave returns once done is closed.
func Interleave(done <-chan struct{}) { <-done }

func shortenSlice(int) {}
