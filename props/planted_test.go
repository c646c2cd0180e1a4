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
)

// A bug is a faulty memory, with the law that must catch it.
type bug struct {
	model, fault, law string
	build             impls.Builder // nil for the toy of the model with this fault
	tiesOnly          bool          // it is a fault only under ExactTies
	cause             string        // what the report must name, if not a wrong answer
	needsChild        bool          // it races or hangs, so it runs in a child process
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
	return []Option{longTimeout}
}

func init() { addTests(modelTests{model: AnyModel, bugs: anyModelBugs}) }

var anyModelBugs = []bug{
	{model: AnyModel, fault: "zeros answered", law: "BeatsChance", build: answering(zeros)},
	{model: AnyModel, fault: "query echoed", law: "BeatsChance", build: answering(echo)},
	{model: AnyModel, fault: "erasures filled at random", law: "BeatsChance", build: answering(guess)},
	{model: AnyModel, fault: "set kept in a global", law: "SetsKeptApart", build: answersFromLastSet()},
	{model: AnyModel, fault: "Bytes is 1", law: "BytesMatchHeap", build: claimsOneByte(correct("ml"))},
	{model: AnyModel, fault: "set kept in a closure and not counted", law: "BytesMatchHeap", build: hidesTheSet},
}

func answersFromLastSet() impls.Builder {
	var last *impls.Set
	return func(set *impls.Set) (impls.Memory, error) {
		last = set
		return closure(func(dst, query impls.Word) (impls.Outcome, error) {
			return strategyMemory{Set: last, edit: keepsOneIn(1)}.Retrieve(dst, query)
		}), nil
	}
}

// TestPlantedBugs tries each bug on the seed of the run. With MLAM_SEEDS=20 it
// tries twenty that follow from that seed, of which one may miss.
func TestPlantedBugs(t *testing.T) {
	const seedsPerMiss = 20
	seeds := []string{flagValue("rapid.seed")}
	if text, ok := os.LookupEnv("MLAM_SEEDS"); ok {
		seeds = drawSeeds(t, text)
	}
	setFlag(t, "rapid.checks", "100") // rapid's default, also in a soak
	setFlag(t, "rapid.shrinktime", "0s")
	setFlag(t, "test.short", "false")
	for _, b := range allBugs() {
		t.Run(b.name(), func(t *testing.T) {
			var missed []string
			for _, seed := range seeds {
				setFlag(t, "rapid.seed", seed)
				if !b.caught(t, seed) {
					missed = append(missed, seed)
				}
			}
			t.Logf("%s caught it on %d of %d seeds", b.law, len(seeds)-len(missed), len(seeds))
			if len(missed) > len(seeds)/seedsPerMiss {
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
	if b.needsChild {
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
	i := slices.IndexFunc(allBugs(), func(b bug) bool { return b.name() == os.Getenv("MLAM_BUG") })
	if i < 0 {
		t.Skip("only the child process of another test runs this")
	}
	b := allBugs()[i]
	Check(t, b.model, b.builder(), b.options()...)
}

func TestToysPassWithoutAFault(t *testing.T) {
	for _, tests := range testsOfModels {
		for _, model := range tests.toyModels {
			t.Run(model, func(t *testing.T) {
				t.Parallel()
				Check(t, model, newToy(model, ""), strict...)
			})
		}
	}
}
