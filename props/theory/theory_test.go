package theory

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"os"
	"strconv"
	"testing"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func reference(name string) (rows [][]float64) {
	file := must(os.Open("testdata/" + name))
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma, reader.Comment = '\t', '#'
	for _, record := range must(reader.ReadAll())[1:] {
		var row []float64
		for _, cell := range record {
			row = append(row, must(strconv.ParseFloat(cell, 64)))
		}
		rows = append(rows, row)
	}
	return rows
}

func ensemble(alphabet, length int, count int64, erased int) Ensemble {
	return must(New(impls.Shape{Alphabet: alphabet, Length: length}, count, erased))
}

// agree fails unless got has want's first 8 significant digits.
func agree(t *testing.T, what string, got Number, want *big.Float) {
	t.Helper()
	value, _ := newFloat().SetString(got.String())
	if gap := newFloat().Sub(value, want); gap.Abs(gap).Cmp(mul(want, exact(5e-9))) > 0 {
		t.Errorf("%s is %v, want %v", what, got, number(want))
	}
}

func TestReferenceTables(t *testing.T) {
	for _, row := range reference("ml-theory.tsv") {
		e := ensemble(int(row[0]), int(row[1]), int64(row[2]), int(row[3]))
		agree(t, fmt.Sprint("the error of ", row), e.MLError(), exact(row[4]))
		agree(t, fmt.Sprint("equation (4) of ", row), e.ApproxMLError(), exact(row[5]))
		agree(t, fmt.Sprint("the entropy of ", row), Float(e.Entropy()), exact(row[6]))
	}
	for _, row := range reference("hopfield-bit-error.tsv") {
		for column, flip := range []Flip{Gaussian, Exact, ExactSelfCoupled} {
			agree(t, fmt.Sprint("column ", 2+column, " of ", row), must(flip.Chance(int(row[0]), int64(row[1]))), exact(row[2+column]))
		}
	}
}

// The formulas as printed, with enough bits to survive their cancellation.
func TestAgainstLongArithmetic(t *testing.T) {
	long := func(x int64) *big.Float { return new(big.Float).SetPrec(9000).SetInt64(x) }
	raise := func(base, n int) *big.Float {
		return long(0).SetInt(new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(n)), nil))
	}
	rng := fixtures.NewRand(1)
	for _, shape := range [][2]int{{2, 1}, {2, 7}, {3, 5}, {7, 3}, {26, 9}, {255, 40}, {65536, 256}, {2, 4096}} {
		alphabet, length := shape[0], shape[1]
		space := raise(alphabet, length)
		for _, erased := range []int{1, 1 + rng.IntN(length), max(1, length-2), max(1, length-1), length} {
			count := 1 + rng.Int64N(int64(min(rounded(space), 250)))
			fitting, noneFits, entropy := raise(alphabet, erased), long(1), 0.0
			for i := range count {
				left := long(0).Sub(space, long(i))
				noneFits.Mul(noneFits, long(0).Sub(left, fitting)).Quo(noneFits, left)
				entropy += ln(quo(left, integer(i+1))) / math.Ln2
			}
			want := long(0).Sub(long(1), noneFits)
			want.Mul(want, space).Quo(want, fitting).Quo(want, long(count)).Sub(long(1), want)
			if count == 1 {
				want.SetInt64(0)
			}
			e, name := ensemble(alphabet, length, count, erased), fmt.Sprint(shape, count, erased)
			agree(t, "the error of "+name, e.MLError(), want)
			if got := e.Entropy(); math.Abs(got-entropy) > 1e-10*max(1, entropy) {
				t.Errorf("the entropy of %s is %v, want %v", name, got, entropy)
			}
		}
	}
}

func TestFlipAgainstBinomialSum(t *testing.T) {
	for _, size := range [][2]int64{{1, 3}, {2, 1}, {2, 2}, {2, 9}, {3, 3}, {7, 2}, {9, 30}, {40, 41}, {3001, 2}, {2500, 3}, {3, 2500}} {
		neurons, patterns := size[0], size[1]
		for flip, signal := range map[Flip]int64{Exact: neurons - 1, ExactSelfCoupled: neurons - 1 + patterns} {
			steps, ways, halves := (neurons-1)*(patterns-1), integer(1), integer(0)
			for ups := int64(0); ups <= steps && signal+2*ups-steps <= 0; ups++ {
				halves = add(halves, mul(ways, integer(min(2, 1+steps-signal-2*ups))))
				ways = quo(mul(ways, integer(steps-ups)), integer(ups+1))
			}
			agree(t, fmt.Sprint(flip, size), must(flip.Chance(int(neurons), patterns)), halves.SetMantExp(halves, -int(steps)-1))
		}
	}
}

func TestSaddlePointContinuesTheSum(t *testing.T) {
	for _, end := range []int64{2, 1000, 30000, 1e6, 5e7} {
		summed, saddle := lnWalkTail(integer(1e8), integer(end)), lnSaddlePoint(integer(1e8), integer(end-1))
		if gap := rounded(sub(summed, saddle)); math.Abs(gap) > 5e-9 {
			t.Errorf("at %d the two differ by a share of %g", end, gap)
		}
	}
}

