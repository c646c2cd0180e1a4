package ml

import (
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// probe follows p, and returns the row of the first word that fits q, or nil.
func (x *Index) probe(p *plan, q *packed.Query) []uint64 {
	if row := x.scan(q, p.early); row != nil || p.table == nil {
		return row
	}
	if row, done := x.searchTable(p, q); done {
		return row
	}
	return x.scan(q, p.fallback)
}

// scan returns the row of the first word in ranks that fits q, or nil.
func (x *Index) scan(q *packed.Query, ranks span) []uint64 {
	if ranks.len() == 0 {
		return nil
	}
	if row := x.scanner.codec.Row(x.scanner.rows, int(ranks.from)); q.Fits(row) { // as it does if q shows one symbol
		return row
	}
	if rank := x.scanner.scan(q, int(ranks.from)+1, int(ranks.to)); rank != none {
		return x.scanner.codec.Row(x.scanner.rows, rank)
	}
	return nil
}

// A search of a table may cost a little more than a whole scan, and then the checks of a few matches.
const (
	wordsPerBudget = 4
	spareBudget    = 32 * matchCost
)

// searchTable reads every bucket of p.table that q allows. It is not done if it has spent its budget.
func (x *Index) searchTable(p *plan, q *packed.Query) (row []uint64, done bool) {
	c, t := &x.scanner.codec, p.table
	key, erased := t.key(q.Value), t.erasedBits(q)
	run := trailingOnes(erased) // buckets that differ only in these bits lie side by side
	value := x.sketcher.sketch(c, q.Value)
	budget, best := x.scanner.count/wordsPerBudget+spareBudget, -1
	for choice := uint64(0); ; {
		place, end := int(t.buckets[key|choice]), int(t.buckets[key|choice+run+1])
		budget -= end - place
		for ; place < end && budget >= 0; place++ {
			place += kernel.FirstMasked(t.entries[place:end], value, p.known)
			if place >= end {
				break
			}
			budget -= matchCost
			if c.Limbs > 1 && !q.Fits(x.row(t, place)) {
				continue
			}
			if best < 0 || t.before(c, place, best) {
				best = place
			}
			if run == 0 { // one bucket is in rank order
				break
			}
		}
		if budget < 0 {
			return nil, false
		}
		choice = packed.NextSubset(choice, erased&^run)
		if choice == 0 {
			break
		}
	}
	if best < 0 {
		return nil, true
	}
	return x.row(t, best), true
}

// trailingOnes returns the bits of mask that lie below its lowest zero.
func trailingOnes(mask uint64) uint64 { return mask &^ (mask + 1) }

// row returns the row of the word at a place in t.
func (x *Index) row(t *table, place int) []uint64 {
	if x.scanner.codec.Limbs == 1 {
		return t.entries[place : place+1]
	}
	return x.scanner.codec.Row(x.scanner.rows, int(t.entries[place]>>x.sketcher.bits))
}
