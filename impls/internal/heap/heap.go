// Package heap knows how the Go heap lays out arrays.
package heap

import (
	"slices"
	"unsafe"
)

// Of returns the size of the array under s, as the allocator rounds it up.
func Of[S ~[]E, E any](s S) int {
	const largestClass, page = 32 << 10, 8 << 10
	var element E
	size := cap(s) * int(unsafe.Sizeof(element))
	if size > largestClass {
		return (size + page - 1) / page * page
	}
	return cap(slices.Grow([]byte(nil), size))
}

// lineBytes is two cache lines, which CPUs fetch together.
const lineBytes = 128

// Scratch is make([]E, length) for an array that one goroutine keeps writing. It has its cache
// lines to itself: sharing one with another goroutine's array made gbnn's batches up to 4 times slower.
func Scratch[E any](length int) []E {
	var element E
	size := int(unsafe.Sizeof(element))
	lines := (length*size + lineBytes - 1) / lineBytes
	return make([]E, length, (lines*lineBytes)/size)
}
