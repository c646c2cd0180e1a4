package potts

import (
	"errors"
	"slices"
	"testing"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
)

// Each p is the last below a half, by Python's decimal module at 80 digits. A float64 logarithm cannot tell it from p + 1.
func TestLogarithmsAreRoundedExactly(t *testing.T) {
	for _, c := range []struct{ p, q, want int64 }{
		{p: 500003814711817577, q: 500000000000000000, want: 0},
		{p: 666670800537957242, q: 333333333333333333, want: 45426},
		{p: 22973711519510, q: 1000000000000000000, want: -700001},
		{p: 999999998624372987, q: 527795447, want: 1400000},
	} {
		if below, above := roundedLog(c.p, c.q), roundedLog(c.p+1, c.q); below != c.want || above != c.want+1 {
			t.Errorf("%+v: got %d, and %d for p + 1", c, below, above)
		}
	}
}

func TestFieldsPast64BitsAreRefused(t *testing.T) {
	shape := impls.Shape{Alphabet: 256, Length: 8}
	if _, err := newConfig(shape, impls.MaxWords, Clustered, Options{}); !errors.Is(err, impls.ErrUnsupported) {
		t.Errorf("covariance: got %v", err)
	}
	if _, err := newConfig(shape, impls.MaxWords, Clustered, Options{Rule: BCPNN}); err != nil {
		t.Errorf("bcpnn: got %v", err)
	}
}

// Only a set of gigabytes needs wide fields under every rule, so this test forces them, with two rows to a partial sum.
func TestWideFieldsGiveTheSameAnswers(t *testing.T) {
	set, err := fixtures.Uniform(impls.Shape{Alphabet: 2, Length: 70}, 9, 1)
	if err != nil {
		t.Fatal(err)
	}
	queries, _, _ := fixtures.Queries(set, fixtures.Channel{Erased: 30, Flipped: 5}, 10, 1)
	for _, layout := range []Layout{Clustered, Sparse} {
		for rule := Willshaw; rule <= BCPNN; rule++ {
			naive, _ := NewNaive(set, layout, Options{Rule: rule})
			wide, _ := NewBitpacked(set, layout, Options{Rule: rule})
			wide.narrowActive, wide.largestEntry = 0, 1<<30-1
			for _, query := range queries {
				got, want := slices.Clone(query), slices.Clone(query)
				gotOutcome, _ := wide.Retrieve(got, got)
				wantOutcome, _ := naive.Retrieve(want, want)
				if !slices.Equal(got, want) || gotOutcome != wantOutcome {
					t.Errorf("layout %d, rule %d: got %v (%v), want %v (%v)", layout, rule, got, gotOutcome, want, wantOutcome)
				}
			}
		}
	}
}
