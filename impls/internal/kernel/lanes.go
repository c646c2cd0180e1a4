package kernel

// EvenOfFour has the first and the third 16-bit lane.
const EvenOfFour = 0x0000_FFFF_0000_FFFF

// worthACall is the number of symbols from which one limb goes to the assembly.
const worthACall = 12

func sixteens() Lanes { return Lanes{Low: 0x7FFF * EachOfFour, High: 0x8000 * EachOfFour} }

// Fits reports whether word agrees with every symbol of query that is not erased.
// It needs four symbols or more, and takes them four at a time.
func Fits[S ~uint16](word, query []S) bool {
	clash := func(at int) bool {
		four := LoadFour(query[at : at+4])
		return sixteens().NonZero(^four)&sixteens().NonZero(four^LoadFour(word[at:at+4])) != 0
	}
	for at := 0; at < len(query)-4; at += 4 {
		if clash(at) {
			return false
		}
	}
	return !clash(len(query) - 4)
}

// PackLanes is PackLimb for each limb of value, with perLimb symbols
// in each. It reads symbols in fours, so up to three more must follow.
func PackLanes[S ~uint16](value, known []uint64, symbols []S, width, perLimb int) {
	if useBMI2 {
		packLanesBMI2(value, known, plain(symbols), perLimb, 4*width, (1<<width-1)*EachOfFour, 1<<(perLimb*width)-1)
		return
	}
	for j := range value {
		value[j], known[j] = PackLimb(symbols[j*perLimb:][:perLimb], width)
	}
}

// UnpackLanes is the inverse of PackLanes. It may overwrite the three symbols that follow.
func UnpackLanes[S ~uint16](symbols []S, limbs []uint64, width, perLimb int) {
	if useBMI2 {
		unpackLanesBMI2(plain(symbols), limbs, perLimb, 4*width, (1<<width-1)*EachOfFour)
		return
	}
	for j, limb := range limbs {
		UnpackLimb(symbols[j*perLimb:][:perLimb], limb, width)
	}
}

// PackLimb packs symbols into lanes of width bits, which must fit one limb. The
// lanes of those that are not erased are full of ones in known; the others are
// zero in both results.
func PackLimb[S ~uint16](symbols []S, width int) (value, known uint64) {
	// Products stand for shifts, which would all queue for one register.
	one := uint64(1) << (width & 31)
	two, place := one*one, uint64(1)
	squeeze := func(four uint64) uint64 {
		pairs := four&EvenOfFour + four>>16&EvenOfFour*one
		return pairs&0xFFFF_FFFF + pairs>>32*two
	}
	if fours := len(symbols) &^ 3; useBMI2 && fours >= worthACall {
		var v, k [1]uint64
		PackLanes(v[:], k[:], symbols, width, fours)
		value, known, place, symbols = v[0], k[0], 1<<(fours*width), symbols[fours:]
	}
	for ; len(symbols) >= 4; symbols = symbols[4:] {
		four := LoadFour(symbols)
		shown := sixteens().NonZero(^four) >> 15 * (one - 1)
		value += squeeze(four&shown) * place
		known += squeeze(shown) * place
		place *= two * two
	}
	for _, symbol := range symbols {
		shown := (1 - (uint64(symbol)+1)>>16) * (one - 1)
		value += uint64(symbol) & shown * place
		known += shown * place
		place *= one
	}
	return value, known
}

// UnpackLimb fills symbols from the lanes of limb.
func UnpackLimb[S ~uint16](symbols []S, limb uint64, width int) {
	shift := uint(width) & 31
	mask := uint64(1)<<shift - 1
	pairMask, eachPair := mask<<shift|mask, mask<<32|mask
	if fours := len(symbols) &^ 3; useBMI2 && fours >= worthACall {
		UnpackLanes(symbols, []uint64{limb}, width, fours)
		limb, symbols = limb>>(fours*width), symbols[fours:]
	}
	for ; len(symbols) >= 4; symbols = symbols[4:] {
		pairs := limb & pairMask
		limb >>= 2 * shift
		pairs |= limb & pairMask << 32
		limb >>= 2 * shift
		StoreFour(symbols, pairs&eachPair|pairs>>shift&eachPair<<16)
	}
	for i := range symbols {
		symbols[i] = S(limb & mask)
		limb >>= shift
	}
}
