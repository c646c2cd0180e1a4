package props

import (
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
)

// A result is how one case ended. One of its fields is set. A case ends early by a panic with its result.
type result struct {
	judged   bool
	refusal  error // the builder's
	unjudged error // any other reason why the law had nothing to say
	broken   *failure
}

// try runs the law on one case, in a goroutine that can be left behind if it hangs.
func (s *search) try(spec Spec) result {
	m, sets := s.model, s.law.Sets
	c := &Case{Model: m.Model, ExactTies: m.exactTies, model: m, impl: s.impl, timer: time.NewTimer(m.timeout)}
	defer c.timer.Stop()
	done := make(chan result, 1)
	go c.guard(done, func() {
		err := c.prepare(sets, spec)
		if errors.Is(err, impls.ErrUnsupported) {
			if other, ok := c.supportedSpec(sets, spec); ok {
				err = c.prepare(sets, other)
			}
		}
		if err != nil {
			panic(result{refusal: err})
		}
		s.law.Check(c)
	})

	select {
	case r := <-done:
		s.impl.hung = s.impl.hung || c.timedOut.Load()
		return r
	case <-c.timer.C:
		s.impl.hung = true
		return result{broken: c.failure("hang: no answer within %v (props.Timeout sets the limit)", m.timeout)}
	}
}

// guard calls run and sends how it ended, whichever way that was.
func (c *Case) guard(done chan<- result, run func()) {
	returned := false
	defer func() {
		switch cause := recover().(type) {
		case result:
			done <- cause
		case nil:
			if returned {
				done <- result{judged: true}
			} else {
				done <- result{broken: c.failure("the memory ended its goroutine, as t.Fatal and runtime.Goexit do")}
			}
		default:
			done <- result{broken: c.failure("panic: %v\n%s", cause, panicSite(debug.Stack()))}
		}
	}()
	run()
	returned = true
}

// bytesPerWork bounds the memory of a drawn case. Algorithm 1 holds n! tries, so
// a set that is small for any other memory would take it minutes.
const bytesPerWork = 32

// An oversizedError says that a case was passed over for the size of its memory.
type oversizedError struct {
	spec  Spec
	bytes float64
}

func (e *oversizedError) Error() string {
	return fmt.Sprintf("by Bytes, a drawn set takes %.3g bytes, too many for a quick test (raise RAPID_CHECKS to draw more)", e.bytes)
}

// prepare fills in the case. It returns the builder's refusal, if any.
func (c *Case) prepare(sets Sets, spec Spec) (err error) {
	c.Rand = fixtures.NewRand(spec.Seed, uint64(spec.Count))
	if sets.seedsOnly {
		return nil
	}
	c.Set = sets.set(spec, c.Rand)
	c.Shape = c.Set.Shape()
	if !spec.fixed {
		bytes := float64(c.Set.Len()) * c.bytesPerWord(c.Shape.Length)
		if bytes > bytesPerWork*sets.work() {
			panic(result{unjudged: &oversizedError{spec: spec, bytes: bytes}})
		}
	}
	c.Words = wordsOf(c.Set)
	c.Queries = drawQueries(c.Rand, c.Shape, c.Words)
	c.replies, c.references = map[string]Reply{}, map[string]impls.Memory{}
	c.Memory, err = c.build(c.Set)
	return err
}

// build builds the memory under test. The only errors it returns are refusals.
func (c *Case) build(set *impls.Set) (impls.Memory, error) {
	c.stored.Store(set)
	c.asked.Store(nil)
	memory, err := c.impl.build(set)
	switch {
	case impls.IsRefusal(err):
		return nil, err
	case c.model.isProgram:
		c.WantNoError(err)
	case err != nil:
		c.Failf("the builder failed: %v (to decline a set, wrap impls.ErrUnsupported)", err)
	case memory == nil:
		c.Failf("the builder returned neither a memory nor an error")
	}
	return c.model.withOutcomes(memory, set), nil
}
