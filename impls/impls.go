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

// KernelVariable is the environment variable by which a process may choose one of the Kernels.
const KernelVariable = kernel.PathVariable

// Kernels names the code that inner loops can run on this machine, the fastest last: "portable", "avx2" and "avx512".
func Kernels() []string { return kernel.Paths() }

// Kernel names the code that they run: the fastest, unless KernelVariable names another of the Kernels.
func Kernel() string { return kernel.Path() }
