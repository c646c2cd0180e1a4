package ml

import (
	"context"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/kernel"
)

// lookAhead is how many queries of a batch wait for memory at once. With 8, a million words took 42 ns a query, and with 32 they take 36.
const lookAhead = 32

// A prefetched query is valid and packed, and the window of its key is on its way to the cache. Other queries have no window.
type prefetched struct {
	value, known uint64
	window       []uint64
}

// RetrieveBatch implements [impls.Batcher]. Where routes lead to the words, it starts to load each query's window well
// before it reads it. What the window does not answer goes to Retrieve.
func (x *Index) RetrieveBatch(ctx context.Context, dst, queries []impls.Word, outcomes []impls.Outcome) (err error) {
	if !x.isDirect() {
		return impls.RetrieveInto(ctx, unbatched{Memory: x}, dst, queries, outcomes)
	}
	var ring [lookAhead]prefetched
	for i, query := range queries[:min(len(queries), lookAhead)] {
		x.prefetch(&ring[i], query)
	}
	for i, query := range queries {
		if i%lookAhead == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		p := &ring[i%lookAhead]
		if at := kernel.FirstMasked(p.window, p.value, p.known); at < len(p.window) && len(dst[i]) == len(query) {
			kernel.UnpackLimb(dst[i], p.window[at], x.excerpt.Width)
			outcomes[i] = impls.Found
		} else {
			outcomes[i], err = x.Retrieve(dst[i], query)
		}
		if err != nil {
			return &impls.QueryError{Index: i, Err: err}
		}
		if i+lookAhead < len(queries) {
			x.prefetch(p, queries[i+lookAhead])
		}
	}
	return nil
}

// prefetch fills in p for query.
func (x *Index) prefetch(p *prefetched, query impls.Word) {
	c := &x.excerpt
	p.window = x.heaviest[:0] // the kernel reads past even an empty window
	if len(query) != c.Length {
		return
	}
	value, known, successor := kernel.PackLimb(query, c.Width)
	if t := x.routes.find(x.tables, known); t != nil && successor <= c.Alphabet {
		from, to := t.window(t.keyOf(value, value))
		p.value, p.known, p.window = value, known, t.entries[from:to]
		kernel.Prefetch(p.window)
	}
}
