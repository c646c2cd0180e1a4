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

// profiler is held by the one case that may call buildProfiled. It is a channel
// so that the others can stop waiting for a builder that hangs.
var profiler = make(chan struct{}, 1)

// keptHeap returns a lower bound on the heap that the memory of a Spec keeps
// alive, or 0 if the builder declines it: what the builder's goroutine allocated,
// and the collector frees when the memory is dropped.
//
// The size of the heap would also show what other tests do. The memory profile
// tells allocations apart by their stacks, and unlike reflection it sees into
// closures and leaves out mapped files.
func (c *Case) keptHeap(spec Spec) float64 {
	c.timer.Stop()
	select {
	case profiler <- struct{}{}:
		defer func() { <-profiler }()
	case <-time.After(max(c.model.timeout, defaultTimeout)):
		panic(result{unjudged: errors.New("another test is still measuring the heap, and its builder may hang")})
	}
	c.restartTimer()
	memory := c.buildProfiled(spec)
	c.forgetInput()
	c.timer.Stop() // the collector's time is not the memory's
	defer c.restartTimer()
	held := profiledHeap()
	runtime.KeepAlive(memory)
	return float64(held - profiledHeap())
}

// buildProfiled makes a set and its memory with every allocation recorded.
//
//go:noinline
func (c *Case) buildProfiled(spec Spec) impls.Memory {
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 1
	memory, _ := c.build(must(fixtures.Uniform(spec.Shape, spec.Count, spec.Seed)))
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
	entry := reflect.ValueOf((*Case).buildProfiled).Pointer()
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
