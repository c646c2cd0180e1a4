// Package heap says how much of the Go heap an array takes.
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
