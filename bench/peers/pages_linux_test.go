package peers

import (
	"syscall"
	"unsafe"
)

// preferHugePages asks for 2 MiB pages under a large table, which starts on a page. It is only advice.
func preferHugePages(table []uint32) {
	_ = syscall.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&table[0])), 4*len(table)), syscall.MADV_HUGEPAGE)
}
