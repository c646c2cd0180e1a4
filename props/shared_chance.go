package props

import (
	"fmt"
	"math"
	"slices"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
)

func init() { Register(BeatsChance) }

// BeatsChance sends words of fresh uniform sets through several channels. The
// query tells a memory that ignores its set nothing about the damaged symbols,
// so each of its guesses is right with a known chance, whatever its strategy.
//
// The evidence of a score is guesses·KL(share right ‖ chance). By Chernoff's
// bound, luck reaches evidence e with probability at most exp(-e) for each score
// and number of guesses. There are under 4·10⁹ of those, so luck passes the law
// less than once in a million runs.
//
// By the inequalities of Pinsker and Hoeffding, a memory that is right 0.05 more
// often than chance in any one score stays below promisingEvidence after
// chanceSets sets with probability under exp(-2·12000·(0.05 - √(8/24000))²) < 10⁻¹⁰.
const (
	passingEvidence   = 36
	promisingEvidence = 8 // the number of sets is doubled while some score has this much
	chanceSets        = 12_000
	maxChanceSets     = 8 * chanceSets
)

// The loads of BeatsChance. A network at a temperature holds a word only among
// few neurons, and a memory that keeps a share of its words needs many words.
var (
	chanceShapes = []impls.Shape{
		{Alphabet: 2, Length: 3}, {Alphabet: 2, Length: 4}, {Alphabet: 2, Length: 6}, {Alphabet: 16, Length: 8}, {Alphabet: 2, Length: 64},
	}
	chanceCounts = []int{1, 2, 5, 32}
)

// A score counts guesses of one kind.
type score struct {
	logChance      float64 // of a right guess without the set
	guesses, right int
}

func (s *score) add(right bool) {
	s.guesses++
	if right {
		s.right++
	}
}

// evidence is 0 unless the guesses are right more often than chance.
func (s *score) evidence() float64 {
	right, wrong, guesses := float64(s.right), float64(s.guesses-s.right), float64(s.guesses)
	chance := math.Exp(s.logChance)
	if right <= chance*guesses {
		return 0
	}
	evidence := right * (math.Log(right/guesses) - s.logChance)
	if wrong > 0 {
		evidence += wrong * (math.Log(wrong/guesses) - math.Log1p(-chance))
	}
	return evidence
}

// A probe scores the answers to one channel, which either erases or flips.
type probe struct {
	channel        fixtures.Channel
	words, symbols score
}

func newProbes(shape impls.Shape) (probes []probe) {
	n, alphabet := shape.Length, float64(shape.Alphabet)
	share := func(oneIn int) int { return (n + oneIn - 1) / oneIn }
	for _, erased := range slices.Compact([]int{1, share(4), share(2), n}) {
		probes = append(probes, probe{
			channel: fixtures.Channel{Erased: erased},
			words:   score{logChance: -float64(erased) * math.Log(alphabet)},
			symbols: score{logChance: -math.Log(alphabet)},
		})
	}
	for _, flipped := range slices.Compact([]int{1, share(8)}) {
		logSources := 0.0 // the query can come from C(n, k)·(A - 1)ᵏ words
		for i := range flipped {
			logSources += math.Log(float64(n-i) / float64(i+1) * (alphabet - 1))
		}
		probes = append(probes, probe{
			channel: fixtures.Channel{Flipped: flipped},
			words:   score{logChance: -logSources},
			symbols: score{logChance: math.Log(float64(flipped) / float64(n) / (alphabet - 1))},
		})
	}
	return probes
}

// add scores an answer. Only a guess that could be right counts, so a memory
// loses nothing by leaving an erasure or by answering that nothing fits.
func (p *probe) add(word, query, answer impls.Word) {
	for i, symbol := range answer {
		damaged := query[i] == impls.Erased || p.channel.Flipped > 0
		if damaged && symbol != query[i] && symbol != impls.Erased {
			p.symbols.add(symbol == word[i])
		}
	}
	if !slices.Contains(answer, impls.Erased) && answer.Mismatches(query) == p.channel.Flipped {
		p.words.add(slices.Equal(answer, word))
	}
}

