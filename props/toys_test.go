package props

import (
	"cmp"
	"math"
	"runtime"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/gbnn"
	"github.com/mlam/mlam/impls/hopfield"
)

// The toys are the four models written again, as an outsider might: they have
// only Retrieve, and share no dynamics with the catalog. Each can be given one
// fault. Without any they must pass, which also checks naive against a second
// reading of the definitions.

type toy struct {
	model
	fault string
	shape impls.Shape
	words []impls.Word
}

func (m *toy) Bytes() int { return len(m.words) * (2*m.shape.Length + 24) }

func newToy(model, fault string) impls.Builder {
	return func(set *impls.Set) (impls.Memory, error) {
		base := toy{must(parseModel(model, nil)), fault, set.Shape(), wordsOf(set)}
		switch m := set.Len(); fault {
		case "last word skipped":
			base.words = base.words[:m-1]
		case "words past the last whole 8 lost":
			base.words = base.words[:cmp.Or(m&^7, m)]
		case "words past the last whole 256 lost":
			base.words = base.words[:cmp.Or(m&^255, m)]
		case "last block lost at a multiple of 32 words":
			if m%32 == 0 {
				base.words = base.words[:m-32]
			}
		case "last word lost at a multiple of 64 words":
			if m%64 == 0 {
				base.words = base.words[:m-1]
			}
		case "only 4,096 words stored":
			base.words = base.words[:min(m, 4096)]
		case "weights ignored":
			slices.SortFunc(base.words, slices.Compare)
		case "weights cut to float32":
			order := make([]int, m)
			for rank := range order {
				order[rank] = rank
			}
			slices.SortFunc(order, func(a, b int) int {
				return cmp.Or(cmp.Compare(float32(set.Weight(b)), float32(set.Weight(a))), slices.Compare(set.Word(a), set.Word(b)))
			})
			for i, rank := range order {
				base.words[i] = set.Word(rank)
			}
		}
		switch base.Name {
		case "hopfield":
			return newToyHopfield(base), nil
		case "gbnn":
			return newToyGBNN(base), nil
		}
		return &toyScan{toy: base, scratch: make(impls.Word, base.shape.Length)}, nil
	}
}

// A toyScan is ml or nearest.
type toyScan struct {
	toy
	scratch impls.Word
}

func (m *toyScan) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := m.shape.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	if m.fault == "scratch shared between goroutines" {
		copy(m.scratch, query)
		query = m.scratch
		runtime.Gosched() // as a long scan would be interrupted, even on one core
	}
	best, least := -1, math.MaxInt
	for rank, word := range m.words {
		distance := m.distance(word, query)
		if distance < least || distance == least && m.fault == "last of equals taken" {
			best, least = rank, distance
		}
		if least == 0 && m.fault != "last of equals taken" || least == 1 && m.fault == "search ends at distance 1" {
			break
		}
	}
	if best < 0 || least > 0 && m.Name == "ml" && m.fault != "nearest word invented" {
		if m.fault != "stale answer after no match" {
			copy(dst, query)
		}
		return impls.NoMatch, nil
	}
	if m.fault == "rank cut to 16 bits" {
		best = int(uint16(best))
	}
	copy(dst, m.words[best])
	return impls.Found, nil
}

func (m *toyScan) distance(word, query impls.Word) (distance int) {
	if m.fault == "" {
		return word.Mismatches(query)
	}
	n := len(query)
	switch {
	case m.fault == "symbols past the last whole 64 unread" && n > 64:
		n -= n % 64
	case m.fault == "last symbol unread at a multiple of 256" && n%256 == 0:
		n--
	}
	for i, symbol := range query[:n] {
		switch {
		case symbol == impls.Erased && m.fault == "erasure read as symbol 0":
			symbol = 0
		case symbol == impls.Erased, symbol == 255 && m.fault == "symbol 255 read as an erasure":
			continue
		}
		switch difference := symbol ^ word[i]; m.fault {
		case "symbols cut to 8 bits":
			distance += min(1, int(uint8(difference)))
		case "bits counted for symbols":
			for ; difference != 0; difference &= difference - 1 {
				distance++
			}
		default:
			distance += min(1, int(difference))
		}
	}
	switch m.fault {
	case "distance overflows a signed byte":
		return int(int8(distance))
	case "search radius limited to 2":
		return min(distance, 3)
	}
	return distance
}

