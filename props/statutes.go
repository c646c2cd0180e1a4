package props

import (
	"cmp"
	"slices"

	"github.com/mlam/mlam/impls/gbnn"
	"github.com/mlam/mlam/impls/hopfield"
)

// A statute is a law as it stands for all the models that it binds.
type statute struct {
	name     string
	sentence string
	source   string // where in the paper, or elsewhere, it comes from
	scope    scope
	check    func(*trial)
	sets     family
	general  bool // it speaks of any set and builds no other, so Boundaries and LargeSets apply it too
}

// A scope is the models that a law binds, in words and as a test.
type scope struct {
	label string
	binds func(model) bool
}

func models(label string, names ...string) scope {
	return scope{label, func(m model) bool { return names == nil || slices.Contains(names, m.Name) }}
}

// cold is the Hopfield networks at temperature 0 whose options pass a test.
func cold(label string, test func(hopfield.Options) bool) scope {
	return scope{label, func(m model) bool { return m.Name == "hopfield" && m.Hopfield.Temperature == 0 && test(m.Hopfield) }}
}

func gbnnRules(label string, rules ...gbnn.Rule) scope {
	return scope{label, func(m model) bool { return m.Name == "gbnn" && slices.Contains(rules, m.GBNN.Rule) }}
}

func (s scope) or(other scope) scope {
	return scope{s.label + "; " + other.label, func(m model) bool { return s.binds(m) || other.binds(m) }}
}

func (s scope) exact() scope {
	return scope{s.label + ", with `ExactTies`", func(m model) bool { return m.exactTies && s.binds(m) }}
}

// statutes lists every law, in the order in which they run.
func statutes() []statute {
	return slices.Concat(contractStatutes(), wordStatutes(), hopfieldStatutes(), gbnnStatutes(), closingStatutes())
}

const (
	general  = true
	specific = false
)

func contractStatutes() []statute {
	const contract = "`impls.Memory`"
	all := models("all")
	return []statute{
		{"Builds", "The builder stores some sets, and declines the rest with ErrUnsupported or ErrTooLarge.",
			"`impls.Builder`", all, builds, firstSets, specific},
		{"Concurrent", "Concurrent calls get the answers that they get alone.", contract, all, concurrent, anySets.halved(), general},
		{"WellFormed", "An answer has only symbols of the alphabet or erasures, none erased if it is found, and is the query after no match.",
			contract, all, wellFormed, anySets, general},
		{"InputsUntouched", "Neither the set nor the query is modified.", contract, all, inputsUntouched, anySets.halved(), general},
		{"InPlace", "The answer may be written over the query.", contract, all, inPlace, anySets.halved(), general},
		{"Repeatable", "An answer does not depend on the queries before it.", "Definition 1", all, repeatable, anySets.halved(), general},
		{"Batch", "A batch gets the answers that its queries get one at a time.", "`impls.Batcher`", all, batch, anySets.halved(), general},
		{"BadInput", "A wrong length or a symbol outside the alphabet is an error, and leaves dst untouched.", contract, all, badInput, anySets, general},
		{"NeverBeatsML", "Over all erasure patterns, no memory succeeds more often than maximum likelihood.",
			"Definition 3", all, neverBeatsML, tinySets, specific},
		beatsChanceStatute(),
		bytesMatchHeapStatute(),
	}
}

