// Package ml is the maximum likelihood associative memory of Gripon and Rabbat.
//
// It answers with the first word of S(w̄) by rank, which maximises the success
// probability of Definition 2. When S(w̄) is empty the outcome is NoMatch and the
// answer is the query. Every implementation gives the same answers, and is an
// [impls.Lister].
package ml

import "github.com/mlam/mlam/impls"

// none is the rank of a word that was not found. It ranks after every word.
const none = impls.MaxWords

func noMatch(dst, query impls.Word) (impls.Outcome, error) {
	copy(dst, query)
	return impls.NoMatch, nil
}
