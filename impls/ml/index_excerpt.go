package ml

import (
	"math/bits"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// An excerpt is the run of positions that tables know of: all of a short word, and a few limbs' worth of a long one.
//
// A short word is its own entry in a table. A long one has its rank above a sketch, which rules out most
// words that do not fit: the low bits of the excerpt's symbols, or of as many of them as there is room for.
type excerpt struct {
	packed.Codec
	start         int
	sketchBits    int
	sketchWidth   int // bits a symbol
	sketchSymbols int
}

// maxExcerptLimbs hold maxCells of the widest symbols.
const maxExcerptLimbs = 3

func newExcerpt(c *packed.Codec, set *impls.Set) excerpt {
	length := min(c.Length, max(2*c.PerLimb, maxCells))
	e := excerpt{Codec: packed.NewCodec(impls.Shape{Alphabet: c.Alphabet, Length: length}), sketchBits: 64}
	if e.Limbs > 1 {
		e.start, e.sketchBits = variedRun(set, length), 64-bits.Len(uint(set.Len()))
	}
	e.sketchWidth = max(1, min(e.Width, e.sketchBits/length))
	e.sketchSymbols = min(length, e.sketchBits/e.sketchWidth)
	return e
}

// variedRun returns the start of a run of positions in which the words differ much, to judge by a sample of
// pairs of them. That leaves out such things as a prefix that most words share, or the margin of images.
func variedRun(set *impls.Set, length int) (start int) {
	const pairs, clearlyMore = 64, 1.25
	const golden = 0.382 // 1/φ² of the set, so that no short period in it lines the pairs up
	apart, most := int(golden*float64(set.Len())), 0
	for from := 0; from < set.Shape().Length; from += length {
		from, mismatches := min(from, set.Shape().Length-length), 0
		for rank := 0; rank < set.Len(); rank += packed.CeilDiv(set.Len(), pairs) {
			mismatches += set.Word(rank)[from:][:length].Mismatches(set.Word((rank + apart) % set.Len())[from:][:length])
		}
		if float64(mismatches) > clearlyMore*float64(most) {
			start, most = from, mismatches
		}
	}
	return start
}

func (e *excerpt) of(word impls.Word) impls.Word { return word[e.start:][:e.Length] }

// sketch returns the sketch of an excerpt, and the bits of it that are not erased.
func (e *excerpt) sketch(symbols impls.Word) (value, known uint64) {
	return kernel.PackValidLimb(symbols[:e.sketchSymbols], e.sketchWidth)
}

// rowsAndEntries returns the packed excerpts of long words, and their entries.
func (e *excerpt) rowsAndEntries(set *impls.Set) (rows, entries []uint64) {
	rows, entries = make([]uint64, set.Len()*e.Limbs), make([]uint64, set.Len())
	var known [maxExcerptLimbs]uint64
	for rank := range entries {
		symbols := e.of(set.Word(rank))
		e.Pack(e.Row(rows, rank), known[:], symbols)
		sketch, _ := e.sketch(symbols)
		entries[rank] = uint64(rank)<<e.sketchBits | sketch
	}
	return rows, entries
}

// A lookup is a question with its excerpt packed. Its value and known are those of an entry.
type lookup struct {
	question
	row, rowKnown [maxExcerptLimbs]uint64
}

// addSketch gives l, whose question is filled in, the value and known of an entry.
func (e *excerpt) addSketch(l *lookup) {
	if e.Limbs > 1 {
		l.value, l.known = e.sketch(e.of(l.query))
	}
}

// addRow completes l.
func (e *excerpt) addRow(l *lookup) {
	if e.Limbs == 1 {
		l.row[0], l.rowKnown[0] = l.value, l.known
		return
	}
	e.Pack(l.row[:], l.rowKnown[:], e.of(l.query))
}
