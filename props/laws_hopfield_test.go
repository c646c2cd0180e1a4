package props

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/hopfield"
)

func init() {
	addTests(modelTests{
		model:       "hopfield",
		optionMixes: hopfieldMixes,
		drawOptions: drawHopfieldOptions,
		newToy:      newToyHopfield,
		toyModels:   []string{"hopfield", "hopfield:self=true", "hopfield:clamp=true,seed=5,steps=3,update=async", "hopfield:rule=dense,steps=2"},
		bugs:        hopfieldBugs,
		otherTies: map[string]impls.Builder{
			"hopfield:update=async": correct("hopfield:update=async,seed=9"),
			AnyModel:                newToy("hopfield", "weights clipped to a sign"),
		},
	})
}

var hopfieldMixes = []string{
	"hopfield:self=true",
	"hopfield:update=async",
	"hopfield:clamp=true,steps=2",
	"hopfield:clamp=true,seed=7,self=true,update=async",
	"hopfield:order=rank,rule=storkey,self=true",
	"hopfield:rule=storkey,seed=3,update=async",
	"hopfield:rule=projection,self=true",
	"hopfield:clamp=true,rule=projection,update=async",
	"hopfield:epochs=1,order=rank,rule=perceptron",
	"hopfield:epochs=4,margin=2.5,rule=perceptron,seed=3,update=async",
	"hopfield:degree=2,rule=dense",
	"hopfield:degree=21,rule=dense,steps=2,update=async",
	"hopfield:clamp=true,degree=exp,rule=dense,update=async",
	"hopfield:steps=20,temperature=0.5",
	"hopfield:seed=1,steps=20,temperature=2,update=async",
}

func drawHopfieldOptions(pick func(...string) string) []string {
	options := []string{
		pick("rule=hebb", "rule=storkey", "rule=storkey,order=rank", "rule=projection", "rule=dense", "rule=perceptron"),
		pick("update=sync", "update=async"),
		pick("clamp=false", "clamp=false", "clamp=true"),
		"steps=" + pick("100", "1", "2", "20"),
		"seed=" + pick("0", "1", "2", "77", "255"),
	}
	if options[0] == "rule=dense" {
		return append(options, "degree="+pick("2", "exp", "3", "4", "21"))
	}
	options = append(options, "temperature="+pick("0", "0", "0", "0.4", "2"))
	if options[0] == "rule=perceptron" {
		return append(options, "margin="+pick("1", "1", "0.3", "4"), "epochs="+pick("1", "3", "20"), pick("order=shuffle", "order=rank"))
	}
	return append(options, pick("self=false", "self=true"))
}

