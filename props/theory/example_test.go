package theory_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/props/theory"
)

func ExampleEnsemble() {
	e, err := theory.New(impls.Shape{Alphabet: 2, Length: 4096}, 1001, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("error %s in %.0f bits\n", e.MLError().Text(4), e.Entropy())
	// Output: error 4.787e-1231 in 4091557 bits
}

func ExampleSetError() {
	words, err := fixtures.English(4)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(theory.SetError(context.Background(), words, 4))
	// Output: 0.9995904995904996 <nil>
}
