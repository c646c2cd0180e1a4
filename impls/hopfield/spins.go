package hopfield

import (
	"iter"
	"math/bits"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/packed"
)

// spins is a State in bits. A neuron is 0 unless it is on, and then +1 if it is up.
type spins struct {
	up, on []uint64
	both   []uint64 // up and then on
}

func limbsFor(neurons int) int { return packed.CeilDiv(neurons, 64) }

func newSpins(neurons int) spins {
	limbs := limbsFor(neurons)
	both := heap.Scratch[uint64](2 * limbs)
	return spins{up: both[:limbs], on: both[limbs:], both: both}
}

func bit(limbs []uint64, i int) int { return int(limbs[uint(i)/64] >> (uint(i) % 64) & 1) }

func (s *spins) at(i int) int { return 2*bit(s.up, i) - bit(s.on, i) }

func (s *spins) set(i int, up bool) {
	limb, mask := uint(i)/64, uint64(1)<<(uint(i)%64)
	s.on[limb] |= mask
	s.up[limb] &^= mask
	if up {
		s.up[limb] |= mask
	}
}

func (s *spins) clear()           { clear(s.both) }
func (s *spins) copy(from *spins) { copy(s.both, from.both) }

// countOn counts the neurons that are not 0.
func (s *spins) countOn() (count int) {
	for _, limb := range s.on {
		count += bits.OnesCount64(limb)
	}
	return count
}

// differences counts the neurons in which s and other differ.
func (s *spins) differences(other *spins) (count int) {
	for j := range s.up {
		count += bits.OnesCount64(s.up[j] ^ other.up[j] | (s.on[j] ^ other.on[j]))
	}
	return count
}

// follow makes s equal to target, and yields each neuron that changes, with the change.
func (s *spins) follow(target *spins) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for j := range s.up {
			for changed := s.up[j] ^ target.up[j] | (s.on[j] ^ target.on[j]); changed != 0; changed &= changed - 1 {
				i := 64*j + bits.TrailingZeros64(changed)
				if !yield(i, target.at(i)-s.at(i)) {
					return
				}
			}
			s.up[j], s.on[j] = target.up[j], target.on[j]
		}
	}
}

func (s *spins) unpack(dst State) {
	for i := range dst {
		dst[i] = int8(s.at(i))
	}
}

func (s *spins) unpackReal(dst []float64) {
	for i := range dst {
		dst[i] = float64(s.at(i))
	}
}

// realPatterns returns a function that writes the pattern of a rank into dst.
func realPatterns(set *impls.Set, c *config) func(dst []float64, rank int) {
	codec, pattern := packed.NewCodec(c.shape), newSpins(c.neurons)
	return func(dst []float64, rank int) {
		pattern.encode(&codec, set.Word(rank))
		pattern.unpackReal(dst)
	}
}

// patternColumns packs the first count patterns for measuring distances.
func patternColumns(set *impls.Set, c *config, count int) packed.Columns {
	codec, pattern := packed.NewCodec(c.shape), newSpins(c.neurons)
	return packed.NewColumns(count, limbsFor(c.neurons), func(rank int) []uint64 {
		pattern.encode(&codec, set.Word(rank))
		return pattern.up
	})
}

// encode is Encode into bits.
func (s *spins) encode(c *packed.Codec, word impls.Word) {
	if c.Width == 1 {
		c.Pack(s.up, s.on, word)
		return
	}
	s.clear()
	for position, symbol := range word {
		if symbol != impls.Erased {
			putField(s.up, position*c.Width, uint64(bits.Reverse16(uint16(symbol)))>>(16-c.Width))
			putField(s.on, position*c.Width, c.SymbolMask)
		}
	}
}

func putField(limbs []uint64, at int, value uint64) {
	limb, shift := uint(at)/64, uint(at)%64
	limbs[limb] |= value << shift
	if rest := value >> 1 >> (63 - shift); rest != 0 {
		limbs[limb+1] |= rest
	}
}

// decode writes the word of a state in which every neuron is on. It erases the
// symbols that are outside the alphabet, and reports whether there were none.
func (s *spins) decode(c *packed.Codec, dst impls.Word) (ok bool) {
	if c.Width == 1 {
		c.Unpack(dst, s.up)
		return true
	}
	ok = true
	for position := range dst {
		limb, shift := uint(position*c.Width)/64, uint(position*c.Width)%64
		field := s.up[limb]>>shift | s.up[min(limb+1, uint(len(s.up)-1))]<<1<<(63-shift)
		dst[position] = impls.Symbol(bits.Reverse16(uint16(field)) >> (16 - c.Width))
		if int(dst[position]) >= c.Alphabet {
			dst[position] = impls.Erased
			ok = false
		}
	}
	return ok
}

// existing returns the bits of limb j that stand for neurons.
func existing(neurons, j int) uint64 { return ^uint64(0) >> max(0, 64*(j+1)-neurons) }

// setEach sets bit i of limbs to test(i), for each i below count.
func setEach(limbs []uint64, count int, test func(i int) bool) {
	clear(limbs)
	for i := range count {
		var one uint64
		if test(i) {
			one = 1
		}
		limbs[i/64] |= one << (i % 64)
	}
}
