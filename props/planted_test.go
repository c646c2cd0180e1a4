package props

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/hopfield"
)

// A bug is a faulty memory, with the law that must catch it.
type bug struct {
	model, fault, law string
	build             impls.Builder // nil for the toy of the model with this fault
	tiesOnly          bool          // it is a fault only under ExactTies
	cause             string        // what the report must name, if not a wrong answer
	apart             bool          // it races or hangs, so it runs in a child process
}

func (b bug) name() string { return b.model + "/" + strings.ReplaceAll(b.fault, " ", "_") }

func (b bug) builder() impls.Builder {
	if b.build == nil {
		return newToy(b.model, b.fault)
	}
	return b.build
}

func (b bug) options() []Option {
	switch {
	case b.tiesOnly:
		return strict
	case b.cause == "hang":
		return []Option{Timeout(200 * time.Millisecond)}
	}
	return []Option{patient}
}

func bugs() []bug {
	return []bug{
		{model: "ml", fault: "last word skipped", law: "NoErasureNoError"},
		{model: "ml", fault: "words past the last whole 8 lost", law: "NoMatchIffEmpty"},
		{model: "ml", fault: "last block lost at a multiple of 32 words", law: "Boundaries"},
		{model: "ml", fault: "last word lost at a multiple of 64 words", law: "Boundaries"},
		{model: "ml", fault: "words past the last whole 256 lost", law: "Boundaries"},
		{model: "ml", fault: "symbols past the last whole 64 unread", law: "Boundaries"},
		{model: "ml", fault: "last symbol unread at a multiple of 256", law: "Boundaries"},
		{model: "ml", fault: "symbols cut to 8 bits", law: "AnswerFits"},
		{model: "ml", fault: "symbol 255 read as an erasure", law: "Boundaries"},
		{model: "ml", fault: "erasure read as symbol 0", law: "ExactSuccess"},
		{model: "ml", fault: "weights ignored", law: "HeaviestWins"},
		{model: "ml", fault: "weights cut to float32", law: "HeaviestWins"},
		{model: "ml", fault: "stale answer after no match", law: "WellFormed"},
		{model: "ml", fault: "nearest word invented", law: "NoMatchIffEmpty"},
		{model: "ml", fault: "only 4,096 words stored", law: "LargeSets"},
		{model: "ml", fault: "rank cut to 16 bits", law: "LargeSets"},
		{model: "ml", fault: "scratch shared between goroutines", law: "Concurrent", apart: true},
		{model: "ml", fault: "query modified", law: "InputsUntouched", build: wrap("ml", fillsTheQuery)},
		{model: "ml", fault: "set modified", law: "InputsUntouched", build: sortsTheSetsWords},
		{model: "ml", fault: "symbol A accepted", law: "BadInput", build: wrap("ml", acceptsSymbolA)},
		{model: "ml", fault: "last answer tried first", law: "NeverBeatsML", build: wrap("ml", triesLastAnswerFirst)},
		{model: "ml", fault: "panic when all is erased", law: "AnswerFits", build: wrap("ml", panicsWhenAllErased), cause: "panic"},
		{model: "ml", fault: "endless search after no match", law: "NoMatchIffEmpty", build: wrap("ml", retriesUntilFound), cause: "hang", apart: true},
		{model: "ml", fault: "ties differ between builds", law: "InputOrder", build: differsByBuild(), tiesOnly: true},
		{model: "ml", fault: "matches listed alphabetically", law: "ListsMatches",
			build: extend("ml", func(m impls.Memory, _ *impls.Set) impls.Memory { return alphabeticalLister{m} })},

		{model: "nearest", fault: "last word skipped", law: "Theorem4"},
		{model: "nearest", fault: "erasure read as symbol 0", law: "MinimalDistance"},
		{model: "nearest", fault: "bits counted for symbols", law: "Relabelling"},
		{model: "nearest", fault: "search ends at distance 1", law: "Theorem6"},
		{model: "nearest", fault: "distance overflows a signed byte", law: "Boundaries"},
		{model: "nearest", fault: "search radius limited to 2", law: "CorrectsBelowHalf"},
		{model: "nearest", fault: "weights ignored", law: "EqualsMLOnErasures"},
		{model: "nearest", fault: "last of equals taken", law: "TiesByRank", tiesOnly: true},
		{model: "nearest", fault: "dst cleared before the query is read", law: "InPlace", build: wrap("nearest", clearsDstFirst)},
		{model: "nearest", fault: "tail of a batch lost", law: "Batch",
			build: extend("nearest", func(m impls.Memory, _ *impls.Set) impls.Memory { return shortBatch{m} })},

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
		{model: "hopfield:rule=projection,self=true", fault: "Hebb's rule run instead", law: "StoredPatternsRest", build: correct("hopfield:self=true")},
		{model: "hopfield:rule=storkey", fault: "diagonal kept", law: "OnePatternIsHebb", build: correct("hopfield:rule=storkey,self=true")},
		{model: "hopfield:steps=20,temperature=1.5", fault: "temperature halved", law: "MeanField", build: correct("hopfield:steps=20,temperature=0.75")},
		{model: "hopfield", fault: "last answer tried first", law: "Repeatable", build: wrap("hopfield", triesLastAnswerFirst)},
		{model: "hopfield", fault: "weights shown halved", law: "SymmetricWeights",
			build: extend("hopfield", func(m impls.Memory, _ *impls.Set) impls.Memory { return halvedWeights{m.(*hopfield.Network)} })},

		{model: "gbnn", fault: "last word skipped", law: "NoErasureNoError"},
		{model: "gbnn", fault: "edges toggled, not set", law: "EdgesOnlyGrow"},
		{model: "gbnn", fault: "symbols cut to 8 bits", law: "Boundaries"},
		{model: "gbnn", fault: "neurons past the last whole 64 start off", law: "Boundaries"},
		{model: "gbnn", fault: "last cluster never consulted", law: "SettlesAsDefined"},
		{model: "gbnn", fault: "ambiguity not reported", law: "SentWordStaysActive"},
		{model: "gbnn", fault: "only one step taken", law: "SettlesAsDefined"},
		{model: "gbnn", fault: "highest neuron taken", law: "SameAsNaive", tiesOnly: true},
		{model: "gbnn", fault: "dst written before the check", law: "BadInput", build: wrap("gbnn", copiesBeforeChecking)},
		{model: "gbnn", fault: "sum-of-sum run instead", law: "EdgesAsStored", build: correct("gbnn:rule=sum-of-sum")},
		{model: "gbnn:rule=sum-of-sum", fault: "gamma is 1", law: "KnownSymbolsStay"},
		{model: "gbnn:rule=clique", fault: "lowest neurons taken for a clique", law: "FoundIsClique", build: newToy("gbnn", "ambiguity not reported")},
		{model: "gbnn:rule=clique", fault: "stored words searched, not cliques", law: "AgreesWithSumOfMax", build: correct("ml")},

		{model: AnyModel, fault: "zeros answered", law: "BeatsChance", build: answering(zeros)},
		{model: AnyModel, fault: "query echoed", law: "BeatsChance", build: answering(echo)},
		{model: AnyModel, fault: "erasures filled at random", law: "BeatsChance", build: answering(guess)},
		{model: "hopfield:temperature=0.8", fault: "one symbol inverted", law: "BeatsChance", build: answering(invertsFirst)},
		{model: AnyModel, fault: "Bytes is 1", law: "BytesMatchHeap", build: claimsOneByte(correct("ml"))},
		{model: AnyModel, fault: "set kept in a closure and not counted", law: "BytesMatchHeap", build: hidesTheSet},
		{model: "hopfield", fault: "weights not counted", law: "BytesMatchHeap", build: claimsOneByte(correct("hopfield:rule=projection"))},
		{model: "ml", fault: "Bytes a thousand times too large", law: "BytesMatchHeap",
			build: claiming(newToy("ml", ""), func(m impls.Memory, _ *impls.Set) int { return 1000 * m.Bytes() })},
	}
}

