package sweep

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
)

// echo recalls nothing.
type echo struct{}

func (echo) Bytes() int { return 0 }

func (echo) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	copy(dst, query)
	return impls.NoMatch, nil
}

// echoModel is no variant, so only a sweep that names it meets echo.
const echoModel = "gbnn:steps=7"

func init() {
	catalog.RegisterImpl(echoModel, "echo", func(*impls.Set) (impls.Memory, error) { return echo{}, nil })
}

func TestEveryImplementationIsReported(t *testing.T) {
	var out strings.Builder
	if err := Run(&out, Options{Seed: 1, Cells: 2, Worst: 1}); err != nil {
		t.Fatal(err)
	}
	want := ""
	for _, model := range catalog.Variants() {
		want += "^" + regexp.QuoteMeta(model) + ": 2 cells.*"
		for _, impl := range catalog.Names(model)[1:] {
			want += "^" + impl + " +[04] .*"
		}
	}
	if !regexp.MustCompile("(?ms)" + want).MatchString(out.String()) {
		t.Errorf("the report does not match %s:\n%s", want, &out)
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	for want, o := range map[string]Options{
		"echo, single, on set=":      {Model: echoModel, Impl: "echo", Cells: 2 * cellsPerSet, Worst: 1},
		`unknown model "kohonen"`:    {Model: "kohonen", Cells: 1, Worst: 1},
		`no implementation "abacus"`: {Impl: "abacus", Cells: 1, Worst: 1},
		"must be 1 or more":          {Worst: 1},
	} {
		if err := Run(io.Discard, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want an error with %q", o, err, want)
		}
	}
}

func TestGoalsAllowWhatTheyState(t *testing.T) {
	for _, c := range []struct {
		impl           string
		own, reference float64
		misses         bool
	}{
		{impl: "index", own: 59, reference: 10},
		{impl: "index", own: 61, reference: 10, misses: true},
		{impl: "index", own: 1090, reference: 1000},
		{impl: "index", own: 1110, reference: 1000, misses: true},
		{impl: "trie", own: 3990, reference: 1000},
		{impl: "trie", own: 4010, reference: 1000, misses: true},
		{impl: "bitpacked", own: 2010, reference: 12_000, misses: impls.Kernel() == "portable"},
	} {
		measured := timing{impl: catalog.Impl{Name: c.impl}, own: c.own, reference: c.reference}
		if measured.misses() != c.misses {
			t.Errorf("%+v: got %v", c, measured.misses())
		}
	}
}
