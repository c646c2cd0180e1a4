package props

import (
	"math"
	"runtime"
	"sync"
	"testing"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
)

func claimsOneByte(build impls.Builder) impls.Builder {
	return claiming(build, func(impls.Memory, *impls.Set) int { return 1 })
}

// A closure is a memory whose contents reflection cannot reach.
type closure func(dst, query impls.Word) (impls.Outcome, error)

func (c closure) Retrieve(dst, query impls.Word) (impls.Outcome, error) { return c(dst, query) }
func (closure) Bytes() int                                              { return 0 }

func hidesTheSet(set *impls.Set) (impls.Memory, error) {
	return closure(strategyMemory{Set: set, edit: keepsOneIn(1)}.Retrieve), nil
}

// A holder keeps a buffer and a pool, and claims a number of bytes. It is never asked a query.
type holder struct {
	sized
	buffer []byte
	pool   sync.Pool
}

func holding(claimed int, buffer func() []byte) impls.Builder {
	return func(*impls.Set) (impls.Memory, error) {
		return &holder{sized: sized{bytes: claimed}, buffer: buffer()}, nil
	}
}

func newBuffer(bytes int) func() []byte { return func() []byte { return make([]byte, bytes) } }

func honestMemories() map[string]impls.Builder {
	return map[string]impls.Builder{
		"the set, counted":           answering(echo),
		"tiny and fixed":             holding(0, newBuffer(256)),
		"a pipe to another process":  holding(0, newBuffer(64<<10)),
		"another process, counted":   holding(40<<20, newBuffer(4<<10)),
		"a table shared by all":      holding(64, sync.OnceValue(newBuffer(1<<20))),
		"much garbage while it runs": holding(64, func() []byte { return []byte(string(newBuffer(1 << 20)()[:64])) }),
		"scratch in a pool": func(*impls.Set) (impls.Memory, error) {
			m := &holder{sized: sized{bytes: 100}}
			m.pool.Put(new([1 << 20]byte))
			return m, nil
		},
	}
}

// churn grows and drops a heap of many megabytes until the test ends, as a parallel test might.
func churn(t *testing.T) {
	var done sync.WaitGroup
	t.Cleanup(done.Wait)
	done.Go(func() {
		var held [][]byte
		for t.Context().Err() == nil {
			held = append(held[:len(held)%200], make([]byte, 64<<10))
			clear(held[len(held):cap(held)])
			runtime.Gosched()
		}
	})
}

func TestHonestBytesPassBesideOtherTests(t *testing.T) {
	churn(t)
	for name, build := range honestMemories() {
		t.Run(name, func(t *testing.T) { wantPasses(t, "BytesMatchHeap", 1, build) })
	}
}

func TestFalseBytesFailBesideOtherTests(t *testing.T) {
	setFlag(t, "rapid.nofailfile", "true")
	churn(t)
	for name, build := range map[string]impls.Builder{
		"the set":       claimsOneByte(answering(echo)),
		"a closure":     hidesTheSet,
		"edges":         claimsOneByte(correct("gbnn")),
		"one shape":     claimsOneByte(only(impls.Shape{Alphabet: 2, Length: 100}, must(catalog.Builder("hopfield", catalog.Reference)))),
		"a fixed table": holding(1, newBuffer(1<<20)),
		"a hundredth":   claiming(answering(echo), func(m impls.Memory, _ *impls.Set) int { return m.Bytes() / 100 }),
		"two gigabytes": holding(math.MaxInt32, newBuffer(256)),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := &recorder{TB: t}
			lawNamed(t, AnyModel, "BytesMatchHeap", longTimeout).Run(r, build)
			wantFailure(t, r, ", Bytes is")
		})
	}
}

func TestMeasuringRestoresTheProfileRate(t *testing.T) {
	before := runtime.MemProfileRate
	wantFailure(t, record(t, lawNamed(t, AnyModel, "BytesMatchHeap", longTimeout), hidesTheSet), "keeps")
	if runtime.MemProfileRate != before {
		t.Errorf("the rate is %d, want %d", runtime.MemProfileRate, before)
	}
}
