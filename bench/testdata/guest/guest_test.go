// Package guest uses bench.Run as an outsider would. TestGuests reads its output.
package guest

import (
	"testing"

	"github.com/mlam/mlam/bench"
	"github.com/mlam/mlam/bench/workload"
	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
)

// echo recalls nothing.
type echo struct{}

func (echo) Bytes() int { return 94 }

func (echo) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	copy(dst, query)
	return impls.NoMatch, nil
}

func newEcho(*impls.Set) (impls.Memory, error) { return echo{}, nil }

var glyphs = bench.Sets("my glyphs", fixtures.Glyphs())

func BenchmarkEcho(b *testing.B) { bench.Run(b, "ml", "echo", newEcho, glyphs) }

func BenchmarkStandard(b *testing.B) { bench.Run(b, "gbnn:steps=3,rule=sum-of-max", "echo", newEcho) }

func BenchmarkRefusal(b *testing.B) {
	bench.Run(b, "ml", "picky", func(*impls.Set) (impls.Memory, error) { return nil, impls.ErrUnsupported }, glyphs)
}

func BenchmarkTakenName(b *testing.B) { bench.Run(b, "ml", "trie", newEcho) }

func BenchmarkUnknownModel(b *testing.B) { bench.Run(b, "kohonen", "echo", newEcho) }

func BenchmarkNotExact(b *testing.B) {
	guest := bench.Guest{Model: "ml", Name: "echo", Build: newEcho, Exact: true}
	matrix := workload.For("glyphs", []*impls.Set{fixtures.Glyphs()}, "ml")
	bench.Suite{Workloads: matrix, Impls: []string{}, Guests: []bench.Guest{guest}}.Retrieve(b)
}
