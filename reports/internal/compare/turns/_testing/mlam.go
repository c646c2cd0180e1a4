// This file is compiled into package testing, through go build -overlay, and a few
// calls in benchmark.go are led here. It runs a benchmark a few iterations at a
// time, as asked on standard input. Package turns is the other end.

package testing

import (
	"encoding/binary"
	"io"
	"os"
	"runtime"
	"strconv"
	"sync"
	"time"
)

// The operations. A request is an operation, its number and a core, of 8 bytes each.
const (
	mlamLeave    = iota // go on to the next benchmark
	mlamCall            // call the benchmark for so many iterations
	mlamOpen            // call it, and pause its b.Loop after one iteration
	mlamContinue        // run so many more iterations of the paused loop
	mlamShare           // the same, without leaving the core
	mlamCount           // report the loop's allocations so far, and the process's time on all cores
	mlamClose           // end the loop, whose b.Elapsed is then so many picoseconds an iteration
)

var mlam struct {
	requests, replies *os.File // nil if this process takes no turns, as one that a benchmark starts
	request           [24]byte
	reply             []byte
	core              int // on which to wait for a request, or -1
	procs             int

	keepsGarbage bool          // the next call does without its collection
	allocated    uint64        // by the whole process, up to the last call
	readElapsed  bool          // the benchmark has called b.Elapsed
	reported     time.Duration // of the loop, in earlier turns
}

func init() {
	const variable = "MLAM_TAKE_TURNS"
	if os.Getenv(variable) == "" {
		return
	}
	os.Unsetenv(variable)
	mlam.requests, mlam.replies = os.Stdin, os.Stdout
	mlam.reply, mlam.core = make([]byte, 0, 1024), -1
	os.Stdin, _ = os.Open(os.DevNull)
	mlamStartThreads()
}

// mlamStartThreads starts the threads that waiting for requests will need. Each allocates, which would count against a benchmark.
func mlamStartThreads() {
	const spare = 4
	var started, release sync.WaitGroup
	release.Add(1)
	for range runtime.GOMAXPROCS(0) + spare {
		started.Add(1)
		go func() {
			runtime.LockOSThread()
			started.Done()
			release.Wait()
			runtime.UnlockOSThread()
		}()
	}
	started.Wait()
	release.Done()
}

// takesTurns is false within testing.Benchmark.
func (b *B) takesTurns() bool { return mlam.requests != nil && b.bstate != nil }

// mlamSay begins a reply. Its mark sets it apart from what benchmarks print.
func mlamSay(kind string, numbers ...int64) {
	mlam.reply = append(mlam.reply[:0], "\n\x00mlam"...)
	mlamAdd(kind)
	for _, number := range numbers {
		mlam.reply = strconv.AppendInt(append(mlam.reply, ' '), number, 10)
	}
}

func mlamAdd(word string) { mlam.reply = append(append(mlam.reply, ' '), word...) }

// mlamAsk sends the reply, which ends in the ID of the thread, and waits for the next request. It allocates nothing.
//
// The thread is held to a core only while it waits. So it wakes where the other side
// has just run, and the benchmark still has every core.
func mlamAsk() (operation int, number int64) {
	thread := mlamPin(mlam.core)
	mlam.reply = strconv.AppendInt(append(mlam.reply, ' '), int64(thread), 10)
	mlam.reply = append(mlam.reply, '\n')
	_, err := mlam.replies.Write(mlam.reply)
	if err == nil {
		_, err = io.ReadFull(mlam.requests, mlam.request[:])
	}
	if err != nil {
		os.Exit(1)
	}
	field := func(i int) int64 { return int64(binary.LittleEndian.Uint64(mlam.request[8*i:])) }
	if field(0) != mlamShare {
		mlamUnpin()
	}
	mlam.core = int(field(2))
	return int(field(0)), field(1)
}