func TestMaxCountIsTheLargest(t *testing.T) {
	for _, shape := range [][3]int{{256, 4, 1}, {256, 4, 2}, {2, 10, 3}, {3, 4, 4}, {2, 6, 1}, {5, 3, 0}, {64, 8, 1}} {
		for _, target := range []float64{1e-9, 0.01, 0.5, 0.97} {
			largest, _, _ := ensemble(shape[0], shape[1], 1, shape[2]).MaxCount(target)
			count := int64(largest.Float64())
			e := ensemble(shape[0], shape[1], count, shape[2])
			if e.MLError().Float64() > target || float64(count) < rounded(e.space) && rounded(e.mlError(integer(count+1))) <= target {
				t.Errorf("%v: %v is not the last count within %v", shape, largest, target)
			}
		}
	}
	largest, remark5, _ := ensemble(2, 4096, 1, 100).MaxCount(1e-12)
	want := mul(exact(2e-12), power(integer(2), 3996))
	agree(t, "the largest count", largest, want)
	agree(t, "Remark 5", remark5, want)
}

func TestLectureFigures(t *testing.T) {
	if gaussian, binomial := must(Gaussian.Capacity(1000, 1e-3)), must(Exact.Capacity(1000, 1e-3)); gaussian != 104 || binomial != 105 {
		t.Errorf("1,000 neurons hold %d and %d patterns, want 104 and 105", gaussian, binomial)
	}
	if got := must(Gaussian.Capacity(10000, 1e-3)); got != 1047 {
		t.Errorf("10,000 neurons hold %d patterns, want 1047", got)
	}
	for temperature, want := range map[float64]float64{0: 1, 0.5: 0.957504024, 1: 0, 2: 0} {
		if got := MeanFieldOverlap(temperature); math.Abs(got-want) > 1e-9 {
			t.Errorf("the overlap at T=%v is %v, want %v", temperature, got, want)
		}
	}
}

func TestModelFormulas(t *testing.T) {
	e := ensemble(4, 3, 7, 1)
	density := 1 - math.Pow(15.0/16, 7)
	c, wrongNeurons := 64.0/7, 3.0
	for name, pair := range map[string][2]float64{
		"list":          {e.ListBits(), 42},
		"hopfield":      {e.HopfieldBits(), 45},
		"gbnn":          {e.GBNNBits(), 48},
		"dense entropy": {e.DenseEntropy(), 7 * (c*math.Log2(c) - (c-1)*math.Log2(c-1))},
		"density":       {e.GBNNDensity(), density},
		"ambiguity":     {e.GBNNAmbiguity().Float64(), 1 - math.Pow(1-density*density, wrongNeurons)},
	} {
		agree(t, name, Float(pair[0]), exact(pair[1]))
	}
	agree(t, "a tiny ambiguity", ensemble(2, 1001, 1, 1).GBNNAmbiguity(), power(exact(0.25), 1000))
}

func TestNumberSurvivesJSON(t *testing.T) {
	for _, n := range []Number{
		{}, Float(0.1), Float(1e15), {digits: 2.5, exponent: -1233}, {digits: 1.25, exponent: 400}, must(ExactSelfCoupled.Chance(32, 1e15)),
	} {
		var back Number
		if err := json.Unmarshal(must(json.Marshal(n)), &back); err != nil || back != n {
			t.Errorf("%v comes back as %v, %v", n, back, err)
		}
	}
}

func TestImpossibleInputs(t *testing.T) {
	for _, c := range [][4]int{{1, 4, 1, 1}, {2, 0, 1, 0}, {2, 3, 9, 1}, {2, 3, 0, 1}, {2, 3, 4, 4}, {2, 3, 4, -1}} {
		if _, err := New(impls.Shape{Alphabet: c[0], Length: c[1]}, int64(c[2]), c[3]); err == nil {
			t.Errorf("A, n, m, r = %v is accepted", c)
		}
	}
	if _, err := SetError(t.Context(), fixtures.Digits(), 16); !errors.Is(err, impls.ErrTooLarge) {
		t.Errorf("C(64, 16) patterns give %v, want ErrTooLarge", err)
	}
}

func TestSetError(t *testing.T) {
	const length = 7
	theorem6 := must(fixtures.Theorem6(impls.Shape{Alphabet: 3, Length: length}))
	for erased := range length + 1 {
		got := must(SetError(t.Context(), theorem6, erased))
		agree(t, fmt.Sprint("Theorem 6 with r=", erased), Float(got), exact(float64(max(0, erased-1))/length))
	}
	// Erasing the last symbol loses the two light words, and no other erasure loses any.
	weighted := must(impls.NewSet(impls.Shape{Alphabet: 3, Length: 2}, []impls.Word{{0, 0}, {0, 1}, {0, 2}}, []float64{1, 1, 5}))
	agree(t, "a weighted set", Float(must(SetError(t.Context(), weighted, 1))), exact(1.0/7))
}
