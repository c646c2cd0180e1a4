package peers

import (
	"context"
	"errors"
	"math/bits"
	"runtime"

	"github.com/mlam/mlam/impls"
)

// patternMaps is ml as a Go map for each pattern of four erasures in eight bytes,
// from the four bytes shown to the four erased. It is as small as such maps get.
type patternMaps struct {
	byPattern [256]map[uint32]uint32
	orders    [256][8]uint8 // the positions shown, then those erased
	bytes     int
}

var mapShape = impls.Shape{Alphabet: 256, Length: 8}

func newPatternMaps(set *impls.Set) (impls.Memory, error) {
	if set.Shape() != mapShape {
		return nil, impls.ErrUnsupported
	}
	before, m := liveHeap(), new(patternMaps)
	for pattern := range m.byPattern {
		if bits.OnesCount(uint(pattern)) != 4 {
			continue
		}
		next := [2]int{0, 4}
		for position := range uint8(8) {
			erased := pattern >> position & 1
			m.orders[pattern][next[erased]] = position
			next[erased]++
		}
		m.byPattern[pattern] = make(map[uint32]uint32, set.Len())
		for rank := set.Len() - 1; rank >= 0; rank-- {
			order := &m.orders[pattern]
			m.byPattern[pattern][gather(set.Word(rank), order[:4])] = gather(set.Word(rank), order[4:])
		}
	}
	m.bytes = liveHeap() - before
	return m, nil
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func gather(word impls.Word, at []uint8) uint32 {
	return uint32(word[at[0]]) | uint32(word[at[1]])<<8 | uint32(word[at[2]])<<16 | uint32(word[at[3]])<<24
}

func (m *patternMaps) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	var outcome [1]impls.Outcome
	err := m.RetrieveBatch(context.Background(), []impls.Word{dst}, []impls.Word{query}, outcome[:])
	return outcome[0], err
}

// RetrieveBatch does its lookups in a loop of their own, where their cache misses can overlap.
func (m *patternMaps) RetrieveBatch(_ context.Context, dst, queries []impls.Word, outcomes []impls.Outcome) error {
	var lookups [32]struct {
		key, value uint32
		pattern    uint8
		found      bool
	}
	for first := 0; first < len(queries); first += len(lookups) {
		group := lookups[:min(len(lookups), len(queries)-first)]
		for i := range group {
			l, query := &group[i], queries[first+i]
			if err := mapShape.CheckQuery(dst[first+i], query); err != nil {
				return err
			}
			l.pattern = 0
			for position, symbol := range query {
				l.pattern |= uint8(symbol>>15) << position
			}
			if m.byPattern[l.pattern] == nil {
				return errors.New("the maps serve only queries with four erasures")
			}
			l.key = gather(query, m.orders[l.pattern][:4])
		}
		for i := range group {
			l := &group[i]
			l.value, l.found = m.byPattern[l.pattern][l.key]
		}
		for i, l := range group {
			copy(dst[first+i], queries[first+i])
			if outcomes[first+i] = impls.NoMatch; l.found {
				outcomes[first+i] = impls.Found
				for k, position := range m.orders[l.pattern][4:] {
					dst[first+i][position] = impls.Symbol(byte(l.value >> (8 * k)))
				}
			}
		}
	}
	return nil
}

func (m *patternMaps) Bytes() int { return m.bytes }
