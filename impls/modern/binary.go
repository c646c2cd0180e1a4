package modern

import (
	"math/bits"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// binary is the layout of binary words. Under every similarity, their cost is the number of mismatches.
type binary struct {
	codec   packed.Codec
	columns packed.Columns
	count   int
	reach   int
}

func newBinary(set *impls.Set, reach int64, limits impls.Limits) (layout, error) {
	b := &binary{codec: packed.NewCodec(set.Shape()), count: set.Len(), reach: int(reach)}
	if err := limits.Admit("the packed words", packed.ColumnBytes(b.count, b.codec.Limbs)); err != nil {
		return nil, err
	}
	value, known := make([]uint64, b.codec.Limbs), make([]uint64, b.codec.Limbs)
	b.columns = packed.NewColumns(b.count, b.codec.Limbs, func(rank int) []uint64 {
		b.codec.Pack(value, known, set.Word(rank))
		return value
	})
	return b, nil
}

func (b *binary) bytes() int { return int(unsafe.Sizeof(*b)) + heap.Of(b.columns.Limbs) }

func (b *binary) limb(rank int32, j int) uint64 { return b.columns.Limbs[j*b.columns.Stride+int(rank)] }

type binarySearcher struct {
	*binary
	value, known []uint64 // the state
}

func (b *binary) newSearcher() searcher {
	return &binarySearcher{binary: b, value: heap.Scratch[uint64](b.codec.Limbs), known: heap.Scratch[uint64](b.codec.Limbs)}
}

func (s *binarySearcher) word(dst impls.Word, rank int32) {
	for j := range s.value {
		s.value[j] = s.limb(rank, j)
	}
	s.codec.Unpack(dst, s.value)
}

func (s *binarySearcher) search(list *shortlist, state impls.Word, first bool) {
	s.codec.Pack(s.value, s.known, state)
	least := len(state)
	if !first {
		least = 0
		for j, limb := range s.value {
			least += bits.OnesCount64(limb ^ s.limb(list.best, j))
		}
	}
	list.resize(s.count)
	var distances kernel.Distances
	listed := 0
	for from := 0; ; from += kernel.Block {
		from = s.columns.FirstCloser(&distances, s.value, s.known, 0, least+s.reach+1, from, s.count)
		if from >= s.count {
			break
		}
		for i, distance := range distances[:min(kernel.Block, s.count-from)] {
			least = min(least, int(distance))
			list.ranks[listed], list.costs[listed] = int32(from+i), int64(distance)
			listed += oneIfAtMost(int64(distance), int64(least+s.reach))
		}
	}
	list.resize(listed)
}

// mean is a weighted vote on each bit. It counts only the votes against the best word, which are the fewer.
func (s *binarySearcher) mean(dst impls.Word, list *shortlist) {
	for j := range s.value {
		var against [64]uint64
		var disputed uint64
		best := s.limb(list.best, j)
		for i, rank := range list.ranks {
			differing, weight := s.limb(rank, j)^best, uint64(list.weights[i])
			disputed |= differing
			for ; differing != 0; differing &= differing - 1 {
				against[bits.TrailingZeros64(differing)] += weight
			}
		}
		s.value[j] = best
		for ; disputed != 0; disputed &= disputed - 1 {
			bit := bits.TrailingZeros64(disputed)
			if 2*against[bit] >= list.total+best>>bit&1 { // a tie gives 1
				s.value[j] ^= 1 << bit
			}
		}
	}
	s.codec.Unpack(dst, s.value)
}
