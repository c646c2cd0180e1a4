package packed

import (
	"slices"
	"testing"

	"github.com/mlam/mlam/impls"
)

// A lane keeps only a symbol's low bits, so a symbol that is too large could pass for a stored one, or for an erasure.
func TestPackQueryRefusesJustTheSymbolsPastTheAlphabet(t *testing.T) {
	symbols := []impls.Symbol{0, 1, 2, 199, 200, 255, 256, 0x0101, 0x7FFF, 0x8000, 0xFF00, 0xFFFE, impls.Erased}
	for _, alphabet := range []int{2, 200, 256, impls.MaxAlphabet} {
		for _, length := range []int{1, 3, 4, 8, 11, 64, 70} {
			c := NewCodec(impls.Shape{Alphabet: alphabet, Length: length})
			q := Query{Value: make([]uint64, c.Limbs), Known: make([]uint64, c.Limbs)}
			for position := range length {
				for _, symbol := range symbols {
					query := slices.Repeat(impls.Word{1, impls.Erased, 0}, length)[:length]
					query[position] = symbol
					valid := int(symbol) < alphabet || symbol == impls.Erased
					if err := c.PackQuery(&q, query, query); (err == nil) != valid {
						t.Fatalf("A = %d, query %v: the error is %v", alphabet, query, err)
					}
				}
			}
		}
	}
}
