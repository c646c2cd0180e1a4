//go:build !linux

package turns

// Pin holds the calling goroutine to a core on Linux. Here it does nothing.
func Pin() (core int, unpin func()) { return anyCore, func() {} }

// Interleave returns once done is closed.
func Interleave(done <-chan struct{}) { <-done }

func shortenSlice(int) {}