// A toyHopfield learns by Hebb's rule, or is dense of degree 2 or 3.
type toyHopfield struct {
	toy
	patterns [][]int
	weights  [][]int
}

func (m *toyHopfield) Bytes() int {
	return m.toy.Bytes() + 8*len(m.weights)*(len(m.weights)+len(m.patterns))
}

func newToyHopfield(base toy) *toyHopfield {
	m := &toyHopfield{toy: base}
	for _, word := range m.words {
		m.patterns = append(m.patterns, m.encode(word))
	}
	for i := range m.shape.Length * m.shape.SymbolBits() {
		row := make([]int, m.shape.Length*m.shape.SymbolBits())
		for _, pattern := range m.patterns {
			for j := range row {
				row[j] += pattern[i] * pattern[j]
			}
		}
		for j, weight := range row {
			switch {
			case m.fault == "sum overflows 8 bits":
				row[j] = int(int8(weight))
			case m.fault == "sum overflows 16 bits":
				row[j] = int(int16(weight))
			case m.fault == "weights clipped to a sign":
				row[j] = cmp.Compare(weight, 0)
			case m.fault == "only one triangle filled" && j > i, m.fault == "neurons past the last whole 64 unread" && len(row) > 64 && j >= len(row)&^63:
				row[j] = 0
			}
		}
		if m.Hopfield.Self == (m.fault == "diagonal kept" || m.fault == "diagonal dropped") {
			row[i] = 0
		}
		m.weights = append(m.weights, row)
	}
	return m
}

func (m *toyHopfield) encode(word impls.Word) (state []int) {
	for _, symbol := range word {
		for bit := m.shape.SymbolBits() - 1; bit >= 0; bit-- {
			switch {
			case symbol != impls.Erased:
				state = append(state, 2*int(symbol>>bit&1)-1)
			case m.fault == "erasure read as symbol 0":
				state = append(state, -1)
			default:
				state = append(state, 0)
			}
		}
	}
	return state
}

// overlaps are what a dense toy, which is always synchronous, needs of a state.
func (m *toyHopfield) overlaps(state []int) []int {
	if m.Hopfield.Rule != hopfield.Dense {
		return nil
	}
	overlaps := make([]int, len(m.patterns))
	for k := range overlaps {
		for j, spin := range state {
			overlaps[k] += m.patterns[k][j] * spin
		}
	}
	return overlaps
}

func (m *toyHopfield) sign(state, overlaps []int, i int) int {
	field := 0
	if m.Hopfield.Rule == hopfield.Dense {
		f := func(x int) int {
			if x < 0 && m.fault == "overlaps rectified" {
				return 0
			}
			if m.Hopfield.Degree == 2 {
				return x * x
			}
			return x * x * x
		}
		for k, pattern := range m.patterns {
			o := overlaps[k] - pattern[i]*state[i]
			field += f(o+pattern[i]) - f(o-pattern[i])
		}
	} else {
		for j, weight := range m.weights[i] {
			field += weight * state[j]
		}
	}
	if field > 0 || field == 0 && m.fault != "sign(0) is -1" {
		return 1
	}
	return -1
}

func (m *toyHopfield) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := m.shape.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	start := m.encode(query)
	state, order := start, hopfield.Order(len(start), m.Hopfield.Seed)
	var before []int
	outcome := impls.Capped
	for step := 0; step < cmp.Or(m.Hopfield.Steps, 100) && outcome == impls.Capped; step++ {
		next := slices.Clone(state)
		seen, overlaps := state, m.overlaps(state)
		if m.Hopfield.Async && m.fault != "sweep reads stale neurons" {
			seen = next
		}
		for _, i := range order {
			if !m.Hopfield.Clamp || start[i] == 0 || m.fault == "clamp forgotten after a step" && step > 0 {
				next[i] = m.sign(seen, overlaps, i)
			}
		}
		switch {
		case slices.Equal(next, state), m.fault == "only one step taken":
			outcome = impls.Found
		case slices.Equal(next, before) && m.fault != "cycles not noticed":
			outcome = impls.Cycle
		}
		before, state = state, next
	}
	for i := range dst {
		symbol := 0
		for _, spin := range state[i*m.shape.SymbolBits():][:m.shape.SymbolBits()] {
			symbol = 2*symbol + (spin+1)/2
		}
		if dst[i] = impls.Symbol(symbol); symbol >= m.shape.Alphabet && m.fault != "undecodable symbol returned" {
			if dst[i] = impls.Erased; outcome == impls.Found {
				outcome = impls.Undecodable
			}
		}
	}
	return outcome, nil
}

