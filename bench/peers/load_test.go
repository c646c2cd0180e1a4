package peers

import (
	"testing"

	"github.com/mlam/mlam/fixtures"
)

// BenchmarkLoad times one load from memory: each reads a random cache line, whose address the one before gave.
// The table is as large as the index of a million words, and has the same kind of pages.
func BenchmarkLoad(b *testing.B) {
	const tableBytes, lineBytes, linkBytes = 80_000_000, 64, 4
	const lineLinks = lineBytes / linkBytes
	next := make([]uint32, tableBytes/linkBytes)
	preferHugePages(next)
	lines := fixtures.NewRand(1).Perm(tableBytes / lineBytes)
	for i, line := range lines {
		next[line*lineLinks] = uint32(lines[(i+1)%len(lines)] * lineLinks)
	}
	at := uint32(0)
	b.Run("impl=chain", func(b *testing.B) {
		for b.Loop() {
			at = next[at]
		}
	})
}