// run1 announces a benchmark, and calls it as often as asked.
func (b *B) run1() bool {
	if !b.takesTurns() {
		return b.mlamRun1()
	}
	if mlam.procs == 0 {
		mlam.procs = runtime.GOMAXPROCS(0)
	}
	mlamSay("next")
	mlamAdd(b.name)
	mlam.keepsGarbage, mlam.readElapsed = false, false
	if isCall := b.mlamPrepareCall(); !isCall {
		return false
	}
	if isLeaf := b.mlamRun1(); isLeaf {
		go b.mlamServeCalls()
		<-b.signal
		runtime.GOMAXPROCS(mlam.procs)
	}
	return false
}

// mlamPrepareCall waits for a request, and reports whether it is for a call.
func (b *B) mlamPrepareCall() bool {
	operation, iterations := mlamAsk()
	b.benchTime = durationOrCountFlag{n: int(iterations)} // with no count, b.Loop calls stopOrScaleBLoop
	mlam.reported = 0
	return operation == mlamCall || operation == mlamOpen
}

func (b *B) mlamServeCalls() {
	defer func() { b.signal <- true }() // also after b.Fatal
	longestN, longest := 0, time.Duration(0)
	for !b.failed {
		b.mlamSayCall()
		if b.N >= longestN {
			longestN, longest = b.N, b.duration
		}
		// Collecting before each short call would clear the benchmark's own garbage off the clock.
		const muchSetUp = 1 << 20
		mlam.keepsGarbage = memStats.TotalAlloc-mlam.allocated-b.netBytes < muchSetUp
		mlam.allocated = memStats.TotalAlloc
		if isCall := b.mlamPrepareCall(); !isCall {
			return
		}
		b.previousN, b.previousDuration = longestN, longest // from which RunParallel sizes its pieces
		b.runN(max(1, b.benchTime.n))
	}
}

func (b *B) mlamSayCall() {
	mlamSay("called", int64(b.duration), int64(b.netAllocs), int64(b.netBytes), b.bytes)
	mlamAdd(strconv.FormatBool(b.loop.n > 0))
	mlamAdd(strconv.FormatBool(mlam.readElapsed))
	for unit, value := range b.extra {
		mlamAdd(unit)
		mlamAdd(strconv.FormatFloat(value, 'g', -1, 64))
	}
}

func (b *B) mlamCollect() {
	if !b.takesTurns() || !mlam.keepsGarbage {
		runtime.GC()
	}
}

// stopOrScaleBLoop is called when b.Loop has run its iterations. It pauses the loop until more are asked for.
func (b *B) stopOrScaleBLoop() bool {
	if !b.takesTurns() {
		return b.mlamStopOrScaleBLoop()
	}
	elapsed := b.duration + b.mlamSince()
	mlamSay("paused", int64(elapsed-mlam.reported))
	mlam.reported = elapsed
	operation, number := mlamAsk()
	for operation == mlamCount {
		b.StopTimer() // which stops the world, too slowly for every turn
		b.StartTimer()
		mlamSay("counted", int64(mlamProcessTime()), int64(b.netAllocs), int64(b.netBytes))
		operation, number = mlamAsk()
	}
	if operation == mlamContinue || operation == mlamShare {
		b.loop.n += uint64(number)
		b.duration = elapsed
		b.start = b.mlamNow()
		return true
	}
	b.StopTimer()
	b.duration = time.Duration(float64(number) / 1000 * float64(b.loop.n))
	return false
}

func (b *B) Elapsed() time.Duration {
	mlam.readElapsed = true
	return b.mlamElapsed()
}

func (b *B) mlamNow() highPrecisionTime {
	if b.takesTurns() {
		mlamStartWatching()
	}
	return highPrecisionTimeNow()
}

// mlamSince returns the time since b.start, less any that the benchmark had to wait for a core.
func (b *B) mlamSince() time.Duration {
	wall := highPrecisionTimeSince(b.start)
	if !b.takesTurns() {
		return wall
	}
	return wall - mlamWaited(wall)
}
