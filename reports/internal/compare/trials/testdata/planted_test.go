// Benchmarks whose cost short turns on one core could hide. A trial changes
// their constants in work_test.go.
package subject

import "testing"

// BenchmarkTable looks up random places of a table.
func BenchmarkTable(b *testing.B) {
	table := make([]uint32, tableBytes/4)
	for i := range table {
		table[i] = uint32(i)
	}
	at := uint32(1)
	for b.Loop() {
		at = (at+table[at>>4%uint32(len(table))])*1664525 + 1013904223
	}
	kept = at
}

var (
	kept    uint32
	buffers [64][]*byte
)

// BenchmarkGarbage allocates buffers that the collector must scan, and drops them a while later.
func BenchmarkGarbage(b *testing.B) {
	i := 0
	for b.Loop() {
		buffers[i%len(buffers)] = make([]*byte, bufferBytes/8)
		i++
	}
}
