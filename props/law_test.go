package props

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/impls/ml"
)

// binaryModel is registered as an outsider's would be. It has only a reference, and no law of its own.
var binaryModel = describe.Model[describe.NoOptions]{
	Name:   "binary-list",
	Impls:  ml.Model.Impls[:1],
	Bits:   ml.Model.Bits,
	Traits: func(describe.NoOptions) describe.Traits { return describe.Traits{KeepsWords: true, Binary: true} },
}

func init() { catalog.Register(binaryModel) }

func TestLawOfOnesOwnIsShrunk(t *testing.T) {
	law := Law{Name: "FewWords", Sentence: "A set has under three words.", Check: func(c *Case) {
		if len(c.Words) >= 3 {
			c.Failf("it has %d", len(c.Words))
		}
	}}
	r := record(t, law, correct("ml"))
	for _, want := range []string{"FewWords is broken: A set has under three words.", "m=3\n", "fault:  it has 3", "replay: RAPID_SEED="} {
		wantFailure(t, r, want)
	}
}

func TestLawOnAnotherModelFails(t *testing.T) {
	readsOptions := Law{Name: "Mine", Model: "nearest", Check: func(c *Case) { Options(c, ml.Model) }}
	wantFailure(t, record(t, readsOptions, correct("nearest")), "it reads the options of ml, and its Model is nearest")
	wantFailure(t, record(t, foundIsStored, correct("ml")), "it binds the trait `KeepsWords`, and its Model is any")
}

func TestRegisterNamesTheCause(t *testing.T) {
	for want, law := range map[string]Law{
		"needs Name, Sentence and Check": {Name: "Mine"},
		"register the model first":       wellFormed.For("lm", Condition{}),
		"the name is taken":              wellFormed,
	} {
		t.Run(want, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("the panic is %q", got)
				}
			}()
			Register(law)
		})
	}
}

func TestBinaryModelGetsEveryCase(t *testing.T) {
	setFlag(t, "rapid.checks", "100")
	setFlag(t, "test.short", "false")
	cases, longest := 0, 0
	law := Law{Name: "Counts", Model: binaryModel.Name, Check: func(c *Case) {
		cases++
		longest = max(longest, c.Shape.Length)
	}}
	law.Run(t, func(set *impls.Set) (impls.Memory, error) {
		if set.Shape().Alphabet != 2 {
			return nil, fmt.Errorf("a set of shape %v", set.Shape())
		}
		return ml.NewNaive(set)
	})
	if cases != 100 || longest < 64 {
		t.Errorf("it met %d cases, of up to %d bits", cases, longest)
	}
}

func TestReferenceIsNotComparedWithItself(t *testing.T) {
	r := record(t, lawNamed(t, binaryModel.Name, "SameAsNaive", strictFor(catalog.Reference)...), correct(binaryModel.Name))
	if !strings.Contains(r.reason, "the memory is the reference") {
		t.Errorf("the failure is %q and the skip %q, want a skip", r.failure, r.reason)
	}
}
