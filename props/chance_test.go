package props

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
)

// A strategy edits a copy of the query into the answer.
type strategy func(rng *rand.Rand, set *impls.Set, answer impls.Word)

// A strategyMemory is a memory with a strategy. Its choices are a hash of the query.
type strategyMemory struct {
	*impls.Set
	edit strategy
}

func answering(edit strategy) impls.Builder {
	return func(set *impls.Set) (impls.Memory, error) { return strategyMemory{Set: set, edit: edit}, nil }
}

func (m strategyMemory) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := m.Shape().CheckQuery(dst, query); err != nil {
		return 0, err
	}
	hash := uint64(0)
	for _, symbol := range query {
		hash = 31*hash + uint64(symbol)
	}
	copy(dst, query)
	m.edit(fixtures.NewRand(hash), m.Set, dst)
	return impls.Capped, nil
}

// These strategies read only the shape of the set.

func zeros(_ *rand.Rand, _ *impls.Set, answer impls.Word) { clear(answer) }

func echo(*rand.Rand, *impls.Set, impls.Word) {}

func guess(rng *rand.Rand, set *impls.Set, answer impls.Word) {
	for i, symbol := range answer {
		if symbol == impls.Erased {
			answer[i] = impls.Symbol(rng.IntN(set.Shape().Alphabet))
		}
	}
}

// invertsFirst is as good a guess as any at a word with one flip.
func invertsFirst(rng *rand.Rand, set *impls.Set, answer impls.Word) {
	guess(rng, set, answer)
	answer[0] = impls.Symbol((int(answer[0]) + 1) % set.Shape().Alphabet)
}

// These strategies are weak, but use the words.

// closest returns the word with the fewest mismatches among the first count, which must be 1 or more.
func closest(set *impls.Set, count int, query impls.Word) impls.Word {
	best := set.Word(0)
	for rank := range count {
		if set.Word(rank).Mismatches(query) < best.Mismatches(query) {
			best = set.Word(rank)
		}
	}
	return best
}

func keepsOneIn(share int) strategy {
	return func(_ *rand.Rand, set *impls.Set, answer impls.Word) {
		if set.Len() >= share {
			copy(answer, closest(set, set.Len()/share, answer))
		}
	}
}

func looksOneTimeIn(times int) strategy {
	return func(rng *rand.Rand, set *impls.Set, answer impls.Word) {
		if rng.IntN(times) == 0 {
			copy(answer, closest(set, set.Len(), answer))
		}
		guess(rng, set, answer)
	}
}

// when applies a strategy to the queries with so many erasures, and guesses at the others.
func when(erasures int, edit strategy) strategy {
	return func(rng *rand.Rand, set *impls.Set, answer impls.Word) {
		erased := 0
		for _, symbol := range answer {
			if symbol == impls.Erased {
				erased++
			}
		}
		if erased == erasures {
			edit(rng, set, answer)
		}
		guess(rng, set, answer)
	}
}

// spoilsShownSymbols fills a tenth of the erasures from a word, and gets every other symbol wrong or guesses it.
func spoilsShownSymbols(rng *rand.Rand, set *impls.Set, answer impls.Word) {
	word := closest(set, set.Len(), answer)
	for i, symbol := range answer {
		switch {
		case symbol != impls.Erased:
			answer[i] = impls.Symbol((int(word[i]) + 1) % set.Shape().Alphabet)
		case rng.IntN(10) == 0:
			answer[i] = word[i]
		}
	}
	guess(rng, set, answer)
}

// coincidences switches on each neuron that shares a word with every neuron that the query shows as on.
func coincidences(_ *rand.Rand, set *impls.Set, answer impls.Word) {
	query := slices.Clone(answer)
	for i := range answer {
		answer[i] = 1
		for j, symbol := range query {
			joined := symbol != 1
			for rank := 0; rank < set.Len() && !joined; rank++ {
				joined = set.Word(rank)[i] == 1 && set.Word(rank)[j] == 1
			}
			if !joined {
				answer[i] = 0
			}
		}
	}
}

