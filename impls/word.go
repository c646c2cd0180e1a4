package impls

import (
	"strconv"
	"strings"
)

// A Symbol is a letter of the alphabet, counted from 0, or Erased.
type Symbol uint16

// Erased is the paper's ⊥: a position whose symbol is unknown.
const Erased Symbol = 0xFFFF

// A Word is a sequence of symbols. Queries and answers may hold Erased.
type Word []Symbol

// NewWords returns count zeroed words that lie side by side in one array.
func NewWords(count, length int) []Word {
	symbols := make(Word, count*length)
	words := make([]Word, count)
	for i := range words {
		words[i] = symbols[i*length : (i+1)*length : (i+1)*length]
	}
	return words
}

// Fits reports whether w agrees with query on every symbol that query shows:
// d(w, w̄) = 0 in equation (3). The two must be equally long.
func (w Word) Fits(query Word) bool {
	w = w[:len(query)]
	for i, symbol := range query {
		if symbol != Erased && symbol != w[i] {
			return false
		}
	}
	return true
}

// Mismatches counts the symbols that query shows and w does not have there.
// The two must be equally long.
func (w Word) Mismatches(query Word) int {
	w = w[:len(query)]
	count := 0
	for i, symbol := range query {
		if symbol == Erased {
			continue
		}
		if symbol != w[i] {
			count++
		}
	}
	return count
}

// String gives the symbols as numbers, and an erasure as "?": "[7 4 0 ?]".
func (w Word) String() string {
	symbols := make([]string, len(w))
	for i, symbol := range w {
		symbols[i] = "?"
		if symbol != Erased {
			symbols[i] = strconv.Itoa(int(symbol))
		}
	}
	return "[" + strings.Join(symbols, " ") + "]"
}
