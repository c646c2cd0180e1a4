package props

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
)

// A subject is the implementation under test, and what has been learned of it.
type subject struct {
	build     impls.Builder
	supported map[impls.Shape]bool
	wordBytes map[int]float64 // by length
	hung      bool            // a goroutine is still stuck inside it
}

func newSubject(build impls.Builder) *subject {
	return &subject{build: build, supported: map[impls.Shape]bool{}, wordBytes: map[int]float64{}}
}

// A verdict is how one case ended. One of its fields is set.
type verdict struct {
	judged   bool
	refusal  error // the builder's
	unjudged error // any other reason why the law had nothing to say
	broken   *violation
}

// try runs the law on one case, in a goroutine that can be left behind if it hangs.
func (l Law) try(memories *subject, r recipe) verdict {
	t := &trial{model: l.model, subject: memories, timer: time.NewTimer(l.model.timeout)}
	defer t.timer.Stop()
	done := make(chan verdict, 1)
	go t.guard(func() {
		err := t.prepare(l.sets, r)
		if errors.Is(err, impls.ErrUnsupported) {
			if other, ok := t.supportedRecipe(l.sets, r); ok {
				err = t.prepare(l.sets, other)
			}
		}
		if _, bulky := errors.AsType[*bulkyError](err); bulky {
			panic(verdict{unjudged: err})
		}
		if err != nil {
			panic(verdict{refusal: err})
		}
		l.check(t)
	}, done)

	select {
	case v := <-done:
		return v
	case <-t.timer.C:
		memories.hung = true
		return verdict{broken: t.violation("hang: no answer within %v (props.Timeout sets the limit)", l.model.timeout)}
	}
}

// bytesPerWork bounds the memory of a drawn case. Algorithm 1 holds n! tries, so
// a set that is small for any other memory would take it minutes.
const bytesPerWork = 32

// A bulkyError says that a case was passed over for the size of its memory.
type bulkyError struct {
	recipe recipe
	bytes  float64
}

func (e *bulkyError) Error() string {
	return fmt.Sprintf("by Bytes, a drawn set takes %.3g bytes, too many for a quick test (raise RAPID_CHECKS to draw more)", e.bytes)
}

var errNoMethod = errors.New("the memory lacks the method that this law is about")

// bytesPerWord measures what a second word of some length adds to the memory.
func (t *trial) bytesPerWord(length int) float64 {
	bytes, known := t.subject.wordBytes[length]
	if !known {
		shape := impls.Shape{Alphabet: 2, Length: length}
		if two, err := t.store(must(fixtures.Uniform(shape, 2, 0))); err == nil {
			if one, err := t.store(must(fixtures.Uniform(shape, 1, 0))); err == nil {
				bytes = float64(two.Bytes() - one.Bytes())
			}
		}
		t.subject.wordBytes[length] = bytes
	}
	return bytes
}

// supportedRecipe moves a declined recipe to a shape that the memory takes, so
// that a memory made for a single shape still meets a full number of cases.
func (t *trial) supportedRecipe(sets family, r recipe) (recipe, bool) {
	start := fixtures.NewRand(r.seed).IntN(len(fallbackShapes))
	for _, shape := range slices.Concat(fallbackShapes[start:], fallbackShapes[:start]) {
		r.shape = shape
		if other, ok := sets.adopt(r, t.model); ok && t.supports(other.shape) {
			return other, true
		}
	}
	return recipe{}, false
}

func (t *trial) supports(shape impls.Shape) bool {
	supported, known := t.subject.supported[shape]
	if !known {
		_, err := t.store(must(fixtures.Uniform(shape, 2, 0)))
		supported = err == nil
		t.subject.supported[shape] = supported
	}
	return supported
}

// shapesNear returns the wanted shapes, with the nearest that the memory takes in
// place of each that it does not support.
func (t *trial) shapesNear(wanted []impls.Shape) (shapes []impls.Shape) {
	for _, want := range wanted {
		shape := t.shapeNear(want)
		if !slices.Contains(shapes, shape) {
			shapes = append(shapes, shape)
		}
	}
	return shapes
}

// shapeNear returns want itself if the memory takes it, finds it too large, or takes no other.
func (t *trial) shapeNear(want impls.Shape) impls.Shape {
	t.restartTimer()
	_, err := t.store(must(fixtures.Uniform(want, 2, 0)))
	if !errors.Is(err, impls.ErrUnsupported) {
		return want
	}
	logRatio := func(a, b int) float64 { return math.Abs(math.Log(float64(a) / float64(b))) }
	distance := func(s impls.Shape) float64 {
		return logRatio(s.Alphabet, want.Alphabet) + logRatio(s.Length, want.Length)
	}
	nearerFirst := func(a, b impls.Shape) int { return cmp.Compare(distance(a), distance(b)) }
	for _, shape := range slices.SortedStableFunc(slices.Values(fallbackShapes), nearerFirst) {
		t.restartTimer()
		if t.model.work(recipe{shape: shape, count: 2}) <= maxWork && t.supports(shape) {
			return shape
		}
	}
	return want
}

// fallbackShapes are those that a special-purpose memory is likely to be made for.
var fallbackShapes = func() (shapes []impls.Shape) {
	lengths := slices.Concat(lengths, []int{10, 11, 13, 14, 20, 24, 25, 48, 91, 96, 100, 784, 1024})
	for _, alphabet := range slices.Concat(alphabets, []int{10, 27, 32, 128, 512, 1024}) {
		for _, length := range lengths {
			shapes = append(shapes, impls.Shape{Alphabet: alphabet, Length: length})
		}
	}
	return shapes
}()
