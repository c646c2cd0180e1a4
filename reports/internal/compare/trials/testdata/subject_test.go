// The ten benchmarks of the trials. A trial slows one by raising its constant
// in work_test.go.
package subject

import (
	"bytes"
	"crypto/sha256"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

var sink uint64

func random(n int) []uint64 {
	rng, values := rand.New(rand.NewPCG(1, 2)), make([]uint64, n)
	for i := range values {
		values[i] = rng.Uint64()
	}
	return values
}

func BenchmarkArithmetic(b *testing.B) {
	x := uint64(1)
	for b.Loop() {
		for range arithmeticSteps {
			x = (x ^ x>>29) * 0xBF58476D1CE4E5B9
		}
	}
	sink = x
}

// BenchmarkCacheMisses follows one cycle through 32 MiB, each load waiting for the last.
func BenchmarkCacheMisses(b *testing.B) {
	const lines, perLine = 1 << 19, 16
	next := make([]uint32, lines*perLine)
	for i := range uint32(lines) {
		next[i*perLine] = (i*1664525 + 1013904223) % lines * perLine
	}
	at := uint32(0)
	for b.Loop() {
		for range cacheMisses {
			at = next[at]
		}
	}
	sink = uint64(at)
}

func BenchmarkScan(b *testing.B) {
	values := random(1 << 18)
	for b.Loop() {
		count := 0
		for _, v := range values {
			count += bits.OnesCount64(v)
		}
		sink = uint64(count)
	}
}

func BenchmarkCopy(b *testing.B) {
	src, dst := random(1<<15), random(1<<15)
	for b.Loop() {
		copy(dst, src)
	}
}

func BenchmarkSort(b *testing.B) {
	src, dst := random(1<<12), random(1<<12)
	for b.Loop() {
		copy(dst, src)
		slices.Sort(dst)
	}
}

func BenchmarkBinarySearch(b *testing.B) {
	keys, i := random(1<<12), 0
	sorted := slices.Sorted(slices.Values(keys))
	for b.Loop() {
		slices.BinarySearch(sorted, keys[i%len(keys)])
		i++
	}
}

func BenchmarkMap(b *testing.B) {
	keys, set, i := random(1<<14), map[uint64]uint64{}, 0
	for _, key := range keys {
		set[key] = key
	}
	for b.Loop() {
		sink += set[keys[i%len(keys)]]
		i++
	}
}

func BenchmarkHash(b *testing.B) {
	data := make([]byte, 4096)
	for b.Loop() {
		sha256.Sum256(data)
	}
}

func BenchmarkFormat(b *testing.B) {
	buffer := make([]byte, 0, 32)
	for b.Loop() {
		strconv.AppendFloat(buffer, 0.138, 'g', -1, 64)
	}
}

func BenchmarkAllocate(b *testing.B) {
	text := bytes.Repeat([]byte("word "), 100)
	for b.Loop() {
		bytes.Fields(text)
	}
}
