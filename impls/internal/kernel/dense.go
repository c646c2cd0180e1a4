package kernel

// A dense string has symbols of width bits end to end, from the lowest bit of its first limb on, and a limb to spare.

// BitsFrom returns the 64 bits of a dense string from bit at on.
func BitsFrom(dense []uint64, at int) uint64 {
	limb, shift := uint(at)/64, uint(at)%64
	return dense[limb]>>shift | dense[limb+1]<<1<<(63-shift)
}

// A spreader moves four symbols of a dense string into the lanes of a limb. Products stand for shifts, as in packLimb.
type spreader struct{ firstPair, secondPair, pairFactor, evens, odds, oddFactor uint64 }

var spreaders = func() (byWidth [17]spreader) {
	for width := range byWidth {
		pair, evens := uint64(1)<<(2*width)-1, (uint64(1)<<width-1)*(1<<32+1)
		byWidth[width] = spreader{
			firstPair: pair, secondPair: pair << (2 * width), pairFactor: 1 << (32 - 2*width),
			evens: evens, odds: evens << width, oddFactor: 1 << (16 - width),
		}
	}
	return byWidth
}()

func (s *spreader) spread(bits uint64) uint64 {
	pairs := bits&s.firstPair + bits&s.secondPair*s.pairFactor
	return pairs&s.evens + pairs&s.odds*s.oddFactor
}

// FirstDenseClash is FirstClash for the symbols of a dense string from bit at on.
func FirstDenseClash[S ~uint16](dense []uint64, at int, query []S, width int) int {
	s, position := &spreaders[width], 0
	for ; position <= len(query)-4; position += 4 {
		four := loadFour(query[position : position+4])
		if ^four == 0 {
			continue
		}
		if found := clashes(s.spread(BitsFrom(dense, at+position*width)), four); found&topOfFour != 0 {
			return position + firstLane(found)
		}
	}
	for ; position < len(query); position++ {
		if symbol := query[position]; ^symbol != 0 && symbol != S(s.spread(BitsFrom(dense, at+position*width))) {
			break
		}
	}
	return position
}

// UnpackDense fills symbols from a dense string, from bit at on.
func UnpackDense[S ~uint16](symbols []S, dense []uint64, at, width int) {
	s, position := &spreaders[width], 0
	for ; position <= len(symbols)-4; position += 4 {
		storeFour(symbols[position:position+4], s.spread(BitsFrom(dense, at+position*width)))
	}
	for ; position < len(symbols); position++ {
		symbols[position] = S(s.spread(BitsFrom(dense, at+position*width)))
	}
}