func onlyBinary(build impls.Builder) impls.Builder {
	return func(set *impls.Set) (impls.Memory, error) {
		if set.Shape().Alphabet != 2 {
			return nil, impls.ErrUnsupported
		}
		return build(set)
	}
}

// wantPasses fails unless a law of AnyModel holds on each of so many seeds.
func wantPasses(t *testing.T, law string, seeds int, build impls.Builder) {
	t.Helper()
	setFlag(t, "rapid.checks", "5")
	if testing.Short() {
		seeds = 1
	}
	for seed := range seeds {
		setFlag(t, "rapid.seed", fmt.Sprint(1+seed))
		if r := record(t, lawNamed(t, AnyModel, law, longTimeout), build); r.skipped || r.failure != "" {
			t.Fatalf("RAPID_SEED=%d: %s%s", 1+seed, r.reason, r.failure)
		}
	}
}

func TestWeakMemoriesBeatChance(t *testing.T) {
	hundredBits := impls.Shape{Alphabet: 2, Length: 100}
	for name, build := range map[string]impls.Builder{
		"clipped weights":            newToy("hopfield", "weights clipped to a sign"),
		"one step":                   correct("hopfield:steps=1"),
		"temperature 1":              correct("hopfield:temperature=1"),
		"temperature 2":              correct("hopfield:seed=1,steps=20,temperature=2,update=async"),
		"half of the words":          answering(keepsOneIn(2)),
		"a twentieth of the words":   answering(keepsOneIn(20)),
		"Willshaw":                   onlyBinary(answering(coincidences)),
		"one shape":                  only(hundredBits, correct("hopfield")),
		"one symbol":                 only(impls.Shape{Alphabet: 2, Length: 1}, correct("ml")),
		"one query in a hundred":     answering(looksOneTimeIn(100)),
		"never a whole word":         only(hundredBits, answering(spoilsShownSymbols)),
		"only flips":                 answering(when(0, keepsOneIn(1))),
		"only erasures":              correct("ml"),
		"one erased bit, 55 percent": only(impls.Shape{Alphabet: 2, Length: 24}, answering(when(1, looksOneTimeIn(10)))),
	} {
		t.Run(name, func(t *testing.T) { wantPasses(t, "BeatsChance", 4, build) })
	}
}

func TestBeatsChanceOnOneShapeOrTooFewSets(t *testing.T) {
	law, shape := lawNamed(t, AnyModel, "BeatsChance", longTimeout), impls.Shape{Alphabet: 3, Length: 2}
	setFlag(t, "rapid.checks", "5")
	wantFailure(t, record(t, law, only(shape, answering(invertsFirst))), "no better than guessing")
	builds := 0
	stopsStoring := func(set *impls.Set) (impls.Memory, error) {
		builds++
		if builds > 1000 {
			return nil, impls.ErrTooLarge
		}
		return answering(zeros)(set)
	}
	if r := record(t, law, stopsStoring); !strings.Contains(r.reason, "too few sets") {
		t.Errorf("the failure is %q and the skip %q, want a skip for too few sets", r.failure, r.reason)
	}
}

// The chances are what the bounds of the law rest on.
func TestGuessesAreRightAsOftenAsChanceSays(t *testing.T) {
	rng := fixtures.NewRand(1)
	for _, shape := range []impls.Shape{{Alphabet: 3, Length: 4}, {Alphabet: 2, Length: 9}} {
		for _, p := range newProbes(shape) {
			for range 10_000 {
				set := must(fixtures.Uniform(shape, 1, rng.Uint64()))
				query := damage(rng, shape, set.Word(0), p.channel.Erased, p.channel.Flipped)
				answer := damage(rng, shape, query, 0, p.channel.Flipped)
				guess(rng, set, answer)
				p.add(set.Word(0), query, answer)
			}
			for _, s := range []score{p.words, p.symbols} {
				want := float64(s.guesses) * math.Exp(s.logChance)
				if s.guesses < 10_000 || math.Abs(float64(s.right)-want) > 5*math.Sqrt(want) {
					t.Errorf("%v, %+v: %d of %d guesses were right, want about %.0f", shape, p.channel, s.right, s.guesses, want)
				}
			}
		}
	}
}
