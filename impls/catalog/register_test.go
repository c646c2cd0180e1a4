package catalog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/impls/gbnn"
)

// Registrations that succeed last for the whole process, so the example of README.md tests those, in one of its own.

func panicOf(call func()) (message string) {
	defer func() { message = fmt.Sprint(recover()) }()
	call()
	return ""
}

func TestAnIncompleteDescriptionIsRefusedWithTheCause(t *testing.T) {
	type model = describe.Model[gbnn.Options]
	before := catalog.Variants()
	for want, spoil := range map[string]func(*model){
		`"gbnn" is taken`:              func(m *model) { m.Name = "gbnn" },
		"lower-case words":             func(m *model) { m.Name = "a/b" },
		"needs Bits and Traits":        func(m *model) { m.Bits = nil },
		`must be "naive"`:              func(m *model) { m.Impls = m.Impls[1:] },
		`"naive" is taken`:             func(m *model) { m.Impls[1].Name = catalog.Reference },
		"bitpacked needs Build and Co": func(m *model) { m.Impls[1].Cost = nil },
		`variant "rule=none"`:          func(m *model) { m.Variants = []string{"rule=none"} },
	} {
		m := gbnn.Model
		m.Name, m.Impls = "twin", slices.Clone(m.Impls)
		spoil(&m)
		if got := panicOf(func() { catalog.Register(m) }); !strings.Contains(got, want) {
			t.Errorf("got %q, want a panic with %q", got, want)
		}
	}
	if after := catalog.Variants(); !slices.Equal(after, before) {
		t.Errorf("the catalog went from %v to %v", before, after)
	}
}

func TestABadImplementationIsRefusedWithTheCause(t *testing.T) {
	build := func(*impls.Set) (impls.Memory, error) { return nil, impls.ErrUnsupported }
	for want, register := range map[string]func(){
		`unknown model "lm"`: func() { catalog.RegisterImpl("lm", "mine", build) },
		`"trie" is taken`:    func() { catalog.RegisterImpl("ml", "trie", build) },
		"lower-case words":   func() { catalog.RegisterImpl("ml", "avx-512", build) },
		"builder is nil":     func() { catalog.RegisterImpl("ml", "mine", nil) },
	} {
		if got := panicOf(register); !strings.Contains(got, want) {
			t.Errorf("got %q, want a panic with %q", got, want)
		}
	}
}
