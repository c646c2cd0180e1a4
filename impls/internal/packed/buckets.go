package packed

import "slices"

// Buckets groups ranks by key. Within a bucket they stay in order. Bucket k has
// the places from Buckets[k] up to Buckets[k+1].
type Buckets []uint32

// CountBuckets returns the buckets for the ranks below count, whose keys have keyBits bits.
func CountBuckets(count, keyBits int, key func(rank int) uint64) Buckets {
	starts := make(Buckets, 1<<keyBits+1)
	for rank := range count {
		starts[key(rank)+1]++
	}
	for k := 1; k < len(starts); k++ {
		starts[k] += starts[k-1]
	}
	return starts
}

// Fill tells put the place of each rank. It returns where each bucket's ranks end.
func (b Buckets) Fill(count int, key func(rank int) uint64, put func(place, rank int)) (ends []uint32) {
	ends = slices.Clone(b)
	for rank := range count {
		next := &ends[key(rank)]
		put(int(*next), rank)
		*next++
	}
	return ends
}

// Places returns where the last bucket ends.
func (b Buckets) Places() int { return int(b[len(b)-1]) }

// Crowding returns how many ranks share the bucket of a rank drawn at random.
func (b Buckets) Crowding() float64 {
	squares := 0.0
	for k, end := range b[1:] {
		squares += float64(end-b[k]) * float64(end-b[k])
	}
	return squares / float64(b.Places())
}

// NextSubset returns the subset of mask's bits that follows subset in numeric
// order, and 0 after the last.
func NextSubset(subset, mask uint64) uint64 { return (subset - mask) & mask }
