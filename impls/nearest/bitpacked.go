package nearest

import (
	"context"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// Bitpacked scans the whole set, and compares many symbols in each operation.
type Bitpacked struct {
	codec  packed.Codec
	count  int
	layout layout
}

// A layout is a way to hold a set for scans. Its queries are valid.
type layout interface {
	// scan returns the least of best and the words in the blocks from rank from up to rank to.
	// Its distances may leave out the positions at which all words agree.
	scan(query impls.Word, best candidate, from, to int) candidate
	read(dst impls.Word, rank int)
	blockWords() int
	bytes() int
}

// NewBitpacked stores set packed.
func NewBitpacked(set *impls.Set, options ...impls.Option) (*Bitpacked, error) {
	m := &Bitpacked{codec: packed.NewCodec(set.Shape()), count: set.Len()}
	size, store := chooseLayout(&m.codec, set)
	if err := impls.NewLimits(options...).Admit("the packed set", size); err != nil {
		return nil, err
	}
	m.layout = store(&m.codec, set)
	return m, nil
}

// chooseLayout returns the size of the quickest layout for set, and its constructor.
func chooseLayout(c *packed.Codec, set *impls.Set) (bytes float64, store func(*packed.Codec, *impls.Set) layout) {
	switch {
	case set.Len() <= mostPlainWords(c):
		return float64(set.Bytes()), newPlain
	case !kernel.Vectorised() && suitsSliced(c, set.Len()):
		return slicedBytes(c, set.Len()), newSliced
	}
	return packed.ColumnBytes(set.Len(), c.Limbs), newColumns
}

// Retrieve implements [impls.Memory].
func (m *Bitpacked) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := m.codec.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	m.retrieve(dst, query)
	return impls.Found, nil
}

func (m *Bitpacked) retrieve(dst, query impls.Word) {
	m.layout.read(dst, m.layout.scan(query, noCandidate, 0, m.count).rank())
}

// RetrieveBatch implements [impls.Batcher].
func (m *Bitpacked) RetrieveBatch(ctx context.Context, dst, queries []impls.Word, outcomes []impls.Outcome) error {
	for first := 0; first < len(queries); first += groupSize {
		if err := ctx.Err(); err != nil {
			return err
		}
		end := min(first+groupSize, len(queries))
		for i := first; i < end; i++ {
			if err := m.codec.CheckQuery(dst[i], queries[i]); err != nil {
				return &impls.QueryError{Index: i, Err: err}
			}
			outcomes[i] = impls.Found
		}
		m.retrieveGroup(dst[first:end], queries[first:end])
	}
	return nil
}

// retrieveGroup answers up to groupSize valid queries.
func (m *Bitpacked) retrieveGroup(dst, queries []impls.Word) {
	if c, ok := m.layout.(*columns); ok && len(c.Limbs) > tileLimbs {
		c.retrieveByTile(dst, queries)
		return
	}
	for i, query := range queries {
		m.retrieve(dst[i], query)
	}
}

// Bytes implements [impls.Memory].
func (m *Bitpacked) Bytes() int { return int(unsafe.Sizeof(*m)) + m.layout.bytes() }
