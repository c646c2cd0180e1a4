package sdm

import (
	"math"
	"math/big"
	"testing"

	"github.com/mlam/mlam/impls"
)

func TestKanervasShare(t *testing.T) {
	for radius, share := range shares(1000) {
		if radius == 451 && math.Abs(share-0.001072) > 5e-7 || radius == 1000 && math.Abs(share-1) > 1e-12 {
			t.Errorf("in 1,000 bits, radius %d reaches %v", radius, share)
		}
	}
}

// exactRadius is the least r with (Σ C(N, k) / 2ᴺ)³ · 2·m·locations ≥ 1, the sum being over k ≤ r.
func exactRadius(bits, count, locations int64) int {
	within, coefficient, whole := new(big.Int), big.NewInt(1), new(big.Int).Lsh(big.NewInt(1), uint(3*bits))
	for radius := int64(0); ; radius++ {
		within.Add(within, coefficient)
		cube := new(big.Int).Exp(within, big.NewInt(3), nil)
		if cube.Mul(cube, big.NewInt(2*count*locations)).Cmp(whole) >= 0 {
			return int(radius)
		}
		coefficient.Mul(coefficient, big.NewInt(bits-radius))
		coefficient.Div(coefficient, big.NewInt(radius+1))
	}
}

// Powers of two make exact ties.
func TestTheDefaultRadiusIsExact(t *testing.T) {
	for _, bits := range []int{1, 2, 3, 5, 7, 8, 15, 23, 63, 64, 101, 255, 256, 1000, 1501} {
		for _, locations := range []int{1, 4, 2000, 4096} {
			for _, count := range []int{1, 4, 32, 100, 1 << 20} {
				got := Options{Locations: locations}.RadiusFor(impls.Shape{Alphabet: 2, Length: bits}, count)
				if want := exactRadius(int64(bits), int64(count), int64(locations)); got != want {
					t.Errorf("%d bits, %d locations, %d words: got %d, want %d", bits, locations, count, got, want)
				}
			}
		}
	}
}