// TestPlantedBugs tries each bug on the seed of the run. With MLAM_SEEDS=20 it
// tries twenty that follow from that seed, of which one may miss.
func TestPlantedBugs(t *testing.T) {
	seeds := []string{flagValue("rapid.seed")}
	if text, ok := os.LookupEnv("MLAM_SEEDS"); ok {
		seeds = drawSeeds(t, text)
	}
	setFlag(t, "rapid.checks", "100") // rapid's default, also in a soak
	setFlag(t, "rapid.shrinktime", "0s")
	setFlag(t, "test.short", "false")
	for _, b := range bugs() {
		t.Run(b.name(), func(t *testing.T) {
			var missed []string
			for _, seed := range seeds {
				setFlag(t, "rapid.seed", seed)
				if !b.caught(t, seed) {
					missed = append(missed, seed)
				}
			}
			t.Logf("%s caught it on %d of %d seeds", b.law, len(seeds)-len(missed), len(seeds))
			if len(missed) > len(seeds)/20 {
				t.Errorf("it survives with RAPID_SEED in %v", missed)
			}
		})
	}
}

func drawSeeds(t *testing.T, count string) (seeds []string) {
	n, err := strconv.Atoi(count)
	if err != nil || n < 1 {
		t.Fatalf("MLAM_SEEDS is %q, want a number of seeds", count)
	}
	first := must(strconv.ParseUint(flagValue("rapid.seed"), 10, 64))
	if first == 0 {
		first = uint64(time.Now().UnixNano())
	}
	for rng := fixtures.NewRand(first); len(seeds) < n; {
		seeds = append(seeds, fmt.Sprint(rng.Uint64()))
	}
	return seeds
}

