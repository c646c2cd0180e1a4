package ml

import (
	"slices"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/trie"
)

// Trie holds the set's trie under several orderings of the positions, and walks
// the one that best puts a query's known positions first.
type Trie struct {
	set       *impls.Set
	tries     []trie.Trie
	orderings orderings
}

// NewTrie stores set under the fewest orderings that give Algorithm 1's Θ(n)
// walk, C(n, ⌊n/2⌋) of them, if they fit in the [impls.TrieBudget]. Otherwise it
// holds 1 to 64 orderings, and a walk branches at erased positions.
func NewTrie(set *impls.Set, options ...impls.Option) (*Trie, error) {
	limits := impls.NewLimits(options...)
	budget := float64(min(limits.TrieBudget, limits.Budget))
	if all := (&chains{length: set.Shape().Length}); plannedTrieBytes(set, all) <= budget {
		return newTrie(set, all, limits)
	}
	return newTrie(set, newRotations(set, (budget-float64(set.Bytes()))/trie.MaxBytes(set)), limits)
}

func plannedTrieBytes(set *impls.Set, o orderings) float64 {
	return float64(set.Bytes()) + o.bytes() + o.count()*trie.MaxBytes(set)
}

func newTrie(set *impls.Set, o orderings, limits impls.Limits) (*Trie, error) {
	if err := limits.Admit("a trie for "+o.String(), plannedTrieBytes(set, o)); err != nil {
		return nil, err
	}
	m := &Trie{set: set, tries: make([]trie.Trie, 0, int(o.count())), orderings: o}
	builder := trie.NewBuilder(set)
	o.each(func(order []int32) { m.tries = append(m.tries, builder.Build(order)) })
	return m, nil
}

// Complete reports whether every query has an ordering with all its known
// positions first, so that no walk branches.
func (m *Trie) Complete() bool {
	_, partial := m.orderings.(rotations)
	return !partial
}

// Retrieve implements [impls.Memory].
func (m *Trie) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := m.set.Shape().CheckQuery(dst, query); err != nil {
		return 0, err
	}
	rank := m.walk(query, false).best
	if rank == none {
		return noMatch(dst, query)
	}
	copy(dst, m.set.Word(rank))
	return impls.Found, nil
}

// Steps returns how many symbols a retrieval reads on its way down the trie.
// That is at most n if the trie is Complete.
func (m *Trie) Steps(query impls.Word) (int, error) {
	if err := m.set.Shape().CheckQuery(query, query); err != nil {
		return 0, err
	}
	return m.walk(query, false).steps, nil
}

// Matches implements [impls.Lister].
func (m *Trie) Matches(query impls.Word) (matches []impls.Word, err error) {
	if err := m.set.Shape().CheckQuery(query, query); err != nil {
		return nil, err
	}
	for _, rank := range slices.Sorted(slices.Values(m.walk(query, true).ranks)) {
		matches = append(matches, slices.Clone(m.set.Word(rank)))
	}
	return matches, nil
}

// Bytes implements [impls.Memory].
func (m *Trie) Bytes() int {
	bytes := int(unsafe.Sizeof(*m)) + m.set.Bytes() + int(m.orderings.bytes())
	for i := range m.tries {
		bytes += m.tries[i].Bytes()
	}
	return bytes
}

// A walk looks in one trie for the first word that fits, or for all.
//
// A walk that branches may visit most of the trie, at many times the cost of testing the words in rank order. So
// it tests some that way for each branch that it takes, and ends as soon as either way has the answer.
type walk struct {
	set   *impls.Set
	trie  *trie.Trie
	query impls.Word
	stop  int // the depth from which any path will do; -1 until it is needed
	all   bool

	best, steps int
	tested      int   // no word before this rank fits
	owed        int   // words to test
	ranks       []int // if all
}

// The costs of a walk, in words that are tested in rank order, each failing at its first symbol.
const (
	wordsPerBranch = 12
	freeWords      = 16 * wordsPerBranch // so that a walk with few branches tests none
	wordsAtOnce    = 64
)

func (m *Trie) walk(query impls.Word, all bool) walk {
	w := walk{set: m.set, trie: &m.tries[m.orderings.choose(query)], query: query, stop: -1, all: all, best: none, owed: -freeWords}
	w.visit(w.trie.Root(), 0)
	return w
}

// visit searches under a node whose first depth symbols fit the query.
func (w *walk) visit(node *trie.Node, depth int) {
	if !w.pathFits(node, depth) {
		return
	}
	depth = int(node.Depth)
	if w.isAnswer(depth) {
		w.best = min(w.best, int(node.Best))
		if w.all {
			w.ranks = append(w.ranks, int(node.Best))
		}
		return
	}
	w.steps++
	if symbol := w.query[w.trie.Order[depth]]; symbol != impls.Erased {
		if child := w.trie.Child(node, symbol); child != nil {
			w.visit(child, depth+1)
		}
		return
	}
	children := w.trie.Children(node)
	for i := 0; i < len(children) && !w.isOver(); i++ {
		w.owed++
		if w.all || int(children[i].Best) < w.best {
			w.owed += wordsPerBranch
			w.visit(&children[i], depth+1)
		}
		if w.owed >= wordsAtOnce && !w.all {
			w.testInOrder()
		}
	}
}

// pathFits compares the query with the symbols that all the words of a node share, from depth on.
func (w *walk) pathFits(node *trie.Node, depth int) bool {
	path, word, query := w.trie.Order[depth:node.Depth], w.set.Word(int(node.Best)), w.query
	for i, position := range path {
		if symbol := query[position]; min(symbol^impls.Erased, symbol^word[position]) != 0 { // one branch, which erasures do not upset
			w.steps += i + 1
			w.owed += i
			return false
		}
	}
	w.steps += len(path)
	w.owed += len(path)
	return true
}

// isAnswer reports whether a node of a depth, whose path fits, needs no search below it.
func (w *walk) isAnswer(depth int) bool {
	if depth == len(w.query) {
		return true
	}
	if w.all || w.query[w.trie.Order[depth]] != impls.Erased {
		return false
	}
	if w.stop < 0 {
		stop := len(w.query)
		for stop > depth && w.query[w.trie.Order[stop-1]] == impls.Erased {
			stop--
		}
		w.stop = stop
	}
	return depth >= w.stop
}

// isOver reports whether the words that were tested in rank order leave nothing to find.
func (w *walk) isOver() bool { return !w.all && w.tested >= min(w.best, w.set.Len()) }

// testInOrder tests the words that are owed.
func (w *walk) testInOrder() {
	set, query := w.set, w.query
	rank, end := w.tested, min(w.best, set.Len(), w.tested+w.owed)
	for rank < end && !set.Word(rank).Fits(query) {
		rank++
	}
	if rank < end {
		w.best = rank
	}
	w.tested, w.owed = rank, 0
}
