// Package trie builds the trie of a set for one ordering of the positions.
//
// Paths without a branch are collapsed, so a trie has fewer than 2m nodes
// whatever the word length. The symbols along such a path are read from the set.
package trie

import (
	"slices"
	"unsafe"

	"github.com/mlam/mlam/impls"
)

// A Node stands for the words that share their first Depth symbols in the
// trie's order and differ at the next. A leaf is one word, and its Depth is n.
type Node struct {
	Best       uint32 // the first of those words by rank
	Depth      uint32
	firstChild uint32
	childCount uint16
	Symbol     impls.Symbol // on the edge from the parent
}

// A Trie is the paper's T_σ, with σ as Order.
type Trie struct {
	Order []int32 // the position read at each depth
	nodes []Node
}

// Root returns the node of the whole set.
func (t *Trie) Root() *Node { return &t.nodes[0] }

// Children returns the children of a node, in order of symbol.
func (t *Trie) Children(n *Node) []Node { return t.nodes[n.firstChild:][:n.childCount] }

// Child returns the child on the edge of a symbol, or nil.
func (t *Trie) Child(n *Node, symbol impls.Symbol) *Node {
	children := t.Children(n)
	low, high := 0, min(int(symbol), len(children)-1) // symbols are distinct, so none sits past its value
	for low < high && children[high].Symbol > symbol {
		if middle := (low + high) / 2; children[middle].Symbol < symbol {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if children[high].Symbol != symbol {
		return nil
	}
	return &children[high]
}

// Bytes returns the heap that t holds, itself included.
func (t *Trie) Bytes() int {
	return int(unsafe.Sizeof(*t)) + 4*cap(t.Order) + int(unsafe.Sizeof(Node{}))*cap(t.nodes)
}

// MaxBytes returns the most that one trie of the set can need.
func MaxBytes(set *impls.Set) float64 {
	return float64(unsafe.Sizeof(Trie{})) + 4*float64(set.Shape().Length) + float64(unsafe.Sizeof(Node{}))*2*float64(set.Len())
}

// A Builder builds tries of one set, and reuses its working space.
type Builder struct {
	set          *impls.Set
	order        []int32
	nodes        []Node
	words, spare []uint64 // a symbol above a rank
	counts       []int
}

const rankBits = 32

func symbolOf(word uint64) impls.Symbol { return impls.Symbol(word >> rankBits) }

// NewBuilder returns a Builder for set.
func NewBuilder(set *impls.Set) *Builder {
	m := set.Len()
	return &Builder{set: set, words: make([]uint64, m), spare: make([]uint64, m), counts: make([]int, set.Shape().Alphabet+1)}
}

// Build returns the trie for an ordering, which it copies.
func (b *Builder) Build(order []int32) Trie {
	for rank := range b.words {
		b.words[rank] = uint64(rank)
	}
	b.order, b.nodes = order, append(b.nodes[:0], Node{})
	b.grow(0, b.words, 0)
	return Trie{Order: slices.Clone(order), nodes: slices.Clone(b.nodes)}
}

// grow completes a node from its words, which are in rank order and share depth symbols.
func (b *Builder) grow(node int, words []uint64, depth int) {
	b.nodes[node].Best = uint32(words[0])
	if len(words) == 1 {
		b.nodes[node].Depth = uint32(len(b.order))
		return
	}
	for ; ; depth++ {
		differ := b.label(words, b.order[depth])
		if differ {
			break
		}
	}
	b.sort(words)

	first := len(b.nodes)
	for i, word := range words {
		if i == 0 || symbolOf(word) != symbolOf(words[i-1]) {
			b.nodes = append(b.nodes, Node{Symbol: symbolOf(word)})
		}
	}
	end := len(b.nodes)
	b.nodes[node].Depth, b.nodes[node].firstChild, b.nodes[node].childCount = uint32(depth), uint32(first), uint16(end-first)
	for child := first; child < end; child++ {
		count := 1
		for count < len(words) && symbolOf(words[count]) == symbolOf(words[0]) {
			count++
		}
		b.grow(child, words[:count], depth+1)
		words = words[count:]
	}
}

// label marks each word with its symbol at a position, and reports whether any differ.
func (b *Builder) label(words []uint64, position int32) (differ bool) {
	var differences uint64
	for i, word := range words {
		rank := uint32(word)
		words[i] = uint64(b.set.Word(int(rank))[position])<<rankBits | uint64(rank)
		differences |= words[i] ^ words[0]
	}
	return symbolOf(differences) != 0
}

// sort orders words by symbol and then rank, by counting if they are many.
func (b *Builder) sort(words []uint64) {
	const fewWords, countsPerWord = 8, 8 // comparing a word costs about as much as clearing and summing so many counts
	if len(words) < fewWords+len(b.counts)/countsPerWord {
		slices.Sort(words)
		return
	}
	clear(b.counts)
	for _, word := range words {
		b.counts[symbolOf(word)+1]++
	}
	for symbol := 1; symbol < len(b.counts); symbol++ {
		b.counts[symbol] += b.counts[symbol-1]
	}
	copy(b.spare, words)
	for _, word := range b.spare[:len(words)] {
		words[b.counts[symbolOf(word)]] = word
		b.counts[symbolOf(word)]++
	}
}