func (b bug) caught(t *testing.T, seed string) bool {
	var report string
	if b.apart {
		report = inChild(t, b, b.law, "RAPID_SEED="+seed, "RAPID_SHRINKTIME=0s")
	} else {
		report = record(t, lawNamed(t, b.model, b.law, b.options()...), b.builder()).failure
	}
	if !strings.Contains(report, b.law+" is broken") {
		return false
	}
	for _, cause := range []string{"panic", "hang"} {
		if strings.Contains(report, "fault:  "+cause) != (b.cause == cause) {
			t.Errorf("caught for the wrong cause:\n%s", report)
		}
	}
	return true
}

// inChild runs Check on a bug in another process, for the laws that a pattern
// selects, and returns what it printed.
func inChild(t *testing.T, b bug, laws string, env ...string) string {
	t.Helper()
	child := exec.CommandContext(t.Context(), must(os.Executable()), "-test.v", "-test.short=false", "-test.run=^TestChild$/"+laws)
	child.Dir = t.TempDir()
	child.Env = slices.Concat(os.Environ(), env, []string{"MLAM_BUG=" + b.name(), "RAPID_CHECKS=100"})
	output, err := child.CombinedOutput()
	if errors.Is(err, syscall.ENOEXEC) {
		t.Skip("a test that runs under an emulator cannot start itself")
	}
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	return string(output)
}

func TestChild(t *testing.T) {
	i := slices.IndexFunc(bugs(), func(b bug) bool { return b.name() == os.Getenv("MLAM_BUG") })
	if i < 0 {
		t.Skip("only the child process of another test runs this")
	}
	b := bugs()[i]
	Check(t, b.model, b.builder(), b.options()...)
}

func TestToysPassWithoutAFault(t *testing.T) {
	for _, model := range []string{
		"ml", "nearest",
		"hopfield", "hopfield:self=true", "hopfield:clamp=true,seed=5,steps=3,update=async", "hopfield:rule=dense,steps=2",
		"gbnn", "gbnn:steps=1", "gbnn:gamma=1.5,rule=sum-of-sum,steps=3",
	} {
		t.Run(model, func(t *testing.T) {
			t.Parallel()
			Check(t, model, newToy(model, ""), strict...)
		})
	}
}