func wordStatutes() []statute {
	ml, nearest, both := models("`ml`", "ml"), models("`nearest`", "nearest"), models("`ml`, `nearest`", "ml", "nearest")
	return []statute{
		{"NoErasureNoError", "A stored word without erasures comes back as it is.",
			"§V, r = 0", models("`ml`, `nearest`, `gbnn`", "ml", "nearest", "gbnn"), noErasureNoError, anySets, general},
		{"AnswerFits", "An answer is in S(w̄): it is stored, and agrees with every symbol that the query shows.", "equation (3)", ml, answerFits, anySets, general},
		{"NoMatchIffEmpty", "The outcome is no match exactly when S(w̄) is empty.", "equation (3)", ml, noMatchIffEmpty, anySets, general},
		{"HeaviestWins", "No word of S(w̄) is heavier than the answer.", "Definitions 2 and 3", ml, heaviestWins, anySets, general},
		{"ListsMatches", "Matches returns copies of all of S(w̄), in rank order.", "`impls.Lister`", ml, listsMatches, anySets, general},
		{"MinimalDistance", "The answer is a stored word with the fewest mismatches on the symbols shown.",
			"lecture: closest prototype", nearest, minimalDistance, anySets, general},
		{"EqualsMLOnErasures", "Where S(w̄) is not empty, the answer is one of its heaviest words.", "Definition 3", nearest, heaviestWins, anySets, general},
		{"CorrectsBelowHalf", "A word is recovered if its erasures plus twice its errors are below the minimum distance.",
			"the triangle inequality", nearest, correctsBelowHalf, anySets, general},
		{"TiesByRank", "Among equally good words, the first by rank is the answer.", "`impls.Set`", both.exact(), tiesByRank, anySets, general},
		{"Relabelling", "Relabelling symbols and permuting positions leaves the best candidates the same.", "equation (3)", both, relabelling, anySets, specific},
		{"ExactSuccess", "Success over all erasure patterns is the size of S̄ᵣ over m·C(n, r); with weights, each form counts its heaviest word.",
			"proof of Theorem 4", both, exactSuccess, tinySets, specific},
		{"SuccessNeverRises", "Success never rises with the number of erasures.", "Definition 2", both, successNeverRises, tinySets, specific},
		{"Theorem4", "The mean success over every set of m words is that of equation (2).", "Theorem 4", both, theorem4, smallSpaces, specific},
		{"Theorem6", "Each word aᵏ b aⁿ⁻ᵏ⁻¹ is recovered from any one erasure, and from that of its b in a superset where no other word fits.",
			"Theorem 6", both, theorem6, theorem6Sets, specific},
	}
}

func hopfieldStatutes() []statute {
	type options = hopfield.Options
	hebb := func(o options) bool { return o.Rule == hopfield.Hebb }
	dense := func(o options) bool { return o.Rule == hopfield.Dense }
	anyCold := cold("`hopfield`", func(options) bool { return true })
	withMatrix := scope{"`hopfield` but `dense`, at any temperature", func(m model) bool { return m.Name == "hopfield" && !dense(m.Hopfield) }}
	// The order of a sweep is a kind of tie, and so is the noise of a temperature.
	likeHebb := func(label string, test func(options) bool) scope {
		return scope{label, func(m model) bool { return cold("", test).binds(m) && (m.exactTies || !m.Hopfield.Async) }}
	}
	return []statute{
		{"SymmetricWeights", "The weights are finite and symmetric, are the sums of ξᵢξⱼ under Hebb's rule, and hold a found answer at rest.",
			"§IV", withMatrix, symmetricWeights, anySets.halved(), specific},
		{"FixedPoint", "One more step leaves a found answer as it is, with sign(0) = +1.", "§IV", anyCold, fixedPoint, anySets, general},
		{"SettlesAsDefined", "Where the steps of the definition settle without a choice to make, the memory gives that answer.", "§IV, equation (1)",
			cold("`hopfield` with `update=sync`", func(o options) bool { return !o.Async }).or(gbnnRules("`gbnn` but `clique`", gbnn.SumOfMax, gbnn.SumOfSum)),
			settlesAsDefined, loadedSets, general},
		// Storkey's diagonal can be negative, and a neuron that opposes itself never rests.
		{"EnergyNeverRises", "Asynchronous updates never raise the energy.", "Hopfield, 1982",
			cold("`update=async`, but not `storkey` with `self`", func(o options) bool { return o.Async && (o.Rule != hopfield.Storkey || !o.Self) }),
			energyNeverRises, anySets, general},
		{"ShortCycles", "Synchronous steps end at a fixed point or in a cycle of two.", "§IV: M is symmetric",
			cold("`hopfield` with `update=sync`, but `dense`", func(o options) bool { return !o.Async && !dense(o) }), shortCycles, anySets.halved(), general},
		{"KnownSymbolsStay", "Symbols that the query shows never change.", "§IV",
			scope{"`clamp=true`; `gbnn` with `gamma` ≥ n·A or none", func(m model) bool { return m.Name == "gbnn" || m.Hopfield.Clamp }},
			knownSymbolsStay, anySets, general},
		{"OnePatternRecovered", "A lone pattern is recovered when right neurons outnumber wrong ones by 2 or more.",
			"lecture: the magnet", anyCold, onePatternRecovered, oneWordSets.halved(), specific},
		{"Exercise1", "One pattern of 9 neurons is recovered from up to 4 wrong and inverted by more; without self, a tie decides at 4 and 5.", "lecture: exercise 1",
			cold("`hebb`, `update=sync`, `clamp=false`", func(o options) bool { return hebb(o) && !o.Async && !o.Clamp }), exercise1, ninePixelSets, specific},
		{"Exercise2", "The rate rule a₂(v_pre − ϑ)(v_post − ϑ) learns ½·a₂·ϑ² times the network's weights.", "lecture: exercise 2",
			cold("`hebb`", hebb), exercise2, anySets.halved(), specific},
		{"Exercise3", "Among orthogonal patterns, a state that overlaps one alone lands on it in one step.", "lecture: exercise 3",
			cold("`hebb`, `update=sync`, `self=true`", func(o options) bool { return hebb(o) && !o.Async && o.Self }), exercise3, orthogonalSets, specific},
		{"OnePatternIsHebb", "With one pattern, the rule gives Hebb's answers.", "Storkey; the pseudo-inverse",
			likeHebb("`storkey`, `projection`", func(o options) bool { return !hebb(o) && !dense(o) }), hebbsAnswers, oneWordSets.halved(), specific},
		{"StoredPatternsRest", "Every stored pattern is a fixed point.", "the pseudo-inverse",
			cold("`projection`, `self=true`", func(o options) bool { return o.Rule == hopfield.Projection && o.Self }), noErasureNoError, anySets, general},
		{"DegreeTwoIsHebb", "A dense memory of degree 2 gives Hebb's answers.", "Krotov and Hopfield",
			likeHebb("`degree=2`", func(o options) bool { return o.Degree == 2 }), hebbsAnswers, anySets, general},
		{"ClosePatternRecovered", "A pattern is recovered if its overlap leads all others by more than 2 + ln m.", "Demircigil and others",
			cold("`degree=exp`", func(o options) bool { return o.Degree == hopfield.Exponential }), closePatternRecovered, anySets, general},
		{"MeanField", "The overlap with a lone pattern ends near the solution of m = tanh(m/T).", "lecture: the magnet",
			scope{"`temperature` up to 0.6 or from 1.5, 20 `steps` or more, `clamp=false`", func(m model) bool {
				o := m.Hopfield
				return o.Temperature > 0 && (o.Temperature <= 0.6 || o.Temperature >= 1.5) && cmp.Or(o.Steps, hopfield.DefaultSteps) >= 20 && !o.Clamp
			}}, meanField, magnetSets, specific},
	}
}

