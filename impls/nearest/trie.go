package nearest

import (
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/trie"
)

// Trie searches one trie by branch and bound: it follows the query's own symbol
// first, and leaves a branch that has already cost more than the best word.
// A walk that has taken about as long as a scan gives way to one.
type Trie struct {
	set  *impls.Set
	trie trie.Trie
}

// NewTrie stores set in a trie that reads the positions from left to right.
func NewTrie(set *impls.Set, options ...impls.Option) (*Trie, error) {
	if err := impls.NewLimits(options...).Admit("the trie", float64(set.Bytes())+trie.MaxBytes(set)); err != nil {
		return nil, err
	}
	order := make([]int32, set.Shape().Length)
	for position := range order {
		order[position] = int32(position)
	}
	return &Trie{set: set, trie: trie.NewBuilder(set).Build(order)}, nil
}

// Retrieve implements [impls.Memory].
func (m *Trie) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := m.set.Shape().CheckQuery(dst, query); err != nil {
		return 0, err
	}
	w := walk{Trie: m, query: query, best: noCandidate, visitsLeft: freeVisits + m.set.Len()*(len(query)+wordCost)/visitCost}
	w.visit(m.trie.Root(), 0, 0)
	if w.visitsLeft == 0 {
		w.best = plain{set: m.set}.scan(query, w.best, 0, m.set.Len())
	}
	copy(dst, m.set.Word(w.best.rank()))
	return impls.Found, nil
}

// Bytes implements [impls.Memory].
func (m *Trie) Bytes() int { return m.set.Bytes() + m.trie.Bytes() }

// Costs, in the time that a scan takes for one symbol.
const (
	wordCost   = 2  // of a scan's step to the next word
	visitCost  = 64 // of a node, which may miss the cache
	freeVisits = 32 // so that small sets are walked too
)

// A walk is one search of a Trie. It is incomplete if it runs out of visits.
type walk struct {
	*Trie
	query      impls.Word
	best       candidate
	visitsLeft int
}

// visit improves on w.best under a node whose first depth symbols have so many mismatches.
func (w *walk) visit(node *trie.Node, depth, mismatches int) {
	const stretch = 32 // symbols of a collapsed path that are counted between tests of the bound
	if w.visitsLeft == 0 {
		return
	}
	w.visitsLeft--
	rank, branch := int(node.Best), int(node.Depth)
	for ; depth < branch && newCandidate(mismatches, rank) < w.best; depth += stretch {
		end := min(branch, depth+stretch)
		mismatches += kernel.Mismatches(w.set.Word(rank)[depth:end], w.query[depth:end])
	}
	if bound := newCandidate(mismatches, rank); bound >= w.best || branch == len(w.query) {
		w.best = min(w.best, bound)
		return
	}
	symbol := w.query[branch]
	if symbol != impls.Erased {
		if child := w.trie.Child(node, symbol); child != nil {
			w.visit(child, branch+1, mismatches)
		}
		mismatches++
	}
	children := w.trie.Children(node)
	for i := 0; i < len(children) && w.visitsLeft > 0 && newCandidate(mismatches, rank) < w.best; i++ {
		if child := &children[i]; child.Symbol != symbol && newCandidate(mismatches, int(child.Best)) < w.best {
			w.visit(child, branch+1, mismatches)
		}
	}
}
