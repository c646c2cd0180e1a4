package heap

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// PreferHugePages asks for 2 MiB pages under a large table, where a lookup would
// otherwise wait as long for the page walk as for the data. It is only advice.
func PreferHugePages[E any](table []E) {
	const hugePage = 2 << 20
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&table[0])), len(table)*int(unsafe.Sizeof(table[0])))
	if len(bytes) >= 2*hugePage { // wherever it starts, it covers a whole one
		toPage := -uintptr(unsafe.Pointer(&bytes[0])) % uintptr(os.Getpagesize())
		_ = unix.Madvise(bytes[toPage:], unix.MADV_HUGEPAGE)
	}
}
