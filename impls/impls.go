// Package impls is the vocabulary that every associative memory here shares.
//
// A [Set] holds distinct [Word]s of one [Shape] in rank order. A [Builder]
// turns it into a [Memory], which answers a query: a word in which some
// symbols may be [Erased] or wrong. Each model has a package below this
// one, and package catalog finds them by name.
//
// As in the paper, A is the alphabet size, n the word length, m the number of
// words, r the number of erasures, and S(w̄) the stored words that agree with
// query w̄ on every symbol that it shows.
package impls

import "github.com/mlam/mlam/impls/internal/kernel"

// Kernel names the code that inner loops run on this machine: "avx2" or "portable".
func Kernel() string { return kernel.Path() }
