package packed

// Buckets groups ranks by key. Within a bucket they stay in order. Bucket k has
// the places from Buckets[k] up to Buckets[k+1].
type Buckets []uint32

// NewBuckets sorts the ranks below count by their keys of keyBits bits, and tells put each one's place.
func NewBuckets(count, keyBits int, key func(rank int) uint64, put func(place, rank int)) Buckets {
	starts := make(Buckets, 1<<keyBits+2)
	for rank := range count {
		starts[key(rank)+2]++
	}
	for k := 2; k < len(starts); k++ {
		starts[k] += starts[k-1]
	}
	for rank := range count {
		next := &starts[key(rank)+1]
		put(int(*next), rank)
		*next++
	}
	return starts[:len(starts)-1]
}

// Crowding returns how many ranks share the bucket of a rank drawn at random.
func (b Buckets) Crowding() float64 {
	squares := 0.0
	for k, end := range b[1:] {
		squares += float64(end-b[k]) * float64(end-b[k])
	}
	return squares / float64(b[len(b)-1])
}

// NextSubset returns the subset of mask's bits that follows subset in numeric
// order, and 0 after the last.
func NextSubset(subset, mask uint64) uint64 { return (subset - mask) & mask }
