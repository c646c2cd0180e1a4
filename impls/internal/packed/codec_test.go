package packed

import (
	"testing"

	"github.com/mlam/mlam/impls"
)

func TestPackBytesIsLosslessOnlyForBytesAndErasures(t *testing.T) {
	for position := range 8 {
		for symbol := range 1 << 16 {
			word := impls.Word{0, 255, impls.Erased, 1, impls.Erased, 7, 128, 255}
			word[position] = impls.Symbol(symbol)
			if _, _, lossless := PackBytes(word); lossless != (symbol < 256 || word[position] == impls.Erased) {
				t.Fatalf("%v: lossless is %v", word, lossless)
			}
		}
	}
}
