package props

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/go-cmp/cmp"

	"github.com/mlam/mlam/impls"
)

func builds(t *trial) {
	if bytes := t.memory.Bytes(); bytes < 0 {
		t.failf("Bytes returned %d", bytes)
	}
}

func wellFormed(t *trial) {
	for _, query := range t.queries {
		got := t.ask(query)
		switch {
		case got.outcome > impls.Ambiguous:
			t.failf("got %v, which is not an outcome", got)
		case t.shape.CheckQuery(got.word, got.word) != nil:
			t.failf("got %v, with a symbol left unwritten or outside the alphabet", got)
		case got.outcome == impls.NoMatch && !slices.Equal(got.word, query):
			t.failf("got %v, want the query back", got)
		case got.outcome == impls.Found && slices.Contains(got.word, impls.Erased):
			t.failf("got %v, which still has an erasure", got)
		}
	}
}

func inputsUntouched(t *trial) {
	n := t.shape.Length
	for _, query := range t.queries {
		t.about(query)
		// The query and dst lie side by side, with spare capacity, as in a batch.
		buffer := slices.Concat(query, dirty(n+1))
		_, err := t.memory.Retrieve(buffer[n:2*n], buffer[:n])
		t.accepted(err)
		if !slices.Equal(buffer[:n], query) {
			t.failf("Retrieve changed the query to %v", buffer[:n])
		}
		if !slices.Equal(buffer[2*n:], dirty(1)) {
			t.failf("Retrieve wrote past the end of dst")
		}
	}
	for rank, word := range t.words {
		if now := t.set.Word(rank); !slices.Equal(now, word) {
			t.asked.Store(nil)
			t.failf("the set's word of rank %d was changed from %v to %v", rank, word, now)
		}
	}
}

func inPlace(t *trial) {
	for _, query := range t.queries {
		apart, word := t.ask(query), slices.Clone(query)
		outcome, err := t.memory.Retrieve(word, word)
		t.accepted(err)
		t.wantAlike(query, reply{word, outcome}, "in place", apart, "into another word")
	}
}

func repeatable(t *trial) {
	first := t.askAll()
	for _, i := range t.rng.Perm(len(t.queries)) {
		t.wantAlike(t.queries[i], t.askOf(t.memory, t.queries[i]), "after other queries", first[i], "at first")
	}
}

func batch(t *trial) {
	single := t.askAll()
	sizes := []int{0, 1, len(t.queries) + 1}
	if _, ok := t.memory.(impls.Batcher); ok {
		sizes = append(sizes, t.repeats(33, 300))
	}
	for _, size := range sizes {
		queries, answers := impls.NewWords(size, t.shape.Length), make([]impls.Word, size)
		picks, overwrite := make([]int, size), t.rng.IntN(2) == 0
		for i := range queries {
			picks[i] = t.rng.IntN(len(t.queries))
			copy(queries[i], t.queries[picks[i]])
			if answers[i] = queries[i]; !overwrite {
				answers[i] = dirty(t.shape.Length)
			}
		}
		t.asked.Store(nil)
		outcomes, err := impls.RetrieveAll(context.Background(), t.memory, answers, queries)
		t.accepted(err)
		for i, pick := range picks {
			if got := (reply{answers[i], outcomes[i]}); !got.equal(single[pick]) {
				t.wantAlike(t.queries[pick], got, fmt.Sprintf("at index %d of a batch of %d", i, size), single[pick], "alone")
			}
			if !overwrite && !slices.Equal(queries[i], t.queries[pick]) {
				t.about(t.queries[pick])
				t.failf("a batch changed the query to %v", queries[i])
			}
		}
	}
}

func concurrent(t *trial) {
	const goroutines = 3
	calls := t.repeats(4, 32)
	start, done := make(chan struct{}), make(chan verdict, goroutines)
	replies := make([][]reply, goroutines)
	queryOf := func(goroutine, call int) int { return (5*goroutine + call) % len(t.queries) }
	for g := range goroutines {
		go t.guard(func() {
			<-start
			for call := range calls {
				replies[g] = append(replies[g], t.askOf(t.memory, t.queries[queryOf(g, call)]))
			}
		}, done)
	}
	close(start) // the memory is still cold, so lazy set-up is raced too
	for range goroutines {
		if v := <-done; v.broken != nil {
			panic(v)
		}
	}
	alone := t.askAll()
	for g := range goroutines {
		for call, got := range replies[g] {
			i := queryOf(g, call)
			t.wantAlike(t.queries[i], got, "beside other calls", alone[i], "alone")
		}
	}
}

