package gbnn_test

import (
	"fmt"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/gbnn"
)

func ExampleNetwork_Trace() {
	set, _ := impls.NewSet(impls.Shape{Alphabet: 3, Length: 3}, []impls.Word{{0, 1, 2}, {0, 2, 0}, {1, 2, 1}}, nil)
	network, _ := gbnn.NewBitpacked(set, gbnn.Options{})
	fmt.Printf("density %.2f\n", network.Density())

	steps, outcome, _ := network.Trace(impls.Word{0, impls.Erased, impls.Erased})
	for _, step := range steps {
		fmt.Println(step)
	}
	fmt.Println(outcome)
	// Output:
	// density 0.33
	// [[0] [0 1 2] [0 1 2]]
	// [[0] [1 2] [0 2]]
	// [[0] [1 2] [0 2]]
	// ambiguous
}

// Taking the lowest neuron of each cluster can spell a word that is no clique.
func Example_clique() {
	set, _ := impls.NewSet(impls.Shape{Alphabet: 3, Length: 3}, []impls.Word{{0, 1, 2}, {0, 2, 0}}, nil)
	for _, rule := range []gbnn.Rule{gbnn.SumOfMax, gbnn.Clique} {
		network, _ := gbnn.NewBitpacked(set, gbnn.Options{Rule: rule})
		word := impls.Word{0, impls.Erased, impls.Erased}
		outcome, _ := network.Retrieve(word, word)
		fmt.Println(word, outcome)
	}
	// Output:
	// [0 1 0] ambiguous
	// [0 1 2] found
}
