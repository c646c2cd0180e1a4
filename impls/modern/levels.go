package modern

import (
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// levels is the layout of words that are not binary. It cuts the positions into slabs of equal width, and
// holds one slab of all the words before the next. The last slab is filled up with zeros.
//
//	| slab 0: word 0, word 1, … | slab 1: word 0, word 1, … | …
type levels[L kernel.Level] struct {
	symbols             []L
	count, slabs, width int
	top                 int
	similarity          *similarity
	reach               int64

	screen      *screen // nil if the words are few
	passesASlab float64 // the work of measuring one word's slab, in passes of the floors over all words
}

// A slab has up to usualWidth positions, unless that would make more than mostSlabs of them.
const usualWidth, mostSlabs = 256, 32

// fewSymbols, in a whole set, are read sooner than vector code gets going.
const fewSymbols = 48

// Measured cycles. A pass of the floors takes about one for each word, with vector code.
const (
	cyclesAPass   = 200 // besides
	cyclesASlab   = 16  // of a word, besides those of its levels
	cyclesALevel  = 3
	vectorSpeedUp = 32
)

// The longest word must not make a slab too wide for the kernels.
const _ = uint(kernel.MaxWidth - impls.MaxLength/mostSlabs)

func newLevels[L kernel.Level](set *impls.Set, similarity *similarity, reach int64, limits impls.Limits) (layout, error) {
	length := set.Shape().Length
	l := &levels[L]{count: set.Len(), top: set.Shape().Alphabet - 1, similarity: similarity, reach: reach}
	l.width = packed.CeilDiv(length, min(packed.CeilDiv(length, usualWidth), mostSlabs))
	padded := packed.CeilDiv(l.width, kernel.LevelGroup) * kernel.LevelGroup
	if kernel.HasVectorCode[L](padded) && l.count >= fewSymbols/length {
		l.width = padded
	}
	l.slabs = packed.CeilDiv(length, l.width)
	bytes := float64(unsafe.Sizeof(L(0))) * float64(l.count) * float64(l.slabs*l.width)
	if l.count >= screenFrom {
		bytes += screenBytes(l.count, length)
	}
	if err := limits.Admit("the packed words", bytes); err != nil {
		return nil, err
	}
	if l.count >= screenFrom {
		l.screen, l.passesASlab = newScreen(set, similarity.metric), l.slabCycles()/l.passCycles()
	}
	l.symbols = make([]L, l.count*l.slabs*l.width)
	for rank := range l.count {
		for slab := range l.slabs {
			row := l.rows(slab)[rank*l.width:]
			for i, symbol := range l.part(set.Word(rank), slab) {
				row[i] = L(symbol)
			}
		}
	}
	return l, nil
}

func (l *levels[L]) slabCycles() float64 {
	if kernel.HasVectorCode[L](l.width) {
		return cyclesASlab + cyclesALevel*float64(l.width)/vectorSpeedUp
	}
	return cyclesASlab + cyclesALevel*float64(l.width)
}

func (l *levels[L]) passCycles() float64 {
	if kernel.Vectorised() {
		return cyclesAPass + float64(l.count)
	}
	return cyclesAPass + vectorSpeedUp*float64(l.count)
}

func (l *levels[L]) bytes() int {
	bytes := int(unsafe.Sizeof(*l)) + heap.Of(l.symbols)
	if l.screen != nil {
		bytes += l.screen.bytes()
	}
	return bytes
}

// rows returns a slab of all the words.
func (l *levels[L]) rows(slab int) []L { return l.symbols[slab*l.count*l.width:][:l.count*l.width] }

// part returns the positions of a word that are in a slab.
func (l *levels[L]) part(word impls.Word, slab int) impls.Word {
	return word[slab*l.width : min(len(word), (slab+1)*l.width)]
}

func (l *levels[L]) word(dst impls.Word, rank int32) {
	for slab := range l.slabs {
		part := l.part(dst, slab)
		for i, level := range l.rows(slab)[int(rank)*l.width:][:len(part)] {
			part[i] = impls.Symbol(level)
		}
	}
}

// wordsASum is how many weighted words can be added to a remainder within 64 bits.
const wordsASum = 1 << 23

func (s *levelSearcher[L]) mean(dst impls.Word, list *shortlist) {
	clear(dst)
	for slab := range s.slabs {
		for i := range s.sums {
			s.sums[i] = list.total / 2 // so that halves round up
		}
		part := s.part(dst, slab)
		for from := 0; from < len(list.ranks); from += wordsASum {
			to := min(from+wordsASum, len(list.ranks))
			kernel.SumRows(s.sums, list.ranks[from:to], list.weights[from:to], s.rows(slab))
			for i, sum := range s.sums[:len(part)] {
				part[i] += impls.Symbol(sum / list.total)
				s.sums[i] = sum % list.total
			}
		}
	}
}
