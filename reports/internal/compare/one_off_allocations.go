package compare

import (
	"math"
	"time"
)

// mayDifferByOneOffs reports whether the sides' counts differ visibly, but by only a few allocations in all.
func mayDifferByOneOffs(tallies []tally) bool {
	const visible, mostAllocs, mostBytes = 1.02, 32, 1 << 20
	base, head := tallies[0].perOp(), tallies[len(tallies)-1].perOp()
	differ := func(a, b float64) bool { return whole(max(a, b)) > visible*whole(min(a, b)) }
	extra := sum(head, -1, base)
	iterations := float64(tallies[0].iterations)
	isFew := math.Abs(extra.Allocs)*iterations <= mostAllocs && math.Abs(extra.Bytes)*iterations <= mostBytes
	return isFew && (differ(base.Allocs, head.Allocs) || differ(base.Bytes, head.Bytes))
}

// dropOneOffAllocations measures again, and keeps the lesser counts. What does not recur,
// such as the runtime's allocations for a new thread, go test would spread over a second.
func (s *sampler) dropOneOffAllocations(p turnPlan, length time.Duration, tallies []tally) error {
	again, err := s.measure(p, length)
	for side, t := range again {
		cost, scale := &tallies[side].cost, float64(tallies[side].iterations)/float64(t.iterations)
		cost.Allocs, cost.Bytes = min(cost.Allocs, scale*t.cost.Allocs), min(cost.Bytes, scale*t.cost.Bytes)
	}
	return err
}
