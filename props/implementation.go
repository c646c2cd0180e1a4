package props

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
)

// An implementation is the builder under test, and what has been learned of it.
type implementation struct {
	build     impls.Builder
	supported map[impls.Shape]bool
	wordBytes map[int]float64 // by length
	hung      bool            // a goroutine is still stuck inside it
}

func newImplementation(build impls.Builder) *implementation {
	return &implementation{build: build, supported: map[impls.Shape]bool{}, wordBytes: map[int]float64{}}
}

// bytesPerWord measures what a second word of some length adds to the memory. It is 0 if such sets are declined.
func (c *Case) bytesPerWord(length int) float64 {
	bytes, known := c.impl.wordBytes[length]
	if known {
		return bytes
	}
	shape := impls.Shape{Alphabet: 2, Length: length}
	if two, err := c.buildUniform(shape, 2); err == nil {
		twoBytes := two.Bytes()
		if one, err := c.buildUniform(shape, 1); err == nil {
			bytes = float64(twoBytes - one.Bytes())
		}
	}
	c.impl.wordBytes[length] = bytes
	return bytes
}

func (c *Case) buildUniform(shape impls.Shape, count int) (impls.Memory, error) {
	return c.build(must(fixtures.Uniform(shape, count, 0)))
}

// supportedSpec moves a declined Spec to a shape that the memory takes, so
// that a memory made for a single shape still meets a full number of cases.
func (c *Case) supportedSpec(sets Sets, spec Spec) (Spec, bool) {
	start := fixtures.NewRand(spec.Seed).IntN(len(fallbackShapes))
	for _, shape := range slices.Concat(fallbackShapes[start:], fallbackShapes[:start]) {
		if other, ok := sets.withShape(spec, shape, c.model); ok && c.supports(other.Shape) {
			return other, true
		}
	}
	return Spec{}, false
}

func (c *Case) supports(shape impls.Shape) bool {
	supported, known := c.impl.supported[shape]
	if !known {
		_, err := c.buildUniform(shape, 2)
		supported = err == nil
		c.impl.supported[shape] = supported
	}
	return supported
}

// shapesNear returns the wanted shapes, with the nearest that the memory takes in
// place of each that it does not support.
func (c *Case) shapesNear(wanted []impls.Shape) (shapes []impls.Shape) {
	for _, want := range wanted {
		shape := c.shapeNear(c.model.shapeFor(want))
		if !slices.Contains(shapes, shape) {
			shapes = append(shapes, shape)
		}
	}
	return shapes
}

// shapeNear returns want itself if the memory takes it, finds it too large, or takes no other.
func (c *Case) shapeNear(want impls.Shape) impls.Shape {
	c.restartTimer()
	_, err := c.buildUniform(want, 2)
	if !errors.Is(err, impls.ErrUnsupported) {
		return want
	}
	logRatio := func(a, b int) float64 { return math.Abs(math.Log(float64(a) / float64(b))) }
	distance := func(s impls.Shape) float64 {
		return logRatio(s.Alphabet, want.Alphabet) + logRatio(s.Length, want.Length)
	}
	nearerFirst := func(a, b impls.Shape) int { return cmp.Compare(distance(a), distance(b)) }
	for _, shape := range slices.SortedStableFunc(slices.Values(fallbackShapes), nearerFirst) {
		c.restartTimer()
		shape = c.model.shapeFor(shape)
		if c.model.work(Spec{Shape: shape, Count: 2}) <= maxWork && c.supports(shape) {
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
