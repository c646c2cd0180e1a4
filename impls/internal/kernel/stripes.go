package kernel

import "math/bits"

// A striped row holds a word so that it is compared with a query, or written out, with no more than a shift and a mask.
// The word is cut into stripes of equal length, of which the last overlaps the one before if it must. A block of the row has a
// 16-bit lane for each symbol of a stripe, and holds several stripes, each in one field of width bits of every lane.

// The lengths of a stripe: a vector, or a limb if the word is shorter than a vector. No word may be shorter than that.
const (
	LongStripe  = 16
	ShortStripe = 4
)

// FirstClash returns the first position at which query shows a symbol that a striped row does not have, or len(query).
func FirstClash[S ~uint16](row []uint64, query []S, width, fields int) int {
	switch {
	case len(query) < LongStripe:
		return firstClashShort(row, plain(query), width, fields)
	case useAVX2:
		return firstClashAVX2(row, plain(query), width, fields)
	}
	return firstClash(row, plain(query), width, fields)
}

// clashes has the top bit set in each lane in which four shows another symbol than stored has. Its other bits mean nothing.
func clashes(stored, four uint64) uint64 {
	const low = 0x7FFF * eachOfFour
	differs := stored ^ four
	return (differs&low + low | differs) &^ ((four&low + eachOfFour) & four)
}

const topOfFour = 0x8000 * eachOfFour

func firstLane(tops uint64) int { return bits.TrailingZeros64(tops&topOfFour) / 16 }

func fieldMask(width int) uint64 { return (1<<(width&31) - 1) * eachOfFour }

func firstClashShort(row []uint64, query []uint16, width, fields int) int {
	mask, last, at := fieldMask(width), len(query)-ShortStripe, 0
	for _, limb := range row {
		for range fields {
			if found := clashes(limb&mask, loadFour(query[at:at+4])); found&topOfFour != 0 {
				return at + firstLane(found)
			}
			if at == last {
				return len(query)
			}
			at, limb = min(last, at+ShortStripe), limb>>(width&31)
		}
	}
	return len(query)
}

func firstClash(row []uint64, query []uint16, width, fields int) int {
	mask, last := fieldMask(width), len(query)-LongStripe
	for at, limb, shift := 0, 0, 0; ; at = min(last, at+LongStripe) {
		block, stripe := (*[4]uint64)(row[limb:limb+4]), (*[LongStripe]uint16)(query[at:at+LongStripe])
		p, q, r, s := loadFour(stripe[0:]), loadFour(stripe[4:]), loadFour(stripe[8:]), loadFour(stripe[12:])
		agree := p & q & r & s // all ones if the stripe is erased
		switch {
		case ^agree == 0:
		case fields == 1 && (block[0]^p)|(block[1]^q)|(block[2]^r)|(block[3]^s) == 0:
			agree = topOfFour
		case mask&topOfFour == 0:
			a, b, c, d := block[0]>>(shift&63), block[1]>>(shift&63), block[2]>>(shift&63), block[3]>>(shift&63)
			agree = narrowAgrees(a, p, mask) & narrowAgrees(b, q, mask) & narrowAgrees(c, r, mask) & narrowAgrees(d, s, mask)
		default:
			agree = ^(clashes(block[0], p) | clashes(block[1], q) | clashes(block[2], r) | clashes(block[3], s))
		}
		if ^agree&topOfFour != 0 {
			return at + clashInStripe(block, stripe, shift, mask)
		}
		if at == last {
			return len(query)
		}
		shift += width
		if shift == width*fields {
			limb, shift = limb+4, 0
		}
	}
}

// narrowAgrees is the complement of clashes, in half the steps, for symbols under a mask that leaves the top bit to erasures.
func narrowAgrees(stored, four, mask uint64) uint64 { return (topOfFour - (stored^four)&mask) | four }

// clashInStripe returns the first lane at which a stripe clashes. There must be one.
func clashInStripe(block *[4]uint64, stripe *[LongStripe]uint16, shift int, mask uint64) int {
	for i := 0; ; i++ {
		if found := clashes(block[i]>>(shift&63)&mask, loadFour(stripe[4*i:4*i+4])); found&topOfFour != 0 {
			return 4*i + firstLane(found)
		}
	}
}

// Unstripe writes the word of a striped row into symbols.
func Unstripe[S ~uint16](symbols []S, row []uint64, width, fields int) {
	switch {
	case len(symbols) < LongStripe:
		unstripeShort(plain(symbols), row, width, fields)
	case useAVX2:
		unstripeAVX2(plain(symbols), row, width, fields)
	default:
		unstripe(plain(symbols), row, width, fields)
	}
}

func unstripeShort(symbols []uint16, row []uint64, width, fields int) {
	mask, last, at := fieldMask(width), len(symbols)-ShortStripe, 0
	for _, limb := range row {
		for range fields {
			storeFour(symbols[at:at+4], limb&mask)
			if at == last {
				return
			}
			at, limb = min(last, at+ShortStripe), limb>>(width&31)
		}
	}
}

func unstripe(symbols []uint16, row []uint64, width, fields int) {
	mask, last, used := fieldMask(width), len(symbols)-LongStripe, width*fields
	if fields == 1 { // the row has the symbols as they are
		for at, limb := 0, 0; at < len(symbols); at, limb = at+LongStripe, limb+4 {
			block, stripe := (*[4]uint64)(row[limb:limb+4]), (*[LongStripe]uint16)(symbols[min(at, last):])
			storeFour(stripe[0:], block[0])
			storeFour(stripe[4:], block[1])
			storeFour(stripe[8:], block[2])
			storeFour(stripe[12:], block[3])
		}
		return
	}
	for at, limb, shift := 0, 0, 0; ; at = min(last, at+LongStripe) {
		block, stripe := (*[4]uint64)(row[limb:limb+4]), (*[LongStripe]uint16)(symbols[at:at+LongStripe])
		storeFour(stripe[0:], block[0]>>(shift&63)&mask)
		storeFour(stripe[4:], block[1]>>(shift&63)&mask)
		storeFour(stripe[8:], block[2]>>(shift&63)&mask)
		storeFour(stripe[12:], block[3]>>(shift&63)&mask)
		if at == last {
			return
		}
		shift += width
		if shift == used {
			limb, shift = limb+4, 0
		}
	}
}

// Shown writes the positions of the first symbols of query that are not erased, and returns how many. It
// stops when it has want of them, or up to three more, for which positions must have room.
func Shown[S ~uint16](positions []int32, query []S, want int) (count int) {
	note := func(at int) {
		positions[count] = int32(at)
		count += 1 - (int(query[at])+1)>>16
	}
	at := 0
	for ; at+4 <= len(query) && count < want; at += 4 {
		if ^loadFour(query[at:at+4]) != 0 {
			note(at)
			note(at + 1)
			note(at + 2)
			note(at + 3)
		}
	}
	for ; at < len(query) && count < want; at++ {
		note(at)
	}
	return count
}

// LoadFour returns the first four symbols as the lanes of a limb.
func LoadFour[S ~uint16](symbols []S) uint64 { return loadFour(symbols) }

// ShownOfFour is LoadFour for a query. The lanes of symbols that are not erased have width ones in known; the others are zero in both.
func ShownOfFour[S ~uint16](query []S, width int) (value, known uint64) {
	four := loadFour(query)
	known = symbolLanes().NonZero(^four) >> 15 * (1<<(width&31) - 1)
	return four & known, known
}
