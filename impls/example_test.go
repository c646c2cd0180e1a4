package impls_test

import (
	"fmt"

	"github.com/mlam/mlam/impls"
)

func ExampleNewSet() {
	words := []impls.Word{{2, 2}, {0, 1}, {1, 0}, {1, 0}}
	set, _ := impls.NewSet(impls.Shape{Alphabet: 3, Length: 2}, words, nil)
	for rank := range set.Len() {
		fmt.Println(set.Word(rank), set.Weight(rank))
	}
	// Output:
	// [1 0] 2
	// [0 1] 1
	// [2 2] 1
}
