package turns

import (
	"runtime"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Pin holds the calling goroutine to the core that it is on, until unpin. A turn
// then passes from one side to the other without that core ever going idle. A
// program that the goroutine starts meanwhile would be held to the core too.
func Pin() (core int, unpin func()) {
	runtime.LockOSThread()
	var allowed, one unix.CPUSet
	var current uint32
	_, _, errno := unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&current)), 0, 0)
	one.Set(int(current))
	if err := unix.SchedGetaffinity(0, &allowed); err != nil || errno != 0 {
		return anyCore, runtime.UnlockOSThread
	}
	if err := unix.SchedSetaffinity(0, &one); err != nil {
		return anyCore, runtime.UnlockOSThread
	}
	return int(current), func() {
		_ = unix.SchedSetaffinity(0, &allowed) // it has just allowed these
		runtime.UnlockOSThread()
	}
}

// slice is the least for which Linux lets a thread keep a core that another wants.
const slice = 100 * time.Microsecond

// shortenSlice has an effect from Linux 6.12 on. Before, a slice is a millisecond or so.
func shortenSlice(thread int) {
	if attributes, err := unix.SchedGetAttr(thread, 0); err == nil {
		attributes.Runtime = uint64(slice)
		_ = unix.SchedSetAttr(thread, attributes, 0)
	}
}

// Interleave returns once done is closed. Until then the pinned goroutine keeps waking,
// and each time the kernel may give its core to another process. It would otherwise do that only at its tick.
func Interleave(done <-chan struct{}) {
	pause := unix.NsecToTimespec(int64(2 * slice)) // less than time.Sleep can
	for {
		select {
		case <-done:
			return
		default:
			_ = unix.Nanosleep(&pause, nil) // a signal only shortens it
		}
	}
}
