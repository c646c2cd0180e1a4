package props

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/describe"
)

// A Law is one thing that every memory of a model does. It needs a Name and a Check.
type Law struct {
	Name     string // the name of its subtest
	Sentence string // what it says
	Source   string // where in the paper, or elsewhere, it comes from

	// Model is the model that it binds, or empty for all. In a law that is run it may have options.
	Model     string
	When      Condition // what else a model must meet to be bound
	ExactTies bool      // it binds only under the option of that name
	GoOnly    bool      // it is about Go's calling conventions, so it is skipped under IsProgram

	Sets    Sets        // the sets that it speaks of; the zero value is any set
	AnySize bool        // it holds on any set and is quick on a large one, so Boundaries and LargeSets apply it too
	Check   func(*Case) // judges one case

	last     bool // it runs after the model's own laws
	settings settings
	invalid  error // why the model's name was not understood
}

// A Condition is a test of a model's options or traits. The zero value always holds.
type Condition struct {
	Label string // the test in words
	Holds func(catalog.Model) bool
}

func (c Condition) holds(m catalog.Model) bool { return c.Holds == nil || c.Holds(m) }

// When returns the Condition that a model is the one described, with options that pass a test.
func When[O any](d describe.Model[O], label string, test func(O) bool) Condition {
	return Condition{Label: label, Holds: func(m catalog.Model) bool {
		options, ok := catalog.OptionsOf(d, m)
		return ok && test(options)
	}}
}

// For returns a law that several models share as the law of one, to be registered.
func (l Law) For(model string, when Condition) Law {
	l.Model, l.When = model, when
	return l
}

var registry struct {
	sync.Mutex
	laws []Law
}

// Register adds laws to those that [Laws] and [Check] know. Call it from an init function,
// after catalog.Register. A model's own law takes the place of a law of all models that has
// its name. Register panics, naming the cause, if a law is incomplete or its name is taken.
func Register(laws ...Law) {
	registry.Lock()
	defer registry.Unlock()
	for _, law := range laws {
		if err := law.checkRegistration(registry.laws); err != nil {
			panic(fmt.Sprintf("props.Register: law %q: %v", law.Name, err))
		}
		registry.laws = append(registry.laws, law)
	}
}

func (l Law) checkRegistration(others []Law) error {
	switch {
	case l.Name == "" || l.Sentence == "" || l.Check == nil:
		return errors.New("it needs Name, Sentence and Check")
	case l.Model != "" && !slices.Contains(catalog.Models(), l.Model):
		return fmt.Errorf("its Model is %q, want one of %v: register the model first, and test options with When", l.Model, catalog.Models())
	case hasLaw(others, l.Model, l.Name):
		return errors.New("the name is taken")
	}
	return nil
}

func hasLaw(laws []Law, model, name string) bool {
	return slices.ContainsFunc(laws, func(l Law) bool { return l.Model == model && l.Name == name })
}

// registered returns every law, in the order in which they run.
func registered() []Law {
	registry.Lock()
	defer registry.Unlock()
	var first, own, last []Law
	for _, law := range registry.laws {
		switch {
		case law.last:
			last = append(last, law)
		case law.Model != "":
			own = append(own, law)
		default:
			first = append(first, law)
		}
	}
	return slices.Concat(first, own, last)
}

// Laws returns the laws of a model. For a name that is not a model it returns
// one law, which fails with the valid names, so a misspelling never passes.
func Laws(model string, options ...Option) []Law {
	var chosen settings
	for _, option := range options {
		option(&chosen)
	}
	m, err := parseModel(model, chosen)
	if err != nil {
		return []Law{{Name: "KnownModel", Sentence: "The model is one that the catalog has.", invalid: err}}
	}
	return m.laws()
}

func (m model) laws() (laws []Law) {
	all := registered()
	for _, law := range all {
		inScope := law.Model == m.Name || law.Model == "" && !hasLaw(all, m.Name, law.Name)
		if inScope && law.When.holds(m.Model) && (m.exactTies || !law.ExactTies) {
			law.Model, law.settings = m.String(), m.settings
			laws = append(laws, law)
		}
	}
	return laws
}

// model returns the model on which the law runs, or why it can run on none.
func (l Law) model() (model, error) {
	if l.invalid != nil {
		return model{}, l.invalid
	}
	if l.Check == nil {
		return model{}, fmt.Errorf("law %q ran no case: it has no Check", l.Name)
	}
	l.settings.exactTies = l.settings.exactTies || l.ExactTies
	m, err := parseModel(cmp.Or(l.Model, AnyModel), l.settings)
	if err == nil && !l.When.holds(m.Model) {
		err = fmt.Errorf("%s ran no case: it binds %s, and its Model is %s", l.Name, l.When.Label, m)
	}
	return m, err
}