func gbnnStatutes() []statute {
	all, clique := models("`gbnn`", "gbnn"), gbnnRules("`clique`", gbnn.Clique)
	return []statute{
		{"EdgesAsStored", "Two neurons are joined exactly when some word uses both.", "§IV", all, edgesAsStored, anySets, general},
		{"EdgesOnlyGrow", "Storing more words never removes an edge.", "§IV", all, edgesOnlyGrow, anySets, specific},
		{"SentWordStaysActive", "A step only switches neurons off, and never one of a stored word that fits the query.",
			"the rule's definition", gbnnRules("`sum-of-max`", gbnn.SumOfMax), sentWordStaysActive, anySets, general},
		{"FoundIsClique", "A found answer is a clique that fits the query, and no match means that no stored word fits.",
			"the rule's definition", clique, foundIsClique, anySets, general},
		{"AgreesWithSumOfMax", "Where sum-of-max is unambiguous, the answer is the same.", "the rule's definition", clique, agreesWithSumOfMax, anySets, general},
	}
}

func closingStatutes() []statute {
	all := models("all")
	known := scope{"all but `AnyModel`", func(m model) bool { return m.Name != AnyModel }}
	return []statute{
		{"InputOrder", "The order in which the words are given changes no answer.", "§III: S is a set", all.exact(), inputOrder, anySets.halved(), specific},
		{"SameAsNaive", "Answer and outcome are those of the naive implementation.", "`catalog.Reference`", known.exact(), sameAsNaive, loadedSets, general},
		{"Boundaries", "The laws of any set hold at sizes beside 8, 16, 32, 64, 128, 256 and 512.", "the laws above", all, generalLaws, boundarySets, specific},
		{"LargeSets", "The laws of any set hold for thousands of words, up to 66,000.", "the laws above", all, generalLaws, largeSets, specific},
	}
}
