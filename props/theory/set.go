package theory

import (
	"context"
	"fmt"
	"iter"
	"math/bits"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
)

// MaxForms is the most erased forms that SetError enumerates, which takes minutes.
const MaxForms = 1 << 33

// Forms returns m·C(n, r), the number of ways to send a word of the set with so
// many erasures. It may be +Inf.
func Forms(set *impls.Set, erased int) float64 {
	patterns, _ := fixtures.Channel{Erased: erased}.Patterns(set.Shape())
	return float64(set.Len()) * patterns.Count
}

// SetError returns the exact error of the ML memory on one set, when words are
// sent in proportion to their weights: the weight of the words that share an
// erased form with one of an earlier rank. Its time grows as [Forms], and past
// MaxForms it fails at once with impls.ErrTooLarge.
func SetError(ctx context.Context, set *impls.Set, erased int) (float64, error) {
	shape := set.Shape()
	if err := (fixtures.Channel{Erased: erased}).Validate(shape); err != nil {
		return 0, err
	}
	if forms := Forms(set, erased); forms > MaxForms {
		return 0, fmt.Errorf("%w: the set has %.3g erased forms, and at most %.3g are enumerated", impls.ErrTooLarge, forms, float64(MaxForms))
	}
	fewer := min(erased, shape.Length-erased)
	choices, _ := fixtures.Channel{Erased: fewer}.Patterns(shape)
	return meanLoss(ctx, set, choices.All, fewer == erased)
}

// meanLoss takes lists of the positions that are erased, or else of those that are shown.
func meanLoss(ctx context.Context, set *impls.Set, lists iter.Seq[[]int], areErased bool) (float64, error) {
	total := 0.0
	for rank := range set.Len() {
		total += set.Weight(rank)
	}
	forms, lost, patterns := newFormTable(set), 0.0, 0.0
	for positions := range lists {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		lost += forms.lostWeight(positions, areErased) / total
		patterns++
	}
	return lost / patterns, nil
}

// A formTable is a hash table of the forms that one pattern of erasures leaves.
// A hash is a sum over positions, so a form's costs only min(r, n-r) terms.
type formTable struct {
	set         *impls.Set
	multipliers []uint64 // by position
	whole       []uint64 // by rank, the hash with nothing erased
	slots       []formSlot
}

type formSlot struct {
	check uint32 // the hash's low bits
	rank  int32  // plus 1, so that 0 is empty
}

func newFormTable(set *impls.Set) formTable {
	t := formTable{
		set:         set,
		multipliers: make([]uint64, set.Shape().Length),
		whole:       make([]uint64, set.Len()),
		slots:       make([]formSlot, 2<<bits.Len(uint(set.Len()))), // under half full
	}
	rng := fixtures.NewRand(0)
	for i := range t.multipliers {
		t.multipliers[i] = rng.Uint64()
	}
	for rank := range t.whole {
		for i, symbol := range set.Word(rank) {
			t.whole[rank] += uint64(symbol) * t.multipliers[i]
		}
	}
	return t
}

// lostWeight takes the positions that are erased, or else those that are shown.
func (t formTable) lostWeight(positions []int, areErased bool) (lost float64) {
	clear(t.slots)
	mask := uint64(len(t.slots) - 1)
	for rank := range t.set.Len() {
		word, hash := t.set.Word(rank), uint64(0)
		for _, i := range positions {
			hash += uint64(word[i]) * t.multipliers[i]
		}
		if areErased {
			hash = t.whole[rank] - hash
		}
		for at := firstSlot(hash); ; at++ {
			slot := &t.slots[at&mask]
			if slot.rank == 0 {
				*slot = formSlot{check: uint32(hash), rank: int32(rank + 1)}
				break
			}
			if slot.check == uint32(hash) && sameForm(word, t.set.Word(int(slot.rank-1)), positions, areErased) {
				lost += t.set.Weight(rank)
				break
			}
		}
	}
	return lost
}

// firstSlot is Fibonacci hashing. It keeps the top 33 bits, which are enough for the largest set's table.
func firstSlot(hash uint64) uint64 {
	const goldenRatio, slotBits = 0x9E3779B97F4A7C15, 33
	return (hash ^ hash>>32) * goldenRatio >> (64 - slotBits)
}

func sameForm(a, b impls.Word, positions []int, areErased bool) bool {
	differences := 0
	for _, i := range positions {
		if a[i] != b[i] {
			differences++
		}
	}
	if areErased {
		return differences == a.Mismatches(b)
	}
	return differences == 0
}
