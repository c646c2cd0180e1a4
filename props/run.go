package props

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"regexp"
	"time"

	"pgregory.net/rapid"
)

// shrinkTime bounds the search for a smaller failing case. One fault often
// breaks ten laws, and rapid alone would spend 30 seconds on each.
func shrinkTime() time.Duration {
	return min(time.Second, flag.Lookup("rapid.shrinktime").Value.(flag.Getter).Get().(time.Duration))
}

// A search looks for a case that breaks a law, and then for a smaller one.
type search struct {
	law   Law
	model model
	impl  *implementation

	drawn     int
	judged    int
	refusal   error             // why the last declined set was declined
	skip      string            // the last reason that the law gave to Skip
	unjudged  error             // why the last case that ended in any other way was not judged
	oversized *oversizedError   // the least of the cases passed over for their size
	known     map[Spec]*failure // failures are remembered, as a race may not recur
	smallest  *failure
	deadline  time.Time // of shrinking
}

func newSearch(l Law, impl *implementation) (*search, error) {
	m, err := l.model()
	if err == nil && impl.build == nil {
		err = fmt.Errorf("%s ran no case: the builder is nil", l.Name)
	}
	return &search{law: l, model: m, impl: impl, known: map[Spec]*failure{}}, err
}

// judge runs a law. The name is that under which rapid keeps a failing case.
func (l Law) judge(name string, impl *implementation) (Verdict, error) {
	s, err := newSearch(l, impl)
	switch {
	case err != nil:
		return Verdict{}, err
	case l.GoOnly && s.model.isProgram:
		return Verdict{Skipped: "it is about Go's calling conventions"}, nil
	case impl.hung:
		return Verdict{Skipped: "not run: the memory still hangs in an earlier law"}, nil
	}
	var seed string
	if !l.Sets.onlyFixed {
		seed, err = s.tryDrawn(name)
		if err != nil {
			return Verdict{}, err
		}
	}
	if s.smallest == nil {
		s.tryFixed()
	}
	if s.smallest == nil && s.judged == 0 {
		s.tryOversized()
	}
	return s.verdict(seed)
}

func (s *search) verdict(seed string) (Verdict, error) {
	l := s.law
	switch {
	case s.smallest != nil:
		return Verdict{Cases: s.judged, Failure: l.formatFailure(s.smallest), Hung: s.impl.hung, seed: seed}, nil
	case s.judged > 0:
		return Verdict{Cases: s.judged}, nil
	case s.skip != "":
		return Verdict{Skipped: s.skip}, nil
	case s.drawn == 0 && !l.Sets.onlyFixed:
		return Verdict{}, fmt.Errorf("%s ran no case: none was drawn, as RAPID_CHECKS (-rapid.checks) is %s. Set it to 1 or more, "+
			"or to 5 or more with -short, which divides it by 5", l.Name, flag.Lookup("rapid.checks").Value)
	case s.refusal == nil:
		return Verdict{}, fmt.Errorf("%s ran no case: %w", l.Name, s.unjudged)
	case l.Sets.someMustBuild:
		return Verdict{Failure: l.formatFailure(&failure{problem: fmt.Sprint("every set was refused, the last with: ", s.refusal)})}, nil
	}
	return Verdict{Skipped: fmt.Sprint("every set of this law was refused, the last with: ", s.refusal)}, nil
}

// tryDrawn tries the cases that rapid draws. It returns the seed that draws the
// failing one first, if there is one and rapid did not read it from a file.
func (s *search) tryDrawn(name string) (seed string, err error) {
	engine := &quietTB{name: name}
	rapid.Check(engine, func(t *rapid.T) {
		spec := s.law.Sets.draw(t, s.model)
		s.drawn++
		if s.smallest == nil && (s.drawn-1)%max(1, s.law.Sets.OneIn) != 0 {
			return
		}
		if s.fails(spec) {
			t.Fatal("broken")
		}
	})
	if s.smallest == nil && engine.message != "" {
		return "", errors.New(engine.message)
	}
	if match := seedFlag.FindStringSubmatch(engine.message); match != nil {
		return match[1], nil
	}
	return "", nil
}

var seedFlag = regexp.MustCompile(`-rapid\.seed=(\d+)`)

// tryFixed tries the cases that are too rare to leave to chance, and shrinks a
// failing one by bisecting its number of words.
func (s *search) tryFixed() {
	for _, spec := range s.law.Sets.fixedFor(s.model) {
		if !s.fails(spec) {
			continue
		}
		for passing, failing := 0, spec.Count; failing-passing > 1; {
			spec.Count = (passing + failing) / 2
			if s.fails(spec) {
				failing = spec.Count
			} else {
				passing = spec.Count
			}
		}
		return
	}
}

// maxOversizedBytes bounds the memory of a case that is tried for want of any other.
const maxOversizedBytes = 256 << 20

// tryOversized tries the least of the cases that were passed over for their size.
func (s *search) tryOversized() {
	if s.oversized != nil && s.oversized.bytes <= maxOversizedBytes {
		spec := s.oversized.spec
		spec.fixed = true
		s.fails(spec)
	}
}

// record counts how a case ended.
func (s *search) record(r result) {
	if r.judged {
		s.judged++
	}
	s.refusal = cmp.Or(r.refusal, s.refusal)
	s.unjudged = cmp.Or(r.unjudged, s.unjudged)
	if skip, ok := errors.AsType[skipError](r.unjudged); ok {
		s.skip = skip.Error()
	}
	oversized, ok := errors.AsType[*oversizedError](r.unjudged)
	if ok && (s.oversized == nil || oversized.bytes < s.oversized.bytes) {
		s.oversized = oversized
	}
}

// fails reports whether spec breaks the law. Once shrinking has run out of time,
// or the memory hangs, it only recalls earlier failures.
func (s *search) fails(spec Spec) bool {
	if s.known[spec] == nil {
		if s.smallest != nil && (s.impl.hung || !time.Now().Before(s.deadline)) {
			return false
		}
		r := s.try(spec)
		s.record(r)
		if r.broken == nil {
			return false
		}
		if s.smallest == nil && !s.law.Sets.seedsOnly {
			s.deadline = time.Now().Add(shrinkTime())
		}
		s.known[spec] = r.broken
	}
	s.smallest = s.known[spec]
	return true
}

// A quietTB keeps rapid's own report, a list of raw draws, out of the log. It has the methods that rapid.Check calls.
type quietTB struct {
	rapid.TB
	name    string
	message string
}

func (q *quietTB) Errorf(format string, args ...any) { q.message = fmt.Sprintf(format, args...) }
func (q *quietTB) Name() string                      { return q.name }
func (*quietTB) Helper()                             {}
func (*quietTB) Logf(string, ...any)                 {}
func (*quietTB) Log(...any)                          {}
func (*quietTB) Failed() bool                        { return false }
