package ml

import (
	"math/bits"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// probeLoneSymbol returns the rank of the answer, or none, if l shows one symbol and that has a span, which starts at
// the answer. With A = 256, n = 8 and m = 10⁵, that takes 16 ns, and a plan 34.
func (x *Index) probeLoneSymbol(l *lookup) (rank int, ok bool) {
	e, first := &x.excerpt, bits.TrailingZeros64(l.known)
	if l.known>>(first&63) != 1<<(e.sketchWidth&63)-1 || x.spans == nil || e.sketchSymbols < len(l.query) {
		return 0, false
	}
	position := int(uint8(first) / uint8(e.sketchWidth))
	if s := x.spans[position*e.Alphabet+int(l.query[position])]; s.to > 0 {
		return int(s.from), true
	}
	return none, true
}

// The first words are tried before a plan is made: the definition gets through them sooner than a plan is carried out.
const (
	heaviestWords  = 64
	heaviestChecks = 4 // of long words whose sketch agrees
)

// probeHeaviest returns the entry of the first word that fits l, if that is among the heaviest and few checks find it.
func (x *Index) probeHeaviest(l *lookup) (entry uint64, ok bool) {
	entries := x.heaviest
	for range heaviestChecks {
		i := kernel.FirstMasked(entries, l.value, l.known)
		if i >= len(entries) {
			break
		}
		if x.fits(l, entries[i]) {
			return entries[i], true
		}
		entries = entries[i+1:]
	}
	return 0, false
}

// probe follows p, and writes into dst the first word that fits l, if there is one.
func (x *Index) probe(dst impls.Word, p *plan, l *lookup) (impls.Outcome, error) {
	if rank := x.scan(l, p.early); rank != none || p.table == nil {
		return x.scanner.answer(dst, &l.question, rank)
	}
	t, best := p.table, -1
	done := x.searchTable(t, l, func(place int) (sameBucket bool) {
		if best < 0 || t.compare(&x.excerpt.Codec, place, best) < 0 {
			best = place
		}
		return false // a bucket is in rank order
	})
	switch {
	case !done:
		return x.scanner.answer(dst, &l.question, x.scan(l, p.fallback))
	case best < 0:
		return noMatch(dst, l.query)
	}
	x.read(dst, t.entries[best])
	return impls.Found, nil
}

// scan returns the first of some ranks whose word fits l, or none.
func (x *Index) scan(l *lookup, ranks span) int {
	from, to := int(ranks.from), int(ranks.to)
	if rank := x.scanner.firstInRows(&l.question, from, min(to, from+1)); rank != none || to <= from+1 { // as a span often starts
		return rank
	}
	return x.scanner.firstInPlanes(&l.question, from+1, to)
}

// A search of a table may cost a little more than a whole scan, and then the checks of a few matches.
const (
	wordsPerBudget = 6
	spareBudget    = 32 * matchCost
)

// searchTable reads every bucket of t that l allows, and yields the places of the words that fit. If yield does not
// want more of the same bucket, it may be spared them. The search is not done if it has spent its budget.
func (x *Index) searchTable(t *table, l *lookup, yield func(place int) (sameBucket bool)) (done bool) {
	key, erased := t.key(l.row[:]), t.erasedBits(l)
	run := trailingOnes(erased) // buckets that differ only in these bits lie side by side
	budget := x.scanner.count/wordsPerBudget + spareBudget
	for choice := uint64(0); ; {
		place, end := int(t.buckets[key|choice]), int(t.buckets[key|choice+run+1])
		for place < end {
			stop := min(end, place+budget)
			skipped := min(stop-place, kernel.FirstMasked(t.entries[place:stop], l.value, l.known))
			place, budget = place+skipped, budget-skipped
			if place == end {
				break
			}
			budget -= matchCost
			if budget <= 0 {
				return false
			}
			if x.fits(l, t.entries[place]) && !yield(place) && run == 0 {
				break
			}
			place++
		}
		choice = packed.NextSubset(choice, erased&^run)
		if choice == 0 {
			return true
		}
		if budget <= 0 {
			return false
		}
	}
}

// trailingOnes returns the bits of mask that lie below its lowest zero.
func trailingOnes(mask uint64) uint64 { return mask &^ (mask + 1) }

// fits reports whether the word of an entry that agrees with l fits it.
func (x *Index) fits(l *lookup, entry uint64) bool {
	return !x.scanner.isLong() || x.scanner.stripes.FirstClash(int(entry>>x.excerpt.sketchBits), l.query) == len(l.query)
}

// read writes the word of an entry into dst.
func (x *Index) read(dst impls.Word, entry uint64) {
	if x.scanner.isLong() {
		x.scanner.stripes.Read(dst, int(entry>>x.excerpt.sketchBits))
		return
	}
	kernel.UnpackLimb(dst, entry, x.excerpt.Width)
}