// A toyGBNN follows sum-of-max or sum-of-sum.
type toyGBNN struct {
	toy
	edges []bool
}

func (m *toyGBNN) edge(c int, a impls.Symbol, d int, b impls.Symbol) *bool {
	if m.fault == "symbols cut to 8 bits" {
		a, b = a&0xFF, b&0xFF
	}
	n, alphabet := m.shape.Length, m.shape.Alphabet
	return &m.edges[((c*n+d)*alphabet+int(b))*alphabet+int(a)]
}

func (m *toyGBNN) Bytes() int { return m.toy.Bytes() + len(m.edges) }

func newToyGBNN(base toy) *toyGBNN {
	neurons := base.shape.Length * base.shape.Alphabet
	m := &toyGBNN{base, make([]bool, neurons*neurons)}
	for _, word := range m.words {
		for c, a := range word {
			for d, b := range word {
				edge := m.edge(c, a, d, b)
				*edge = c != d && (!*edge || m.fault != "edges toggled, not set")
			}
		}
	}
	return m
}

func (m *toyGBNN) step(active [][]impls.Symbol) [][]impls.Symbol {
	next := make([][]impls.Symbol, len(active))
	gamma := cmp.Or(m.GBNN.Gamma, float64(m.shape.Length*m.shape.Alphabet))
	if m.fault == "gamma is 1" {
		gamma = 1
	}
	for c := range active {
		if m.GBNN.Rule == gbnn.SumOfMax {
			next[c] = slices.DeleteFunc(slices.Clone(active[c]), func(a impls.Symbol) bool {
				for d := range active {
					ignored := d == c || d == len(active)-1 && m.fault == "last cluster never consulted"
					if !ignored && !slices.ContainsFunc(active[d], func(b impls.Symbol) bool { return *m.edge(c, a, d, b) }) {
						return true
					}
				}
				return false
			})
			continue
		}
		scores := make([]float64, m.shape.Alphabet)
		for d := range active {
			for _, b := range active[d] {
				if d == c {
					scores[b] += gamma
				}
				for a := range scores {
					if *m.edge(c, impls.Symbol(a), d, b) {
						scores[a]++
					}
				}
			}
		}
		top := slices.Max(scores)
		for a, score := range scores {
			if score == top {
				next[c] = append(next[c], impls.Symbol(a))
			}
		}
	}
	return next
}

func (m *toyGBNN) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := m.shape.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	active, filled := make([][]impls.Symbol, len(query)), m.shape.Alphabet
	if m.fault == "neurons past the last whole 64 start off" && filled > 64 {
		filled &^= 63
	}
	for c, symbol := range query {
		if symbol != impls.Erased {
			active[c] = []impls.Symbol{symbol}
		}
		for a := 0; a < filled && symbol == impls.Erased && m.GBNN.Rule == gbnn.SumOfMax; a++ {
			active[c] = append(active[c], impls.Symbol(a))
		}
	}
	outcome := impls.Capped
	for step := 0; step < cmp.Or(m.GBNN.Steps, m.GBNN.Rule.DefaultSteps()) && outcome == impls.Capped; step++ {
		next := m.step(active)
		if slices.ContainsFunc(next, func(cluster []impls.Symbol) bool { return len(cluster) == 0 }) {
			copy(dst, query)
			return impls.NoMatch, nil
		}
		if slices.EqualFunc(next, active, slices.Equal) || m.fault == "only one step taken" {
			outcome = impls.Found
		}
		active = next
	}
	for c, cluster := range active {
		if dst[c] = cluster[0]; m.fault == "highest neuron taken" {
			dst[c] = cluster[len(cluster)-1]
		}
		if len(cluster) > 1 && outcome == impls.Found && m.fault != "ambiguity not reported" {
			outcome = impls.Ambiguous
		}
	}
	return outcome, nil
}
