package props

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
)

func TestOtherTiesPass(t *testing.T) {
	for _, tests := range testsOfModels {
		for model, build := range tests.otherTies {
			t.Run(model, func(t *testing.T) {
				t.Parallel()
				Check(t, model, build, longTimeout)
			})
		}
	}
}

// only declines all shapes but one.
func only(shape impls.Shape, build impls.Builder) impls.Builder {
	return func(set *impls.Set) (impls.Memory, error) {
		if set.Shape() != shape {
			return nil, fmt.Errorf("%w: only %v", impls.ErrUnsupported, shape)
		}
		return build(set)
	}
}

func TestMemoryOfOneShape(t *testing.T) {
	for model, shape := range map[string]impls.Shape{"ml": {Alphabet: 256, Length: 8}, "hopfield": {Alphabet: 2, Length: 100}} {
		t.Run(model, func(t *testing.T) {
			Check(t, model, only(shape, correct(model)), longTimeout)
			faulty := only(shape, newToy(model, "erasure read as symbol 0"))
			if record(t, lawNamed(t, model, "SameAsNaive", strict...), faulty).failure == "" {
				t.Error("a faulty memory of that shape passes")
			}
			if !record(t, lawNamed(t, model, "NeverBeatsML", longTimeout), faulty).skipped {
				t.Error("a law that met no set was not skipped")
			}
		})
	}
}

func TestBadBuilders(t *testing.T) {
	for want, build := range map[string]impls.Builder{
		"refused, the last with: unsupported": func(*impls.Set) (impls.Memory, error) { return nil, impls.ErrUnsupported },
		"refused, the last with: too large":   func(*impls.Set) (impls.Memory, error) { return nil, impls.ErrTooLarge },
		"the builder failed: no disk":         func(*impls.Set) (impls.Memory, error) { return nil, errors.New("no disk") },
		"neither a memory nor an error":       func(*impls.Set) (impls.Memory, error) { return nil, nil },
		"panic: out of cheese":                func(*impls.Set) (impls.Memory, error) { panic("out of cheese") },
		"ended its goroutine":                 func(*impls.Set) (impls.Memory, error) { runtime.Goexit(); return nil, nil },
	} {
		if got := record(t, lawNamed(t, AnyModel, "Builds", longTimeout), build).failure; !strings.Contains(got, want) {
			t.Errorf("the report is %q, want it to say %q", got, want)
		}
	}
}

func TestUnknownModelFails(t *testing.T) {
	offers := map[string][]string{"lm": append(catalog.Models(), "AnyModel"), "": catalog.Models(), "gbnn:gama=2": {"gamma"}}
	for model, valid := range offers {
		laws := Laws(model)
		if len(laws) != 1 {
			t.Fatalf("%q has %d laws, want one that fails", model, len(laws))
		}
		report := record(t, laws[0], correct("ml")).failure
		for _, name := range valid {
			if !strings.Contains(report, name) {
				t.Errorf("the report on %q is %q, want it to name %s", model, report, name)
			}
		}
	}
}

func TestExactTiesAddsThreeLaws(t *testing.T) {
	var added []string
	for _, law := range Laws("ml", ExactTies()) {
		if !slices.ContainsFunc(Laws("ml"), func(other Law) bool { return other.Name == law.Name }) {
			added = append(added, law.Name)
		}
	}
	if want := []string{"InputOrder", "TiesByRank", "SameAsNaive"}; !slices.Equal(added, want) {
		t.Errorf("ExactTies adds %v, want %v", added, want)
	}
}

func TestReportIsShrunkAndReplays(t *testing.T) {
	b := bug{model: "ml", fault: "weights ignored"}
	report := inChild(t, b, "HeaviestWins", "RAPID_SEED=12345", "RAPID_SHRINKTIME=30s")
	form := regexp.MustCompile(`HeaviestWins is broken: No word .* answer\.\s+set: +A=\d+ n=\d+ m=(\d+)\s+(\[[\d ]+\] weighs \S+\s+)+` +
		`query: +\[[\d? ]+\]\s+fault: +got .*\s+` +
		`replay: RAPID_SEED=(\d+) go test -count=1 -run '\^TestChild\$/\^HeaviestWins\$' github.com/\S+/props\s`)
	match := form.FindStringSubmatch(report)
	if match == nil || len(match[1]) > 1 {
		t.Fatalf("want the law, a set of under ten words, the query and the command, got\n%s", report)
	}

	// The seed draws a failing case first.
	setFlag(t, "rapid.seed", match[3])
	setFlag(t, "rapid.checks", "1")
	setFlag(t, "test.short", "false")
	if record(t, lawNamed(t, "ml", "HeaviestWins", longTimeout), b.builder()).failure == "" {
		t.Errorf("RAPID_SEED=%s does not replay the failure", match[3])
	}
}

func TestHangEndsTheCheck(t *testing.T) {
	report := inChild(t, bug{model: "ml", fault: "endless search after no match"}, "")
	if strings.Count(report, "is broken") != 1 || !strings.Contains(report, "--- SKIP: TestChild/LargeSets") {
		t.Errorf("want one broken law and the rest skipped, got\n%s", report)
	}
}
