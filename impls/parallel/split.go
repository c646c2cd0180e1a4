package parallel

import (
	"context"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
)

// Split returns m with its batches split by query over goroutines. The result is an [impls.Tracer] if m is.
func Split(m impls.Memory) impls.Memory {
	if tracer, ok := m.(impls.Tracer); ok {
		return splitTracer{split: split{Memory: m}, Tracer: tracer}
	}
	return split{Memory: m}
}

type split struct{ impls.Memory }

type splitTracer struct {
	split
	impls.Tracer
}

func (s split) RetrieveBatch(ctx context.Context, dst, queries []impls.Word, outcomes []impls.Outcome) error {
	return Batch(ctx, s.Memory, dst, queries, outcomes)
}

// Cost returns the cost of an implementation that is another one, split. So that
// no choice depends on the machine, it counts on two cores.
func Cost[O any](serial func(O, describe.Size) describe.Cost) func(O, describe.Size) describe.Cost {
	const cores, stepsToWake = 2, 20_000
	return func(o O, size describe.Size) describe.Cost {
		cost := serial(o, size)
		cost.Store += stepsToWake
		cost.Query /= cores
		cost.Parallel = true
		return cost
	}
}
