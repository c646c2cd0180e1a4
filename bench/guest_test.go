package bench_test

import (
	"os/exec"
	"regexp"
	"testing"

	"github.com/mlam/mlam/bench"
	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/ml"
)

// Call Run from a benchmark function of your own, then run go test -bench on it.
func ExampleRun() {
	build := func(set *impls.Set) (impls.Memory, error) { return ml.NewCompact(set) }
	testing.Benchmark(func(b *testing.B) {
		bench.Run(b, "ml", "mine", build, bench.Sets("glyphs", fixtures.Glyphs()))
	})
}

func TestGuests(t *testing.T) {
	for _, name := range []string{"MLAM_BENCH", "MLAM_WORDS", "GOARCH"} { // an emulator runs only this test
		t.Setenv(name, "")
	}
	const selected = "Echo|Refusal|Taken|Unknown|NotExact|Standard/Retrieve//echo"
	out, err := exec.CommandContext(t.Context(), "go", "test", "-bench", selected, "-benchtime", "1x", "./testdata/guest").CombinedOutput()
	if err == nil {
		t.Error("go test passed, though three benchmarks must fail")
	}
	const set = `set=my_glyphs/A=2/n=91/m=94`
	for _, want := range []string{
		`^Unit wrong-answers better=lower assume=exact$`,
		`^BenchmarkEcho/Retrieve/model=ml/impl=index/` + set + `/q=erase23.* ns/op`,
		`^BenchmarkEcho/Retrieve/model=ml/impl=echo/` + set + `/q=erase23.*\s1024 wrong-answers`,
		`^# wrong-answers-of: Echo/Retrieve/model=ml/impl=naive/` + set + `/q=erase23: 1024$`,
		`^BenchmarkEcho/Batch/model=ml/impl=echo/` + set + `/q=erase23.* ns/query`,
		`^BenchmarkEcho/Store/model=ml/impl=echo/` + set + `.*\s1\.000 bytes/word`,
		`^BenchmarkStandard/Retrieve/model=gbnn:steps=3/impl=echo/set=uniform/`,
		`^# skipped: Refusal/Retrieve/model=ml/impl=picky/` + set + `/q=erase23: unsupported$`,
		`the name "trie" is empty or taken`,
		`unknown model "kohonen"`,
		`\(no match\), but naive gives .* \(found\)`,
	} {
		if !regexp.MustCompile("(?m)" + want).Match(out) {
			t.Errorf("no line matches %s", want)
		}
	}
	if t.Failed() {
		t.Logf("%s", out)
	}
}