// A load is a size of set, with the scores of the memories built on such sets.
type load struct {
	shape    impls.Shape
	words    []impls.Word // of the last set
	probes   []probe
	stored   int   // sets
	declined int   // sets since the last that was stored
	refusal  error // the last
}

// dropped reports whether the builder has declined so many sets in a row that it is given no more.
func (l *load) dropped() bool {
	const maxDeclined = 100
	return l.declined >= maxDeclined
}

// setsPerTurn favours the cheap loads, as a network's cost is the square of its neurons.
func (l *load) setsPerTurn() int {
	const neuronsOfOneSet, most = 64, 64
	ratio := neuronsOfOneSet / (l.shape.Length * l.shape.SymbolBits())
	return min(max(1, ratio*ratio), most)
}

func (l *load) evidence() (most float64) {
	for i := range l.probes {
		most = max(most, l.probes[i].words.evidence(), l.probes[i].symbols.evidence())
	}
	return most
}

// sample stores a fresh set and sends one of its words through each channel. The
// words are drawn independently, so the one sent is uniform.
func (l *load) sample(c *Case) {
	c.restartTimer()
	for _, word := range l.words {
		for i := range word {
			word[i] = impls.Symbol(c.Rand.IntN(l.shape.Alphabet))
		}
	}
	memory, err := c.build(must(impls.NewSet(l.shape, l.words, nil)))
	if err != nil {
		l.declined++
		l.refusal = err
		return
	}
	l.declined = 0
	l.stored++
	for i := range l.probes {
		p := &l.probes[i]
		query := damage(c.Rand, l.shape, l.words[0], p.channel.Erased, p.channel.Flipped)
		p.add(l.words[0], query, c.AskOf(memory, query).Word)
	}
}

// sampleUpTo samples the loads in turn, until each has so many sets or the law
// is passed. It returns the most evidence that any score then has.
func sampleUpTo(c *Case, loads []*load, sets int) (evidence float64) {
	for sampling := true; sampling; {
		sampling, evidence = false, 0
		for _, l := range loads {
			for turn := l.setsPerTurn(); turn > 0 && l.stored < sets && !l.dropped(); turn-- {
				l.sample(c)
				sampling = true
			}
			evidence = max(evidence, l.evidence())
			if evidence >= passingEvidence {
				return evidence
			}
		}
	}
	return evidence
}

// BeatsChance binds every model. One that may rightly forget registers it for the options with which it does not.
var BeatsChance = Law{
	Name:     "BeatsChance",
	Sentence: "At a light load, the memory restores damaged words or symbols more often than any memory that ignores its set.",
	Source:   "Definition 2",
	Sets:     oneSeed,
	Check: func(c *Case) {
		var loads []*load
		for _, shape := range c.shapesNear(chanceShapes) {
			for _, count := range chanceCounts {
				loads = append(loads, &load{shape: shape, words: impls.NewWords(count, shape.Length), probes: newProbes(shape)})
			}
		}
		evidence := sampleUpTo(c, loads, chanceSets)
		for sets := 2 * chanceSets; sets <= maxChanceSets && evidence >= promisingEvidence && evidence < passingEvidence; sets *= 2 {
			evidence = sampleUpTo(c, loads, sets)
		}
		if evidence >= passingEvidence {
			return
		}
		var sets int
		var shapes []impls.Shape
		for _, l := range loads {
			if l.stored >= chanceSets {
				sets += l.stored
				shapes = append(shapes, l.shape)
			}
		}
		if sets == 0 {
			panic(result{refusal: fmt.Errorf("%w (too few sets were stored to judge by)", loads[0].refusal)})
		}
		c.forgetInput()
		c.Failf("on %d random sets of %d to %d words, with shapes {A n} %v, it restored them no better than guessing does",
			sets, slices.Min(chanceCounts), slices.Max(chanceCounts), slices.Compact(shapes))
	},
}
