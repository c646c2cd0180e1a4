// Package props is a conformance kit for associative memories. [Check] runs the
// laws of a model on any implementation of it:
//
//	func TestMine(t *testing.T) { props.Check(t, "ml", build) }
//
// It never accuses a correct memory. One that breaks a tie its own way passes,
// and one that declines a set with impls.ErrUnsupported or impls.ErrTooLarge is
// tested on the rest.
//
// Cases are drawn and shrunk by pgregory.net/rapid, so RAPID_SEED and
// RAPID_CHECKS set their seed and their number.
package props

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/gbnn"
	"github.com/mlam/mlam/impls/hopfield"
)

// AnyModel stands for a model that the catalog does not have. Its laws are
// those that hold for every memory.
const AnyModel = "any"

const defaultTimeout = 20 * time.Second

// A model is what the laws know of the memory under test.
type model struct {
	catalog.Model
	Hopfield  hopfield.Options
	GBNN      gbnn.Options
	exactTies bool
	timeout   time.Duration
}

// An Option changes how the laws judge a memory.
type Option func(*model)

// ExactTies also demands the catalog's choice among equally good answers: the
// tie rule, the same answers for any input order, and the same as naive.
func ExactTies() Option { return func(m *model) { m.exactTies = true } }

// Timeout sets how long one case, a build and its queries, may take before it
// counts as a hang. The default is 20 seconds; most cases need a millisecond.
func Timeout(limit time.Duration) Option { return func(m *model) { m.timeout = limit } }

func parseModel(name string, options []Option) (model, error) {
	m := model{Model: catalog.Model{Name: AnyModel}, timeout: defaultTimeout}
	for _, option := range options {
		option(&m)
	}
	if name == AnyModel {
		return m, nil
	}
	var err error
	if m.Model, err = catalog.Parse(name); err != nil {
		return m, fmt.Errorf("%w (props.AnyModel stands for a new model)", err)
	}
	m.Hopfield, _ = catalog.OptionsOf(hopfield.Model, m.Model)
	m.GBNN, _ = catalog.OptionsOf(gbnn.Model, m.Model)
	return m, nil
}

// Check runs each law of a model, such as "ml" or "gbnn:rule=clique", as a
// subtest on the memories that build returns.
func Check(t *testing.T, model string, build impls.Builder, options ...Option) {
	t.Helper()
	memories := newSubject(build)
	for _, law := range Laws(model, options...) {
		t.Run(law.Name, func(t *testing.T) {
			t.Helper()
			if memories.hung {
				t.Skip("not run: the memory still hangs in an earlier law")
			}
			law.run(t, memories)
		})
	}
}

// A Law is one thing that every memory of a model does. Only [Laws] makes one that can run.
type Law struct {
	Name     string // the name of its subtest
	Sentence string // what it says

	model   model
	sets    family
	check   func(*trial)
	invalid error // why the model's name was not understood
}

// Laws returns the laws of a model. For a name that is not a model it returns
// one law, which fails with the valid names, so a misspelling never passes.
func Laws(model string, options ...Option) []Law {
	m, err := parseModel(model, options)
	if err != nil {
		return []Law{{Name: "KnownModel", Sentence: "The model is one that the catalog has.", invalid: err}}
	}
	var laws []Law
	for _, s := range statutes() {
		if s.scope.binds(m) {
			laws = append(laws, Law{Name: s.name, Sentence: s.sentence, model: m, sets: s.sets, check: s.check})
		}
	}
	return laws
}

// Run fails t if the memories that build returns break the law. It skips t if
// they decline every set that the law speaks of, or lack the method it is about.
// A law that judges no case for any other reason fails t.
func (l Law) Run(t rapid.TB, build impls.Builder) {
	t.Helper()
	l.run(t, newSubject(build))
}

// Property returns the law on one drawn case, for [rapid.MakeFuzz]. A case that
// is not judged is skipped, so [rapid.Check] fails if too few are.
func (l Law) Property(build impls.Builder) func(*rapid.T) {
	memories := newSubject(build)
	return func(t *rapid.T) {
		if err := l.validate(build); err != nil {
			t.Fatal(err)
		}
		v := l.try(memories, l.sets.draw(t, l.model))
		if v.broken != nil {
			t.Fatal(l.accuse(v.broken))
		}
		if !v.judged {
			t.Skip(cmp.Or(v.refusal, v.unjudged))
		}
	}
}

// validate returns why the law can run no case on the builder, or nil.
func (l Law) validate(build impls.Builder) error {
	switch {
	case l.invalid != nil:
		return l.invalid
	case l.check == nil:
		return fmt.Errorf("law %q ran no case: it has nothing to check, as only props.Laws makes a Law", l.Name)
	case build == nil:
		return fmt.Errorf("%s ran no case: the builder is nil", l.Name)
	}
	return nil
}
