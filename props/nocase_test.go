package props

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mlam/mlam/impls"
)

func wantFailure(t *testing.T, r *recorder, want string) {
	t.Helper()
	if r.skipped || !strings.Contains(r.failure, want) {
		t.Errorf("the failure is %q and the skip %q, want a failure that says %q", r.failure, r.reason, want)
	}
}

// recordProperty is record for a law's Property under rapid.Check.
func recordProperty(t *testing.T, law Law, build impls.Builder) *recorder {
	t.Helper()
	setFlag(t, "rapid.nofailfile", "true")
	engine := &quietTB{name: t.Name()}
	rapid.Check(engine, law.Property(build))
	return &recorder{failure: engine.message}
}

func TestLawThatCannotRunFails(t *testing.T) {
	for _, run := range []func(*testing.T, Law, impls.Builder) *recorder{record, recordProperty} {
		wantFailure(t, run(t, Law{Name: "Mine"}, correct("ml")), "it has no Check")
		wantFailure(t, run(t, lawNamed(t, "ml", "WellFormed"), nil), "the builder is nil")
	}
}

func TestLawWithoutDrawsFails(t *testing.T) {
	for checks, short := range map[string]string{"4": "true", "0": "false"} {
		t.Run(checks, func(t *testing.T) {
			setFlag(t, "rapid.checks", checks)
			setFlag(t, "test.short", short)
			for _, law := range Laws("ml", longTimeout) {
				if law.Sets.Fixed == nil {
					wantFailure(t, record(t, law, correct("ml")), "RAPID_CHECKS (-rapid.checks) is "+checks)
				}
			}
			declinesFixed := only(impls.Shape{Alphabet: 7, Length: 7}, correct("ml"))
			wantFailure(t, record(t, lawNamed(t, "ml", "LargeSets", longTimeout), declinesFixed), "RAPID_CHECKS")
		})
	}
}

func TestOneDrawIsJudgedByEveryLaw(t *testing.T) {
	setFlag(t, "rapid.checks", "5")
	setFlag(t, "test.short", "true")
	for _, law := range Laws("ml", strict...) {
		if r := record(t, law, correct("ml")); r.skipped && r.reason != lacksMethod || r.failure != "" {
			t.Errorf("%s: %s%s", law.Name, r.reason, r.failure)
		}
	}
}

func TestPropertyThatJudgesNothingFails(t *testing.T) {
	declines := func(*impls.Set) (impls.Memory, error) { return nil, impls.ErrTooLarge }
	wantFailure(t, recordProperty(t, lawNamed(t, "ml", "WellFormed", longTimeout), declines), "only generated 0 valid tests")
	wantFailure(t, recordProperty(t, lawNamed(t, "ml", "ListsMatches", longTimeout), newToy("ml", "")), "only generated 0 valid tests")
}

// A sized memory claims a number of bytes.
type sized struct {
	impls.Memory
	bytes int
}

func (m sized) Bytes() int { return m.bytes }

// claiming replaces what the memories of a builder say of their size.
func claiming(build impls.Builder, bytes func(impls.Memory, *impls.Set) int) impls.Builder {
	return func(set *impls.Set) (impls.Memory, error) {
		m, err := build(set)
		if err != nil {
			return nil, err
		}
		return sized{Memory: m, bytes: bytes(m, set)}, nil
	}
}

func TestOversizedMemoryIsJudgedOrFails(t *testing.T) {
	oversized := func(fault string, wordBytes int) impls.Builder {
		return claiming(newToy("ml", fault), func(_ impls.Memory, set *impls.Set) int { return min(set.Len(), 2) * wordBytes })
	}
	law := lawNamed(t, "ml", "NoErasureNoError", longTimeout)
	if r := record(t, law, oversized("", 1<<20)); r.skipped || r.failure != "" {
		t.Errorf("a correct memory of 1 MiB a word: %s%s", r.reason, r.failure)
	}
	wantFailure(t, record(t, law, oversized("last word skipped", 1<<20)), "is broken")
	wantFailure(t, record(t, law, oversized("", 1<<29)), "too many for a quick test")
}

func TestSkipGivesTheTrueReason(t *testing.T) {
	law := lawNamed(t, "ml", "ListsMatches", longTimeout)
	fewWords := func(set *impls.Set) (impls.Memory, error) {
		if set.Len() > 4 {
			return nil, fmt.Errorf("%w: over four words", impls.ErrTooLarge)
		}
		return newToy("ml", "")(set)
	}
	for want, build := range map[string]impls.Builder{
		"lacks the method": fewWords,
		"was refused":      func(*impls.Set) (impls.Memory, error) { return nil, impls.ErrTooLarge },
	} {
		if r := record(t, law, build); !strings.Contains(r.reason, want) {
			t.Errorf("the skip is %q, want it to say %q", r.reason, want)
		}
	}
}
