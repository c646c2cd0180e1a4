package nearest

import (
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/trie"
)

// Trie searches one trie by branch and bound: it follows the query's own symbol
// first, and leaves a branch that has already cost more than the best word.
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
	copy(dst, m.set.Word(m.search(query, m.trie.Root(), 0, 0, noCandidate).rank()))
	return impls.Found, nil
}

// search improves on best under a node whose first depth symbols have so many mismatches.
func (m *Trie) search(query impls.Word, node *trie.Node, depth, mismatches int, best candidate) candidate {
	const stretch = 32 // symbols of a collapsed path that are counted between tests of the bound
	rank, branch := int(node.Best), int(node.Depth)
	for ; depth < branch && newCandidate(mismatches, rank) < best; depth += stretch {
		end := min(branch, depth+stretch)
		mismatches += m.set.Word(rank)[depth:end].Mismatches(query[depth:end])
	}
	if bound := newCandidate(mismatches, rank); bound >= best || branch == len(query) {
		return min(best, bound)
	}
	symbol := query[branch]
	if symbol != impls.Erased {
		if child := m.trie.Child(node, symbol); child != nil {
			best = m.search(query, child, branch+1, mismatches, best)
		}
		mismatches++
	}
	children := m.trie.Children(node)
	for i := 0; i < len(children) && newCandidate(mismatches, rank) < best; i++ {
		if children[i].Symbol != symbol {
			best = m.search(query, &children[i], branch+1, mismatches, best)
		}
	}
	return best
}

// Bytes implements [impls.Memory].
func (m *Trie) Bytes() int { return m.set.Bytes() + m.trie.Bytes() }
