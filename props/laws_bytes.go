package props

import (
	"cmp"
	"math"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
)

// BytesMatchHeap calls Bytes too small only by a lower bound on the heap that a
// memory keeps, and too large only by an upper bound. Other goroutines can move
// neither towards a failure.
const (
	bytesFactor    = 20        // how far Bytes may be from the heap, either way
	uncountedBytes = 4 << 10   // what a memory may leave out in any case
	maxFixedBytes  = 128 << 10 // how much of its fixed cost, such as the buffers of a pipe, it may also leave out
	offHeapBytes   = 64 << 20  // what it may count that is mapped, shared or in another process, besides a matrix of weights
	ampleBytes     = 4 << 20   // a memory of this size is not given more words
	confirmations  = 3         // how many measurements must agree on a failure
)

// The sets of BytesMatchHeap. Many words show a list's size, and long ones a matrix's.
var (
	bytesShapes = []impls.Shape{{Alphabet: 16, Length: 5}, {Alphabet: 16, Length: 16}, {Alphabet: 2, Length: 512}}
	bytesCounts = []int{16, 128, 1024, 8192}
	leastRecipe = recipe{shape: impls.Shape{Alphabet: 2, Length: 4}, count: 2}
)

func bytesMatchHeapStatute() statute {
	return statute{
		name:     "BytesMatchHeap",
		sentence: "Bytes is of the order of the heap that the memory keeps once the caller drops the set.",
		source:   "`impls.Memory`",
		scope:    models("all"),
		check:    bytesMatchHeap,
		sets:     seedsOnly,
	}
}

// A sizing is what a memory claims, with an upper bound on the heap that it
// keeps: its set, and all that the process allocated while it was built.
type sizing struct {
	recipe
	claimed, allocated float64
}

func bytesMatchHeap(t *trial) {
	var refusal error
	judged := false
	for _, shape := range t.shapesNear(bytesShapes) {
		largest, err := t.largestSizing(shape)
		refusal = cmp.Or(err, refusal)
		if largest.count > 0 {
			judged = true
			t.forgetCase()
			t.wantNotTooLarge(largest)
			t.wantNotTooSmall(largest)
		}
	}
	if !judged {
		panic(verdict{refusal: refusal})
	}
}

// largestSizing builds ever larger sets of a shape while they are affordable. It
// returns the last that was stored, if any, and the refusal that ended them, if any.
func (t *trial) largestSizing(shape impls.Shape) (largest sizing, refusal error) {
	for i, count := range bytesCounts {
		r := recipe{shape: shape, count: min(count, spaceSize(shape)), seed: t.rng.Uint64()}
		if i > 0 && (t.model.work(r) > largeWork || t.isAmple(largest)) {
			break
		}
		s, err := t.size(r)
		if err != nil {
			return largest, err
		}
		largest = s
	}
	return largest, nil
}

func (t *trial) isAmple(s sizing) bool {
	return s.allocated > ampleBytes && (s.claimed > ampleBytes || t.keptHeap(s.recipe) > ampleBytes)
}

// size builds the memory of a recipe. It does so again if what other goroutines allocated may matter.
func (t *trial) size(r recipe) (sizing, error) {
	set, s := must(fixtures.Uniform(r.shape, r.count, r.seed)), sizing{recipe: r, allocated: math.Inf(1)}
	for range confirmations {
		t.restartTimer()
		before := allocatedSoFar()
		memory, err := t.store(set)
		if err != nil {
			return s, err
		}
		s.claimed = float64(memory.Bytes())
		s.allocated = min(s.allocated, float64(set.Bytes())+float64(allocatedSoFar()-before))
		if s.claimed <= offHeapBytes {
			break
		}
	}
	return s, nil
}

func (t *trial) wantNotTooLarge(s sizing) {
	neurons := float64(s.shape.Length) * float64(s.shape.Alphabet)
	if s.claimed > bytesFactor*s.allocated+offHeapBytes+8*neurons*neurons {
		t.failf("with A=%d n=%d m=%d, Bytes is %.0f, but the set and all that the builder allocated take at most %.0f bytes",
			s.shape.Alphabet, s.shape.Length, s.count, s.claimed, s.allocated)
	}
}

func (t *trial) wantNotTooSmall(s sizing) {
	allowed, kept := bytesFactor*s.claimed+uncountedBytes, s.allocated
	for measured := 0; measured < confirmations && kept > allowed; measured++ {
		kept = min(kept, t.keptHeap(s.recipe))
	}
	if kept > allowed && kept > allowed+min(t.keptHeap(leastRecipe), maxFixedBytes) {
		t.failf("with A=%d n=%d m=%d, Bytes is %.0f, but the memory keeps %.0f bytes of heap alive, with the set if it holds that",
			s.shape.Alphabet, s.shape.Length, s.count, s.claimed, kept)
	}
}
