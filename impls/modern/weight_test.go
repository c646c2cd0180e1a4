package modern

import (
	"math"
	"slices"
	"testing"

	"github.com/mlam/mlam/impls"
)

func TestExpMinusIsExp(t *testing.T) {
	for x := 0.0; x <= maxExponent; x += 1.0 / 4096 {
		if got, want := expMinus(x), math.Exp(-x); math.Abs(got/want-1) > 1e-14 {
			t.Fatalf("exp(-%v): got %v, want %v", x, got, want)
		}
	}
	if last := fullWeight * math.Exp(-maxExponent); last >= 0.5 {
		t.Errorf("a weight of %v is cut off, and does not round to 0", last)
	}
}

// A set that large would be slow to make, so one word stands in the list many times.
func TestAMeanCanPass64Bits(t *testing.T) {
	const count, highest = 1<<24 + 1<<10, impls.MaxAlphabet - 1
	if testing.Short() {
		t.Skip("it takes 128 MiB")
	}
	set, err := impls.NewSet(impls.Shape{Alphabet: impls.MaxAlphabet, Length: 1}, []impls.Word{{highest}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	m, err := NewBitpacked(set, Options{})
	if err != nil {
		t.Fatal(err)
	}
	list := shortlist{ranks: make([]int32, count), weights: slices.Repeat([]uint32{fullWeight}, count), total: count * fullWeight}
	mean, sum := impls.Word{0}, uint128{}
	m.words.newSearcher().mean(mean, &list)
	for range count {
		sum = sum.plus(fullWeight * highest)
	}
	if mean[0] != highest || sum.high == 0 || sum.over(list.total) != highest {
		t.Errorf("the mean is %v, and the plain sum %+v", mean, sum)
	}
}
