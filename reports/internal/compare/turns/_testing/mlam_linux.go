package testing

import (
	"runtime"
	"syscall"
	"time"
	"unsafe"
)

// Nothing here allocates, as that would count against the benchmark.

type mlamCores [1024 / mlamCoresAWord]uintptr

const mlamCoresAWord = 8 * int(unsafe.Sizeof(uintptr(0)))

var (
	mlamAllowed  mlamCores
	mlamIsPinned bool
)

func mlamAffinity(call uintptr, cores *mlamCores) {
	syscall.RawSyscall(call, 0, unsafe.Sizeof(*cores), uintptr(unsafe.Pointer(cores)))
}

// mlamPin holds the goroutine to its thread and the thread to a core, and returns the thread's ID.
func mlamPin(core int) (thread int) {
	if core < 0 || mlamIsPinned {
		return syscall.Gettid()
	}
	var one mlamCores
	one[core/mlamCoresAWord] = 1 << (core % mlamCoresAWord)
	runtime.LockOSThread()
	mlamAffinity(syscall.SYS_SCHED_GETAFFINITY, &mlamAllowed)
	mlamAffinity(syscall.SYS_SCHED_SETAFFINITY, &one)
	mlamIsPinned = true
	return syscall.Gettid()
}

func mlamUnpin() {
	if mlamIsPinned {
		mlamIsPinned = false
		mlamAffinity(syscall.SYS_SCHED_SETAFFINITY, &mlamAllowed)
		runtime.UnlockOSThread()
	}
}

// mlamWatch is what had been used when the timer last started.
var mlamWatch struct {
	thread int     // that started it
	file   uintptr // that thread's statistics

	waited, ran, processRan time.Duration
}

// mlamFiles keeps the statistics of some threads open.
var mlamFiles [64]struct {
	thread int
	file   uintptr
}

var mlamStatistics = []byte("/proc/thread-self/schedstat\x00")

func mlamStartWatching() {
	runtime.LockOSThread()
	thread := syscall.Gettid()
	kept := &mlamFiles[thread%len(mlamFiles)]
	if kept.thread != thread {
		if kept.thread != 0 {
			syscall.Close(int(kept.file))
		}
		path, flags := unsafe.Pointer(&mlamStatistics[0]), uintptr(syscall.O_RDONLY|syscall.O_CLOEXEC)
		kept.thread = thread
		kept.file, _, _ = syscall.RawSyscall(syscall.SYS_OPENAT, 0, uintptr(path), flags)
	}
	runtime.UnlockOSThread()
	mlamWatch.thread, mlamWatch.file = thread, kept.file
	mlamWatch.processRan = mlamProcessTime() // first, as the kernel may take the core away in these calls
	mlamWatch.ran = mlamThreadTime()
	mlamWatch.waited = mlamQueueTime()
}

// mlamWaited returns how much of the wall time since the timer started its thread
// spent waiting for a core. The kernel's figure can be too high, so what remains is never
// less than the thread has run, nor than the process would have run on all its cores.
func mlamWaited(wall time.Duration) time.Duration {
	waited := mlamQueueTime() - mlamWatch.waited
	if waited <= 0 {
		return 0
	}
	cores := time.Duration(min(runtime.NumCPU(), mlam.procs))
	least := max(mlamThreadTime()-mlamWatch.ran, (mlamProcessTime()-mlamWatch.processRan)/cores)
	return max(0, min(waited, wall-least))
}

// mlamQueueTime returns the second number of the statistics, or 0 if the kernel keeps none.
func mlamQueueTime() (waited time.Duration) {
	var text [96]byte
	size, _, err := syscall.RawSyscall6(syscall.SYS_PREAD64, mlamWatch.file, uintptr(unsafe.Pointer(&text)), uintptr(len(text)), 0, 0, 0)
	if err != 0 {
		return 0
	}
	field := 0
	for _, c := range text[:size] {
		if c == ' ' {
			field++
		} else if field == 1 {
			waited = 10*waited + time.Duration(c-'0')
		}
	}
	return waited
}

// The clocks of clock_gettime(2) and pthread_getcpuclockid(3).
const mlamProcessClock, mlamThreadClock = 2, 6

func mlamProcessTime() time.Duration { return mlamClock(mlamProcessClock) }

func mlamThreadTime() time.Duration { return mlamClock(^mlamWatch.thread<<3 | mlamThreadClock) }

func mlamClock(id int) time.Duration {
	var now syscall.Timespec
	syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, uintptr(id), uintptr(unsafe.Pointer(&now)), 0)
	return time.Duration(now.Nano())
}
