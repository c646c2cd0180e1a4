package props

import (
	"cmp"
	"math"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
)

func init() { Register(bytesMatchHeap) }

// BytesMatchHeap calls Bytes too small only by a lower bound on the heap that a
// memory keeps, and too large only by an upper bound. Other goroutines can move
// neither towards a failure.
const (
	bytesFactor    = 20        // how far Bytes may be from the heap, either way
	uncountedBytes = 4 << 10   // what a memory may leave out in any case
	maxFixedBytes  = 128 << 10 // how much of its fixed cost, such as the buffers of a pipe, it may also leave out
	offHeapBytes   = 64 << 20  // what it may count that is mapped, shared or in another process, besides a matrix of weights
	bytesPerWeight = 8         // of that matrix
	ampleBytes     = 4 << 20   // a memory of this size is not given more words
	confirmations  = 3         // how many measurements must agree on a failure
)

// The sets of BytesMatchHeap. Many words show a list's size, and long ones a matrix's.
var (
	bytesShapes = []impls.Shape{{Alphabet: 16, Length: 5}, {Alphabet: 16, Length: 16}, {Alphabet: 2, Length: 512}}
	bytesCounts = []int{16, 128, 1024, 8192}
	leastSpec   = Spec{Shape: impls.Shape{Alphabet: 2, Length: 4}, Count: 2}
)

// A sizing is what a memory claims, with an upper bound on the heap that it
// keeps: its set, and all that the process allocated while it was built.
type sizing struct {
	Spec
	claimed, allocated float64
}

var bytesMatchHeap = Law{
	Name:     "BytesMatchHeap",
	Sentence: "Bytes is of the order of the heap that the memory keeps once the caller drops the set.",
	Source:   "`impls.Memory`",
	GoOnly:   true,
	Sets:     oneSeed,
	Check: func(c *Case) {
		var refusal error
		judged := false
		for _, shape := range c.shapesNear(bytesShapes) {
			largest, err := c.largestSizing(shape)
			refusal = cmp.Or(err, refusal)
			if largest.Count > 0 {
				judged = true
				c.forgetInput()
				c.wantNotTooLarge(largest)
				c.wantNotTooSmall(largest)
			}
		}
		if !judged {
			panic(result{refusal: refusal})
		}
	},
}

// largestSizing builds ever larger sets of a shape while they are affordable. It
// returns the last that was stored, if any, and the refusal that ended them, if any.
func (c *Case) largestSizing(shape impls.Shape) (largest sizing, refusal error) {
	for i, count := range bytesCounts {
		spec := Spec{Shape: shape, Count: min(count, spaceSize(shape)), Seed: c.Rand.Uint64()}
		if i > 0 && (c.model.work(spec) > largeWork || c.isAmple(largest)) {
			break
		}
		s, err := c.size(spec)
		if err != nil {
			return largest, err
		}
		largest = s
	}
	return largest, nil
}

func (c *Case) isAmple(s sizing) bool {
	return s.allocated > ampleBytes && (s.claimed > ampleBytes || c.keptHeap(s.Spec) > ampleBytes)
}

// size builds the memory of a Spec. It does so again if what other goroutines allocated may matter.
func (c *Case) size(spec Spec) (sizing, error) {
	set, s := must(fixtures.Uniform(spec.Shape, spec.Count, spec.Seed)), sizing{Spec: spec, allocated: math.Inf(1)}
	for range confirmations {
		c.restartTimer()
		before := allocatedSoFar()
		memory, err := c.build(set)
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

func (c *Case) wantNotTooLarge(s sizing) {
	neurons := float64(s.Shape.Length) * float64(s.Shape.Alphabet)
	if s.claimed > bytesFactor*s.allocated+offHeapBytes+bytesPerWeight*neurons*neurons {
		c.Failf("with A=%d n=%d m=%d, Bytes is %.0f, but the set and all that the builder allocated take at most %.0f bytes",
			s.Shape.Alphabet, s.Shape.Length, s.Count, s.claimed, s.allocated)
	}
}

func (c *Case) wantNotTooSmall(s sizing) {
	allowed, kept := bytesFactor*s.claimed+uncountedBytes, s.allocated
	for measured := 0; measured < confirmations && kept > allowed; measured++ {
		kept = min(kept, c.keptHeap(s.Spec))
	}
	if kept > allowed && kept > allowed+min(c.keptHeap(leastSpec), maxFixedBytes) {
		c.Failf("with A=%d n=%d m=%d, Bytes is %.0f, but the memory keeps %.0f bytes of heap alive, with the set if it holds that",
			s.Shape.Alphabet, s.Shape.Length, s.Count, s.claimed, kept)
	}
}
