package eval

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/props/theory"
)

func run(t *testing.T, s Sweep) Rows {
	t.Helper()
	rows, err := s.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func erase(counts ...int) (channels []fixtures.Channel) {
	for _, r := range counts {
		channels = append(channels, fixtures.Channel{Erased: r})
	}
	return channels
}

func small() Sweep {
	return Sweep{Shape: impls.Shape{Alphabet: 8, Length: 4}, Counts: []int{3, 200}, Channels: erase(1, 2), Trials: 300, Seed: 7}
}

func english(t *testing.T) *impls.Set {
	t.Helper()
	set, err := fixtures.English(4)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

var timingsAside = cmp.Options{cmpopts.IgnoreFields(Result{}, "NanosPerQuery"), cmpopts.EquateComparable(theory.Number{})}

func TestARowDependsOnlyOnItsOwnParameters(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	generated, fixed := small(), Sweep{Set: english(t), Channels: append(erase(1, 2), fixtures.Channel{Flipped: 1}), Trials: 300}
	fixed.Contenders = Models("ml", "nearest", "hopfield", "gbnn")
	subsets := fixed
	subsets.Counts, subsets.Channels = []int{3, 200}, channels("mask:50%", "unseen+noise:0.1")
	for _, sweep := range []Sweep{generated, fixed, subsets} {
		runtime.GOMAXPROCS(5)
		whole := run(t, sweep)
		runtime.GOMAXPROCS(1)
		for _, want := range whole {
			alone := sweep
			alone.Channels, alone.Contenders = channels(want.Channel), Models(want.Model)
			if alone.Counts != nil {
				alone.Counts = []int{want.Count}
			}
			if diff := cmp.Diff(Rows{want}, run(t, alone), timingsAside); diff != "" {
				t.Error(diff)
			}
		}
		sweep.Seed++
		if slices.EqualFunc(whole, run(t, sweep), func(a, b Row) bool { return a.SymbolError == b.SymbolError }) {
			t.Error("another seed gives the same errors")
		}
	}
}

// An echo answers with the query, and is so always wrong in the damaged symbols.
type echo struct{}

func (echo) Bytes() int { return 24 }

func (echo) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	copy(dst, query)
	return impls.NoMatch, nil
}

func buildEcho(*impls.Set) (impls.Memory, error) { return echo{}, nil }

func TestAGuestIsMeasuredNotTrusted(t *testing.T) {
	contenders := append(Models("ml"), Contender{Model: "ml", Build: buildEcho})
	rows := run(t, Sweep{Set: english(t), Channels: erase(1), Trials: 100, Contenders: contenders})
	if ours := rows[0]; !ours.Exact || math.Abs(ours.Error-0.466113841114) > 1e-11 || ours.Low != ours.High {
		t.Errorf("our ml has %+v, want the exact error of English", ours.Result)
	}
	guest := rows[1]
	if !guest.Exact || guest.Error != 1 || guest.High != 1 || guest.Low != 1 || guest.SymbolError != 0.25 || guest.Bytes != 24 {
		t.Errorf("the echo has %+v", guest.Result)
	}
}

func TestWordsAreSentByWeight(t *testing.T) {
	set, err := impls.NewSet(shape(2, 40), []impls.Word{make(impls.Word, 40), slices.Repeat(impls.Word{1}, 40)}, []float64{1, 9})
	if err != nil {
		t.Fatal(err)
	}
	// With everything erased ml answers the heavy word, and is wrong in each symbol of the other.
	rows := run(t, Sweep{Set: set, Channels: channels("erase:40", "erase:20", "flip:30"), Contenders: Models("nearest"), Trials: 4000})
	if r := rows[0]; r.Error != 0.1 || math.Abs(r.SymbolError-0.1) > 0.02 {
		t.Errorf("all erased: %+v", r.Result)
	}
	if r := rows[1]; r.Exact || r.MLMethod != Simulated || r.Error != 0 || r.Low != 0 || r.High < 3.0/4000 {
		t.Errorf("too many patterns to enumerate: %+v, %+v", r, r.Result)
	}
	if r := rows[2]; r.Error != 1 || r.MLError.Float64() != 0 {
		t.Errorf("30 flips of 40 fool nearest and not ML, but the errors are %v and %v", r.Error, r.MLError)
	}
}

func TestARefusalIsARowAndAFaultIsAnError(t *testing.T) {
	sweep := small()
	sweep.Options = []impls.Option{impls.Budget(1 << 20)}
	sweep.Shape.Length, sweep.Contenders = 12, []Contender{{Model: "ml", Impl: "tba"}, {Model: "gbnn", Impl: "tba"}, {Model: "gbnn"}}
	rows := run(t, sweep)
	if rows[2].Result == nil || !strings.Contains(rows[0].Skipped, "too large") || !strings.Contains(rows.Text(), "gbnn has no impl") {
		t.Errorf("got\n%s", rows.Text())
	}
	fault := errors.New("fault")
	sweep.Contenders = []Contender{{Model: "mine", Build: func(*impls.Set) (impls.Memory, error) { return nil, fault }}}
	if _, err := sweep.Run(t.Context()); !errors.Is(err, fault) {
		t.Errorf("got %v, want the builder's error", err)
	}
}

func TestABadSweepIsRefusedBeforeAnyRow(t *testing.T) {
	for cause, spoil := range map[string]func(*Sweep){
		"1 to 4096 distinct words": func(s *Sweep) { s.Counts = []int{3, 4097} },
		"too large":                func(s *Sweep) { s.Shape.Length, s.Counts = 1000, []int{3, 1e9} },
		"cannot erase 5":           func(s *Sweep) { s.Channels = erase(1, 5) },
		"needs a channel":          func(s *Sweep) { s.Channels = nil },
		"-1 trials":                func(s *Sweep) { s.Trials = -1 },
		"unknown model":            func(s *Sweep) { s.Contenders = Models("ml", "hopfeld") },
		"choose from":              func(s *Sweep) { s.Contenders = []Contender{{Model: "ml", Impl: "fast"}} },
		"not both":                 func(s *Sweep) { s.Set = fixtures.Glyphs() },
	} {
		sweep := small()
		sweep.Emit = func(Row) error { return errors.New("a row came first") }
		spoil(&sweep)
		if _, err := sweep.Run(t.Context()); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	sweep := small()
	sweep.Trials, sweep.Progress = MaxTrials, func(int, int) { cancel() }
	if _, err := sweep.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestReadTakesWhatJSONWrote(t *testing.T) {
	sweep := small()
	sweep.Shape, sweep.Trials, sweep.Contenders = shape(2, 2000), 8, []Contender{{Model: "ml"}, {Model: "ml", Impl: "tba"}}
	rows := run(t, sweep)
	var lines bytes.Buffer
	for _, row := range rows {
		line, err := json.Marshal(row)
		if err != nil {
			t.Fatal(err)
		}
		lines.WriteString("\uFEFF" + string(line) + "\r\n\r\n")
	}
	back, err := Read(bytes.NewReader(lines.Bytes()))
	if diff := cmp.Diff(rows, back, timingsAside); err != nil || diff != "" {
		t.Error(err, diff)
	}
	for _, bad := range []string{`{"model":"ml"`, `{"error":0.5}`, `{"model":"ml","count":3,"alphabet":2,"length":2}`} {
		if _, err := Read(strings.NewReader("\n" + bad)); err == nil || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%s gives %v", bad, err)
		}
	}
}

func TestSave(t *testing.T) {
	sweep, dir := small(), t.TempDir()
	sweep.Contenders = append(Models(), Contender{Model: "=<b>", Build: buildEcho})
	if err := run(t, sweep).Save(dir); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"eval.csv": "\n'=<b>,own,uniform,8,4,200,2,", "eval.md": `| =\<b\>/own | 1.0`, "eval.tex": `=\textless{}b\textgreater{}/own`,
		"eval-1-error.svg": "erased 1", "eval-2-error.svg": "=&lt;b&gt;/own", "eval-3-memory.svg": "entropy H",
		"eval-4-frontier.svg": "the model&#39;s bits",
	} {
		if data, err := os.ReadFile(filepath.Join(dir, name)); !strings.Contains(string(data), want) {
			t.Errorf("%s lacks %q: %v", name, want, err)
		}
	}
}