func badInput(t *trial) {
	n, good := t.shape.Length, t.queries[t.rng.IntN(len(t.queries))]
	type call struct{ dst, query impls.Word }
	calls := []call{
		{dirty(n), nil},
		{dirty(n), slices.Clone(good[:n-1])},
		{dirty(n), slices.Concat(good, impls.Word{0})},
		{dirty(n - 1), slices.Clone(good)},
		{dirty(n + 1), slices.Clone(good)},
	}
	for _, symbol := range []int{t.shape.Alphabet, t.shape.Alphabet + 1<<8, 1 << 15, int(impls.Erased) - 1} {
		if symbol < t.shape.Alphabet || symbol >= int(impls.Erased) {
			continue
		}
		for _, at := range []int{t.rng.IntN(n), n - 1} {
			query := slices.Clone(good)
			query[at] = impls.Symbol(symbol)
			calls = append(calls, call{dirty(n), query})
		}
	}
	for _, c := range calls {
		t.about(c.query)
		if outcome, err := t.memory.Retrieve(c.dst, c.query); err == nil {
			t.failf("got %v and no error, with room for %d symbols in dst", reply{c.dst, outcome}, len(c.dst))
		}
		if !slices.Equal(c.dst, dirty(len(c.dst))) {
			t.failf("dst was changed to %v despite the error", c.dst)
		}
	}

	bad := calls[t.rng.IntN(len(calls))]
	t.about(bad.query)
	answers, queries := []impls.Word{dirty(n), bad.dst}, []impls.Word{slices.Clone(good), bad.query}
	_, err := impls.RetrieveAll(context.Background(), t.memory, answers, queries)
	if err == nil {
		t.failf("a batch gave no error, with room for %d symbols in this query's dst", len(bad.dst))
	}
	if refused, ok := errors.AsType[*impls.QueryError](err); ok && refused.Index != 1 {
		t.failf("a batch with this query at index 1 blamed index %d", refused.Index)
	}
}

func inputOrder(t *trial) {
	order := t.rng.Perm(len(t.words))
	words, weights := make([]impls.Word, len(order)), make([]float64, len(order))
	for i, rank := range order {
		words[i], weights[i] = t.words[rank], t.set.Weight(rank)
	}
	shuffled := t.storeAnother(must(impls.NewSet(t.shape, words, weights)))
	for _, query := range t.queries {
		t.wantAlike(query, t.askOf(shuffled, query), "from the shuffled words", t.ask(query), "from the sorted ones")
	}
}

func sameAsNaive(t *trial) {
	naive := t.naive(t.model.Model)
	for _, query := range t.queries {
		t.wantAlike(query, t.ask(query), "from the memory", t.askOf(naive, query), "from naive")
	}
}

// generalLaws applies, to one memory, every law of its model that speaks of any
// set. A costly set is then built once, not once a law.
func generalLaws(t *trial) {
	for _, s := range statutes() {
		if !s.general || !s.scope.binds(t.model) {
			continue
		}
		t.part.Store(&s)
		t.stored.Store(t.set)
		done := make(chan verdict, 1)
		t.guard(func() { s.check(t) }, done)
		if v := <-done; v.broken != nil {
			panic(v)
		}
	}
}

func (t *trial) askAll() []reply {
	replies := make([]reply, len(t.queries))
	for i, query := range t.queries {
		replies[i] = t.ask(query)
	}
	return replies
}

// repeats returns how many further queries the trial can afford, within bounds.
func (t *trial) repeats(least, most int) int {
	work := t.model.work(recipe{shape: t.shape, count: len(t.words)})
	return max(least, 1+t.rng.IntN(min(most, 1+int(4*usualWork/work))))
}

// wantAlike fails unless two replies to a query are the same, or differ only in
// how a tie was broken and the memory is free to break it.
func (t *trial) wantAlike(query impls.Word, a reply, aFrom string, b reply, bFrom string) {
	if a.equal(b) || !t.model.exactTies && a.outcome == b.outcome && t.tied(query, a, b) {
		return
	}
	t.about(query)
	const readable = 32
	if len(query) <= readable {
		t.failf("got %v %s, but %v %s", a, aFrom, b, bFrom)
	}
	t.failf("%v %s (-), %v %s (+):\n%s", a.outcome, aFrom, b.outcome, bFrom, cmp.Diff(a.word, b.word))
}

func (t *trial) tied(query impls.Word, a, b reply) bool {
	switch t.model.Name {
	case "ml", "nearest":
		return t.rankOf(a.word) >= 0 && t.rankOf(b.word) >= 0 && a.word.Mismatches(query) == b.word.Mismatches(query)
	case "gbnn":
		return a.outcome == impls.Ambiguous || a.outcome == impls.Capped
	}
	return false
}