var hopfieldBugs = []bug{
	{model: "hopfield", fault: "sign(0) is -1", law: "FixedPoint"},
	{model: "hopfield", fault: "diagonal kept", law: "SettlesAsDefined"},
	{model: "hopfield:self=true", fault: "diagonal dropped", law: "Exercise1"},
	{model: "hopfield:self=true", fault: "weights clipped to a sign", law: "Exercise2"},
	{model: "hopfield:self=true", fault: "last word skipped", law: "Exercise3"},
	{model: "hopfield", fault: "sum overflows 8 bits", law: "LargeSets"},
	{model: "hopfield", fault: "sum overflows 16 bits", law: "LargeSets"},
	{model: "hopfield", fault: "only one triangle filled", law: "SymmetricWeights"},
	{model: "hopfield", fault: "neurons past the last whole 64 unread", law: "Boundaries"},
	{model: "hopfield", fault: "erasure read as symbol 0", law: "OnePatternRecovered"},
	{model: "hopfield", fault: "only one step taken", law: "FixedPoint"},
	{model: "hopfield", fault: "cycles not noticed", law: "ShortCycles"},
	{model: "hopfield", fault: "undecodable symbol returned", law: "WellFormed"},
	{model: "hopfield:update=async", fault: "sweep reads stale neurons", law: "EnergyNeverRises"},
	{model: "hopfield:clamp=true", fault: "clamp forgotten after a step", law: "KnownSymbolsStay"},
	{model: "hopfield:degree=2,rule=dense", fault: "overlaps rectified", law: "DegreeTwoIsHebb"},
	{model: "hopfield:degree=exp,rule=dense", fault: "Hebb's rule run instead", law: "ClosePatternRecovered", build: correct("hopfield")},
	{model: "hopfield:rule=projection,self=true", fault: "Hebb's rule run instead", law: "StoredPatternsRest",
		build: correct("hopfield:self=true")},
	{model: "hopfield:rule=storkey", fault: "diagonal kept", law: "OnePatternIsHebb", build: correct("hopfield:rule=storkey,self=true")},
	{model: "hopfield:rule=perceptron", fault: "Hebb's rule run instead", law: "LearnedPatternsRest", build: correct("hopfield")},
	{model: "hopfield:rule=perceptron", fault: "only one epoch run", law: "LearnedPatternsRest",
		build: correct("hopfield:epochs=1,rule=perceptron")},
	{model: "hopfield:rule=perceptron", fault: "margin halved", law: "PerceptronEpoch", build: correct("hopfield:margin=0.5,rule=perceptron")},
	{model: "hopfield:rule=perceptron", fault: "words learned by rank", law: "PerceptronEpoch",
		build: correct("hopfield:order=rank,rule=perceptron")},
	{model: "hopfield:epochs=3,rule=perceptron", fault: "one epoch too many", law: "PerceptronEpoch",
		build: correct("hopfield:epochs=4,rule=perceptron")},
	{model: "hopfield:steps=20,temperature=1.5", fault: "temperature halved", law: "MeanField",
		build: correct("hopfield:steps=20,temperature=0.75")},
	{model: "hopfield", fault: "last answer tried first", law: "Repeatable", build: wrap("hopfield", triesLastAnswerFirst)},
	{model: "hopfield", fault: "weights shown halved", law: "SymmetricWeights",
		build: extend("hopfield", func(m impls.Memory, _ *impls.Set) impls.Memory { return halvedWeights{Memory: m} })},
	{model: "hopfield:temperature=0.8", fault: "one symbol inverted", law: "BeatsChance", build: answering(invertsFirst)},
	{model: "hopfield", fault: "weights not counted", law: "BytesMatchHeap", build: claimsOneByte(correct("hopfield:rule=projection"))},
	{model: "hopfield", fault: "trace cut short", law: "TraceEndsAtAnswer",
		build: extend("hopfield", func(m impls.Memory, _ *impls.Set) impls.Memory { return shortTrace{Memory: m} })},
}

// halvedWeights shows a matrix other than the one that it has learned.
type halvedWeights struct{ impls.Memory }

func (m halvedWeights) Weights() (*mat.SymDense, error) {
	weights, err := m.Memory.(weigher).Weights()
	weights.ScaleSym(0.5, weights)
	return weights, err
}

// A shortTrace leaves out the steps after the start.
type shortTrace struct{ impls.Memory }

func (m shortTrace) Steps(ctx context.Context, query impls.Word) ([]impls.Step, error) {
	steps, err := m.Memory.(impls.Tracer).Steps(ctx, query)
	return steps[:1], err
}

// A toyHopfield learns by Hebb's rule, or is dense of degree 2 or 3.
type toyHopfield struct {
	toy
	options  hopfield.Options
	patterns [][]int
	weights  [][]int
}

func (m *toyHopfield) Bytes() int {
	return m.toy.Bytes() + 8*len(m.weights)*(len(m.weights)+len(m.patterns))
}

