package props

import (
	"errors"
	"reflect"
	"runtime"
	"slices"
	"time"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
)

// allocatedSoFar returns the bytes that the process has allocated, freed or not.
func allocatedSoFar() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.TotalAlloc
}

// profiler is held by the one trial that may call buildProfiled. It is a channel
// so that the others can stop waiting for a builder that hangs.
var profiler = make(chan struct{}, 1)

// keptHeap returns a lower bound on the heap that the memory of a recipe keeps
// alive, or 0 if the builder declines it: what the builder's goroutine allocated,
// and the collector frees when the memory is dropped.
//
// The size of the heap would also show what other tests do. The memory profile
// tells allocations apart by their stacks, and unlike reflection it sees into
// closures and leaves out mapped files.
func (t *trial) keptHeap(r recipe) float64 {
	t.timer.Stop()
	select {
	case profiler <- struct{}{}:
		defer func() { <-profiler }()
	case <-time.After(max(t.model.timeout, defaultTimeout)):
		panic(verdict{unjudged: errors.New("another test is still measuring the heap, and its builder may hang")})
	}
	t.restartTimer()
	memory := t.buildProfiled(r)
	t.forgetCase()
	t.timer.Stop() // the collector's time is not the memory's
	defer t.restartTimer()
	held := profiledHeap()
	runtime.KeepAlive(memory)
	return float64(held - profiledHeap())
}

// buildProfiled makes a set and its memory with every allocation recorded.
//
//go:noinline
func (t *trial) buildProfiled(r recipe) impls.Memory {
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 1
	memory, _ := t.store(must(fixtures.Uniform(r.shape, r.count, r.seed)))
	return memory
}

// profiledHeap returns the bytes allocated under buildProfiled that are still in use.
func profiledHeap() (bytes int64) {
	const collections = 3 // a sync.Pool lets go in two, and the profile can lag by one
	for range collections {
		runtime.GC()
	}
	var records []runtime.MemProfileRecord
	count, complete := runtime.MemProfile(nil, false)
	for !complete {
		records = make([]runtime.MemProfileRecord, 2*count)
		count, complete = runtime.MemProfile(records, false)
	}
	entry := reflect.ValueOf((*trial).buildProfiled).Pointer()
	inBuild := func(pc uintptr) bool {
		function := runtime.FuncForPC(pc - 1)
		return function != nil && function.Entry() == entry
	}
	for _, record := range records[:count] {
		if slices.ContainsFunc(record.Stack(), inBuild) {
			bytes += record.InUseBytes()
		}
	}
	return bytes
}
