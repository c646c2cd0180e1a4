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
	law      Law
	memories *subject

	drawn    int
	judged   int
	refusal  error                 // why the last declined set was declined
	unjudged error                 // why the last case that was neither declined nor judged was not
	bulky    *bulkyError           // the least of the cases passed over for their size
	known    map[recipe]*violation // failures are remembered, as a race may not recur
	smallest *violation
	deadline time.Time // of shrinking
}

func (l Law) run(t rapid.TB, memories *subject) {
	t.Helper()
	if err := l.validate(memories.build); err != nil {
		t.Fatal(err)
		return
	}
	s := &search{law: l, memories: memories, known: map[recipe]*violation{}}
	var seed string
	if l.sets.work > 0 {
		seed = s.tryDrawn(t)
	}
	if s.smallest == nil {
		s.tryFixed()
	}
	if s.smallest == nil && s.judged == 0 {
		s.tryBulky()
	}
	switch {
	case s.smallest != nil:
		t.Fatalf("%s\nreplay: %s", l.accuse(s.smallest), replayCommand(t.Name(), seed))
	case s.judged > 0:
		t.Logf("held in %d cases", s.judged)
	case errors.Is(s.unjudged, errNoMethod):
		t.Skip(s.unjudged)
	case s.drawn == 0 && l.sets.work > 0:
		t.Fatalf("%s ran no case: none was drawn, as RAPID_CHECKS (-rapid.checks) is %s. Set it to 1 or more, "+
			"or to 5 or more with -short, which divides it by 5", l.Name, flag.Lookup("rapid.checks").Value)
	case s.refusal == nil:
		t.Fatalf("%s ran no case: %v", l.Name, s.unjudged)
	case l.sets.someMustBuild:
		t.Fatalf("%s is broken: %s\nevery set was refused, the last with: %v", l.Name, l.Sentence, s.refusal)
	default:
		t.Skipf("every set of this law was refused, the last with: %v", s.refusal)
	}
}

// tryDrawn tries the cases that rapid draws. It returns the seed that draws the
// failing one first, if there is one and rapid did not read it from a file.
func (s *search) tryDrawn(t rapid.TB) (seed string) {
	engine := &quietTB{TB: t}
	rapid.Check(engine, func(t *rapid.T) {
		r := s.law.sets.draw(t, s.law.model)
		s.drawn++
		if s.smallest == nil && (s.drawn-1)%max(1, s.law.sets.stride) != 0 {
			return
		}
		if s.fails(r) {
			t.Fatal("broken")
		}
	})
	if s.smallest == nil && engine.complaint != "" {
		t.Fatal(engine.complaint)
	}
	if match := seedFlag.FindStringSubmatch(engine.complaint); match != nil {
		return match[1]
	}
	return ""
}

var seedFlag = regexp.MustCompile(`-rapid\.seed=(\d+)`)

// tryFixed tries the cases that are too rare to leave to chance, and shrinks a
// failing one by bisecting its number of words.
func (s *search) tryFixed() {
	if s.law.sets.fixed == nil {
		return
	}
	for _, r := range s.law.sets.fixed(s.law.model) {
		if r.fixed = true; !s.fails(r) {
			continue
		}
		for passing, failing := 0, r.count; failing-passing > 1; {
			if r.count = (passing + failing) / 2; s.fails(r) {
				failing = r.count
			} else {
				passing = r.count
			}
		}
		return
	}
}

// maxBulkyBytes bounds the memory of a case that is tried for want of any other.
const maxBulkyBytes = 256 << 20

// tryBulky tries the least of the cases that were passed over for their size.
func (s *search) tryBulky() {
	if s.bulky != nil && s.bulky.bytes <= maxBulkyBytes {
		r := s.bulky.recipe
		r.fixed = true
		s.fails(r)
	}
}

// record counts how a case ended.
func (s *search) record(v verdict) {
	if v.judged {
		s.judged++
	}
	s.refusal = cmp.Or(v.refusal, s.refusal)
	if !errors.Is(s.unjudged, errNoMethod) {
		s.unjudged = cmp.Or(v.unjudged, s.unjudged)
	}
	bulky, ok := errors.AsType[*bulkyError](v.unjudged)
	if ok && (s.bulky == nil || bulky.bytes < s.bulky.bytes) {
		s.bulky = bulky
	}
}

// fails reports whether r breaks the law. Once shrinking has run out of time,
// or the memory hangs, it only recalls earlier failures.
func (s *search) fails(r recipe) bool {
	if s.known[r] == nil {
		if s.smallest != nil && (s.memories.hung || !time.Now().Before(s.deadline)) {
			return false
		}
		v := s.law.try(s.memories, r)
		s.record(v)
		if v.broken == nil {
			return false
		}
		if s.smallest == nil && !s.law.sets.ownSets {
			s.deadline = time.Now().Add(shrinkTime())
		}
		s.known[r] = v.broken
	}
	s.smallest = s.known[r]
	return true
}

// A quietTB keeps rapid's own report, a list of raw draws, out of the log.
type quietTB struct {
	rapid.TB
	complaint string
}

func (q *quietTB) Errorf(format string, args ...any) { q.complaint = fmt.Sprintf(format, args...) }
func (*quietTB) Logf(string, ...any)                 {}
func (*quietTB) Log(...any)                          {}
func (*quietTB) Failed() bool                        { return false }