func newToyHopfield(base toy) impls.Memory {
	m := &toyHopfield{toy: base}
	m.options, _ = catalog.OptionsOf(hopfield.Model, base.Model)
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
			case m.fault == "only one triangle filled" && j > i,
				m.fault == "neurons past the last whole 64 unread" && len(row) > 64 && j >= len(row)&^63:
				row[j] = 0
			}
		}
		if m.options.Self == (m.fault == "diagonal kept" || m.fault == "diagonal dropped") {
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
	if m.options.Rule != hopfield.Dense {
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
	if m.options.Rule == hopfield.Dense {
		f := func(x int) int {
			if x < 0 && m.fault == "overlaps rectified" {
				return 0
			}
			if m.options.Degree == 2 {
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
	state, order := start, hopfield.Order(len(start), m.options.Seed)
	var before []int
	outcome := impls.Capped
	for step := 0; step < cmp.Or(m.options.Steps, hopfield.DefaultSteps) && outcome == impls.Capped; step++ {
		next := slices.Clone(state)
		seen, overlaps := state, m.overlaps(state)
		if m.options.Async && m.fault != "sweep reads stale neurons" {
			seen = next
		}
		for _, i := range order {
			if !m.options.Clamp || start[i] == 0 || m.fault == "clamp forgotten after a step" && step > 0 {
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
		dst[i] = impls.Symbol(symbol)
		if symbol >= m.shape.Alphabet && m.fault != "undecodable symbol returned" {
			dst[i] = impls.Erased
			if outcome == impls.Found {
				outcome = impls.Undecodable
			}
		}
	}
	return outcome, nil
}

func TestHopfieldSmallCases(t *testing.T) {
	const correlated = "1111110 1111101 1111011"
	wantSmallCases(t, []smallCase{
		{model: "hopfield", stored: "10", query: "11", answer: "11", outcome: impls.Cycle},
		{model: "hopfield:self=true", stored: "10", query: "11", answer: "11", outcome: impls.Found},
		{model: "hopfield", stored: "111", query: "110", answer: "111", outcome: impls.Found},
		{model: "hopfield", stored: correlated, query: "1111110", answer: "1111111", outcome: impls.Found},
		{model: "hopfield:rule=projection", stored: correlated, query: "1111110", answer: "1111110", outcome: impls.Found},
		{model: "hopfield:rule=storkey", stored: "111", query: "110", answer: "111", outcome: impls.Found},
		{model: "hopfield:rule=storkey", stored: "10", query: "11", answer: "11", outcome: impls.Cycle},
	})
}

func TestHebbSumsPass8And16Bits(t *testing.T) {
	t.Parallel()
	shape := impls.Shape{Alphabet: 2, Length: 26}
	for _, count := range []int{130, 33_000, 70_000} {
		words := wordsOf(must(fixtures.Uniform(impls.Shape{Alphabet: 2, Length: shape.Length - 8}, count, 1)))
		for i, tail := range words {
			words[i] = slices.Concat(spell("10110010"), tail)
		}
		wantSameAsNaive(t, "hopfield", must(impls.NewSet(shape, words, nil)))
	}
}

func TestImageOf65536Pixels(t *testing.T) {
	t.Parallel()
	set := must(fixtures.Uniform(impls.Shape{Alphabet: 2, Length: 256 * 256}, 2, 1))
	query := damage(fixtures.NewRand(1), set.Shape(), set.Word(1), 10_000, 10_000)
	ran := 0
	for _, impl := range catalog.Names("hopfield") {
		memory, err := must(catalog.Builder("hopfield", impl))(set)
		if errors.Is(err, impls.ErrTooLarge) && strings.Contains(err.Error(), "needs 17179869184 bytes") {
			continue
		}
		if err != nil {
			t.Fatalf("%s: %v", impl, err)
		}
		ran++
		if memory.Bytes() > 4<<20 || !retrieve(t, memory, query).Equal(Reply{Word: set.Word(1), Outcome: impls.Found}) {
			t.Errorf("%s holds %d bytes, or loses the image", impl, memory.Bytes())
		}
	}
	if ran == 0 {
		t.Error("every implementation refuses the image")
	}
}

// TestExercise1Tally: without self-coupling, 4 wrong neurons of 9 leave a tie.
func TestExercise1Tally(t *testing.T) {
	shape := impls.Shape{Alphabet: 2, Length: 9}
	for _, impl := range catalog.Names("hopfield") {
		tally := map[string]int{}
		for _, pattern := range wordsOf(must(fixtures.Uniform(shape, 512, 1))) {
			query := slices.Clone(pattern)
			for i := range 4 {
				query[i] ^= 1
			}
			got := retrieve(t, stored(t, "hopfield", impl, must(impls.NewSet(shape, []impls.Word{pattern}, nil))), query)
			switch wrong := got.Word.Mismatches(pattern); {
			case got.Outcome == impls.Cycle:
				tally["cycle"]++
			case wrong == 0:
				tally["recover"]++
			case wrong == 9:
				tally["invert"]++
			}
		}
		if want := map[string]int{"recover": 491, "invert": 16, "cycle": 5}; !maps.Equal(tally, want) {
			t.Errorf("%s: got %v, want %v", impl, tally, want)
		}
	}
}
