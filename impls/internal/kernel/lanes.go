package kernel

// evenOfFour has the first and the third 16-bit lane.
const evenOfFour = 0x0000_FFFF_0000_FFFF

// symbolLanes describes a limb that holds four symbols as a Word does.
func symbolLanes() Lanes { return Lanes{Low: 0x7FFF * eachOfFour, High: 0x8000 * eachOfFour} }

// Fits reports whether word agrees with every symbol of query that is not erased.
// It needs four symbols or more, and takes them four at a time.
func Fits[S ~uint16](word, query []S) bool {
	clash := func(at int) bool {
		four := loadFour(query[at : at+4])
		return symbolLanes().NonZero(^four)&symbolLanes().NonZero(four^loadFour(word[at:at+4])) != 0
	}
	for at := 0; at < len(query)-4; at += 4 {
		if clash(at) {
			return false
		}
	}
	return !clash(len(query) - 4)
}

// PackLanes packs symbols into lanes of width bits, perLimb to a limb. The lanes of those that are not erased are full
// of ones in known; the others are zero in both rows. It returns MaxSuccessor(symbols), but 1 if that is 0.
// There must be at least one symbol, and limbs for all.
func PackLanes[S ~uint16](value, known []uint64, symbols []S, width, perLimb int) int {
	if useBMI2 {
		return packLanesBMI2(&value[0], &known[0], plain(symbols), width, perLimb)
	}
	return packLanes(value, known, plain(symbols), width, perLimb)
}

func packLanes(value, known []uint64, symbols []uint16, width, perLimb int) int {
	for j := 0; j*perLimb < len(symbols); j++ {
		value[j], known[j] = packLimb(symbols[j*perLimb:min(len(symbols), (j+1)*perLimb)], width)
	}
	return max(1, MaxSuccessor(symbols))
}

// PackLimb is PackLanes for symbols that fit one limb.
func PackLimb[S ~uint16](symbols []S, width int) (value, known uint64, successor int) {
	if useBMI2 && len(symbols) >= 4 {
		return packLimbBMI2(plain(symbols), width)
	}
	successor = max(1, maxSuccessor(plain(symbols)))
	value, known = packLimb(plain(symbols), width)
	return value, known, successor
}

// PackValidLimb is PackLimb for symbols that need no check.
func PackValidLimb[S ~uint16](symbols []S, width int) (value, known uint64) {
	if useBMI2 && len(symbols) >= 4 {
		value, known, _ = packLimbBMI2(plain(symbols), width)
		return value, known
	}
	return packLimb(plain(symbols), width)
}

func packLimb(symbols []uint16, width int) (value, known uint64) {
	// Products stand for shifts, which would all queue for one register.
	one := uint64(1) << (width & 31)
	two, place := one*one, uint64(1)
	squeeze := func(four uint64) uint64 {
		pairs := four&evenOfFour + four>>16&evenOfFour*one
		return pairs&0xFFFF_FFFF + pairs>>32*two
	}
	for ; len(symbols) >= 4; symbols = symbols[4:] {
		four := loadFour(symbols)
		shown := symbolLanes().NonZero(^four) >> 15 * (one - 1)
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

// UnpackLanes is the inverse of PackLanes.
func UnpackLanes[S ~uint16](symbols []S, limbs []uint64, width, perLimb int) {
	if useBMI2 {
		unpackLanesBMI2(plain(symbols), &limbs[0], width, perLimb)
		return
	}
	unpackLanes(plain(symbols), limbs, width, perLimb)
}

func unpackLanes(symbols []uint16, limbs []uint64, width, perLimb int) {
	for j := 0; j*perLimb < len(symbols); j++ {
		unpackLimb(symbols[j*perLimb:min(len(symbols), (j+1)*perLimb)], limbs[j], width)
	}
}

// UnpackLimb is the inverse of PackLimb.
func UnpackLimb[S ~uint16](symbols []S, limb uint64, width int) {
	if useBMI2 && len(symbols) >= 4 {
		unpackLimbBMI2(plain(symbols), limb, width)
		return
	}
	unpackLimb(plain(symbols), limb, width)
}

func unpackLimb(symbols []uint16, limb uint64, width int) {
	shift := uint(width) & 31
	mask := uint64(1)<<shift - 1
	pairMask, eachPair := mask<<shift|mask, mask<<32|mask
	for ; len(symbols) >= 4; symbols = symbols[4:] {
		pairs := limb & pairMask
		limb >>= 2 * shift
		pairs |= limb & pairMask << 32
		limb >>= 2 * shift
		storeFour(symbols, pairs&eachPair|pairs>>shift&eachPair<<16)
	}
	for i := range symbols {
		symbols[i] = uint16(limb & mask)
		limb >>= shift
	}
}
