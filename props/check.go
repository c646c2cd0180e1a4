// Package props is a conformance kit for associative memories. [Check] runs the
// laws of a model on any implementation of it:
//
//	func TestMine(t *testing.T) { props.Check(t, "ml", build) }
//
// It never fails a correct memory. One that breaks a tie its own way passes,
// and one that declines a set with impls.ErrUnsupported or impls.ErrTooLarge is
// tested on the rest. [Register] adds a law of your own.
//
// Cases are drawn and shrunk by pgregory.net/rapid, so RAPID_SEED and
// RAPID_CHECKS set their seed and their number.
//
// The files shared_*.go have the laws that several models share, and laws_MODEL.go those of one.
package props

import (
	"cmp"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/mlam/mlam/impls"
)

// Check runs each law of a model, such as "ml" or "gbnn:rule=clique", as a
// subtest on the memories that build returns.
func Check(t *testing.T, model string, build impls.Builder, options ...Option) {
	t.Helper()
	impl := newImplementation(build)
	for _, law := range Laws(model, options...) {
		t.Run(law.Name, func(t *testing.T) {
			t.Helper()
			law.run(t, impl)
		})
	}
}

// Run fails t if the memories that build returns break the law. It skips t if
// they decline every set that the law speaks of, or if its Check skips every case.
// A law that judges no case for any other reason fails t.
func (l Law) Run(t rapid.TB, build impls.Builder) {
	t.Helper()
	l.run(t, newImplementation(build))
}

func (l Law) run(t rapid.TB, impl *implementation) {
	t.Helper()
	v, err := l.judge(t.Name(), impl)
	switch {
	case err != nil:
		t.Fatal(err)
	case v.Failure != "":
		t.Fatalf("%s\nreplay: %s", v.Failure, replayCommand(t.Name(), v.seed))
	case v.Skipped != "":
		t.Skip(v.Skipped)
	default:
		t.Logf("held in %d cases", v.Cases)
	}
}

// Property returns the law on one drawn case, for [rapid.MakeFuzz]. A case that
// is not judged is skipped, so [rapid.Check] fails if too few are.
func (l Law) Property(build impls.Builder) func(*rapid.T) {
	s, err := newSearch(l, newImplementation(build))
	return func(t *rapid.T) {
		if err != nil {
			t.Fatal(err)
		}
		r := s.try(l.Sets.draw(t, s.model))
		if r.broken != nil {
			t.Fatal(l.formatFailure(r.broken))
		}
		if !r.judged {
			t.Skip(cmp.Or(r.refusal, r.unjudged))
		}
	}
}

const defaultTimeout = 20 * time.Second

type settings struct {
	exactTies   bool
	isReference bool
	isProgram   bool
	timeout     time.Duration // 0 is defaultTimeout
}

// An Option changes how the laws judge a memory.
type Option func(*settings)

// ExactTies also demands the catalog's choice among equally good answers: the
// tie rule, the same answers for any input order, and the same as naive.
func ExactTies() Option { return func(s *settings) { s.exactTies = true } }

// IsReference says that the memory is the model's naive implementation. The laws
// that would only compare it with itself are then skipped.
func IsReference() Option { return func(s *settings) { s.isReference = true } }

// IsProgram says that the memory is a program in another language, from package external.
// The laws of Go's calling conventions are then skipped.
func IsProgram() Option { return func(s *settings) { s.isProgram = true } }

// Timeout sets how long one case, a build and its queries, may take before it
// counts as a hang. The default is 20 seconds; most cases need a millisecond.
func Timeout(limit time.Duration) Option { return func(s *settings) { s.timeout = limit } }
