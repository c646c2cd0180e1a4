package eval

import (
	"math"
	"math/bits"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/reports/eval/record"
)

// The file is as the first release printed it.
func TestRowsOfTheFirstReleaseOpenAndAreMeasuredAgain(t *testing.T) {
	data, err := os.ReadFile("testdata/release.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	saved, err := Read(strings.NewReader(string(data)))
	if err != nil || len(saved) != 4 || !strings.Contains(saved.CSV(), "0.1756") || !strings.Contains(saved.Text(), "gbnn") {
		t.Fatalf("got %v and\n%s", err, saved.Text())
	}
	if len(saved.Figures()) == 0 {
		t.Error("the saved rows have no figure")
	}
	added := cmpopts.IgnoreFields(Result{}, "Bytes", "ErrorMethod", "Batched", "Breakdown")
	for _, want := range saved {
		sweep := Sweep{Shape: shape(want.Alphabet, want.Length), Counts: []int{want.Count}, Trials: want.Trials}
		if want.Set != Uniform {
			sweep = Sweep{Set: english(t), SetName: want.Set, Trials: want.Trials}
		}
		sweep.Channels, sweep.Contenders = channels(want.Channel), []Contender{{Model: want.Model, Impl: want.Impl}}
		diff := cmp.Diff(Rows{want}, run(t, sweep), timingsAside, added, cmpopts.IgnoreFields(Row{}, "Skipped"), cmpopts.EquateApprox(1e-12, 0))
		if diff != "" {
			t.Error(diff)
		}
	}
}

func TestWrongAnswersAreToldApart(t *testing.T) {
	const erased = impls.Erased
	set, err := impls.NewSet(shape(2, 4), []impls.Word{{0, 0, 0, 1}, {0, 1, 1, 1}}, []float64{3, 1})
	if err != nil {
		t.Fatal(err)
	}
	for want, answer := range map[record.Breakdown]impls.Word{
		{OtherWord: 0.25, Overlap: 0.75}: {0, 0, 0, 1},
		{Inverted: 1, Overlap: -0.75}:    {1, 1, 1, 0},
		{Spurious: 1, Overlap: 0.5}:      {0, 0, 1, 1},
		{NoAnswer: 1, Overlap: 0.5}:      {0, erased, erased, 1},
	} {
		r := run(t, Sweep{Set: set, Channels: erase(1), Contenders: guest(func(dst, _ impls.Word) { copy(dst, answer) })})[0]
		if *r.Breakdown != want || r.Error != want.OtherWord+want.Inverted+want.Spurious+want.NoAnswer {
			t.Errorf("always answering %v gives %+v, want %+v", answer, r.Breakdown, want)
		}
	}
}

// cliqueChance returns the chance that m random words of 4 symbols give a GBNN all six edges of another
// word. It is found by inclusion and exclusion over the sets of edges that no word gives.
func cliqueChance(alphabet, m float64) (chance float64) {
	edges := []uint{0b0011, 0b0101, 0b0110, 0b1001, 0b1010, 0b1100}
	for absent := range uint(1 << len(edges)) {
		givesNone := 0.0
		for agreeing := range uint(0b1111) { // the positions at which a different word agrees
			gives := false
			for i, edge := range edges {
				gives = gives || absent>>i&1 == 1 && agreeing&edge == edge
			}
			if !gives {
				givesNone += math.Pow(alphabet-1, float64(4-bits.OnesCount(agreeing))) / (math.Pow(alphabet, 4) - 1)
			}
		}
		chance += math.Pow(-1, float64(bits.OnesCount(absent))) * math.Pow(givesNone, m)
	}
	return chance
}

func TestUnseenWordsMeasureFalseAcceptances(t *testing.T) {
	rows := run(t, Sweep{Shape: shape(32, 4), Counts: []int{1000}, Channels: channels("unseen"), Contenders: Models("ml", "nearest", "gbnn")})
	for i, want := range []float64{0, 1, cliqueChance(32, 1000)} {
		if r := rows[i]; math.Abs(r.Error-want) > 0.01 || r.MLError != nil || r.NoAnswer > 0 {
			t.Errorf("%s has %+v, %+v, want %v", r.Model, r.Result, r.Breakdown, want)
		}
	}
}

func TestEachKindOfSetHasItsOwnEntropyOrNone(t *testing.T) {
	for kind, want := range map[string]float64{
		"uniform":        2*64 - 1,
		"sparse:2":       math.Log2(2016 * 2015 / 2),
		"biased:0.25":    2*64*(2-0.75*math.Log2(3)) - 1,
		"biased:0.01":    0, // many words would be drawn twice
		"correlated:0.3": 0,
	} {
		sweep := Sweep{Shape: shape(2, 64), Kind: fixtures.MustParseSetKind(kind), Counts: []int{2}, Channels: erase(8), Trials: 10}
		sweep.Contenders = Models("ml")
		r := run(t, sweep)[0]
		if math.Abs(r.EntropyBits-want) > 1e-6 || r.ModelBits != r.EntropyBits || r.Set != kind || (r.MLMethod == Equation) != (kind == Uniform) {
			t.Errorf("got %+v, want an entropy of %v", r, want)
		}
	}
}

func TestSubsetsAreDrawnAfresh(t *testing.T) {
	set := english(t)
	rows := run(t, Sweep{Set: set, Counts: []int{100, set.Len()}, Channels: erase(1), Contenders: Models("ml"), Sets: 50, Trials: 1000})
	if r := rows[0]; r.Sets != 50 || r.SubsetOf != set.Len() || r.Exact || !r.EntropyIsBound || r.Error == 0 || r.Error > 0.1 {
		t.Errorf("100 words give %+v, %+v", r, r.Result)
	}
	if r := rows[1]; r.Sets != 1 || r.SubsetOf != 0 || !r.Exact {
		t.Errorf("all words give %+v, %+v", r, r.Result)
	}
}

func TestNoErrorInTheUsualTrialsCertifiesOnePercent(t *testing.T) {
	for _, r := range run(t, Sweep{Shape: shape(2, 200), Counts: []int{1, 2, 3}, Channels: erase(0), Contenders: Models("ml")}) {
		if r.Error != 0 || r.High > 0.01 {
			t.Errorf("%d words in %d sets give %+v", r.Count, r.Sets, r.Result)
		}
	}
}

func TestTheQuickestImplementationThatFitsIsChosen(t *testing.T) {
	sweep := Sweep{Set: english(t), Channels: erase(2), Contenders: Models("ml")}
	roomy := run(t, sweep)[0]
	sweep.Options = []impls.Option{impls.Budget(int64(roomy.Bytes / 2))}
	tight := run(t, sweep)[0]
	if tight.Result == nil || tight.Impl == roomy.Impl || tight.Error != roomy.Error || tight.Label() != "ml" || !roomy.ImplChosen {
		t.Errorf("got %+v with room, and %+v without", roomy, tight)
	}
}
