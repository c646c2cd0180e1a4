//go:build !linux

package heap

// PreferHugePages does nothing but on Linux.
func PreferHugePages[E any]([]E) {}
