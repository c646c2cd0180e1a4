package hopfield_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/hopfield"
)

// A ferromagnet is a network with one pattern: each spin turns to follow the majority.
func Example_ferromagnet() {
	set, _ := impls.NewSet(impls.Shape{Alphabet: 2, Length: 9}, []impls.Word{{1, 1, 1, 1, 1, 1, 1, 1, 1}}, nil)
	magnet, _ := hopfield.NewBitpacked(set, hopfield.Options{})

	steps, outcome, _ := magnet.Trace(impls.Word{1, 0, 1, 1, 0, 1, 1, 0, 1})
	for _, step := range steps {
		fmt.Printf("%v overlap %.2f energy %v\n", step.Word, hopfield.Overlaps(set, step.State)[0], step.Energy)
	}
	fmt.Println(outcome)
	// Output:
	// [1 0 1 1 0 1 1 0 1] overlap 0.33 energy 0
	// [1 1 1 1 1 1 1 1 1] overlap 1.00 energy -36
	// [1 1 1 1 1 1 1 1 1] overlap 1.00 energy -36
	// found
}

type constructor func(*impls.Set, hopfield.Options, ...impls.Option) (*hopfield.Network, error)

func must[T any](t *testing.T) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func parseBits(text string) (word impls.Word) {
	for _, r := range text {
		word = append(word, map[rune]impls.Symbol{'1': 1, '?': impls.Erased}[r])
	}
	return word
}

// readRows returns the rows of a table in testdata, which start after its source and its header.
func readRows(t *testing.T, name string, want int) []string {
	t.Helper()
	text := must[[]byte](t)(os.ReadFile("testdata/" + name))
	rows := strings.Split(strings.TrimSpace(string(text)), "\n")[2:]
	if len(rows) != want {
		t.Fatalf("read %d rows of %s, want %d", len(rows), name, want)
	}
	return rows
}

func TestRunsOfTheLecturersLibrary(t *testing.T) {
	rows := readRows(t, "hopfield-runs.tsv", 36)
	outcomes := map[string]impls.Outcome{"fixed": impls.Found, "cycle": impls.Cycle}
	for _, row := range rows {
		cells := strings.Fields(row)
		var words []impls.Word
		for text := range strings.SplitSeq(cells[0], ",") {
			words = append(words, parseBits(text))
		}
		set := must[*impls.Set](t)(impls.NewSet(impls.Shape{Alphabet: 2, Length: len(cells[1])}, words, nil))
		for _, build := range []constructor{hopfield.NewNaive, hopfield.NewBitpacked, hopfield.NewParallel} {
			steps, outcome, err := must[*hopfield.Network](t)(build(set, hopfield.Options{})).Trace(parseBits(cells[1]))
			if err != nil {
				t.Fatal(err)
			}
			first, last := steps[1].Word, steps[len(steps)-1].Word
			rightEnd := outcome != impls.Found || slices.Equal(last, parseBits(cells[4]))
			if !slices.Equal(first, parseBits(cells[2])) || outcome != outcomes[cells[3]] || !rightEnd {
				t.Errorf("%s: got %v, and in the end %v (%v)", row, first, last, outcome)
			}
		}
	}
}

func uniform(t *testing.T, neurons, count int) *impls.Set {
	t.Helper()
	return must[*impls.Set](t)(fixtures.Uniform(impls.Shape{Alphabet: 2, Length: neurons}, count, 1))
}

func weights(t *testing.T, set *impls.Set, o hopfield.Options) *mat.SymDense {
	t.Helper()
	return must[*mat.SymDense](t)(must[*hopfield.Network](t)(hopfield.NewBitpacked(set, o)).Weights())
}

func TestStorkeyEqualsItsDefinition(t *testing.T) {
	set := uniform(t, 20, 12)
	shuffled := hopfield.Options{Rule: hopfield.Storkey, Self: true, Seed: 3}
	wantStorkey(t, set, shuffled, hopfield.LearningOrder(set, shuffled))
	wantStorkey(t, set, hopfield.Options{Rule: hopfield.Storkey, Self: true, RankOrder: true}, []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})
}

func wantStorkey(t *testing.T, set *impls.Set, o hopfield.Options, order []int) {
	t.Helper()
	n := set.Shape().Length
	want := mat.NewDense(n, n, nil)
	for _, rank := range order {
		xi, old := hopfield.Encode(set.Shape(), set.Word(rank)), mat.DenseCopyOf(want)
		h := func(i, j int) (sum float64) {
			for k, value := range xi {
				if k != i && k != j {
					sum += old.At(i, k) * float64(value) / float64(n)
				}
			}
			return sum
		}
		want.Apply(func(i, j int, w float64) float64 {
			return w + float64(xi[i]*xi[j]) - float64(xi[i])*h(j, i) - h(i, j)*float64(xi[j])
		}, old)
	}
	if got := weights(t, set, o); !mat.EqualApprox(got, want, 1e-12) {
		t.Errorf("got\n%.2f\nwant\n%.2f", mat.Formatted(got), mat.Formatted(want))
	}
}

func TestStorkeyStaysFiniteFarPastCapacity(t *testing.T) {
	for _, set := range []*impls.Set{must[*impls.Set](t)(fixtures.English(8)), uniform(t, 16, 40_000)} {
		if norm := mat.Norm(weights(t, set, hopfield.Options{Rule: hopfield.Storkey}), 1); !(norm > 0) || math.IsInf(norm, 0) {
			t.Errorf("%v: the weights have norm %v", set.Shape(), norm)
		}
	}
}

// With constant neurons, errors of rounding outgrow the weights, so the two forms must round alike.
func TestBothFormsOfStorkeyLearnTheSameFarPastCapacity(t *testing.T) {
	varying := uniform(t, 14, 12_000)
	words := impls.NewWords(varying.Len(), 19)
	for rank, word := range words {
		copy(word, varying.Word(rank))
	}
	set := must[*impls.Set](t)(impls.NewSet(impls.Shape{Alphabet: 2, Length: 19}, words, nil))
	o := hopfield.Options{Rule: hopfield.Storkey, Self: true}
	want := must[*mat.SymDense](t)(must[*hopfield.Network](t)(hopfield.NewNaive(set, o)).Weights())
	if got := weights(t, set, o); !mat.Equal(got, want) {
		t.Errorf("got\n%.2g\nwant\n%.2g", mat.Formatted(got), mat.Formatted(want))
	}
}

func TestProjectionOfDependentPatternsIsAProjection(t *testing.T) {
	words := []impls.Word{parseBits("111100"), parseBits("000011"), parseBits("110011"), parseBits("001100"), parseBits("101010")}
	set := must[*impls.Set](t)(impls.NewSet(impls.Shape{Alphabet: 2, Length: 6}, words, nil))
	var p, square mat.Dense
	p.Scale(1.0/6, weights(t, set, hopfield.Options{Rule: hopfield.Projection, Self: true}))
	square.Mul(&p, &p)
	if rank := p.Trace(); math.Abs(rank-3) > 1e-12 || !mat.EqualApprox(&square, &p, 1e-12) {
		t.Errorf("got rank %v and\n%.3f", rank, mat.Formatted(&p))
	}
}
