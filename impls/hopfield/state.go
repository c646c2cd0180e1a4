package hopfield

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/packed"
)

// A State has +1, -1 or 0 for each neuron.
type State []int8

// Encode returns the state that stands for a word or a query of the shape.
func Encode(shape impls.Shape, word impls.Word) State {
	width := shape.SymbolBits()
	state := make(State, len(word)*width)
	for position, symbol := range word {
		for bit := 0; bit < width && symbol != impls.Erased; bit++ {
			state[position*width+bit] = int8(symbol>>(width-1-bit)&1)*2 - 1
		}
	}
	return state
}

// dot returns the overlap Σᵢ aᵢbᵢ, not normalised.
func dot(a, b State) (sum int) {
	for i, value := range a {
		sum += int(value * b[i])
	}
	return sum
}

// spins is a State in bits. A neuron is 0 unless it is on, and then +1 if it is up.
type spins struct{ up, on []uint64 }

func limbsFor(neurons int) int { return packed.CeilDiv(neurons, 64) }

func newSpins(neurons int) spins {
	return spins{heap.Scratch[uint64](limbsFor(neurons)), heap.Scratch[uint64](limbsFor(neurons))}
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

func (s *spins) clear() {
	clear(s.up)
	clear(s.on)
}

func (s *spins) copy(from *spins) {
	copy(s.up, from.up)
	copy(s.on, from.on)
}

func (s *spins) equal(other *spins) bool {
	return slices.Equal(s.up, other.up) && slices.Equal(s.on, other.on)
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
				if i := 64*j + bits.TrailingZeros64(changed); !yield(i, target.at(i)-s.at(i)) {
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
		if dst[position] = impls.Symbol(bits.Reverse16(uint16(field)) >> (16 - c.Width)); int(dst[position]) >= c.Alphabet {
			dst[position], ok = impls.Erased, false
		}
	}
	return ok
}

// existing returns the bits of limb j that stand for neurons.
func existing(neurons, j int) uint64 { return ^uint64(0) >> max(0, 64*(j+1)-neurons) }
