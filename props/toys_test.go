package props

import (
	"cmp"
	"math"
	"runtime"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
)

// The toys are the models written again, as an outsider might: they have
// only Retrieve, and share no dynamics with the catalog. Each can be given one
// fault. Without any they must pass, which also checks naive against a second
// reading of the definitions.

type toy struct {
	catalog.Model
	fault string
	shape impls.Shape
	words []impls.Word
}

func (m *toy) Bytes() int {
	const symbolBytes, sliceBytes = 2, 24
	return len(m.words) * (symbolBytes*m.shape.Length + sliceBytes)
}

// newToy builds the toy of a model. The faults that lose or reorder words are common to all toys.
func newToy(model, fault string) impls.Builder {
	return func(set *impls.Set) (impls.Memory, error) {
		base := toy{Model: must(catalog.Parse(model)), fault: fault, shape: set.Shape(), words: wordsOf(set)}
		switch m := set.Len(); fault {
		case "last word skipped":
			base.words = base.words[:m-1]
		case "words past the last whole 8 lost":
			base.words = base.words[:cmp.Or(m&^7, m)]
		case "words past the last whole 256 lost":
			base.words = base.words[:cmp.Or(m&^255, m)]
		case "last block lost at a multiple of 32 words":
			if m%32 == 0 {
				base.words = base.words[:m-32]
			}
		case "last word lost at a multiple of 64 words":
			if m%64 == 0 {
				base.words = base.words[:m-1]
			}
		case "only 4,096 words stored":
			base.words = base.words[:min(m, 4096)]
		case "weights ignored":
			slices.SortFunc(base.words, slices.Compare)
		case "weights cut to float32":
			order := make([]int, m)
			for rank := range order {
				order[rank] = rank
			}
			slices.SortFunc(order, func(a, b int) int {
				return cmp.Or(cmp.Compare(float32(set.Weight(b)), float32(set.Weight(a))), slices.Compare(set.Word(a), set.Word(b)))
			})
			for i, rank := range order {
				base.words[i] = set.Word(rank)
			}
		}
		return testsOf(base.Name).newToy(base), nil
	}
}

// A toyScan answers with the nearest word or, if its model does not correct, with one that fits.
type toyScan struct {
	toy
	scratch impls.Word
}

func newToyScan(base toy) impls.Memory {
	return &toyScan{toy: base, scratch: make(impls.Word, base.shape.Length)}
}

func (m *toyScan) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := m.shape.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	if m.fault == "scratch shared between goroutines" {
		copy(m.scratch, query)
		query = m.scratch
		runtime.Gosched() // as a long scan would be interrupted, even on one core
	}
	best, least := -1, math.MaxInt
	for rank, word := range m.words {
		distance := m.distance(word, query)
		if distance < least || distance == least && m.fault == "last of equals taken" {
			best, least = rank, distance
		}
		if least == 0 && m.fault != "last of equals taken" || least == 1 && m.fault == "search ends at distance 1" {
			break
		}
	}
	if best < 0 || least > 0 && !m.Traits.Corrects && m.fault != "nearest word invented" {
		if m.fault != "stale answer after no match" {
			copy(dst, query)
		}
		return impls.NoMatch, nil
	}
	if m.fault == "rank cut to 16 bits" {
		best = int(uint16(best))
	}
	copy(dst, m.words[best])
	return impls.Found, nil
}

func (m *toyScan) distance(word, query impls.Word) (distance int) {
	if m.fault == "" {
		return word.Mismatches(query)
	}
	n := len(query)
	switch {
	case m.fault == "symbols past the last whole 64 unread" && n > 64:
		n -= n % 64
	case m.fault == "last symbol unread at a multiple of 256" && n%256 == 0:
		n--
	}
	for i, symbol := range query[:n] {
		switch {
		case symbol == impls.Erased && m.fault == "erasure read as symbol 0":
			symbol = 0
		case symbol == impls.Erased, symbol == 255 && m.fault == "symbol 255 read as an erasure":
			continue
		}
		switch difference := symbol ^ word[i]; m.fault {
		case "symbols cut to 8 bits":
			distance += min(1, int(uint8(difference)))
		case "bits counted for symbols":
			for ; difference != 0; difference &= difference - 1 {
				distance++
			}
		default:
			distance += min(1, int(difference))
		}
	}
	switch m.fault {
	case "distance overflows a signed byte":
		return int(int8(distance))
	case "search radius limited to 2":
		return min(distance, 3)
	}
	return distance
}

// settleToy takes steps to a fixed point, a cycle of two or the cap.
func settleToy[S ~[]E, E comparable](m *toy, state S, steps int, step func(S) S) (S, impls.Outcome) {
	var before S
	for range steps {
		next := step(state)
		if slices.Equal(next, state) || m.fault == "only one step taken" {
			return next, impls.Found
		}
		if slices.Equal(next, before) {
			return next, impls.Cycle
		}
		before, state = state, next
	}
	return state, impls.Capped
}
