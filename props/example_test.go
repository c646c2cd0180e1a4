package props_test

import (
	"fmt"

	"github.com/mlam/mlam/props"
)

func ExampleLaws() {
	for _, law := range props.Laws("ml") {
		if law.Name == "HeaviestWins" {
			fmt.Println(law.Sentence)
		}
	}
	// Output: No word of S(w̄) is heavier than the answer.
}
